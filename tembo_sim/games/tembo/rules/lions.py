"""L1 to L3."""

from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules.effects import apply_effect, house_rule_is_due
from tembo_sim.games.tembo.rules.herd import area_at, remove_elephants
from tembo_sim.games.tembo.rules.state import AT_CHASE, CAUGHT, OVER, STAYS, UNREACHABLE
from tembo_sim.games.tembo.rules.supply import end_game, remove_from_each, test_wiped_out


@kernel
def lion_step(tables: Record, area: int, herd_areas: int) -> int:
    """L2: where a standing lion goes from `area`."""
    best = 8 * UNREACHABLE + STAYS
    while herd_areas:
        target = lowest_bit(herd_areas)
        herd_areas &= herd_areas - 1
        best = min(best, 8 * tables.area_distance[area, target] + tables.lion_heading[area, target])
    return tables.area_toward[area, best & 7]


@kernel
def both_lions_in(tables: Record, state: Record, area: int) -> bool:
    return tables.lions == 2 and state.lion_area[0] == area and state.lion_area[1] == area


@kernel
def test_caught(tables: Record, state: Record) -> None:
    if both_lions_in(tables, state, area_at(tables, state.matriarch)):  # E1
        end_game(state, CAUGHT)


@kernel
def _chase(tables: Record, state: Record, lion: int) -> None:
    """L3."""
    area = state.lion_area[lion]
    removed = remove_elephants(tables, state, area)
    if area == area_at(tables, state.matriarch):
        removed += remove_from_each(tables, state, tables.lion_toll)
    if removed == 0:
        return
    state.lion_stands[lion] = False
    state.lost_to_lions += removed
    test_wiped_out(tables, state)
    for index in range(tables.house_rule_count):
        if state.phase != OVER and house_rule_is_due(tables, state, index, AT_CHASE, 0):
            state.house_rule_uses[index] += 1
            apply_effect(tables, state, tables.house_rules[index].effect, tables.house_rules[index].amount)


@kernel
def activate_lion(tables: Record, state: Record, lion: int) -> None:
    """L1. Does nothing if that lion is not in play or the game is over."""
    if lion >= tables.lions or state.phase == OVER:
        return
    stood = state.lion_stands[lion]
    if stood:
        state.lion_area[lion] = lion_step(tables, state.lion_area[lion], state.herd_areas)
    state.lion_stands[lion] = True
    test_caught(tables, state)
    meets_herd = state.herd_areas >> state.lion_area[lion] & 1
    if state.phase != OVER and meets_herd and (stood or tables.chase_on_standing):
        _chase(tables, state, lion)
