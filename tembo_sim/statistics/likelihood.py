"""How a result depends on a policy's dials, learnt from a few simulated games at each of many points.

The model is additive, link(mean) = set-up's level + a polynomial in the dials, which pools the noise of all set-ups
and points. The link is the log-odds for a share, and the identity for a number.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import special

# The prior's standard deviations for the terms, in log-odds or in standard deviations of a number.
_INTERCEPT, _POWERS, _PAIR, _SETUP = 10.0, (3.0, 2.0, 2.0, 1.0), 0.4, 2.0
_MOST_STEPS = 40
_LEVELS = np.linspace(-15, 15, 3001)
_TAIL_DEGREES, _STRAY_RESULTS = 4, 0.02


class Totals(NamedTuple):
    """For each group of games: how many have the result, and the sums of it and of its square."""

    games: np.ndarray
    sums: np.ndarray
    squares: np.ndarray

    def weighted(self, weights: np.ndarray) -> "Totals":
        return Totals(*(column * weights for column in self))

    def scatter(self, means: np.ndarray | float) -> float:
        return float((self.squares - 2 * means * self.sums + self.games * means**2).sum())

    @property
    def mean(self) -> float:
        return float(self.sums.sum() / self.games.sum())

    @property
    def varies(self) -> bool:
        """Whether two games of any one group differ."""
        return bool((self.games * self.squares > self.sums**2 * (1 + 1e-9)).any())


def terms(points: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """The polynomial's terms about `centre`. A point is a row, with each dial from 0 to 1."""
    away = 2 * (points - centre)
    squares, (first, second) = away * away, np.nonzero(np.tri(len(centre), k=-1))
    pairs = away[:, first] * away[:, second]
    return np.hstack([np.ones((len(away), 1)), away, squares, squares * away, squares * squares, pairs])


def _spreads(dials: int) -> np.ndarray:
    return np.array([_INTERCEPT, *np.repeat(_POWERS, dials), *[_PAIR] * (dials * (dials - 1) // 2)])


@dataclass(frozen=True)
class Surface:
    """A result's mean, by point and set-up. A *level* is the polynomial's value, `terms @ coefficients`."""

    share: bool
    coefficients: np.ndarray
    setups: np.ndarray
    variance: float = 0.0  # of a number about its mean

    @classmethod
    def fitted(
        cls, points: np.ndarray, centre: np.ndarray, setup: np.ndarray, setups: int, totals: Totals, share: bool
    ) -> Self:
        """Ridge regression. Row `i` of the totals was played at `points[i]` in set-up `setup[i]`."""
        design, precision = terms(points, centre), _spreads(len(centre)) ** -2.0
        middle = 0.0 if share else totals.mean
        unit = 1.0 if share else max(totals.scatter(middle) / totals.games.sum(), 1e-12) ** 0.5
        sums = (totals.sums - middle * totals.games) / unit
        coefficients, offsets = np.zeros(len(precision)), np.zeros(setups)
        for _ in range(_MOST_STEPS):
            level = design @ coefficients + offsets[setup]
            mean = special.expit(level) if share else level
            weight, residual = totals.games * (mean * (1 - mean) if share else 1), sums - totals.games * mean
            # Newton's step. The set-ups' block of the Hessian is diagonal, so it is eliminated first.
            weighted = design * weight[:, None]
            cross = np.array([np.bincount(setup, column, setups) for column in weighted.T])
            diagonal = np.bincount(setup, weight, setups) + _SETUP**-2
            slope = np.bincount(setup, residual, setups) - offsets * _SETUP**-2
            step = np.linalg.solve(
                design.T @ weighted + np.diag(precision) - (cross / diagonal) @ cross.T,
                design.T @ residual - precision * coefficients - cross @ (slope / diagonal),
            )
            offset_step = (slope - step @ cross) / diagonal
            change = design @ step + offset_step[setup]
            size = np.sqrt(np.average(change**2, weights=weight + 1e-12))
            damping = max(1.0, size) if share else 1.0
            coefficients, offsets = coefficients + step / damping, offsets + offset_step / damping
            if size < 1e-3:
                break
        coefficients, offsets = unit * coefficients, unit * offsets + middle
        scatter = 0.0 if share else totals.scatter(design @ coefficients + offsets[setup]) / totals.games.sum()
        return cls(share, coefficients, offsets, max(scatter, 1e-12))

    def means(self, levels: np.ndarray) -> np.ndarray:
        """By level and set-up."""
        total = levels[..., None] + self.setups
        return special.expit(total) if self.share else total

    def surprise(self, level: np.ndarray, games: Totals) -> float:
        """How many standard errors these games, by set-up, lie above what is expected at the level."""
        mean = self.means(level)
        variance = games.games @ (mean * (1 - mean)) + 1 if self.share else games.games.sum() * self.variance
        return float((games.sums - games.games * mean).sum() / max(variance, 1e-12) ** 0.5)

    def matching(self, level: np.ndarray, games: Totals) -> Self:
        """Shifted so that at this level it expects just the total of these games, by set-up."""
        if not games.games.any():
            return self
        if self.share:
            shift = np.interp(games.sums.sum(), self.means(level + _LEVELS) @ games.games, _LEVELS)
        else:
            shift = (games.sums - games.games * self.means(level)).sum() / games.games.sum()
        return replace(self, setups=self.setups + shift)

    def log_likelihood(self, real: Totals, slack: float) -> Callable[[np.ndarray], np.ndarray]:
        """Of real games by set-up, as a function of the level.

        `slack` allows for players whom no dials describe: it is how far off the mean may be, in standard deviations of
        one game. With any slack, a result that the dials cannot come near also gives way to the others.
        """
        if self.share:
            stray = _STRAY_RESULTS if slack else 1e-12
            chance = (1 - stray) * self.means(_LEVELS) + stray / 2
            curve = np.log(chance) @ real.sums + np.log1p(-chance) @ (real.games - real.sums)
            curve /= 1 + real.games.sum() * slack**2
            return lambda levels: np.interp(levels, _LEVELS, curve)
        best = (real.sums - real.games * self.setups).sum() / real.games.sum()
        variance = self.variance * (1 / real.games.sum() + slack**2)
        if not slack:
            return lambda levels: -((levels - best) ** 2) / variance / 2
        return lambda levels: heavy_tailed((levels - best) ** 2 / variance)


def heavy_tailed(squared_errors: np.ndarray, dimensions: int = 1) -> np.ndarray:
    """The log density of Student's t, but for a constant: evidence that is far from the rest gives way to it."""
    return -(_TAIL_DEGREES + dimensions) / 2 * np.log1p(squared_errors / _TAIL_DEGREES)
