"""Parts that do not belong in a folder."""

import shutil

import pytest

import tembo_sim
from tembo_sim.experiment.runner import run_experiment
from tests.experiment.toys import assert_same_run, snapshot, toy

pytestmark = pytest.mark.filterwarnings("ignore:.*(another run|is missing|no part of)")


def played(folder, *sizes, **keys):
    """A run with a part for each size."""
    for games in sizes:
        run_experiment(toy(games=games, **keys), folder)
    return folder


def bring_back(source, folder, pattern="*"):
    for path in source.glob(f"*s/part-{pattern}.parquet"):
        shutil.copy(path, folder / path.parent.name)


@pytest.mark.parametrize(
    ("sizes", "pattern"),
    [((20,), "*"), ((10, 25), "*"), ((10, 30), "000002-*"), ((30, 50), "000002-*"), ((10, 20, 50), "*")],
)
def test_another_run_s_parts_are_left_out_and_set_aside(tmp_path, sizes, pattern):
    clean = played(tmp_path / "clean", 30)
    folder = shutil.copytree(clean, tmp_path / "mixed")
    bring_back(played(tmp_path / "earlier", *sizes, seed=2), folder, pattern)
    files = {*snapshot(folder).values()} - {(folder / "run.json").read_bytes()}
    assert_same_run(tembo_sim.load(folder), tembo_sim.load(clean))
    assert "no part of this run" in tembo_sim.load(folder).notices[0]
    grown = run_experiment(toy(games=60), folder)
    assert_same_run(grown, run_experiment(toy(games=60), tmp_path / "whole"))
    assert grown.notices == []
    assert files < {*snapshot(folder).values()}
    bring_back(tmp_path / "earlier", folder)
    assert_same_run(tembo_sim.load(folder), grown)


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


def test_missing_moves_get_a_notice_that_lasts(tmp_path):
    shutil.rmtree(played(tmp_path, 30) / "moves")
    for results in (tembo_sim.load(tmp_path), run_experiment(toy(games=30), tmp_path)):
        assert (results.partial, len(results.notices), "is missing" in results.notices[0]) == (False, 1, True)
        assert not results.replay(0, 0).kept
