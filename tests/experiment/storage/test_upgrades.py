"""What happens to runs and files when a release brings version 2 of a policy, or adds to a game."""

import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from pydantic import create_model

import tembo_sim
from tembo_sim import InputError, analysis
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec, RandomPolicy
from tembo_sim.engine.lineup import policy_fingerprint
from tembo_sim.experiment.execution import remote_tasks
from tembo_sim.experiment.plan.chunks import ChunkPlayer
from tembo_sim.experiment.reading import build_experiment, read_experiment
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.experiment.training import train_policy
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.bots.policies import FIRST_POLICIES, POLICIES, Novice, Skilled, SkilledParameters
from tembo_sim.games.tembo.bots.weights import Weights, read_weights, shipped_weights
from tembo_sim.games.tembo.game import Tembo
from tembo_sim.report.page.method import method
from tests.experiment.toys import FIRST_RELEASE, edit_manifest, rows_of

SEARCH = {"name": "ismcts", "simulations": 2}
FOLLOWER = f"{FIRST_RELEASE}/bots.py:follower"
SHIPPED = read_weights(shipped_weights(1))
NEW_WEIGHTS = Weights(SHIPPED.layers, SHIPPED.training, 2).to_bytes()


class NewSkilled(Skilled):
    """Plays as the old novice, and has one more parameter."""

    parameters_model = create_model("NewParameters", __base__=SkilledParameters, daring=(float, 0.0))
    at_its_best, scorer, scores = Novice.at_its_best, Novice.scorer, Novice.scores

    def shipped_data(self):
        return NEW_WEIGHTS


def only_first_versions(patch):
    patch.setattr(Tembo, "own_policies", lambda self: POLICIES | FIRST_POLICIES)
    patch.setattr(Tembo, "earlier_policies", lambda self: {})


@pytest.fixture(autouse=True)
def first_release():
    """Each test starts with only the first versions, and `upgrade` brings second ones that are easy to tell apart."""
    with pytest.MonkeyPatch.context() as patch:
        only_first_versions(patch)
        yield patch


@pytest.fixture
def upgrade(first_release):
    def release():
        first = POLICIES | FIRST_POLICIES
        newest = first | {"skilled": NewSkilled(), "novice": RandomPolicy(), "master": Skilled()}
        earlier = {name: [first[name]] for name in ("skilled", "novice")}
        first_release.setattr(Tembo, "own_policies", lambda self: newest)
        first_release.setattr(Tembo, "earlier_policies", lambda self: earlier)

    return release


def experiment(policy="skilled", games=3, support=(4,), **keys):
    sweep = {"support": list(support)} | keys.pop("sweep", {})
    named = {} if "policy" in sweep else {"policy": policy}
    return build_experiment({"game": "tembo", "games": games, "keep_moves": 0, "sweep": sweep} | named | keys)


def run(folder, *arguments, **keys):
    return run_experiment(experiment(*arguments, **keys), folder, jobs=1)


def played(policy):
    return tembo_sim.simulate("tembo", 3, policy=policy, support=4, jobs=1).drop("policy")


def skilled(version, **parameters):
    return {"name": "skilled", "version": version, **parameters}


def test_a_new_run_takes_the_newest_and_a_named_version_plays_as_it_did(upgrade, tmp_path):
    before = {name: played(policy) for name, policy in {"skilled": "skilled", "novice": "novice", "s": SEARCH}.items()}
    upgrade()
    assert played("skilled").equals(before["novice"])
    assert played(skilled(1)).equals(before["skilled"])
    assert played(SEARCH | {"version": 1}).equals(before["s"])
    assert played(SEARCH | {"version": 1, "rollouts_version": 2}).equals(played(SEARCH))
    assert not played(SEARCH).equals(before["s"])
    assert not played(FOLLOWER).equals(played(skilled(1)))
    results = run(tmp_path)
    assert set(rows_of(results)["policy"]) == {"skilled"}
    assert method(tembo_sim.load(tmp_path).experiment)["Played by"][0].startswith("skilled, version 2 ")


