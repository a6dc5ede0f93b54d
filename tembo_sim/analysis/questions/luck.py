"""Skill or luck? How much of a result the deal settles, from many plays of each deal."""

import numpy as np
import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.like_cells import like_cells, with_caveat
from tembo_sim.analysis.core.measures import of_each_game, read_measure
from tembo_sim.analysis.core.selection import CannotAnswer, Run, group_cells, is_policy_axis, played_cells
from tembo_sim.statistics.by_deal import deal_blocks
from tembo_sim.statistics.differences import ratio, t_difference


def luck(run: Run, *, measure: str | None = None) -> pl.DataFrame:
    """For each policy, the share of the variance within a cell that lies between deals; the rest is in the play.

    This is the intraclass correlation. A rotated line-up counts each seating of a deal as a deal of its own.
    """
    experiment = run.experiment
    if experiment.plays < 2:
        raise CannotAnswer(
            "each deal was played once. Add `plays: 8` to the experiment to tell the deal from the play."
        )
    chosen = of_each_game(read_measure(experiment, measure))
    skill = [axis for axis in experiment.axes if is_policy_axis(axis)] or ["policy"]
    run = like_cells(run, skill)
    cells = played_cells(run)
    groups = group_cells(experiment.game, cells, skill)
    rotated = (
        [] if experiment.game.cooperative else [number for number, cell in cells.items() if len(cell.policies) > 1]
    )
    seating = pl.when(pl.col("cell").is_in(rotated)).then(pl.col("play") % pl.col("players")).otherwise(0)
    games = run.games.select("cell", "deal", seating=seating, value=chosen.value).drop_nulls()
    group_of = {number: index for index, numbers in enumerate(groups.values()) for number in numbers}
    centres = games.group_by("cell", "seating").agg(centre=pl.mean("value")).collect(engine="streaming")
    if centres.is_empty():
        raise chosen.never_measured()
    centres = centres.with_columns(group=pl.col("cell").replace_strict(group_of, return_dtype=pl.Int64))
    blocks = [_moments(block, centres) for block in deal_blocks(games)]
    sums = pl.concat(blocks).group_by("group").sum().filter(pl.col("t") > 1e-12).sort("group") if blocks else None
    if sums is None or sums.is_empty():
        raise CannotAnswer(f"{chosen.name} is the same in every game of a cell, so there is no variance to split.")
    if sums["deals"].max() == 1:
        raise CannotAnswer("one deal cannot show how much deals differ. Raise `games`.")
    between, total, bb, bt, tt, deals = (sums[name].to_numpy() for name in ("b", "t", "bb", "bt", "tt", "deals"))
    share = between / total
    scatter = np.maximum(bb - 2 * share * bt + share**2 * tt, 0) * ratio(deals, deals - 1)
    found = t_difference(share, np.sqrt(scatter) / total, deals - 1)
    share, low, high = np.clip([share, found.low, found.high], 0, 1)
    names = [formatting.naming(skill, key) for key in groups]
    table = {"policy": [names[group] for group in sums["group"]], "deals": deals, "plays": experiment.plays}
    table |= {"deal_share": share, "low": low, "high": high, "play_share": 1 - share}
    return with_caveat(pl.DataFrame(table).with_columns(measure=pl.lit(chosen.name), share=pl.lit(True)), run, skill)


def _moments(block: pl.DataFrame, centres: pl.DataFrame) -> pl.DataFrame:
    """Each deal estimates the variance between deals, b, and in all, t. These are the sums that their ratio needs."""
    between = (pl.col("mean") - pl.col("centre")) ** 2 - pl.col("within") / pl.col("len")
    b, t = pl.col("b"), pl.col("t")
    return (
        block.group_by("cell", "seating", "deal")
        .agg(pl.len(), mean=pl.mean("value"), within=pl.var("value"))
        .drop_nulls()
        .join(centres, ["cell", "seating"])
        .group_by("group", "deal")
        .agg(b=between.sum(), t=(between + pl.col("within")).sum())
        .group_by("group")
        .agg(b.sum(), t.sum(), bb=(b * b).sum(), bt=(b * t).sum(), tt=(t * t).sum(), deals=pl.len().cast(pl.Int64))
    )


def _describe_policy(row: formatting.Row) -> str:
    if row["play_share"] < 1e-9:
        return (
            f"With {row['policy']}, a deal gives the same result every time, so the deal settles all. "
            "Let the policy make a few mistakes to see how much the play could matter."
        )
    result = "winning" if row["measure"].startswith(("won", "win_share")) else row["measure"]
    return (
        f"For {row['policy']}, the deal accounts for {formatting.level(row, 'deal_share')} of the variance in {result}."
    )


def describe_luck(table: pl.DataFrame) -> str:
    findings = formatting.first_of(list(map(_describe_policy, table.rows(named=True))), 2, "more bot")
    return formatting.sentences(findings, formatting.caveat(table))
