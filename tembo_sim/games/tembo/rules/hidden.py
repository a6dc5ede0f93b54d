"""What a seat may know, and a random game that fits it.

Hidden are the order of the deck and of the event stack, the rolls to come, the cards left out, every hand until S4 is
over and, without table talk, the other hands. Which deck a card in a hand came from is no secret: everyone saw it
drawn.
"""

from tembo_sim.engine.core.records import State, Tables, View
from tembo_sim.engine.core.rng import Key, next_below, next_fraction, next_random
from tembo_sim.engine.core.rules import EVERY_SEAT
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, local_record, record_dtype
from tembo_sim.engine.jit.simd import store
from tembo_sim.games.tembo.rules.dealing import mark_drawn
from tembo_sim.games.tembo.rules.limits import MAX_PLAYERS
from tembo_sim.games.tembo.rules.state import (
    DECKS,
    DOUBLING,
    FACE_UP,
    HIDDEN,
    KNOWN_SAVANNA,
    LION_CARD,
    MATRIARCH_CARD,
    MAX_DECK,
    NEW_CARD,
    REORIENTING,
    STATE_SIZE,
    TIERS,
)
from tembo_sim.games.tembo.rules.supply import count_card, holds, tier_at

_URNS = record_dtype(
    ("rng", "i8"),
    ("cards", "i2", (DECKS, MAX_DECK)),  # the unseen cards of each deck
    ("count", "i8", (DECKS,)),
    ("savanna_left", "i8", (DECKS,)),  # working copies, for counting the ways to fill the hands
    ("matriarchs_left", "i8", (DECKS,)),
    ("tried", "i8", (MAX_PLAYERS,)),  # for each seat, one more than the place of its Matriarch card; 0 for none
    ("chosen", "i8", (MAX_PLAYERS,)),
)


@kernel
def _hide_hand(view: View, seat: int) -> None:
    for index in range(view.hand_count[seat]):
        card = view.hand[seat, index]
        if view.hand_back[seat, index] & FACE_UP:
            continue
        if card != MATRIARCH_CARD:
            view.drawn[card >> 6] &= ~(1 << (card & 63))
        elif view.phase == DOUBLING and seat == view.seat:  # D3 has shown it
            continue
        else:
            view.matriarchs_left[view.hand_back[seat, index] & ~KNOWN_SAVANNA] += 1
        view.hand[seat, index] = HIDDEN


@kernel
def observe(tables: Tables, state: State, seat: int, view: View) -> None:
    copy_bytes(view, state, STATE_SIZE)
    store(view.deck, (), HIDDEN)
    for position in range(state.cards_drawn, state.cards_seen):
        view.deck[position] = state.deck[position]
    view.dice = 0
    store(view.event_stack, (), HIDDEN)
    for position in range(state.events_revealed):
        view.event_stack[position] = state.event_stack[position]
    sees_all = tables.table_talk or seat == EVERY_SEAT
    for other in range(tables.players):
        if state.phase == REORIENTING or not (sees_all or other == seat):
            _hide_hand(view, other)


@kernel
def _put(urns: Record, deck: int, card: int) -> None:
    urns.cards[deck, urns.count[deck]] = card
    urns.count[deck] += 1


@kernel
def _pull(urns: Record, deck: int) -> int:
    index = next_below(urns, urns.count[deck])
    card = urns.cards[deck, index]
    urns.count[deck] -= 1
    urns.cards[deck, index] = urns.cards[deck, urns.count[deck]]
    return card


@kernel
def _ways_to_fill_hands(tables: Tables, state: State, urns: Record) -> float:
    """How many deals of the unseen cards have Matriarch cards in just the `tried` places."""
    for deck in range(DECKS):
        urns.savanna_left[deck], urns.matriarchs_left[deck] = urns.count[deck], state.matriarchs_left[deck]
    ways = 1.0
    for seat in range(tables.players):
        for index in range(state.hand_count[seat]):
            if state.hand[seat, index] == HIDDEN:
                deck = state.hand_back[seat, index] & ~KNOWN_SAVANNA
                left = urns.matriarchs_left if urns.tried[seat] == index + 1 else urns.savanna_left
                ways *= max(0, left[deck])
                left[deck] -= 1
    return ways


