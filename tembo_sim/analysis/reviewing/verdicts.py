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
_BLUNDER_S_SHARE = 0.4  # of the cost of all the moves in the decline
_LEAST_TO_BLAME = 0.1  # moves that cost less in all did not lose the game, however small its chance was
_LEAST_TURNING_POINT, _MOST_TURNING_POINTS = 0.08, 3
_CLEAR = 2.0  # standard errors
_NEAR_PEAK, _NEAR_PEAK_DOUBT = 0.8, 0.05  # as shares of the peak


@dataclass(frozen=True)
class Verdict:
    """For a team, or for one seat of a competitive game. `cause` is None unless it lost."""

    cause: str | None
    close: bool  # whether the errors leave it open if the moves were to blame
    decisive: pl.DataFrame  # the decisions that it rests on: the decline that lost the game, or all of a win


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


def costliest(decisions: pl.DataFrame) -> dict[str, Any] | None:
    """The row of the costliest move that is clearly worse than another."""
    return next(_largest(decisions, "cost").iter_rows(named=True), None)


def as_costly(decisions: pl.DataFrame, row: dict[str, Any]) -> list[int]:
    """The other decisions whose cost is not clearly below this one's, costliest first."""
    error = (pl.col("cost_error") ** 2 + row["cost_error"] ** 2).sqrt()
    others = decisions.filter(pl.col("decision") != row["decision"], pl.col("cost") > 0)
    near = others.filter(row["cost"] - pl.col("cost") < _CLEAR * error)
    return near.sort("cost", descending=True, maintain_order=True)["decision"].to_list()


def deciding_draw(decisions: pl.DataFrame) -> dict[str, Any] | None:
    """The row whose luck did most to bring about the result, if that is large and clear."""
    towards_result = pl.col("luck") * (1 if decisions["result"][0] > 0 else -1)
    return next(_largest(decisions, "luck").filter(towards_result >= _LEAST_TURNING_POINT).iter_rows(named=True), None)


def _decline(side: pl.DataFrame, near: float) -> pl.DataFrame:
    """The decisions from the last at which the chance, with the best move found, was near its peak."""
    within_reach = pl.max_horizontal("chance", pl.sum_horizontal("chance", "choice", "cost"))
    last_near_peak = pl.col("decision").filter(within_reach >= near * within_reach.max()).last()
    return side.filter(pl.col("decision") >= last_near_peak)


def _blame(decline: pl.DataFrame) -> tuple[str, float]:
    """The cause, and by how much the moves' cost exceeds what anything else took."""
    cost = float(decline["cost"].sum())
    taken = {
        cause: -float(decline[name].sum()) for cause, name in ((CARDS, "luck"), (RIVALS, "others")) if name in decline
    }
    cause = max(taken, key=taken.__getitem__)
    margin = cost - max(taken[cause], _LEAST_TO_BLAME)
    if margin > 0:
        worst = costliest(decline)
        cause = BLUNDER if worst and worst["cost"] >= max(LEAST_BLUNDER, _BLUNDER_S_SHARE * cost) else SLIPS
    return cause, margin


def verdict(side: pl.DataFrame) -> Verdict:
    """A loss is judged on its last decline, since what was made good before that did not lose the game."""
    if side["result"][0] > 0:
        return Verdict(None, False, side)
    decline = _decline(side, _NEAR_PEAK)
    cause, margin = _blame(decline)
    if "others" in side:
        luck_error = math.hypot(*decline["luck_error"])
    else:  # the team's luck is what its choices leave of the way from its first chance to its result
        luck_error = math.hypot(decline["chance_error"][0], *decline["choice_error"])
    # A cost that is overstated overstates the luck after it too, so the two errors add.
    close = abs(margin) < math.hypot(*decline["cost_error"]) + luck_error
    # The errors also leave it open where the decline began.
    margins = (_blame(_decline(side, _NEAR_PEAK + shift))[1] for shift in (-_NEAR_PEAK_DOUBT, _NEAR_PEAK_DOUBT))
    return Verdict(cause, close or any((other > 0) != (margin > 0) for other in margins), decline)
