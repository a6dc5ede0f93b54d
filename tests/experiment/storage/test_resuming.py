import shutil
from pathlib import Path

import pytest

import tembo_sim
from tembo_sim.engine.core.errors import InputError, PolicyError
from tembo_sim.experiment.execution import scheduler
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.execution.progress import Monitor
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.experiment.storage import whole_files, writer
from tests.experiment.toys import TOY, assert_same_run, edit_manifest, memory, rows_of, snapshot, toy
from tests.facts import says


class Listener(Monitor):
    """Counts the games played, and presses Ctrl-C after `patience` of them."""

    def __init__(self, patience=float("inf")):
        self.patience, self.counts, self.notices = patience, [], []

    @property
    def played(self):
        return self.counts[-1] - self.counts[0] if self.counts else 0

    def notice(self, text):
        self.notices.append(text)

    def advance(self, done, planned):
        self.counts.append(done)
        if self.played >= self.patience:
            raise KeyboardInterrupt


@pytest.fixture
def many_parts(monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_TASK_GAMES", 100)
    monkeypatch.setattr(writer, "MAX_PART_BYTES", 1)


def resumed(experiment, folder):
    listener = Listener()
    return run_experiment(experiment, folder, progress=listener), listener


def test_a_finished_run_plays_nothing_more(tmp_path):
    run_experiment(toy(), tmp_path)
    before = snapshot(tmp_path)
    assert resumed(toy(), tmp_path)[1].played == 0
    assert snapshot(tmp_path) == before


def test_raising_games_plays_only_what_is_missing(tmp_path):
    run_experiment(toy(games=7), tmp_path / "grown")
    grown, listener = resumed(toy(games=300, description="more"), tmp_path / "grown")
    assert listener.played == 2 * 293
    assert_same_run(grown, run_experiment(toy(games=300), tmp_path / "whole"))


def test_a_grown_sweep_keeps_its_cell_numbers_and_appends_the_new_ones(tmp_path):
    run_experiment(toy(sweep={"goal": [20], "mistakes": [0, 1]}), tmp_path / "grown")
    wider = toy(sweep={"mistakes": [0, 0.5, 1], "goal": [12, 20]})
    assert resumed(wider, tmp_path / "grown")[1].played == 4 * 211
    grown, whole = tembo_sim.load(tmp_path / "grown"), run_experiment(wider, tmp_path / "whole")
    cells = grown.summary().select("goal", "policy_mistakes").rows()
    assert cells == [(20, 0), (20, 1), (12, 0), (12, 0.5), (20, 0.5), (12, 1)]
    columns = sorted(set(rows_of(whole).columns) - {"cell"})
    assert rows_of(grown).select(columns).sort(columns).equals(rows_of(whole).select(columns).sort(columns))
    assert grown.replay(1, 210).row["policy_mistakes"] == 1


@pytest.mark.parametrize(
    "make",
    [lambda **keys: toy(policy="random", plays=3, **keys), lambda **keys: memory(policy=["random", "recall"], **keys)],
)
def test_a_run_with_a_target_resumes_and_narrows_to_the_rows_of_an_unbroken_one(tmp_path, many_parts, make):
    run_experiment(make(games=110, target_error="6%"), tmp_path / "broken")
    final = make(games=5000, target_error="4%")
    for _ in range(3):
        with pytest.raises(KeyboardInterrupt):
            run_experiment(final, tmp_path / "broken", progress=Listener(patience=40))
    assert None in tembo_sim.load(tmp_path / "broken").summary()["stopped_by"].to_list()
    min((tmp_path / "broken/games").iterdir()).unlink()
    assert_same_run(run_experiment(final, tmp_path / "broken"), run_experiment(final, tmp_path / "whole"))
    assert resumed(final, tmp_path / "broken")[1].played == 0


def test_an_interrupt_stores_every_finished_chunk_and_games_can_then_be_lowered(tmp_path):
    listener = Listener(patience=1)
    with pytest.raises(KeyboardInterrupt):
        run_experiment(toy(games=10**8), tmp_path, jobs=1, progress=listener)
    partial = tembo_sim.load(tmp_path)
    assert partial.games_stored == listener.played
    assert partial.summary().select("games", "partial").rows() == [(listener.played, True), (0, True)]
    assert not run_experiment(toy(games=max(211, listener.played)), tmp_path).partial


@pytest.mark.parametrize("kind", ["games", "moves"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: b"", lambda data: data[:30] + b"??" + data[32:]]
)
def test_a_damaged_file_is_noticed_and_played_again(tmp_path, many_parts, kind, damage):
    whole = run_experiment(toy(), tmp_path / "whole")
    folder = shutil.copytree(whole.folder, tmp_path / "damaged")
    victim = min((folder / kind).iterdir())
    victim.write_bytes(damage(victim.read_bytes()))
    damaged = tembo_sim.load(folder)
    lost = 422 - len(rows_of(damaged))
    assert damaged.partial
    assert victim.name in damaged.notices[0]
    mended, listener = resumed(toy(), folder)
    assert listener.played == lost > 0
    assert "played again" in listener.notices[0]
    assert_same_run(mended, whole)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "seed was 1 and is now 2"),
        ({"plays": 2}, "plays was 1 and is now 2"),
        ({"keep_moves": "all"}, 'keep_moves was 20 and is now "all"'),
        ({"games": 210}, "games ... 210 ... played 211"),
        ({"target_error": "5%"}, 'target_error was not set and is now "5%"'),
        ({"settings": {"rounds": 9}}, "rounds was 8 and is now 9"),
        ({"policy": "random"}, 'policy was "careful" and is now "random"'),
        ({"policy": {"name": "careful", "mistakes": 0.1}}, '"mistakes": 0.1'),
        ({"sweep": {"goal": [12, 21]}}, "cell 1 (goal=20) ... no longer"),
        ({"sweep": {"goal": [12, 20], "rounds": [8, 9]}}, "what is swept was"),
        ({"pin": {"deal": 3}}, "the pinned position has changed"),
        ({"game": "tembisa-memory", "sweep": {"players": [2]}}, 'is now "tembisa-memory"'),
    ],
)
def test_any_other_change_is_named_and_nothing_is_mixed(tmp_path, change, message):
    run_experiment(toy(), tmp_path)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match="--restart") as refusal:
        run_experiment(toy(**change), tmp_path)
    assert says(str(refusal.value), message)
    assert snapshot(tmp_path) == before


