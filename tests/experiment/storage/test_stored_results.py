"""What each release stored must open whole. If one of these fails, mend the code, never the stored files."""

import json
import shutil
from pathlib import Path

import polars as pl
import pyarrow.parquet as pq
import pytest

import tembo_sim
from tembo_sim import InputError, analysis
from tembo_sim.analysis.core.selection import narrowed
from tembo_sim.engine.lineup import policy_version
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.results.stored_game import playable
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.experiment.storage.manifest import FORMAT
from tembo_sim.report import write_report
from tests.experiment.toys import FIRST_RELEASE, SECOND_RELEASE, edit_manifest, memory, toy
from tests.processes import run_arguments

FOLDERS = [folder for release in (FIRST_RELEASE, SECOND_RELEASE) for folder in sorted(release.glob("runs/*"))]
WITH_RECORDS = [folder for folder in FOLDERS if (folder / "record.jsonl").exists()]

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # notes on the bots' training


def name_of(folder):
    return f"{folder.parents[1].name}/{folder.name}"


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.mark.parametrize("folder", FOLDERS, ids=name_of)
def test_its_rows_summary_and_kept_moves_are_whole(folder, monkeypatch):
    monkeypatch.chdir(folder.parents[1])
    results = tembo_sim.load(folder)
    assert results.notices == []
    rows, stored = (
        table.sort("cell", "deal", "play") for table in (results.games.collect(), pl.read_parquet(folder / "games"))
    )
    assert rows.equals(stored) != (folder.name == "four-landmarks")  # whose near misses are mended as they are read
    then = json.loads((folder / "summary.json").read_text())
    for old, new in zip(then, results.summary().to_dicts(), strict=True):
        assert {name: new[name] for name in old} == pytest.approx(old)
    replays = list(results.replays(results.kept()))  # each is checked against its row
    assert {(game.kept, game.notices) for game in replays} == {(True, ())}


@pytest.mark.parametrize(
    "folder",
    [
        *(FIRST_RELEASE / "runs" / name for name in ("house-rules", "toy")),
        *(SECOND_RELEASE / "runs" / name for name in ("house-rules", "simple-game")),
    ],
    ids=name_of,
)
def test_its_report_is_written(folder, tmp_path):
    results = tembo_sim.load(shutil.copytree(folder, tmp_path / "copy"))
    assert results.experiment.game.title in write_report(results).read_text(encoding="utf-8")


@pytest.mark.parametrize("folder", WITH_RECORDS, ids=name_of)
def test_its_record_has_the_moves_of_its_game(folder, monkeypatch):
    monkeypatch.chdir(folder.parents[1])
    results, key = tembo_sim.load(folder), json.loads((folder / "record.jsonl").read_text())["source"]
    experiment = playable(results.experiment)
    (recorded,) = tembo_sim.read_records(
        folder / "record.jsonl", narrowed(experiment, experiment.cells[key["cell"]].labels)
    )
    assert recorded.moves == results.replay(key["cell"], key["deal"]).moves


@pytest.mark.parametrize(("release", "version"), [(FIRST_RELEASE, 1), (SECOND_RELEASE, 2)], ids=["first", "second"])
@pytest.mark.parametrize("file", ["calibrated.yaml", "trained.npz"])
def test_its_calibration_and_weights_play_as_the_version_that_they_were_made_for(release, version, file):
    experiment = build_experiment({"game": "tembo", "policy": file}, release)
    assert policy_version(experiment.game, experiment.policies[0]) == version
    own, shipped = (
        tembo_sim.simulate("tembo", 6, policy=policy, jobs=1).drop("policy")
        for policy in (str(release / file), {"name": "skilled", "version": version})
    )
    assert not own.equals(shipped)


def test_its_lookahead_still_builds_on_random(tmp_path):
    folder = shutil.copytree(SECOND_RELEASE / "runs/simple-game", tmp_path / "copy")
    (spec,) = tembo_sim.load(folder).experiment.policies
    assert (spec.label, spec.base.label) == ("lookahead(simulations=12)", "random")


def test_a_tuned_file_gives_the_win_rate_that_it_promises(tmp_path):
    results = tembo_sim.run(FIRST_RELEASE / "tuned.yaml", tmp_path, jobs=1, report=False, progress=False)
    assert 0.811 < results.summary()["win_rate"].item() < 0.906


