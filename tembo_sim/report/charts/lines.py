"""A value along an ordered axis, with its interval as a band."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tembo_sim.analysis.core.formatting import spoken
from tembo_sim.report.charts import axes as shared
from tembo_sim.report.charts.chart import Chart
from tembo_sim.report.formatting import Unit

_MOST_DOTS = 20
# Series differ in shape as well as colour, for grey print.
_DOTS = "osD^vPX*"
_DASHES = ("-", "--", "-.", ":")


def line_chart(
    table: pl.DataFrame,
    x: str,
    value: str,
    *,
    title: str,
    value_label: str | None = None,
    unit: Unit = "share",
    group: str | None = None,
    panel: str | None = None,
    colours: Mapping[Any, str] | None = None,
    own_scales: bool = False,
) -> Chart:
    """A line for each `group`, and a small chart for each `panel`. The bands run from `low` to `high`."""
    series = shared.series(table, group, colours)
    legend = shared.legend_of(group, series)
    parts = shared.split(table, panel)
    places = shared.distinct(table, x)
    numeric = table[x].dtype.is_numeric() and not table[x].has_nulls()
    columns = shared.panel_shape(len(parts), own_scales)[1]

    def draw(figure: Figure) -> None:
        panels = shared.make_panels(figure, panel, list(parts), own_scales)
        for axes, part in zip(panels, parts.values(), strict=True):
            for name, rows in shared.split(part.sort(x) if numeric else part, group).items():
                across = shared.numbers(rows, x) if numeric else shared.slots(rows, x, places)
                band = shared.numbers(rows, "low"), shared.numbers(rows, "high")
                axes.fill_between(across, *band, color=series[name], alpha=0.2, lw=0)
                style = _line_style(list(series).index(name), len(places))
                axes.plot(across, shared.numbers(rows, value), color=series[name], clip_on=False, **style)
            if not numeric:
                shared.category_ticks(axes, places, shared.LETTERS_ACROSS // columns)
            else:
                axes.xaxis.set_major_locator(
                    MaxNLocator(10 // columns, steps=[1, 2, 5, 10], integer=table[x].dtype.is_integer())
                )
        for axes in panels:
            # The panels show one set of ticks between them, so they must span the same.
            axes.set_xlim(_span(np.array(places, float) if numeric else np.arange(len(places))))
            shared.value_ticks(axes.yaxis, unit, 5 if len(panels) == 1 else 3)
        for axes in panels if own_scales else panels[:1]:
            if unit == "share":
                axes.set_ylim(0, min(1, max(0.01, axes.get_ylim()[1] * 1.05)))
        shared.label_panels(figure, panels, spoken(x), value_label or spoken(value))
        shared.add_legend(figure, legend)

    return Chart(title, table, shared.panels_height(len(parts), own_scales) + shared.legend_height(list(legend)), draw)


def _span(places: np.ndarray) -> tuple[float, float]:
    margin = 0.04 * np.ptp(places) or 1
    return places.min() - margin, places.max() + margin


def _line_style(index: int, points: int) -> dict[str, Any]:
    if points > _MOST_DOTS:
        return {"lw": 1.8, "ls": _DASHES[index % len(_DASHES)]}
    return {"lw": 1.8, "marker": _DOTS[index % len(_DOTS)], "ms": 4.5}
