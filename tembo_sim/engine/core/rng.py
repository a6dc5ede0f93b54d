"""Randomness as a frozen function of (seed, deal, purpose). Changing anything here changes every stored game.

A *key* is a 64-bit integer that names a stream; `substream` derives one key from another. Keys are signed, which keeps
uint64, and numba's silent promotion of it, out of game code.
"""

import hashlib
from typing import Any

from tembo_sim.engine.jit.bits import shift_right, wrapping_add, wrapping_multiply
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.simd import count_below

Key = int

# What a stream derived from the seed is for.
GAME_STREAM, POLICY_STREAM, TRAINING_STREAM = 1, 2, 3

# SplitMix64's constants (Steele, Lea and Flood, 2014), as signed integers.
_STEP = 0x9E3779B97F4A7C15 - 2**64
_FIRST_MULTIPLIER = 0xBF58476D1CE4E5B9 - 2**64
_SECOND_MULTIPLIER = 0x94D049BB133111EB - 2**64


@kernel
def _scramble(value: int) -> int:
    value = wrapping_multiply(value ^ shift_right(value, 30), _FIRST_MULTIPLIER)
    value = wrapping_multiply(value ^ shift_right(value, 27), _SECOND_MULTIPLIER)
    return value ^ shift_right(value, 31)


@kernel
def substream(key: Key, label: int) -> Key:
    """The key of the stream `label` within `key`; also that label's random number. It does not reveal `key`."""
    mixed = wrapping_add(key, wrapping_multiply(wrapping_add(label, 1), _STEP))
    return _scramble(mixed) ^ mixed


@kernel
def deal_key(seed: int, purpose: int, deal: int) -> Key:
    return substream(substream(_scramble(seed), purpose), deal)


@kernel
def below(random: int, limit: int) -> int:
    """A random number as one of 0 .. limit - 1, for a limit below 2**23. The bias is under limit / 2**40."""
    return (shift_right(random, 24) * limit) >> 40


@kernel
def next_random(owner: Record) -> int:
    """Advance the generator in a record's `rng` field (int64), which starts as a key."""
    owner.rng = wrapping_add(owner.rng, _STEP)
    return _scramble(owner.rng)


@kernel
def next_below(owner: Record, limit: int) -> int:
    return below(next_random(owner), limit)


@kernel
def next_fraction(owner: Record) -> float:
    """Uniform in [0, 1)."""
    return shift_right(next_random(owner), 11) * 2.0**-53


@kernel
def shuffle_rank(key: Key, component: int, item: int) -> int:
    """What to sort to shuffle: a hash of the component's id, with `item` (0 to 255) riding in the low byte.

    Two components keep their order whatever others are added or dropped, which is what pairs a comparison.
    """
    return (shift_right(substream(key, component), 9) << 8) | item


@kernel
def sort_ranks(ranks: Any, count: int, items: Any, start: int) -> None:
    """Write the items of the first `count` ranks, in shuffled order, to `items[start:]`."""
    # Counting the smaller ranks has no branch to mispredict, so it beats a sort at a deck's size.
    whole = count & -8
    for index in range(count):
        rank = ranks[index]
        place = 0
        for start_of_eight in range(0, whole, 8):
            place += count_below(ranks, start_of_eight, rank)
        for other in range(whole, count):
            place += ranks[other] < rank
        items[start + place] = rank & 255


def component_id(name: str) -> int:
    """The id by which a named component is shuffled."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:7], "big")
