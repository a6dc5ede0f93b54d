"""Small maps, shaded square by square."""

import math
from typing import Any

import numpy as np
import polars as pl
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure

from tembo_sim.engine.svg import MUTED, RULE
from tembo_sim.report.charts import axes as shared
from tembo_sim.report.charts.chart import WIDTH, Chart

_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_MOST_COLUMNS = 4


def _label_map(axes: Any, corner: np.ndarray, part: pl.DataFrame, x: str, y: str, size: float) -> None:
    """Numbers along its edges, and the names in its `area` column."""
    style = {"size": size, "ha": "center", "va": "center"}
    for column in part[x].unique():
        axes.text(*(corner + np.array([column + 0.5, -0.4])), column, color=MUTED, **style)
    for row in part[y].unique():
        axes.text(*(corner + np.array([-0.4, row + 0.5])), row, color=MUTED, **style)
    for (name,), named in part.drop_nulls("area").partition_by("area", as_dict=True).items():
        middle = corner + named.select(x, y).to_numpy().mean(axis=0) + 0.5
        axes.text(*middle, name, rotation=90 * (named[y].n_unique() > 1), **style)


def grid_chart(table: pl.DataFrame, x: str, y: str, value: str, *, panel: str, title: str, value_label: str) -> Chart:
    """A map for each `panel`, with a square for each row; `y` grows downwards. All share one scale."""
    maps = shared.split(table, panel)
    columns = min(max(len(maps), 1), _MOST_COLUMNS)
    rows = math.ceil(len(maps) / columns)
    across, down = (np.max(shared.numbers(table, axis), initial=0) + 3 for axis in (x, y))
    caption = 0.07 * columns * across  # two lines of text, in squares
    down += caption

    def draw(figure: Figure) -> None:
        # One set of axes holds every map: a set for each would take many times as long.
        axes = figure.add_subplot(aspect=1, xlim=(0, columns * across), ylim=(rows * down, 0))
        axes.set_axis_off()
        squares: list[Any] = []
        for index, (name, part) in enumerate(maps.items()):
            corner = np.array([index % columns * across, index // columns * down + caption]) + 1
            axes.text(corner[0] - 0.7, corner[1] - 1, shared.wrapped(name, shared.LETTERS_ACROSS // columns), size=8.5)
            _label_map(axes, corner, part, x, y, min(8, 24 * WIDTH / (columns * across)))
            squares += [corner + place + _SQUARE for place in part.select(x, y).to_numpy()]
        values = np.concatenate([shared.numbers(part, value) for part in maps.values()])
        shaded = PolyCollection(squares, array=values, cmap="OrRd", clim=(0, values.max() or 1), ec=RULE, lw=0.4)
        axes.add_collection(shaded, autolim=False)
        scale = figure.colorbar(shaded, label=value_label, location="bottom", shrink=0.7, aspect=35, pad=0.01)
        shared.value_ticks(scale.ax.xaxis, "number", 4)

    return Chart(title, table, 0.8 + rows * min(3.0, WIDTH / columns * down / across), draw)
