"""Playing a move: the actions (B1, P2, A1, T4), tokens (K1) and the draw (D1 to D3)."""

from tembo_sim.engine.core.rules import GAME_OVER
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules import moves as codes
from tembo_sim.games.tembo.rules import supply
from tembo_sim.games.tembo.rules.dealing import finish_setup, mark_drawn, turn_board
from tembo_sim.games.tembo.rules.grid import card_face
from tembo_sim.games.tembo.rules.herd import EVERY_AREA, NO_AREA, cover, has_room, lay_face, remove_elephants, uncover
from tembo_sim.games.tembo.rules.lions import activate_lion, test_caught
from tembo_sim.games.tembo.rules.moves import card_of, how_of, kind_of, seat_of, where_of
from tembo_sim.games.tembo.rules.placing import fire_landmark_rules, place, reap, rough_price
from tembo_sim.games.tembo.rules.state import (
    ACTING,
    ALL,
    AT_BUILD,
    AT_CARD,
    AT_DOUBLE,
    AT_MATRIARCH,
    BY_DOUBLE,
    BY_MATRIARCH,
    BY_REORIENTING,
    DOUBLING,
    LION_CARD,
    MATRIARCH_CARD,
    ON_ENERGY,
    ON_PLACING,
    ON_REST,
    ON_ROTATION,
    OTHER,
    OUT_OF_CARDS,
    OVER,
    STEPPING,
    TAKE,
    TIERS,
    WON,
)
from tembo_sim.games.tembo.rules.triggers import fire_house_rules, matriarch_price, reveal_events


@kernel
def cards_left(tables: Record, state: Record) -> int:
    return tables.tier_end[TIERS - 1] - state.cards_drawn


@kernel
def tier_at(tables: Record, position: int) -> int:
    """The tier of the card at this place in the stack; the last tier for any place beyond it."""
    tier = 0
    for earlier in range(TIERS - 1):
        tier += position >= tables.tier_end[earlier]
    return tier


@kernel
def next_seat(tables: Record, seat: int) -> int:
    return seat + 1 if seat + 1 < tables.players else 0


@kernel
def _draw_card(tables: Record, state: Record) -> None:
    if cards_left(tables, state) == 0:  # E1
        supply.end_game(state, OUT_OF_CARDS)
        return
    card, tier = state.deck[state.cards_drawn], tier_at(tables, state.cards_drawn)
    state.cards_drawn += 1
    if card == LION_CARD:  # D2
        state.lions_left[tier] -= 1
        for lion in range(2):
            activate_lion(tables, state, lion)
        return
    if card == MATRIARCH_CARD:
        state.matriarchs_left[tier] -= 1
        if supply.holds(state, state.seat, card):  # D3
            state.phase = DOUBLING
            return
    else:
        mark_drawn(state, card)
    supply.take_card(state, state.seat, card, tier)


@kernel
def _draw(tables: Record, state: Record) -> None:
    """D1, and the end of the turn unless a double or the end of the game comes first."""
    while state.phase == ACTING and state.hand_count[state.seat] < tables.hand_size:
        _draw_card(tables, state)
    if state.phase == ACTING:
        state.seat = next_seat(tables, state.seat)
        state.held_back = state.may_rotate = 0


@kernel
def _take_bonus(tables: Record, state: Record, bonus: int, chosen: int) -> None:
    """B1."""
    if tables.players == 1:
        supply.gain(state, state.seat, tables.solo_gain)
    elif bonus == ALL:
        for seat in range(tables.players):
            supply.gain(state, seat, tables.all_gain)
    elif bonus == OTHER:
        supply.gain(state, chosen, tables.other_gain)
    elif bonus == TAKE:
        supply.gain(state, state.seat, tables.take_gain)
        supply.lose(state, chosen, tables.take_loss)
    else:
        supply.gain(state, state.seat, tables.step_gain)
        if supply.placeable(state) > 0 and has_room(state):
            state.phase = STEPPING


@kernel
def _build(tables: Record, state: Record, move: int) -> None:
    card, area = card_of(move), where_of(move)
    state.builds += 1
    state.unbuilt &= ~(1 << area)
    lay_face(tables, state, area, card_face(card, how_of(move)))
    fire_house_rules(tables, state, AT_CARD, card)
    fire_house_rules(tables, state, AT_BUILD, 0)
    if state.phase != OVER:
        _take_bonus(tables, state, state.bonus[area], seat_of(move))


