"""L1 to L3, for the lions and for any other predator (R8)."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembo.rules.firing import react
from tembo_sim.games.tembo.rules.herd import area_at, is_sheltered, take_elephants
from tembo_sim.games.tembo.rules.language import (
    AT_CAUGHT,
    AT_CHASE,
    AT_TAKEN,
    AT_WAKE,
    CHASE_ON_STANDING,
    LION_SPEED,
    LION_TAKES,
    LION_TOLL,
    LIONS_TO_CATCH,
)
from tembo_sim.games.tembo.rules.limits import MAX_COUNT
from tembo_sim.games.tembo.rules.state import AS_THE_LIONS, CAUGHT, MAX_HERD, OVER, STAYS, UNREACHABLE
from tembo_sim.games.tembo.rules.supply import end_game, give_up, test_wiped_out
from tembo_sim.games.tembo.rules.terms import update_terms


@kernel
def lion_step(tables: Tables, area: int, herd_areas: int) -> int:
    """L2: where a standing lion goes from `area`."""
    best = 8 * UNREACHABLE + STAYS
    while herd_areas:
        target = lowest_bit(herd_areas)
        herd_areas &= herd_areas - 1
        best = min(best, 8 * tables.area_distance[area, target] + tables.lion_heading[area, target])
    return tables.area_toward[area, best & 7]


@kernel
def speed_of(tables: Tables, state: State, lion: int) -> int:
    speed = tables.predators[lion].speed
    return state.terms[LION_SPEED] if speed == AS_THE_LIONS else speed


@kernel
def would_be_caught(tables: Tables, state: State, cell: int) -> bool:
    """E1, with the Matriarch on this cell."""
    area, present = area_at(tables, cell), 0
    for lion in range(tables.lions):
        present += (state.lion_area[lion] == area) & state.lions_in_play >> lion & tables.predators[lion].catches
    return present >= state.terms[LIONS_TO_CATCH] and not is_sheltered(tables, state, cell)


@kernel
def test_caught(tables: Tables, state: State) -> None:
    update_terms(tables, state)
    if would_be_caught(tables, state, state.matriarch):
        react(tables, state, AT_CAUGHT, 0)
        update_terms(tables, state)
        if state.phase != OVER and would_be_caught(tables, state, state.matriarch):
            end_game(state, CAUGHT)


@kernel
def _take_pieces(tables: Tables, state: State, area: int) -> int:
    taken = 0
    for piece in range(tables.piece_count):
        cell = state.piece_cell[piece]
        if state.pieces_led >> piece & 1 and area_at(tables, cell) == area and not is_sheltered(tables, state, cell):
            taken |= 1 << piece
    state.pieces_led &= ~taken
    state.pieces_in_play &= ~taken
    return taken


@kernel
def _chase(tables: Tables, state: State, lion: int) -> None:
    """L3."""
    area, takes = state.lion_area[lion], tables.predators[lion].takes
    most = state.terms[LION_TAKES] if takes == AS_THE_LIONS else takes
    removed = take_elephants(tables, state, area, MAX_HERD if most == MAX_COUNT else most)
    if area == area_at(tables, state.matriarch) and not is_sheltered(tables, state, state.matriarch):
        for seat in range(tables.players):
            removed += give_up(state, seat, state.terms[LION_TOLL])
    pieces = _take_pieces(tables, state, area)
    if removed == 0 and pieces == 0:
        return
    state.lion_stands[lion] = False
    state.lost_to_lions += removed
    state.taken = removed
    if removed:
        test_wiped_out(tables, state)
        react(tables, state, AT_CHASE, lion)
    while pieces:
        react(tables, state, AT_TAKEN, lowest_bit(pieces))
        pieces &= pieces - 1


@kernel
def activate_lion(tables: Tables, state: State, lion: int) -> None:
    """L1. Does nothing if that lion is not in play or the game is over."""
    if not state.lions_in_play >> lion & 1 or state.phase == OVER:
        return
    update_terms(tables, state)
    stood = state.lion_stands[lion]
    if stood:
        for _ in range(speed_of(tables, state, lion)):
            state.lion_area[lion] = lion_step(tables, state.lion_area[lion], state.herd_areas)
    state.lion_stands[lion] = True
    react(tables, state, AT_WAKE, lion)
    test_caught(tables, state)
    meets_herd = state.herd_areas >> state.lion_area[lion] & state.lion_stands[lion]
    if state.phase != OVER and meets_herd and (stood or state.terms[CHASE_ON_STANDING]):
        _chase(tables, state, lion)