def test_a_game_that_was_not_kept_replays_only_if_today_s_bot_gives_its_row(tmp_path):
    folder = shutil.copytree(FIRST_RELEASE / "runs/tembisa-memory-random", tmp_path / "copy")
    shutil.rmtree(folder / "moves")
    results = tembo_sim.load(folder)
    assert "is missing" in results.notices[0]
    assert {game.kept for game in results.replays(results.games.collect())} == {False}
    with edit_manifest(folder) as manifest:
        manifest["experiment"]["policies"][0]["name"] = "recall"
    with pytest.raises(InputError, match=r"played by tembo-sim 0\.1\.0"):
        list(tembo_sim.load(folder).replays(results.games.collect()))


@pytest.mark.parametrize("stored", [FIRST_RELEASE / "runs/toy", SECOND_RELEASE / "runs/own-bot"], ids=name_of)
def test_it_is_not_extended_or_compared_with_a_new_run_but_can_be_restarted(stored, tmp_path, monkeypatch):
    monkeypatch.chdir(stored.parents[1])
    folder = shutil.copytree(stored, tmp_path / "old")
    old, before = tembo_sim.load(folder), everything_in(folder)
    same = build_experiment(old.experiment.document)
    with pytest.raises(InputError, match=r"played by tembo-sim 0\.[12]\.0.*--out.*--restart"):
        run_experiment(same, folder, jobs=1)
    assert everything_in(folder) == before
    with pytest.raises(InputError, match="this release"):
        analysis.compare(old, run_experiment(same, tmp_path / "new", jobs=1))
    assert len(analysis.compare(old, tembo_sim.load(stored))) > 0
    again = run_experiment(same, folder, jobs=1, restart=True)
    assert (again.games_stored, again.notices) == (old.games_stored, [])
    assert json.loads((folder / "run.json").read_text())["format"] == FORMAT


def test_a_folder_with_another_run_s_unmarked_part_is_refused_by_that_file_s_name(tmp_path):
    folder = shutil.copytree(FIRST_RELEASE / "runs/toy", tmp_path / "toy")
    (own,), (other,) = folder.glob("games/*"), FIRST_RELEASE.glob("runs/tembisa-hunt/games/*")
    for source, name in ((other, other.name), (own, own.name.replace("000001", "000002"))):
        stray = Path(shutil.copy(source, folder / "games" / name))
        with pytest.raises(InputError, match=f"more than one run.*{name}"):
            tembo_sim.load(folder)
        stray.unlink()
    shutil.copy(other, folder / "games")
    assert run_experiment(toy(games=3), folder, restart=True).games_stored == 6


def test_an_unmarked_part_that_was_written_but_not_yet_counted_is_kept(tmp_path):
    folder = shutil.copytree(FIRST_RELEASE / "runs/toy", tmp_path / "toy")
    with edit_manifest(folder) as manifest:
        manifest["progress"]["games_stored"] = 0
    assert tembo_sim.load(folder).games_stored == 3


@pytest.mark.parametrize("key", ["experiment", "progress", "columns", "package_version"])
def test_a_damaged_manifest_of_format_1_gets_one_message(tmp_path, command, key):
    folder = shutil.copytree(FIRST_RELEASE / "runs/toy", tmp_path / "toy")
    with edit_manifest(folder) as manifest:
        del manifest[key]
    done = command("summary", folder)
    assert (done.status, "damaged" in done.err, key in done.err) == (2, True, True)


@pytest.mark.parametrize("kind", ["games", "moves"])
def test_files_written_today_can_be_read_together_with_stored_ones(kind, tmp_path):
    folder = FIRST_RELEASE / "runs/tembisa-memory-random"
    run_experiment(tembo_sim.load(folder).experiment, tmp_path, jobs=1)
    old, new = (sorted((each / kind).iterdir()) for each in (folder, tmp_path))
    assert pq.read_schema(new[0]) == pq.read_schema(old[0])
    assert pl.read_parquet(old + new).equals(pl.concat(map(pl.read_parquet, old + new)))


def test_an_experiment_file_given_for_its_results_gets_the_folder_s_name(tmp_path, command):
    (tmp_path / "doubles.yaml").write_text("game: tembo\n")
    finished = command("summary", tmp_path / "doubles.yaml")
    assert (finished.status, "results/doubles" in finished.err) == (2, True)


def test_a_newer_format_gets_a_clear_message_and_is_not_overwritten(tmp_path, command):
    folder = shutil.copytree(FOLDERS[0], tmp_path / "newer")
    with edit_manifest(folder) as manifest:
        manifest.update(format=FORMAT + 1, package_version="9.0", experiment="laid out otherwise")
    for arguments in (["summary", folder], [*run_arguments(memory(), folder), "--restart"]):
        finished = command(*arguments)
        assert finished.status == 2
        assert f"format {FORMAT + 1}, written by tembo-sim 9.0" in finished.err
        assert "upgrade" in finished.err
