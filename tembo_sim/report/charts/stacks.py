"""Stacked shares, in panels that are only as tall as their bars."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MultipleLocator

from tembo_sim.analysis.core.formatting import spoken
from tembo_sim.engine.svg import MUTED, shortened
from tembo_sim.report.charts import axes as shared
from tembo_sim.report.charts.bars import add_bars
from tembo_sim.report.charts.chart import WIDTH, Chart, add_tip
from tembo_sim.report.formatting import amount, label, value_name

_MOST_NARROW_BARS = 30  # side by side; more make the chart twice as wide
_MOST_TOTALS = 20  # side by side
_MOST_SPACED_BARS = 120
_MOST_TIPS = 800
_LOWEST_ROW = 0.3  # as a share of the tallest; a row of lower bars is enlarged to this
_TALLEST_ROW = {1: 1.7, 2: 1.7, 3: 1.9}  # inches, by the number of columns
_HEADROOM = 0.17  # inches, for the totals


def stacked_chart(
    table: pl.DataFrame,
    by: Sequence[str],
    part: str,
    value: str,
    *,
    title: str,
    value_label: str,
    total: str,
    colours: Mapping[Any, str] | None = None,
) -> Chart:
    """A bar for each value of the last of `by`, made of its rows' shares, one for each `part`.

    Of two or three columns in `by`, the first has a panel for each value. Of three, the second groups the bars.
    `total` names the sum of a bar's parts.
    """
    x, panel, cluster = by[-1], by[0] if by[1:] else None, by[1] if by[2:] else None
    series = shared.series(table, part, colours)
    legend = shared.legend_of(part, series)
    pieces = shared.split(table, panel)
    places, clusters = shared.distinct(table, x), shared.distinct(table, cluster)
    span = len(clusters) * (len(places) + 1) - 1  # a bar's width lies between two clusters
    rows, columns = (len(pieces), 1) if cluster else shared.panel_shape(len(pieces))
    width = WIDTH * (2 if cluster and span > _MOST_NARROW_BARS else 1)
    tallest_row = 2.5 if rows == 1 and columns == 1 else _TALLEST_ROW[columns]

    def positions(piece: pl.DataFrame) -> np.ndarray:
        starts = shared.slots(piece, cluster, clusters) * (len(places) + 1) if cluster else 0
        return starts + shared.slots(piece, x, places)

    stacks = np.zeros((rows * columns, len(series), max(span, 0)))
    for stack, piece in zip(stacks, pieces.values(), strict=False):
        np.add.at(stack, (shared.slots(piece, part, list(series)), positions(piece)), shared.numbers(piece, value))
    row_tops = stacks.sum(axis=1).max(axis=1, initial=0).reshape(rows, columns).max(axis=1)
    tallest = row_tops.max() or 1
    row_tops[row_tops == 0] = _LOWEST_ROW * tallest
    inches = tallest_row * np.maximum(row_tops / tallest, _LOWEST_ROW)

    value_label += " (low rows enlarged)" * bool(row_tops.min() < _LOWEST_ROW * tallest)

    def draw(figure: Figure) -> None:
        panels = shared.make_panels(figure, panel, list(pieces), row_heights=list(inches + _HEADROOM))
        for index, (axes, piece, stack) in enumerate(zip(panels, pieces.values(), stacks, strict=False)):
            top, height = row_tops[index // columns], inches[index // columns]
            for colour, tops, shares in zip(series.values(), stack.cumsum(axis=0), stack, strict=True):
                add_bars(axes, np.arange(span), tops - shares, tops, 1, colour, span <= _MOST_SPACED_BARS)
            axes.set(xlim=(-0.6, span - 0.4), ylim=(0, top * (1 + _HEADROOM / height)))
            _share_ticks(axes, top / height)
            bars = piece.with_columns(_at=positions(piece)).partition_by("_at", maintain_order=True)
            if span * len(pieces) <= _MOST_TIPS:
                for bar in bars:
                    at, whole = bar["_at"][0], bar[value].sum()
                    heading = ", ".join(value_name(column, bar[column][0]) for column in by)
                    parts = [
                        f"{value_name(part, name)}: {amount(one, 'share')}" for name, one in bar[part, value].rows()
                    ]
                    add_tip(axes, at, [heading, *parts[::-1], f"{total}: {amount(float(whole), 'share')}"])
                    if span * columns <= _MOST_TOTALS:
                        _write_total(axes, at, float(whole))
        for axes in panels[-columns:]:
            if cluster:
                _cluster_ticks(axes, places, [value_name(cluster, name) for name in clusters], width)
            else:
                shared.category_ticks(axes, places, shared.LETTERS_ACROSS // columns)
        shared.label_panels(
            figure, panels, f"{spoken(x)}, within {spoken(cluster)}" if cluster else spoken(x), value_label
        )
        shared.add_legend(figure, legend)

    height = 0.6 + 0.2 * bool(cluster) + inches.sum() + rows * (_HEADROOM + 0.27) + shared.legend_height(list(legend))
    return Chart(title, table, height, draw, width)


def _share_ticks(axes: Axes, share_an_inch: float) -> None:
    """A round step of at least a third of an inch, so that rows on one scale have the same lines."""
    steps = [size * 10.0**power for power in range(-6, 0) for size in (1, 2, 5)]
    shared.value_ticks(axes.yaxis, "share")
    axes.yaxis.set_major_locator(MultipleLocator(next((step for step in steps if step >= share_an_inch / 3), 1)))


def _write_total(axes: Axes, at: int, share: float) -> None:
    percent = "<1" if 0 < share < 0.005 else ">99" if 0.995 <= share < 1 - 1e-9 else f"{100 * share:.0f}"
    offset: dict[str, Any] = {"xytext": (0, 2), "textcoords": "offset points", "in_layout": False}
    axes.annotate(percent, (at, share), ha="center", size=7.5, color=MUTED, **offset)


def _cluster_ticks(axes: Axes, places: Sequence[Any], clusters: Sequence[str], width: float) -> None:
    """Each bar's value, and under those each cluster's name."""
    names, stride = [shortened(label(place), 12) for place in places], len(places) + 1
    letters = int(1.25 * shared.LETTERS_ACROSS * width / WIDTH / len(clusters))
    longest = max(map(len, names))
    upright = longest > 1 and longest * stride > letters
    ticks = [stride * number + place for number in range(len(clusters)) for place in range(len(places))]
    axes.set_xticks(ticks, names * len(clusters), size=7.5, rotation=90 * upright)
    axes.xaxis.remove_overlapping_locs = False
    middles = stride * np.arange(len(clusters)) + (len(places) - 1) / 2
    axes.set_xticks(middles, [shared.wrapped(name, max(letters, 4)) for name in clusters], minor=True, size=8.5)
    axes.tick_params(axis="x", which="minor", length=0, pad=8 + (5 * longest if upright else 8))
