"""Gather finished chunks, and write them out as parts: soon at first, and seldom in a long run."""

import bisect
import contextlib
import itertools
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tembo_sim.experiment.plan.chunks import KEPT_OF_EACH_OUTCOME, Chunk, KeptGame, deals_kept
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.spans import joined, plays_a_deal
from tembo_sim.experiment.storage.parquet_files import write_part
from tembo_sim.experiment.storage.row_schema import RowMaker, numbers, texts

if TYPE_CHECKING:
    import pyarrow as pa

MAX_PART_BYTES = 32 * 2**20  # in memory; far less on disk
_KEPT_GAME_BYTES = 250  # beside its moves
_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 1.0, 60.0
_SHARE_OF_RUN_AT_RISK = 0.25


class Store:
    """Writes on a thread of its own, so that neither Ctrl-C nor a slow game comes between a chunk and the disk.

    `on_write` is called there with the number of games in each part.
    """

    def __init__(
        self,
        folder: Path,
        experiment: Experiment,
        rows: RowMaker,
        cell_ids: Sequence[str],
        next_part: int,
        on_write: Callable[[int], None],
    ) -> None:
        self._folder = folder
        self._experiment = experiment
        self._rows = rows
        self._cell_ids = cell_ids
        self._numbers = itertools.count(next_part)
        self._on_write = on_write
        self._first_of_outcome: dict[tuple[int, int], list[int]] = defaultdict(list)
        self._changed = threading.Condition()
        self._chunks: list[Chunk] = []
        self._bytes = 0
        self._closing = False
        self._thread = ThreadPoolExecutor(1, "tembo-sim store")
        self._writing = self._thread.submit(self._write_until_closed)
        self._writing.add_done_callback(lambda _: self._wake())

    def add(self, chunk: Chunk) -> None:
        """Waits while a whole part is already waiting. Raises what the writing raised."""
        chunk.kept[:] = self._wanted(chunk)
        with self._changed:
            self._chunks.append(chunk)
            self._bytes += chunk.rows.nbytes + sum(game.moves.nbytes + _KEPT_GAME_BYTES for game in chunk.kept)
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._bytes < MAX_PART_BYTES or self._writing.done())
        if self._writing.done():
            self._writing.result()

    def close(self) -> None:
        """Write what is left. Ctrl-C takes effect only after that."""
        self._closing = True
        try:
            self._wake()
            self._writing.result()
        finally:
            while not self._writing.done():
                with contextlib.suppress(KeyboardInterrupt):
                    self._wake()
                    self._writing.exception()
            self._thread.shutdown()

    def _wake(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _wanted(self, chunk: Chunk) -> Iterator[KeptGame]:
        """Chunks come in any order, so a game may be kept that an earlier one later makes needless."""
        experiment, cell = self._experiment, chunk.span.cell
        always = deals_kept(experiment) * plays_a_deal(experiment, experiment.cells[cell])
        for game in chunk.kept:
            first = self._first_of_outcome[cell, game.outcome]
            bisect.insort(first, game.number)
            del first[KEPT_OF_EACH_OUTCOME:]
            if game.number <= first[-1] or game.number < always:
                yield game

    def _write_until_closed(self) -> None:
        started = None
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._chunks or self._closing)
                if not self._chunks:
                    return
                started = started or time.monotonic()
                wait = max((time.monotonic() - started) * _SHARE_OF_RUN_AT_RISK, _FIRST_WAIT_SECONDS)
                self._changed.wait_for(
                    lambda: self._bytes >= MAX_PART_BYTES or self._closing, min(wait, _LONGEST_WAIT_SECONDS)
                )
                chunks, self._chunks, self._bytes = self._chunks, [], 0
                self._changed.notify_all()
            self._write(chunks)

    def _write(self, chunks: list[Chunk]) -> None:
        chunks.sort(key=lambda chunk: chunk.span)
        spans, games, moves = joined(chunk.span for chunk in chunks), self._rows.table(chunks), self._moves(chunks)
        chunks.clear()
        write_part(self._folder, next(self._numbers), spans, self._cell_ids, games, moves)
        self._on_write(len(games))

    def _moves(self, chunks: list[Chunk]) -> "pa.Table":
        import pyarrow as pa

        kept = [game for chunk in chunks for game in chunk.kept]
        cells = np.repeat([chunk.span.cell for chunk in chunks], [len(chunk.kept) for chunk in chunks])
        keys = self._rows.keys(cells, np.array([game.number for game in kept], np.int64))
        names = [outcome.name for outcome in self._experiment.game.outcomes]
        offsets = np.cumsum([0, *(len(game.moves) for game in kept)], dtype=np.int32)
        codes = np.concatenate([np.empty(0, np.int32), *(game.moves for game in kept)], dtype=np.int32)
        columns = {name: numbers(values) for name, values in keys.items()}
        columns["outcome"] = texts(names, np.array([game.outcome for game in kept], np.int32))
        return pa.table(columns | {"moves": pa.ListArray.from_arrays(numbers(offsets), numbers(codes))})
