"""Rows of numbers as compiled code uses them: lists of int32 inside a record. `plain.py` has their twins in Python.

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
def require_new_list(typing_context: Any, values: Any) -> Any:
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
def items_of(part: Any) -> Any:
    if part._hidden[0]:
        raise ValueError("it reads cards or dice that the seat cannot see. Only their len(...) is known")
    return part._items


@strict_kernel
def place_in(index: Any, length: int) -> int:
    place = _as_index(index)
    if not -length <= place < length:
        raise IndexError("list index out of range")
    return place + length if place < 0 else place


@strict_kernel
def _item(part: Any, index: int) -> int:
    return as_integer(part._readable()[index])


@strict_kernel
def _get(part: Any, index: Any) -> Any:
    return part._item(place_in(index, len(part)))


@strict_kernel
def set_item(part: Any, index: Any, value: Any) -> None:
    part._readable()[place_in(index, len(part))] = whole(value)


@strict_kernel
def _count(part: Any, value: Any) -> int:
    found = 0
    for item in part:
        found += item == value
    return found


@strict_kernel
def _contains(part: Any, value: Any) -> bool:
    return _count(part, value) > 0  # in a short list, to stop early costs more than it saves


@strict_kernel
def _index(part: Any, value: Any) -> int:
    for index, item in enumerate(part):
        if item == value:
            return index
    raise ValueError("the value is not in the list")


@strict_kernel
def reverse_items(part: Any) -> None:
    items, last = items_of(part), len(part) - 1
    for low in range(len(part) // 2):
        items[low], items[last - low] = items[last - low], items[low]


@strict_kernel
def sort_items(part: Any, reverse: bool = False) -> None:
    items = items_of(part)
    for end in range(1, len(part)):
        item, place = items[end], end
        while place > 0 and (items[place - 1] < item if reverse else items[place - 1] > item):
            items[place] = items[place - 1]
            place -= 1
        items[place] = item


@strict_kernel
def _assign_row(part: Any, values: Any) -> None:
    require_new_list(values)
    if len(values) != len(part):
        raise ValueError("the list has another length")
    for index, value in enumerate(values):
        part[index] = value


@strict_kernel
def _set_row(rows: Any, index: Any, values: Any) -> None:
    rows[index]._assign(values)


def refusal(problem: str) -> Any:
    @intrinsic
    def refuse(typing_context: Any, part: Any) -> Any:
        raise TypingError(advice(problem))

    return strict_kernel(lambda part, index, value: refuse(part))


FIXED = "this cannot change during a game. Keep what changes in a part, such as kit.Numbers(cards)."

# The methods of each kind of list.
READING: dict[str, Any] = {
    "__len__": strict_kernel(lambda part: part._room),
    "__getitem__": _get,
    "__getslice__": strict_kernel(lambda part, where: list(part)[where]),
    "__setitem__": refusal(FIXED),
    "_item": _item,
    "_readable": items_of,
}
SEARCHING: dict[str, Any] = READING | {
    "__contains__": _contains,
    "count": _count,
    "index": _index,
}
OF_NUMBERS: dict[str, Any] = SEARCHING | {
    "__setitem__": set_item,
    "_assign": _assign_row,
    "reverse": reverse_items,
    "sort": sort_items,
}
COUNTED: dict[str, Any] = {
    "__len__": strict_kernel(lambda part: as_integer(part._count[0])),
    "__bool__": strict_kernel(lambda part: len(part) > 0),  # of any other list it would always be true
    "__not__": strict_kernel(lambda part: len(part) == 0),
}
NESTED: dict[str, Any] = {
    "__len__": strict_kernel(lambda rows: rows._rows),
    "_item": strict_kernel(lambda rows, index: row_of(rows, index)),
}
OF_LISTS: dict[str, Any] = READING | NESTED | {"__setitem__": _set_row, "_assign": _assign_row}

_NEVER_HIDDEN: dict[str, Any] = {"_readable": strict_kernel(lambda part: part._items)}

ROW = ListType("a row of numbers", OF_NUMBERS | _NEVER_HIDDEN)
ROWS = ListType("a list of rows", OF_LISTS, ROW)
DICE = ListType("a row of dice", OF_NUMBERS)
CUPS = ListType("a list of each seat's dice", OF_LISTS, DICE)
COLUMN = ListType("a column of a table", SEARCHING | _NEVER_HIDDEN)
DISTANCES = ListType("a list of each place's distances", READING | NESTED, COLUMN)
NEIGHBOURS = ListType(
    "a list of each place's neighbours", READING | NESTED, ListType("a list of places", SEARCHING | COUNTED)
)

assign = strict_kernel(lambda part, values: part._assign(values))
