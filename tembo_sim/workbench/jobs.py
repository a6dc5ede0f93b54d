"""Work that plays games in the background, for as long as it is wanted and a page is open."""

import math
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

from tembo_sim.analysis.core.formatting import capital
from tembo_sim.engine.core.errors import InputError, PolicyError
from tembo_sim.engine.core.training_news import TrainingProgress
from tembo_sim.experiment.execution.progress import Monitor
from tembo_sim.experiment.plan.errors import RunError

_UNATTENDED_SECONDS = 4  # a browser lets a tab in the background ask once a second


def _as_sentence(problem: str) -> str:
    """One that begins with a setting's name keeps that as it is spelt."""
    return problem if "_" in problem.partition(" ")[0] else capital(problem)


def problem_words(error: Exception, with_place: bool = False) -> str:
    """An error in words for the page. An unforeseen error is also printed in full in the terminal."""
    if isinstance(error, InputError):
        texts = (str(each) if with_place else _as_sentence(each.problem) for each in error.mistakes[:5])
        return "\n".join(text if text.endswith((".", "?")) else f"{text}." for text in texts)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}." if error.filename else str(error)
    if not isinstance(error, PolicyError | RunError):
        traceback.print_exception(error)
        return f"Something went wrong ({type(error).__name__}: {error}). The terminal has the details."
    return str(error)


class _Stopped(BaseException):
    """Raised through the runner, which then stops its workers."""


class Silent(Monitor):
    def notice(self, text: str) -> None:
        """The page has the experiment's cautions already."""


class Job(Silent):
    """`work` is given the job as the monitor of what it plays, and may set its `result` as it goes."""

    def __init__(self, work: Callable[["Job"], None], jobs: "Jobs") -> None:
        self.result: Any = None
        self.has_begun_play = self.was_stopped = self._is_cancelled = False
        self._work, self._jobs, self._problem, self._games = work, jobs, "", 0
        self._error: Exception | None = None
        self.thread = threading.Thread(target=self._run, daemon=True)

    def _run(self) -> None:
        try:
            self._work(self)
        except _Stopped:
            self.was_stopped = True
        except Exception as error:
            self._problem, self._error = problem_words(error), error

    def compiling(self) -> None:
        self.has_begun_play = False

    def advance(self, done: int, planned: int) -> None:
        self._games, self.has_begun_play = done, True
        if self._is_cancelled or not self._jobs.are_attended:
            raise _Stopped

    def training(self, progress: TrainingProgress) -> None:
        """A training goes on with no page open, since it could not be taken up where it stopped."""
        self.has_begun_play = True
        self._jobs.note_training(progress)
        if self._is_cancelled:
            raise _Stopped

    def wait_for(self, other: "Job") -> None:
        """Fail if the other job fails."""
        while other.thread.is_alive():
            self.advance(self._games, 0)
            other.thread.join(0.1)
        if other._error:
            raise other._error

    def cancel(self) -> None:
        self._is_cancelled = True

    def news(self) -> dict[str, Any]:
        return {
            "running": self.thread.is_alive(),
            "games": self._games,
            "result": self.result,
            "problem": self._problem,
        }


class Jobs:
    def __init__(self, cores: int | None) -> None:
        self.cores = cores
        self._running: list[Job] = []
        self._attended_at = -math.inf
        self._compiles: list[float] = []  # when each began, since nothing last waited for one
        self._training: tuple[threading.Thread, TrainingProgress] | None = None

    def attend(self) -> None:
        """A page has been heard from."""
        self._attended_at = time.monotonic()

    @property
    def are_attended(self) -> bool:
        return time.monotonic() - self._attended_at < _UNATTENDED_SECONDS

    def start(self, work: Callable[[Job], None]) -> Job:
        job = Job(work, self)
        job.thread.start()
        self._running = [*(each for each in self._running if each.thread.is_alive()), job]
        return job

    def note_compile(self) -> None:
        self._compiles.append(time.monotonic())

    def compiling(self, is_acting: bool) -> dict[str, int] | None:
        """How far it has got, if a job or an action may be waiting for the compiler."""
        if not (is_acting or any(job.thread.is_alive() and not job.has_begun_play for job in self._running)):
            self._compiles = []
        compiles = self._compiles
        return {"steps": len(compiles), "seconds": round(time.monotonic() - compiles[0])} if compiles else None

    def note_training(self, progress: TrainingProgress | None) -> None:
        self._training = None if progress is None or progress.is_done else (threading.current_thread(), progress)

    def training(self) -> dict[str, Any] | None:
        """How far the training of a bot has got, if one is under way."""
        thread, progress = self._training or (None, None)
        return asdict(progress) if thread and progress and thread.is_alive() else None

    def stop(self) -> bool:
        """Whether all play has ended."""
        self._attended_at = -math.inf
        for job in self._running:
            job.cancel()
        for job in self._running:
            job.thread.join(1)
        return not any(job.thread.is_alive() for job in self._running)
