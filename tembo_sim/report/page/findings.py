"""Sentences for the report's own charts. Those for the analysis's questions are beside their tables."""

from collections.abc import Sequence

import polars as pl
from scipy.special import ndtri

from tembo_sim.analysis import formatting
from tembo_sim.analysis.formatting import spoken
from tembo_sim.engine.contract.game import Game
from tembo_sim.report.formatting import amount
from tembo_sim.statistics.differences import ALPHA
from tembo_sim.statistics.intervals import Z95

_NOTABLE_SHIFT = 0.1  # in a cause's share of the losses
_FEWEST_LOSSES = 200  # for a shift that large to be more than chance


def precision(means: pl.DataFrame) -> str:
    reach = means.select(
        pl.max_horizontal(pl.col("high") - pl.col("mean"), pl.col("mean") - pl.col("low")).max()
    ).item()
    return f"Each figure is good to within {formatting.gap_with_unit(reach, means['share'][0])}, with 95% confidence."


def widest(levels: pl.DataFrame) -> str:
    """From the table of `axes_chart`."""
    spans = levels.group_by("axis", maintain_order=True).agg(span=pl.max("mean") - pl.min("mean"))
    share, what = levels["share"][0], formatting.measure_words(levels["measure"][0])
    ranked = spans.sort("span", descending=True, maintain_order=True).rows()
    moves = formatting.listed(f"{formatting.gap_with_unit(span, share)} across {axis}" for axis, span in ranked)
    return f"From lowest to highest, {what} moves by {moves}."


def causes(game: Game, shares: pl.DataFrame, axes: Sequence[str]) -> str:
    """From the table of `causes_chart`, which in a co-operative game holds only the losses."""
    totals = shares.group_by("outcome", maintain_order=True).agg(pl.sum("games", "share"))
    ranked = totals.with_columns(pl.col("share") / pl.sum("share")).sort("share", descending=True, maintain_order=True)
    (first, _, share), *others = ranked.rows()
    meaning = next(outcome.meaning for outcome in game.outcomes if outcome.name == first)
    kind, among = ("cause of loss", "losses") if game.cooperative else ("ending", "games")
    if not others:
        return f"Every loss has one cause: {spoken(first)} ({meaning})."
    rest = formatting.listed(f"{spoken(name)} ({amount(part, 'share')})" for name, _, part in others)
    main = (
        f"The commonest {kind} is {spoken(first)} ({meaning}), with {amount(share, 'share')} of {among}; then {rest}."
    )
    shifts = ", and ".join(filter(None, (_shift(shares, axis, first) for axis in axes)))
    return formatting.sentences(main, shifts and f"The share that is {spoken(first)} runs {shifts}.")


def _shift(shares: pl.DataFrame, axis: str, outcome: str) -> str:
    part = pl.col("share").filter(pl.col("outcome") == outcome).sum() / pl.sum("share")
    levels = shares.group_by(axis).agg(pl.sum("games"), _part=part).filter(pl.col("games") >= _FEWEST_LOSSES)
    rows = levels.sort("_part").select(axis, "_part").rows()
    if not rows or rows[-1][1] - rows[0][1] < _NOTABLE_SHIFT:
        return ""
    low, high = (f"{part:.0%} at {formatting.naming([axis], [value])}" for value, part in (rows[0], rows[-1]))
    return f"from {low} to {high}"


def timing(lengths: pl.DataFrame) -> str:
    """From `typical_lengths`."""
    rows = lengths.sort("median", maintain_order=True).rows(named=True)
    if len(rows) == 1:
        typical, middle = formatting.counted(rows[0]["median"], "turn"), f"{rows[0]['p10']:,} to {rows[0]['p90']:,}"
        return f"The median game lasts {typical}, and four in five last from {middle}."
    ends = formatting.listed(f"{row['median']:,} for {spoken(row['outcome'])}" for row in rows)
    return f"The median number of turns is {ends}."


def strongest_policy(shares: pl.DataFrame) -> str:
    """From `Results.policy_shares`, with a `context`."""
    row = shares.sort(pl.col("win_share_low") - pl.col("fair_share")).row(-1, named=True)
    # Every policy of every cell had its chance to stand out, so the interval is widened for their number.
    widening = -ndtri(ALPHA / 2 / shares.height) / Z95
    if row["win_share"] - widening * (row["win_share"] - row["win_share_low"]) <= row["fair_share"]:
        return "No policy clearly wins more than an even share."
    level = {"mean": row["win_share"], "low": row["win_share_low"], "high": row["win_share_high"], "share": True}
    where = f", at {row['context']}" if row["context"] else ""
    return (
        f"The clearest edge is that of {row['seated']}{where}: a seat that it holds wins {formatting.level(level)}, "
        f"where {formatting.amount(row['fair_share'], True)} would be even."
    )
