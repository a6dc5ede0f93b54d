"""Notice a user's policy that does not bring its games to an end. Otherwise all that shows is a very slow run."""

from collections import Counter

import numpy as np

from tembo_sim.engine.lineup import is_users
from tembo_sim.experiment.plan.chunks import Chunk, cell_name
from tembo_sim.experiment.plan.model import Experiment

_ENOUGH_GAMES = 3


class StallWatch:
    def __init__(self, experiment: Experiment) -> None:
        self._experiment = experiment
        self._unscored = np.array([not outcome.scored for outcome in experiment.game.outcomes])
        self._watching = bool(self._unscored.any())
        self._games: Counter[int] = Counter()
        self._stalled: Counter[int] = Counter()

    def news(self, chunk: Chunk) -> str | None:
        """A sentence, once in a run, when most of a cell's games so far have been given up."""
        number, cell = chunk.span.cell, self._experiment.cells[chunk.span.cell]
        if not self._watching or not any(map(is_users, cell.policies)):
            return None
        stalled = chunk.rows["outcome"][self._unscored[chunk.rows["outcome"]]]
        self._games[number] += chunk.span.games
        self._stalled[number] += len(stalled)
        if self._stalled[number] < _ENOUGH_GAMES or 2 * self._stalled[number] <= self._games[number]:
            return None
        self._watching = False
        outcome = self._experiment.game.outcomes[stalled[0]]
        return (
            f"Note: in {cell_name(number, cell.labels)}, {self._stalled[number]:,} of {self._games[number]:,} games so "
            f"far have no result ({outcome.name}: {outcome.meaning}). Such games can take far longer than finished "
            "ones. Is a policy repeating the same moves?"
        )