@pytest.mark.parametrize("policy", ["skilled", SEARCH, FOLLOWER], ids=["itself", "rollouts", "score_by"])
def test_a_stored_run_goes_on_with_its_own_version(policy, upgrade, tmp_path):
    whole = rows_of(run(tmp_path / "whole", policy, 4, [4, 5]))
    run(tmp_path / "part", policy, 2)
    upgrade()
    assert_frame_equal(rows_of(run(tmp_path / "part", policy, 4, [4, 5])), whole)
    assert tembo_sim.load(tmp_path / "part").replay(1, 3).notices == ()
    assert not rows_of(run(tmp_path / "new", policy, 4, [4, 5])).equals(whole)


def test_a_question_about_a_folder_plays_the_folder_s_versions(upgrade, tmp_path):
    def ladder():
        return analysis.ladder(tembo_sim.load(tmp_path), rungs=["novice", "skilled"], jobs=1)

    run(tmp_path, games=20)
    before = ladder()
    upgrade()
    assert_frame_equal(ladder(), before)
    assert method(tembo_sim.load(tmp_path).experiment)["Played by"][0].startswith("skilled, version 1 ")


def test_a_worker_plays_the_version_of_the_run(upgrade, tmp_path):
    here = run(tmp_path).experiment
    moves = ChunkPlayer(here, here.cells[0]).play_game(0, 0).moves.tolist()
    upgrade()
    _, there = remote_tasks._opened(remote_tasks.Sender(tembo_sim.load(tmp_path).experiment)._pack((0,)))
    assert ChunkPlayer(there, there.cells[0]).play_game(0, 0).moves.tolist() == moves


@pytest.mark.parametrize("swept", [False, True])
@pytest.mark.parametrize(("then", "now"), [("skilled", skilled(1)), (skilled(1), "skilled")])
def test_naming_the_run_s_own_version_or_not_is_no_change(then, now, swept, upgrade, tmp_path):
    def rows(folder, policy, games):
        keys = {"sweep": {"policy": [policy], "policy_mistakes": [0.01]}} if swept else {"policy": policy}
        return rows_of(run(tmp_path / folder, games=games, **keys))

    whole, _ = rows("whole", then, 4), rows("part", then, 2)
    upgrade()
    assert_frame_equal(rows("part", now, 4), whole)


def test_a_new_version_can_join_a_sweep_of_policies(upgrade, tmp_path):
    run(tmp_path, sweep={"policy": ["skilled"]})
    upgrade()
    summary = run(tmp_path, sweep={"policy": [skilled([1, 2])]}).summary()
    assert summary["policy"].to_list() == ["skilled", "skilled(version=2)"]


@pytest.mark.parametrize(
    ("policy", "message"),
    [
        (skilled(2), "skilled was version 1 .*version 2"),
        (skilled(3), "no version 3 .*1, 2.*upgrade"),
        ({"name": "skilled", "daring": 1}, r"version 1 .*cannot play skilled\(daring=1\)"),
        (skilled(1, daring=1), "daring"),
        (skilled(0), "version"),
    ],
)
def test_another_version_is_refused(policy, message, upgrade, tmp_path):
    run(tmp_path)
    upgrade()
    with pytest.raises(InputError, match=message):
        run(tmp_path, policy)


def test_a_run_of_a_later_release_opens_and_asks_for_an_upgrade_to_go_on(upgrade, tmp_path, first_release):
    upgrade()
    run(tmp_path)
    only_first_versions(first_release)
    assert tembo_sim.load(tmp_path).summary()["games"].item() == 3
    with pytest.raises(InputError, match=r"no version 2 .* upgrade"):
        run(tmp_path, games=4)


def test_runs_whose_bots_differ_only_by_an_upgrade_are_not_compared(upgrade, tmp_path):
    old = run(tmp_path / "old")
    upgrade()
    with pytest.raises(InputError, match=r"version 1 .*version 2"):
        analysis.compare(tembo_sim.load(old.folder), run(tmp_path / "new"))
    assert len(analysis.compare(tembo_sim.load(old.folder), run(tmp_path / "named", skilled(2)))) == 1


@pytest.mark.filterwarnings("ignore:The weights file is of version 1")
@pytest.mark.parametrize("file", ["calibrated.yaml", "trained.npz"])
def test_the_first_release_s_files_play_the_version_that_they_were_fitted_to(file, upgrade):
    before = played(f"{FIRST_RELEASE}/{file}")
    upgrade()
    assert played(f"{FIRST_RELEASE}/{file}").equals(before)
    assert not played({"name": f"{FIRST_RELEASE}/{file}", "version": 2}).equals(before)


