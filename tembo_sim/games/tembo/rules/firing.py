"""R1, R6: which rules a trigger fires, and the triggers that an effect can itself bring about.

A rule may wake a lion, whose chase fires a *reaction*, whose loss of energy fires a rule for `starving`. Each of the
three has its own loop, and none calls the one above it, so rules cannot fire one another for ever.
"""

from tembo_sim.engine.core.columns import MAX_FIRINGS
from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules.conditions import applies, holds_its_card, is_about
from tembo_sim.games.tembo.rules.effects import carry_out
from tembo_sim.games.tembo.rules.language import (
    AT_DRAW,
    AT_LANDMARK,
    AT_STARVING,
    DREW_SAVANNA,
    MULTIPLY,
    NO_ABILITY,
    UNLIMITED,
)
from tembo_sim.games.tembo.rules.limits import MAX_PLAYERS
from tembo_sim.games.tembo.rules.state import BY_EFFECT, FACE_UP, NO_CARD, OVER, STARVED
from tembo_sim.games.tembo.rules.supply import end_game


@kernel
def is_awaited(state: State, trigger: int) -> bool:
    return state.triggers >> trigger & 1 != 0 and state.phase != OVER


@kernel
def begin_trigger(tables: Tables, state: State, trigger: int) -> None:
    """End the changes that last `until` it, and renew the uses that are `per` it."""
    for index in range(tables.rule_count):
        if tables.rules[index].until >> trigger & 1:
            state.in_force_for[index] = 0
        if tables.rules[index].per >> trigger & 1:
            for seat in range(MAX_PLAYERS):
                state.used[index, seat] = 0


@kernel
def has_uses(tables: Tables, state: State, index: int) -> bool:
    rule = tables.rules[index]
    is_spent = rule.uses != UNLIMITED and state.used[index, state.seat * rule.per_player] >= rule.uses
    return not is_spent and state.fired[index] < MAX_FIRINGS


@kernel
def count_use(tables: Tables, state: State, index: int) -> None:
    rule = tables.rules[index]
    state.fired[index] += 1
    state.used[index, state.seat * rule.per_player] += rule.uses != UNLIMITED
    if rule.until:
        state.in_force_for[index] |= 1 << state.seat if rule.is_personal else -1


@kernel
def _has_its_card(state: State, rule: Record, trigger: int) -> bool:
    if trigger == AT_DRAW:  # none, once a rule has cancelled it
        is_its_own = rule.subjects >> DREW_SAVANNA & 1
        return state.unresolved != NO_CARD and (
            is_about(rule, state.unresolved) if is_its_own else holds_its_card(state, rule)
        )
    return is_about(rule, state.card) if trigger <= AT_LANDMARK else holds_its_card(state, rule)


@kernel
def fires_now(tables: Tables, state: State, index: int, trigger: int, subject: int) -> bool:
    """Whether a rule fires on this trigger. If it does, its use is counted, and the caller carries it out.

    A rule that needs a decision is offered later instead (R5).
    """
    rule = tables.rules[index]
    if not (rule.when >> trigger & 1 and rule.subjects >> subject & 1) or state.phase == OVER:
        return False
    if not (has_uses(tables, state, index) and _has_its_card(state, rule, trigger) and applies(tables, state, rule)):
        return False
    state.unresolved_back |= FACE_UP * (trigger == AT_DRAW)  # R9
    state.occasions[index] = (state.occasions[index] + 1) % rule.every
    if state.occasions[index] != 0:
        return False
    if rule.ability != NO_ABILITY:
        state.offers[rule.ability] += state.offers[rule.ability] < MAX_FIRINGS
        return False
    count_use(tables, state, index)
    return True


@kernel
def is_carried_out(state: State, rule: Record, part: int) -> bool:
    """A change that lasts `until` something is not carried out, but counts whenever the terms are worked out."""
    return state.phase != OVER and not (rule.until and rule.effects[part].verb <= MULTIPLY)


@kernel
def _starve(tables: Tables, state: State, cause: int) -> None:
    state.energy = 0
    if is_awaited(state, AT_STARVING):
        begin_trigger(tables, state, AT_STARVING)
        for index in range(tables.rule_count):
            rule = tables.rules[index]
            if fires_now(tables, state, index, AT_STARVING, 0):
                for part in range(rule.effect_count):
                    if is_carried_out(state, rule, part):
                        carry_out(tables, state, rule.effects[part])
    if state.energy == 0 and state.phase != OVER:
        state.starved_by = cause
        end_game(state, STARVED)


@kernel
def test_starved(tables: Tables, state: State, cause: int) -> None:
    if state.energy <= 0 and state.phase != OVER:  # E1
        _starve(tables, state, cause)


@kernel
def _react_by_each_rule(tables: Tables, state: State, trigger: int, subject: int) -> None:
    begin_trigger(tables, state, trigger)
    for index in range(tables.rule_count):
        rule = tables.rules[index]
        if fires_now(tables, state, index, trigger, subject):
            for part in range(rule.effect_count):
                if is_carried_out(state, rule, part):
                    carry_out(tables, state, rule.effects[part])
                    test_starved(tables, state, BY_EFFECT)


@kernel
def react(tables: Tables, state: State, trigger: int, subject: int) -> None:
    """Fire the rules of a trigger that a predator brings about. None of them wakes one."""
    if is_awaited(state, trigger):
        _react_by_each_rule(tables, state, trigger, subject)
