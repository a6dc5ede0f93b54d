"""Declare what the learner reads of one set-up, from one seat."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.engine.jit.memory import address
from tembo_sim.engine.learning import records
from tembo_sim.engine.learning.records import CARDS, CATEGORY, FLAG, MOST_SLOTS, NONE, NUMBER

STATE, EXTRAS, MOVE = range(3)  # the records that fields lie in

_TYPES = {"i1": records.WHOLE_1, "i2": records.WHOLE_2, "i4": records.WHOLE_4, "i8": records.WHOLE_8}
_TYPES |= {"u1": records.BYTE, "b1": records.BYTE, "u2": records.WHOLE_2, "u4": records.WHOLE_4, "u8": records.WHOLE_8}
_TYPES |= {"f4": records.FRACTION_4, "f8": records.FRACTION_8}
_LONG_ROW, _POINTER_WEIGHT = 8, 0.5


@dataclass(frozen=True)
class Slots:
    """Some slots in a row. An index of `lowest` points at the first."""

    name: str
    first: int
    length: int = 1
    style: int = NUMBER
    lowest: int = 0


class Inputs:
    """`first_id` gives the first id of the features with a name and a style, or NONE if the bot has none such."""

    def __init__(self, first_id: Callable[[str, int], int]) -> None:
        self._first_id, self.reader = first_id, np.zeros(1, records.READER)
        self._slots: list[tuple[Any, ...]] = []
        self._fields: tuple[list[tuple[int, ...]], ...] = ([], [], [])
        self._pointers: list[tuple[int, ...]] = []
        self._looks: list[tuple[int, ...]] = []
        self._arguments: list[tuple[int, ...]] = []
        self._kinds: list[tuple[int, ...]] = []
        self._held: list[Any] = []
        self.names: list[str] = []
        self.entries: list[Entry] = []  # the game's code that it calls
        self.givens: dict[str, float] = {}  # the value of each constant
        self.has_secrets = False  # whether a seat knows something that its rivals do not
        self.reader[["clock", "score", "progress"]] = NONE
        self.reader["ends"] = self._of_a_move("the game ends", FLAG).first
        self.reader["result"] = self._of_a_move("its result", NUMBER).first
        self.reader["next_seat"] = self._of_a_move("the next seat", CATEGORY).first

    def _add(
        self,
        name: str,
        labels: Sequence[str],
        style: int,
        weight: float,
        *,
        constants: Sequence[float] = (),
        shared: str | None = None,
        counts_zero: bool = False,
        is_of_a_move: bool = False,
        lowest: int = 0,
    ) -> Slots:
        def ids(of: str | None, style: int, is_wanted: bool = True) -> int:
            return self._first_id(of, style) if of is not None and weight and is_wanted else NONE

        self.names.append(name)
        changes = style == NUMBER and not is_of_a_move
        both = ids(shared, style), ids(shared and f"{shared}, changed by", NUMBER, changes)
        for label, constant in zip(labels, constants or [0] * len(labels), strict=True):
            own = ids(name + label, style), ids(f"{name}{label}, changed by", NUMBER, changes and not constants)
            self._slots.append((*own, *both, style, weight, constant, counts_zero, is_of_a_move))
        if len(self._slots) > MOST_SLOTS:
            raise InputError(f"`learned` reads up to {MOST_SLOTS:,} numbers of a position, and this game has more")
        return Slots(name, len(self._slots) - len(labels), len(labels), style, lowest)

    def _of_a_move(self, name: str, style: int, weight: float = 1.0) -> Slots:
        return self._add(name, [""], style, weight, counts_zero=style != FLAG, is_of_a_move=True)

    def constants(self, name: str, values: Sequence[float], style: int = NUMBER) -> Slots:
        """Those that are the same throughout training get no features, and are only there to be pointed at."""
        labels = [f"[{place}]" * (len(values) > 1) for place in range(len(values))]
        self.givens |= {name + label: value for label, value in zip(labels, values, strict=True)}
        return self._add(name, labels, style, 1.0, constants=values, counts_zero=True)

    def numbers(
        self,
        name: str,
        offset: int,
        dtype: np.dtype,
        style: int = NUMBER,
        *,
        record: int = STATE,
        weight: float = 1.0,
        keys: tuple[int, int] | None = None,
    ) -> Slots:
        """A number, or a row of them. `keys` is the offset of a row of cards by which to name them, and its lowest."""
        length, (keys_offset, lowest) = dtype.itemsize // dtype.base.itemsize, keys or (NONE, 0)
        slots = self._add(
            name,
            [f"[{place + lowest}]" for place in range(length)] if length > 1 else [""],
            style,
            weight * min(1.0, math.sqrt(_LONG_ROW / length)),
            shared=f"any of {name}" if length > 1 and not keys else None,
            counts_zero=length <= _LONG_ROW or style == CATEGORY,
            is_of_a_move=record == MOVE,
            lowest=lowest,
        )
        kind = _TYPES[dtype.base.str[1:]]
        self._fields[record].append((kind, offset, dtype.base.itemsize, length, slots.first, 0, lowest, keys_offset))
        return slots

    def cards(
        self, name: str, lists: Sequence[tuple[int, int]], cards: range, are_unique: bool, weight: float
    ) -> Slots:
        """How many of each card some lists hold. Each is given by the offsets of its items and of its count."""
        labels = [f" has {card}" for card in cards]
        slots = self._add(name, labels, FLAG if are_unique else NUMBER, weight, lowest=cards.start)
        self._fields[STATE].extend(
            (CARDS, items, 4, len(cards), slots.first, count, cards.start, NONE) for items, count in lists
        )
        return slots

    def pointer(self, index: Slots, target: Slots) -> Slots:
        """What lies in the target at the place that a number gives."""
        out = self._add(f"{target.name} at {index.name}", [""], target.style, _POINTER_WEIGHT, counts_zero=True)
        self._pointers.append((out.first, index.first, target.first, target.length, target.lowest))
        return out

    def kind_of_move(self, name: str) -> None:
        self._kinds.append((self._of_a_move(name, FLAG).first, len(self._arguments), len(self._looks)))

    def argument(self, name: str, shift: int, bits: int, least: int) -> Slots:
        """Of the last kind of move. It lies in these bits of the move's code."""
        slots = self._of_a_move(name, CATEGORY)
        self._arguments.append((slots.first, shift, (1 << bits) - 1, least))
        return slots

    def look_up(self, index: Slots, target: Slots) -> Slots:
        """A pointer from an argument of the last kind of move, or from what that points at."""
        out = self._of_a_move(f"{target.name} at {index.name}", target.style, _POINTER_WEIGHT)
        self._looks.append((out.first, index.first, target.first, target.length, target.lowest))
        return out

    def record(
        self, dtype: np.dtype, record: int, skipped: Sequence[str] = (), prefix: str = "", start: int = 0
    ) -> None:
        """Every number of a record that nothing more is known of. One called `progress` is rewarded as it rises."""
        for name, (field, offset, *_) in (dtype.fields or {}).items():
            if field.base.names:
                for place in range(field.itemsize // field.base.itemsize):
                    within = start + offset + place * field.base.itemsize
                    self.record(field.base, record, (), f"{prefix}{name}[{place}].", within)
            elif name not in skipped and field.base.str[1:] in _TYPES:
                slots = self.numbers(prefix + name, start + offset, field, record=record)
                if prefix + name == "progress":
                    self.reader["progress"] = slots.first

    def call(self, field: str, entry: Entry | None) -> None:
        self.reader[field] = entry.address if entry else 0
        self.entries += filter(None, [entry])

    def bound(self) -> np.ndarray:
        """One READER record, which is good for as long as this object lives."""
        ends, looks = [*self._kinds[1:], (0, len(self._arguments), len(self._looks))], len(self._pointers)
        kinds = [(a[0], a[1], b[1], looks + a[2], looks + b[2]) for a, b in zip(self._kinds, ends, strict=True)]
        lists = {
            "slots": np.array(self._slots, records.SLOT),
            "fields": np.array([field for fields in self._fields for field in fields], records.FIELD),
            "pointers": np.array([*self._pointers, *self._looks], records.POINTER),
            "arguments": np.array(self._arguments, records.ARGUMENT),
            "kinds": np.array(kinds, records.KIND),
        }
        self._held.append(lists)
        for name, array in lists.items():
            self.reader[name] = address(array)
        for name, stop in zip(("state", "extra", "move"), np.cumsum(list(map(len, self._fields))), strict=True):
            self.reader[f"{name}_fields"] = stop
        extras = sum(length for fields in self._fields[EXTRAS:] for _, _, _, length, *_ in fields)
        self.reader["trial_effort"] = 8 + self.reader["copy_size"] // 256 + 40 * len(self.entries) + extras // 8
        self.reader["slot_count"], self.reader["pointer_count"] = len(self._slots), looks
        return self.reader
