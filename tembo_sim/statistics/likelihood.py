"""Fit one dial to a few real games, given many simulated ones at each of several values of the dial.

The simulated means are smoothed by an additive model, link(mean) = set-up's level + dial's level. That pools the
noise of all set-ups, and keeps the expected total right even where the model is not quite true.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from tembo_sim.statistics.intervals import Z95

_POINTS = 801
_PRIOR_GAMES = 0.25  # of each result, added so that a set-up that was never won is not impossible


class Totals(NamedTuple):
    """Real games by set-up: their number, and the sums of their results and of the squares."""

    games: np.ndarray
    results: np.ndarray
    squares: np.ndarray


class Fit(NamedTuple):
    best: float
    low: float
    high: float


def _between(known: np.ndarray, values: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    from scipy.interpolate import pchip_interpolate  # slow to import, and every run's report imports this module

    return pchip_interpolate(known, values, wanted)


@dataclass(frozen=True)
class DialModel:
    setup_levels: np.ndarray
    dials: np.ndarray
    dial_levels: np.ndarray
    variances: np.ndarray | None  # by dial; None for wins and losses

    @classmethod
    def of_wins(cls, dials: np.ndarray, means: np.ndarray, games: np.ndarray, weights: np.ndarray) -> "DialModel":
        """`means` is by set-up and dial. Each set-up had `games` at each dial, and counts by its weight."""
        games, weights = games[:, None], weights[:, None]
        rates = (means * games + _PRIOR_GAMES) / (games + 2 * _PRIOR_GAMES)
        setups, levels = np.zeros((len(rates), 1)), np.zeros((1, len(dials)))
        for _ in range(200):
            for part, axis in ((levels, 0), (setups, 1)):
                fitted = special.expit(setups + levels)
                slope = (weights * (rates - fitted)).sum(axis, keepdims=True)
                part += np.clip(slope / (weights * fitted * (1 - fitted)).sum(axis, keepdims=True), -1, 1)
        return cls(setups[:, 0], dials, levels[0], None)

    @classmethod
    def of_numbers(
        cls, dials: np.ndarray, means: np.ndarray, variances: np.ndarray, weights: np.ndarray
    ) -> "DialModel":
        """Normal results, with `variances` by set-up and dial."""
        levels = np.average(means, axis=0, weights=weights)
        setups = (means - levels).mean(axis=1)
        spread = np.average(variances + (means - levels - setups[:, None]) ** 2, axis=0, weights=weights)
        return cls(setups, dials, levels, np.maximum(spread, 1e-9))

    def means(self, dials: np.ndarray) -> np.ndarray:
        """By set-up and dial."""
        level = self.setup_levels[:, None] + _between(self.dials, self.dial_levels, dials)
        return special.expit(level) if self.variances is None else level

    def log_likelihood(self, dials: np.ndarray, real: Totals) -> np.ndarray:
        mean, (games, totals, squares) = self.means(dials), (column[:, None] for column in real)
        if self.variances is None:
            return (special.xlogy(totals, mean) + special.xlog1py(games - totals, -mean)).sum(axis=0)
        variance = _between(self.dials, self.variances, dials)
        scatter = squares - 2 * totals * mean + games * mean**2
        return -(games * np.log(variance) + scatter / variance).sum(axis=0) / 2

    def fit(self, real: Totals, z: float = Z95) -> Fit:
        """The likeliest dial, and the span of those that a likelihood-ratio test at `z` does not reject."""
        dials = np.linspace(self.dials[0], self.dials[-1], _POINTS)
        likelihood = self.log_likelihood(dials, real)
        kept = dials[likelihood >= likelihood.max() - z**2 / 2]
        return Fit(float(dials[likelihood.argmax()]), float(kept[0]), float(kept[-1]))
