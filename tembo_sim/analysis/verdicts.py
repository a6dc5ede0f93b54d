"""What lost a game, from its judged decisions."""

import math
from dataclasses import dataclass
from typing import Any

import polars as pl

BLUNDER, SLIPS, CARDS, RIVALS = "blunder", "slips", "cards", "rivals"
CAUSES = {
    BLUNDER: "lost to one blunder",
    SLIPS: "lost to many small slips",
    CARDS: "lost to the cards",
    RIVALS: "lost to the other players' moves",
}

LEAST_BLUNDER = 0.15
_BLUNDER_S_SHARE = 0.4  # of the cost of all the moves
_LEAST_TO_BLAME = 0.1  # moves that cost less in all did not lose the game, however small its chance was
_LEAST_TURNING_POINT, _MOST_TURNING_POINTS = 0.08, 3
_CLEAR = 2.0  # standard errors


@dataclass(frozen=True)
class Verdict:
    """For a team, or for one seat of a competitive game. `cause` is None unless it lost."""

    cause: str | None
    close: bool  # whether the errors leave it open if the moves were to blame
    cost: float
    cost_error: float
    luck: float
    luck_error: float
    costliest: dict[str, Any] | None  # the row of the costliest move that is clearly worse than another


def sides(decisions: pl.DataFrame) -> dict[int | None, pl.DataFrame]:
    """The decisions of the team, under None, or of each rival seat."""
    if "others" not in decisions:
        return {None: decisions}
    return {seat: decisions.filter(seat=seat) for seat in decisions["seat"].unique().sort()}


def _largest(decisions: pl.DataFrame, name: str) -> pl.DataFrame:
    size = pl.col(name).abs()
    return decisions.filter(size > _CLEAR * pl.col(f"{name}_error")).sort(size, descending=True, maintain_order=True)


def turning_points(side: pl.DataFrame, name: str) -> list[int]:
    """The decisions with the largest `cost` or `luck`, where it is both large and clear."""
    large = _largest(side, name).filter(pl.col(name).abs() >= _LEAST_TURNING_POINT)
    return large["decision"].head(_MOST_TURNING_POINTS).to_list()


def verdict(side: pl.DataFrame) -> Verdict:
    cost, luck, cost_error = float(side["cost"].sum()), float(side["luck"].sum()), math.hypot(*side["cost_error"])
    if "others" in side:
        luck_error, taken = math.hypot(*side["luck_error"]), {CARDS: -luck, RIVALS: -float(side["others"].sum())}
    else:  # the team's luck is what its choices leave of the way from its first chance to its result
        luck_error, taken = math.hypot(side["chance_error"][0], *side["choice_error"]), {CARDS: -luck}
    costliest = next(_largest(side, "cost").iter_rows(named=True), None)
    cause = max(taken, key=taken.__getitem__)
    margin = cost - max(taken[cause], _LEAST_TO_BLAME)
    if margin > 0:
        cause = BLUNDER if costliest and costliest["cost"] >= max(LEAST_BLUNDER, _BLUNDER_S_SHARE * cost) else SLIPS
    # A cost that is overstated overstates the luck after it too, so the two errors add.
    close = abs(margin) < cost_error + luck_error
    return Verdict(None if side["result"][0] > 0 else cause, close, cost, cost_error, luck, luck_error, costliest)
