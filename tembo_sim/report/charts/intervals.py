"""Estimates with their intervals, one under another."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tembo_sim.analysis.core.formatting import spoken
from tembo_sim.engine.svg import INK, MUTED
from tembo_sim.report.charts import axes as shared
from tembo_sim.report.charts.chart import Chart
from tembo_sim.report.formatting import Unit, amount

MOST_ROWS = 30
_STRIPE = "#f6f5f0"
_LABEL_LETTERS, _LABEL_LINES = 25, 3


def interval_chart(
    table: pl.DataFrame,
    label: str,
    value: str,
    low: str = "low",
    high: str = "high",
    *,
    title: str,
    value_label: str | None = None,
    unit: Unit = "share",
    group: str | None = None,
    colours: Mapping[Any, str] | None = None,
    reference: float | None = None,
    marks: str | None = None,
) -> Chart:
    """A dot and a bar for each row, named by its `label`; rows with one label and different `group`s share a line.

    `reference` is an upright line, such as no difference or a fair share. `marks` names a column of values to set
    beside the estimates, such as targets. Of more than MOST_ROWS labels, the highest and the lowest are shown.
    """
    shown, names = _ends(table, label, value)
    series = shared.series(shown, group, colours)
    named_by_rows = len(series) == 1 or (group == "outcome" and len(series) == len(names))
    legend = ({} if named_by_rows else shared.legend_of(group, series)) | ({spoken(marks): INK} if marks else {})
    texts = [shared.wrapped(name, _LABEL_LETTERS, _LABEL_LINES) for name in names]
    dodged = shown.height > len(names)
    row_height = max(
        0.25 + 0.135 * max((text.count("\n") for text in texts), default=0), dodged * (0.15 * len(series) + 0.1)
    )

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot()
        offsets = dict(zip(series, (np.arange(len(series)) - (len(series) - 1) / 2) * 0.8 / len(series), strict=True))
        for name, rows in shared.split(shown, group).items():
            heights = shared.slots(rows, label, names) + offsets[name] * dodged
            values = shared.numbers(rows, value)
            axes.hlines(heights, shared.numbers(rows, low), shared.numbers(rows, high), series[name], lw=2)
            axes.plot(values, heights, "o", color=series[name], ms=5.5, clip_on=False)
            if marks:
                axes.plot(shared.numbers(rows, marks), heights, "|", color=INK, ms=12, mew=2, clip_on=False)
            _write_values(axes, values, heights, unit)
        if dodged:
            for row in range(0, len(names), 2):
                axes.axhspan(row - 0.5, row + 0.5, color=_STRIPE, lw=0, zorder=0)
        if reference is not None:
            axes.axvline(reference, color=MUTED, lw=1, ls=(0, (4, 3)), zorder=1)
        if shown.height < table.height:
            axes.axhline(MOST_ROWS / 2 - 0.5, color=MUTED, lw=0.8, ls=":")
            axes.set_title(f"highest and lowest {MOST_ROWS // 2} of {table[label].n_unique():,}", color=MUTED)
        axes.set_yticks(range(len(names)), texts, size=9.5)
        axes.set(ylim=(len(names) - 0.4, -0.6), xlabel=value_label or spoken(value))
        if unit == "share":
            left, right = axes.get_xlim()
            axes.set_xlim(max(left, 0), min(right, 1))
        shared.value_ticks(axes.xaxis, unit, 4)
        axes.grid(axis="x")
        axes.tick_params(axis="y", pad=7)
        shared.add_legend(figure, legend, spoken(marks or ""))

    return Chart(title, table, 0.7 + row_height * max(2, len(names)) + shared.legend_height(list(legend)), draw)


def _ends(table: pl.DataFrame, label: str, value: str) -> tuple[pl.DataFrame, list[Any]]:
    names = shared.distinct(table, label)
    if len(names) <= MOST_ROWS:
        return table, names
    names = shared.distinct(table.sort(pl.col(value).mean().over(label), descending=True, maintain_order=True), label)
    names = names[: MOST_ROWS // 2] + names[-MOST_ROWS // 2 :]
    return table.filter(pl.col(label).is_in(names, nulls_equal=True)), names


def _write_values(axes: Axes, values: np.ndarray, heights: np.ndarray, unit: Unit) -> None:
    for value, height in zip(values, heights, strict=True):
        axes.text(1.03, height, amount(value, unit), transform=axes.get_yaxis_transform(), va="center", size=9)
