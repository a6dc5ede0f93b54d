import numpy as np
import pytest
from scipy.stats import chisquare, kstest

from tembo_sim.engine.core import rng
from tembo_sim.engine.core.rng import deal_key, next_below, next_fraction, next_random, shuffle_rank, sort_ranks
from tembo_sim.engine.jit.compiling import Entry, kernel
from tembo_sim.engine.jit.memory import record_dtype

DRAWS = 12_000
WORK = record_dtype(
    ("rng", "i8"),
    ("random", "i8", (3,)),
    ("die", "i8", (DRAWS,)),
    ("fraction", "f8", (DRAWS,)),
    ("ids", "i8", (8,)),
    ("ranks", "i8", (8,)),
    ("order", "i8", (8,)),
)
WORD = 2**64


@kernel
def draw(work):
    for index in range(3):
        work.random[index] = next_random(work)
    for index in range(DRAWS):
        work.die[index], work.fraction[index] = next_below(work, 6), next_fraction(work)


@kernel
def shuffle(work, deal, count):
    for index in range(count):
        work.ranks[index] = shuffle_rank(deal_key(1, rng.GAME_STREAM, deal), work.ids[index], work.ids[index])
    sort_ranks(work.ranks, count, work.order, 0)


DRAW, SHUFFLE, DEAL_KEY = Entry(draw, None, WORK), Entry(shuffle, None, WORK, int, int), Entry(deal_key, *[int] * 4)


def drawn(key):
    work = np.zeros(1, WORK)[0]
    work["rng"] = key
    DRAW(work)
    return work


def shuffled(ids, deals):
    work = np.zeros(1, WORK)[0]
    work["ids"][: len(ids)] = ids
    for deal in deals:
        SHUFFLE(work, deal, len(ids))
        yield tuple(work["order"][: len(ids)].tolist())


def plain_deal_key(seed, purpose, deal):
    def scramble(value):
        value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 % WORD
        value = (value ^ value >> 27) * 0x94D049BB133111EB % WORD
        return value ^ value >> 31

    key = scramble(seed)
    for label in (purpose, deal):
        mixed = (key + (label + 1) * 0x9E3779B97F4A7C15) % WORD
        key = scramble(mixed) ^ mixed
    return key


@pytest.mark.digest
def test_the_generator_is_splitmix64():
    first_outputs_from_zero = [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4, 0x06C45D188009454F]
    assert drawn(0)["random"].view(np.uint64).tolist() == first_outputs_from_zero


@pytest.mark.digest
@pytest.mark.parametrize("names", [(0, 1, 0), (1, 1, 17), (1, 2, 17), (2**63 - 1, 3, 2**40)])
def test_keys_are_a_frozen_function_of_seed_purpose_and_deal(names):
    assert DEAL_KEY(*names) % WORD == plain_deal_key(*names)


@pytest.mark.digest
def test_shuffles_and_component_ids_are_frozen():
    assert list(shuffled(range(8), [0, 1])) == [(2, 5, 3, 4, 7, 0, 1, 6), (1, 6, 4, 5, 0, 3, 7, 2)]
    assert rng.component_id("river") == 0x5F5A8ED8F139BE


def test_neighbouring_seeds_purposes_and_deals_share_no_key():
    keys = {DEAL_KEY(seed, purpose, deal) for seed in range(20) for purpose in range(1, 4) for deal in range(200)}
    assert len(keys) == 20 * 3 * 200


def test_dice_and_fractions_are_uniform_and_independent():
    work = drawn(DEAL_KEY(1, 1, 0))
    pairs = 6 * work["die"][::2] + work["die"][1::2]
    assert chisquare(np.bincount(pairs, minlength=36)).pvalue > 0.001
    assert kstest(work["fraction"], "uniform").pvalue > 0.001


def test_every_order_of_four_cards_is_as_likely():
    _, counts = np.unique(list(shuffled([3, 4, 5, 6], range(4800))), axis=0, return_counts=True)
    assert len(counts) == 24
    assert chisquare(counts).pvalue > 0.001


def test_dropping_a_card_leaves_the_others_in_order():
    whole, short = shuffled(range(8), range(50)), shuffled([0, 1, 2, 4, 5, 6, 7], range(50))
    assert [tuple(card for card in order if card != 3) for order in whole] == list(short)
