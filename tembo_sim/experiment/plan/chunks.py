"""Play spans of a cell's games, and pick the moves that are worth keeping."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.play import Played, StopFlag
from tembo_sim.engine.core.errors import PolicyError
from tembo_sim.engine.lineup import Lineup
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.spans import Span, plays_a_deal, rotations, seating

KEPT_OF_EACH_OUTCOME = 3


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


class ChunkPlayer:
    """One cell, ready to play. Threads may share it."""

    def __init__(self, experiment: Experiment, cell: Cell) -> None:
        game = experiment.game
        self.cell = cell
        self.match = Match(game, cell.setup, cell.pin)
        self._seed = experiment.seed
        self._plays = plays_a_deal(experiment, cell)
        self._games_kept = deals_kept(experiment) * self._plays
        self._lineups = [Lineup(self.match, seating(game, cell, play)) for play in range(rotations(game, cell))]
        _ = self.match.bound_rules, self.match.opening  # made now, or threads might each make their own

    def compile(self) -> None:
        self._lineups[0].compile()

    def play(self, span: Span, stop: StopFlag | None = None) -> Chunk | None:
        """If play is stopped, the start of the span that was finished by then, if any."""
        started, turn = time.perf_counter(), len(self._lineups)
        try:
            # Neighbouring games differ in their seating, so each seating takes every `turn`-th.
            shares = [self._play_numbers(span.numbers()[first::turn], stop) for first in range(min(turn, span.games))]
        except PolicyError as error:
            raise PolicyError(f"A policy failed in {cell_name(span.cell, self.cell.labels)}. {error}") from error
        games = min(span.games, *(first + turn * len(share.rows) for first, share in enumerate(shares)))
        if games == 0:
            return None
        span = span._replace(stop=span.start + games)
        rows = shares[0].rows if turn == 1 else _interleaved([share.rows for share in shares], games)
        outcomes = np.ascontiguousarray(rows["outcome"])
        kept = [
            KeptGame(span.start + at, outcomes.item(at), shares[at % turn].moves_of(at // turn).copy())
            for at in self._worth_keeping(span, outcomes)
        ]
        return Chunk(span, rows, kept, time.perf_counter() - started)

    def play_game(self, deal: int, play: int) -> Played:
        return self._play_numbers(np.array([deal * self._plays + play]), None)

    def _play_numbers(self, numbers: np.ndarray, stop: StopFlag | None) -> Played:
        deals, plays = np.divmod(numbers, self._plays)
        return self._lineups[plays[0] % len(self._lineups)].play(self._seed, deals, plays, stop)

    def _worth_keeping(self, span: Span, outcomes: np.ndarray) -> list[int]:
        if self._games_kept == 0:
            return []
        places = set(range(min(span.stop, self._games_kept) - span.start))
        for outcome in range(len(self.match.game.outcomes)):
            places.update((outcomes == outcome).nonzero()[0][:KEPT_OF_EACH_OUTCOME].tolist())
        return sorted(places)


def _interleaved(shares: Sequence[np.ndarray], games: int) -> np.ndarray:
    rows = np.zeros(games, shares[0].dtype)
    for first, share in enumerate(shares):
        rows[first :: len(shares)] = share[: len(range(first, games, len(shares)))]
    return rows
