"""Which cards a SimpleGame's moves name, so that a seat can be kept from one. All the tables' rows are numbered on."""

from collections.abc import Callable, Iterator
from itertools import accumulate

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rules import ASKED_SHIFT, Move
from tembo_sim.engine.kit.classes.layout import Layout
from tembo_sim.engine.kit.parts.components import Components
from tembo_sim.engine.kit.parts.move_codes import MOST_ARGUMENTS, argument_of, kind_of

WITHHELD = "card "  # and its number: a restriction that only the analysis gives


def first_numbers(layout: Layout) -> dict[str, int]:
    """The number of each table's first row. They start at 1."""
    rooms = {name: table.room for name, table in layout.tables.items() if isinstance(table, Components)}
    return dict(zip(rooms, accumulate(rooms.values(), initial=1), strict=False))


def _firsts_by_argument(layout: Layout, move: str) -> tuple[int, ...]:
    """0 for an argument that is no card."""
    firsts = {id(layout.tables[name]): first for name, first in first_numbers(layout).items()}
    return tuple(firsts.get(id(layout.argument_names[move].get(argument)), 0) for argument in layout.moves[move])


def cards_named(layout: Layout, move: Move) -> Iterator[int]:
    firsts = _firsts_by_argument(layout, list(layout.moves)[kind_of(move)])
    rows = ((first, argument_of(move, place, len(firsts))) for place, first in enumerate(firsts) if first)
    return (first + row for first, row in rows if row >= 0)


def tags_rule(layout: Layout) -> Callable[..., int]:
    counts = tuple(map(len, layout.moves.values()))
    firsts = tuple(
        (*_firsts_by_argument(layout, move), *[0] * MOST_ARGUMENTS)[:MOST_ARGUMENTS] for move in layout.moves
    )

    def tags(tables: Tables, state: State, move: Move) -> int:
        kind, asked = kind_of(move), move >> ASKED_SHIFT
        for place in range(counts[kind] if asked else 0):
            first = firsts[kind][place]
            if first and asked >= first and first + argument_of(move, place, counts[kind]) == asked:
                return 1 << kind | asked << ASKED_SHIFT
        return 1 << kind

    return tags
