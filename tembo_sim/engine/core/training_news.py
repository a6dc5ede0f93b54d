"""Who hears how a training is going. A bot is trained when it is first seated, far below the code that shows it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass


@dataclass(frozen=True)
class TrainingProgress:
    games: int
    share: float  # of the whole training
    win_rate: float | None = None  # of a team's recent training games, which explore and so win less than it will
    stage: str = "Training"
    is_done: bool = False
    is_kept: bool = False  # in the cache


Listener = Callable[[TrainingProgress], None]

WATCHER: ContextVar[tuple[Listener, int | None]] = ContextVar("watcher", default=(lambda progress: None, None))


def watcher() -> tuple[Listener, int]:
    """Whom a training tells, and how many cores it may use."""
    import joblib

    listener, jobs = WATCHER.get()
    return listener, jobs or joblib.cpu_count()


@contextmanager
def on_training(listener: Listener, jobs: int | None) -> Iterator[None]:
    """Any training that this thread starts uses `jobs` cores, and tells `listener`, which may raise to stop it."""
    token = WATCHER.set((listener, jobs))
    try:
        yield
    finally:
        WATCHER.reset(token)
