"""Shares as bars: stacked, or spread along a number."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tembo_sim.analysis.formatting import spoken
from tembo_sim.engine.svg import WHITE
from tembo_sim.report.charts import axes as shared
from tembo_sim.report.charts.chart import Chart
from tembo_sim.report.formatting import value_name

_MOST_SPACED_BARS = 40


def stacked_chart(
    table: pl.DataFrame,
    x: str,
    part: str,
    value: str,
    *,
    title: str,
    value_label: str | None = None,
    panel: str | None = None,
    colours: Mapping[Any, str] | None = None,
) -> Chart:
    """A bar for each `x`, made of its rows' shares, one for each `part`; and a small chart for each `panel`."""
    series = shared.series(table, part, colours)
    legend = shared.legend_of(part, series)
    pieces = shared.split(table, panel)
    places = shared.distinct(table, x)
    columns = shared.panel_shape(len(pieces))[1]

    def draw(figure: Figure) -> None:
        panels = shared.make_panels(figure, panel, list(pieces))
        tallest = 0.0
        for axes, piece in zip(panels, pieces.values(), strict=True):
            shares = np.zeros((len(series), len(places)))
            where = shared.slots(piece, part, list(series)), shared.slots(piece, x, places)
            np.add.at(shares, where, np.nan_to_num(shared.numbers(piece, value)))
            tops = shares.cumsum(axis=0)
            for colour, top, share in zip(series.values(), tops, shares, strict=True):
                _add_bars(axes, np.arange(len(places)), top - share, top, 1, colour)
            tallest = max(tallest, tops.max())
            axes.set_xlim(-0.6, len(places) - 0.4)
        for axes in panels[-columns:]:
            shared.category_ticks(axes, places, shared.LETTERS_ACROSS // columns)
        panels[0].set_ylim(0, tallest * 1.08 if 0 < tallest < 0.7 else 1)
        shared.value_ticks(panels[0].yaxis, "share", 2 if columns == 3 else 4)
        shared.label_panels(figure, panels, spoken(x), value_label or spoken(value))
        shared.add_legend(figure, legend)

    return Chart(title, table, shared.panels_height(len(pieces)) + shared.legend_height(list(legend)), draw)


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
            _add_bars(axes, shared.numbers(strips[name], x), np.zeros(len(shares)), shares, step, colour)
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


def _add_bars(axes: Axes, middles: np.ndarray, bottoms: np.ndarray, tops: np.ndarray, step: float, colour: str) -> None:
    """As one collection, which is many times quicker to draw than a patch for each bar."""
    spaced = np.ptp(middles) / step < _MOST_SPACED_BARS
    half = step * (0.42 if spaced else 0.5)
    corners = [
        [(middle - half, bottom), (middle - half, top), (middle + half, top), (middle + half, bottom)]
        for middle, bottom, top in zip(middles, bottoms, tops, strict=True)
        if top > bottom
    ]
    axes.add_collection(PolyCollection(corners, fc=colour, ec=WHITE, lw=0.3 * spaced), autolim=False)
