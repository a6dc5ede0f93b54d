"""Shares as bars along a number."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tembo_sim.analysis.core.formatting import spoken
from tembo_sim.engine.svg import WHITE
from tembo_sim.report.charts import axes as shared
from tembo_sim.report.charts.chart import Chart
from tembo_sim.report.formatting import value_name

_MOST_SPACED_BARS = 40


def spread_chart(
    table: pl.DataFrame,
    x: str,
    value: str,
    *,
    title: str,
    x_label: str | None = None,
    value_label: str | None = None,
    group: str | None = None,
    colours: Mapping[Any, str] | None = None,
    names: Mapping[Any, str] | None = None,
    step: float = 1,
) -> Chart:
    """A histogram: a share for each bar, `step` wide, at `x`. Each `group` gets a strip, headed by `names`."""
    series = shared.series(table, group, colours)
    strips = shared.split(table, group)

    def draw(figure: Figure) -> None:
        places = np.unique(shared.numbers(table, x))
        panels = figure.subplots(len(series), sharex=True, squeeze=False)[:, 0]
        for axes, (name, colour) in zip(panels, series.items(), strict=True):
            shares = shared.numbers(strips[name], value)
            middles = shared.numbers(strips[name], x)
            add_bars(
                axes, middles, np.zeros(len(shares)), shares, step, colour, np.ptp(middles) / step < _MOST_SPACED_BARS
            )
            axes.set_ylim(0, 1.1 * shares.max() or 1)
            shared.value_ticks(axes.yaxis, "share", 2 if group else 4)
            axes.grid(axis="y")
            axes.tick_params(axis="y", labelsize=9)
            if group:
                axes.set_title((names or {}).get(name) or value_name(group, name), size=9.5)
        margin = step * max(0.7, 4 - len(places))
        panels[-1].set(xlim=(places[0] - margin, places[-1] + margin), xlabel=x_label or spoken(x))
        panels[-1].xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=True))
        figure.supylabel(value_label or spoken(value), size=10, color=panels[0].yaxis.label.get_color())

    return Chart(title, table, 0.5 + max(1.9, 0.9 * len(series)), draw)


def add_bars(
    axes: Axes, middles: np.ndarray, bottoms: np.ndarray, tops: np.ndarray, step: float, colour: str, spaced: bool
) -> None:
    """Draw the bars as one collection, which is many times quicker than a patch for each."""
    half = step * (0.42 if spaced else 0.5)
    corners = [
        [(middle - half, bottom), (middle - half, top), (middle + half, top), (middle + half, bottom)]
        for middle, bottom, top in zip(middles, bottoms, tops, strict=True)
        if top > bottom
    ]
    axes.add_collection(PolyCollection(corners, fc=colour, ec=WHITE, lw=0.3 * spaced), autolim=False)
