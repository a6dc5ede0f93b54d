"""One suite for the toy game and every built-in game."""

import pytest
from polars.testing import assert_frame_equal

import tembo_sim
from tembo_sim.gamekit import check_game
from tembo_sim.games import builtin_game, game_names
from tests.engine.conformance.rearranging import QUICK
from tests.engine.toy_play import TOY

# Beside its defaults, the settings under which a game hides most and asks most kinds of decision.
AWKWARD = {
    "tembo": [
        {"players": 4, "support": 3, "events": True, "reorient": True, "table_talk": False},
        {"players": 1, "journey": "A"},
    ],
    "tembisa-farms": [{"players": 2, "hand_size": 3, "turn_cap": 30}],
}
SHORTER = {"bumuntu": {"turn_cap": 24}, "tembisa-memory": {"turn_cap": 30}, "tembisa-farms": {"idle_rounds": 1}}
PERFECT_INFORMATION = {"bumuntu"}

CASES = [(name, settings) for name in game_names() for settings in [SHORTER.get(name, {}), *AWKWARD.get(name, [])]]


def test_the_toy_game_keeps_the_contract():
    check_game(TOY)


@pytest.mark.bounds
@pytest.mark.parametrize(("name", "settings"), CASES, ids=str)
def test_a_built_in_game_keeps_the_contract(name, settings):
    check_game(builtin_game(name), 2, perfect_information=name in PERFECT_INFORMATION, parameters=QUICK, **settings)


@pytest.mark.parametrize("name", game_names())
def test_rows_do_not_depend_on_workers(name):
    one, three = (tembo_sim.simulate(name, 23, policy="random", jobs=jobs) for jobs in (1, 3))
    assert_frame_equal(one, three)
    assert one["turns"].n_unique() > 1


@pytest.mark.parametrize("name", game_names())
def test_search_is_offered_wherever_there_are_decisions(name):
    assert ("ismcts" in builtin_game(name).policies) == (name != "tembisa-hunt")


@pytest.mark.parametrize("name", [name for name in game_names() if builtin_game(name).has_decisions])
def test_no_built_in_game_shows_users_its_private_records(name):
    views = builtin_game(name).views
    assert views.move_features is not None
    assert views.position_features is not None
    assert type(views).view is not type(TOY.views).view
