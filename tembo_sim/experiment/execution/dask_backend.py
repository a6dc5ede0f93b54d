"""Play tasks on a dask cluster."""

import contextlib
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError
from functools import partial
from typing import Any

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.execution.backends import Pool
from tembo_sim.experiment.execution.remote_tasks import Sender, play_remote_task, stop_run
from tembo_sim.experiment.execution.scheduler import Schedule
from tembo_sim.experiment.execution.worker import Answer
from tembo_sim.experiment.plan.errors import RunError
from tembo_sim.experiment.plan.model import Experiment

try:
    import distributed
except ImportError as error:
    raise InputError('a scheduler needs dask. Install it with: pip install "dask[distributed]"') from error

CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 30


def _connect(address: str) -> Any:
    if not address.strip():
        raise InputError("the scheduler's address is empty. Give it as tcp://HOST:PORT.")
    try:
        return distributed.Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no dask scheduler answers at {address} ({error}). Give it as tcp://HOST:PORT.") from error


def _has_package() -> Callable[[], bool]:
    # A lambda travels whole, whereas a function of this package could not even be received without the package.
    return lambda: __import__("importlib.util").util.find_spec("tembo_sim") is not None


class Cluster(Pool):
    task_seconds = 1.0

    def __init__(self, experiment: Experiment, address: str) -> None:
        self._address = address
        self._sender = Sender(experiment)
        self._client = _connect(address)
        try:
            self._check_workers()
        except BaseException:
            self._client.close()
            raise

    def _check_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=WAIT_FOR_WORKERS_SECONDS)
        except TimeoutError as error:
            raise RunError(f"The scheduler at {self._address} has no workers.") from error
        for worker, found in self._client.run(_has_package(), on_error="ignore").items():
            if not found:
                raise RunError(f"tembo-sim is not installed on the worker at {worker}.")
        self.workers = max(1, sum(self._client.nthreads().values()))

    def _answers(self, schedule: Schedule) -> Generator[Answer, None, None]:
        in_flight = distributed.as_completed(loop=self._client.loop)
        try:
            while True:
                while in_flight.count() <= 2 * self.workers and (task := self._take(schedule)).spans:
                    # dask would search an argument for futures, span by span, but does not look into a partial.
                    in_flight.add(self._client.submit(partial(play_remote_task, self._sender.pack(task)), pure=False))
                if in_flight.is_empty():
                    return
                yield from self._client.gather(in_flight.next_batch())
        except distributed.KilledWorker as error:
            raise RunError("One worker after another died on the same games. See the workers' logs.") from error
        except Exception as error:
            # A client that has lost its scheduler raises errors of many kinds.
            if self._client.status != "running" or isinstance(error, CancelledError | OSError):
                raise RunError(f"Lost the scheduler at {self._address}.") from error
            raise

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError):  # the scheduler may be gone, and then so are its tasks
                self._client.run(stop_run, self._sender.run, on_error="ignore", callback_timeout=1.5)
        self._client.close()
