"""The parts as compiled code uses them: lists of int32 inside the state. `plain.py` has their twins in Python.

A failure here needs no good message, since the rule is run again in Python to explain it. Only bots' are shown.
"""

from typing import Any

from numba import TypingError, types

from tembo_sim.engine.jit.advice import advice
from tembo_sim.engine.jit.compiling import strict_kernel
from tembo_sim.engine.jit.memory import intrinsic
from tembo_sim.engine.jit.objects import ListType, row_of

LARGEST = 2**31 - 1
NOT_WHOLE = "a part holds whole numbers only. Divide with //, round with round(...), and give each word a number."
NOT_A_COPY = "one part cannot be assigned to another, since they would not stay the same list. Copy it with list(...)."


@intrinsic
def as_integer(typing_context: Any, value: Any) -> Any:
    if not isinstance(value, types.Integer | types.Boolean):
        raise TypingError(advice(NOT_WHOLE))
    return types.int64(types.int64), lambda context, builder, _, given: given[0]


@intrinsic
def _as_index(typing_context: Any, value: Any) -> Any:
    if not isinstance(value, types.Integer | types.Boolean):
        raise TypingError(advice("an index is one whole number. Divide with //, and write [row][column] for a grid."))
    return types.int64(types.int64), lambda context, builder, _, given: given[0]


@intrinsic
def _require_new_list(typing_context: Any, values: Any) -> Any:
    if isinstance(values, ListType):
        raise TypingError(advice(NOT_A_COPY))
    if not isinstance(values, types.IterableType):
        raise TypingError(advice("this part is a list. Give it a list, or say which item, as in points[seat] = 3."))
    return types.none(values), lambda context, builder, _, given: context.get_dummy_value()


@strict_kernel
def whole(value: Any) -> int:
    number = as_integer(value)
    if not -LARGEST <= number <= LARGEST:
        raise OverflowError("a number is too large for a part")
    return number


@strict_kernel
def _items(part: Any) -> Any:
    if part._hidden[0]:
        raise ValueError("it reads cards or dice that the seat cannot see. Only their len(...) is known")
    return part._items


@strict_kernel
def _place(index: Any, length: int) -> int:
    place = _as_index(index)
    if not -length <= place < length:
        raise IndexError("list index out of range")
    return place + length if place < 0 else place


@strict_kernel
def _item(part: Any, index: int) -> int:
    return as_integer(_items(part)[index])


@strict_kernel
def _get(part: Any, index: Any) -> Any:
    return part._item(_place(index, len(part)))


@strict_kernel
def _set(part: Any, index: Any, value: Any) -> None:
    _items(part)[_place(index, len(part))] = whole(value)


@strict_kernel
def _count(part: Any, value: Any) -> int:
    found = 0
    for item in part:
        found += item == value
    return found


@strict_kernel
def _index(part: Any, value: Any) -> int:
    for index, item in enumerate(part):
        if item == value:
            return index
    raise ValueError("the value is not in the list")


@strict_kernel
def _reverse(part: Any) -> None:
    for low in range(len(part) // 2):
        part[low], part[~low] = part[~low], part[low]


@strict_kernel
def _sort(part: Any, reverse: bool = False) -> None:
    for end in range(1, len(part)):
        item, place = part[end], end
        while place > 0 and (part[place - 1] < item if reverse else part[place - 1] > item):
            part[place] = part[place - 1]
            place -= 1
        part[place] = item


@strict_kernel
def _assign_row(part: Any, values: Any) -> None:
    _require_new_list(values)
    if len(values) != len(part):
        raise ValueError("the list has another length")
    for index, value in enumerate(values):
        part[index] = value


@strict_kernel
def _append(part: Any, value: Any) -> None:
    if len(part) == part._room:
        raise OverflowError("the part is full")
    _items(part)[len(part)] = whole(value)
    part._count[0] += 1


@strict_kernel
def _extend(part: Any, values: Any) -> None:
    for value in values:
        part.append(value)


@strict_kernel
def _insert(part: Any, index: int, value: Any) -> None:
    length = len(part)
    place = min(index, length) if index >= 0 else max(0, length + index)
    part.append(value)
    for later in range(length, place, -1):
        part[later] = part[later - 1]
    part[place] = value


@strict_kernel
def _pop(part: Any, index: int = -1) -> int:
    place, last = _place(index, len(part)), len(part) - 1
    item = part._item(place)
    for later in range(place, last):
        _items(part)[later] = part._item(later + 1)
    _items(part)[last] = 0  # or a view would show what was there
    part._count[0] = last
    return item


@strict_kernel
def _remove(part: Any, value: Any) -> None:
    part.pop(part.index(value))


@strict_kernel
def _clear(part: Any) -> None:
    while part:
        part.pop()


@strict_kernel
def _assign_pile(part: Any, values: Any) -> None:
    _require_new_list(values)
    part.clear()
    part.extend(values)


@strict_kernel
def _set_row(rows: Any, index: Any, values: Any) -> None:
    rows[index]._assign(values)


_EVERY_LIST: dict[str, Any] = {
    "__getitem__": _get,
    "__getslice__": strict_kernel(lambda part, where: list(part)[where]),
    "_assign": _assign_row,
}
_OF_NUMBERS: dict[str, Any] = _EVERY_LIST | {
    "_item": _item,
    "__setitem__": _set,
    "__contains__": strict_kernel(lambda part, value: part.count(value) > 0),
    "count": _count,
    "index": _index,
    "reverse": _reverse,
    "sort": _sort,
}
_GROWING: dict[str, Any] = {
    "__len__": strict_kernel(lambda part: as_integer(part._count[0])),
    "__bool__": strict_kernel(lambda part: len(part) > 0),  # of any other list it would always be true
    "__not__": strict_kernel(lambda part: len(part) == 0),
    "_assign": _assign_pile,
    "append": _append,
    "extend": _extend,
    "insert": _insert,
    "pop": _pop,
    "remove": _remove,
    "clear": _clear,
}
_OF_LISTS: dict[str, Any] = _EVERY_LIST | {
    "__len__": strict_kernel(lambda rows: rows._rows),
    "_item": strict_kernel(lambda rows, index: row_of(rows, index)),
    "__setitem__": _set_row,
}

ROW = ListType("a row of numbers", _OF_NUMBERS | {"__len__": strict_kernel(lambda part: part._room)})
PILE = ListType("a list of cards", _OF_NUMBERS | _GROWING)
ROWS = ListType("a list of rows", _OF_LISTS, ROW)
PILES = ListType("a list of each seat's cards", _OF_LISTS, PILE)

assign = strict_kernel(lambda part, values: part._assign(values))
