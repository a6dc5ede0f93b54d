"""A real scheduler and real workers, on loopback."""

import logging
import os
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import distributed
import pytest

import tembo_sim
from tembo_sim.experiment.execution import dask_backend, remote_tasks
from tembo_sim.experiment.execution import scheduler as task_scheduler
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.execution.progress import Monitor
from tembo_sim.experiment.reading import build_experiment, read_experiment
from tembo_sim.experiment.runner import run_experiment
from tests.experiment.toys import assert_same_run, memory, rows_of
from tests.own_cards import write_fair
from tests.processes import run_arguments, started, wait_until

# With three players it kills its worker, once for each file in the folder.
DEADLY = """
import os, pathlib, signal

def bot(view, moves):
    for order in pathlib.Path({folder!r}).glob("kill-*") if view.seat == 2 else ():
        try:
            order.unlink()
        except FileNotFoundError:
            continue
        os.kill(os.getpid(), signal.SIGKILL)
    return moves[-1]
"""


class Nodes(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder

    def start(self, *arguments):
        node = Path(__file__).with_name("dask_node.py")
        process = self.enter_context(started("-P", node, *arguments, cwd=self.folder, stderr=subprocess.DEVNULL))
        process.address = process.stdout.readline().strip()
        assert process.address.startswith("tcp://127.0.0.1:")
        return process


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    with Nodes(tmp_path_factory.mktemp("elsewhere")) as nodes:
        nodes.scheduler = nodes.start()
        nodes.start(nodes.scheduler.address)
        yield nodes


def test_a_cluster_gives_the_same_rows_and_plays_none_of_them_here(nodes, tmp_path, command, monkeypatch):
    document = {"game": "tembo", "policy": "random", "games": 211, "components": {"cards": {"drop": [17]}}}
    experiment = build_experiment(document | {"sweep": {"support": [0, 5]}})
    expected = run_experiment(experiment, tmp_path / "here")
    monkeypatch.delattr(remote_tasks, "ChunkPlayer")
    finished = command(*run_arguments(experiment, tmp_path / "there"), "--scheduler", nodes.scheduler.address)
    assert finished.status == 0
    assert_same_run(tembo_sim.load(tmp_path / "there"), expected)


def test_a_policy_file_travels_with_its_data_and_a_worker_may_die_part_way(nodes, tmp_path, monkeypatch):
    (tmp_path / "bot.py").write_text(
        DEADLY.format(folder=str(tmp_path)) + "\nassert open('data.txt').read() == 'sent'\n"
    )
    (tmp_path / "data.txt").write_text("sent")
    settings = {"turn_cap": 9, "go_again": False}
    experiment = memory(policy=f"{tmp_path}/bot.py:bot", games=53, settings=settings, sweep={"players": [2, 3]})
    expected = play_experiment(experiment, jobs=1)
    (tmp_path / "bot.py").unlink()
    (tmp_path / "data.txt").unlink()
    (tmp_path / "kill-1").touch()
    nodes.start(nodes.scheduler.address)
    monkeypatch.setattr(task_scheduler, "MAX_TASK_GAMES", 10)
    assert rows_of(run_experiment(experiment, tmp_path / "run", scheduler=nodes.scheduler.address)).equals(expected)
    assert not (tmp_path / "kill-1").exists()


def test_the_learned_bot_travels_with_its_cells(nodes, tmp_path):
    """A worker's default training is not the tests' short one, so it could not have made the same bot."""
    experiment = read_experiment(write_fair(tmp_path), ["policy=learned"])
    assert play_experiment(experiment, scheduler=nodes.scheduler.address).equals(play_experiment(experiment, jobs=1))


def test_a_failing_policy_is_reported_from_afar(nodes):
    with pytest.raises(tembo_sim.PolicyError, match=r"(?s)cell 0.*deal \d.*ZeroDivisionError"):
        play_experiment(memory(policy=lambda view, moves: 1 / 0), scheduler=nodes.scheduler.address)


def test_an_interrupted_run_ends_quietly_and_leaves_the_cluster_idle(nodes, caplog, monkeypatch):
    class Interrupter(Monitor):
        def advance(self, done, planned):
            if done > 0:
                raise KeyboardInterrupt

    monkeypatch.setattr(logging.getLogger("distributed"), "propagate", True)
    with pytest.raises(KeyboardInterrupt):
        play_experiment(memory(games=10**9), progress=Interrupter(), scheduler=nodes.scheduler.address)
    assert [record.message for record in caplog.records if record.levelno >= logging.ERROR] == []
    with distributed.Client(nodes.scheduler.address, set_as_default=False) as client:
        wait_until(lambda: not any(client.processing().values()) and not any(client.has_what().values()))


def test_a_worker_with_other_code_is_refused(nodes, monkeypatch):
    monkeypatch.setattr(remote_tasks, "__version__", "0.0.1")
    with pytest.raises(tembo_sim.RunError, match=r"0\.0\.1"):
        play_experiment(memory(), scheduler=nodes.scheduler.address)


def test_a_cluster_with_no_workers_or_that_loses_them_all_or_its_scheduler_stops_the_run(tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    with Nodes(tmp_path) as nodes:
        scheduler = nodes.start()
        with monkeypatch.context() as patch, pytest.raises(tembo_sim.RunError, match="has no workers"):
            patch.setattr(dask_backend, "WAIT_FOR_WORKERS_SECONDS", 0.1)
            play_experiment(memory(), scheduler=scheduler.address)

        # The worker dies within a task. Killed between two, it would leave the run waiting for another worker.
        nodes.start(scheduler.address)
        with pytest.raises(tembo_sim.RunError, match="died on the same games"):
            play_experiment(memory(policy=lambda view, moves: os._exit(1)), scheduler=scheduler.address)

        class Killer(Monitor):
            def advance(self, done, planned):
                if done > 0:
                    scheduler.kill()

        nodes.start(scheduler.address)
        with pytest.raises(tembo_sim.RunError, match="Lost the scheduler"):
            run_experiment(memory(games=10**9), tmp_path / "run", progress=Killer(), scheduler=scheduler.address)
    assert tembo_sim.load(tmp_path / "run").games_stored > 0


def test_an_address_where_nothing_answers_is_bad_input(tmp_path, command, monkeypatch):
    monkeypatch.setattr(dask_backend, "CONNECT_SECONDS", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        finished = command(*run_arguments(memory(), tmp_path / "run"), "--scheduler", address)
    assert (finished.status, f"no dask scheduler answers at {address}" in finished.err) == (2, True)
