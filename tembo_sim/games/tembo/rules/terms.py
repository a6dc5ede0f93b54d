"""R4: the numbers in force, which are the settings as lasting changes, Event tiles and modifiers leave them."""

from typing import Any

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules.conditions import active_tile, applies, is_about, value_of
from tembo_sim.games.tembo.rules.language import ADD, MULTIPLY, SET, TERMS


@kernel
def changed(verb: int, before: int, amount: int) -> int:
    return amount if verb == SET else before + amount if verb == ADD else before * amount


@kernel
def change_terms(tables: Tables, state: State, effect: Record, terms: Any) -> None:
    """Does nothing for an effect of another kind."""
    left = effect.terms if effect.verb <= MULTIPLY else 0
    while left:
        term = lowest_bit(left)
        left &= left - 1
        value = changed(effect.verb, terms[term], value_of(tables, state, effect.amount))
        terms[term] = max(tables.lowest_terms[term], min(value, tables.highest_terms[term]))


@kernel
def work_out_terms(tables: Tables, state: State) -> None:
    for term in range(TERMS):
        state.terms[term] = state.lasting_terms[state.seat, term]
    if state.events_revealed > 0:
        for newer in range(2):  # V1: where two clash, the newer counts
            change_terms(tables, state, tables.event_tiles[active_tile(state, newer)].effect, state.terms)
    for index in range(tables.rule_count):
        rule = tables.rules[index]
        if rule.is_modifier and is_about(rule, state.card) and applies(tables, state, rule):
            state.fired[index] += not state.counted_modifiers >> index & 1
            state.counted_modifiers |= 1 << index
        elif not state.in_force_for[index] >> state.seat & 1:
            continue
        for part in range(rule.effect_count):
            change_terms(tables, state, rule.effects[part], state.terms)


@kernel
def update_terms(tables: Tables, state: State) -> None:
    """Call it before using a term, if anything has happened since the last call."""
    if tables.changes_terms:
        work_out_terms(tables, state)
