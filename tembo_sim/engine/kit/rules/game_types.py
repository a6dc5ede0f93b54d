"""The numba type through which a SimpleGame's compiled methods see a state as `self`."""

from collections.abc import Mapping
from typing import Any

from numba import TypingError

from tembo_sim.engine.jit.advice import advice
from tembo_sim.engine.jit.compiling import strict_kernel
from tembo_sim.engine.jit.memory import intrinsic
from tembo_sim.engine.jit.objects import Kernel, LinkField, ListField, ListType, ObjectType
from tembo_sim.engine.jit.words import WordType, as_word
from tembo_sim.engine.kit.classes.layout import COUNTERS, HEAD_COUNTERS, Layout, count_field, hidden_field
from tembo_sim.engine.kit.parts import card_lists, lists
from tembo_sim.engine.kit.parts.components import Board
from tembo_sim.engine.kit.parts.facts import ROW_BY_NAME
from tembo_sim.engine.kit.parts.kinds import Cards, Dice, Roles, Supply


@intrinsic
def _require_word(typing_context: Any, value: Any) -> Any:
    if not isinstance(value, WordType):
        raise TypingError(advice(ROW_BY_NAME))
    return value(value), lambda context, builder, _, given: given[0]


_TABLE_METHODS: dict[str, Any] = {
    "__len__": strict_kernel(lambda table: table._rows),
    "__getitem__": strict_kernel(lambda table, name: table.name.index(_require_word(name))),
}


def _table_link(layout: Layout, name: str, word: WordType) -> LinkField:
    table, named = layout.tables[name], as_word(word)
    item = strict_kernel(lambda column, index: named(column._items[index]))
    kinds = {int: lists.COLUMN, str: ListType("a column of words", lists.SEARCHING | {"_item": item}, None, word)}

    def field(kind: ListType, column: str, count: str = "_hidden") -> ListField:
        return ListField(kind, (column, count, "_hidden", "_hidden", "_rows", "_rows"))

    fields = {column: field(kinds[kind], column) for column, kind in {"name": str, **table.columns}.items()}
    if isinstance(table, Board):
        fields["neighbours"] = field(lists.NEIGHBOURS, "neighbours", "_neighbours_count")
        fields["distance"] = field(lists.DISTANCES, "distance")
    dtype, offset = layout.facts.dtype.fields[name][:2]  # type: ignore[index]
    return LinkField(ObjectType(name, dtype, ("_rows",), fields, {}, _TABLE_METHODS, word=word), "_facts", offset)


def _list_field(layout: Layout, name: str, word: WordType) -> ListField:
    part, is_nested = layout.parts[name], len(layout.shapes[name]) == 2
    if isinstance(part, Supply | Roles):
        kind = card_lists.SUPPLY if isinstance(part, Supply) else card_lists.roles_type(word)
    elif isinstance(part, Cards):
        kind = card_lists.PILES if is_nested else card_lists.PILE
    elif isinstance(part, Dice):
        kind = lists.CUPS if is_nested else lists.DICE
    else:
        kind = lists.ROWS if is_nested else lists.ROW
    count, (rows, room) = (count_field if isinstance(part, Cards) else hidden_field)(name), layout.lengths(name)
    return ListField(kind, (name, count, hidden_field(name), "_key", room, rows))


def game_type(layout: Layout, methods: Mapping[str, Kernel]) -> ObjectType:
    word = WordType(layout.facts.vocabulary)
    fields = {name: _list_field(layout, name, word) for name, shape in layout.shapes.items() if shape}
    counters = (*COUNTERS, *HEAD_COUNTERS, *(name for name in layout.parts if name not in fields))
    assignable = (name for name in fields if not isinstance(layout.parts[name], Supply | Roles))
    setters = dict.fromkeys(counters, lists.whole) | dict.fromkeys(assignable, lists.assign)
    numbers = (*counters, *layout.settings, "_key", "_offers", "_facts", "_marks")
    links = {name: _table_link(layout, name, word) for name in layout.attributes}
    return ObjectType(layout.kind.__name__, layout.front_dtype, numbers, fields, setters, methods, links)
