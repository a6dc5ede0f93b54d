"""One process's part in one run: it plays tasks, holds the cells that it played last, and can be stopped."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from tembo_sim.engine.contract.play import StopFlag
from tembo_sim.engine.core.errors import PolicyError
from tembo_sim.experiment.plan.chunks import Chunk, ChunkPlayer
from tembo_sim.experiment.plan.spans import Span

_CELLS_HELD = 32


class Task(NamedTuple):
    """Spans for one worker. Their length was a guess from other games, so play is cut short after `most_seconds`."""

    spans: Sequence[Span]
    most_seconds: float | None


class Answer(NamedTuple):
    """A policy's failure is returned, since if it were raised joblib would drop the answers that came before it."""

    chunks: list[Chunk]
    unplayed: list[Span]
    failure: PolicyError | None = None


class Worker:
    """Threads may share it."""

    def __init__(self) -> None:
        self._players: OrderedDict[int, ChunkPlayer] = OrderedDict()
        self._preparing = threading.Lock()
        self._activity = threading.Condition()
        self._in_play: set[StopFlag] = set()
        self._stopped = False
        self._failure: PolicyError | None = None

    def player(self, cell: int, prepare: Callable[[int], ChunkPlayer]) -> ChunkPlayer:
        with self._preparing:
            if cell not in self._players:
                self._players[cell] = prepare(cell)
            self._players.move_to_end(cell)
            if len(self._players) > _CELLS_HELD:
                self._players.popitem(last=False)
            return self._players[cell]

    def play(self, task: Task, prepare: Callable[[int], ChunkPlayer]) -> Answer:
        if self._failure is not None:
            return Answer([], list(task.spans), self._failure)
        chunks: list[Chunk] = []
        unplayed: list[Span] = []
        with self._busy() as stop, _time_limit(task.most_seconds, stop):
            for span in task.spans:
                try:
                    chunk = None if stop.is_set() else self.player(span.cell, prepare).play(span, stop)
                except PolicyError as error:
                    chunk, self._failure = None, self._failure or error
                    stop.set()
                if chunk is not None:
                    chunks.append(chunk)
                if chunk is None or chunk.span != span:
                    unplayed.append(span if chunk is None else span._replace(start=chunk.span.stop))
        return Answer(chunks, unplayed, self._failure)

    @contextmanager
    def _busy(self) -> Iterator[StopFlag]:
        stop = StopFlag()
        with self._activity:
            self._in_play.add(stop)
            if self._stopped:
                stop.set()
        try:
            yield stop
        finally:
            with self._activity:
                self._in_play.remove(stop)
                self._activity.notify_all()

    def stop(self, patience: float = 1.0) -> None:
        """End play at the next decision, and wait for that: compiled code must not outlive the interpreter."""
        with self._activity:
            self._stopped = True
            for stop in self._in_play:
                stop.set()
            self._activity.wait_for(lambda: not self._in_play, patience)


@contextmanager
def _time_limit(seconds: float | None, stop: StopFlag) -> Iterator[None]:
    timer = threading.Timer(seconds or 0, stop.set)
    timer.daemon = True
    if seconds is not None:
        timer.start()
    try:
        yield
    finally:
        timer.cancel()
