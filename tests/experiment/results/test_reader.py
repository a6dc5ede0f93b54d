import json

import duckdb
import pandas as pd
import polars as pl
import pytest
from scipy.stats import binomtest

import tembo_sim
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.experiment.storage import writer
from tembo_sim.experiment.storage.parquet_files import list_files, write_part
from tests.experiment.toys import KEY, edit_manifest, memory, rows_of, toy
from tests.facts import says
from tests.toy_game import Toy


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "goal=3 [é]"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(writer, "MAX_PART_BYTES", 1)
        run_experiment(toy(policy="random", keep_moves=5, seed=2**63 - 1), folder)
    return tembo_sim.load(str(folder))


def test_polars_pandas_and_duckdb_open_the_games_folder_as_it_is(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "MAX_PART_BYTES", 1)
    expected = rows_of(run_experiment(memory(sweep={"go_again": [True, False], "mistakes": [0, 1]}), tmp_path))
    games = tmp_path / "games"
    assert len(list(games.iterdir())) > 1
    assert pl.read_parquet(games).sort(KEY).equals(expected)
    assert list(pd.read_parquet(games).columns) == expected.columns
    assert duckdb.execute("select count(*) from read_parquet(?)", [f"{games}/*.parquet"]).fetchone() == (404,)
    assert set(expected.dtypes) == {pl.Int32, pl.Int64, pl.Float64, pl.Boolean, pl.String}


def test_to_pandas_is_in_key_order(results):
    assert results.to_pandas()[["cell", "deal"]].to_numpy().tolist() == [[c, d] for c in (0, 1) for d in range(211)]


def test_the_experiment_comes_back_from_run_json(tmp_path):
    document = {"game": "tembo", "policy": "random", "games": 2, "components": {"cards": {"drop": [17]}}}
    experiment = build_experiment(document | {"pin": {"deal": 4}, "sweep": {"start_energy": [None, 5]}})
    run_experiment(experiment, tmp_path)
    loaded = tembo_sim.load(tmp_path)
    assert loaded.experiment.cells == experiment.cells
    assert rows_of(loaded)["start_energy"].to_list() == [None, None, 5, 5]
    assert loaded.replay(1, 1).kept


def test_a_stored_run_keeps_the_defaults_that_it_was_played_with(tmp_path):
    run_experiment(toy(), tmp_path)
    with edit_manifest(tmp_path) as manifest:
        manifest["experiment"]["default_settings"]["rounds"] = 9
    assert tembo_sim.load(tmp_path).experiment.cells[0].setup.settings.rounds == 9


def test_the_summary_has_wilson_intervals_and_outcome_shares(results):
    for row in results.summary().to_dicts():
        games = rows_of(results).filter(cell=row["cell"])
        interval = binomtest(games["won"].sum(), 211).proportion_ci(method="wilson")
        assert (row["games"], row["goal"], row["partial"]) == (211, games["goal"][0], False)
        assert (row["win_rate_low"], row["win_rate_high"]) == pytest.approx(interval)
        assert row["win_rate"] == pytest.approx(games["won"].mean())
        assert row["outcome_bust"] == pytest.approx((games["outcome"] == "bust").mean())
        assert row["mean_turns"] == pytest.approx(games["turns"].mean())


def test_playing_the_same_game_again_does_not_narrow_an_interval(tmp_path):
    once, often = (run_experiment(toy(plays=plays), tmp_path / str(plays)).summary() for plays in (1, 6))
    assert often["games"].to_list() == [6 * 211] * 2
    assert often["win_rate_low"].to_list() == pytest.approx(once["win_rate_low"].to_list())


def test_seat_shares_meet_the_exact_value_and_absent_seats_are_null(tmp_path):
    experiment = memory(games=4000, sweep={"players": [2, 3]})
    two, three = run_experiment(experiment, tmp_path).summary().to_dicts()
    assert two["win_share_0_low"] < 55 / 76 < two["win_share_0_high"]
    assert two["win_share_2"] is None
    assert sum(three[f"win_share_{seat}"] for seat in range(3)) == pytest.approx(1)


def test_games_without_a_winner_are_left_out_of_win_shares(tmp_path):
    capped, never_finished = run_experiment(memory(sweep={"turn_cap": [3, 1]}), tmp_path).summary().to_dicts()
    assert 0.1 < capped["outcome_turn_cap"] < 0.9
    assert capped["win_share_0"] + capped["win_share_1"] == pytest.approx(1)
    assert (never_finished["outcome_turn_cap"], never_finished["win_share_0"]) == (1, None)


def test_rotation_cancels_the_seats_edge_between_like_policies(tmp_path):
    results = run_experiment(memory(policy=["random", {"name": "recall", "p": 0}], games=40_000), tmp_path)
    assert results.summary()["win_share_0_low"].item() > 0.65
    for row in results.policy_shares().to_dicts():
        half_width = row["win_share_high"] - row["win_share"]
        assert abs(row["win_share"] - 0.5) < 2 * half_width < 0.01  # a 95% interval would fail one seed in twenty
        assert row["fair_share"] == 0.5


