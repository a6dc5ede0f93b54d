"""Draw from a density on the unit cube, and pick a few of the draws to stand for all."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy import special

LogDensity = Callable[[np.ndarray], np.ndarray]  # of each row

_DRAWS = 500


def draw(log_density: LogDensity, dimensions: int, rng: np.random.Generator) -> np.ndarray:
    """Sequential Monte Carlo: the density is brought in by stages, with differential-evolution Metropolis moves."""
    points = rng.random((_DRAWS, dimensions))
    values = log_density(points)
    powers = np.geomspace(1 / max(values.std(), 4), 1, 3 + dimensions)
    for power, rise in zip(powers, np.diff(powers, prepend=0), strict=True):
        bounds = special.softmax(rise * values).cumsum()[:-1]
        kept = np.searchsorted(bounds, (np.arange(_DRAWS) + rng.random()) / _DRAWS)
        points, values = points[kept], values[kept]
        for _ in range((2 + dimensions) * (1 + 2 * (power == 1))):
            step = (rng.permutation(points) - rng.permutation(points)) * rng.random((_DRAWS, 1)) ** 2 * 1.5
            step *= rng.random(points.shape) < max(rng.random(), 1.5 / dimensions)
            moved = points + step
            proposed = log_density(moved.clip(0, 1))
            taken = (np.abs(moved - 0.5) <= 0.5).all(1) & (power * (values - proposed) < rng.exponential(size=_DRAWS))
            points[taken], values[taken] = moved[taken], proposed[taken]
    return points


def representatives(points: np.ndarray, count: int, first: Iterable[int] = ()) -> list[int]:
    """The rows in `first`, and then each time the row that makes the list most like all, by energy distance."""
    scaled = points / (points.std(0) + 1e-9)
    distances = np.linalg.norm(scaled[:, None] - scaled, axis=2)
    chosen = list(dict.fromkeys(first))
    while len(chosen) < count:
        cost = distances.mean(1) - distances[:, chosen].sum(1) / (len(chosen) + 1)
        cost[chosen] = np.inf
        chosen.append(int(cost.argmin()))
    return chosen
