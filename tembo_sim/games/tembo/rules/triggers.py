"""When events (V1) and house rules fire."""

from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules import effects
from tembo_sim.games.tembo.rules.lions import activate_lion
from tembo_sim.games.tembo.rules.state import AT_DOUBLE, COST, OVER, TERMS, WAKE


@kernel
def _fire(tables: Record, state: Record, effect: int, amount: int) -> None:
    if effect >= WAKE:
        activate_lion(tables, state, effect - WAKE)
    else:
        effects.apply_effect(tables, state, effect, amount)


@kernel
def reveal_events(tables: Record, state: Record, count: int) -> None:
    if not state.uses_events or state.phase == OVER:
        return
    state.events_revealed += count
    effects.refresh_terms(tables, state)
    for newer in range(2):
        tile = effects.active_tile(tables, state, newer)
        if tile.effect >= TERMS and state.phase != OVER:
            _fire(tables, state, tile.effect, tile.amount)


@kernel
def _fire_each_house_rule(tables: Record, state: Record, trigger: int, card: int) -> None:
    for index in range(tables.house_rule_count):
        if state.phase != OVER and effects.house_rule_is_due(tables, state, index, trigger, card):
            state.house_rule_uses[index] += 1
            _fire(tables, state, tables.house_rules[index].effect, tables.house_rules[index].amount)


@kernel
def fire_house_rules(tables: Record, state: Record, trigger: int, card: int) -> None:
    if effects.has_house_rule(tables, trigger):
        _fire_each_house_rule(tables, state, trigger, card)


@kernel
def matriarch_price(tables: Record, state: Record, trigger: int) -> int:
    """A1.3: the energy that the next action (AT_MATRIARCH) or double (AT_DOUBLE) would take."""
    price = tables.double_cost if trigger == AT_DOUBLE else tables.matriarch_cost
    for index in range(tables.house_rule_count):
        if tables.house_rules[index].effect == COST and effects.house_rule_is_due(tables, state, index, trigger, 0):
            price = tables.house_rules[index].amount
    return price
