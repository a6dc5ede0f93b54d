"""Runs and files that the first release wrote. If one of these fails, mend the code, never the stored files."""

import json
import runpy
import shutil
import sys
from pathlib import Path

import pytest

import tembo_sim
from tembo_sim import analysis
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
        ("toy", "game.py", "the game's code"),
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


@pytest.mark.filterwarnings("ignore:Version 1 of the bot was not trained", "ignore:This run began without")
def test_a_run_with_house_rules_replays_and_is_extended_without_counting_them():
    folder, file = Path("house-rules/run"), Path("house-rules/experiment.yaml")
    stored = tembo_sim.load(folder)
    assert [game.notices for game in stored.replays(stored.games.collect())] == [()] * 6
    with pytest.raises(tembo_sim.InputError, match="no game has a value for fired_house_rule_1"):
        analysis.pooled(stored, measure="fired_house_rule_1")
    file.write_text(file.read_text().replace("games: 3", "games: 6"))
    rows = tembo_sim.run(file, folder, jobs=1, progress=False).games.sort("cell", "deal").collect()
    assert rows.write_csv() == Path("house-rules/extended.csv").read_text()
    assert "This run began without fired_house_rule_1, " in (folder / "report.html").read_text(encoding="utf-8")
