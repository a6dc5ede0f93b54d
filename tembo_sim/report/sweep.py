"""Which of a run's axes its charts should show."""

from collections.abc import Mapping, Sequence

import polars as pl

from tembo_sim.analysis.measures import read_measure
from tembo_sim.analysis.selection import Run, cell_value, played_cells
from tembo_sim.experiment.plan.model import Cell, Experiment


def axis_table(experiment: Experiment, cells: Mapping[int, Cell], axes: Sequence[str]) -> pl.DataFrame:
    """`cell`, and its value on each of these axes."""
    values = {axis: [cell_value(experiment.game, cell, axis) for cell in cells.values()] for axis in axes}
    return pl.DataFrame({"cell": pl.Series(list(cells), dtype=pl.Int32), **values}, strict=False)


def is_ordered(values: pl.Series) -> bool:
    return values.dtype.is_numeric() and not values.has_nulls()


def varied_axes(run: Run) -> list[str]:
    """Those with more than one value among the cells that have games."""
    table = axis_table(run.experiment, played_cells(run), run.experiment.axes)
    return [axis for axis in run.experiment.axes if table[axis].n_unique() > 1]


def chart_axes(run: Run, measure: str | None = None) -> list[str]:
    """At most two: those that move the measure most. A number goes last, to lie along the bottom."""
    axes = varied_axes(run)
    table = axis_table(run.experiment, played_cells(run), axes)
    if len(axes) > 2:
        value = read_measure(run.experiment, measure).value
        means = table.join(run.games.group_by("cell").agg(_mean=value.mean()).collect(engine="streaming"), "cell")
        spread = {axis: means.select(pl.col("_mean").mean().over(axis).std()).item() or 0 for axis in axes}
        strongest = sorted(axes, key=lambda axis: -round(spread[axis], 9))[:2]
        axes = [axis for axis in axes if axis in strongest]
    return sorted(axes, key=lambda axis: is_ordered(table[axis]))
