"""Energy, each player's elephants and hands."""

from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules.state import KNOWN_SAVANNA, MATRIARCH_CARD, OVER, STARVED, WIPED_OUT


@kernel
def end_game(state: Record, outcome: int) -> None:
    state.phase = OVER
    state.outcome = outcome


@kernel
def gain_energy(tables: Record, state: Record, amount: int) -> None:
    state.energy = min(state.energy + amount, tables.max_energy)  # S3


@kernel
def lose_energy(state: Record, amount: int, cause: int) -> None:
    state.energy -= amount
    if state.energy <= 0:  # E1
        state.starved_by = cause
        end_game(state, STARVED)


@kernel
def gain(state: Record, seat: int, amount: int) -> int:
    """T2. Returns how many were gained."""
    gained = min(amount, state.tired[seat])
    state.tired[seat] -= gained
    state.rested[seat] += gained
    return gained


@kernel
def _lose_placeable_first(state: Record) -> None:
    state.held_back = min(state.held_back, state.rested[state.seat])


@kernel
def lose(state: Record, seat: int, amount: int) -> None:
    """T2."""
    lost = min(amount, state.rested[seat])
    state.rested[seat] -= lost
    state.tired[seat] += lost
    _lose_placeable_first(state)


@kernel
def placeable(state: Record) -> int:
    """P4.1: the active player's elephants that may be placed now."""
    return state.rested[state.seat] - state.held_back


@kernel
def remove_from_each(tables: Record, state: Record, amount: int) -> int:
    """L3: each player takes elephants out of the game, rested ones first. Returns how many left it."""
    removed = 0
    for seat in range(tables.players):
        rested = min(amount, state.rested[seat])
        tired = min(amount - rested, state.tired[seat])
        state.rested[seat] -= rested
        state.tired[seat] -= tired
        removed += rested + tired
    _lose_placeable_first(state)
    return removed


@kernel
def elephants_of(state: Record, seat: int) -> int:
    return state.rested[seat] + state.tired[seat] + state.on_map[seat]


@kernel
def test_wiped_out(tables: Record, state: Record) -> None:
    for seat in range(tables.players):
        if elephants_of(state, seat) == 0:  # E1
            end_game(state, WIPED_OUT)


@kernel
def holds(state: Record, seat: int, card: int) -> bool:
    found = False
    for index in range(state.hand_count[seat]):
        found |= state.hand[seat, index] == card
    return found


@kernel
def take_card(state: Record, seat: int, card: int, deck: int) -> None:
    count = state.hand_count[seat]
    state.hand[seat, count] = card
    state.hand_back[seat, count] = deck
    state.hand_count[seat] = count + 1


@kernel
def show_hand_has_no_matriarch(state: Record) -> None:
    for index in range(state.hand_count[state.seat]):
        state.hand_back[state.seat, index] |= KNOWN_SAVANNA


@kernel
def discard(state: Record, card: int) -> None:
    seat, kept = state.seat, 0
    for index in range(state.hand_count[seat]):
        held = state.hand[seat, index]
        state.hand[seat, kept] = held
        state.hand_back[seat, kept] = state.hand_back[seat, index]
        kept += held != card
    state.hand[seat, kept] = state.hand_back[seat, kept] = 0
    state.hand_count[seat] = kept
    if card == MATRIARCH_CARD:  # D3: no hand holds two
        show_hand_has_no_matriarch(state)
