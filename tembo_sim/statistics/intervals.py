"""95% intervals for a share: a win rate, or a seat's part of the wins. Arguments are numbers or arrays."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Z95 = 1.959963984540054


class Interval(NamedTuple):
    low: np.ndarray
    high: np.ndarray


class DealSums(NamedTuple):
    """Sums over deals, each with `w` wins in `g` games. They add up, and are all that a clustered interval needs."""

    deals: ArrayLike
    games: ArrayLike
    wins: ArrayLike
    wins_squared: ArrayLike
    wins_by_games: ArrayLike
    games_squared: ArrayLike


def wilson(wins: ArrayLike, games: ArrayLike, z: float = Z95) -> Interval:
    """Wilson's score interval. With no games it is 0 to 1."""
    wins, games = np.asarray(wins, float), np.asarray(games, float)
    variance = wins * np.maximum(games - wins, 0) / np.where(games > 0, games, 1)
    centre, margin, total = wins + z * z / 2, z * np.sqrt(variance + z * z / 4), games + z * z
    low = np.where(wins <= 0, 0.0, (centre - margin) / total)
    high = np.where(wins >= games, 1.0, (centre + margin) / total)
    return Interval(low[()], high[()])


def effective_games(sums: DealSums) -> np.ndarray:
    """How many independent games would give the same precision: between one a deal and all of them.

    Plays of one deal tend to end alike, so the variance is taken between deals, with Korn and Graubard's allowance for
    estimating it from few.
    """
    deals, games, wins, wins_squared, wins_by_games, games_squared = (np.asarray(value, float) for value in sums)
    if np.array_equal(deals, games):
        return games
    from scipy.special import stdtrit

    with np.errstate(divide="ignore", invalid="ignore"):
        share = wins / games
        spread = np.maximum(wins_squared - 2 * share * wins_by_games + share**2 * games_squared, 0)
        variance = spread / games**2 * deals / (deals - 1)
        effective = share * (1 - share) / variance * (Z95 / stdtrit(deals - 1, 0.975)) ** 2
    return np.clip(np.where(np.isnan(effective), deals, effective), deals, games)


def clustered_wilson(sums: DealSums) -> Interval:
    """Wilson's interval on the effective number of games. With one game a deal it is Wilson's own."""
    games, effective = np.asarray(sums.games, float), effective_games(sums)
    return wilson(np.asarray(sums.wins, float) / np.where(games > 0, games, 1) * effective, effective)
