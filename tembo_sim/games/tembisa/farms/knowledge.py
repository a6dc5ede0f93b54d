"""What each observer can work out about the hands and the draw pile, and the views and samples that follow from it.

An observer keeps a least count of each card in each hand, and a greatest count in the draw pile. With two players that
is all there is to know. With more, it does not trace which opponent may still hold a card from before a reshuffle.
"""

from typing import Any

from tembo_sim.engine.core.records import State, Tables, View
from tembo_sim.engine.core.rng import Key, substream
from tembo_sim.engine.core.rules import EVERY_SEAT
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import clear_bytes, copy_bytes, local_record
from tembo_sim.engine.jit.simd import filled, greater, load, store
from tembo_sim.games.tembisa import cards
from tembo_sim.games.tembisa.cards import CARD_COUNTS, CARD_LIST, KINDS, MAX_CARDS, MAX_PLAYERS, MAX_VALUE, STOP
from tembo_sim.games.tembisa.farms.state import OBSERVERS, ONLOOKER, STATE_SIZE

_HANDS_STREAM = 4


@kernel
def _total(copies: Any) -> int:
    total = 0
    for card in range(KINDS):
        total += copies[card]
    return total


@kernel
def note_shown(state: State, seat: int, card: int, change: int) -> None:
    """Note that everyone saw a card enter (+1) or leave (-1) a hand. It may be the copy that they knew of."""
    for observer in range(OBSERVERS):
        state.surely_held[observer, seat, card] = max(state.surely_held[observer, seat, card] + change, 0)


@kernel
def note_drawn(state: State, seat: int, count: int) -> None:
    """The seat is about to take `count` cards off the draw pile. Others learn only what it cannot fail to get."""
    held, in_pile = state.surely_held, state.maybe_in_pile
    for observer in range(OBSERVERS):
        if observer == seat:
            for place in range(state.draw_count - count, state.draw_count):
                held[observer, seat, state.draw_pile[place]] += 1
                in_pile[observer, state.draw_pile[place]] -= 1
        else:
            certain = greater(load(in_pile, observer) - (_total(in_pile[observer]) - count), 0)
            store(held, (observer, seat), load(held, (observer, seat)) + certain)
            store(in_pile, observer, load(in_pile, observer) - certain)


@kernel
def _deduce_hands(tables: Tables, state: State, observer: int) -> None:
    """Once the draw pile is empty, a hand must hold any unseen cards that the other hands have no room for."""
    held = state.surely_held
    unseen, total = filled(load(state.hand, 0), 0), 0
    for seat in range(tables.players):
        unseen = unseen + (load(state.hand, seat) - load(held, (observer, seat)))
        total += state.hand_count[seat] - _total(held[observer, seat])
    for seat in range(tables.players):
        room_elsewhere = total - (state.hand_count[seat] - _total(held[observer, seat]))
        store(held, (observer, seat), load(held, (observer, seat)) + greater(unseen - room_elsewhere, 0))


@kernel
def note_new_pile(tables: Tables, state: State, copies: Any) -> None:
    """An empty draw pile is being replaced by these cards, which all have seen."""
    for observer in range(OBSERVERS):
        _deduce_hands(tables, state, observer)
        for card in range(KINDS):
            state.maybe_in_pile[observer, card] = copies[card]


@kernel
def observe(tables: Tables, state: State, seat: int, view: View) -> None:
    copy_bytes(view, state, STATE_SIZE)
    view.dice = view.shuffles = 0
    clear_bytes(view.draw_pile, MAX_CARDS)
    if seat == EVERY_SEAT:
        return
    for other in range(MAX_PLAYERS):
        if other == seat:
            continue
        # What another seat knows would give its hand away.
        store(view.hand, other, load(state.surely_held, (seat, other)))
        store(view.maybe_in_pile, other, load(state.maybe_in_pile, ONLOOKER))
        for holder in range(MAX_PLAYERS):
            store(view.surely_held, (other, holder), load(state.surely_held, (ONLOOKER, holder)))


@kernel
def count_unseen(tables: Tables, view: View, unseen: Any) -> None:
    """The cards that a view does not place: those in the draw pile, and the unknown ones in hands."""
    for card in range(KINDS):
        unseen[card] = tables.copies[card] - view.used[card]
    for place in range(view.discard_count):
        unseen[view.discard_pile[place]] -= 1
    for seat in range(tables.players):
        for card in range(KINDS):
            unseen[card] -= view.hand[seat, card]
        farms = 0
        for height in range(MAX_VALUE, 0, -1):
            farms += view.open[seat, height] + view.locked[seat, height]
            unseen[height] -= farms
            unseen[STOP] -= view.locked[seat, height]


@kernel
def _sample_draw_pile(state: State, key: Key, unseen: Any) -> None:
    possible, shuffled = local_record(CARD_COUNTS).copies, local_record(CARD_LIST).card
    for card in range(KINDS):
        possible[card] = unseen[card]
        for observer in range(OBSERVERS):
            possible[card] = min(possible[card], state.maybe_in_pile[observer, card])
    cards.shuffle_cards(possible, key, shuffled, 0)
    for place in range(state.draw_count):
        state.draw_pile[place] = shuffled[place]
        unseen[shuffled[place]] -= 1


@kernel
def sample(tables: Tables, view: View, key: Key, state: State) -> None:
    copy_bytes(state, view, STATE_SIZE)
    state.dice, state.shuffles = substream(key, cards.DICE_STREAM), substream(key, cards.RESHUFFLE_STREAM)
    unseen, shuffled = local_record(CARD_COUNTS).copies, local_record(CARD_LIST).card
    count_unseen(tables, view, unseen)
    _sample_draw_pile(state, substream(key, cards.DECK_STREAM), unseen)
    left = cards.shuffle_cards(unseen, substream(key, _HANDS_STREAM), shuffled, 0)
    for seat in range(tables.players):
        for _ in range(view.hand_count[seat] - _total(view.hand[seat])):
            left -= 1
            state.hand[seat, shuffled[left]] += 1
        for card in range(KINDS):
            state.surely_held[seat, seat, card] = state.hand[seat, card]
