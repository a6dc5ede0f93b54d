"""`lookahead`: its strength, its base, and the ladder, review and notes that it gives a user's game."""

import shutil

import jsonschema
import pytest
from polars.testing import assert_frame_equal

import tembo_sim
from tembo_sim import analysis
from tembo_sim.analysis.bot_trials.trials import Trial
from tembo_sim.analysis.tuning.versions import versioned_document
from tembo_sim.engine.contract.goal import Goal
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tembo_sim.experiment.authoring.json_schema import experiment_schema
from tembo_sim.experiment.reading import build_experiment, read_policy
from tembo_sim.games import builtin_game
from tembo_sim.policykit import compiled_policy
from tests.engine.kit.games import BAOBAB, EXAMPLES, FOUR_PILES, GREEDY, match_of

ON_GREEDY = {"name": "lookahead", "base": GREEDY}


def gain(game, policy, deals, goal=None, **settings):
    experiment = build_experiment({"game": game, "policy": policy["base"], "settings": settings, "seed": 5})
    with Trial(experiment, experiment.policies[0], goal) as trial:
        return trial.gain(read_policy(experiment.game, policy)[0], range(deals))


def test_it_leaves_under_six_tenths_of_greedy_s_cards():
    found = gain(FOUR_PILES, ON_GREEDY | {"minimise": "left"}, 24)
    assert found.is_clear
    assert found.after < 0.6 * found.before


def test_it_plays_for_what_it_is_told():
    found = gain(FOUR_PILES, ON_GREEDY | {"maximise": "left", "simulations": 40}, 10, Goal("left", 1))
    assert found.is_clear and found.after > 80


@pytest.mark.parametrize("wanted", ["stings", "score"])
def test_each_seat_plays_for_its_own_value(wanted):
    policy = {"name": "lookahead", "base": f"{EXAMPLES}/baobab.py:cautious", "maximise": wanted, "simulations": 100}
    found = gain(BAOBAB, policy | ({"base": "random"} if wanted == "score" else {}), 30, Goal(wanted, 1), players=3)
    assert found.is_clear


def test_with_no_evidence_it_plays_its_base_s_moves():
    policies = GREEDY, ON_GREEDY | {"simulations": 16}  # four samples cannot be clear
    assert_frame_equal(*(tembo_sim.simulate(FOUR_PILES, 10, policy=policy).drop("policy") for policy in policies))


def test_a_base_may_be_an_object_with_parameters():
    @compiled_policy(last=False)
    def stubborn(view, moves, me):
        return len(moves) - 1 if me.last else 0

    policies = [{"name": "lookahead", "simulations": 1, "base": {"name": stubborn, "last": last}} for last in (0, 1)]
    games = tembo_sim.simulate(BAOBAB, 10, policy=policies)
    assert "lookahead(base=stubborn(last=True), simulations=1)" in games["policy_0"]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"base": lambda view, moves: moves[0]}, "plain Python.*@compiled_policy"),
        ({"base": "ismcts"}, "searches"),
        ({"base": ["random", "random"]}, "base is one policy"),
        ({"minimise": "lefts"}, "Did you mean 'left'"),
        ({"minimise": "left", "maximise": "won"}, "not both"),
    ],
)
def test_what_it_refuses(given, message):
    with pytest.raises(tembo_sim.InputError, match=message):
        tembo_sim.simulate(FOUR_PILES, 1, policy={"name": "lookahead", **given})


def test_a_base_s_parameters_can_be_swept_and_fit_the_schema():
    bases = [{"name": GREEDY, "patience": patience} for patience in (1, 2)]
    experiment = build_experiment({"game": FOUR_PILES, "policy": "lookahead", "sweep": {"policy_base": bases}})
    assert [spec.base.parameters["patience"] for spec in experiment.policies] == [1, 2]
    document = {"game": "bumuntu", "policy": {"name": "lookahead", "base": {"name": "greedy", "mistakes": 0.1}}}
    jsonschema.validate(document, experiment_schema([builtin_game("bumuntu")]))


