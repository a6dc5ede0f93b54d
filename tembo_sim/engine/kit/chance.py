"""Dealing, `observe` and `sample` for every SimpleGame, from a list of where its cards and dice lie.

A view is the state with all that is hidden zeroed, so it cannot depend on a secret. `sample` finds the unseen cards by
taking those in view from the whole deck, which is why a card may never leave the game.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tembo_sim.engine.core.errors import RuleError, SetupError
from tembo_sim.engine.core.records import State, Tables, View
from tembo_sim.engine.core.rng import Key, below, substream
from tembo_sim.engine.core.rules import EVERY_SEAT
from tembo_sim.engine.jit.bits import wrapping_add, wrapping_multiply
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import (
    INT32,
    address_of,
    clear_bytes,
    copy_bytes,
    local_record,
    record_at,
    record_dtype,
)
from tembo_sim.engine.kit.layout import Layout, count_field, hidden_field
from tembo_sim.engine.kit.lists import LARGEST
from tembo_sim.engine.kit.parts import MOST_ITEMS, Cards, Deck, Dice

# One list of cards or dice. The first three are offsets in the state, and `viewers` is a mask of seats.
_PLACE = record_dtype(*((name, "i4") for name in ("items", "count", "hidden", "room", "viewers", "sides")))
# The places that share one deck's cards, the deck itself first. Those with dice follow the last pool's.
_POOL = record_dtype(("start", "i4"), ("stop", "i4"), ("checksum", "i8"))
_NUMBERS = record_dtype(("at", "i4", (MOST_ITEMS,)))
_RANKS = record_dtype(("at", "i8", (MOST_ITEMS,)))
_CARD_OFFSET = 2**20 + 7  # so that a lost card of any usual number, 0 too, changes the checksum
_DECKS, _DICE = -1, -2  # labels of streams; the rules' own rolls count up from 1


def tables_dtype(layout: Layout) -> np.dtype:
    places = sum(layout.rows(name, layout.seats) for name in layout.names_of(Cards | Dice))
    return record_dtype(
        ("first", layout.dtype),  # a state with the settings, and each deck's cards in rising order
        *((name, "i4") for name in ("state_size", "pool_count", "dice_start", "place_count")),
        ("places", _PLACE, (max(1, places),)),
        ("pools", _POOL, (max(1, places),)),
    )


def pools(layout: Layout, players: int) -> Iterator[list[tuple[str, int]]]:
    """For each deck, or each seat's copy of one, the name and row of every list that may hold its cards."""
    for name, deck in layout.parts.items():
        if isinstance(deck, Deck):
            holders = (other for other, part in layout.parts.items() if isinstance(part, Cards) and part.deck is deck)
            names = dict.fromkeys([name, *holders])
            lists = [(each, row) for each in names for row in range(layout.rows(each, players))]
            if deck.per_seat:
                yield from ([(each, row) for each, row in lists if row == seat] for seat in range(players))
            else:
                yield lists


def make_tables(layout: Layout, settings: Any) -> np.ndarray:
    tables, players = np.zeros(1, tables_dtype(layout)), settings.players
    first, lists = tables["first"], list[tuple[str, int]]()
    for name in layout.settings:
        if abs(getattr(settings, name)) > LARGEST:
            raise SetupError(f"{name} must lie within {LARGEST:,} of zero.", ("settings", name))
        first[name] = getattr(settings, name)
    for number, pool in enumerate(pools(layout, players)):
        (deck, seat), cards = pool[0], layout.cards(pool[0][0], settings)
        np.atleast_2d(first[deck][0])[seat, : len(cards)] = cards
        first[count_field(deck)].reshape(-1)[seat] = len(cards)
        checksum = np.sum((np.array(cards, np.int64) + _CARD_OFFSET) ** 2)
        tables["pools"][0, number], tables["pool_count"] = (len(lists), len(lists) + len(pool), checksum), number + 1
        lists += pool
    tables["dice_start"] = len(lists)
    lists += [(name, row) for name in layout.names_of(Dice) for row in range(layout.rows(name, players))]
    for number, (name, row) in enumerate(lists):
        part, room = layout.parts[name], layout.shapes[name][-1]
        count = layout.offset(count_field(name)) + 4 * row if isinstance(part, Cards) else 0
        offsets = layout.offset(name) + 4 * room * row, count, layout.offset(hidden_field(name)) + 4 * row
        tables["places"][0, number] = (*offsets, room, part.viewers(row, players), getattr(part, "sides", 0))
    tables["state_size"], tables["place_count"] = layout.dtype.itemsize, len(lists)
    return tables


@kernel
def _number(state: State, offset: int) -> Record:
    return record_at(INT32, address_of(state) + offset)


