"""What `learned` reads of a SimpleGame: its parts as a seat sees them, its measures, and what its indexes point at."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tembo_sim.engine.contract.goal import goal_of
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.engine.kit.classes.layout import Layout, count_field
from tembo_sim.engine.kit.parts.components import Named
from tembo_sim.engine.kit.parts.kinds import Cards, Dice, Number, Pile, Roles, Supply
from tembo_sim.engine.kit.parts.move_codes import MOST_KINDS, argument_bits, argument_range
from tembo_sim.engine.kit.rules.game_tables import pools
from tembo_sim.engine.learning.inputs import EXTRAS, Inputs, Slots
from tembo_sim.engine.learning.records import CATEGORY, NUMBER

_MOST_CARD_SLOTS = 256
_CARD_WEIGHT = 0.3
_WHOLE = np.dtype("i4")


class _Reading:
    def __init__(self, layout: Layout, inputs: Inputs, match: Match, seat: int) -> None:
        self._layout, self._inputs, self._seat, self._players = layout, inputs, seat, match.seats
        self._givens = layout.givens(match.tables["first_state"][0])
        self.targets: list[tuple[Slots, Any, Any]] = []  # each with what its places stand for, and what its values do
        self.indexes: list[tuple[Slots, Any]] = []  # each with what it stands for
        self.own: dict[str, Slots] = {}

    def _label(self, name: str, row: int) -> str:
        """Seats are counted from the one that reads."""
        if not self._layout.parts[name].per_seat:
            return name
        return f"{name} of seat +{(row - self._seat) % self._players}"

    def _sees(self, name: str, row: int) -> bool:
        return bool(self._layout.parts[name].viewers(row, self._players) >> self._seat & 1)

    def _offsets(self, name: str, row: int) -> tuple[int, int]:
        return self._layout.items_offset(name, row), self._layout.offset(count_field(name)) + 4 * row

    def _length(self, name: str) -> int:
        part = self._layout.parts[name]
        if part.along is not None:
            return len(getattr(self._givens, self._layout.name_of(part.along)))
        return int(np.prod(self._layout.shapes[name][part.per_seat :]))

    def numbers(self, name: str, row: int) -> None:
        layout, part, length = self._layout, self._layout.parts[name], self._length(name)
        offset = layout.offset(name) + 4 * row * int(np.prod(layout.shapes[name][part.per_seat :]))
        style = CATEGORY if isinstance(part.of, Named) and not isinstance(part, Supply) else NUMBER
        laid = [each for each, pile in layout.parts.items() if isinstance(pile, Pile) and pile.along is part.along]
        laid = [each for each in laid if part.along and each != name and layout.parts[each].seen_by == "all"]
        dtype, label = np.dtype((_WHOLE, (length,))), self._label(name, row)
        slots = self._inputs.numbers(label, offset, dtype, style, weight=0 if laid or isinstance(part, Pile) else 1)
        for pile in laid[:1]:  # what is on a tile says more than what is on the place that it was dealt to
            lowest = min(self._cards_of(pile), default=0)
            self._inputs.numbers(f"{label} by card", offset, dtype, style, keys=(layout.offset(pile), lowest))
        is_own = row == self._seat or not part.per_seat
        if isinstance(part, Number):
            if part.per_seat or isinstance(part.of, Named):
                self.indexes.append((slots, part.of))
            if is_own:
                self.own[name] = slots
        elif is_own and not isinstance(part, Dice):
            self.targets.append((slots, part.along, None if isinstance(part, Supply) else part.of))

    def _cards_of(self, name: str) -> list[int]:
        part: Any = self._layout.parts[name]
        return self._layout.cards(self._layout.name_of(part.deck), self._givens)

    def cards(self, label: str, lists: Sequence[tuple[str, int]]) -> Slots:
        cards, part = self._cards_of(lists[0][0]) or [0], self._layout.parts[lists[0][0]]
        kinds = range(cards[0], min(cards[-1] + 1, cards[0] + _MOST_CARD_SLOTS))
        offsets, are_unique = [self._offsets(*each) for each in lists], len(set(cards)) == len(cards)
        weight = 1.0 if isinstance(part, Roles) or getattr(part, "most", 0) == 1 or len(kinds) <= 12 else _CARD_WEIGHT
        return self._inputs.cards(label, offsets, kinds, are_unique, weight)

    def part(self, name: str, row: int) -> None:
        part, label = self._layout.parts[name], self._label(name, row)
        if not isinstance(part, Cards) or isinstance(part, Supply) or part.along:
            if self._sees(name, row):
                self.numbers(name, row)
            return
        if not isinstance(part, Roles) and not name.startswith("_"):
            self._inputs.numbers(f"cards in {label}", self._offsets(name, row)[1], _WHOLE)
        if self._sees(name, row):
            slots = self.cards(label, [(name, row)])
            if isinstance(part.of, Named) and part.per_seat and row == self._seat and not isinstance(part, Roles):
                self.targets.append((slots, part.of, None))

    def holdings(self) -> None:
        """A seat with a deck of its own knows which cards it owns, although it does not see them."""
        parts = self._layout.parts
        for pool in pools(self._layout, self._players):
            for seat in range(self._players):
                lists = [(name, row) for name, row in pool if parts[name].per_seat and row == seat]
                is_known = isinstance(parts[pool[0][0]], Supply) or parts[pool[0][0]].per_seat
                if is_known and not all(self._sees(*each) for each in lists):
                    slots = self.cards(f"{pool[0][0]} owned by seat +{(seat - self._seat) % self._players}", lists)
                    if seat == self._seat:
                        self.targets.append((slots, parts[pool[0][0]].of, None))

    def columns(self) -> None:
        for name in self._layout.attributes:
            table, rows = self._layout.tables[name], getattr(self._givens, name)
            for column, kind in table.columns.items():
                values = [cell if kind is int else cell.number for cell in getattr(rows, column)]
                slots = self._inputs.constants(f"{name}.{column}", values, NUMBER if kind is int else CATEGORY)
                if len(set(values)) > 1 and column not in ("count", "x", "y"):
                    self.targets.append((slots, table, None))

    def point(self, follow: Any, index: Slots, of: Any, depth: int = 2) -> None:
        """An index that is not known to stand for anything is tried on each row that is not known to either."""
        for target, along, holds in self.targets:
            if along is (of if isinstance(of, Named) else None) and target.length > 1:
                found = follow(index, target)
                if isinstance(holds, Named) and depth > 1:
                    self.point(follow, found, holds, depth - 1)


def declare_inputs(layout: Layout, measure: Entry, inputs: Inputs, match: Match, seat: int) -> None:
    reading = _Reading(layout, inputs, match, seat)
    for name in layout.settings:
        inputs.constants(name, [getattr(match.setup.settings, name)])
    reading.own["turns"] = inputs.numbers("turns", layout.offset("turns"), _WHOLE)
    for name, part in layout.parts.items():
        for row in range(match.seats if part.per_seat else 1):
            reading.part(name, row)
    reading.holdings()
    reading.columns()
    for place, name in enumerate(layout.measures):
        slots = inputs.numbers(name, 4 * place, np.dtype("f4"), record=EXTRAS)
        if name == "progress":
            inputs.reader["progress"] = slots.first
    for index, of in reading.indexes:
        reading.point(inputs.pointer, index, of)
    for move, arguments in layout.moves.items():
        inputs.kind_of_move(move)
        for place, name in enumerate(arguments):
            shift, bits = argument_bits(place, len(arguments))
            argument = inputs.argument(f"{move} {name}", shift, bits, argument_range(len(arguments))[0])
            reading.point(inputs.look_up, argument, layout.argument_names[move].get(name))
    if score := reading.own.get(goal_of(match.game).name):
        inputs.reader["score"] = score.first
    inputs.call("describe", measure if layout.measures else None)
    inputs.reader["extras_size"], inputs.reader["kind_mask"] = 4 * len(layout.measures), MOST_KINDS - 1
    inputs.reader["copy_size"] = (layout.front_dtype if match.game.rules.watch_offset else layout.dtype).itemsize
    inputs.reader["clock"] = layout.offset("turns")
    inputs.has_secrets = any(
        part.viewers(0, match.seats) != part.viewers(1, match.seats) for part in layout.parts.values()
    )
