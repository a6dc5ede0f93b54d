"""Tasks for another process or machine. Each holds all that its games need, so any worker can take any task."""

import multiprocessing.resource_tracker
import os
import pickle
import signal
import threading
import time
import uuid
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import cloudpickle
from joblib.externals.loky.backend import resource_tracker

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.cache import cache_root
from tembo_sim.engine.lineup import holds_gil
from tembo_sim.experiment.execution.worker import Answer, Task, Worker
from tembo_sim.experiment.plan.chunks import ChunkPlayer
from tembo_sim.experiment.plan.errors import RunError
from tembo_sim.experiment.plan.fingerprints import policy_fingerprints, rules_fingerprint
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.serialisation import Encoder, decode_experiment
from tembo_sim.version import __version__


class RemoteTask(NamedTuple):
    run: str
    task: Task
    cells: bytes  # opened only by a worker that does not hold these cells already


def _code(experiment: Experiment) -> list[str]:
    """What must be the same on both sides. A policy object travels as it is, and is not compared."""
    specs = [spec for cell in experiment.cells for spec in cell.policies if spec.innermost.instance is None]
    return [__version__, rules_fingerprint(experiment), *policy_fingerprints(experiment.game, specs)]


class Sender:
    def __init__(self, experiment: Experiment) -> None:
        self.run = uuid.uuid4().hex
        self._experiment = replace(experiment, document={}, notices=())
        self._pack = lru_cache(maxsize=1)(self._pickled)
        self._pack((0,))  # so that a policy that cannot travel is refused at once

    def pack(self, task: Task) -> RemoteTask:
        return RemoteTask(self.run, task, self._pack(tuple(sorted({span.cell for span in task.spans}))))

    def _pickled(self, numbers: tuple[int, ...]) -> bytes:
        game, cells = self._experiment.game, [self._experiment.cells[number] for number in numbers]
        if game._course and any(holds_gil(game, cell.policies) for cell in cells):
            # A plain bot may ask `learned` for scores, and the worker must then train it on the whole course.
            cells += [replace(cells[0], setup=setup, pin=None) for setup in game._course.setups]
        some = replace(self._experiment, cells=tuple(cells))
        encoder = Encoder(some)
        data = encoder.encode(with_bots=True)
        try:
            return cloudpickle.dumps((numbers, data, encoder.instances, _code(some)))
        except (pickle.PicklingError, TypeError) as error:
            raise InputError(
                f"this policy object cannot be sent to other processes ({error}). Put it in a file, or pass jobs=1"
            ) from error


@lru_cache(maxsize=4)
def _worker(run: str) -> Worker:
    return Worker()


@lru_cache(maxsize=1)
def _opened(cells: bytes) -> tuple[tuple[int, ...], Experiment]:
    numbers, data, instances, code = pickle.loads(cells)
    experiment = decode_experiment(data, instances)
    if _code(experiment) != code:
        raise RunError(
            f"A worker's tembo-sim ({__version__}) has other code than this one ({code[0]}), and could play otherwise. "
            "Install the same on every machine, and see that your own files make the same constants in each process."
        )
    return numbers, experiment


def play_remote_task(remote: RemoteTask) -> Answer:
    def prepare(number: int) -> ChunkPlayer:
        numbers, experiment = _opened(remote.cells)
        player = ChunkPlayer(experiment, experiment.cells[numbers.index(number)])
        player.compile()
        return player

    return _worker(remote.run).play(remote.task, prepare)


def stop_run(run: str) -> None:
    _worker(run).stop()


@contextmanager
def starting_workers() -> Iterator[None]:
    """Processes started here inherit a block on Ctrl-C and hang-up, which holds even while they import."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    for tracker in (resource_tracker, multiprocessing.resource_tracker):
        tracker.ensure_running()  # starting one unblocks the signal
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGHUP})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def attach_to_parent(parent: int, threads: int) -> None:
    """In a worker process: leave Ctrl-C and warnings to the parent, and end when it does, even by `kill -9`."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.environ.setdefault("POLARS_MAX_THREADS", str(threads))  # joblib limits other libraries' threads, but not these
    with warnings.catch_warnings(action="ignore"):
        cache_root()
    if os.name == "posix":  # elsewhere an orphan keeps its parent's number
        threading.Thread(target=_exit_when_orphaned, args=(parent,), daemon=True).start()


def _exit_when_orphaned(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)
