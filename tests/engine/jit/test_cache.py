"""The compile cache, on a small game folder that passes for one of the package's."""

import importlib
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import ModuleType

import numba
import numpy as np
import pytest

import tembo_sim.games
from tembo_sim.engine.jit import cache
from tembo_sim.engine.jit.compiling import Entry, on_compile

HEADER = "from tembo_sim.engine.jit.compiling import Entry, kernel\n"
MODULES = {
    "probe/__init__": "STEP = 1\n",
    "probe/top": HEADER
    + "from tembo_sim.games.probe.deep.bottom import bottom\nTOP = Entry(lambda x: bottom(x), int, int)",
    "probe/deep/__init__": "",
    "probe/deep/bottom": HEADER
    + "from tembo_sim.games.probe import STEP\n@kernel\ndef bottom(x):\n    return x + STEP",
    "stranger/__init__": "",
}


def forget():
    """Be as a new process would be."""
    cache._package_digest.cache_clear()
    cache.cache_root.cache_clear()
    for name in [name for name in sys.modules if name.startswith("tembo_sim.games.probe")]:
        del sys.modules[name]
    importlib.invalidate_caches()


@pytest.fixture
def games(tmp_path, monkeypatch):
    folder = tmp_path / "games"
    for name, text in MODULES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / f"{name}.py").write_text(text)
    monkeypatch.setattr(tembo_sim.games, "__path__", [*tembo_sim.games.__path__, str(folder)])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("TEMBO_SIM_CACHE", str(tmp_path / "cache"))
    yield folder
    forget()


def fresh_entry():
    forget()
    return importlib.import_module("tembo_sim.games.probe.top").TOP


def call(entry):
    """What the probe makes of 10, and whether it had to compile."""
    compiles = []
    with on_compile(lambda: compiles.append(True)):
        return entry(10), bool(compiles)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_an_edit_anywhere_in_the_game_s_folder_is_noticed_and_one_in_another_game_costs_nothing(games):
    assert call(fresh_entry()) == (11, True)
    (games / "stranger/__init__.py").write_text("edited = True")
    assert call(fresh_entry()) == (11, False)
    edit(games / "probe/deep/bottom.py", "x + STEP", "x - STEP")
    assert call(fresh_entry()) == (9, True)
    edit(games / "probe/__init__.py", "1", "2")
    assert call(fresh_entry()) == (8, True)


def test_an_edit_to_the_engine_is_noticed_in_a_real_copy_of_the_package(games, tmp_path):
    package = shutil.copytree(Path(tembo_sim.__file__).parent, tmp_path / "copy/tembo_sim")
    shutil.copytree(games / "probe", package / "games/probe")
    (package / "engine/core/step.py").write_text("STEP = 1")
    (package / "games/probe/__init__.py").write_text("from tembo_sim.engine.core.step import STEP")
    script = [sys.executable, "-B", "-c", "from tembo_sim.games.probe.top import TOP; print(TOP(10))"]
    assert subprocess.check_output(script, cwd=package.parent).strip() == b"11"
    edit(package / "engine/core/step.py", "1", "2")
    assert subprocess.check_output(script, cwd=package.parent).strip() == b"12"


def test_code_that_was_imported_before_an_edit_is_not_stored_as_the_edited_code(games):
    imported = fresh_entry()
    edit(games / "probe/__init__.py", "1", "2")
    assert call(imported) == (11, True)
    assert call(fresh_entry()) == (12, True)


def test_a_closure_is_known_by_its_values(games):
    def adding(step):
        def add(x):
            return x + step

        add.__module__ = "tembo_sim.engine.probe"
        return Entry(add, int, int)

    assert [call(adding(step)) for step in (1, 2, 1)] == [(11, True), (12, True), (11, False)]


USERS_FILE = """
import enum
from tembo_sim.gamekit import kernel
Size = enum.IntEnum("Size", {"SMALL": 1})
LIMITS = (0, (1, 2.0))
@kernel
def deep(x, more=1):
    return x + more + neighbour.STEP
@kernel
def helper(x):
    return deep(x) + TABLE[1] + len([each for each in range(LIMITS[1][0])])
def top(x):
    return helper(x) + Size.SMALL.value
"""


def users_file(old="", new="", step=1, cell=1):
    known = {"__name__": "mine", "neighbour": ModuleType("neighbour"), "TABLE": np.array([0, cell])}
    known["neighbour"].STEP = step
    exec(USERS_FILE.replace(old, new), known)
    return known


def test_users_code_is_compiled_again_for_a_change_to_anything_that_it_reaches(games):
    def result(**change):
        return call(Entry(users_file(**change)["top"], int, int))

    assert [result(), result(old="Size =", new="UNUSED = []; Size =")] == [(15, True), (15, False)]
    edits = [("more=1", "more=2"), ("(1, 2.0)", "(2, 2.0)"), ('SMALL": 1', 'SMALL": 2'), ("x + more", "x + 2")]
    for change in [{"step": 2}, {"cell": 2}, *({"old": old, "new": new} for old, new in edits)]:
        assert result(**change) == (16, True), change


def test_a_helper_that_was_compiled_with_an_older_global_is_not_stored_under_the_new_one(games):
    known = users_file()
    call(Entry(known["top"], int, int))
    known["neighbour"].STEP = 2
    call(Entry(known["top"], int, int))
    assert call(Entry(users_file(step=2)["top"], int, int))[0] == 16


def test_the_bounds_pass_does_not_load_unchecked_code(games, monkeypatch):
    call(fresh_entry())
    monkeypatch.setattr(numba.config, "BOUNDSCHECK", not numba.config.BOUNDSCHECK)
    assert call(fresh_entry()) == (11, True)


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda whole: b"", id="empty"),
        pytest.param(lambda whole: whole[:-1], id="cut short"),
        pytest.param(lambda whole: whole[:500] + bytes(4096) + whole[4596:], id="4 kB zeroed"),
    ],
)
def test_a_damaged_file_is_compiled_again_and_replaced(games, damage):
    call(fresh_entry())
    (stored,) = (games.parent / "cache").rglob("*.bin")
    stored.write_bytes(damage(stored.read_bytes()))
    assert call(fresh_entry()) == (11, True)
    assert call(fresh_entry()) == (11, False)


def test_what_another_process_compiles_during_the_wait_is_not_compiled_again(games, monkeypatch):
    call(fresh_entry())
    (stored,) = (games.parent / "cache").rglob("*.bin")
    content = stored.read_bytes()
    stored.unlink()
    monkeypatch.setattr("tembo_sim.engine.jit.extension._Build.translate", lambda *_: pytest.fail("it compiled"))
    with on_compile(lambda: stored.write_bytes(content)):
        assert fresh_entry()(10) == 11


def test_a_lock_that_is_never_released_does_not_stop_the_compile(games, monkeypatch):
    call(fresh_entry())
    (stored,) = (games.parent / "cache").rglob("*.bin")
    stored.unlink()
    with cache.compiling_alone(stored), ThreadPoolExecutor() as other:
        monkeypatch.setattr(cache, "_LONGEST_WAIT", 0.01)
        assert other.submit(call, fresh_entry()).result() == (11, True)


def test_a_folder_that_cannot_be_written_costs_one_warning(games, monkeypatch):
    monkeypatch.setenv("TEMBO_SIM_CACHE", str(games / "probe/top.py/cache"))
    with pytest.warns(UserWarning, match="TEMBO_SIM_CACHE") as warned:
        assert call(fresh_entry()) == (11, True)
    assert len(warned) == 1
