"""Play tasks on a dask cluster, through joblib's dask backend."""

import contextlib
from collections.abc import Callable, Generator
from concurrent.futures import CancelledError, Future
from typing import Any

import joblib
from joblib._dask import DaskDistributedBackend

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.execution.backends import Pool
from tembo_sim.experiment.execution.remote_tasks import Sender, play_remote_task, stop_run
from tembo_sim.experiment.execution.scheduler import Schedule
from tembo_sim.experiment.plan.chunks import Chunk
from tembo_sim.experiment.plan.errors import RunError
from tembo_sim.experiment.plan.model import Experiment

try:
    import distributed
except ImportError as error:
    raise InputError('a scheduler needs dask. Install it with: pip install "dask[distributed]"') from error

CONNECT_SECONDS = 10
WAIT_FOR_WORKERS_SECONDS = 30


class _Backend(DaskDistributedBackend):
    def __init__(self, client: Any, workers: int) -> None:
        super().__init__(client=client)
        self._workers = workers

    def effective_n_jobs(self, n_jobs: int) -> int:
        return max(2, self._workers)  # given 1, joblib would play on this machine

    def get_nested_backend(self) -> tuple[None, None]:
        return None, None

    def abort_everything(self, ensure_ready: bool = True) -> None:
        super().abort_everything(ensure_ready)
        # Or their answers would still be on the way when the client closes, and dask would print a traceback.
        for future in list(self._results):
            future.release()

    def submit(self, func: Any, callback: Callable[[Any], None]) -> Future[Any]:
        # joblib is told nothing of a task that dask itself gives up on, and would wait for it for ever.
        def pass_on_failure(done: Future[Any]) -> None:
            if done.exception() is not None:
                callback(done.exception())

        future = super().submit(func, callback)
        future.add_done_callback(pass_on_failure)
        return future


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

    def _parallel_options(self) -> dict[str, Any]:
        return {"backend": _Backend(self._client, self.workers), "pre_dispatch": 2 * self.workers + 1}

    def _next_call(self, schedule: Schedule) -> Any:
        task = self._take(schedule)
        # joblib scatters a large argument unless it is a tuple, and what is scattered dies with its worker.
        return joblib.delayed(play_remote_task)(self._sender.pack(task)) if task.spans else None

    def play(self, schedule: Schedule) -> Generator[Chunk, None, None]:
        try:
            yield from super().play(schedule)
        except distributed.KilledWorker as error:
            raise RunError("One worker after another died on the same games. See the workers' logs.") from error
        except (CancelledError, OSError) as error:
            raise RunError(f"Lost the scheduler at {self._address}.") from error

    def close(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError):  # the scheduler may be gone, and then so are its tasks
                self._client.run(stop_run, self._sender.run, on_error="ignore", callback_timeout=1.5)
        self._client.close()
