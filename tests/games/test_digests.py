"""Fixed seeds give the same games on every CPU and in every release. Stored runs rely on that to be extended."""

import hashlib
import json
from pathlib import Path

import numpy as np
import pytest

from tembo_sim.games import builtin_game, game_names
from tembo_sim.games.bumuntu.state import ANIMALS
from tests.games.table import RANDOM, match_of, play, policy
from tests.games.tembo.bots.positions import VARIED

pytestmark = pytest.mark.digest

STORED = Path(__file__).parents[1] / "data" / "a7d9a62" / "runs"


def first(name, **parameters):
    return policy(name, version=1, **parameters)


# A game's settings and line-ups.
RULES_CASES = {
    "bumuntu": [
        ({}, [first("greedy"), RANDOM]),
        ({"players": 5, "animals": ANIMALS[2:]}, [first("greedy"), RANDOM]),
        ({"board_size": 4, "tile_mix": {"advancement": 2}, "turn_cap": 30}, [first("rollout", n=1)]),
    ],
    "tembisa-hunt": [({"stop_skips": 1}, [RANDOM])],
    "tembisa-farms": [({}, [first("raider"), first("builder"), RANDOM])],
    "tembisa-memory": [({}, [first("recall", p=1), first("recall"), RANDOM])],
    "tembo": [(settings, [first("skilled")]) for settings in VARIED],
    "tembo-campaign": [({"support": 3}, [first("skilled")])],
}
# By game and `rules_version`: a digest for each case.
RULES_DIGESTS = {
    ("bumuntu", 1): ["86bb78238c3764d6", "69c2df1ca499cec7", "b312f7b6672fd11f"],
    ("tembisa-hunt", 1): ["9756c4abca341037"],
    ("tembisa-farms", 1): ["0f829f2b9fcf0ce6"],
    ("tembisa-memory", 1): ["f515229ca763b677"],
    ("tembo", 1): ["81e7bea93e2a8ddd", "c9de74a8ed9b8d67", "2c5960f3efc3bbce", "e7e48ac5ea12f4cf"],
    ("tembo-campaign", 1): ["a7166b397d6d9c51"],
}

POLICY_SETTINGS = {"tembo": VARIED, "bumuntu": [{"turn_cap": 12}], "tembisa-memory": [{"turn_cap": 60}]}
SMALL_BUDGETS = {
    "expert": {"simulations": 400, "horizon": 3, "candidates": 4},
    "ismcts": {"simulations": 4},
    "learned": {"training": 4},
    "lookahead": {"simulations": 24},
    "rollout": {"n": 1},
}
# By game and `rules_version`, then by policy and version.
POLICY_DIGESTS = {
    ("bumuntu", 1): {
        ("random", 1): "e3bbc1c7fbdfdadb",
        ("ismcts", 1): "da2fb0cc20a53dc4",
        ("greedy", 1): "401cf3462e85f604",
        ("rollout", 1): "b4b7702f8fb2155e",
        ("learned", 1): "b001cfae55edc7b8",
        ("lookahead", 1): "0a29d6da60d71962",
    },
    ("tembisa-farms", 1): {
        ("random", 1): "a204e0cf3cc1982a",
        ("ismcts", 1): "42b65be603a53095",
        ("builder", 1): "3510c91750248561",
        ("raider", 1): "258458cc3ebd85ca",
        ("learned", 1): "cbad188c5f7e8852",
        ("lookahead", 1): "b20d7b76d136660c",
    },
    ("tembisa-hunt", 1): {
        ("random", 1): "730aea9000e7fc2a",
    },
    ("tembisa-memory", 1): {
        ("random", 1): "2b4d124f6b0d60ac",
        ("ismcts", 1): "517843a7fc8d0aaa",
        ("recall", 1): "ee56a60013ac58df",
        ("learned", 1): "d52ca8e1c30e03d8",
        ("lookahead", 1): "3e3ba8170c45eb9c",
    },
    ("tembo", 1): {
        ("random", 1): "ec2a9a01b02a9779",
        ("ismcts", 1): "d1bf818e7088f5df",
        ("novice", 1): "9939c13ab271054c",
        ("skilled", 1): "e412e5f5b1b96c38",
        ("expert", 1): "37b49c79153858bd",
        ("first_game", 1): "090eab12df896229",
        ("family", 1): "500ca57b14229a27",
        ("regulars", 1): "dac529ecb7b51152",
        ("skilled", 2): "19ba69aa7a74d3ca",
        ("expert", 2): "6d5ada3e09761b3b",
        ("first_game", 2): "08468157899d2b96",
        ("family", 2): "9391c5611804b3f2",
        ("regulars", 2): "d7e587d3baef1d33",
        ("lookahead", 1): "48102f3b4943e1af",
    },
    ("tembo-campaign", 1): {
        ("random", 1): "55a405ec9cc7ba00",
        ("ismcts", 1): "fd703fc4226d2847",
        ("novice", 1): "0af23d07390e8c5c",
        ("skilled", 1): "2862f0265338cf71",
        ("expert", 1): "a4dee8b2b4309ebd",
        ("first_game", 1): "d68fc19641310bcc",
        ("family", 1): "b3b39166bf1e6206",
        ("regulars", 1): "0e86528546c6b387",
        ("skilled", 2): "8effd581cb26f882",
        ("expert", 2): "604fabf51d39a7c0",
        ("first_game", 2): "505c01618e1cec6d",
        ("family", 2): "d9784f63edf98234",
        ("regulars", 2): "4910195d582e8111",
        ("lookahead", 1): "008c7d40cd172194",
    },
}
# The digests use small budgets, so they would not notice a change to these.
DEFAULTS = {
    ("ismcts", 1): {"simulations": 200, "exploration": 0.7, "rounds": 8},
    ("expert", 1): {"simulations": 600, "horizon": 10, "candidates": 10},
    ("expert", 2): {"simulations": 600, "horizon": 10, "candidates": 10},
    ("learned", 1): {"training": None},
    ("lookahead", 1): {"simulations": 400},
    ("rollout", 1): {"n": 8},
}
RELEASED = {(game, *key) for (game, _), digests in POLICY_DIGESTS.items() for key in digests}
OFFERED = {
    (game.name, name, version)
    for game in map(builtin_game, game_names())
    for name in game.policies
    for version in range(1, game.default_version(name) + 1)
}


