"""Where each animal's move can end (B7 to B16).

`others` is the bitboard of the opponents' pawns. The mover's own is left out, since a pawn frees a cell by leaving it.
"""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.bumuntu.board import holds, neighbours, within_walk
from tembo_sim.games.bumuntu.state import (
    CHIMPANZEE,
    CROCODILE,
    ELEPHANT,
    FLAMINGO,
    LION,
    NO_TILE,
    NOWHERE,
    RHINOCEROS,
    ZEBRA,
    animal_of,
)


@kernel
def opponents(state: State) -> int:
    """The cells of every pawn but that of the seat to move, which must have been placed."""
    return state.occupied & ~(1 << state.pawn[state.seat])


@kernel
def go_straight(tables: Tables, cell: int, direction: int, distance: int, blocked: int) -> int:
    """The cell exactly that far away, or NOWHERE unless it and all on the way are free."""
    for _ in range(distance):
        cell = tables.next_cell[cell, direction]
        if cell == NOWHERE or holds(blocked, cell):
            return NOWHERE
    return cell


@kernel
def _slides(tables: Tables, origin: int, first_direction: int, others: int) -> int:
    """B8 and B9: along every second direction."""
    cells = 0
    for direction in range(first_direction, 8, 2):
        cell = tables.next_cell[origin, direction]
        while cell != NOWHERE and not holds(others, cell):
            cells |= 1 << cell
            cell = tables.next_cell[cell, direction]
    return cells


@kernel
def pulled_to(tables: Tables, state: State, seat: int, direction: int, lion: int) -> int:
    """B11: where this seat's pawn follows a Lion that has gone to `lion`, or NOWHERE if it cannot."""
    if seat == state.seat or holds(state.elephants, state.pawn[seat]):
        return NOWHERE
    return go_straight(tables, state.pawn[seat], direction, tables.lion_pull, opponents(state) | 1 << lion)


@kernel
def _can_pull(tables: Tables, state: State, direction: int, lion: int) -> bool:
    for seat in range(tables.players):  # noqa: SIM110 - numba compiles no generator
        if pulled_to(tables, state, seat, direction, lion) != NOWHERE:
            return True
    return False


@kernel
def _strides(tables: Tables, state: State, origin: int, animal: int, others: int) -> int:
    """B11 and B14."""
    cells = 0
    for direction in range(8):
        cell = go_straight(tables, origin, direction, tables.reach[animal], others)
        if cell != NOWHERE and (animal == ELEPHANT or _can_pull(tables, state, direction, cell)):
            cells |= 1 << cell
    return cells


@kernel
def cell_after_line(tables: Tables, state: State, rhino: int, direction: int, others: int) -> int:
    """B16: the free cell behind the line of pawns ahead, or NOWHERE if the charge must stop."""
    cell = tables.next_cell[rhino, direction]
    while cell != NOWHERE and holds(others, cell):
        if holds(state.elephants, cell):
            return NOWHERE
        cell = tables.next_cell[cell, direction]
    return cell


@kernel
def _charges(tables: Tables, state: State, origin: int, others: int) -> int:
    cells = 0
    for direction in range(0, 8, 1 if tables.rhino_diagonal else 2):
        rhino, pushed = origin, others
        while True:
            behind = cell_after_line(tables, state, rhino, direction, pushed)
            if behind == NOWHERE:
                break
            rhino = tables.next_cell[rhino, direction]
            pushed = (pushed | 1 << behind) & ~(1 << rhino)
        cells |= 1 << rhino
    return cells


@kernel
def animal_ends(tables: Tables, state: State, origin: int) -> int:
    """The cells on which the seat to move could end an animal move, were its pawn on `origin`."""
    if state.tile[origin] == NO_TILE:
        return 0
    animal, others = animal_of(state.tile[origin]), opponents(state)
    free = tables.board & ~others
    if animal in (ZEBRA, CHIMPANZEE):
        cells = _slides(tables, origin, animal - ZEBRA, others)
    elif animal in (LION, ELEPHANT):
        cells = _strides(tables, state, origin, animal, others)
    elif animal == CROCODILE:  # B12
        cells = neighbours(within_walk(origin, free, tables.reach[animal] - 1)) & (free | others & ~state.elephants)
    elif animal == FLAMINGO:  # B15
        cells = neighbours(state.flamingos & free) & free
    elif animal == RHINOCEROS:
        cells = _charges(tables, state, origin, others)
    else:  # B7, B10 and B13
        cells = within_walk(origin, free, tables.reach[animal])
    return cells & ~(1 << origin)
