"""The parts as Python uses them: real lists, which refuse what their compiled twins in `lists.py` refuse."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any

import numpy as np

from tembo_sim.engine.kit.lists import LARGEST, NOT_A_COPY, NOT_WHOLE


def whole(value: Any) -> int:
    if not isinstance(value, Integral | np.bool_):
        raise TypeError(f"{value!r} cannot be stored: {NOT_WHOLE}")
    if abs(int(value)) > LARGEST:
        raise OverflowError(f"{value:,} is too large: a part holds numbers up to {LARGEST:,}")
    return int(value)


class PlainList(list[Any]):
    """`room` is the most that it can hold, or None if its length is fixed."""

    def __init__(self, name: str, items: Iterable[Any], room: int | None = None) -> None:
        super().__init__(items)
        self.name, self.room = name, room

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(self[index], PlainList | HiddenList):
            self[index].assign(value)
        else:
            super().__setitem__(index, whole(value))

    def assign(self, values: Any) -> None:
        if isinstance(values, PlainList):
            raise TypeError(NOT_A_COPY)
        if self.room is not None:
            self.clear()
            self.extend(values)
        elif len(values) != len(self):
            raise ValueError(f"{self.name} has {len(self)} items, and cannot be given {len(values)}")
        else:
            for index, value in enumerate(values):
                self[index] = value

    def _require_cards(self) -> None:
        if self.room is None:
            raise TypeError(f"the length of {self.name} is fixed")

    def pop(self, index: Any = -1) -> Any:
        self._require_cards()
        return super().pop(index)

    def remove(self, value: Any) -> None:
        self.pop(self.index(value))

    def clear(self) -> None:
        self._require_cards()
        super().clear()

    def insert(self, index: Any, value: Any) -> None:
        self._require_cards()
        if len(self) == self.room:
            raise OverflowError(f"{self.name} is full at {self.room}. Is a card there twice, or `most` too low?")
        super().insert(index, whole(value))

    def append(self, value: Any) -> None:
        self.insert(len(self), value)

    def extend(self, values: Iterable[Any]) -> None:
        for value in values:
            self.append(value)

    def __reduce__(self) -> tuple[Any, ...]:
        return PlainList, (self.name, list(self), self.room)


class HiddenList:
    """What a view has in place of cards or dice that its seat cannot see."""

    def __init__(self, name: str, length: int) -> None:
        self.name, self._length = name, length

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<{self._length} hidden>"

    def __getitem__(self, *_: Any) -> Any:
        raise ValueError(f"{self.name} is hidden from the seat whose view this is. Only its len(...) is known")

    __setitem__ = __contains__ = assign = count = index = pop = remove = append = sort = __getitem__

    def __iter__(self) -> Any:
        return iter(()) if not self._length else self[0]
