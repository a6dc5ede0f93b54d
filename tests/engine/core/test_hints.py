import pytest

from tembo_sim.engine.core.errors import InputError, suggest
from tests.analysis.samples import toy

KNOWN = ["rested", "start_energy", "players", "journey", "180"]


@pytest.mark.parametrize(("word", "meant"), [("jorney", "journey"), ("Player", "players"), ("energy", "start_energy")])
def test_a_near_name_is_suggested(word, meant):
    assert suggest(word, KNOWN) == f"Did you mean '{meant}'?"


@pytest.mark.parametrize("word", ["seed", "rests_left", 18])
def test_a_far_name_gets_the_choices(word):
    assert suggest(word, KNOWN).startswith("Choose from: rested")


@pytest.mark.parametrize("key", ["seed", "plays", "games"])
def test_a_key_of_the_whole_experiment_cannot_be_swept(key):
    with pytest.raises(InputError, match=f"`{key}` .*all cells"):
        toy(sweep={key: [1, 2]})