def test_bots_that_play_for_different_things_are_ranked_by_the_game_s_own():
    policies = [ON_GREEDY | {"maximise": "left"}, ON_GREEDY]
    assert build_experiment({"game": FOUR_PILES, "sweep": {"policy": policies}}).goal == Goal("left", -1)


def test_a_calibration_names_the_base_in_full(command, tmp_path):
    shutil.copytree(EXAMPLES, tmp_path, dirs_exist_ok=True)
    policy = "{name: lookahead, simulations: 1, base: {name: 'baobab.py:cautious', enough: 5}}"
    (tmp_path / "e.yaml").write_text(f"game: baobab.py:Baobab\ngames: 50\npolicy: {policy}")
    (tmp_path / "log.csv").write_text("turns\n" + "18\n20\n21\n" * 4)
    out = tmp_path / "out" / "fit.yaml"
    out.parent.mkdir()
    finished = command("calibrate", tmp_path / "e.yaml", tmp_path / "log.csv", "--measure", "turns", "--out", out)
    assert finished.status == 0
    (spec,) = build_experiment({"game": BAOBAB, "policy": str(out)}).policies
    assert spec.base.parameters == {"enough": 5}


@pytest.mark.parametrize(("game", "has_scorer"), [("tembo", True), ("tembo-campaign", False)])
def test_a_base_s_scorer_is_used_only_on_the_game_that_it_was_written_for(game, has_scorer):
    (seated,) = Lineup(match_of(builtin_game(game)), [PolicySpec("lookahead")]).seats
    assert bool(seated.policy.parameters["scorer"]["choose"][0]) == has_scorer


def test_tuning_names_the_version_of_its_base():
    document = versioned_document(build_experiment({"game": "tembo", "policy": "lookahead"}))
    assert document["policy"] == {"name": "lookahead", "version": 1, "base": {"name": "skilled", "version": 2}}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = shutil.copytree(EXAMPLES, tmp_path_factory.mktemp("own") / "study")
    policy = {"name": "lookahead", "base": f"{folder}/bot.py:greedy", "simulations": 40}
    experiment = {"game": FOUR_PILES, "games": 12, "keep_moves": 0, "policy": policy}
    return experiment, tembo_sim.run(experiment, folder / "out", progress=False)


def test_a_run_stores_its_base_and_notices_a_change_to_it(study, capsys):
    experiment, results = study
    stored = tembo_sim.load(results.folder)
    summary = stored.summary().row(0, named=True)
    assert summary["mean_left_low"] < stored.games.collect()["left"].mean() < summary["mean_left_high"]
    assert "running the Python code" not in capsys.readouterr().err
    assert stored.replay(0, 11).row["deal"] == 11
    assert "bot.py:greedy" in capsys.readouterr().err
    bot = results.folder.with_name("bot.py")
    bot.write_text(bot.read_text().replace("3.5", "4.5"))
    with pytest.raises(tembo_sim.InputError, match="have changed"):
        tembo_sim.run(experiment, results.folder, progress=False)


def test_it_gives_a_ladder(study):
    table = analysis.ladder(study[0])
    assert [label.partition("(")[0].rpartition(":")[2] for label in table["policy"]] == [
        "random",
        "greedy",
        "lookahead",
    ]
    assert table["measure"][0] == "left" and table["gain"][0] == 0 and table["gain_high"][1] < -50
    assert analysis.describe_ladder(table).startswith("From random to ")


def test_a_review_is_by_the_base_s_median_where_wins_are_rare(study):
    replay = study[1].replay(0, 0)
    table = analysis.review(replay, rollouts=40)
    assert table["policy"][0].endswith("greedy")
    bar = int(table["target"][0].removeprefix("left<="))
    assert 12 <= bar <= 22 and table["result"][0] == (replay.row["left"] <= bar)
    assert 0.1 < table["chance"][0] < 0.9
    assert f"to end with left<={bar}" in analysis.describe_review(table)
    assert_frame_equal(table, analysis.review(replay, rollouts=40, jobs=1))
    assert analysis.review(replay, policy=ON_GREEDY, rollouts=10)["policy"][0] == GREEDY
