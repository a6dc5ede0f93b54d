"""Parts that do not belong in a folder, in today's folders and in those of the first release."""

import shutil
import zlib
from pathlib import Path

import pyarrow.parquet as pq
import pytest

import tembo_sim
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.runner import run_experiment
from tests.experiment.toys import assert_same_run, edit_manifest, memory, snapshot, toy

RELEASED = Path(__file__).parents[2] / "data" / "first-release" / "runs"

pytestmark = pytest.mark.filterwarnings("ignore:.*(another run|is missing|no part of)")


def played(folder, *sizes, marked=True, make=toy, **keys):
    """A run with a part for each size. Without marks, it is as the first release stored it."""
    for games in sizes:
        run_experiment(make(games=games, **keys), folder)
    if not marked:
        for path in list((folder / "games").iterdir()):
            spans, table = pq.read_metadata(path).metadata[b"tembo_sim.spans"], pq.read_table(path)
            pq.write_table(table.replace_schema_metadata({"tembo_sim.spans": spans}), path)
            path.rename(path.with_name(f"{path.name[:12]}{zlib.crc32(path.read_bytes()):08x}.parquet"))
        with edit_manifest(folder) as manifest:
            del manifest["cell_ids"], manifest["unmarked_parts"]
    return folder


def bring_back(source, folder, pattern="*"):
    for path in source.glob(f"*s/part-{pattern}.parquet"):
        shutil.copy(path, folder / path.parent.name)


@pytest.mark.parametrize("marked", [True, False])
@pytest.mark.parametrize(
    ("sizes", "pattern"),
    [((20,), "*"), ((10, 25), "*"), ((10, 30), "000002-*"), ((30, 50), "000002-*"), ((10, 20, 50), "*")],
)
def test_another_run_s_parts_are_left_out_and_set_aside(tmp_path, marked, sizes, pattern):
    clean = played(tmp_path / "clean", 30, marked=marked)
    folder = shutil.copytree(clean, tmp_path / "mixed")
    bring_back(played(tmp_path / "earlier", *sizes, marked=marked, seed=2), folder, pattern)
    files = {*snapshot(folder).values()} - {(folder / "run.json").read_bytes()}
    assert_same_run(tembo_sim.load(folder), tembo_sim.load(clean))
    assert "no part of this run" in tembo_sim.load(folder).notices[0]
    grown = run_experiment(toy(games=60), folder)
    assert_same_run(grown, run_experiment(toy(games=60), tmp_path / "whole"))
    assert grown.notices == []
    assert files < {*snapshot(folder).values()}
    bring_back(tmp_path / "earlier", folder)
    assert_same_run(tembo_sim.load(folder), grown)


def test_unmarked_parts_that_cannot_be_told_apart_are_refused_until_a_restart(tmp_path):
    folder = played(tmp_path / "ours", 30, marked=False)
    bring_back(played(tmp_path / "theirs", 30, marked=False, seed=2), folder)
    for use in (lambda: tembo_sim.load(folder), lambda: run_experiment(toy(games=30), folder)):
        with pytest.raises(InputError, match="parts of another run"):
            use()
    assert run_experiment(toy(games=30), folder, restart=True).notices == []


@pytest.mark.parametrize(("sizes", "pattern"), [((30,), "*"), ((30, 50), "000002-*")])
def test_unmarked_parts_of_a_built_in_game_are_told_apart_by_playing(tmp_path, sizes, pattern):
    folder = played(tmp_path / "ours", 30, marked=False, make=memory)
    with edit_manifest(folder) as manifest:
        manifest["experiment"]["games"] = 50
    expected = tembo_sim.load(folder)
    bring_back(played(tmp_path / "theirs", *sizes, marked=False, make=memory, seed=2), folder, pattern)
    assert_same_run(tembo_sim.load(folder), expected)


def test_an_unmarked_part_that_was_written_but_not_yet_counted_is_kept(tmp_path):
    with edit_manifest(played(tmp_path, 10, 30, marked=False)) as manifest:
        manifest["progress"]["games_stored"] = 20
    assert tembo_sim.load(tmp_path).games_stored == 60


def test_a_copy_of_the_run_that_grew_another_way_is_another_run(tmp_path):
    ours = played(tmp_path / "ours", 30, sweep={"goal": [12]})
    theirs = played(shutil.copytree(ours, tmp_path / "theirs"), 30, sweep={"goal": [12, 13]})
    max((played(ours, 30, sweep={"goal": [12, 20]}) / "games").iterdir()).unlink()
    bring_back(theirs, ours)
    assert tembo_sim.load(ours).summary()["games"].to_list() == [30, 0]


def test_a_part_that_comes_back_after_its_games_were_played_again_counts_once(tmp_path):
    folder = played(tmp_path / "run", 10, 20)
    backup = shutil.copytree(folder, tmp_path / "backup")
    min((folder / "games").iterdir()).unlink()
    whole = run_experiment(toy(games=30), folder)
    bring_back(backup, folder)
    assert_same_run(tembo_sim.load(folder), whole)


@pytest.mark.parametrize("name", ["{} (conflicted copy)", "{} 2", "Copy of {}", "{}.sync-conflict-20260101"])
def test_a_renamed_copy_of_a_part_is_set_aside_and_a_user_s_own_file_is_not(tmp_path, name):
    played(tmp_path, 10)
    parts = sorted(tmp_path.glob("*s/*.parquet"))
    for part in parts:
        shutil.copy(part, part.with_stem(name.format(part.stem)))
    (tmp_path / "games/notes.txt").touch()
    played(tmp_path, 10)
    assert sorted(tmp_path.glob("*s/*.parquet")) == parts
    assert len(list(tmp_path.glob("set-aside/*/*.parquet"))) == len(parts) == 2
    assert (tmp_path / "games/notes.txt").exists()


def test_the_first_release_s_own_folder_leaves_out_a_stranger_and_a_copy(tmp_path):
    folder = shutil.copytree(RELEASED / "toy", tmp_path / "toy")
    expected, own = tembo_sim.load(RELEASED / "toy"), next((folder / "games").iterdir())
    bring_back(RELEASED / "tembisa-hunt", folder)
    shutil.copy(own, own.with_name(own.name.replace("000001", "000002")))
    shutil.copy(own, own.with_stem(f"{own.stem} (conflicted copy)"))
    (folder / "games/.DS_Store").touch()
    assert_same_run(tembo_sim.load(folder), expected)
    assert "and 2 more" in tembo_sim.load(folder).notices[0]


@pytest.mark.parametrize("marked", [True, False])
def test_missing_moves_get_a_notice_that_lasts(tmp_path, marked):
    shutil.rmtree(played(tmp_path, 30, marked=marked) / "moves")
    for results in (tembo_sim.load(tmp_path), run_experiment(toy(games=30), tmp_path)):
        assert (results.partial, len(results.notices), "is missing" in results.notices[0]) == (False, 1, True)
        assert not results.replay(0, 0).kept
