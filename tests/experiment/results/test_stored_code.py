"""Code that a folder stores runs only to play or replay, and never unannounced."""

import shutil
import zlib

import pyarrow.parquet as pq
import pytest
from polars.testing import assert_frame_equal

import tembo_sim
from tembo_sim import analysis
from tembo_sim.engine.plugins import adapters, loader
from tembo_sim.experiment.plan.serialisation import default_settings
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.report import write_report
from tembo_sim.report.page import method
from tests.experiment.toys import FIRST_RELEASE, edit_manifest, memory, toy

SAID = "Note: running the Python code of"
COMPETITIVE = """
from tembo_sim.games import builtin_game

class Mine(type(builtin_game("tembisa-memory"))):
    pass
"""


def as_the_first_release_stored_it(folder):
    for path in list((folder / "games").iterdir()):
        spans, table = pq.read_metadata(path).metadata[b"tembo_sim.spans"], pq.read_table(path)
        pq.write_table(table.replace_schema_metadata({"tembo_sim.spans": spans}), path)
        path.rename(path.with_name(f"{path.name[:12]}{zlib.crc32(path.read_bytes()):08x}.parquet"))
    with edit_manifest(folder) as manifest:
        manifest["format"] = 1
        del manifest["cell_ids"], manifest["game_facts"]


@pytest.fixture
def forbid_code(monkeypatch):
    def forbid():
        monkeypatch.setattr(loader, "load_user_game", lambda *_: pytest.fail("a stored game ran"))
        monkeypatch.setattr(adapters, "_in_file", lambda *_: pytest.fail("a stored policy ran"))

    return forbid


@pytest.mark.parametrize("described", [True, False])
def test_reading_a_user_s_game_runs_none_of_it_and_gives_the_same_answers(tmp_path, command, forbid_code, described):
    played = run_experiment(toy(games=40, plays=2, sweep={"goal": [12, 13, 14], "mistakes": [0, 1]}), tmp_path)
    questions = (lambda run: run.summary(), analysis.losses, analysis.compare, analysis.swept_knobs, analysis.luck)
    expected = [ask(played) for ask in questions]
    if not described:
        as_the_first_release_stored_it(tmp_path)
    forbid_code()
    loaded = tembo_sim.load(tmp_path)
    assert repr(loaded) == repr(played)
    for ask, table in zip(questions, expected, strict=True):
        assert_frame_equal(ask(loaded), table)
    assert default_settings(loaded.experiment.game)["rounds"] == 8
    if described:
        assert method.method(loaded.experiment) == method.method(played.experiment)
    for arguments in (["summary"], ["rank", "--where", "goal=12..13"], ["report"] if described else ["compare"]):
        done = command(arguments[0], tmp_path, *arguments[1:])
        assert (done.status, SAID in done.err) == (0, False)


@pytest.mark.parametrize("described", [True, False])
def test_a_competitive_game_with_unscored_outcomes_is_read_without_its_code(tmp_path, write, forbid_code, described):
    game = f"{write('mine.py', COMPETITIVE)}:Mine"
    played = run_experiment(memory(game=game, policy=["random", "recall"], settings={"turn_cap": 3}), tmp_path / "run")
    assert 0 < played.summary()["outcome_turn_cap"].item() < 1
    summary, shares, seats = played.summary(), played.policy_shares(), analysis.seats(played)
    if not described:
        as_the_first_release_stored_it(played.folder)
    forbid_code()
    loaded = tembo_sim.load(played.folder)
    assert_frame_equal(loaded.summary(), summary.select(loaded.summary().columns))
    assert_frame_equal(loaded.policy_shares(), shares)
    assert_frame_equal(analysis.seats(loaded), seats)
    assert "A --full report shows them" in write_report(loaded).read_text()


def test_the_first_release_s_folder_is_read_without_its_code(tmp_path, command, forbid_code):
    folder = shutil.copytree(FIRST_RELEASE / "runs/toy", tmp_path / "toy")
    forbid_code()
    outcomes = [name for name in tembo_sim.load(folder).summary().columns if name.startswith("outcome_")]
    assert outcomes == ["outcome_won", "outcome_fell_short", "outcome_bust"]
    assert command("summary", folder).out.startswith("Toy: 3 games")
    assert command("report", folder).status == 0
    assert "A --full report shows them" in (folder / "report.html").read_text()


def test_a_stored_game_says_so_once_when_it_runs(tmp_path, capsys):
    run_experiment(toy(games=200), tmp_path)
    assert SAID not in capsys.readouterr().err
    for use in (
        lambda run: [run.replay(0, 0), run.replay(1, 29)],
        lambda run: analysis.knobs(run, progress=False),
        analysis.usage,
        analysis.component_effects,
        lambda run: run.experiment.game.tables(run.experiment.cells[0].setup),
    ):
        use(tembo_sim.load(tmp_path))
        assert capsys.readouterr().err.count(SAID) == 1


@pytest.mark.parametrize("keep_moves", [0, 2])
def test_a_stored_policy_runs_only_to_play(tmp_path, write, command, capsys, forbid_code, keep_moves):
    bot = write("bot.py", "def bot(view, moves):\n    return moves[0]\n")
    experiment = memory(policy=f"{bot}:bot", games=3, keep_moves=keep_moves, settings={"turn_cap": 6})
    folder = run_experiment(experiment, tmp_path / "run", jobs=1).folder
    tembo_sim.load(folder).replay(0, 0)
    assert (SAID in capsys.readouterr().err) == (keep_moves == 0)
    forbid_code()
    assert command("report", folder).status == 0
    assert ("A --full report shows them" in (folder / "report.html").read_text()) == (keep_moves == 0)
