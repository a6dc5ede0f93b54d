"""The parts as Python uses them: real lists, which refuse what their compiled twins refuse."""

import sys
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from tembo_sim.engine.jit.compiling import python_function
from tembo_sim.engine.kit.parts import card_lists
from tembo_sim.engine.kit.parts.card_lists import NO_INDEX, NOT_KNOWN, USE_TAKE
from tembo_sim.engine.kit.parts.journal import ADD, CHOSEN, NAMED, OPENLY, REMOVE, REVERSE, SORT
from tembo_sim.engine.kit.parts.lists import FIXED, LARGEST, NOT_A_COPY, NOT_WHOLE


def whole(value: Any) -> int:
    if not isinstance(value, Integral | np.bool_):
        raise TypeError(f"{value!r} cannot be stored: {NOT_WHOLE}")
    if abs(int(value)) > LARGEST:
        raise OverflowError(f"{value:,} is too large: a part holds numbers up to {LARGEST:,}")
    return int(value)


class PlainList(list[Any]):
    """A list whose length is fixed."""

    def __init__(self, name: str, items: Iterable[Any]) -> None:
        super().__init__(items)
        self.name = name

    def __setitem__(self, index: Any, value: Any) -> None:
        if isinstance(self[index], PlainList | HiddenList):
            self[index].assign(value)
        else:
            super().__setitem__(index, whole(value))

    def assign(self, values: Any) -> None:
        if isinstance(values, PlainList):
            raise TypeError(NOT_A_COPY)
        self._replace(values)

    def _replace(self, values: Any) -> None:
        if len(values) != len(self):
            raise ValueError(f"{self.name} has {len(self)} items, and cannot be given {len(values)}")
        for index, value in enumerate(values):
            self[index] = value

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError(f"the length of {self.name} is fixed")

    append = extend = insert = pop = remove = clear = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)


class _Journalled(PlainList):
    """`offset` is that of its items in the state, and `room` the most that it can hold."""

    def __init__(self, name: str, items: Iterable[int], game: Any, offset: int, room: int) -> None:
        super().__init__(name, items)
        self._game, self._offset, self.room = game, offset, room

    def _rolls(self) -> int:
        return self._game._rolls

    def _note(self, action: int, index: int, card: int, how: int) -> None:
        self._game._entries.append((self._offset, card, index, action, how, self._rolls() > 0, False))


class PlainCards(_Journalled):
    extend, clear = python_function(card_lists.extend), python_function(card_lists.clear)
    __setitem__, _replace = python_function(card_lists.replace_card), python_function(card_lists.replace_cards)
    show = python_function(card_lists.show)
    _shuffled = python_function(card_lists.shuffled)

    def _is_called_openly(self) -> bool:
        caller = sys._getframe(2)
        return (caller.f_code.co_filename, caller.f_lineno) in self._game._layout.open_lines

    def _add(self, index: int, value: Any, how: int) -> None:
        if len(self) == self.room:
            raise OverflowError(f"{self.name} is full at {self.room}. Is a card there twice, or `most` too low?")
        place = min(index, len(self)) if index >= 0 else max(0, len(self) + index)
        list.insert(self, index, whole(value))
        self._note(ADD, place, self[place], how)

    def _take(self, index: int, how: int) -> int:
        card = list.pop(self, index)
        self._note(REMOVE, index % (len(self) + 1), card, how)
        return card

    def _swap(self, one: int, other: int) -> None:
        first, second = self[one], self[other]
        list.__setitem__(self, one, second)
        list.__setitem__(self, other, first)

    def append(self, value: Any) -> None:
        self._add(len(self), value, OPENLY)

    def insert(self, index: Any, value: Any) -> None:
        self._add(index, value, OPENLY if self._is_called_openly() else CHOSEN)

    def pop(self, index: Any = NO_INDEX) -> int:
        if index == NO_INDEX:
            return self._take(-1, OPENLY)
        return self._take(index, OPENLY if self._is_called_openly() else CHOSEN)

    def remove(self, value: Any) -> None:
        self._take(self.index(value), CHOSEN | NAMED if self._is_called_openly() else CHOSEN)

    def __delitem__(self, index: Any) -> None:
        for place in sorted(np.atleast_1d(np.arange(len(self))[index]).tolist(), reverse=True):
            self._take(place, CHOSEN)

    def __iadd__(self, values: Any) -> Any:  # type: ignore[misc]
        self.extend(values)
        return self

    def sort(self, **options: Any) -> None:
        list.sort(self, **options)
        self._note(SORT, 0, 0, OPENLY)

    def reverse(self) -> None:
        list.reverse(self)
        self._note(REVERSE, 0, 0, OPENLY)

    def known(self, index: int) -> int:
        return self[index]


class PlainSupply(_Journalled):
    def _restock(self, card: int, change: int) -> int:
        if not 0 <= card < len(self) or self[card] + change < 0:
            raise ValueError(f"{self.name} has no card {card}" + " left" * (0 <= card < len(self)))
        list.__setitem__(self, card, self[card] + change)
        self._note(ADD if change > 0 else REMOVE, 0, card, CHOSEN)
        return card

    def take(self, card: int) -> int:
        return self._restock(whole(card), -1)

    def put(self, card: int) -> None:
        self._restock(whole(card), 1)

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise TypeError(USE_TAKE)

    __setitem__ = __contains__ = _replace = append = remove = pop = count = index = sort = reverse = _refuse


class HiddenList:
    """What a view has in place of cards or dice that its seat cannot see. `cards` has None for each that is unknown."""

    def __init__(self, name: str, cards: Sequence[int | None]) -> None:
        self.name, self.cards = name, cards

    def __len__(self) -> int:
        return len(self.cards)

    def __repr__(self) -> str:
        return f"<{len(self)} hidden>"

    def known(self, index: int) -> int:
        card = self.cards[index]
        return NOT_KNOWN if card is None else card

    def __getitem__(self, *_: Any) -> Any:
        raise ValueError(f"{self.name} is hidden from the seat whose view this is. Only its len(...) is known")

    __setitem__ = __contains__ = assign = count = index = pop = remove = append = sort = __getitem__

    def __iter__(self) -> Any:
        return iter(()) if not self.cards else self[0]


class PlainRoles:
    """`hands` has a list for each seat, whose one card is the number of its role's word."""

    def __init__(self, hands: PlainList, words: Sequence[str]) -> None:
        self.hands, self._words = hands, words

    def __len__(self) -> int:
        return len(self.hands)

    def __getitem__(self, seat: int) -> str:
        return self._words[self.hands[seat][0]]

    def __repr__(self) -> str:
        return repr([str(self.known(seat)) or "<hidden>" for seat in range(len(self))])

    def count(self, role: str) -> int:
        return list(self).count(role)  # type: ignore[call-overload]

    def index(self, role: str) -> int:
        return next(seat for seat in range(len(self) + 1) if self[seat] == role)

    def show(self, seat: int, owner: int) -> None:
        self.hands[owner].show(seat)

    def known(self, owner: int) -> str:
        return self._words[max(0, self.hands[owner].known(0))]

    def assign(self, *_: Any) -> None:
        raise TypeError(FIXED)

    __setitem__ = assign
