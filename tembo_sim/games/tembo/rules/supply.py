"""Energy, each player's elephants, the deck and the hands."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembo.rules.language import MAX_ENERGY
from tembo_sim.games.tembo.rules.state import KNOWN_SAVANNA, LION_CARD, MATRIARCH_CARD, NEW_CARD, OVER, TIERS, WIPED_OUT


@kernel
def end_game(state: State, outcome: int) -> None:
    state.phase = OVER
    state.outcome = outcome


@kernel
def next_seat(tables: Tables, seat: int) -> int:
    return seat + 1 if seat + 1 < tables.players else 0


@kernel
def gain_energy(state: State, amount: int) -> None:
    state.energy = max(state.energy, min(state.energy + amount, state.terms[MAX_ENERGY]))  # S3


@kernel
def gain(state: State, seat: int, amount: int) -> int:
    """T2. Returns how many were gained."""
    gained = min(amount, state.tired[seat])
    state.tired[seat] -= gained
    state.rested[seat] += gained
    return gained


@kernel
def _lose_placeable_first(state: State) -> None:
    state.held_back = min(state.held_back, state.rested[state.seat])


@kernel
def lose(state: State, seat: int, amount: int) -> None:
    """T2."""
    lost = min(amount, state.rested[seat])
    state.rested[seat] -= lost
    state.tired[seat] += lost
    _lose_placeable_first(state)


@kernel
def placeable(state: State) -> int:
    """P4.1: the active player's elephants that may be placed now."""
    return state.rested[state.seat] - state.held_back


@kernel
def give_up(state: State, seat: int, amount: int) -> int:
    """L3: a player takes elephants out of the game, rested ones first. Returns how many left it."""
    rested = min(amount, state.rested[seat])
    tired = min(amount - rested, state.tired[seat])
    state.rested[seat] -= rested
    state.tired[seat] -= tired
    _lose_placeable_first(state)
    return rested + tired


@kernel
def elephants_of(state: State, seat: int) -> int:
    return state.rested[seat] + state.tired[seat] + state.on_map[seat]


@kernel
def test_wiped_out(tables: Tables, state: State) -> None:
    for seat in range(tables.players):
        if elephants_of(state, seat) == 0:  # E1
            end_game(state, WIPED_OUT)


@kernel
def cards_left(tables: Tables, state: State) -> int:
    return tables.tier_end[TIERS - 1] - state.cards_drawn


@kernel
def tier_at(tables: Tables, position: int) -> int:
    """The tier of the card at this place in the stack; the last tier for any place beyond it."""
    tier = 0
    for earlier in range(TIERS - 1):
        tier += position >= tables.tier_end[earlier]
    return tier


@kernel
def count_card(state: State, card: int, tier: int, change: int) -> None:
    """Take a card off the count of those still to come (-1), or put it back (1)."""
    if card < MATRIARCH_CARD:
        state.drawn[card >> 6] ^= 1 << (card & 63)
    elif card == MATRIARCH_CARD:
        state.matriarchs_left[tier] += change
    elif card == LION_CARD:
        state.lions_left[tier] += change
    else:
        state.new_cards_left[tier, card - NEW_CARD] += change


@kernel
def take_top_card(tables: Tables, state: State) -> int:
    card = state.deck[state.cards_drawn]
    count_card(state, card, tier_at(tables, state.cards_drawn), -1)
    state.cards_drawn += 1
    return card


@kernel
def holds(state: State, seat: int, card: int) -> bool:
    found = False
    for index in range(state.hand_count[seat]):
        found |= state.hand[seat, index] == card
    return found


@kernel
def take_card(state: State, seat: int, card: int, deck: int) -> None:
    count = state.hand_count[seat]
    state.hand[seat, count] = card
    state.hand_back[seat, count] = deck
    state.hand_count[seat] = count + 1


@kernel
def show_hand_has_no_matriarch(state: State) -> None:
    for index in range(state.hand_count[state.seat]):
        state.hand_back[state.seat, index] |= KNOWN_SAVANNA


@kernel
def remove_card(state: State, seat: int, card: int) -> None:
    """The seat must hold it."""
    kept = 0
    for index in range(state.hand_count[seat]):
        held = state.hand[seat, index]
        state.hand[seat, kept] = held
        state.hand_back[seat, kept] = state.hand_back[seat, index]
        kept += held != card
    state.hand[seat, kept] = state.hand_back[seat, kept] = 0
    state.hand_count[seat] = kept


@kernel
def discard(state: State, card: int) -> None:
    remove_card(state, state.seat, card)
    if card == MATRIARCH_CARD:  # D3: no hand holds two
        show_hand_has_no_matriarch(state)
