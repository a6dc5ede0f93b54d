"""`target_error`: play a cell until its intervals are narrow enough, looking only at fixed numbers of deals."""

from itertools import count

import numpy as np

from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.spans import Span, plays_a_deal
from tembo_sim.experiment.plan.win_shares import Tally, judged
from tembo_sim.statistics.intervals import DealSums, clustered_wilson

_LOOKS_IN_A_DECADE = (100, 125, 160, 200, 250, 320, 400, 500, 640, 800)


def next_look(deals: int) -> int:
    """The first number of deals, from `deals` on, at which the intervals are looked at."""
    looks = (step * 10**power for power in count() for step in _LOOKS_IN_A_DECADE)
    return next(look for look in looks if look >= deals)


def half_width(sums: DealSums) -> np.ndarray:
    low, high = clustered_wilson(sums)
    return (high - low) / 2


class StoppingRule:
    """Holds a tally for each cell that is still being played."""

    def __init__(self, experiment: Experiment, target_error: float) -> None:
        self._experiment = experiment
        self._target_error = target_error
        self._tallies: dict[int, Tally] = {}

    def add(self, span: Span, outcomes: np.ndarray, wins: np.ndarray) -> None:
        cell = self._experiment.cells[span.cell]
        tally = self._tallies.setdefault(span.cell, Tally(plays_a_deal(self._experiment, cell)))
        tally.add(span.start, judged(self._experiment.game, cell, span.start, outcomes, wins))

    def add_rows(self, span: Span, rows: np.ndarray) -> None:
        self.add(span, rows["outcome"], rows["won" if self._experiment.game.cooperative else "win_share"])

    def is_met(self, cell: int) -> bool:
        return bool(half_width(self._tallies[cell].sums()).max() <= self._target_error)