def test_writing_out_a_default_is_no_change(tmp_path):
    run_experiment(toy(), tmp_path)
    assert resumed(toy(settings={"rounds": 8}, policy="careful"), tmp_path)[1].played == 0


def test_changed_components_are_named(tmp_path):
    document = {"game": "tembo", "policy": "random", "games": 2}
    run_experiment(build_experiment(document), tmp_path)
    with pytest.raises(InputError, match=r"the components have changed \(cards\)"):
        run_experiment(build_experiment(document | {"components": {"cards": {"drop": [17]}}}), tmp_path)


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("rules_version", 0, "rules was 0 .*now 1"),
        ("rules_fingerprint", "older", "the game's code"),
        ("policy_fingerprints", {"careful": "older"}, "of policy careful have changed"),
    ],
)
def test_a_run_of_other_code_is_not_carried_on(tmp_path, key, value, message):
    run_experiment(toy(), tmp_path)
    with edit_manifest(tmp_path) as manifest:
        manifest[key] = value
    with pytest.raises(InputError, match=message):
        run_experiment(toy(games=300), tmp_path)


def test_an_edited_game_file_is_noticed(tmp_path):
    copy = tmp_path / "game.py"
    shutil.copy(TOY.removesuffix(":Toy"), copy)
    with pytest.raises(KeyboardInterrupt):
        run_experiment(toy(game=f"{copy}:Toy"), tmp_path / "run", progress=Listener(patience=1))
    copy.write_text(copy.read_text().replace("roll // 3", "roll // 2"))
    with pytest.raises(InputError, match="the game's code"):
        run_experiment(toy(game=f"{copy}:Toy"), tmp_path / "run")


FAILS_WITH_THREE = """
def bot(view, moves):
    if view.seat == 2:
        raise LookupError("no third seat")
    return moves[0]
"""


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failing_policy_stops_the_run_and_finished_chunks_stay(tmp_path, jobs):
    (tmp_path / "bot.py").write_text(FAILS_WITH_THREE)
    keys = {"policy": f"{tmp_path}/bot.py:bot", "games": 16, "sweep": {"players": [2, 3]}}
    keys["settings"] = {"turn_cap": 9, "go_again": False}
    with pytest.raises(PolicyError, match=r"(?s)cell 1 \(players=3\).*deal \d+.*bot.py:bot.*line 4.*no third seat"):
        run_experiment(memory(**keys), tmp_path / "run", jobs)
    assert set(rows_of(tembo_sim.load(tmp_path / "run"))["players"]) == {2}
    (tmp_path / "bot.py").write_text(FAILS_WITH_THREE.replace("== 2", "== 7"))
    with pytest.raises(InputError, match=r"of policy .*bot.py:bot have changed"):
        run_experiment(memory(**keys), tmp_path / "run", jobs)


