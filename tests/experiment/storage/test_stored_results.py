"""Folders written by earlier versions. If one no longer opens or replays, mend the code, not the folder."""

import json
import shutil

import polars as pl
import pyarrow.parquet as pq
import pytest

import tembo_sim
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.experiment.storage.manifest import FORMAT
from tembo_sim.games import game_names
from tests.experiment.storage.make_stored_results import STORED
from tests.experiment.toys import edit_manifest, memory
from tests.processes import run_arguments

FOLDERS = sorted(STORED.glob("format-*/*"))


def test_every_game_has_a_folder_in_todays_format():
    assert set(game_names()) <= {folder.name for folder in (STORED / f"format-{FORMAT}").iterdir()}


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: f"{folder.parent.name}/{folder.name}")
def test_a_stored_folder_opens_and_its_kept_moves_replay(folder):
    results = tembo_sim.load(folder)
    assert not results.partial
    then = json.loads((folder / "summary.json").read_text())
    for old, new in zip(then, results.summary().to_dicts(), strict=True):
        assert {name: new[name] for name in old} == pytest.approx(old)
    replays = list(results.replays(results.kept()))
    assert len(replays) >= 4
    assert all(game.kept and game.positions()[-1].row()["outcome"] == game.row["outcome"] for game in replays)


@pytest.mark.parametrize("kind", ["games", "moves"])
def test_files_written_today_can_be_read_together_with_stored_ones(kind, tmp_path):
    folder = STORED / f"format-{FORMAT}" / "tembisa-memory"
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
