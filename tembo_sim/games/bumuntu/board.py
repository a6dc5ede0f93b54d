"""The board's geometry. Cell (row, column) is number 8 * row + column, and that bit of a *bitboard*:

     0  1  2 ...  7        7  0  1
     8  9 10 ... 15        6  .  2     directions
    ...                    5  4  3
    56 57 58 ... 63

A smaller board is the top left corner of this one.
"""

from tembo_sim.engine.jit.bits import shift_right, wrapping_add
from tembo_sim.engine.jit.compiling import kernel

WIDTH = 8
CELLS = WIDTH * WIDTH
DIRECTIONS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))

_NOT_FIRST_COLUMN = ~0x0101010101010101
_NOT_LAST_COLUMN = 0x7F7F7F7F7F7F7F7F
_DIRECTION_BY_SIGNS = (7, 0, 1, 6, -1, 2, 5, 4, 3)


@kernel
def holds(cells: int, cell: int) -> bool:
    return (cells >> cell) & 1 != 0


@kernel
def without_first(cells: int) -> int:
    return cells & wrapping_add(cells, -1)


@kernel
def neighbours(cells: int) -> int:
    """Every cell that is one step from any of these."""
    beside = (cells << 1) & _NOT_FIRST_COLUMN | shift_right(cells, 1) & _NOT_LAST_COLUMN
    return beside | (beside | cells) << WIDTH | shift_right(beside | cells, WIDTH)


@kernel
def within_walk(origin: int, free: int, steps: int) -> int:
    """The origin, and the cells that a walk of at most `steps` steps through `free` can reach."""
    reached = 1 << origin
    for _ in range(steps):
        wider = reached | neighbours(reached) & free
        if wider == reached:
            break
        reached = wider
    return reached


@kernel
def steps_to(origin: int, free: int, goals: int) -> int:
    """The length of the shortest walk through `free` to any of the goals, one of which must be within reach."""
    reached, steps = 1 << origin, 0
    while reached & goals == 0:
        reached |= neighbours(reached) & free
        steps += 1
    return steps


@kernel
def direction_to(origin: int, cell: int) -> int:
    """The direction of a cell that is in a straight line from the origin."""
    down, right = cell // WIDTH - origin // WIDTH, cell % WIDTH - origin % WIDTH
    return _DIRECTION_BY_SIGNS[4 + 3 * max(-1, min(down, 1)) + max(-1, min(right, 1))]