def test_a_folder_with_no_games_in_it_can_be_used_for_anything(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run_experiment(toy(), tmp_path, progress=Listener(patience=0))
    assert tembo_sim.load(tmp_path).summary()["win_rate"].to_list() == [None, None]
    assert not run_experiment(memory(), tmp_path).partial


def test_restart_discards_the_runs_own_files_and_no_others(tmp_path):
    run_experiment(toy(), tmp_path / "run")
    mine = [tmp_path / "run/notes.txt", tmp_path / "run/games/mine.parquet"]
    for path in mine:
        path.write_text("mine")
    with pytest.warns(UserWarning, match="mine.parquet"):
        again = run_experiment(toy(seed=2), tmp_path / "run", restart=True)
    assert_same_run(again, run_experiment(toy(seed=2), tmp_path / "fresh"))
    assert all(path.read_text() == "mine" for path in mine)


@pytest.mark.parametrize("name", ["thesis.txt", "run.json", "games/part-000001-00000000.parquet"])
@pytest.mark.parametrize("restart", [False, True])
def test_a_folder_that_holds_something_else_is_left_alone(tmp_path, name, restart):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_text('{"format": 1}')
    before = sorted(tmp_path.rglob("*")), snapshot(tmp_path)
    with pytest.raises(InputError, match="left alone"):
        run_experiment(toy(), tmp_path, restart=restart)
    assert (sorted(tmp_path.rglob("*")), snapshot(tmp_path)) == before


@pytest.mark.parametrize("out", ["file", "file/below"])
def test_a_file_is_not_a_folder(tmp_path, out):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match="--out"):
        run_experiment(toy(), tmp_path / out)


def test_a_cell_without_games_may_be_dropped_again(tmp_path):
    run_experiment(toy(sweep={"goal": [20]}), tmp_path)
    with pytest.raises(KeyboardInterrupt):
        run_experiment(toy(sweep={"goal": [20, 2000]}), tmp_path, progress=Listener(patience=0))
    assert tembo_sim.load(tmp_path).partial
    results, listener = resumed(toy(sweep={"goal": [20, 21]}), tmp_path)
    assert (results.partial, listener.played, results.summary()["goal"].to_list()) == (False, 211, [20, 21])


def test_a_restart_that_cannot_begin_discards_nothing(tmp_path):
    run_experiment(toy(), tmp_path)
    before = snapshot(tmp_path)
    with pytest.raises(InputError, match="jobs"):
        run_experiment(toy(), tmp_path, jobs=0, restart=True)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_run_that_is_stopped_early_has_games_of_every_cell(tmp_path, monkeypatch, jobs):
    monkeypatch.setattr(scheduler, "_SHORTEST_TASK_SECONDS", 1e-9)
    monkeypatch.setattr(scheduler, "_CHEAP_ROUND_SECONDS", 1e-9)
    monkeypatch.setattr(scheduler, "MAX_TASK_GAMES", 50)
    experiment = toy(games=3000, sweep={"goal": "10..15"})
    with pytest.raises(KeyboardInterrupt):
        run_experiment(experiment, tmp_path / "stopped", jobs, progress=Listener(patience=4000))
    games = tembo_sim.load(tmp_path / "stopped").summary()["games"]
    assert 256 <= games.min() <= games.max() <= (1024 if jobs == 1 else 2048)
    assert rows_of(run_experiment(experiment, tmp_path / "stopped")).equals(play_experiment(experiment))


def test_a_manifest_that_another_program_holds_open_does_not_end_the_run(tmp_path, monkeypatch, many_parts):
    replace, attempts = Path.replace, []

    def refusing(staged, target):
        attempts.append(target.name)
        if attempts.count(target.name) in (1, 2) or (target.name == "run.json" and attempts.count(target.name) > 3):
            raise PermissionError(13, "Access is denied")
        return replace(staged, target)

    monkeypatch.setattr(Path, "replace", refusing)
    monkeypatch.setattr(whole_files, "_PAUSES", (0, 0))
    results, listener = resumed(toy(), tmp_path)
    assert (results.games_stored, results.partial) == (422, False)
    assert "run.json is behind" in listener.notices[-1]
