"""Experiments on the toy game and on a tiny game of memory, and ways to compare their rows."""

import json
from contextlib import contextmanager
from pathlib import Path

from polars.testing import assert_frame_equal

from tembo_sim.experiment.reading import build_experiment

TOY = f"{Path(__file__).parents[1] / 'toy_game.py'}:Toy"
FIRST_RELEASE, SECOND_RELEASE = (Path(__file__).parents[1] / "data" / commit for commit in ("a7d9a62", "37ce1cb"))
KEY = ["cell", "deal", "play"]
TINY_DECK = {"-1": 2, "-2": 2, "STOP": 1, "D1": 1}


def toy(**keys):
    return build_experiment({"game": TOY, "games": 211, "sweep": {"goal": [12, 20]}} | keys)


def memory(**keys):
    settings = {"players": 2, "deck": TINY_DECK} | keys.pop("settings", {})
    settings = {name: value for name, value in settings.items() if name not in keys.get("sweep", {})}
    return build_experiment({"game": "tembisa-memory", "games": 101, "policy": "random", "settings": settings} | keys)


def rows_of(results):
    return results.games.sort(KEY).collect()


def assert_same_run(one, other):
    assert_frame_equal(rows_of(one), rows_of(other))
    assert_frame_equal(one.kept(), other.kept())
    assert_frame_equal(one.summary(), other.summary())


@contextmanager
def edit_manifest(folder):
    manifest = json.loads((folder / "run.json").read_text())
    yield manifest
    (folder / "run.json").write_text(json.dumps(manifest))


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and ".work" not in path.parts}
