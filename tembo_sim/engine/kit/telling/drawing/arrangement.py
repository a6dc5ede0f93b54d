"""The whole table: any boards on the left, then the shared parts, and then a band for each seat."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import status
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.core.errors import RuleError
from tembo_sim.engine.kit.classes.layout import Layout, count_field
from tembo_sim.engine.kit.parts.components import Board
from tembo_sim.engine.kit.parts.kinds import Cards, Deck, Hands, Names, Number, Roles, Supply
from tembo_sim.engine.kit.telling.drawing import shapes
from tembo_sim.engine.kit.telling.drawing.boards import board_block, board_of
from tembo_sim.engine.kit.telling.drawing.shapes import Block, Faces, captioned, flowed, joined
from tembo_sim.engine.kit.telling.tabletop import Share, Tabletop

_WIDTH, _PAD, _GAP, _HEADING = 960, 14, 14, 40
_NARROWEST_SIDE, _WIDEST_LIST = 380, 500
_TRIAL_GAMES, _TRIAL_MOVES = 3, 150


def usual_lengths(layout: Layout, match: Match) -> Counter[str]:
    """The most cards that each part holds in a few random games. Its declared room is often its whole deck."""
    lengths, chooser = Counter[str](), random.Random(0)
    for key in range(1, _TRIAL_GAMES + 1):
        position = match.blank()
        with suppress(RuleError):
            match.game.rules.deal(match.tables[0], position.state[0], key)
            for _ in range(_TRIAL_MOVES):
                lengths |= {name: int(position.state[count_field(name)].max()) for name in layout.names_of(Cards)}
                if position.over:
                    break
                position.apply(chooser.choice(position.legal_moves()))
    return lengths


class Arrangement:
    """`before` is the position whose differences are marked."""

    def __init__(self, table: Tabletop, before: Tabletop, lengths: Mapping[str, int]) -> None:
        self._table, self._before, self._lengths, self._looks = table, before, lengths, dict[int, Faces]()
        self._old = {(share.name, share.row): share.items for share in before.shares}

    def _faces(self, of: Names | None) -> Faces:
        if id(of) not in self._looks:
            self._looks[id(of)] = Faces(self._table, of)
        return self._looks[id(of)]

    def _cards(self, share: Share, width: float) -> Block:
        part, faces, old = share.part, self._faces(share.part.of), self._old[share.name, share.row]
        if isinstance(part, Supply):
            return shapes.supply(faces, share, old, width)
        is_deck = isinstance(part, Deck) or self._lengths[share.name] > 8 or "deck" in share.name
        if part.seen_by == "nobody" and is_deck:
            return shapes.stack(self._table, faces, share)
        is_heap = not isinstance(part, Hands) and self._lengths[share.name] > 8 and part.of is not None
        most = 3 if is_heap else int(min(width, _WIDEST_LIST) // (faces.width + shapes.GAP))
        return shapes.spread(self._table, faces, share, old, max(1, min(self._lengths[share.name], most)))

    def _blocks(self, shares: Sequence[Share], width: float) -> Iterator[Block]:
        """Of all but the Numbers and the Roles."""
        for _, group in groupby(shares, lambda share: share.name):
            first, *_ = rows = list(group)
            if not isinstance(first.part, Cards | Number):
                lines = (shapes.cells(self._table, row, self._old[row.name, row.row], width) for row in rows)
                yield captioned(first.noun, flowed(lines, 0, shapes.GAP))
            elif not isinstance(first.part, Roles | Number):
                yield self._cards(first, width)

    def _counters(self, shares: Sequence[Share]) -> Iterator[Block]:
        numbers = (share for share in shares if isinstance(share.part, Number))
        return (shapes.counter(self._table, share, self._old[share.name, share.row]) for share in numbers)

    def _role(self, share: Share) -> Block:
        (role,), of = share.items, share.part.of
        width = 16 + shapes.width_of(
            max(self._table.names(of), key=len)[:24] + " (known)" * (share.part.seen_by != "all"), 12
        )
        if role is None:
            return Block(
                width, 26, shapes.back(width, 26) + shapes.fitted(width / 2, 13, share.noun, width, 11, svg.WHITE)
            )
        name = shapes.fitted(
            width / 2, 13, self._table.name(of, role) + " (known)" * share.is_hidden, width, 12, bold=True
        )
        return Block(width, 26, svg.tooltip(self._faces(of).tip(role)) + shapes.frame(width, 26, svg.WHITE) + name)

    def _seat(self, seat: int, shares: Sequence[Share], width: float) -> Block:
        colour, position = svg.seat_colour(seat), self._table.position
        name = svg.group(shapes.disc(seat, colour), x=9, y=13) + svg.text(24, 13, f"Seat {seat}", 14, colour, bold=True)
        roles = (self._role(share) for share in shares if isinstance(share.part, Roles))
        heading, lists = [Block(72, 26, name), *roles, *self._counters(shares)], [*self._blocks(shares, width - 16)]
        if sum(block.width + _GAP for block in lists) + max(block.width for block in heading) <= width - 16:
            inside = flowed([flowed(heading, 0, 4) if lists else flowed(heading, width - 16, 6), *lists], width, _GAP)
        else:
            inside = flowed([flowed(heading, width - 16, 6), flowed(lists, width - 16, _GAP)], 0, 3)
        ground = svg.HIGHLIGHT if seat == position.seat else shapes.GROUND
        size = inside.width + 16, inside.height + 14
        return joined(Block(*size, svg.rect(0, 0, *size, ground, rx=8)), inside.at(8, 6))

    def whole(self) -> Block:
        table, position, inner = self._table, self._table.position, _WIDTH - 2 * _PAD
        boards = (each for each in table.layout.tables.values() if isinstance(each, Board))
        left = flowed((board_block(table, self._before, self._faces, board) for board in boards), 0, _GAP)
        is_beside = 0 < left.width <= inner - _GAP - _NARROWEST_SIDE
        width = inner - left.width - _GAP if is_beside else max(inner, left.width)
        shares = [share for share in table.shares if board_of(share) is None]
        shared = [share for share in shares if share.seat is None]
        shared.sort(key=lambda share: isinstance(share.part, Supply))  # which takes a row to itself
        blocks = [flowed(self._counters(shared), width, 6), *self._blocks(shared, width)]
        seats = (self._seat(seat, [s for s in shares if s.seat == seat], width) for seat in range(position.match.seats))
        parts = [flowed((block for block in blocks if block.width), width, _GAP), flowed(seats, width, 8)]
        side = flowed((part for part in parts if part.height), 0, _GAP)
        body = flowed([left, side], inner if is_beside else 0, _GAP) if left.width else side
        right = max(body.width, 320) + _PAD
        heading = svg.text(_PAD, 21, status(position), 16, bold=True)
        heading += svg.text(
            right, 21, f"turn {position.state['turns'][0] + (not position.over)}", 13, svg.MUTED, anchor="end"
        )
        return joined(Block(right + _PAD, _HEADING + body.height + _PAD, heading), body.at(_PAD, _HEADING))
