"""The compile cache, on three small modules that pass for part of the package."""

import importlib
import sys

import pytest

import tembo_sim
from tembo_sim.engine.jit import cache
from tembo_sim.engine.jit.compiling import on_compile

KERNEL = "from tembo_sim.engine.jit.compiling import Entry, kernel\n{}\n@kernel\ndef {}(x):\n    return {}\n"
MODULES = {
    "probe": KERNEL.format("from tembo_sim.probe_middle import middle", "top", "middle(x)")
    + "TOP = Entry(top, int, int)\n",
    "probe_middle": KERNEL.format("from tembo_sim.probe_bottom import (\n    bottom,\n)", "middle", "bottom(x)"),
    "probe_bottom": KERNEL.format("", "bottom", "x + 1"),
    "probe_stranger": "",
}


def forget():
    """Be as a new process would be."""
    for remembered in (cache._source, cache._imports, cache.source_digest, cache.cache_root):
        remembered.cache_clear()
    for name in MODULES:
        sys.modules.pop(f"tembo_sim.{name}", None)
    importlib.invalidate_caches()


@pytest.fixture
def package(tmp_path, monkeypatch):
    folder = tmp_path / "tembo_sim"
    folder.mkdir()
    for name, text in MODULES.items():
        (folder / f"{name}.py").write_text(text)
    monkeypatch.setattr(tembo_sim, "__path__", [*tembo_sim.__path__, str(folder)])
    monkeypatch.setattr(cache, "_PACKAGE_PARENT", tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setenv("TEMBO_SIM_CACHE", str(tmp_path / "cache"))
    yield folder
    forget()


def fresh_call():
    """What the probe makes of 10, and whether it had to compile."""
    forget()
    compiles = []
    with on_compile(lambda: compiles.append(True)):
        return importlib.import_module("tembo_sim.probe").TOP(10), bool(compiles)


def test_only_an_edit_to_an_imported_module_misses_the_cache(package):
    assert fresh_call() == (11, True)
    (package / "probe_stranger.py").write_text("edited = True")
    assert fresh_call() == (11, False)
    (package / "probe_bottom.py").write_text(MODULES["probe_bottom"].replace("x + 1", "x + 2"))
    assert fresh_call() == (12, True)


def test_the_bounds_pass_does_not_load_unchecked_code(package, monkeypatch):
    fresh_call()
    monkeypatch.setattr(cache.config, "BOUNDSCHECK", not cache.config.BOUNDSCHECK)
    assert fresh_call() == (11, True)


@pytest.mark.parametrize("suffix", [".nbi", ".nbc"])
def test_a_damaged_file_is_compiled_again_and_replaced(package, suffix):
    fresh_call()
    (stored,) = (package.parent / "cache").rglob(f"*{suffix}")
    stored.write_bytes(stored.read_bytes()[:40])
    assert fresh_call() == (11, True)
    assert fresh_call() == (11, False)


def test_a_folder_that_cannot_be_written_costs_one_warning(package, monkeypatch):
    monkeypatch.setenv("TEMBO_SIM_CACHE", str(package / "probe.py" / "cache"))
    with pytest.warns(UserWarning, match="TEMBO_SIM_CACHE") as warned:
        assert fresh_call() == (11, True)
    assert len(warned) == 1
