"""Try policies against an incumbent on the same deals, by what they play for."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import CellPlayer, Progress
from tembo_sim.analysis.core.contrasts import paired_contrasts
from tembo_sim.analysis.core.measures import Measure, read_measure
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.selection import Sample, seated_among, without_policy_axes
from tembo_sim.engine.contract.goal import Goal
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.spans import plays_a_deal


class Gain(NamedTuple):
    """The incumbent's mean, the challenger's, and the 95% interval of their difference."""

    before: float
    after: float
    low: float
    high: float
    games: int
    measure: Measure
    sign: int

    @property
    def is_clear(self) -> bool:
        return min(self.sign * self.low, self.sign * self.high) > 0

    def __str__(self) -> str:
        name, share = self.measure.name, self.measure.share
        what = "its share of wins" if name == "win_share" else formatting.measure_words(name, share)
        before, after = (formatting.amount(mean, share) for mean in (self.before, self.after))
        change = formatting.change(self.after - self.before, self.low, self.high, share)
        return f"{what} was {after} against {before}, a change of {change}"


class Trial(CellPlayer):
    """A team all plays the challenger. In a competitive game it takes each seat in turn, among incumbents."""

    def __init__(
        self,
        experiment: Experiment,
        incumbent: PolicySpec,
        goal: Goal | None = None,
        jobs: int | None = None,
        progress: Progress = False,
    ) -> None:
        self.goal, self.incumbent = goal or experiment.goal, incumbent
        setups = without_policy_axes(experiment)
        setups = replace(setups, cells=tuple(replace(cell, policies=(incumbent,)) for cell in setups.cells))
        super().__init__(setups, [read_measure(setups, self.goal.name)], jobs, progress)

    def _cells(self, spec: PolicySpec) -> list[Cell]:
        return [seated_among(self.experiment.game, cell, spec, self.incumbent) for cell in self.experiment.cells]

    @property
    def games_a_deal(self) -> int:
        """How many games one challenger plays on each deal."""
        return sum(plays_a_deal(self.experiment, cell) for cell in self._cells(PolicySpec("any other")))

    def _played(self, specs: Sequence[PolicySpec], deals: range) -> tuple[Sample, Measure, np.ndarray]:
        """Play these policies. Returns the games, the measure, and a row of cell numbers for each policy."""
        cells = [cell for spec in specs for cell in self._cells(spec)]
        sample = self.sample(cells, self.play(cells, deals))
        measure = read_measure(sample.experiment, self.goal.name)
        return sample, measure, np.arange(len(cells)).reshape(len(specs), -1)

    def worths(self, challengers: Sequence[PolicySpec], deals: range) -> np.ndarray:
        """Higher is better, and one that never gave a value is worst."""
        sample, measure, numbers = self._played(challengers, deals)
        means, found = group_means(sample.games, numbers.tolist(), [measure]), np.full(len(challengers), -np.inf)
        found[means["group"]] = self.goal.sign * means["mean"].to_numpy()
        return found

    def gain(self, challenger: PolicySpec, deals: range) -> Gain:
        sample, measure, numbers = self._played([self.incumbent, challenger], deals)
        for row in paired_contrasts(sample, [numbers.T.tolist()], measure).rows(named=True):
            figures = (row[name] for name in ("baseline_mean", "candidate_mean", "low", "high", "games"))
            return Gain._make([*figures, measure, self.goal.sign])
        raise measure.never_measured()
