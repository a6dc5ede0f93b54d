"""Which card or place on the table each argument of a move points at.

A game does not declare that, so each legal move is tried. An argument points at a part if, in every move of its kind,
it is the card that leaves that part, or the index or the row that changes.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from tembo_sim.engine.core.errors import RuleError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.kit.parts.components import Board
from tembo_sim.engine.kit.parts.kinds import Cards, Deck, Number, Supply
from tembo_sim.engine.kit.telling.drawing.shapes import Spot
from tembo_sim.engine.kit.telling.sentences import Argument, arguments_of
from tembo_sim.engine.kit.telling.tabletop import Share, Tabletop

_CARD, _INDEX, _ROW = "card", "index", "row"
_Reading = tuple[str, str]  # a part, and what of it an argument gives
_Touched = Sequence[tuple[Share, int]]


def _touched(table: Tabletop, move: Move) -> Iterator[tuple[Share, int]]:
    with suppress(RuleError):  # the rules need not work in a made-up position
        after = Tabletop(table.layout, next(table.position.after_each([move])))
        for old, new in zip(table.shares, after.shares, strict=True):
            if old.items == new.items or isinstance(old.part, Number) or type(old.part) is Deck:
                continue
            if isinstance(old.part, Cards) and not isinstance(old.part, Supply):
                gone = Counter(old.items) - Counter(new.items)
                yield from ((old, index) for index, card in enumerate(old.items) if card in gone)
            else:
                yield from ((old, index) for index, value in enumerate(old.items) if value != new.items[index])


def _readings(table: Tabletop, argument: Argument, touched: _Touched) -> dict[_Reading, set[Spot]]:
    found, position = defaultdict[_Reading, set[Spot]](set), table.position
    for share, index in touched:
        part, is_seen = share.part, share.part.viewers(share.row, position.match.seats) >> position.seat & 1
        is_list, is_bare = isinstance(part, Cards) and not isinstance(part, Supply), argument.of is None
        ways = {
            _CARD: is_list and is_seen and share.items[index] == argument.value and (is_bare or argument.of is part.of),
            _INDEX: index == argument.value and (is_bare or argument.of is part.along),
            _ROW: len(part.shape) == 2 and share.row == argument.value and is_bare,
        }
        for way in (way for way, fits in ways.items() if fits):
            found[share.name, way].add((share.name, share.row, index))
    return found


def _in_sight(table: Tabletop, argument: Argument) -> set[Spot]:
    """For a card that the move leaves alone, or draws again: in the mover's own parts, or else in a shared one."""
    for seat in (table.position.seat, None):
        items = [(share, index) for share in table.shares if share.seat == seat for index in range(len(share.items))]
        for (_, way), spots in _readings(table, argument, items).items():
            if way == _CARD or argument.of is not None:
                return spots
    return set()


def _pointed_at(table: Tabletop, moves: Mapping[Move, Sequence[Argument]]) -> dict[Move, list[set[Spot]]]:
    """For moves of one kind."""
    touched = {move: list(_touched(table, move)) for move in moves}
    spots, taken = {move: list[set[Spot]]() for move in moves}, set[_Reading]()
    for place, sample in enumerate(next(iter(moves.values()))):
        is_card = sample.of is not None or "card" in sample.noun
        readings = {move: _readings(table, arguments[place], touched[move]) for move, arguments in moves.items()}
        agreed = set.intersection(*map(set, readings.values())) - taken if sample.noun != "seat" else set()
        order = [_CARD, _INDEX, _ROW] if is_card else [_ROW, _INDEX, _CARD]
        order = order[::-1] if sample.noun in ("column", "col", "x") else order
        best = min(agreed, key=lambda reading: (order.index(reading[1]), reading), default=None)
        taken |= {best} if best else set()
        for move, arguments in moves.items():
            if isinstance(sample.of, Board):
                spots[move].append({(table.layout.name_of(sample.of), 0, arguments[place].value)})
            elif best:
                spots[move].append(readings[move][best])
            else:
                spots[move].append(_in_sight(table, arguments[place]) if is_card else set())
    return spots


def pointed_at(table: Tabletop) -> dict[Move, list[set[Spot]]]:
    """For each legal move of a full position, and each of its arguments. A row and a column point at one cell."""
    kinds = defaultdict[str, dict[Move, Sequence[Argument]]](dict)
    for move in table.position.legal_moves():
        kind, arguments = arguments_of(table, move)
        kinds[kind][move] = arguments
    found = {move: spots for moves in kinds.values() for move, spots in _pointed_at(table, moves).items()}
    for spots in found.values():
        for place in range(1, len(spots)):
            both = spots[place - 1] & spots[place]
            if both and len(getattr(table.layout.parts.get(min(both)[0]), "shape", ())) == 2:
                spots[place - 1] = spots[place] = both
    return found