def short(content):
    return hashlib.sha256(content).hexdigest()[:16]


def rules_digest(game, settings, lineup):
    """Of the moves, and of the columns in the game's stored folder: adding a column changes no game."""
    match = match_of(game, **settings)
    played, stored = play(match, 40, *lineup), json.loads((STORED / f"{game}-random/run.json").read_text())["columns"]
    columns = {name: values.to_pylist() for name, values in match.columns(played.rows).items() if name in stored}
    return short(repr((played.moves.tolist(), columns)).encode())


def policy_digest(game, name, version):
    spec, games = policy(name, version=version, **SMALL_BUDGETS.get(name, {})), 1 if name in SMALL_BUDGETS else 25
    matches = (match_of(game, **settings) for settings in POLICY_SETTINGS.get(game, [{}]))
    return short(np.concatenate([play(match, games, spec, seed=2026).moves for match in matches]).astype("<i4").data)


@pytest.mark.parametrize("game", game_names())
def test_the_rules_change_only_with_their_version(game):
    key = game, builtin_game(game).rules_version
    found = [rules_digest(game, *case) for case in RULES_CASES.get(game, [({}, [RANDOM])])]
    assert key in RULES_DIGESTS, f"Add {key}: {found} to RULES_DIGESTS."
    assert found == RULES_DIGESTS[key], (
        f"{game} plays differently. If a policy's digest alone explains that, mend the policy. If the rules were meant "
        "to change, raise the game's rules_version and add digests for it. Never edit a released digest."
    )


@pytest.mark.bounds
@pytest.mark.parametrize(("game", "name", "version"), sorted(RELEASED | OFFERED))
def test_a_policy_changes_only_with_its_version(game, name, version):
    assert (game, name, version) in OFFERED, "A released version stays playable: list it in earlier_policies."
    key = game, builtin_game(game).rules_version
    found, known = policy_digest(game, name, version), POLICY_DIGESTS.get(key, {})
    advice = (
        f"Version {version} of {name} plays differently. Restore it, list it in the game's earlier_policies, and make "
        "the change in a new version. Never edit a released digest."
    )
    assert (name, version) in known, f"Add {(name, version)}: '{found}' to POLICY_DIGESTS[{key}]."
    assert found == known[name, version], advice
    if name in SMALL_BUDGETS:
        assert (name, version) in DEFAULTS, f"Add the defaults of {(name, version)} to DEFAULTS."
        defaults = builtin_game(game).policy(name, version).parameters_model().model_dump()
        assert DEFAULTS[name, version].items() <= defaults.items(), advice
