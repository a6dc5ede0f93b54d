"""A `--set` that says what a run plays anyway is no change, and nor is leaving it out again."""

import pytest

from tembo_sim import InputError
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.experiment.runner import run_experiment
from tests.experiment.toys import TOY, assert_same_run

FILES = {
    "plain": "policy: random\n",
    "variants": "policy: random\nvariants: {base: {}, far: {goal: 22}}\n",
    "swept": "sweep: {policy: [random, {name: ismcts, simulations: 2}]}\n",
    "search": "policy: {name: ismcts, simulations: 2}\n",
    "own": "policy: bot.py:bot\nvariants: {base: {}, far: {goal: 22}}\n",
}


@pytest.fixture
def run(tmp_path):
    (tmp_path / "bot.py").write_text("def bot(view, moves, pick=0):\n    return moves[pick]\n")

    def run(file, folder, *options):
        (tmp_path / "e.yaml").write_text(f"game: {TOY}\ngames: 4\n{FILES[file]}")
        return run_experiment(read_experiment(tmp_path / "e.yaml", options), tmp_path / folder, jobs=1)

    return run


@pytest.mark.parametrize(
    ("file", "option"),
    [
        *((file, "policy.version=1") for file in ("plain", "variants", "swept")),
        *((file, "mistakes=0") for file in ("plain", "swept", "own")),
        ("plain", "rounds=8"),
        ("plain", "sweep.rounds=8"),
        ("plain", "sweep.policy=random"),
        ("search", "policy.exploration=0.7"),
        ("search", "policy.rollouts=random"),
        ("own", "policy.pick=0"),
    ],
)
@pytest.mark.parametrize("at_first", [False, True])
def test_the_run_goes_on_under_its_own_labels(run, file, option, at_first):
    then, now = ([option], []) if at_first else ([], [option])
    run(file, "part", *then)
    assert_same_run(run(file, "part", "games=7", *now), run(file, "whole", "games=7", *then))


@pytest.mark.parametrize(
    ("file", "option"),
    [("variants", "mistakes=0.5"), ("swept", "mistakes=0.5"), ("plain", "sweep.rounds=7"), ("own", "policy.pick=1")],
)
@pytest.mark.parametrize("at_first", [False, True])
def test_another_value_is_still_refused(run, file, option, at_first):
    run(file, "run", *[option] * at_first)
    with pytest.raises(InputError, match="--restart"):
        run(file, "run", "games=7", *[option] * (not at_first))


def test_a_derived_setting_may_be_given_the_value_that_it_had(tmp_path):
    file = tmp_path / "e.yaml"
    file.write_text("game: tembo\ngames: 2\npolicy: random\nsettings: {players: 2}\n")
    run_experiment(read_experiment(file), tmp_path / "run", jobs=1)
    assert run_experiment(read_experiment(file, ["hand_size=3", "games=3"]), tmp_path / "run", jobs=1).games_stored == 3
    with pytest.raises(InputError, match="hand_size"):
        run_experiment(read_experiment(file, ["hand_size=4", "games=4"]), tmp_path / "run", jobs=1)
