import json

import polars as pl
import pytest

import tembo_sim
from tembo_sim.engine.jit.compiling import Entry, _announce
from tembo_sim.experiment.execution import progress
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.experiment.runner import run_experiment
from tests.experiment.toys import KEY, TOY, memory, rows_of, toy
from tests.processes import run_arguments
from tests.toy_game import CAREFUL, Careful, Toy

TEMBO = "game: tembo\npolicy: random\ngames: 31\nkeep_moves: 2\nsweep: {journey: [1, A], support: [0, 5]}\n"


@pytest.fixture(scope="module")
def tembo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tembo")
    (folder / "small.yaml").write_text(TEMBO)
    return tembo_sim.run(folder / "small.yaml", folder / "run", report=False, progress=False)


def test_run_prints_its_table_and_writes_games_and_a_report_under_results(tmp_path, command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my toy.yaml").write_text(f"game: {TOY}\ngames: 9\nsweep: {{goal: [0, 10000]}}\n")
    finished = command("run", "my toy.yaml", "--set", "games=100")
    heading, columns, won, lost = finished.out.splitlines()
    assert (finished.status, heading) == (0, "Toy: 200 games; policy careful; players 2")
    assert " ".join(columns.split()) == "cell goal games win rate 95% interval fell_short bust mean turns"
    assert " ".join(won.split()) == "0 0 100 100.0% 96.3 to 100.0 0.0% 0.0% 8.0"
    assert " ".join(lost.split()).startswith("1 10000 100 0.0% 0.0 to 3.7")
    assert "games/s" in finished.err
    assert "<html" in (tmp_path / "results/my toy/report.html").read_text(encoding="utf-8")
    assert command("summary", "results/my toy").out == finished.out


def test_bad_input_is_refused_before_a_folder_is_made(tmp_path, command):
    (tmp_path / "bad.yaml").write_text("game: tembo\ngames: 0\n")
    finished = command("run", tmp_path / "bad.yaml", "--out", tmp_path / "run")
    assert (finished.status, "bad.yaml, line 2" in finished.err) == (2, True)
    assert not (tmp_path / "run").exists()


def test_a_failing_policy_gives_status_1_and_its_own_traceback(tmp_path, command):
    (tmp_path / "bot.py").write_text("def bot(view, moves):\n    return 1 / 0\n")
    finished = command(*run_arguments(memory(policy=f"{tmp_path}/bot.py:bot"), tmp_path / "run"), "--jobs", 1)
    assert finished.status == 1
    assert all(part in finished.err for part in ("cell 0", "deal 0", "bot.py:bot", "return 1 / 0"))


def test_a_command_says_once_that_it_compiles_though_it_starts_to_while_reading(tmp_path, command, monkeypatch):
    def read_and_compile(*arguments):
        _announce()
        return read_experiment(*arguments)

    monkeypatch.setattr("tembo_sim.experiment.reading.read_experiment", read_and_compile)
    monkeypatch.setattr(progress.ProgressBar, "advance", lambda *_: _announce())
    _, *arguments = run_arguments(toy(policy="random"), tmp_path / "run")
    assert command("check", arguments[0], "--no-time").err.count("Compiling") == 1
    assert command("run", *arguments, "--jobs", 1).err.count("Compiling") == 1


def test_notices_cautions_and_compiling_are_each_said_once(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(Careful, "cautions", lambda *_: ["It never saw this goal."])
    monkeypatch.setattr("tests.toy_game.CAREFUL", Entry(CAREFUL.function, *CAREFUL._declared))
    monkeypatch.setattr("tembo_sim.engine.jit.cache.read_checked", lambda path: None)
    run_experiment(toy(game=Toy, target_error=0.2), tmp_path / "first", progress=True)
    err = capsys.readouterr().err
    assert [err.count(words) for words in ("Note: It never saw", "Note: ", "Compiling")] == [1, 2, 1]
    run_experiment(toy(game=Toy), tmp_path / "second", progress=True)
    assert "Compiling" not in capsys.readouterr().err


def test_progress_gives_speed_and_time_left(capsys, monkeypatch):
    clock = iter([0, 5, 11, 12])
    monkeypatch.setattr(progress, "monotonic", lambda: next(clock))
    bar = progress.ProgressBar()
    for done in (1000, 6000, 12_000):
        bar.advance(done, 132_000)
    bar.close()
    assert capsys.readouterr().err.splitlines() == [
        "12,000 of 132,000 games, 1,000 games/s, 2 min left",
        "Played 11,000 games in 12 s (917 games/s).",
    ]


def test_a_competitive_summary_has_seats_and_policies(tmp_path, command):
    results = run_experiment(memory(policy=["random", "recall"]), tmp_path)
    out = command("summary", tmp_path).out
    assert f"{results.summary()['win_share_1'].item():.1%} (" in out
    assert f"{results.policy_shares()['win_share'][1]:.1%}" in out.splitlines()[-1]


def test_the_summary_as_json_and_as_a_file(tembo, command, tmp_path):
    finished = command("summary", tembo.folder, "--format", "json", "--table", tmp_path / "cells.csv")
    assert [json.loads(line) for line in finished.out.splitlines()] == tembo.summary().to_dicts()
    assert pl.read_csv(tmp_path / "cells.csv")["games"].to_list() == [31] * 4


@pytest.mark.parametrize(
    ("conditions", "wanted"),
    [
        ([], pl.lit(True)),
        (["Journey = a", "support=5"], pl.col("cell") == 3),
        (["journey=Journey 1", "won=no", "deal>=29"], (pl.col("cell") < 2) & (pl.col("deal") >= 29)),
        (["deal=30", "deal=4.0", "cell!=0"], pl.col("deal").is_in([4, 30]) & (pl.col("cell") != 0)),
    ],
)
def test_replay_prints_one_record_a_line_for_the_first_games_that_match(tembo, command, conditions, wanted):
    where = [word for condition in conditions for word in ("--where", condition)]
    finished = command("replay", tembo.folder, *where, "--limit", 4, "--format", "json")
    records, rows = [json.loads(line) for line in finished.out.splitlines()], rows_of(tembo).filter(wanted).head(4)
    assert [tuple(record["source"][name] for name in KEY) for record in records] == rows.select(KEY).rows()
    assert [record["result"]["outcome"] for record in records] == rows["outcome"].to_list()


def test_replay_as_text_has_a_line_a_move(tembo, command):
    finished = command("replay", tembo.folder)
    assert len(finished.out.splitlines()) == len(tembo.replay(0, 0).moves) + 2
    assert "1 of 124 such games" in finished.err


def test_replay_as_a_page_goes_to_standard_output_or_a_file(tembo, command, tmp_path):
    page = command("replay", tembo.folder, "--format", "html").out
    assert page.lower().startswith("<!doctype html>")
    assert command("replay", tembo.folder, "--format", "html", "--out", tmp_path / "game.html").out == ""
    assert (tmp_path / "game.html").read_text(encoding="utf-8").strip() == page.strip()


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("outcom=won", "Did you mean 'outcome'?"),
        ("outcome=starvd", "Did you mean 'starved'?"),
        ("turns=many", "turns must be a number"),
        ("won=perhaps", "won must be true or false"),
        ("outcome<3", "not a number"),
        ("won", "COLUMN=VALUE"),
        ("turns=1e30", "no game has turns=1e30"),
    ],
)
def test_a_bad_condition_gets_one_message(tembo, command, condition, message):
    finished = command("replay", tembo.folder, "--where", condition)
    assert (finished.status, finished.out, finished.err.count("\n")) == (2, "", 1)
    assert message in finished.err


@pytest.mark.parametrize("name", ["summary", "replay"])
@pytest.mark.parametrize(("manifest", "message"), [(None, "no run.json"), ("{", "damaged"), ("[]", "not written by")])
def test_a_folder_that_is_no_run_gets_one_message(tmp_path, command, name, manifest, message):
    if manifest is not None:
        (tmp_path / "run.json").write_text(manifest)
    finished = command(name, tmp_path)
    assert (finished.status, message in finished.err) == (2, True)
