"""The statistics that a log gives, each worked out alike for real and for simulated games."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from tembo_sim.analysis.calibration.playtests import Playtests
from tembo_sim.analysis.core.measures import Measure
from tembo_sim.engine.contract.game import Game
from tembo_sim.statistics.likelihood import Totals

# See Surface.log_likelihood. Tables that lose alike can differ in pace, and no dial is meant for that. So the numbers
# count for little, and mostly choose among tables that the causes of loss cannot tell apart.
_CAUSE_SLACK, _NUMBER_SLACK = 0.06, 0.5


@dataclass(frozen=True)
class Statistic(Measure):
    slack: float = 0.0

    def totals(self, games: pl.DataFrame, groups: int) -> Totals:
        """The count, sum and sum of squares of this statistic in each cell."""
        known = games.select("cell", value=self.value.cast(pl.Float64)).drop_nulls()
        cell, value = known["cell"].to_numpy(), known["value"].to_numpy()
        return Totals(*(np.bincount(cell, value**power, groups).astype(float) for power in range(3)))


class Evidence:
    """The measure comes first. A cause's statistic is its share of the losses that no earlier cause explains, so that
    their binomial likelihoods multiply to that of the outcomes. The last cause needs none.
    """

    def __init__(self, game: Game, log: Playtests) -> None:
        self.log = log
        types = dict.fromkeys((*game.logged, "measure"), pl.Float64)
        rows = [
            {**each, "cell": cell, "measure": float(each[log.measure.name])}
            for cell, games in enumerate(log.games)
            for each in games
        ]
        self.games = pl.DataFrame(rows, {"cell": pl.Int32, **types, "won": pl.Boolean, "outcome": pl.String})
        self.counts = np.array([len(games) for games in log.games])
        causes = [outcome.name for outcome in game.outcomes[1:]] if game.cooperative else []
        self.can_have_causes = len(causes) > 1
        self.causes = causes if self.can_have_causes and self.games["outcome"].is_in(causes).any() else []
        self.unlogged = [name for name in game.logged if not self.games[name].count()]
        self.statistics = {each.name: each for each in self._statistics(game)}
        self.real = {name: each.totals(self.games, len(log.cells)) for name, each in self.statistics.items()}

    @property
    def measures(self) -> list[Measure]:
        """The measures to record for each simulated game."""
        return [self.log.measure, *list(self.statistics.values())[1:]]

    def _statistics(self, game: Game) -> Iterator[Statistic]:
        measure, outcome, won = self.log.measure, pl.col("outcome"), pl.col("won")
        yield Statistic(measure.name, pl.col("measure"), measure.share)
        if measure.name != "won" and self.games["won"].count():
            yield Statistic("won", won, True)
        for index, cause in enumerate(self.causes[:-1]):
            yield Statistic(
                cause, pl.when(outcome.is_in(self.causes[index:])).then(outcome == cause), True, _CAUSE_SLACK
            )
        # A win lasts longer than a loss, so wins and losses are kept apart: else the win rate would count twice.
        groups = {"_when_won": won, "_when_lost": ~won} if game.cooperative else {"": pl.lit(True)}
        for name in (name for name in game.logged if name != measure.name):
            for ending, group in groups.items():
                value = pl.when(group).then(name)
                if self.games.select(value.count()).item():
                    yield Statistic(name + ending, value, False, _NUMBER_SLACK)
