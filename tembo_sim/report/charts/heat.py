"""A value over two axes."""

import math

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from tembo_sim.analysis.core.formatting import spoken
from tembo_sim.engine.svg import INK, WHITE
from tembo_sim.report.charts import axes as shared
from tembo_sim.report.charts.chart import Chart
from tembo_sim.report.formatting import Unit, amount
from tembo_sim.report.palette import BLUE

_SHADES = LinearSegmentedColormap.from_list("wins", ["#f6f4ea", "#cfe3e8", "#8cc0dd", BLUE, "#0b3560"])
MOST_WRITTEN_COLUMNS, _MOST_ROWS = 9, 30
_DARK = 0.62  # on the scale; beyond it, white text is the easier to read
_ROW_HEIGHT = 0.3
_DENSE_ROWS = 12  # more than _MOST_ROWS are squeezed into the height of this many


def heat_map(
    table: pl.DataFrame,
    x: str,
    y: str,
    value: str,
    *,
    title: str,
    value_label: str | None = None,
    unit: Unit = "share",
) -> Chart:
    """One row of the table for each square. A pair that has no row is left blank."""
    columns, rows = shared.distinct(table, x), shared.distinct(table, y)

    def draw(figure: Figure) -> None:
        grid = np.full((len(rows), len(columns)), np.nan)
        grid[shared.slots(table, y, rows), shared.slots(table, x, columns)] = shared.numbers(table, value)
        axes = figure.add_subplot()
        roomy = len(columns) <= MOST_WRITTEN_COLUMNS and len(rows) <= _MOST_ROWS
        edges = np.arange(len(columns) + 1) - 0.5, np.arange(len(rows) + 1) - 0.5
        mesh = axes.pcolormesh(*edges, grid, cmap=_SHADES, ec=WHITE if roomy else "none", lw=1, rasterized=not roomy)
        if unit == "share":
            # Rates that are all small get a scale of their own; others are comparable from chart to chart.
            highest = np.nan_to_num(grid).max()
            mesh.set_clim(0, highest if 0 < highest < 0.25 else 1)
        if roomy:
            _write_values(axes, mesh, grid, unit)
        step = 1 if len(rows) <= _MOST_ROWS else math.ceil(len(rows) / _DENSE_ROWS)
        names = [shared.wrapped(row, 18) for row in rows[::step]]
        axes.set_yticks(range(0, len(rows), step), names)
        shared.category_ticks(axes, columns, shared.LETTERS_ACROSS - 6 - max(len(n.split("\n")[0]) for n in names))
        axes.set(xlabel=spoken(x), ylabel=spoken(y), ylim=(len(rows) - 0.5, -0.5))
        axes.spines["bottom"].set_visible(False)
        scale = figure.colorbar(mesh, label=value_label or spoken(value), fraction=0.03, pad=0.02, aspect=40)
        scale.outline.set_visible(False)
        shared.value_ticks(scale.ax.yaxis, unit, 4)

    return Chart(
        title, table, 0.9 + _ROW_HEIGHT * (max(len(rows), 4) if len(rows) <= _MOST_ROWS else _DENSE_ROWS), draw
    )


def _write_values(axes: Axes, mesh: QuadMesh, grid: np.ndarray, unit: Unit) -> None:
    lowest, highest = mesh.get_clim()
    whole_percents = unit == "share" and highest == 1
    for (row, column), value in np.ndenumerate(grid):
        text = f"{value:.0%}" if whole_percents and 0.005 < value < 0.995 else amount(value, unit)
        colour = WHITE if value > lowest + _DARK * (highest - lowest) else INK
        size = 9.5 if grid.shape[1] * len(text) <= 30 else 8
        axes.text(column, row, text, color=colour, size=size, ha="center", va="center", in_layout=False)
