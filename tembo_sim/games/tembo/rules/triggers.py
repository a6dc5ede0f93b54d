"""Firing Event tiles (V1) and rules (R1), with every effect."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules import firing
from tembo_sim.games.tembo.rules.conditions import active_tile
from tembo_sim.games.tembo.rules.effects import carry_out, predators_meant
from tembo_sim.games.tembo.rules.language import (
    AT_DOUBLE,
    AT_EVENT,
    AT_SETUP,
    COST,
    DOUBLE_COST,
    MATRIARCH_COST,
    MULTIPLY,
    WAKE,
)
from tembo_sim.games.tembo.rules.lions import activate_lion
from tembo_sim.games.tembo.rules.state import BY_EFFECT, OVER
from tembo_sim.games.tembo.rules.terms import work_out_terms


@kernel
def _bring_about(tables: Tables, state: State, effect: Record) -> None:
    if effect.verb == WAKE:
        lions = predators_meant(tables, state, effect.target)
        for lion in range(tables.lions):
            if lions >> lion & 1:
                activate_lion(tables, state, lion)
    else:
        carry_out(tables, state, effect)
        firing.test_starved(tables, state, BY_EFFECT)


@kernel
def follow_rule(tables: Tables, state: State, index: int) -> None:
    rule = tables.rules[index]
    for part in range(rule.effect_count):
        if firing.is_carried_out(state, rule, part):
            _bring_about(tables, state, rule.effects[part])


@kernel
def _fire_each_rule(tables: Tables, state: State, trigger: int, subject: int) -> None:
    firing.begin_trigger(tables, state, trigger)
    active = state.seat
    for index in range(tables.rule_count):
        for_each_seat = trigger == AT_SETUP and tables.rules[index].is_personal != 0
        for seat in range(tables.players if for_each_seat else 1):
            state.seat = seat if for_each_seat else active
            if firing.fires_now(tables, state, index, trigger, subject):
                follow_rule(tables, state, index)
    state.seat = active


@kernel
def fire(tables: Tables, state: State, trigger: int, subject: int) -> None:
    if firing.is_awaited(state, trigger):
        _fire_each_rule(tables, state, trigger, subject)


@kernel
def reveal_events(tables: Tables, state: State, count: int) -> None:
    if not state.uses_events or state.phase == OVER:
        return
    state.events_revealed += count
    work_out_terms(tables, state)
    for newer in range(2):
        tile = active_tile(state, newer)
        if tables.event_tiles[tile].effect.verb > MULTIPLY and state.phase != OVER:
            _bring_about(tables, state, tables.event_tiles[tile].effect)
        fire(tables, state, AT_EVENT, tile)


@kernel
def matriarch_price(tables: Tables, state: State, trigger: int) -> int:
    """A1.3: the energy that the next action (AT_MATRIARCH) or double (AT_DOUBLE) would take."""
    price = state.terms[DOUBLE_COST if trigger == AT_DOUBLE else MATRIARCH_COST] + 0
    for index in range(tables.rule_count):
        rule = tables.rules[index]
        if rule.effects[0].verb == COST and rule.when >> trigger & 1 and firing.has_uses(tables, state, index):
            price = rule.effects[0].amount.plus
    return price