@kernel
def _may_be_matriarch(state: State, seat: int, index: int) -> bool:
    is_unknown = state.hand[seat, index] == HIDDEN and state.hand_back[seat, index] < KNOWN_SAVANNA
    return is_unknown and not holds(state, seat, MATRIARCH_CARD)


@kernel
def _try_next_places(tables: Tables, state: State, urns: Record) -> bool:
    """Step `tried` on, as an odometer. False once it has come round."""
    for seat in range(tables.players):
        for index in range(urns.tried[seat], state.hand_count[seat]):
            if _may_be_matriarch(state, seat, index):
                urns.tried[seat] = index + 1
                return True
        urns.tried[seat] = 0
    return False


@kernel
def _fill_hands(tables: Tables, state: State, urns: Record) -> None:
    """No hand holds a Lion or two Matriarch cards, so her places are drawn first, each as often as it can arise."""
    for seat in range(MAX_PLAYERS):
        urns.tried[seat] = urns.chosen[seat] = 0
    total = _ways_to_fill_hands(tables, state, urns)
    while _try_next_places(tables, state, urns):
        ways = _ways_to_fill_hands(tables, state, urns)
        total += ways
        if next_fraction(urns) * total < ways:
            for seat in range(MAX_PLAYERS):
                urns.chosen[seat] = urns.tried[seat]
    for seat in range(tables.players):
        for index in range(state.hand_count[seat]):
            deck = state.hand_back[seat, index] & ~KNOWN_SAVANNA
            if urns.chosen[seat] == index + 1:
                state.hand[seat, index] = MATRIARCH_CARD
                state.matriarchs_left[deck] -= 1
            elif state.hand[seat, index] == HIDDEN:
                state.hand[seat, index] = _pull(urns, deck)
                mark_drawn(state, state.hand[seat, index])


@kernel
def _fill_deck(tables: Tables, state: State, urns: Record) -> None:
    position = max(state.cards_drawn, state.cards_seen)
    for tier in range(TIERS):
        for _ in range(state.matriarchs_left[tier]):
            _put(urns, tier, MATRIARCH_CARD)
        for _ in range(state.lions_left[tier]):
            _put(urns, tier, LION_CARD)
        for kind in range(tables.new_kinds):
            for _ in range(state.new_cards_left[tier, kind]):
                _put(urns, tier, NEW_CARD + kind)
        while position < tables.tier_end[tier]:
            state.deck[position] = _pull(urns, tier)
            position += 1


@kernel
def _fill_events(tables: Tables, state: State, urns: Record) -> None:
    seen = 0
    for position in range(state.events_revealed):
        seen |= 1 << state.event_stack[position]
    urns.count[0] = 0
    for tile in range(tables.event_count):
        if not seen >> tile & 1:
            _put(urns, 0, tile)
    for position in range(state.events_revealed, tables.event_count):
        state.event_stack[position] = _pull(urns, 0)


@kernel
def _count_seen_cards(tables: Tables, state: State, change: int) -> None:
    """Change the counts by the cards on top of the deck that a rule has shown."""
    for position in range(state.cards_drawn, state.cards_seen):
        count_card(state, state.deck[position], tier_at(tables, position), change)


@kernel
def sample(tables: Tables, view: View, key: Key, state: State) -> None:
    copy_bytes(state, view, STATE_SIZE)
    urns = local_record(_URNS)
    urns.rng = key
    _count_seen_cards(tables, state, -1)
    for deck in range(DECKS):
        urns.count[deck] = 0
        for index in range(tables.deck_card_count[deck]):
            card = tables.deck_cards[deck, index]
            if not state.drawn[card >> 6] >> (card & 63) & 1:
                _put(urns, deck, card)
    _fill_hands(tables, state, urns)
    _fill_deck(tables, state, urns)
    _count_seen_cards(tables, state, 1)
    if tables.events:
        _fill_events(tables, state, urns)
    state.dice = next_random(urns) if tables.is_expanded else 0
