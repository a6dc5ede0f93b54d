"""A `run.json` that is not as it was written."""

import copy
import json
import shutil
from contextlib import suppress

import pytest

import tembo_sim
from tembo_sim.cli.summary_text import summary_text
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment import runner
from tembo_sim.experiment.execution.progress import Monitor
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.report.page import method
from tests.experiment.toys import assert_same_run, edit_manifest, memory, toy

GONE = object()
BAD_VALUES = (GONE, None, "x", -1, [], {"x": []})


class Quiet(Monitor):
    def notice(self, text):
        pass


def paths(data, path=()):
    """Of every key, and of each list's first item. Nothing reads inside the experiment's own document."""
    items = data.items() if isinstance(data, dict) else enumerate(data[:1]) if isinstance(data, list) else ()
    for key, value in items:
        yield (*path, key)
        yield from paths(value, (*path, key)) if key != "document" else ()


def mutated(manifest, path, value):
    manifest = holder = copy.deepcopy(manifest)
    for key in path[:-1]:
        holder = holder[key]
    if value is GONE:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return json.dumps(manifest)


def read(folder, _):
    results = tembo_sim.load(folder)
    return (
        repr(results),
        results.notices,
        summary_text(results),
        method.method(results.experiment),
        results.replay(0, 0),
    )


def resume(folder, experiment):
    return runner._Run(experiment, folder, Quiet(), restart=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    "make",
    [
        lambda: toy(games=3, pin={"deal": 3}),
        lambda: memory(games=100, target_error="20%", policy=["random", {"name": "recall", "mistakes": 0.5}]),
    ],
)
def test_no_bad_or_missing_key_causes_a_crash(tmp_path, monkeypatch, make):
    experiment, crashes = make(), []
    manifest = json.loads((run_experiment(experiment, tmp_path).folder / "run.json").read_text())
    monkeypatch.setattr(runner._Run, "_clear", lambda *_: None)
    monkeypatch.setattr(runner._Run, "_write_manifest", lambda *_: None)
    for path in paths(manifest):
        for value in BAD_VALUES:
            (tmp_path / "run.json").write_text(mutated(manifest, path, value))
            for use in (read, resume):
                try:
                    with suppress(InputError):
                        use(tmp_path, experiment)
                except Exception as error:
                    crashes.append(f"{use.__name__} {path} = {value}: {error!r:.100}")
    assert not crashes, "\n".join(crashes)


@pytest.mark.parametrize(
    ("path", "value", "named"),
    [
        (("progress", "target_met"), GONE, "'progress.target_met'"),
        (("experiment", "games"), "many", "'experiment.games'"),
        (("experiment", "cells", 1, "policies", 0), 7, "'experiment.policies'"),
        (("experiment", "cells", 1, "settings", "x"), 1, "'experiment.cells.1'"),
        (("game_facts", "columns"), [], "game_facts has no column"),
        (("game_facts", "columns", 0, "name"), "x", "game_facts has no column"),
        (("columns", "points"), GONE, "its columns"),
    ],
)
def test_the_message_names_the_key(tmp_path, command, path, value, named):
    manifest = json.loads((run_experiment(toy(), tmp_path).folder / "run.json").read_text())
    (tmp_path / "run.json").write_text(mutated(manifest, path, value))
    done = command("summary", tmp_path)
    assert (done.status, "run.json" in done.err, named in done.err) == (2, True, True)


def test_a_bad_parameter_of_a_built_in_policy_is_a_damaged_file(tmp_path, command):
    manifest = json.loads((run_experiment(memory(policy="random"), tmp_path).folder / "run.json").read_text())
    (tmp_path / "run.json").write_text(mutated(manifest, ("experiment", "policies", 0, "parameters"), {"x": 1}))
    done = command("report", tmp_path)
    assert (done.status, "run.json is damaged" in done.err) == (2, True)


@pytest.mark.parametrize("content", ["", '{"progress": {', '{"program": "tembo-sim"}', None])
def test_restart_gets_past_a_damaged_or_lost_manifest(tmp_path, content):
    folder = run_experiment(toy(), tmp_path / "run").folder
    shutil.rmtree(folder / ".work")
    (folder / "run.json").unlink()
    if content is not None:
        (folder / "run.json").write_text(content)
    with pytest.raises(InputError, match="--restart"):
        run_experiment(toy(), folder)
    again = run_experiment(toy(seed=2), folder, restart=True, progress=Quiet())
    assert_same_run(again, run_experiment(toy(seed=2), tmp_path / "fresh"))
    assert again.notices == []


def test_restart_leaves_a_later_release_s_folder_alone(tmp_path):
    with edit_manifest(run_experiment(toy(), tmp_path).folder) as manifest:
        manifest["format"] = 99
    with pytest.raises(InputError, match="upgrade"):
        run_experiment(toy(), tmp_path, restart=True)
