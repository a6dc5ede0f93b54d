"""Lists of cards as compiled code uses them. Each change goes into the move's journal.

`plain.py` has their twins in Python. Those take the functions from here that do not touch the record themselves.
"""

from typing import Any

from tembo_sim.engine.jit.compiling import strict_kernel
from tembo_sim.engine.jit.memory import address_of, record_at
from tembo_sim.engine.jit.objects import ListType, method_or, row_of
from tembo_sim.engine.jit.words import WordType, as_word
from tembo_sim.engine.kit.parts import lists
from tembo_sim.engine.kit.parts.journal import (
    ADD,
    CHOSEN,
    NAMED,
    OPENLY,
    REMOVE,
    REPLACED,
    REVERSE,
    SHOW,
    SHUFFLE,
    SORT,
    write_entry,
)
from tembo_sim.engine.kit.parts.lists import LARGEST, as_integer, items_of, place_in, require_new_list, whole
from tembo_sim.engine.kit.parts.places import ONLY_FLAGGED, STATE_HEAD

NO_INDEX = LARGEST  # stands for an index that is left out
NOT_KNOWN = -1
USE_TAKE = "write supply.take(card) to take a card from a supply, and supply.put(card) to put one back."


@strict_kernel
def _note(part: Any, action: int, index: int, card: int, how: int) -> None:
    write_entry(address_of(part._owner), address_of(part._items), action, index, card, how)


@strict_kernel
def _add(part: Any, index: int, value: Any, how: int) -> None:
    items, length = items_of(part), len(part)
    if length == part._room:
        raise OverflowError("the part is full")
    place = min(index, length) if index >= 0 else max(0, length + index)
    for later in range(length, place, -1):
        items[later] = items[later - 1]
    items[place], part._count[0] = whole(value), length + 1
    part._note(ADD, place, items[place], how)


@strict_kernel
def _take(part: Any, index: int, how: int) -> int:
    items, place, last = items_of(part), place_in(index, len(part)), len(part) - 1
    card = as_integer(items[place])
    for later in range(place, last):
        items[later] = items[later + 1]
    items[last], part._count[0] = 0, last  # or a view would show what was there
    part._note(REMOVE, place, card, how)
    return card


@strict_kernel
def _pop(part: Any, index: int = NO_INDEX) -> int:
    return part._take(-1, OPENLY) if index == NO_INDEX else part._take(index, CHOSEN)


@strict_kernel
def _remove(part: Any, value: Any) -> None:
    part._take(part.index(value), CHOSEN)


@strict_kernel
def _remove_named(part: Any, value: Any) -> None:
    part._take(part.index(value), CHOSEN | NAMED)


@strict_kernel
def extend(part: Any, values: Any) -> None:
    for value in values:
        part.append(value)


@strict_kernel
def clear(part: Any) -> None:
    while part:
        part.pop()


@strict_kernel
def replace_card(part: Any, index: Any, value: Any) -> None:
    place = index + len(part) if index < 0 else index
    part._take(index, CHOSEN | REPLACED)
    part._add(place, value, CHOSEN | REPLACED)


@strict_kernel
def _holds_at(values: Any, start: int, part: Any) -> bool:
    for index, value in enumerate(values):
        if start <= index < start + len(part) and value != part[index - start]:
            return False
    return True


@strict_kernel
def replace_cards(part: Any, values: Any) -> None:
    """New cards that only go on top of the old ones, or under them, leave those as they lie."""
    kept, added = len(part), len(values) - len(part)
    may_stay = kept > 0 and part._rolls() < added  # a shuffle of them all would have taken more rolls
    on_top, underneath = may_stay and _holds_at(values, 0, part), may_stay and _holds_at(values, added, part)
    while part and not (on_top or underneath):
        part._take(-1, REPLACED)
    for index, value in enumerate(values):
        if index >= kept if on_top else index < added or not underneath:
            part._add(index, value, OPENLY if on_top or underneath else REPLACED)


@strict_kernel
def _assign(part: Any, values: Any) -> None:
    require_new_list(values)
    replace_cards(part, values)


@strict_kernel
def show(part: Any, seat: int, index: int = NO_INDEX) -> None:
    if not -1 <= seat < 8:
        raise ValueError("`show` takes a seat, or kit.EVERY_SEAT, and then the index of a card if it is only one")
    for place in range(len(part)):
        if index == NO_INDEX or place == (index + len(part) if index < 0 else index):
            part._note(SHOW, place, part[place], seat)
    if index != NO_INDEX and not -len(part) <= index < len(part):
        raise IndexError("list index out of range")


