"""R3: what each effect does, but for waking a predator. None of these fires another rule."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rng import below, substream
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules import language as verbs
from tembo_sim.games.tembo.rules import supply
from tembo_sim.games.tembo.rules.conditions import value_of
from tembo_sim.games.tembo.rules.herd import recall_herd, steps_to_herd
from tembo_sim.games.tembo.rules.language import ACTIVE, CHOSEN, NEAREST, NEXT, OTHERS, POOREST
from tembo_sim.games.tembo.rules.limits import MAX_COUNT, MAX_ELEPHANTS, MAX_HAND, MAX_TOKENS
from tembo_sim.games.tembo.rules.state import (
    BY_RULE,
    FACE_UP,
    KNOWN_SAVANNA,
    MATRIARCH_CARD,
    NO_CARD,
    STAYS,
    UNREACHABLE,
    WON,
)
from tembo_sim.games.tembo.rules.terms import change_terms, changed, update_terms

_DIE_SIDES = 6


@kernel
def _poorest(tables: Tables, state: State) -> int:
    poorest = seat = state.seat + 0
    for _ in range(tables.players):
        poorest = seat if state.rested[seat] < state.rested[poorest] else poorest
        seat = supply.next_seat(tables, seat)
    return poorest


@kernel
def _seats(tables: Tables, state: State, target: int) -> int:
    if target == POOREST:
        return 1 << _poorest(tables, state)
    if target == ACTIVE or target == OTHERS:  # noqa: SIM109 (a tuple is slower to compile)
        return 1 << state.seat if target == ACTIVE else ~(1 << state.seat)
    if target == NEXT:
        return 1 << supply.next_seat(tables, state.seat)
    return 1 << state.chosen_seat if target == CHOSEN else target


@kernel
def predators_meant(tables: Tables, state: State, target: int) -> int:
    if target != NEAREST:
        return 1 << state.chosen_thing if target == CHOSEN else target
    nearest, least = 0, 2 * UNREACHABLE + 2
    for lion in range(tables.lions):
        rank = 2 * steps_to_herd(tables, state, state.lion_area[lion]) + 1 - state.lion_stands[lion]
        if state.lions_in_play >> lion & 1 and rank < least:
            nearest, least = 1 << lion, rank
    return nearest


@kernel
def _change_counter(tables: Tables, state: State, effect: Record, amount: int) -> None:
    counter = tables.counters[effect.counter]
    seats = _seats(tables, state, effect.target) if counter.per_player else 1
    for seat in range(tables.players):
        if seats >> seat & 1:
            value = changed(effect.verb - verbs.SET_COUNTER, state.counters[effect.counter, seat], amount)
            state.counters[effect.counter, seat] = max(0, min(value, counter.most))


@kernel
def _on_team(tables: Tables, state: State, verb: int, target: int, amount: int) -> None:
    colours = 1 << state.chosen_thing if target == CHOSEN else target
    if verb == verbs.GAIN_ENERGY or (verb == verbs.SET_ENERGY and amount > state.energy):
        update_terms(tables, state)
        supply.gain_energy(state, amount - state.energy * (verb == verbs.SET_ENERGY))
    elif verb <= verbs.SET_ENERGY:
        state.energy = amount if verb == verbs.SET_ENERGY else max(0, state.energy - amount)
    elif verb <= verbs.LOSE_TOKEN:
        state.tokens = max(0, min(state.tokens + (amount if verb == verbs.GAIN_TOKEN else -amount), MAX_TOKENS))
    elif verb == verbs.LAY:
        state.standees &= ~colours
    else:
        state.standees |= colours & state.standees_in_play


@kernel
def _on_players(tables: Tables, state: State, verb: int, seats: int, amount: int) -> None:
    for seat in range(tables.players):
        if not seats >> seat & 1:
            continue
        if verb == verbs.REST:
            supply.gain(state, seat, amount)
        elif verb == verbs.TIRE:
            supply.lose(state, seat, amount)
        elif verb == verbs.LOSE_ELEPHANT:
            supply.give_up(state, seat, amount)
        else:
            state.tired[seat] += min(amount, MAX_ELEPHANTS - supply.elephants_of(state, seat))
    if verb == verbs.LOSE_ELEPHANT:
        supply.test_wiped_out(tables, state)


@kernel
def _step_away(tables: Tables, state: State, area: int) -> int:
    distance = steps_to_herd(tables, state, area)
    for heading in range(STAYS):
        if steps_to_herd(tables, state, tables.area_toward[area, heading]) > distance:
            return tables.area_toward[area, heading]
    return area


@kernel
def _on_predators(tables: Tables, state: State, verb: int, lions: int, amount: int) -> None:
    for lion in range(tables.lions):
        if not lions >> lion & 1:
            continue
        if verb == verbs.PUSH:
            for _ in range(amount):
                state.lion_area[lion] = _step_away(tables, state, state.lion_area[lion])
            continue
        state.lion_stands[lion] = False
        if verb == verbs.RELEASE:
            state.lions_in_play |= 1 << lion
            state.lion_area[lion] = tables.predators[lion].start
        elif verb == verbs.REMOVE:
            state.lions_in_play &= ~(1 << lion)


@kernel
def _hand_over(tables: Tables, state: State, card: int, giver: int, taker: int) -> None:
    if supply.holds(state, giver, card) and state.hand_count[taker] < MAX_HAND:
        supply.remove_card(state, giver, card)
        supply.take_card(state, taker, card, tables.cards[card].deck | KNOWN_SAVANNA | FACE_UP)


@kernel
def _on_cards(tables: Tables, state: State, verb: int, amount: int) -> None:
    seat = state.seat
    if verb == verbs.DRAW:
        state.extra_cards = min(state.extra_cards + amount, MAX_HAND)
    elif verb <= verbs.REDRAW_SAVANNA:
        for index in range(state.hand_count[seat] - 1, -1, -1):
            if verb == verbs.REDRAW or state.hand[seat, index] != MATRIARCH_CARD:
                supply.remove_card(state, seat, state.hand[seat, index])
            else:  # all can tell what the card that stays is
                state.hand_back[seat, index] |= FACE_UP
        state.refilling = True
    elif verb == verbs.DISCARD:
        if supply.holds(state, seat, state.chosen_card):
            supply.discard(state, state.chosen_card)
    elif verb == verbs.GIVE_CARD:
        _hand_over(tables, state, state.chosen_card, seat, state.chosen_seat)
    elif verb == verbs.TAKE_CARD:
        _hand_over(tables, state, state.their_card, state.chosen_seat, seat)
    elif verb == verbs.BURN:
        for _ in range(min(amount, supply.cards_left(tables, state))):
            supply.take_top_card(tables, state)
    elif verb == verbs.PEEK:
        state.cards_seen = max(state.cards_seen, state.cards_drawn + min(amount, supply.cards_left(tables, state)))
    else:
        state.unresolved = NO_CARD


@kernel
def _on_game(tables: Tables, state: State, verb: int, target: int, amount: int) -> None:
    if verb == verbs.STEP:
        state.steps = min(state.steps + amount, MAX_COUNT)
    elif verb == verbs.RECALL:
        update_terms(tables, state)
        recall_herd(tables, state, state.terms[verbs.RETURN_RESTED] != 0)
    elif verb == verbs.ROTATE:
        state.may_rotate = True
    elif verb == verbs.EXTRA_TURN:
        state.extra_turns = min(state.extra_turns + 1, MAX_COUNT)
    elif verb == verbs.SKIP_TURN:
        state.skipped_turns = min(state.skipped_turns + 1, MAX_COUNT)
    elif verb == verbs.ROLL:
        state.die = 1 + below(substream(state.dice, state.rolls), _DIE_SIDES)
        state.rolls += 1
    elif verb == verbs.LEAD:
        for piece in range(tables.piece_count):
            if (target & state.pieces_in_play) >> piece & 1:
                state.pieces_led |= 1 << piece
                state.piece_cell[piece] = state.matriarch
    elif verb == verbs.REMOVE_PIECE:
        state.pieces_in_play &= ~target
        state.pieces_led &= ~target
    elif verb <= verbs.LOSE_GAME:
        supply.end_game(state, WON if verb == verbs.WIN else BY_RULE)


@kernel
def carry_out(tables: Tables, state: State, effect: Record) -> None:
    """Energy may fall to 0, and the caller tests for that."""
    verb, target, value = effect.verb, effect.target, value_of(tables, state, effect.amount)
    amount = max(0, min(value, MAX_COUNT))
    if verb <= verbs.MULTIPLY:
        for seat in range(tables.players):
            if _seats(tables, state, target) >> seat & 1:
                change_terms(tables, state, effect, state.lasting_terms[seat])
    elif verb <= verbs.MULTIPLY_COUNTER:
        _change_counter(tables, state, effect, value)
    elif verb < verbs.REST:
        _on_team(tables, state, verb, target, amount)
    elif verb < verbs.WAKE:
        _on_players(tables, state, verb, _seats(tables, state, target), amount)
    elif verb < verbs.DRAW:
        _on_predators(tables, state, verb, predators_meant(tables, state, target), amount)
    elif verb < verbs.STEP:
        _on_cards(tables, state, verb, amount)
    else:
        _on_game(tables, state, verb, target, amount)
