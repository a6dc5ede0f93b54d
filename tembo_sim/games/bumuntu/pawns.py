"""Moving a pawn, and the opponents' pawns that an animal moves with it."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import local_record, record_dtype
from tembo_sim.games.bumuntu.animals import pulled_to
from tembo_sim.games.bumuntu.board import direction_to, holds, neighbours
from tembo_sim.games.bumuntu.state import BLACK_MAMBA, CROCODILE, LION, MAX_PLAYERS, NOWHERE, RHINOCEROS, animal_of

_PAWNS = record_dtype(("cell", "i1", (MAX_PLAYERS,)))


@kernel
def move_pawn(state: State, player: int, cell: int) -> None:
    """Pawns may cross, as when a Crocodile takes a cell before its owner leaves it; toggling the bits allows that."""
    state.occupied ^= 1 << state.pawn[player] ^ 1 << cell
    state.pawn[player] = cell


@kernel
def _displace(state: State, player: int, cell: int) -> None:
    state.times_moved[player] += cell != state.pawn[player]
    move_pawn(state, player, cell)


@kernel
def _scatter(tables: Tables, state: State, mamba: int) -> None:
    """B13."""
    scared = neighbours(1 << mamba) & ~state.elephants
    for player in range(tables.players):
        if holds(scared, state.pawn[player]):
            cell = tables.next_cell[state.pawn[player], direction_to(mamba, state.pawn[player])]
            if cell != NOWHERE and not holds(state.occupied, cell):
                _displace(state, player, cell)


@kernel
def pawn_on(state: State, cell: int) -> int:
    """The opponent whose pawn is on this cell, or -1."""
    for player in range(MAX_PLAYERS):
        if state.pawn[player] == cell and player != state.seat:
            return player
    return -1


@kernel
def _shove(tables: Tables, state: State, rhino: int) -> None:
    """B16: the pawns that stood in the way of a charge end in a line just beyond it, in the order that it met them."""
    direction = direction_to(state.origin, rhino)
    cell, last, pushed = state.origin, rhino, 0
    ends = local_record(_PAWNS).cell
    while cell != last:
        cell = tables.next_cell[cell, direction]
        player = pawn_on(state, cell)
        if player >= 0:
            ends[player] = last = tables.next_cell[last, direction]
            pushed |= 1 << player
    for player in range(tables.players):
        if holds(pushed, player):
            _displace(state, player, ends[player])


@kernel
def move_as_animal(tables: Tables, state: State, cell: int, detail: int) -> None:
    """The pawns' part of B7 to B16."""
    origin = state.origin = state.pawn[state.seat]
    animal = animal_of(state.tile[origin])
    move_pawn(state, state.seat, cell)
    if animal == LION:
        _displace(state, detail - 1, pulled_to(tables, state, detail - 1, direction_to(origin, cell), cell))
    elif animal == CROCODILE and detail > 0:
        _displace(state, pawn_on(state, cell), detail - 1)
    elif animal == BLACK_MAMBA:
        _scatter(tables, state, cell)
    elif animal == RHINOCEROS:
        _shove(tables, state, cell)
