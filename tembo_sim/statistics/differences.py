"""Intervals and tests for a difference, and the correction for making many. Every function works on arrays."""

from typing import NamedTuple

import numpy as np
from scipy import special

from tembo_sim.statistics.intervals import Z95

ALPHA = 0.05
_Z_POWER = float(special.ndtri(0.8))


class Difference(NamedTuple):
    value: np.ndarray
    low: np.ndarray
    high: np.ndarray
    error: np.ndarray
    p_value: np.ndarray


def ratio(top: np.ndarray | float, bottom: np.ndarray, otherwise: float = 0.0) -> np.ndarray:
    top, bottom = np.broadcast_arrays(np.asarray(top, float), np.asarray(bottom, float))
    return np.divide(top, bottom, out=np.full(top.shape, otherwise, float), where=bottom != 0)


def t_difference(value: np.ndarray, error: np.ndarray, freedom: np.ndarray) -> Difference:
    """Student's interval and test. With no degree of freedom nothing is known; with no error, everything."""
    known = freedom >= 1
    freedom = np.maximum(freedom, 1)
    reach = np.where(known, special.stdtrit(freedom, 1 - ALPHA / 2) * error, np.inf)
    p_value = 2 * special.stdtr(freedom, -ratio(np.abs(value), error, np.inf))
    return Difference(value, value - reach, value + reach, error, np.where(known & (value != 0), p_value, 1.0))


def paired_means(total: np.ndarray, squares: np.ndarray, pairs: np.ndarray, step: np.ndarray | float = 0) -> Difference:
    """The paired t interval, from the sum of the pairs' differences and of their squares.

    Where few pairs differ, their scatter understates the error. So it gains that of one more `step` up and one down.
    """
    mean = total / pairs
    variance = np.maximum(ratio(squares + 2 * step**2 - pairs * mean**2, pairs - 1), 0)
    return t_difference(mean, np.sqrt(variance / pairs), pairs - 1)


def _tango_margin(delta: np.ndarray, up: np.ndarray, down: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Negative where the score test rejects `delta` as too high. As an angle, the score is finite with no variance."""
    linear = (2 * pairs - up + down) * delta - up - down
    down_rate = (np.sqrt(np.maximum(linear**2 + 8 * pairs * down * delta * (1 - delta), 0)) - linear) / (4 * pairs)
    spread = np.sqrt(np.maximum(pairs * (2 * down_rate + delta * (1 - delta)), 0))
    return np.arctan2(up - down - pairs * delta, spread) + np.arctan(Z95)


def _tango_high(up: np.ndarray, down: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    from scipy.optimize.elementwise import find_root

    counts = tuple(np.asarray(count, float) for count in (up, down, pairs))
    root = find_root(_tango_margin, ((up - down) / pairs, 1.0), args=counts, tolerances={"xatol": 1e-15})
    return np.where(up == pairs, 1.0, root.x)


def paired_shares(up: np.ndarray, down: np.ndarray, pairs: np.ndarray) -> Difference:
    """Tango's score interval (1998) and McNemar's test, from the counts of pairs that went up and down.

    With no discordant pair the interval is still a true bound: z^2 / (pairs + z^2) either way.
    """
    value = (up - down) / pairs
    error = np.sqrt(np.maximum((up + down) / pairs - value**2, 0) / pairs)
    p_value = 2 * special.ndtr(-ratio(np.abs(up - down), np.sqrt(up + down)))
    return Difference(value, -_tango_high(down, up, pairs), _tango_high(up, down, pairs), error, p_value)


def unpaired(baseline: np.ndarray, candidate: np.ndarray) -> Difference:
    """Combine two independent estimates, each as rows of mean, low and high. For shares it is Newcombe's (1998)."""
    value = candidate[0] - baseline[0]
    below = np.hypot(candidate[0] - candidate[1], baseline[2] - baseline[0])
    above = np.hypot(candidate[2] - candidate[0], baseline[0] - baseline[1])
    error = np.where(value > 0, below, above) / Z95  # the side that faces zero, so that test and interval agree
    p_value = np.where(value != 0, 2 * special.ndtr(-ratio(np.abs(value), error, np.inf)), 1.0)
    return Difference(value, value - below, value + above, error, p_value)


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's adjusted p-values. The chance that any one below ALPHA is a false alarm is at most ALPHA."""
    order = np.argsort(p_values, kind="stable")
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def sample_to_tell(size: np.ndarray, error: np.ndarray, sample: np.ndarray, comparisons: int) -> np.ndarray:
    """The sample that shows a true difference of this size four times in five, when it is one of so many."""
    critical = special.ndtri(1 - ALPHA / 2 / comparisons)
    return sample * ratio((critical + _Z_POWER) * error, size) ** 2
