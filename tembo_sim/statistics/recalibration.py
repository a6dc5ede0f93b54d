"""Turn forecasts into chances that come true as often as they say, by logistic regression on the results.

The fit is drawn gently towards leaving the forecasts as they are, so that it stays finite if every game is won.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, log_expit

FOLDS = 5
_PULL = 0.1  # towards the forecasts, in units of one game's evidence
_MOST_STEPS, _SETTLED = 40, 1e-3


class Recalibration:
    """Each row is a forecast in one of the games, numbered from 0: `offset` is its logit, and `terms` may correct it.

    `chances` are cross-fitted: those of each of the `folds` come from a fit to the other folds alone.
    """

    def __init__(
        self, offset: np.ndarray, terms: np.ndarray, results: np.ndarray, games: np.ndarray, folds: np.ndarray
    ) -> None:
        self._offset, self._terms, self._results, self._games = offset, terms, results, games
        # A game's forecasts share one result. Weights that went by its own length would give that result away.
        self._weight = (games.max() + 1) / len(games)
        self._whole, self._curvature = self._fit(np.ones(len(games), bool), np.zeros(terms.shape[1]))
        self._by_fold = np.array([self._fit(folds != fold, self._whole)[0] for fold in range(FOLDS)])
        self._logits = self.logits(offset, terms, folds)
        self.chances = expit(self._logits)

    def _fit(self, used: np.ndarray, start: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Newton's method, with a step halved until it gains."""
        offset, terms, results = self._offset[used], self._terms[used], self._results[used]

        def loss(weights: np.ndarray) -> float:
            logits = offset + terms @ weights
            return self._weight * ((1 - results) @ logits - log_expit(logits).sum()) + _PULL * weights @ weights / 2

        weights, least = start, loss(start)
        for _ in range(_MOST_STEPS):
            chances = expit(offset + terms @ weights)
            curvature = self._weight * (terms.T * (chances * (1 - chances))) @ terms + _PULL * np.eye(len(start))
            step = np.linalg.solve(curvature, self._weight * terms.T @ (results - chances) - _PULL * weights)
            while np.abs(step).max() > _SETTLED and (tried := loss(weights + step)) > least:
                step /= 2
            if np.abs(step).max() <= _SETTLED:
                break
            weights, least = weights + step, tried
        return weights, curvature

    def logits(self, offset: np.ndarray, terms: np.ndarray, folds: np.ndarray) -> np.ndarray:
        return offset + np.einsum("rt,rt->r", terms, self._by_fold[folds])

    def influence(self, figures: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """By game and figure: how far that game, by its part in the fit, moves figures that come from the chances.

        This is the delta method. The figures count crossings of a threshold, so their slopes are taken over one
        standard error of the fit, along each of its principal axes.
        """
        residuals = self._weight * (self._results - expit(self._offset + self._terms @ self._whole))
        scores = np.array([np.bincount(self._games, residuals * term) for term in self._terms.T])
        shifts = np.linalg.solve(self._curvature, scores).T
        parts, errors, axes = np.linalg.svd(shifts - shifts.mean(axis=0), full_matrices=False)
        nudges = (self._terms @ (error * axis) for error, axis in zip(errors, axes, strict=True))
        slopes = [(figures(expit(self._logits + nudge)) - figures(expit(self._logits - nudge))) / 2 for nudge in nudges]
        return parts @ np.nan_to_num(slopes)
