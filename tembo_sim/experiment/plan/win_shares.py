"""The shares that a cell is judged by: the team's win rate, or each seat's and each policy's part of the wins."""

from dataclasses import dataclass

import numpy as np

from tembo_sim.engine.contract.game import Game
from tembo_sim.experiment.plan.model import Cell
from tembo_sim.experiment.plan.spans import rotations, seating
from tembo_sim.statistics.intervals import DealSums

# Shares are counted in whole parts, so that a sum does not depend on its order. Any tie of up to 8 seats divides this.
_PARTS = 840


def seat_columns(game: Game) -> int:
    """How many `win_share_<seat>` columns the game has."""
    return next((column.count for column in game.columns if column.name == "win_share"), 0)


@dataclass(frozen=True)
class Judged:
    """Consecutive games of one cell: a column of `wins` for each share, and which games had a winner to find."""

    wins: np.ndarray
    scored: np.ndarray


def judged(game: Game, cell: Cell, first: int, outcomes: np.ndarray, wins: np.ndarray) -> Judged:
    """The win shares of a cell's games from number `first` on.

    `outcomes` holds indexes. `wins` is the column `won`, or `win_share` with a column for each seat.
    """
    scored = np.array([outcome.scored for outcome in game.outcomes])[outcomes]
    if game.cooperative:
        return Judged((wins == 1).astype(float)[:, None], scored)
    by_seat = np.nan_to_num(wins[:, : cell.setup.settings.players])
    turn = rotations(game, cell)
    labels = np.array([[spec.label for spec in seating(game, cell, play)] for play in range(turn)])
    plays = (first + np.arange(len(wins))) % turn
    by_policy = [by_seat.mean(axis=1, where=(labels == label)[plays]) for label in np.unique(labels) if turn > 1]
    return Judged(np.column_stack([by_seat, *by_policy]), scored)


class Tally:
    """Sums over one cell's whole deals, fed with its games in any order."""

    def __init__(self, plays: int) -> None:
        self._plays = plays
        self._begun: dict[int, np.ndarray] = {}
        self._sums: np.ndarray | int = 0

    def add(self, first: int, games: Judged) -> None:
        deals = (first + np.arange(len(games.scored))) // self._plays
        parts = np.rint(games.wins * _PARTS).astype(np.int64) * games.scored[:, None]
        starts = np.flatnonzero(np.diff(deals, prepend=-1))
        # A row a deal: games played, games scored, then the wins of each share.
        by_deal = np.add.reduceat(np.column_stack([np.ones_like(deals), games.scored, parts]), starts)
        for edge in {0, len(by_deal) - 1}:
            deal = int(deals[starts[edge]])
            by_deal[edge] += self._begun.pop(deal, 0)
            if by_deal[edge, 0] < self._plays:
                self._begun[deal] = by_deal[edge].copy()
        whole = by_deal[by_deal[:, 0] == self._plays].astype(float)
        wins = whole[:, 2:]
        scored = np.broadcast_to(whole[:, 1:2], wins.shape)
        self._sums += np.array([scored, wins, wins**2, wins * scored, scored**2]).sum(axis=1)

    def sums(self) -> DealSums:
        games, wins, wins_squared, wins_by_games, games_squared = np.asarray(self._sums)
        return DealSums(games, wins / _PARTS, wins_squared / _PARTS**2, wins_by_games / _PARTS, games_squared)
