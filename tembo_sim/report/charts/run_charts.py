"""The main charts of any run: how often it is won, why it is lost, and when. Each suits the axes that were swept."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from tembo_sim.analysis import pooled
from tembo_sim.analysis.core.formatting import capital, counted, listed, spoken
from tembo_sim.analysis.core.like_cells import like_cells, with_caveat
from tembo_sim.analysis.core.pooling import quantiles
from tembo_sim.analysis.core.selection import Run, check_names, played_cells
from tembo_sim.engine.core.errors import InputError
from tembo_sim.report.charts import Chart, heat_map, interval_chart, line_chart, spread_chart, stacked_chart
from tembo_sim.report.charts.heat import MOST_WRITTEN_COLUMNS
from tembo_sim.report.charts.intervals import MOST_ROWS
from tembo_sim.report.formatting import Unit, measure_name, value_name
from tembo_sim.report.palette import outcome_colours
from tembo_sim.report.sweep import axis_frame, chart_axes, is_ordered, is_rival, rival_axes, varied_axes

MOST_PANELS = 18
_MOST_BARS = 60
_MOST_STACKS = 100  # side by side
_MOST_LINES = 5
_MOST_LEVELS = 6  # of one axis, in the chart of every axis
_TAIL = 0.001


def _levels(run: Run, axes: Sequence[str]) -> list[pl.Series]:
    table = axis_frame(run.experiment, played_cells(run), axes)
    return [table[axis].unique() for axis in axes]


def _mean_axes(run: Run, measure: str | None) -> list[str]:
    """Three if they make a line for each variant or bot, in panels; else two."""
    if rival_axes(run) and len(axes := chart_axes(run, measure, 3)) == 3:
        lines, panels, across = _levels(run, axes)
        if len(lines) <= _MOST_LINES and len(panels) <= MOST_PANELS and is_ordered(across):
            return axes
    return chart_axes(run, measure)


def _stack_axes(run: Run) -> list[str]:
    """As many axes as fit in a stacked chart. There are three only if the run has several variants or bots."""
    for most in (3, 2) if rival_axes(run) else (2,):
        axes = chart_axes(run, most=most)
        sizes = [len(values) for values in _levels(run, axes)]
        if len(axes) < 2 or (sizes[0] <= MOST_PANELS and (len(axes) == 2 or sizes[1] * sizes[2] <= _MOST_STACKS)):
            return axes
    return [axis for axis in axes if is_rival(axis)][-1:] or axes[1:]


def _checked(run: Run, by: Sequence[str]) -> list[str]:
    by = [by] if isinstance(by, str) else list(by)
    check_names(run.experiment, by)
    if len(by) > 2:
        raise InputError(f"a chart has room for two axes, not {len(by)}.")
    return by


def _by(axes: Sequence[str]) -> str:
    return f" by {listed(map(spoken, axes))}" if axes else ""


def mean_chart(run: Run, by: Sequence[str] | None = None, *, measure: str | None = None) -> Chart:
    """The win rate, or another `measure`: a heat map over two axes, or with its intervals over one or none.

    A few policies or variants along a number are lines instead. `by` names the axes, the upright one first.
    By default they are the variants or bots, and those that matter most.
    """
    axes = _mean_axes(run, measure) if by is None else _checked(run, by)
    table = pooled(run, axes, measure=measure)
    name = measure_name(table["measure"][0])
    options: dict[str, Any] = {"value_label": name, "unit": "share" if table["share"][0] else "number"}
    options["title"] = capital(name) + _by(axes)
    if len(axes) == 3:
        return line_chart(table, axes[2], "mean", group=axes[0], panel=axes[1], **options)
    if len(axes) == 2:
        down, across = axes
        if is_rival(down) and is_ordered(table[across]) and table[down].n_unique() <= _MOST_LINES:
            return line_chart(table, across, "mean", group=down, **options)
        if table[down].n_unique() <= MOST_WRITTEN_COLUMNS < table[across].n_unique():
            down, across = across, down
        return heat_map(table, across, down, "mean", **options)
    if axes and is_ordered(table[axes[0]]) and table.height > 2:
        return line_chart(table, axes[0], "mean", **options)
    names = [value_name(axes[0], value) for value in table[axes[0]]] if axes else ["all games"]
    return interval_chart(table.with_columns(row=pl.Series(names)), "row", "mean", **options)


def axes_chart(run: Run, measure: str | None = None) -> Chart:
    """Each swept axis by itself, averaged over the others."""
    parts = []
    for axis in varied_axes(run):
        table = pooled(run, [axis], measure=measure)
        names = pl.Series([value_name(axis, value) for value in table[axis]])
        parts.append(table.drop(axis).with_columns(axis=pl.lit(spoken(axis)), row=names))
    most = max(2, min(_MOST_LEVELS, MOST_ROWS // len(parts)))
    table = pl.concat((_spanning(part, most) for part in parts), how="diagonal")
    name = measure_name(table["measure"][0])
    unit: Unit = "share" if table["share"][0] else "number"
    title = f"{capital(name)} by each setting"
    return interval_chart(table, "row", "mean", title=title, value_label=name, unit=unit, group="axis")


def _spanning(levels: pl.DataFrame, most: int) -> pl.DataFrame:
    """At most so many rows, spread evenly from the lowest mean to the highest, in their own order."""
    ranks = np.linspace(0, levels.height - 1, min(most, levels.height)).round().astype(int)
    return levels[levels["mean"].arg_sort().gather(ranks).sort()]


def outcome_shares(run: Run, by: Sequence[str] = ()) -> pl.DataFrame:
    """`by`, `outcome`, `games` and `share`, for every outcome of the game. Cells weigh the same."""
    run = like_cells(run, by)
    counts = run.games.group_by("cell", "outcome").agg(games=pl.len().cast(pl.Int64)).collect(engine="streaming")
    outcomes = pl.DataFrame({"outcome": [outcome.name for outcome in run.experiment.game.outcomes]})
    shares = (
        axis_frame(run.experiment, played_cells(run), by)
        .join(outcomes, how="cross", maintain_order="left_right")
        .join(counts, ["cell", "outcome"], how="left", maintain_order="left")
        .with_columns(pl.col("games").fill_null(0))
        .with_columns(share=pl.col("games") / pl.col("games").sum().over("cell"))
        .group_by(*by, "outcome", maintain_order=True)
        .agg(pl.col("games").sum(), pl.col("share").mean())
    )
    return with_caveat(shares, run, by)


def causes_chart(run: Run, by: Sequence[str] | None = None) -> Chart:
    """Stacked causes of loss against the last axis of `by`, with a small chart for each value of the first.

    A competitive game has no losses of the whole table, so there it stacks all the ways in which a game can end.
    """
    game, axes = run.experiment.game, _stack_axes(run) if by is None else _checked(run, by)
    if len(axes) == 2 and len(_levels(run, axes)[0]) > MOST_PANELS:
        axes = axes[1:]
    table = outcome_shares(run, axes).filter(pl.col("games").sum().over("outcome") > 0)
    if game.cooperative:
        table = table.filter(pl.col("outcome") != game.outcomes[0].name)
    options: dict[str, Any] = {"value_label": "share of all games", "colours": outcome_colours(game)}
    options["title"] = ("Causes of loss" if game.cooperative else "How games end") + _by(axes)
    if axes:
        return stacked_chart(table, axes, "outcome", "share", total="lost" if game.cooperative else "in all", **options)
    if table.height:
        shares = pl.concat(pooled(run, measure=f"outcome={name}") for name in table["outcome"])
        table = table.hstack(shares.select("low", "high"))
    table = table.with_columns(row=pl.col("outcome").str.replace_all("_", " "))
    return interval_chart(table, "row", "share", group="outcome", **options)


def lengths(run: Run) -> pl.DataFrame:
    """`outcome`, `turns` and `games`: how many games ended in each way after each number of turns."""
    counts = run.games.group_by("outcome", "turns").agg(games=pl.len().cast(pl.Int64)).collect(engine="streaming")
    order = pl.Enum([outcome.name for outcome in run.experiment.game.outcomes])
    return counts.sort(pl.col("outcome").cast(order), "turns")


def typical_lengths(counts: pl.DataFrame) -> pl.DataFrame:
    """From `lengths`: each outcome's `games`, and its `p10`, `median` and `p90` in turns."""
    return counts.group_by("outcome", maintain_order=True).agg(pl.col("games").sum(), *quantiles("turns", "games"))


def timing_chart(run: Run) -> Chart:
    """When in the game each outcome comes."""
    game, counts = run.experiment.game, lengths(run)
    names = {
        row["outcome"]: f"{spoken(row['outcome'])}: {counted(row['games'], 'game')}, median turn {row['median']:,}"
        for row in typical_lengths(counts).rows(named=True)
    }
    # A few endless games would squeeze all the others into one bar.
    beyond = pl.col("games").cum_sum(reverse=True).over("outcome") / pl.col("games").sum().over("outcome")
    counts = counts.with_columns(share=pl.col("games") / pl.col("games").sum().over("outcome")).filter(beyond > _TAIL)
    turns = counts["turns"].to_numpy()
    width = math.ceil((np.ptp(turns) + 1) / _MOST_BARS) if len(turns) else 1
    middle = pl.col("turns") // width * width + (width - 1) / 2
    return spread_chart(
        counts.group_by("outcome", middle, maintain_order=True).agg(pl.col("games", "share").sum()),
        "turns",
        "share",
        title="When each cause strikes" if game.cooperative else "How long a game lasts",
        x_label="turns played",
        value_label="share of these games",
        group="outcome",
        colours=outcome_colours(game),
        names=names,
        step=width,
    )