@kernel
def _numbers(state: State, offset: int) -> Record:
    return record_at(_NUMBERS, address_of(state) + offset)


@kernel
def _roll(state: State, place: Record, key: Key) -> None:
    for die in range(place.room):
        _numbers(state, place.items).at[die] = 1 + below(substream(key, die), place.sides)


@kernel
def _shuffle_by_rank(cards: Any, count: int, key: Key) -> None:
    """Sort on a hash of each card, so that two cards keep their order when a setting adds or drops others."""
    ranks, previous, copy = local_record(_RANKS).at, 0, 0
    for end in range(count):
        card, place = cards[end], end
        copy, previous = copy + 1 if end > 0 and card == previous else 0, card
        rank = substream(substream(key, card), copy)
        while place > 0 and ranks[place - 1] > rank:
            ranks[place], cards[place] = ranks[place - 1], cards[place - 1]
            place -= 1
        ranks[place], cards[place] = rank, card


@kernel
def shuffle_and_roll(tables: Tables, state: State, key: Key) -> None:
    copy_bytes(state, tables.first, tables.state_size)
    state._key = key
    for pool in range(tables.pool_count):
        deck = tables.places[tables.pools[pool].start]
        _shuffle_by_rank(
            _numbers(state, deck.items).at, _number(state, deck.count).value, substream(substream(key, _DECKS), pool)
        )
    for number in range(tables.dice_start, tables.place_count):
        _roll(state, tables.places[number], substream(substream(key, _DICE), number - tables.dice_start))


@kernel
def _checksum(state: State, place: Record) -> int:
    total = 0
    for index in range(_number(state, place.count).value):
        card = _numbers(state, place.items).at[index] + _CARD_OFFSET
        total = wrapping_add(total, wrapping_multiply(card, card))
    return total


@kernel
def holds_every_card(tables: Tables, state: State) -> bool:
    for pool in range(tables.pool_count):
        total = 0
        for number in range(tables.pools[pool].start, tables.pools[pool].stop):
            total = wrapping_add(total, _checksum(state, tables.places[number]))
        if total != tables.pools[pool].checksum:
            return False
    return True


@kernel
def observe(tables: Tables, state: State, seat: int, view: View) -> None:
    copy_bytes(view, state, tables.state_size)
    view._key = view._draws = 0
    for number in range(tables.place_count):
        place = tables.places[number]
        if place.viewers & (-1 if seat == EVERY_SEAT else 1 << seat) == 0:
            clear_bytes(
                address_of(view) + place.items, 4 * (place.room if place.sides else _number(view, place.count).value)
            )
            _number(view, place.hidden).value = 1


@kernel
def _unseen_cards(tables: Tables, view: View, pool: Record, unseen: Any) -> int:
    deck = tables.places[pool.start]
    cards, count = _numbers(tables.first, deck.items).at, _number(tables.first, deck.count).value
    seen = local_record(_NUMBERS).at  # at the first copy of each card, how many copies are in view
    clear_bytes(seen, 4 * count)
    for number in range(pool.start, pool.stop):
        place = tables.places[number]
        for index in range(0 if _number(view, place.hidden).value else _number(view, place.count).value):
            card, low, high = _numbers(view, place.items).at[index], 0, count - 1
            while low < high:
                middle = (low + high) // 2
                low, high = (middle + 1, high) if cards[middle] < card else (low, middle)
            copy = low + seen[low]
            if copy >= count or cards[copy] != card:
                raise RuleError("a hand or pile holds a card that is not in its deck, or too many copies of one")
            seen[low] += 1
    found = skip = 0
    for index in range(count):
        skip += seen[index]
        unseen[found] = cards[index]
        found, skip = found + (skip == 0), max(0, skip - 1)
    return found


@kernel
def sample(tables: Tables, view: View, key: Key, state: State) -> None:
    copy_bytes(state, view, tables.state_size)
    state._key = key
    unseen = local_record(_NUMBERS).at
    for pool in range(tables.pool_count):
        left, stream = _unseen_cards(tables, view, tables.pools[pool], unseen), substream(substream(key, _DECKS), pool)
        for number in range(tables.pools[pool].start, tables.pools[pool].stop):
            place = tables.places[number]
            for index in range(_number(state, place.count).value if _number(state, place.hidden).value else 0):
                pick = below(substream(stream, left), left)
                left -= 1
                _numbers(state, place.items).at[index], unseen[pick] = unseen[pick], unseen[left]
    for number in range(tables.place_count):
        place = tables.places[number]
        if place.sides and _number(state, place.hidden).value:
            _roll(state, place, substream(substream(key, _DICE), number))
        _number(state, place.hidden).value = 0
