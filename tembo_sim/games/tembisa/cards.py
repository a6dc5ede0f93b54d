"""The cards and the die that the three games share. Move codes hold these card numbers, so they never change."""

from typing import Any

from tembo_sim.engine.compiling import kernel
from tembo_sim.engine.pointers import record_dtype
from tembo_sim.engine.stack import local_record
from tembo_sim.engine.streams import Key, below, shuffle_rank, sort_ranks, substream

MAX_PLAYERS = 4
MAX_CARDS = 128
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

CARD_COUNTS = record_dtype(("copies", "u1", (KINDS,)))
CARD_LIST = record_dtype(("card", "u1", (MAX_CARDS,)))
_RANKS = record_dtype(("rank", "i8", (MAX_CARDS,)))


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
def shuffle_cards(copies: Any, key: Key, cards: Any, start: int) -> int:
    """Lay `copies[card]` of each card in `cards[start:]`, shuffled (T1), and say how many that makes."""
    ranks = local_record(_RANKS).rank
    count = 0
    for card in range(1, KINDS):
        for copy in range(copies[card]):
            ranks[count] = shuffle_rank(key, card * MAX_CARDS + copy, card)
            count += 1
    sort_ranks(ranks, count, cards, start)
    return count
