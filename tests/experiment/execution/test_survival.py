"""Real processes, real signals."""

import multiprocessing
import os
import pty
import random
import signal
import time

import psutil
import pytest
from jupyter_client import KernelManager

import tembo_sim
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.execution.scheduler import FIRST_ROUND_DEALS
from tembo_sim.experiment.runner import run_experiment
from tests.experiment.toys import KEY, assert_same_run, memory, rows_of
from tests.facts import says
from tests.processes import (
    PATIENCE_SECONDS,
    has_ended,
    kernel_sockets,
    parts_in,
    run_arguments,
    running,
    started,
    wait_until,
)

# Two cells: the games of the first are instant, and in the second this does not answer until there is a file `go`.
STUCK_WITH_THREE = """
import os, pathlib, time

folder = pathlib.Path({folder!r})

def bot(view, moves):
    while view.seat == 2 and not (folder / "go").exists():
        (folder / f"stuck-{{os.getpid()}}").touch()
        time.sleep(0.05)
    return moves[0]
"""

# The same probe must find play before the interrupt and none after it, so it cannot pass by being blind.
NOTEBOOK_CELL = """
import pathlib, sys, threading, traceback

import tembo_sim
from tembo_sim.experiment.plan.chunks import ChunkPlayer
from tests.processes import wait_until

def cells_in_play():
    frames = [frame for top in sys._current_frames().values() for frame, _ in traceback.walk_stack(top)]
    return [frame.f_locals["span"].cell for frame in frames if frame.f_code is ChunkPlayer.play.__code__]

def announce_slow_play():
    wait_until(lambda: 1 in cells_in_play())
    pathlib.Path({announcement!r}).touch()

threading.Thread(target=announce_slow_play).start()
tembo_sim.run({document!r}, {folder!r}, report=False)
"""

WRITING_ONLY_AT_THE_END = """
from tembo_sim.cli.app import main
from tembo_sim.experiment.storage import writer

writer._FIRST_WAIT_SECONDS = writer._LONGEST_WAIT_SECONDS = 1000
main()
"""

WITH_SMALL_FILES = """
import resource
from tembo_sim.cli.app import main

resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))
main()
"""


def quick_then_slow():
    """A game of the second cell takes far longer than a test, so play can end only by abandoning it."""
    deck = {str(-value): 5 for value in range(1, 13)}
    slow = {"name": "ismcts", "simulations": 100_000}
    return memory(games=FIRST_ROUND_DEALS, settings={"deck": deck}, sweep={"policy": ["random", slow]})


def wait_for_the_quick_cell(folder):
    wait_until(lambda: parts_in(folder) and tembo_sim.load(folder).games_stored == FIRST_ROUND_DEALS)


def stuck_experiment(folder):
    (folder / "bot.py").write_text(STUCK_WITH_THREE.format(folder=str(folder)))
    settings = {"turn_cap": 9, "go_again": False}
    return memory(policy=f"{folder}/bot.py:bot", games=FIRST_ROUND_DEALS, settings=settings, sweep={"players": [2, 3]})


def stuck_worker(folder):
    wait_until(lambda: any(folder.glob("stuck-*")))
    return psutil.Process(int(next(folder.glob("stuck-*")).name.removeprefix("stuck-")))


def ended(process):
    _, err = process.communicate(timeout=PATIENCE_SECONDS)
    assert "Traceback" not in err
    return process.returncode, err


@pytest.mark.slow
def test_killed_at_many_random_moments_a_run_resumes_to_the_rows_of_an_unbroken_one(tmp_path):
    from tests.experiment.execution.victim import EXPERIMENT, run_in_small_parts

    whole, folder = run_experiment(EXPERIMENT, tmp_path / "whole"), tmp_path / "killed"
    expected, moments = rows_of(whole), random.Random(1)
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tests.experiment.execution.victim"])
    for attempt in range(24):
        before = parts_in(folder)
        process = context.Process(target=run_in_small_parts, args=(folder,))
        process.start()
        if attempt % 3 == 2:  # the others die while they start up, or soon after
            wait_until(lambda: parts_in(folder) > before)  # noqa: B023
        time.sleep(moments.uniform(0, 0.002 * (attempt + 1)))
        process.kill()
        process.join()
        assert process.exitcode == -signal.SIGKILL
        if (folder / "run.json").exists():
            partial = tembo_sim.load(folder)
            rows = rows_of(partial)
            assert rows.equals(expected.join(rows, on=KEY, how="semi", maintain_order="left"))
            assert [notice[:19] for notice in partial.notices] == ["This run is partial"]
    assert parts_in(folder) >= 8
    assert_same_run(run_experiment(EXPERIMENT, folder), whole)


@pytest.mark.parametrize(("kind", "jobs"), [(signal.SIGINT, 1), (signal.SIGTERM, 2)])
def test_a_signal_ends_compiled_play_in_the_middle_of_a_game(tmp_path, command, kind, jobs):
    experiment, folder = quick_then_slow(), tmp_path / "run"
    with running(experiment, folder, "--jobs", jobs) as process:
        wait_until(lambda: (folder / "run.json").exists())
        second = command(*run_arguments(experiment, folder))
        assert (second.status, "another run is writing here" in second.err) == (2, True)
        wait_for_the_quick_cell(folder)
        os.killpg(process.pid, kind)
        status, err = ended(process)
    assert (status, "Run the same command again" in err) == (130, True)
    summary = command("summary", folder)
    assert says(summary.err, "partial ... 16 of 32 games")
    assert "(partial run)" in summary.out


