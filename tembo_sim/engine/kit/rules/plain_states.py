"""Turn a SimpleGame's state into an instance of its class, whose parts are numbers and lists, and back."""

from typing import Any

import numpy as np

from tembo_sim.engine.kit.classes.layout import COUNTERS, HEAD_COUNTERS, Layout, count_field, hidden_field
from tembo_sim.engine.kit.parts.kinds import Cards, Roles, Supply
from tembo_sim.engine.kit.parts.plain import HiddenList, PlainCards, PlainList, PlainRoles, PlainSupply

_NUMBERS = (*COUNTERS, *HEAD_COUNTERS, "_key")


def _length(state: np.void, length: str | int) -> int:
    return length if isinstance(length, int) else int(state[length])


def _list(layout: Layout, state: np.void, game: Any, name: str, row: tuple[int, ...]) -> PlainList | HiddenList:
    part, label, room = layout.parts[name], name + "".join(f"[{each}]" for each in row), layout.lengths(name)[1]
    is_counted = isinstance(part, Cards) and not isinstance(part, Supply)
    items = state[name][row][: state[count_field(name)][row] if is_counted else _length(state, room)].tolist()
    if state[hidden_field(name)][row]:
        return HiddenList(label, [None if item == 0 else item - (item > 0) for item in items])
    if not isinstance(part, Cards):
        return PlainList(label, items)
    kind = PlainCards if is_counted else PlainSupply
    return kind(label, items, game, layout.items_offset(name, sum(row)), _length(state, room))


def plain_game(layout: Layout, state: np.void) -> Any:
    game, givens = object.__new__(layout.kind), vars(layout.givens(state))
    vars(game).update({name: state[name].item() for name in _NUMBERS}, _layout=layout, _entries=[])
    vars(game).update({name: givens[name] for name in (*layout.settings, *layout.attributes)})
    for name, shape in layout.shapes.items():
        if len(shape) == 2:
            rows = range(_length(state, layout.lengths(name)[0]))
            vars(game)[name] = PlainList(name, (_list(layout, state, game, name, (row,)) for row in rows))
        else:
            vars(game)[name] = _list(layout, state, game, name, ()) if shape else state[name].item()
    for name in layout.names_of(Roles):
        vars(game)[name] = PlainRoles(vars(game)[name], layout.facts.at(int(state["_facts"])).words)
    return game


def lists_of(layout: Layout, game: Any, name: str) -> list[Any]:
    """The rows of a part that is a list, or the part alone if it has no rows."""
    value = vars(game)[name]
    return value.hands if isinstance(value, PlainRoles) else value if len(layout.shapes[name]) == 2 else [value]


def store_game(layout: Layout, game: Any, state: np.void) -> None:
    """For a position in which nothing is hidden. What the seats know is left as it was."""
    for name in _NUMBERS:
        state[name] = vars(game)[name]
    state["_rolls"] = 0
    for name, shape in layout.shapes.items():
        state[name] = 0 if shape else vars(game)[name]
        lists = lists_of(layout, game, name) if shape else []
        for row, items in enumerate(lists):
            np.atleast_2d(state[name])[row, : len(items)] = list(items)
        if isinstance(layout.parts[name], Cards):
            counts = [sum(items) if isinstance(items, PlainSupply) else len(items) for items in lists]
            state[count_field(name)] = counts[0] if len(shape) == 1 else counts + [0] * (shape[0] - len(counts))
