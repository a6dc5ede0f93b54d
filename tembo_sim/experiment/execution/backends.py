"""Where tasks are played: threads for compiled policies, processes for those that hold the GIL."""

import os
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager, closing, nullcontext
from typing import Any

import joblib

from tembo_sim.experiment.execution.remote_tasks import Sender, attach_to_parent, play_remote_task, starting_workers
from tembo_sim.experiment.execution.scheduler import Schedule
from tembo_sim.experiment.execution.worker import Answer, Task, Worker
from tembo_sim.experiment.plan.chunks import Chunk, ChunkPlayer
from tembo_sim.experiment.plan.errors import RunError
from tembo_sim.experiment.plan.model import Cell, Experiment


def distinct_lineups(experiment: Experiment) -> dict[int, Cell]:
    """The first cell with each combination of policy names, by number."""
    first: dict[tuple[str, ...], int] = {}
    for number, cell in enumerate(experiment.cells):
        first.setdefault(tuple(f"{spec.name} {spec.innermost.name}" for spec in cell.policies), number)
    return {number: experiment.cells[number] for number in first.values()}


class Pool:
    task_seconds: float  # long enough to dwarf a task's own cost, short enough to lose little when stopped
    workers: int

    def _answers(self, schedule: Schedule) -> Generator[Answer, None, None]:
        """Hand out tasks, and give their answers as they come. It may end while the schedule still has work."""
        raise NotImplementedError

    def _take(self, schedule: Schedule) -> Task:
        spans = schedule.take(self.task_seconds, self.workers)
        return Task(spans, schedule.time_limit(spans, self.task_seconds))

    def close(self) -> None:
        """Stop whatever is still being played."""

    def play(self, schedule: Schedule) -> Generator[Chunk, None, None]:
        """Chunks as they finish, each already reported to the schedule."""
        while schedule.has_work:
            with closing(self._answers(schedule)) as answers:
                for chunks, unplayed, failure in answers:
                    if unplayed:
                        schedule.give_back(unplayed)
                    for chunk in chunks:
                        schedule.report(chunk)
                        yield chunk
                    if failure is not None:
                        raise failure


def _in_parallel(
    next_call: Callable[[], Any],
    workers: int,
    starting: Callable[[], AbstractContextManager[None]] = nullcontext,
    **options: Any,
) -> Generator[Answer, None, None]:
    """`next_call` gives a call for joblib, or None if no games are waiting."""
    # joblib hands out tasks whether or not their results are being taken, and a slow disk must not fill the memory.
    backlog, taken = 4 * workers + 16, 0

    def calls() -> Iterator[Any]:
        given = 0
        while given - taken < backlog and (call := next_call()):
            given += 1
            yield call

    answers = None
    try:
        with starting():
            answers = joblib.Parallel(return_as="generator_unordered", batch_size=1, **options)(calls())
        for answer in answers:
            taken += 1
            yield answer
    finally:
        with warnings.catch_warnings(action="ignore"):  # that tasks were abandoned
            if answers is not None:
                answers.close()


class Threads(Pool):
    task_seconds = 0.2

    def __init__(self, experiment: Experiment, workers: int) -> None:
        self.workers = workers
        self._worker = Worker()
        self._prepare = lambda number: ChunkPlayer(experiment, experiment.cells[number])
        for number in distinct_lineups(experiment):
            self._worker.player(number, self._prepare).compile()

    def _answers(self, schedule: Schedule) -> Generator[Answer, None, None]:
        return _in_parallel(
            lambda: joblib.delayed(self._take_and_play)(schedule) if schedule.has_work else None,
            self.workers,
            backend="threading",
            n_jobs=max(2, self.workers),  # given 1, joblib plays in the main thread, which then cannot hear Ctrl-C
            pre_dispatch=1 if self.workers == 1 else 2 * self.workers,
        )

    def _take_and_play(self, schedule: Schedule) -> Answer:
        """A thread takes its games only once it is free, so that none wait behind a busy one or are sized too early."""
        answer = self._worker.play(self._take(schedule), self._prepare)
        for chunk in answer.chunks:
            schedule.time_first(chunk)
        return answer

    def close(self) -> None:
        self._worker.stop()


class Processes(Pool):
    task_seconds = 0.5

    def __init__(self, experiment: Experiment, workers: int) -> None:
        self.workers = workers
        self._sender = Sender(experiment)
        for cell in distinct_lineups(experiment).values():
            ChunkPlayer(experiment, cell).compile()  # fills the compile cache once, for all the workers

    def _answers(self, schedule: Schedule) -> Generator[Answer, None, None]:
        def next_call() -> Any:
            task = self._take(schedule)
            return joblib.delayed(play_remote_task)(self._sender.pack(task)) if task.spans else None

        start = {"initializer": attach_to_parent, "initargs": (os.getpid(), max(1, joblib.cpu_count() // self.workers))}
        try:
            yield from _in_parallel(
                next_call, self.workers, starting_workers, backend="loky", n_jobs=self.workers, max_nbytes=None, **start
            )
        except BrokenProcessPool as error:
            raise RunError("A worker process died: it was killed, ran out of memory, or its policy crashed.") from error
