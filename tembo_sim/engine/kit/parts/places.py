"""Where a SimpleGame's cards and dice lie in its state, as compiled code that serves every such game reads it.

An *observer* is 0 for what everybody sees. In a game with private information, 1 + n is seat n, and the last observer
is all the seats together.
"""

from typing import Any

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rules import EVERY_SEAT
from tembo_sim.engine.jit.bits import wrapping_add, wrapping_multiply
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import INT32, address_of, clear_bytes, record_at, record_dtype
from tembo_sim.engine.kit.parts.kinds import MOST_ITEMS

MOST_PLACES = MOST_ITEMS
ONLY_FLAGGED = -1  # the flag of a hidden list whose true cards have not been blanked

# Every state begins with these. `_offers` and `_journal` are addresses, and 0 except while a rule runs. `_rolls`
# counts the dice that the rules have rolled in this move. `_remembers` is 1 once the state has records of knowledge,
# and UNWATCHED if none are to be kept.
STATE_FIELDS = (
    *((name, "i8") for name in ("_key", "_offers", "_journal")),
    *((name, "i4") for name in ("_draws", "_rolls", "_remembers")),
)
STATE_HEAD = record_dtype(*STATE_FIELDS)

# All tables begin with these. The front of a state is all but the seats' knowledge. The last four are offsets.
TABLES_FIELDS = tuple(
    (name, "i4")
    for name in (
        *("state_size", "front_size", "observers", "pool_count", "dice_start", "place_count"),
        *("first", "opening", "places", "pools"),
    )
)
TABLES_HEAD = record_dtype(*TABLES_FIELDS)

# One list of cards or dice. The first three are offsets in the state, and `observers` has a bit for each that sees it.
# A supply's items are the numbers of each kind of card.
PLACE = record_dtype(
    *((name, "i4") for name in ("items", "count", "hidden", "room", "observers", "sides")), ("is_supply", "?")
)

# The places that share one deck's cards, the deck itself first. Those with dice follow the last pool's. `cards` and
# `opening_groups` are offsets in the tables, and `records` is one in the state.
POOL = record_dtype(
    *((name, "i4") for name in ("start", "stop", "cards", "size", "records", "record_size", "opening_groups")),
    ("open_tag", "i4"),  # the groups from which `setup` may lay a card in the open
    ("checksum", "i8"),
    ("is_stacked", "?"),  # `setup` does more than to deal from a shuffled deck
    ("deals_roles", "?"),
)
NUMBERS = record_dtype(("at", "i4", (MOST_ITEMS,)))

CARD_OFFSET = 2**20 + 7  # so that a lost card of any usual number, 0 too, changes the checksum
_PLACE_SIZE, _POOL_SIZE = PLACE.itemsize, POOL.itemsize


@kernel
def number_at(record: Any, offset: int) -> Record:
    return record_at(INT32, address_of(record) + offset)


@kernel
def numbers_at(record: Any, offset: int) -> Record:
    return record_at(NUMBERS, address_of(record) + offset)


@kernel
def place_at(tables: Tables, number: int) -> Record:
    return record_at(PLACE, address_of(tables) + tables.places + number * _PLACE_SIZE)


@kernel
def pool_at(tables: Tables, number: int) -> Record:
    return record_at(POOL, address_of(tables) + tables.pools + number * _POOL_SIZE)


@kernel
def count_at(state: State, place: Record) -> int:
    return number_at(state, place.count).value


@kernel
def sees(observer: int, place: Record) -> bool:
    return place.observers >> observer & 1 == 1


@kernel
def observer_of(tables: Tables, seat: int) -> int:
    return tables.observers - 1 if seat == EVERY_SEAT or tables.observers == 1 else 1 + seat


@kernel
def observers_with(tables: Tables, seat: int) -> int:
    """A bit for each observer that is told what this seat is told."""
    return -1 if seat == EVERY_SEAT else 1 << observer_of(tables, seat) | 1 << tables.observers - 1


@kernel
def find_card(cards: Any, size: int, card: int) -> int:
    """Where its first copy is in a sorted deck, or -1."""
    low, left = 0, size
    while left > 1:  # no branch depends on the card, so none is mispredicted
        half = left >> 1
        low, left = low + half * (cards[low + half - 1] < card), left - half
    return low if size > 0 and cards[low] == card else -1


@kernel
def _entries(state: State, place: Record) -> int:
    return place.room if place.is_supply else count_at(state, place)


@kernel
def _entry(state: State, place: Record, index: int) -> tuple[int, int]:
    """A card, and how many copies of it the entry stands for."""
    item = numbers_at(state, place.items).at[index] + 0
    return (index, item) if place.is_supply else (item, 1)


@kernel
def count_seen(tables: Tables, state: State, pool: Record, observer: int, seen: Any) -> bool:
    """At the first copy of each card of the sorted deck, count those that the observer sees. Return whether all fit."""
    clear_bytes(seen, 4 * pool.size)
    cards, all_fit = numbers_at(tables, pool.cards).at, True
    for number in range(pool.start, pool.stop):
        place = place_at(tables, number)
        if not sees(observer, place):
            continue
        for index in range(_entries(state, place)):
            card, copies = _entry(state, place, index)
            if copies > 0:
                first = find_card(cards, pool.size, card)
                last = first + seen[max(0, first)] + copies - 1
                all_fit &= first >= 0 and last < pool.size and cards[last] == card
                seen[max(0, first)] += copies
    return all_fit


@kernel
def card_checksum(total: int, card: int, copies: int) -> int:
    return wrapping_add(total, wrapping_multiply(wrapping_multiply(card + CARD_OFFSET, card + CARD_OFFSET), copies))


@kernel
def holds_every_card(tables: Tables, state: State) -> bool:
    for number in range(tables.pool_count):
        pool, total = pool_at(tables, number), 0
        for each in range(pool.start, pool.stop):
            place = place_at(tables, each)
            for index in range(_entries(state, place)):
                card, copies = _entry(state, place, index)
                total = card_checksum(total, card, copies)
        if total != pool.checksum:
            return False
    return True