def test_a_policys_share_is_that_of_one_of_its_seats(tmp_path):
    results = run_experiment(memory(policy=["random", "recall", "random"], settings={"players": 3}), tmp_path)
    shares = results.policy_shares()
    assert shares.select("seated", "seats").rows() == [("random", 2), ("recall", 1)]
    assert (shares["win_share"] * shares["seats"]).sum() == pytest.approx(1)


def test_moves_are_kept_for_the_first_deals_and_the_first_games_of_each_outcome(results):
    rows = rows_of(results)
    wanted = pl.concat([rows.filter(pl.col("deal") < 5), rows.group_by("cell", "outcome").head(3).select(rows.columns)])
    assert results.kept().equals(wanted.select(*KEY, "outcome").unique().sort(KEY))


@pytest.mark.parametrize(("keep_moves", "kept"), [("all", 422), (0, 0)])
def test_all_moves_or_none_can_be_kept(tmp_path, keep_moves, kept):
    results = run_experiment(toy(keep_moves=keep_moves), tmp_path)
    assert len(results.kept()) == kept
    assert results.replay(1, 210).kept is bool(kept)


def test_every_game_replays_whether_kept_or_not(tmp_path):
    results = run_experiment(memory(policy=["random", "recall"], games=15, plays=2, keep_moves=4), tmp_path)
    replays = list(tembo_sim.load(tmp_path).replays(rows_of(results)))
    assert [dict(game.row) for game in replays] == rows_of(results).to_dicts()
    assert {game.kept for game in replays} == {True, False}
    assert all(game.positions()[-1].over and not game.notices for game in replays)


def test_a_changed_policy_is_mentioned_only_where_it_is_used(tmp_path):
    run_experiment(toy(), tmp_path)
    with edit_manifest(tmp_path) as manifest:
        manifest["policy_fingerprints"]["careful"] = "older"
    assert tembo_sim.load(tmp_path).replay(0, 0).notices == ()
    (notice,) = tembo_sim.load(tmp_path).replay(0, 210).notices
    assert says(notice, "careful ... changed")


@pytest.mark.parametrize("deal", [0, 210])
def test_a_replay_is_checked_against_its_row(tmp_path, deal):
    results = run_experiment(toy(), tmp_path)
    (part,) = list_files(tmp_path).parts
    assert results.replay(0, deal).kept == (deal == 0)
    wrong = rows_of(results).with_columns(pl.col("points") + 1)
    part.games.unlink()
    (tmp_path / ".work/staging").mkdir()
    moves = pl.read_parquet(part.moves).to_arrow()
    ids = json.loads((tmp_path / "run.json").read_text())["cell_ids"]
    write_part(tmp_path, part.number, part.spans, ids, wrong.to_arrow(), moves)
    with pytest.raises(InputError, match=r"not replay .*points was \d+"):
        tembo_sim.load(tmp_path).replay(0, deal)


def test_a_users_policy_replays_from_the_stored_copy(tmp_path):
    (tmp_path / "bot.py").write_text("def last(view, moves):\n    return moves[-1]\n")
    run_experiment(memory(policy=[f"{tmp_path}/bot.py:last", "random"], games=30), tmp_path / "run", jobs=1)
    (tmp_path / "bot.py").unlink()
    assert not tembo_sim.load(tmp_path / "run").replay(0, 29).kept


def test_objects_are_not_stored_and_the_message_says_so(tmp_path):
    run_experiment(memory(policy=[lambda view, moves: moves[0], "random"], games=30), tmp_path / "policy", jobs=1)
    assert tembo_sim.load(tmp_path / "policy").replay(0, 0).kept
    with pytest.raises(InputError, match="was a Python object"):
        tembo_sim.load(tmp_path / "policy").replay(0, 29)
    assert len(run_experiment(toy(game=Toy), tmp_path / "game").summary()) == 2
    assert len(tembo_sim.load(tmp_path / "game").to_pandas()) == 422
    with pytest.raises(InputError, match="Put it in a file"):
        tembo_sim.load(tmp_path / "game").summary()


def test_a_game_that_was_not_played_is_named(results):
    with pytest.raises(InputError, match=r"no game .*cell 0.*deal 211.*play 0"):
        results.replay(0, 211)


def test_run_json_says_what_was_played_and_how_far(results):
    manifest = json.loads((results.folder / "run.json").read_text())
    assert (manifest["format"], manifest["package_version"]) == (2, tembo_sim.__version__)
    assert manifest["progress"] == {"finished": True, "games_stored": 422, "games_planned": 422, "target_met": {}}
    assert list(manifest["policy_fingerprints"]) == ["random"]
    assert manifest["experiment"]["seed"] == 2**63 - 1