@kernel
def _play_savanna_card(tables: Record, state: Record, move: int) -> None:
    card = card_of(move)
    state.turns += 1
    supply.discard(state, card)
    if kind_of(move) == codes.BUILD:
        _build(tables, state, move)
    elif kind_of(move) == codes.PLACE:
        state.placements += 1
        place(tables, state, tables.cards[card].shape[how_of(move)], where_of(move), rough_price(tables, state, card))
        fire_house_rules(tables, state, AT_CARD, card)
    else:  # T4
        state.discards += 1
        supply.show_hand_has_no_matriarch(state)


@kernel
def _move_matriarch(tables: Record, state: Record, cell: int) -> None:
    """A1.1."""
    visited = state.visited
    uncover(tables, state, state.matriarch)
    state.matriarch = cell
    cover(tables, state, cell)
    reap(tables, state, cell)
    if state.visited != visited:
        remove_elephants(tables, state, NO_AREA)  # a house rule may wake a lion, which must see where she now is
        fire_landmark_rules(tables, state, visited)
    if state.phase != OVER and tables.caught_on_entry:
        test_caught(tables, state)


@kernel
def _call_herd(tables: Record, state: Record, cell: int, is_double: bool) -> None:
    """A1, as an action or as a double (D3)."""
    trigger = AT_DOUBLE if is_double else AT_MATRIARCH
    state.doubles += is_double
    state.matriarch_actions += not is_double
    state.turns += not is_double
    supply.discard(state, MATRIARCH_CARD)
    if cell != state.matriarch:
        _move_matriarch(tables, state, cell)
        if state.phase == OVER:
            return
    for seat in range(tables.players):  # A1.2
        state.tired[seat] += state.on_map[seat]
    remove_elephants(tables, state, EVERY_AREA)
    supply.lose_energy(state, matriarch_price(tables, state, trigger), BY_DOUBLE if is_double else BY_MATRIARCH)  # A1.3
    if state.phase != OVER:
        state.standees = state.standees_in_play  # A1.4
        fire_house_rules(tables, state, trigger, 0)
        reveal_events(tables, state, 1)


@kernel
def _place_one(tables: Record, state: Record, cell: int) -> None:
    """One elephant, ignoring rough terrain."""
    place(tables, state, tables.cards[0].shape[codes.SINGLE], cell, 1)


@kernel
def _spend_token(tables: Record, state: Record, move: int) -> None:
    """K1."""
    state.tokens -= 1
    if kind_of(move) == codes.TOKEN_PLACE:
        state.tokens_spent[ON_PLACING] += 1
        _place_one(tables, state, where_of(move))
    elif kind_of(move) == codes.TOKEN_ENERGY:
        state.tokens_spent[ON_ENERGY] += 1
        supply.gain_energy(tables, state, tables.token_energy)
    elif kind_of(move) == codes.TOKEN_REST:
        state.tokens_spent[ON_REST] += 1
        supply.gain(state, state.seat, tables.token_gain)
    else:
        state.tokens_spent[ON_ROTATION] += 1
        state.may_rotate = True


@kernel
def _reorient(tables: Record, state: Record, move: int) -> None:
    """S4."""
    if kind_of(move) == codes.ORIENT:
        turn_board(tables, state, where_of(move), how_of(move))
        supply.lose_energy(state, tables.reorient_cost, BY_REORIENTING)
    if state.phase != OVER:
        finish_setup(tables, state)


@kernel
def apply(tables: Record, state: Record, move: int) -> None:
    kind, is_double = kind_of(move), state.phase == DOUBLING
    state.decisions += 1
    state.phase = ACTING
    if kind in (codes.BUILD, codes.PLACE, codes.DISCARD):
        _play_savanna_card(tables, state, move)
    elif kind == codes.MATRIARCH:
        _call_herd(tables, state, where_of(move), is_double)
    elif kind == codes.STEP:
        _place_one(tables, state, where_of(move))
    elif kind == codes.LIFELINE:
        state.lifelines -= 1
    elif kind in (codes.KEEP, codes.ORIENT):
        _reorient(tables, state, move)
        return
    else:
        _spend_token(tables, state, move)
        return
    _draw(tables, state)


@kernel
def seat(tables: Record, state: Record) -> int:
    return GAME_OVER if state.phase == OVER else state.seat


@kernel
def result(tables: Record, state: Record, seat: int) -> float:
    return 1.0 if state.phase == OVER and state.outcome == WON else 0.0
