"""The kernels against the model under random rules, and what a seat may know under them."""

import random
from collections import Counter
from itertools import islice

import pytest

from tembo_sim.engine.conformance.positions import DECISION_CHECKS, random_game
from tembo_sim.engine.contract.match import Match
from tembo_sim.games.tembo.rules.limits import MAX_RULES
from tembo_sim.games.tembo.rules.state import MATRIARCH_CARD
from tembo_sim.games.tembo.setup.components import Rule, published_components
from tembo_sim.games.tembo.setup.language.lexicon import lexicon_of
from tembo_sim.games.tembo.setup.language.vocabulary import COUNTERS, NUMBERS, TRIGGERS, VERBS
from tests.games.tembo.random_expansions import SECTIONS, play_out, random_expanded_setup
from tests.games.tembo.twins import TEMBO, Twins

_THINGS = lexicon_of(published_components()).things
_WORDS = {
    "trigger": TRIGGERS,
    "verb": VERBS,
    "counter": COUNTERS,
    "number": NUMBERS,
    "target": [name for kind in ("players", "hunters", "standees") for name in _THINGS[kind].names],
    "counter change": "=+*",
    "price": ["lose_token", "lose_energy", "tire", "lose_elephant", "discard"],
    "field": Rule.model_fields,
    "section": SECTIONS,
}
EVERYTHING = {(kind, word) for kind, words in _WORDS.items() for word in words}


@pytest.mark.bounds
def test_they_agree_until_every_word_of_the_language_has_been_played():
    missing = set(EVERYTHING)
    for seed in range(200):
        rng = random.Random(seed)
        style = {"wildness": 0.02 if seed % 5 else 0.3, "favoured": {word for _, word in missing}}
        count = rng.choice([3, 20, 30, 40, MAX_RULES])
        match = Match(TEMBO, random_expanded_setup(rng, count, table_talk=seed % 4 > 0, **style))
        try:
            missing -= play_out(rng, Twins.beside(match.deal(1, 0))).seen.keys()
        except AssertionError as error:
            error.add_note(f"with seed {seed}")
            raise
        if not missing:
            break
    assert not missing


def _cards(position):
    """Those of decks I to III that are still to be played. Any support or starting card could stand for another."""
    state, tables = position.state[0], position.match.tables[0]
    hands = [hand[:count].tolist() for hand, count in zip(state["hand"], state["hand_count"], strict=True)]
    assert all(hand.count(MATRIARCH_CARD) < 2 for hand in hands)
    cards = [
        *state["deck"][state["cards_drawn"] : tables["tier_end"][-1]].tolist(),
        *(card for hand in hands for card in hand),
    ]
    box = position.match.setup.components.cards
    return Counter(
        box[card].deck if card < len(box) and box[card].deck in ("support", "starting") else card for card in cards
    )


def check_what_is_hidden(position):
    for check in DECISION_CHECKS:
        check(position)
    for seat in range(position.match.seats):
        assert _cards(position.observe(seat).sample(seat)) == _cards(position)


@pytest.mark.bounds
@pytest.mark.parametrize("table_talk", [True, False])
def test_views_leak_nothing_and_samples_hold_the_right_cards(table_talk):
    rng, checked = random.Random(table_talk), 0
    while checked < 80:
        match = Match(TEMBO, random_expanded_setup(rng, 30, table_talk=table_talk))
        for position in islice(random_game(match, 1, 0), 25):
            if not position.over:
                check_what_is_hidden(position)
                checked += 1