@pytest.mark.parametrize(("policy", "version"), [("skilled", 2), ("random", 2), (skilled(1), 1)])
def test_training_starts_from_the_weights_of_the_version_that_plays(policy, version, upgrade, tmp_path):
    upgrade()
    train_policy(experiment(policy), tmp_path / "new.npz", games=1, jobs=1)
    assert read_weights((tmp_path / "new.npz").read_bytes()).version == version


@pytest.mark.parametrize(("policy", "version"), [("skilled", 2), (f"{FIRST_RELEASE}/calibrated.yaml", 1)])
def test_calibrate_writes_the_version(policy, version, upgrade, tmp_path):
    upgrade()
    analysis.calibrate(experiment(policy), FIRST_RELEASE / "playtests.csv", out=tmp_path / "fitted.yaml", jobs=1)
    assert f"version: {version}\n" in (tmp_path / "fitted.yaml").read_text()


@pytest.mark.parametrize(
    ("keys", "labels"),
    [
        ({}, {"skilled(version=1)"}),
        ({"policy": ["skilled", "novice", "skilled"]}, {"skilled(version=1)", "novice(version=1)"}),
        ({"sweep": {"policy": [{"name": "skilled", "mistakes": 0.1}]}}, {"skilled(mistakes=0.1, version=1)"}),
        ({"variants": {"a": {}, "b": {"policy": "novice"}}}, {"skilled(version=1)", "novice(version=1)"}),
    ],
)
def test_tune_writes_the_version(keys, labels, tmp_path):
    document = {"game": "tembo", "games": 60, "settings": {"support": 3}} | keys
    analysis.tune(document, "50%", {"support": [4]}, tolerance="49%", out=tmp_path / "tuned.yaml", jobs=1)
    assert {spec.label for cell in read_experiment(tmp_path / "tuned.yaml").cells for spec in cell.policies} == labels


def test_an_added_parameter_changes_no_fingerprint_until_it_is_used(monkeypatch):
    def fingerprint(**parameters):
        return policy_fingerprint(builtin_game("tembo"), PolicySpec("skilled", parameters))

    before = fingerprint()
    monkeypatch.setattr(Skilled, "parameters_model", NewSkilled.parameters_model)
    assert before == fingerprint() != fingerprint(daring=1)


def test_an_added_setting_or_component_field_is_a_change_only_if_it_is_used(tmp_path):
    run(tmp_path, "random")
    with edit_manifest(tmp_path) as manifest:
        del manifest["experiment"]["default_settings"]["events"]
        del manifest["experiment"]["components"][0]["house_rules"]
    with pytest.raises(InputError, match=r"events was false .*true"):
        run(tmp_path, "random", settings={"events": True})
    with pytest.raises(InputError, match=r"components have changed \(house_rules\)"):
        run(tmp_path, "random", components={"house_rules": [{"when": "setup", "effect": "gain_token"}]})
    assert run(tmp_path, "random", 4).games_stored == 4


def test_a_stored_run_keeps_its_columns_when_the_game_gains_one(tmp_path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(Tembo, "columns", tuple(column for column in Tembo.columns if column.name != "builds"))
        earlier.setattr(Match, "row_dtype", Tembo.rules.row_dtype)  # the compiled rules still write whole rows
        columns = rows_of(run(tmp_path, "random")).columns
    assert "builds" not in columns
    assert run(tmp_path, "random", 4).games_stored == 4
    assert [pl.read_parquet(part).columns for part in (tmp_path / "games").iterdir()] == [columns] * 2
    assert list(json.loads((tmp_path / "run.json").read_text())["columns"]) == columns


def test_a_user_s_own_parameter_called_version_is_swept_alone():
    lineup = ["random", f"{FIRST_RELEASE}/game.py:bold"]
    document = {"game": f"{FIRST_RELEASE}/game.py:Toy", "policy": lineup, "sweep": {"policy_version": [0, 2.5]}}
    cells = build_experiment(document).cells
    assert [[spec.parameters for spec in cell.policies] for cell in cells] == [[{}, {"version": v}] for v in (0, 2.5)]
