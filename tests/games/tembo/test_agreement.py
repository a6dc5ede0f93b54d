"""The kernels against the worked examples, and against the model at every step of whole games."""

import random
from collections import Counter
from itertools import product

import pytest

from tembo_sim.engine.contract.match import Match
from tests.games.tembo.examples import EXAMPLES
from tests.games.tembo.random_setups import TRIGGERS, random_setup, setup_at_capacity
from tests.games.tembo.twins import NOTATION, TEMBO, Twins, compare_game

SWITCHES = ("events", "reorient", "table_talk", "chase_on_standing", "caught_on_entry")
# What must come up for a comparison to count. `random` tries everything, and `skilled` reaches the late game.
_EVERY_KIND = {"build", "place", "matriarch", "double", "token energy", "token rest", "token rotate", "token place"}
EXPECTED = {
    "random": _EVERY_KIND | {"starved", "caught", "lost to lions", ("verb", "wake")},
    "skilled": {"won", "tree eaten"},
}


def compare_games(setups, policy):
    """Returns how often each outcome and each happening came up."""
    seen = Counter()
    for deal, setup in enumerate(setups):
        try:
            model = compare_game(setup, policy, deal)
        except AssertionError as error:
            error.add_note(f"in deal {deal} of {policy}, with {setup.settings.model_dump(exclude_defaults=True)}")
            raise
        seen += model.seen + Counter([model.outcome])
    return seen


def published_setups(rng):
    for journey, players in product(TEMBO.default_components().journeys, (1, 2, 3, 4)):
        options = {name: rng.random() < 0.5 for name in SWITCHES} | {"facing": rng.choices("NESW", k=players)}
        yield TEMBO.setup(journey=journey, players=players, support=rng.randint(0, 5), **options)


@pytest.mark.bounds
@pytest.mark.parametrize("record", EXAMPLES)
def test_each_example_replays_with_the_same_counts_states_and_result(record):
    game = Twins.dealt(Match(TEMBO, TEMBO.setup(**record["settings"])), record["deal"])
    assert NOTATION.deal_summary(game.position) == record["deal"]
    for entry in record["moves"]:
        assert (game.position.seat, len(game.legal), game.state) == (entry["seat"], entry["legal"], entry["state"])
        game.play(entry["move"])
    assert NOTATION.result_summary(game.position) == record["result"]


@pytest.mark.parametrize("policy", EXPECTED)
def test_they_agree_on_every_journey_at_every_player_count(policy):
    seen = compare_games(published_setups(random.Random(policy)), policy)
    assert seen.keys() >= EXPECTED[policy]


@pytest.mark.bounds
@pytest.mark.parametrize("policy", EXPECTED)
def test_they_agree_on_random_components_rule_numbers_and_house_rules(policy):
    rng = random.Random(policy)
    seen = compare_games((random_setup(rng) for _ in range(30)), policy)
    assert seen.keys() >= EXPECTED[policy]
    assert policy != "random" or seen.keys() >= {("trigger", when) for when in TRIGGERS}


@pytest.mark.bounds
@pytest.mark.parametrize("policy", EXPECTED)
def test_they_agree_at_the_capacities(policy):
    rng = random.Random(policy)
    seen = compare_games((setup_at_capacity(rng) for _ in range(2)), policy)
    assert seen["decision"] > (100 if policy == "random" else 10)
