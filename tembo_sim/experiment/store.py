"""Gather finished chunks, and write them out as parts: soon at first, and seldom in a long run."""

import bisect
import signal
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tembo_sim.experiment.chunks import KEPT_OF_EACH_OUTCOME, Chunk, KeptGame, deals_kept
from tembo_sim.experiment.parts import write_part
from tembo_sim.experiment.plan import Experiment
from tembo_sim.experiment.rows import RowMaker
from tembo_sim.experiment.spans import joined, plays_a_deal

if TYPE_CHECKING:
    import pyarrow as pa

MAX_PART_BYTES = 32 * 2**20  # in memory; far less on disk
_KEPT_GAME_BYTES = 250  # beside its moves
_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 1.0, 60.0
_SHARE_OF_RUN_AT_RISK = 0.25


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """Let a write finish before Python hears of Ctrl-C or of a request to end."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    handled = [kind for kind in (signal.SIGINT, signal.SIGTERM) if in_main_thread and callable(signal.getsignal(kind))]
    heard: list[int] = []
    previous = {kind: signal.signal(kind, lambda number, _: heard.append(number)) for kind in handled}
    try:
        yield
    finally:
        for kind, handler in previous.items():
            signal.signal(kind, handler)
    if heard:
        signal.raise_signal(heard[0])


class Store:
    """Calls `on_write` with the number of games after each part."""

    def __init__(
        self, folder: Path, experiment: Experiment, rows: RowMaker, next_part: int, on_write: Callable[[int], None]
    ) -> None:
        self._folder = folder
        self._experiment = experiment
        self._rows = rows
        self._next_part = next_part
        self._on_write = on_write
        self._chunks: list[Chunk] = []
        self._bytes = 0
        self._first_of_outcome: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._started = self._last_write = 0.0

    def add(self, chunk: Chunk) -> None:
        now = time.monotonic()
        if not self._started:
            self._started = self._last_write = now
        chunk.kept[:] = [game for game in chunk.kept if self._is_wanted(chunk.span.cell, game)]
        self._chunks.append(chunk)
        self._bytes += chunk.rows.nbytes + sum(game.moves.nbytes + _KEPT_GAME_BYTES for game in chunk.kept)
        wait = min(max((now - self._started) * _SHARE_OF_RUN_AT_RISK, _FIRST_WAIT_SECONDS), _LONGEST_WAIT_SECONDS)
        if self._bytes >= MAX_PART_BYTES or now - self._last_write >= wait:
            self.write()

    def _is_wanted(self, cell: int, game: KeptGame) -> bool:
        """Chunks come in any order, so a game may be kept that an earlier one later makes needless."""
        first = self._first_of_outcome[cell, game.outcome]
        bisect.insort(first, game.number)
        del first[KEPT_OF_EACH_OUTCOME:]
        deal = game.number // plays_a_deal(self._experiment, self._experiment.cells[cell])
        return game.number <= first[-1] or deal < deals_kept(self._experiment)

    def write(self) -> None:
        with _interrupt_deferred():
            chunks, self._chunks, self._bytes = sorted(self._chunks, key=lambda chunk: chunk.span), [], 0
            if not chunks:
                return
            number, self._next_part = self._next_part, self._next_part + 1
            games = self._rows.table(chunks)
            write_part(self._folder, number, joined(chunk.span for chunk in chunks), games, self._moves(chunks))
            self._on_write(len(games))
            self._last_write = time.monotonic()

    def _moves(self, chunks: list[Chunk]) -> "pa.Table":
        import pyarrow as pa

        kept = [game for chunk in chunks for game in chunk.kept]
        cells = np.repeat([chunk.span.cell for chunk in chunks], [len(chunk.kept) for chunk in chunks])
        keys = self._rows.keys(cells, np.array([game.number for game in kept], np.int64))
        names = [outcome.name for outcome in self._experiment.game.outcomes]
        offsets = np.cumsum([0, *(len(game.moves) for game in kept)], dtype=np.int32)
        codes = np.concatenate([np.empty(0, np.int32), *(game.moves for game in kept)], dtype=np.int32)
        outcomes = pa.array([names[game.outcome] for game in kept], pa.string())
        return pa.table({**keys, "outcome": outcomes, "moves": pa.ListArray.from_arrays(offsets, codes)})
