"""The effects that events and house rules share, but for waking a lion, whose chase can itself fire a house rule."""

from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules.state import (
    BY_EFFECT,
    CALM_LIONS,
    GAIN_ENERGY,
    GAIN_TOKEN,
    LAY,
    LOSE_ELEPHANT,
    LOSE_ENERGY,
    LOSE_TOKEN,
    RAISE_TREES,
    REST,
    TERMS,
    TIRE,
    UNLIMITED,
)
from tembo_sim.games.tembo.rules.supply import gain, gain_energy, lose, lose_energy, remove_from_each, test_wiped_out


@kernel
def active_tile(tables: Record, state: Record, newer: int) -> Record:
    """V1: the older (0) or the newer (1) tile."""
    return tables.event_tiles[state.event_stack[state.events_revealed - 2 + newer]]


@kernel
def refresh_terms(tables: Record, state: Record) -> None:
    for term in range(TERMS):
        state.terms[term] = state.lasting_terms[term]
    if state.events_revealed > 0:
        for newer in range(2):  # V1: where two clash, the newer counts
            tile = active_tile(tables, state, newer)
            if tile.effect < TERMS:
                state.terms[tile.effect] = tile.amount


@kernel
def apply_effect(tables: Record, state: Record, effect: int, amount: int) -> None:
    if effect < TERMS:
        state.lasting_terms[effect] = amount
        refresh_terms(tables, state)
    elif effect < RAISE_TREES:
        state.standees &= ~(1 << effect - LAY)
    elif effect == RAISE_TREES:
        state.standees = state.standees_in_play
    elif effect == TIRE:
        for seat in range(tables.players):
            lose(state, seat, amount)
    elif effect == REST:
        for seat in range(tables.players):
            gain(state, seat, amount)
    elif effect == LOSE_TOKEN:
        state.tokens = max(0, state.tokens - amount)
    elif effect == GAIN_TOKEN:
        state.tokens += amount
    elif effect == LOSE_ELEPHANT:
        remove_from_each(tables, state, amount)
        test_wiped_out(tables, state)
    elif effect == CALM_LIONS:
        state.lion_stands[0] = state.lion_stands[1] = False
    elif effect == GAIN_ENERGY:
        gain_energy(tables, state, amount)
    elif effect == LOSE_ENERGY:
        lose_energy(state, amount, BY_EFFECT)


@kernel
def has_house_rule(tables: Record, trigger: int) -> bool:
    return tables.triggers >> trigger & 1 != 0


@kernel
def house_rule_is_due(tables: Record, state: Record, index: int, trigger: int, card: int) -> bool:
    """`card` is 0 unless the trigger is AT_CARD."""
    rule = tables.house_rules[index]
    has_uses = rule.uses == UNLIMITED or state.house_rule_uses[index] < rule.uses
    return rule.trigger == trigger and rule.card == card and has_uses
