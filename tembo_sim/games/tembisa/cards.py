"""The cards and the die that the three games share. Move codes hold these card numbers, so they never change."""

from typing import Any

from tembo_sim.engine.core.records import Tables
from tembo_sim.engine.core.rng import Key, below, shuffle_rank, sort_ranks, substream
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import copy_bytes, local_record, record_dtype
from tembo_sim.engine.jit.simd import filled, load, store, where_less

MAX_PLAYERS = 4
MAX_CARDS = 120
MAX_VALUE = 12

# Card -v is v, so that numeric order is card order. NO_CARD also stands for a card that the viewer does not know.
NO_CARD, STOP, D1, D2 = 0, 13, 14, 15
KINDS = 16

CARD_NAMES = ("?", *(f"-{value}" for value in range(1, MAX_VALUE + 1)), "STOP", "D1", "D2")

# The streams of a deal.
DECK_STREAM, DICE_STREAM, RESHUFFLE_STREAM = 1, 2, 3

# What each game's tables begin with.
COMMON_TABLES = (
    ("players", "i4"),
    ("die_sides", "i4"),
    ("turn_cap", "i4"),
    ("deck_size", "i4"),
    ("copies", "u1", (KINDS,)),
)

CARD_COUNTS = record_dtype(("copies", "i1", (KINDS,)))
CARD_LIST = record_dtype(("card", "u1", (MAX_CARDS,)))
_RANKS = record_dtype(("rank", "i8", (MAX_CARDS,)))
_LANES = 64
_ROUGH_SORT = record_dtype(("top", "i2", (_LANES,)), ("place", "i2", (_LANES,)))


@kernel
def is_number(card: int) -> bool:
    return NO_CARD < card < STOP


@kernel
def dice_on(card: int) -> int:
    return max(card - STOP, 0)


@kernel
def roll_dice(key: Key, dice: int, sides: int) -> int:
    """The sum of the first `dice` dice of a stream."""
    total = 0
    for die in range(dice):
        total += 1 + below(substream(key, die), sides)
    return total


@kernel
def _sort_roughly(ranks: Any, count: int, cards: Any, start: int) -> bool:
    """As `sort_ranks`, on the ranks' top 16 bits, which fit a few vectors. It gives up if two of them tie."""
    if count > _LANES:
        return False
    sort = local_record(_ROUGH_SORT)
    store(sort.top, (), 0)
    for index in range(count):
        sort.top[index] = (ranks[index] >> 47) - 2**15
    tops = load(sort.top, ())
    places = filled(tops, 0)
    for index in range(count):
        places = places - where_less(filled(tops, sort.top[index]), tops, -1, 0)
    store(sort.place, (), places)
    total = 0
    for index in range(count):
        cards[start + sort.place[index]] = ranks[index] & 255
        total += sort.place[index]
    return total == count * (count - 1) // 2


@kernel
def shuffle_cards(copies: Any, key: Key, cards: Any, start: int) -> int:
    """Lay `copies[card]` of each card in `cards[start:]`, shuffled (T1), and say how many that makes."""
    ranks = local_record(_RANKS).rank
    count = 0
    for card in range(1, KINDS):
        for copy in range(copies[card]):
            ranks[count] = shuffle_rank(key, card << 8 | copy, card)
            count += 1
    if not _sort_roughly(ranks, count, cards, start):
        sort_ranks(ranks, count, cards, start)
    return count


@kernel
def fill_unknown(tables: Tables, key: Key, row: Any) -> None:
    """Shuffle the cards that are missing from a row, whose positions count from 1, into its blank places."""
    missing, shuffled = local_record(CARD_COUNTS).copies, local_record(CARD_LIST).card
    copy_bytes(missing, tables.copies, KINDS)
    for position in range(1, tables.deck_size + 1):
        if row[position] != NO_CARD:
            missing[row[position]] -= 1
    count = shuffle_cards(missing, key, shuffled, 0)
    for position in range(1, tables.deck_size + 1):
        if row[position] == NO_CARD:
            count -= 1
            row[position] = shuffled[count]
