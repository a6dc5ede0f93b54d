"""95% intervals for a share: a win rate, or a seat's part of the wins. Arguments are numbers or arrays."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Z95 = 1.959963984540054


class Interval(NamedTuple):
    low: np.ndarray
    high: np.ndarray


class DealSums(NamedTuple):
    """Sums over deals, each with `w` wins in `g` games. They add up, and are all that a clustered interval needs."""

    games: ArrayLike
    wins: ArrayLike
    wins_squared: ArrayLike
    wins_by_games: ArrayLike
    games_squared: ArrayLike


def wilson(wins: ArrayLike, games: ArrayLike) -> Interval:
    """Wilson's score interval. With no games it is 0 to 1."""
    wins, games = np.asarray(wins, float), np.asarray(games, float)
    variance = wins * np.maximum(games - wins, 0) / np.where(games > 0, games, 1)
    centre, margin, total = wins + Z95**2 / 2, Z95 * np.sqrt(variance + Z95**2 / 4), games + Z95**2
    low = np.where(wins <= 0, 0.0, (centre - margin) / total)
    high = np.where(wins >= games, 1.0, (centre + margin) / total)
    return Interval(low[()], high[()])


def effective_games(share: np.ndarray, variance: np.ndarray, deals: np.ndarray, games: np.ndarray) -> np.ndarray:
    """How many independent games would give the same precision: between one a deal and all of them.

    Games of one deal tend to end alike, so the `variance` of the share is that between deals. It gets Korn and
    Graubard's allowance for being estimated from few. Where deals weigh unequally, `deals` is Kish's effective number.
    """
    if np.allclose(deals, games, rtol=1e-9):
        return games
    from scipy.special import stdtrit

    spread = share * (1 - share)
    with np.errstate(divide="ignore", invalid="ignore"):
        effective = spread / variance * (deals - 1) / deals * (Z95 / stdtrit(deals - 1, 0.975)) ** 2
    return np.clip(np.where(np.isnan(effective) | (spread < 1e-12), deals, effective), deals, games)


def share_interval(share: np.ndarray, variance: np.ndarray, deals: np.ndarray, games: np.ndarray) -> Interval:
    """Every share's interval: Wilson's, on the effective number of games. With one game a deal it is Wilson's own."""
    effective = effective_games(share, variance, deals, games)
    return wilson(share * effective, effective)


def modelled_share_interval(share: Any, variance: Any, deals: Any) -> Interval:
    """For a share whose variance may be more than that of wins and losses, or less. `deals` serve if it has none."""
    share = np.clip(share, 0, 1)
    is_known = (variance > 1e-18) & (share * (1 - share) > 1e-12)
    effective = np.where(is_known, share * (1 - share) / np.maximum(variance, 1e-18), deals)
    return wilson(share * effective, effective)


def clustered_wilson(sums: DealSums) -> Interval:
    """`share_interval` for one cell."""
    games, wins, wins_squared, wins_by_games, games_squared = (np.asarray(value, float) for value in sums)
    divisor = np.maximum(games, 1)
    share = wins / divisor
    variance = np.maximum(wins_squared - 2 * share * wins_by_games + share**2 * games_squared, 0) / divisor**2
    return share_interval(share, variance, games**2 / np.maximum(games_squared, 1), games)
