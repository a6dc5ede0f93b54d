"""Which of a run's axes its charts should show."""

from collections.abc import Mapping, Sequence

import polars as pl

from tembo_sim.analysis.core.measures import read_measure
from tembo_sim.analysis.core.paced_games import measured
from tembo_sim.analysis.core.selection import Run, cell_value, is_policy_axis, played_cells
from tembo_sim.experiment.plan.model import Cell, Experiment


def axis_frame(experiment: Experiment, cells: Mapping[int, Cell], axes: Sequence[str]) -> pl.DataFrame:
    """`cell`, and its value on each of these axes."""
    values = {axis: [cell_value(experiment.game, cell, axis) for cell in cells.values()] for axis in axes}
    return pl.DataFrame({"cell": pl.Series(list(cells), dtype=pl.Int32), **values}, strict=False)


def is_ordered(values: pl.Series) -> bool:
    return values.dtype.is_numeric() and not values.has_nulls()


def varied_axes(run: Run) -> list[str]:
    """The axes that have more than one value among the cells that have games."""
    frame = axis_frame(run.experiment, played_cells(run), run.experiment.axes)
    return [axis for axis in run.experiment.axes if frame[axis].n_unique() > 1]


def is_rival(axis: str) -> bool:
    """Variants and bots are alternatives to one another, so an average over them describes no game that is played."""
    return axis == "variant" or is_policy_axis(axis)


def rival_axes(run: Run) -> list[str]:
    """The variants come first."""
    return sorted(filter(is_rival, varied_axes(run)), key=lambda axis: (axis != "variant", axis != "policy"))


def chart_axes(run: Run, measure: str | None = None, most: int = 2) -> list[str]:
    """The variants and bots, then the axes that move the measure most. A number goes last, to lie along the bottom."""
    axes = varied_axes(run)
    frame = axis_frame(run.experiment, played_cells(run), axes)
    if len(axes) > most:
        chosen = read_measure(run.experiment, measure)
        by_cell = measured(run, chosen).games.group_by("cell").agg(_mean=chosen.value.mean())
        means = frame.join(by_cell.collect(engine="streaming"), "cell")
        spread = {axis: means.select(pl.col("_mean").mean().over(axis).std()).item() or 0 for axis in axes}
        strongest = sorted(axes, key=lambda axis: (not is_rival(axis), -round(spread[axis], 9)))[:most]
        axes = [axis for axis in axes if axis in strongest]
    axes.sort(key=lambda axis: (is_ordered(frame[axis]), not is_rival(axis)))
    return sorted(axes, key=lambda axis: not is_rival(axis)) if len(axes) > 2 else axes
