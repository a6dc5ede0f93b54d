"""Runs and files that the first release wrote. If one of these fails, mend the code, never the stored files."""

import json
import runpy
import shutil
import sys
from pathlib import Path

import pytest

import tembo_sim
from tembo_sim.games.tembo.bots.weights import shipped_weights
from tests.experiment.toys import edit_manifest, snapshot

RELEASED = Path(__file__).parents[2] / "data" / "first-release"
MAKE = runpy.run_path(str(RELEASED / "make.py"))
EXTENDED = json.loads((RELEASED / "extended.json").read_text())


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASED, tmp_path / "copy"))


def extend(name):
    document = MAKE["extended"](MAKE["documents"]()[name])
    return tembo_sim.run(document, Path("runs", name), jobs=1, report=False, progress=False)


@pytest.mark.filterwarnings("ignore:The policy was trained")
@pytest.mark.parametrize("name", EXTENDED["digests"])
def test_more_games_and_new_cells_are_those_that_the_release_played(name):
    if name == "objects" and list(sys.version_info[:2]) != EXTENDED["python"]:
        pytest.skip("an object is known by its bytecode, which differs between versions of Python")
    stored = snapshot(Path("runs", name, "games"))
    assert MAKE["digest"](extend(name)) == EXTENDED["digests"][name]
    assert stored.items() < snapshot(Path("runs", name, "games")).items()
    assert not extend(name).partial  # now by today's fingerprints


def test_a_game_that_was_not_kept_replays_with_no_word_of_a_change():
    shutil.rmtree("runs/toy/moves")
    results = tembo_sim.load("runs/toy")
    replays = list(results.replays(results.games.collect()))
    assert [(game.kept, game.notices) for game in replays] == [(False, ())] * 3


@pytest.mark.parametrize(
    ("name", "file", "message"),
    [
        ("toy", "game.py", "the game's code has changed"),
        ("toywithviews", "game.py", "policy game.py:bold have changed"),
        ("tembisa-memory", "bots.py", "policy bots.py:Last have changed"),
        ("tembo", "trained.npz", r"policy skilled\(weights=trained.npz\) have changed"),
    ],
)
def test_a_user_s_changed_file_is_refused(name, file, message):
    Path(file).write_bytes(shipped_weights() if file.endswith(".npz") else Path(file).read_bytes() + b"# edited\n")
    with pytest.raises(tembo_sim.InputError, match=message):
        extend(name)


@pytest.mark.parametrize(
    "change", [{"rules_fingerprint": "0" * 16}, {"policy_fingerprints": {"random": "0" * 16}}], ids=["rules", "policy"]
)
def test_a_run_of_earlier_code_opens_but_is_not_extended(change):
    folder = Path("runs/tembisa-hunt")
    with edit_manifest(folder) as manifest:
        manifest.update(change)
    before = snapshot(folder)
    with pytest.raises(tembo_sim.InputError, match="played before the first release"):
        extend(folder.name)
    assert snapshot(folder) == before
    assert tembo_sim.load(folder).summary()["games"].to_list() == [1]


def test_its_tuned_file_gives_the_win_rate_that_it_promises():
    results = tembo_sim.run("tuned.yaml", "tuned", jobs=1, report=False, progress=False)
    assert 0.811 < results.summary()["win_rate"].item() < 0.906
