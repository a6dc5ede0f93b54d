"""Walking costs from the herd to each cell of a square round its front. The whole square is updated as one vector."""

from tembo_sim.engine.core.records import View
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import address_of, copy_bytes, record_at, record_dtype
from tembo_sim.engine.jit.simd import filled, least_around, lesser, load, store, to_whole, where_less
from tembo_sim.games.tembo.bots.features.distances import FAR, NO_WALK
from tembo_sim.games.tembo.bots.features.records import Terrain
from tembo_sim.games.tembo.rules.grid import CELLS, ROW_STEP, ROWS, bit_of, row_of

_SIDE = 16  # the last column is a wall, since the rows lie end to end
_MOST_STEPS = 11

HERD_WALKS = record_dtype(
    *((name, "i1", (_SIDE * _SIDE,)) for name in ("cost", "walk")),
    ("short_of_far", "i2", (CELLS,)),  # FAR less the walk, by cell, and so 0 outside the square
    *((name, "i8") for name in ("top", "left")),
)
_WALK_LINES = record_dtype(("lines", "i1", (_SIDE, _SIDE)))
_MAP_LINE = record_dtype(("cells", "i2", (_SIDE,)))


@kernel
def _place_of(walks: Record, cell: int) -> int:
    """A cell's index in the square. A cell outside it gets the index of a wall."""
    line, column = row_of(cell) - walks.top, bit_of(cell) - walks.left
    return _SIDE * line + column if (line | column) & -_SIDE == 0 else _SIDE - 1


@kernel
def is_in_range(walks: Record, cell: int) -> bool:
    return _place_of(walks, cell) != _SIDE - 1


@kernel
def walk_to(walks: Record, cell: int) -> int:
    """The walking cost from the herd to a cell, including the cost of that cell."""
    return FAR - walks.short_of_far[cell]


@kernel
def _line_on_map(walks: Record, corner: int, line: int) -> Record:
    return record_at(_MAP_LINE, address_of(walks.short_of_far) + 2 * (corner + line * ROW_STEP))


@kernel
def measure_walks(view: View, terrain: Terrain, middle: int, walks: Record) -> None:
    last_corner = walks.top * ROW_STEP + walks.left
    walks.top = max(0, min(row_of(middle) - _SIDE // 2 + 1, ROWS - _SIDE))
    walks.left = max(0, bit_of(middle) - _SIDE // 2 + 1)
    corner = walks.top * ROW_STEP + walks.left
    for line in range(_SIDE):
        costs = address_of(terrain.byte_cost) + corner + line * ROW_STEP
        copy_bytes(address_of(walks.cost) + _SIDE * line, costs, _SIDE)
        walks.cost[_SIDE * line + _SIDE - 1] = NO_WALK
    store(walks.walk, (), NO_WALK)
    for index in range(view.herd_count + 1):
        place = _place_of(walks, view.herd[index].cell if index < view.herd_count else view.matriarch)
        walks.walk[place] = NO_WALK if place & _SIDE - 1 == _SIDE - 1 else 0
    for line in range(_SIDE):
        store(_line_on_map(walks, last_corner, line).cells, (), 0)
    walk, cost = load(walks.walk, ()), load(walks.cost, ())
    for _ in range(_MOST_STEPS):
        walk = lesser(walk, least_around(walk) + cost)
    store(walks.walk, (), walk)
    for line in range(_SIDE):
        steps = to_whole(load(record_at(_WALK_LINES, address_of(walks.walk)).lines, line))
        store(_line_on_map(walks, corner, line).cells, (), where_less(steps, NO_WALK, filled(steps, FAR) - steps, 0))
