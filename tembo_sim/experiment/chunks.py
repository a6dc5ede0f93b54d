"""What a worker does: play spans of a cell's games, and pick the moves that are worth keeping."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tembo_sim.engine.errors import PolicyError
from tembo_sim.engine.lineup import Lineup
from tembo_sim.engine.match import Match
from tembo_sim.engine.play import Played, StopFlag
from tembo_sim.experiment.plan import Cell, Experiment
from tembo_sim.experiment.spans import Span, plays_a_deal, rotations, seating

KEPT_OF_EACH_OUTCOME = 3
_CELLS_HELD = 32


class KeptGame(NamedTuple):
    number: int
    outcome: int
    moves: np.ndarray


@dataclass(frozen=True)
class Chunk:
    """A span that has been played. `kept` has its games among the cell's first deals, and its first of each outcome."""

    span: Span
    rows: np.ndarray
    kept: list[KeptGame]
    seconds: float


def cell_name(number: int, labels: Mapping[str, object]) -> str:
    given = ", ".join(f"{name}={value}" for name, value in labels.items())
    return f"cell {number} ({given})" if given else f"cell {number}"


def deals_kept(experiment: Experiment) -> int:
    return experiment.games if experiment.keep_moves == "all" else experiment.keep_moves


class CellPlayer:
    """One cell, ready to play. Threads may share it."""

    def __init__(self, experiment: Experiment, cell: Cell) -> None:
        game = experiment.game
        self.cell = cell
        self.match = Match(game, cell.setup, cell.pin)
        self._seed = experiment.seed
        self._plays = plays_a_deal(experiment, cell)
        self._games_kept = deals_kept(experiment) * self._plays
        self._lineups = [Lineup(self.match, seating(game, cell, play)) for play in range(rotations(game, cell))]
        self._lineups[0].compile()

    def play(self, span: Span, stop: StopFlag | None = None) -> Chunk | None:
        """None if play was stopped before the span's end."""
        started, turn = time.perf_counter(), len(self._lineups)
        try:
            # Neighbouring games differ in their seating, so each seating takes every `turn`-th.
            shares = [self._play_numbers(span.numbers()[first::turn], stop) for first in range(min(turn, span.games))]
        except PolicyError as error:
            raise PolicyError(f"A policy failed in {cell_name(span.cell, self.cell.labels)}. {error}") from error
        if sum(len(share.rows) for share in shares) < span.games:
            return None
        rows = shares[0].rows if turn == 1 else _interleaved([share.rows for share in shares])
        kept = [
            KeptGame(span.start + at, int(rows["outcome"][at]), shares[at % turn].moves_of(at // turn).copy())
            for at in self._worth_keeping(span, rows)
        ]
        return Chunk(span, rows, kept, time.perf_counter() - started)

    def play_game(self, deal: int, play: int) -> Played:
        return self._play_numbers(np.array([deal * self._plays + play]), None)

    def _play_numbers(self, numbers: np.ndarray, stop: StopFlag | None) -> Played:
        deals, plays = np.divmod(numbers, self._plays)
        return self._lineups[plays[0] % len(self._lineups)].play(self._seed, deals, plays, stop)

    def _worth_keeping(self, span: Span, rows: np.ndarray) -> list[int]:
        if self._games_kept == 0:
            return []
        places = set(range(min(span.stop, self._games_kept) - span.start))
        outcomes = np.ascontiguousarray(rows["outcome"])
        for outcome in range(len(self.match.game.outcomes)):
            places.update(np.flatnonzero(outcomes == outcome)[:KEPT_OF_EACH_OUTCOME].tolist())
        return sorted(places)


def _interleaved(shares: Sequence[np.ndarray]) -> np.ndarray:
    rows = np.zeros(sum(map(len, shares)), shares[0].dtype)
    for first, share in enumerate(shares):
        rows[first :: len(shares)] = share
    return rows


class Worker:
    """One process's part in one run: the cells that it played last, and the flag that stops its threads."""

    def __init__(self) -> None:
        self._stop = StopFlag()
        self._players: OrderedDict[int, CellPlayer] = OrderedDict()
        self._preparing = threading.Lock()
        self._activity = threading.Condition()
        self._busy = 0

    def player(self, cell: int, prepare: Callable[[int], CellPlayer]) -> CellPlayer:
        with self._preparing:
            if cell not in self._players:
                self._players[cell] = prepare(cell)
            self._players.move_to_end(cell)
            if len(self._players) > _CELLS_HELD:
                self._players.popitem(last=False)
            return self._players[cell]

    def play(self, spans: Sequence[Span], prepare: Callable[[int], CellPlayer]) -> list[Chunk]:
        with self._activity:
            self._busy += 1
        try:
            wanted = (span for span in spans if not self._stop.is_set())
            chunks = [self.player(span.cell, prepare).play(span, self._stop) for span in wanted]
            return [chunk for chunk in chunks if chunk is not None]
        finally:
            with self._activity:
                self._busy -= 1
                self._activity.notify_all()

    def stop(self, patience: float = 1.0) -> None:
        """End play at the next decision, and wait for that: compiled code must not outlive the interpreter."""
        self._stop.set()
        with self._activity:
            self._activity.wait_for(lambda: self._busy == 0, patience)
