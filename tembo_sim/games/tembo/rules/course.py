"""What happens between two decisions: the draw (D1 to D3), what rules have left to do (R7), and the next turn (T1)."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.compiling import inline_kernel, kernel
from tembo_sim.engine.jit.memory import local_record
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules import supply
from tembo_sim.games.tembo.rules.abilities import add_uses
from tembo_sim.games.tembo.rules.limits import MAX_HAND
from tembo_sim.games.tembo.rules.lions import activate_lion
from tembo_sim.games.tembo.rules.move_limits import can_step
from tembo_sim.games.tembo.rules.placing import open_destination_if_due
from tembo_sim.games.tembo.rules.state import (
    ACTING,
    AFTER_ACTION,
    BEFORE_ACTION,
    DOUBLING,
    FACE_UP,
    LION_CARD,
    MATRIARCH_CARD,
    MOVES,
    NEW_CARD,
    NO_CARD,
    OFFERING,
    OUT_OF_CARDS,
    STEPPING,
    TURN_ENDED,
)
from tembo_sim.games.tembo.rules.terms import update_terms
from tembo_sim.games.tembo.rules.triggers import fire


@inline_kernel
def _resolve_card(tables: Tables, state: State) -> None:
    card, state.unresolved = state.unresolved, NO_CARD
    if card == LION_CARD:  # D2
        for lion in range(tables.lions):
            if tables.predators[lion].lion_cards:
                activate_lion(tables, state, lion)
    elif card >= NEW_CARD:
        fire(tables, state, words.AT_SPECIAL, card - NEW_CARD)
    elif card == MATRIARCH_CARD and supply.holds(state, state.seat, card):  # D3
        state.phase = DOUBLING
    elif state.hand_count[state.seat] < MAX_HAND:
        supply.take_card(state, state.seat, card, state.unresolved_back)
        state.extra_cards -= state.extra_cards > 0 and not state.refilling


@kernel
def _draw_card(tables: Tables, state: State) -> None:
    if supply.cards_left(tables, state) == 0:  # E1
        supply.end_game(state, OUT_OF_CARDS)
        return
    was_shown = state.cards_drawn < state.cards_seen
    state.unresolved_back = supply.tier_at(tables, state.cards_drawn) | FACE_UP * was_shown
    card = state.unresolved = supply.take_top_card(tables, state)
    kind = card - NEW_CARD + words.DREW_NEW_KIND if card >= NEW_CARD else max(0, card - MATRIARCH_CARD + 1)
    fire(tables, state, words.AT_DRAW, kind)


@kernel
def _needs_card(state: State) -> bool:
    """D1, and then any cards that a rule has given."""
    held = state.hand_count[state.seat]
    state.refilling |= held == 0 and state.stage == BEFORE_ACTION
    state.refilling &= held < state.terms[words.HAND_SIZE]
    state.extra_cards *= held < MAX_HAND
    return state.refilling + state.extra_cards > 0


@kernel
def _answer_offers(tables: Tables, state: State) -> None:
    """R5: stop at the first offer that can be taken. Those before it lapse."""
    for ability in range(tables.ability_count):
        while state.offers[ability] > 0:
            state.offers[ability] -= 1
            if add_uses(tables, state, local_record(MOVES), 0, ability) > 0:
                state.phase, state.offered = OFFERING, ability
                return


@kernel
def _pass_turn(tables: Tables, state: State) -> None:
    if state.extra_turns > 0:
        state.extra_turns -= 1
    else:
        for _ in range(1 + state.skipped_turns):
            state.seat = supply.next_seat(tables, state.seat)
            state.round_is_due |= state.seat == state.first_seat
        state.skipped_turns = 0
    state.held_back = state.may_rotate = state.counted_modifiers = 0


@kernel
def _begin_next_stage(tables: Tables, state: State) -> None:
    if state.stage == AFTER_ACTION:
        state.stage = TURN_ENDED
        fire(tables, state, words.AT_TURN_END, 0)
        return  # what that has brought about comes first
    if state.stage == TURN_ENDED:
        _pass_turn(tables, state)
    state.stage = BEFORE_ACTION
    if state.round_is_due:
        state.round_is_due = False
        state.round += 1
        fire(tables, state, words.AT_ROUND, 0)
    fire(tables, state, words.AT_TURN, 0)


@kernel
def _begin_step(tables: Tables, state: State) -> None:
    state.steps -= 1
    state.phase = STEPPING if can_step(tables, state) else ACTING


@kernel
def _play_on_with_rules(tables: Tables, state: State) -> None:
    """R7."""
    while state.phase == ACTING:
        update_terms(tables, state)
        open_destination_if_due(tables, state)
        if state.steps == 0:
            _answer_offers(tables, state)
        if state.phase != ACTING:
            return
        if state.steps > 0:
            _begin_step(tables, state)
        elif state.unresolved != NO_CARD:
            _resolve_card(tables, state)
        elif state.tier < supply.tier_at(tables, state.cards_drawn):
            state.tier = supply.tier_at(tables, state.cards_drawn)
            fire(tables, state, words.AT_DECK, state.tier)
        elif _needs_card(state):
            _draw_card(tables, state)
        elif state.stage == BEFORE_ACTION:
            return
        else:
            _begin_next_stage(tables, state)


@inline_kernel
def play_on(tables: Tables, state: State) -> None:
    """Play on to the next decision, or to the end of the game. A game with no added rules takes a shorter path."""
    if tables.is_expanded:
        _play_on_with_rules(tables, state)
        return
    if state.steps > 0 and state.phase == ACTING:
        _begin_step(tables, state)
    while state.stage == AFTER_ACTION and state.phase == ACTING:
        if state.hand_count[state.seat] >= state.terms[words.HAND_SIZE]:
            state.stage, state.refilling = BEFORE_ACTION, False
            state.seat, state.held_back, state.may_rotate = supply.next_seat(tables, state.seat), 0, 0
        elif supply.cards_left(tables, state) == 0:  # E1
            supply.end_game(state, OUT_OF_CARDS)
        else:
            state.unresolved_back = supply.tier_at(tables, state.cards_drawn)
            state.unresolved = supply.take_top_card(tables, state)
            _resolve_card(tables, state)
