"""Compiling several entry points at once, with helper processes."""

import subprocess
import sys
from concurrent.futures import wait

import pytest

from tembo_sim.cli.app import main
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit import backend, cache, extension
from tembo_sim.engine.jit.compiling import Entry, compile_together, kernel, on_compile


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    monkeypatch.setattr(cache, "cache_root", lambda: None)


@pytest.fixture
def helpers(monkeypatch):
    """The processes that are started."""
    started, real = [], subprocess.Popen

    def start(command, **options):
        process = real(command, **options)
        if backend.__file__ in command:
            started.append(process)
        return process

    monkeypatch.setattr(subprocess, "Popen", start)
    return started


def multiples(count=3):
    def times(factor):
        multiply = kernel(lambda x: factor * x)
        return Entry(lambda x: max(multiply(x), 0), int, int)

    return [times(factor) for factor in range(1, count + 1)]


def results(entries, cores):
    with on_compile(cores=cores):
        compile_together(*entries)
    with on_compile(lambda: pytest.fail("it compiled again")):
        return [entry(5) for entry in entries]


def wait_for_each_answer(monkeypatch):
    """Otherwise this process may do the work before a helper has begun."""
    real = backend._Helpers.submit
    monkeypatch.setattr(backend._Helpers, "submit", lambda *given: wait([real(*given)]).done.pop())


def test_helpers_make_the_code_and_are_gone_afterwards(helpers, monkeypatch):
    wait_for_each_answer(monkeypatch)
    monkeypatch.setattr(backend, "emit", lambda *_: pytest.fail("no helper did it"))
    assert results(multiples(), cores=2) == [5, 10, 15]
    assert len(helpers) == 1 and helpers[0].returncode is not None


def test_one_core_or_one_entry_starts_no_process(helpers):
    assert results(multiples(), cores=1) == [5, 10, 15]
    assert results(multiples(1), cores=2) == [5]
    compile_together(*multiples())
    assert not helpers


@pytest.mark.parametrize(("jobs", "count"), [(1, 0), (2, 1)])
def test_a_command_compiles_on_its_jobs_even_while_it_reads_the_game(helpers, monkeypatch, tmp_path, jobs, count):
    def read(*_, **__):
        compile_together(*multiples(2))
        raise InputError("that is far enough")

    monkeypatch.setattr("tembo_sim.experiment.reading.read_experiment", read)
    with pytest.raises(SystemExit):
        main(["run", str(tmp_path / "experiment.yaml"), "--jobs", str(jobs)])
    assert len(helpers) == count


@pytest.mark.parametrize("trouble", ["cannot start", "dies"])
def test_a_helper_that_fails_costs_nothing_but_time(monkeypatch, tmp_path, trouble):
    if trouble == "dies":
        wait_for_each_answer(monkeypatch)
        monkeypatch.setattr(backend, "__file__", str(tmp_path / "missing.py"))
    else:
        monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    assert results(multiples(), cores=2) == [5, 10, 15]


def test_ctrl_c_ends_the_helpers_and_the_compile_can_be_taken_up_again(helpers, monkeypatch):
    real, entries = extension._Build.translate, multiples()

    def interrupt_the_last(build):
        if build.index == 2:
            raise KeyboardInterrupt
        return real(build)

    with monkeypatch.context() as patch:
        patch.setattr(extension._Build, "translate", interrupt_the_last)
        with pytest.raises(KeyboardInterrupt):
            results(entries, cores=2)
    assert [helper.returncode is None for helper in helpers] == [False]
    assert results(entries, cores=2) == [5, 10, 15]


def test_a_helper_ends_when_its_parent_s_pipe_closes():
    assert subprocess.run([sys.executable, "-P", backend.__file__], input=b"", timeout=120).returncode == 0


@pytest.mark.parametrize("spares", [False, True])
def test_spares_are_compiled_only_where_they_are_asked_for(spares):
    (needed, spare), compiles = multiples(2), []
    with on_compile(spares=spares):
        compile_together(needed, spares=[spare])
    with on_compile(lambda: compiles.append(True)):
        assert spare(5) == 10
    assert bool(compiles) != spares
