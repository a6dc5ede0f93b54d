"""Gradient ascent with momentum, whitened on both sides of each weight matrix in the manner of Shampoo.

It suits dense inputs that are strongly correlated. A step along the raw gradient spends itself on the few directions
that vary most, and whitening lets the others learn from the same games.
"""

import numpy as np

_MOMENTUM = 0.9
_STEPS_A_REFRESH = 25
_COVARIANCE_MEMORY = 0.85  # at each refresh
_DAMPING = 0.03  # as a share of the mean variance: directions that vary less than this are not blown up further
_SIZE_MEMORY = 0.95


def _whitener(covariance: np.ndarray) -> np.ndarray:
    variances, directions = np.linalg.eigh(covariance)
    scales = (np.maximum(variances, 0) / max(variances.mean(), 1e-30) + _DAMPING) ** -0.5
    return ((directions * scales) @ directions.T).astype(np.float32)


class Shampoo:
    """Moves one matrix in place. A rate is about the root mean square of a step, as it is with Adam."""

    def __init__(self, weights: np.ndarray) -> None:
        self._weights = weights
        self._momentum = np.zeros_like(weights)
        self._recent: list[np.ndarray] = []
        self._by_row, self._by_column = (np.zeros((size, size), np.float32) for size in weights.shape)
        self._live = np.empty(0, np.intp)  # rows that have had a gradient; most rows of features never do
        self._left = self._right = np.empty((0, 0), np.float32)
        self._size = 0.0

    def _refresh(self) -> None:
        wide, tall = np.hstack(self._recent), np.vstack(self._recent)
        used = np.flatnonzero(wide.any(axis=1))
        self._by_row *= _COVARIANCE_MEMORY
        self._by_row[np.ix_(used, used)] += wide[used] @ wide[used].T
        self._by_column = _COVARIANCE_MEMORY * self._by_column + tall.T @ tall
        self._live = np.flatnonzero(self._by_row.diagonal() > 1e-20)
        if len(self._live):
            self._left, self._right = (
                _whitener(self._by_row[np.ix_(self._live, self._live)]),
                _whitener(self._by_column),
            )
        self._recent.clear()

    def step(self, gradient: np.ndarray, rate: float) -> None:
        """The first steps only gather what the whitening needs."""
        self._recent.append(gradient)
        if len(self._recent) == _STEPS_A_REFRESH:
            self._refresh()
        if not len(self._live):
            return
        whitened = self._left @ gradient[self._live] @ self._right
        size = float(np.sqrt(np.mean(whitened * whitened)))
        self._size = _SIZE_MEMORY * (self._size or size) + (1 - _SIZE_MEMORY) * size
        # A batch that stands out from the others moves the weights no further than twice the usual.
        whitened /= max(self._size, size / 2, 1e-30)
        self._momentum[self._live] = _MOMENTUM * self._momentum[self._live] + (1 - _MOMENTUM) * whitened
        self._weights += rate * self._momentum