@pytest.mark.parametrize("how", ["ctrl-c", "kill -9", "dead worker"])
def test_worker_processes_end_with_their_run_and_it_resumes(tmp_path, how):
    experiment, folder = stuck_experiment(tmp_path), tmp_path / "run"
    with running(experiment, folder, "--jobs", 2) as process:
        worker = stuck_worker(tmp_path)
        wait_until(lambda: parts_in(folder))
        family = psutil.Process(process.pid).children(recursive=True)
        assert worker in family
        {"ctrl-c": lambda: os.killpg(process.pid, signal.SIGINT), "kill -9": process.kill, "dead worker": worker.kill}[
            how
        ]()
        status, err = ended(process)
        wait_until(lambda: all(map(has_ended, family)))
    assert status == {"ctrl-c": 130, "kill -9": -signal.SIGKILL, "dead worker": 1}[how]
    assert ("A worker process died" in err) == (how == "dead worker")
    assert tembo_sim.load(folder).summary()["partial"][1]
    (tmp_path / "go").touch()
    assert rows_of(run_experiment(experiment, folder, jobs=1)).equals(play_experiment(experiment, jobs=1))


def test_ctrl_c_while_workers_are_starting_prints_no_traceback(tmp_path):
    def is_importing(child):
        return "LokyProcess" in " ".join(child.cmdline()) and any("numpy" in m.path for m in child.memory_maps())

    with running(stuck_experiment(tmp_path), tmp_path / "run", "--jobs", 2) as process:
        wait_until(lambda: any(map(is_importing, psutil.Process(process.pid).children())))
        for child in psutil.Process(process.pid).children():
            child.send_signal(signal.SIGINT)  # ahead of the parent, which would soon end them
        stuck_worker(tmp_path)
        process.send_signal(signal.SIGINT)
        assert ended(process)[0] == 130


def test_closing_the_terminal_saves_the_games_in_hand(tmp_path):
    folder, (window, terminal) = tmp_path / "run", pty.openpty()
    arguments = *run_arguments(quick_then_slow(), folder), "--jobs", 1
    options = {"stdout": terminal, "stderr": terminal, "env": os.environ | {"TERM": "xterm", "COLUMNS": "120"}}
    with started("-c", WRITING_ONLY_AT_THE_END, *arguments, **options) as process:
        os.close(terminal)
        shown = b""
        while b"16 of 32 games" not in shown:
            shown += os.read(window, 4096)
        assert parts_in(folder) == 0
        os.close(window)
        for _ in range(2):
            os.killpg(process.pid, signal.SIGHUP)
        process.wait(PATIENCE_SECONDS)
    assert tembo_sim.load(folder).games_stored == 16


def test_a_disk_that_takes_no_more_stops_the_run_with_a_message_and_loses_nothing_stored(tmp_path):
    folder, experiment = tmp_path / "run", memory(games=20_000)
    run_experiment(memory(games=100), folder)
    # Without -B, Python would store bytecode files cut short by the limit, and later imports would fail on them.
    with started("-B", "-c", WITH_SMALL_FILES, *run_arguments(experiment, folder)) as process:
        status, err = ended(process)
    assert (status, f"Cannot write to {folder}" in err) == (1, True)
    partial = tembo_sim.load(folder)
    assert 100 <= len(rows_of(partial)) < 20_000
    assert len(partial.notices) == 1
    assert_same_run(run_experiment(experiment, folder), run_experiment(experiment, tmp_path / "whole"))


@pytest.fixture
def notebook():
    with kernel_sockets() as sockets:
        manager = KernelManager(**sockets)
        manager.start_kernel()
        client = manager.blocking_client()
        try:
            client.start_channels()
            client.wait_for_ready(PATIENCE_SECONDS)
            yield manager, client
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


def test_interrupting_a_notebook_stops_the_workers_and_leaves_the_kernel_usable(tmp_path, notebook):
    (manager, client), folder, announcement = notebook, tmp_path / "run", tmp_path / "slow play"
    document = dict(quick_then_slow().document)
    cell = NOTEBOOK_CELL.format(document=document, folder=str(folder), announcement=str(announcement))
    # By default a kernel aborts the requests that reach it just after an error, such as this interrupt.
    request = client.execute(cell, stop_on_error=False)
    wait_for_the_quick_cell(folder)
    wait_until(announcement.exists)
    manager.interrupt_kernel()
    replies = iter(lambda: client.get_shell_msg(timeout=PATIENCE_SECONDS), None)
    reply = next(reply for reply in replies if reply["parent_header"]["msg_id"] == request)
    assert reply["content"]["ename"] == "KeyboardInterrupt"
    reply = client.execute("wait_until(lambda: not cells_in_play())", reply=True, timeout=2 * PATIENCE_SECONDS)
    assert reply["content"]["status"] == "ok"
    assert tembo_sim.load(folder).partial
    assert len(run_experiment(memory(), folder, restart=True).summary()) == 1
