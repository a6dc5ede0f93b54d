"""`train` on users' own policies, and `init --game new`."""

import pytest

from tembo_sim.analysis.bot_trials.policy_fit import Dial, fit_policy
from tembo_sim.engine.contract.goal import Goal
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import build_experiment, read_experiment
from tembo_sim.policykit import compiled_policy
from tests.engine.kit.games import BAOBAB, EXAMPLES
from tests.engine.plugins import bots
from tests.engine.toy_play import TOY
from tests.facts import says

CAREFUL = """from tembo_sim.policykit import compiled_policy

@compiled_policy(thrift=2.0)
def careful(view, moves, me):
    best, least = 0, 1000.0
    for index, move in enumerate(moves):
        cost = max(0, view.heat - move.card) + me.thrift * max(0, move.card - view.heat)
        if cost < least:
            best, least = index, cost
    return best
"""


@pytest.fixture
def starter(command, tmp_path):
    assert command("init", tmp_path / "my game", "--game", "new").status == 0
    return tmp_path / "my game" / "experiment.yaml"


@pytest.fixture
def new_game(starter):
    starter.with_name("bot.py").write_text(CAREFUL)
    starter.write_text(starter.read_text().replace("policy: learned", "policy: bot.py:careful"))
    return starter


def test_the_new_game_is_played_with_no_bot_file(command, starter, tmp_path):
    finished = command("run", starter, "--out", tmp_path / "out", "--no-report")
    assert (finished.status, "Dry Season: 12,000 games" in finished.out, "Note" in finished.err) == (0, True, False)


def test_a_bot_for_the_new_game_is_fitted(command, new_game, tmp_path):
    finished = command("train", new_game, "--games", 40_000, "--out", tmp_path / "fitted.yaml")
    assert says(finished.out, "fresh games ... win rate")
    (spec,) = read_experiment(new_game, [f"policy={tmp_path / 'fitted.yaml'}"]).policies
    assert spec.name.endswith("bot.py:careful") and spec.parameters["thrift"] < 1


def test_nothing_is_written_without_a_clear_gain(command, new_game):
    finished = command("train", new_game, "--games", 2000, "--vary", "thrift=2..2.001")
    assert (finished.status, "no clear gain" in finished.out) == (0, True)
    assert not list(new_game.parent.glob("*trained*"))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--vary", "thrifty"], "Did you mean 'thrift'?"),
        (["--vary", "thrift=3..5"], "starts at 2.0"),
        (["--vary", "thrift=5..3"], "lower end first"),
        (["--minimise", "watter"], "Did you mean 'water'?"),
        (["--minimise", "water", "--maximise", "won"], "not both"),
        (["--set", "policy=random"], "nothing to train"),
        (["--out", "weights.txt"], "the ending .yaml"),
    ],
)
def test_what_train_refuses(command, new_game, options, message):
    finished = command("train", new_game, *options)
    assert (finished.status, message in finished.err) == (2, True)


def test_a_whole_number_is_fitted_against_the_first_policy():
    policy = {"name": "lookahead", "base": {"name": f"{EXAMPLES}/baobab.py:cautious", "enough": 3}}
    fitted = fit_policy(build_experiment({"game": BAOBAB, "policy": policy}), games=100_000)
    assert fitted.spec.parameters["enough"] in range(7, 14)
    assert fitted.gain.is_clear and fitted.gain.before == pytest.approx(0.5)


@pytest.mark.parametrize(("low", "high"), [(2.0, 2.001), (1000.0, 1001.0), (1e-9, 2e-9), (-5e6, 5e6)])
def test_a_range_of_any_width_has_fine_steps(low, high):
    values = [Dial("x", low, low, high, True).value(steps / 10) for steps in range(41)]
    assert [(value - low) / (high - low) for value in values] == pytest.approx([n / 40 for n in range(41)], abs=0.002)


def test_a_whole_default_in_a_narrow_range_takes_fractions():
    def pushy(view, moves, x=0):
        return moves[min(int(sum(view.basket) > 25 - 100 * (x - 0.5) ** 2), len(moves) - 1)]

    experiment = build_experiment({"game": BAOBAB, "policy": pushy})
    assert 0 < fit_policy(experiment, Goal("turns", -1), ["x=0..1"], games=400, jobs=1).spec.parameters["x"] < 1


@pytest.mark.parametrize("limits", ["0..1", "0.5..3.5"])
def test_a_narrow_range_is_refused_for_a_number_that_must_be_whole(limits):
    @compiled_policy(x=1)
    def bot(view, moves, me):
        return 0

    with pytest.raises(InputError, match=r"x=1\.0"):
        fit_policy(build_experiment({"game": BAOBAB, "policy": bot}), vary=[f"x={limits}"])


def test_several_numbers_find_a_known_best():
    @compiled_policy(x=1.0, y=-4.0, is_kept=True)
    def pushy(view, moves, me):
        """The nearer it is to (3, -2), the longer it picks."""
        return int(sum(view.basket) > 25 - 2 * ((me.x - 3) ** 2 + (me.y + 2) ** 2))

    fitted = fit_policy(build_experiment({"game": BAOBAB, "policy": pushy}), Goal("turns", -1), games=20_000)
    assert fitted.spec.parameters == pytest.approx({"x": 3, "y": -2}, abs=0.75)
    assert fitted.gain.is_clear and fitted.gain.high < 0


def test_a_field_that_the_bot_writes_is_its_memory_and_is_fitted_only_if_named():
    experiment = build_experiment({"game": TOY, "policy": bots.compiled})
    for vary, fitted in (((), ["goal"]), (["gambles_left"], ["gambles_left"])):
        assert [dial.name for dial in fit_policy(experiment, vary=vary, games=200, jobs=1).dials] == fitted