@strict_kernel
def _known(part: Any, index: int) -> int:
    if part._hidden[0] == ONLY_FLAGGED:
        raise ValueError("the known cards have not been worked out")
    item = as_integer(part._items[place_in(index, len(part))])
    return item if item < 0 or not part._hidden[0] else item - 1


@strict_kernel
def _sort(part: Any, reverse: bool = False) -> None:
    lists.sort_items(part, reverse)
    part._note(SORT, 0, 0, OPENLY)


@strict_kernel
def _reverse(part: Any) -> None:
    lists.reverse_items(part)
    part._note(REVERSE, 0, 0, OPENLY)


@strict_kernel
def _swap_cards(part: Any, one: int, other: int) -> None:
    items = items_of(part)
    items[one], items[other] = items[other], items[one]


@strict_kernel
def _swap_items(items: Any, one: int, other: int) -> None:
    items[one], items[other] = items[other], items[one]


@strict_kernel
def shuffled(part: Any) -> bool:
    part._note(SHUFFLE, 0, 0, OPENLY)
    return True


@strict_kernel
def _restock(supply: Any, card: int, change: int) -> int:
    if not 0 <= card < len(supply) or supply[card] + change < 0:
        raise ValueError("the supply has no such card")
    supply._items[card], supply._count[0] = supply[card] + change, supply._count[0] + change
    supply._note(ADD if change > 0 else REMOVE, 0, card, CHOSEN)
    return card


@strict_kernel
def _put(supply: Any, card: int) -> None:
    _restock(supply, whole(card), 1)


@strict_kernel
def _insert_item(items: Any, index: int, value: Any) -> None:
    items.insert(index, value)


@strict_kernel
def _remove_item(items: Any, value: Any) -> None:
    items.remove(value)


_OF_CARDS: dict[str, Any] = {
    "__setitem__": replace_card,
    "_assign": _assign,
    "_note": _note,
    "_add": _add,
    "_take": _take,
    "_rolls": strict_kernel(lambda part: record_at(STATE_HEAD, address_of(part._owner))._rolls),
    "_swap": _swap_cards,
    "_shuffled": shuffled,
    "_insert_openly": strict_kernel(lambda part, index, value: part._add(index, value, OPENLY)),
    "_pop_openly": strict_kernel(lambda part, index: part._take(index, OPENLY)),
    "_remove_openly": _remove_named,
    "append": strict_kernel(lambda part, value: part._add(len(part), value, OPENLY)),
    "insert": strict_kernel(lambda part, index, value: part._add(index, value, CHOSEN)),
    "extend": extend,
    "pop": _pop,
    "remove": _remove,
    "clear": clear,
    "sort": _sort,
    "reverse": _reverse,
    "show": show,
    "known": _known,
}
_OF_A_SUPPLY: dict[str, Any] = {
    "__setitem__": lists.refusal(USE_TAKE),
    "_note": _note,
    "take": strict_kernel(lambda supply, card: _restock(supply, whole(card), -1)),
    "put": _put,
}

PILE = ListType("a list of cards", lists.OF_NUMBERS | lists.COUNTED | _OF_CARDS)
PILES = ListType("a list of each seat's cards", lists.OF_LISTS, PILE)
SUPPLY = ListType("a supply", lists.READING | _OF_A_SUPPLY)

# These take any list, since the rules may shuffle one of their own, or insert in it.
swap = method_or("_swap", _swap_items)
note_shuffle = method_or("_shuffled", strict_kernel(lambda items: False))
OPEN_CALLS = {
    "_insert_openly": method_or("_insert_openly", _insert_item),
    "_pop_openly": method_or("_pop_openly", strict_kernel(lambda items, index: items.pop(index))),
    "_remove_openly": method_or("_remove_openly", _remove_item),
}


def roles_type(word: WordType) -> ListType:
    named = as_word(word)
    methods: dict[str, Any] = {
        "_item": strict_kernel(lambda roles, seat: named(row_of(roles, seat)[0])),
        "show": strict_kernel(lambda roles, seat, owner: row_of(roles, place_in(owner, len(roles))).show(seat)),
        "known": strict_kernel(lambda roles, owner: named(max(0, row_of(roles, place_in(owner, len(roles))).known(0)))),
    }
    return ListType("a list of each seat's role", lists.SEARCHING | lists.NESTED | methods, PILE, word)
