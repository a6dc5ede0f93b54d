"""Playing a move: the actions (B1, P2, A1, T4), tokens (K1) and abilities (R5)."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rules import GAME_OVER
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules import moves as codes
from tembo_sim.games.tembo.rules import supply
from tembo_sim.games.tembo.rules.abilities import rule_of, use_ability
from tembo_sim.games.tembo.rules.course import play_on
from tembo_sim.games.tembo.rules.dealing import turn_board, wind_up_setup
from tembo_sim.games.tembo.rules.firing import test_starved
from tembo_sim.games.tembo.rules.grid import card_face
from tembo_sim.games.tembo.rules.herd import cover, lay_face, recall_herd, regroup, uncover
from tembo_sim.games.tembo.rules.lions import test_caught
from tembo_sim.games.tembo.rules.moves import card_of, how_of, kind_of, seat_of, where_of
from tembo_sim.games.tembo.rules.placing import place, reap, rough_price
from tembo_sim.games.tembo.rules.state import (
    ACTING,
    AFTER_ACTION,
    ALL,
    BY_DOUBLE,
    BY_MATRIARCH,
    BY_REORIENTING,
    DOUBLING,
    MATRIARCH_CARD,
    NEW_BONUS,
    NO_CARD,
    ON_ENERGY,
    ON_PLACING,
    ON_REST,
    ON_ROTATION,
    OTHER,
    OVER,
    TAKE,
    WON,
)
from tembo_sim.games.tembo.rules.terms import update_terms
from tembo_sim.games.tembo.rules.triggers import fire, matriarch_price, reveal_events


@kernel
def _begin_action(state: State) -> None:
    """T1."""
    state.turns += 1
    state.stage, state.refilling = AFTER_ACTION, True


@kernel
def _take_bonus(tables: Tables, state: State, bonus: int, chosen: int) -> None:
    """B1."""
    update_terms(tables, state)
    terms = state.terms
    if tables.players == 1:
        supply.gain(state, state.seat, terms[words.SOLO_GAIN])
    elif bonus == ALL:
        for seat in range(tables.players):
            supply.gain(state, seat, terms[words.ALL_GAIN])
    elif bonus == OTHER:
        supply.gain(state, chosen, terms[words.OTHER_GAIN])
    elif bonus == TAKE:
        supply.gain(state, state.seat, terms[words.TAKE_GAIN])
        supply.lose(state, chosen, terms[words.TAKE_LOSS])
    else:
        supply.gain(state, state.seat, terms[words.STEP_GAIN])
        state.steps += 1


@kernel
def _build(tables: Tables, state: State, move: int) -> None:
    area = state.here = where_of(move)
    state.builds += 1
    state.unbuilt &= ~(1 << area)
    lay_face(tables, state, area, card_face(card_of(move), how_of(move)))
    fire(tables, state, words.AT_CARD, 0)
    fire(tables, state, words.AT_BUILD, state.bonus[area])
    if state.phase != OVER and state.bonus[area] < NEW_BONUS:  # a new bonus is only its rules
        _take_bonus(tables, state, state.bonus[area], seat_of(move))


@kernel
def _play_savanna_card(tables: Tables, state: State, move: int) -> None:
    card = card_of(move)
    if kind_of(move) != codes.DISCARD:
        state.card = card
        update_terms(tables, state)  # the prices are those of the position in which the move was chosen
    _begin_action(state)
    supply.discard(state, card)
    if kind_of(move) == codes.BUILD:
        _build(tables, state, move)
    elif kind_of(move) == codes.PLACE:
        state.placements += 1
        place(tables, state, tables.cards[card].shape[how_of(move)], where_of(move), rough_price(tables, state, card))
        fire(tables, state, words.AT_CARD, 0)
        fire(tables, state, words.AT_PLACE, 0)
    else:  # T4
        state.discards += 1
        supply.show_hand_has_no_matriarch(state)
    state.card = NO_CARD


@kernel
def _move_matriarch(tables: Tables, state: State, cell: int) -> None:
    """A1.1."""
    uncover(tables, state, state.matriarch)
    state.matriarch = cell
    cover(tables, state, cell)
    if tables.is_expanded:  # a rule must see where she now is
        regroup(tables, state)
    reap(tables, state, tables.cards[0].shape[codes.SINGLE], cell)
    update_terms(tables, state)
    if state.phase != OVER and state.terms[words.CAUGHT_ON_ENTRY]:
        test_caught(tables, state)


@kernel
def _call_herd(tables: Tables, state: State, cell: int, is_double: bool) -> None:
    """A1, as an action or as a double (D3)."""
    trigger = words.AT_DOUBLE if is_double else words.AT_MATRIARCH
    if not is_double:
        _begin_action(state)
    supply.discard(state, MATRIARCH_CARD)
    if cell != state.matriarch:
        _move_matriarch(tables, state, cell)
    update_terms(tables, state)  # R4: before it is counted, so that `doubles = 0` can price the first
    state.doubles += is_double
    state.matriarch_actions += not is_double
    if state.phase == OVER:
        return
    price, regrow = matriarch_price(tables, state, trigger), state.terms[words.TREES_REGROW]
    recall_herd(tables, state, state.terms[words.RETURN_RESTED] != 0)  # A1.2
    state.energy -= price  # A1.3
    test_starved(tables, state, BY_DOUBLE if is_double else BY_MATRIARCH)
    if state.phase != OVER:
        state.standees = state.standees_in_play if regrow else state.standees  # A1.4
        fire(tables, state, trigger, 0)
        reveal_events(tables, state, 1)


@kernel
def _place_one(tables: Tables, state: State, cell: int) -> None:
    """One elephant, ignoring rough terrain."""
    place(tables, state, tables.cards[0].shape[codes.SINGLE], cell, 1)


@kernel
def _spend_token(tables: Tables, state: State, move: int) -> None:
    """K1."""
    state.tokens -= 1
    if kind_of(move) == codes.TOKEN_PLACE:
        state.tokens_spent[ON_PLACING] += 1
        _place_one(tables, state, where_of(move))
    elif kind_of(move) == codes.TOKEN_ENERGY:
        state.tokens_spent[ON_ENERGY] += 1
        supply.gain_energy(state, state.terms[words.TOKEN_ENERGY])
    elif kind_of(move) == codes.TOKEN_REST:
        state.tokens_spent[ON_REST] += 1
        supply.gain(state, state.seat, state.terms[words.TOKEN_GAIN])
    else:
        state.tokens_spent[ON_ROTATION] += 1
        state.may_rotate = True
    fire(tables, state, words.AT_TOKEN, 0)


@kernel
def _reorient(tables: Tables, state: State, move: int) -> None:
    """S4."""
    if kind_of(move) == codes.ORIENT:
        turn_board(tables, state, where_of(move), how_of(move))
        state.energy -= tables.reorient_cost
        test_starved(tables, state, BY_REORIENTING)
    if state.phase != OVER:
        wind_up_setup(tables, state)


@kernel
def apply(tables: Tables, state: State, move: int) -> None:
    kind, is_double = kind_of(move), state.phase == DOUBLING
    state.decisions += 1
    state.phase = ACTING
    if kind in (codes.BUILD, codes.PLACE, codes.DISCARD):
        _play_savanna_card(tables, state, move)
    elif kind == codes.MATRIARCH:
        _call_herd(tables, state, where_of(move), is_double)
    elif kind == codes.STEP:
        _place_one(tables, state, where_of(move))
    elif kind <= codes.TOKEN_ROTATE:
        _spend_token(tables, state, move)
    elif kind == codes.LIFELINE:
        state.lifelines -= 1
    elif kind in (codes.KEEP, codes.ORIENT):
        _reorient(tables, state, move)
    elif kind == codes.USE:
        if rule_of(tables, move).use == words.ACTION:
            _begin_action(state)
        use_ability(tables, state, move)
    play_on(tables, state)


@kernel
def seat(tables: Tables, state: State) -> int:
    return GAME_OVER if state.phase == OVER else state.seat


@kernel
def result(tables: Tables, state: State, seat: int) -> float:
    return 1.0 if state.phase == OVER and state.outcome == WON else 0.0
