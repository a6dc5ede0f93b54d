"""A value along an ordered axis, with its interval as a band."""

from collections.abc import Mapping
from typing import Any

import polars as pl
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tembo_sim.engine.svg import MUTED
from tembo_sim.report.charts import axes as shared
from tembo_sim.report.charts.chart import Chart
from tembo_sim.report.words import Unit, spoken

_MOST_DOTS = 20
# Series differ in shape as well as colour, for grey print.
_DOTS = "osD^vPX*"
_DASHES = ("-", "--", "-.", ":")


def line_chart(
    table: pl.DataFrame,
    x: str,
    value: str,
    low: str | None = "low",
    high: str | None = "high",
    *,
    title: str,
    value_label: str | None = None,
    unit: Unit = "share",
    group: str | None = None,
    panel: str | None = None,
    colours: Mapping[Any, str] | None = None,
    reference: float | None = None,
    log_x: bool = False,
) -> Chart:
    """A line for each `group`, and a small chart for each `panel`. With `low` None there are no bands."""
    series = shared.series(table, group, colours)
    legend = shared.legend_of(group, series)
    parts = shared.split(table, panel)
    places = shared.distinct(table, x)
    numeric = table[x].dtype.is_numeric() and not table[x].has_nulls()
    columns = shared.panel_shape(len(parts))[1]

    def draw(figure: Figure) -> None:
        panels = shared.make_panels(figure, panel, list(parts))
        for axes, part in zip(panels, parts.values(), strict=True):
            for name, rows in shared.split(part.sort(x) if numeric else part, group).items():
                across = shared.numbers(rows, x) if numeric else shared.slots(rows, x, places)
                if low and high:
                    band = shared.numbers(rows, low), shared.numbers(rows, high)
                    axes.fill_between(across, *band, color=series[name], alpha=0.2, lw=0)
                style = _line_style(list(series).index(name), len(places))
                axes.plot(across, shared.numbers(rows, value), color=series[name], clip_on=False, **style)
            if reference is not None:
                axes.axhline(reference, color=MUTED, lw=1, ls=(0, (4, 3)), zorder=1)
            if not numeric:
                shared.category_ticks(axes, places, shared.LETTERS_ACROSS // columns)
            elif log_x:
                axes.set_xscale("log")
                axes.set_xticks(places, [f"{place:g}" for place in places])
                axes.minorticks_off()
            else:
                axes.xaxis.set_major_locator(MaxNLocator(12 // columns, integer=table[x].dtype.is_integer()))
        if unit == "share":
            panels[0].set_ylim(0, min(1, panels[0].get_ylim()[1] * 1.05))
        shared.value_ticks(panels[0].yaxis, unit, 6 - columns)
        shared.label_panels(figure, panels, spoken(x), value_label or spoken(value))
        shared.add_legend(figure, legend)

    return Chart(title, table, shared.panels_height(len(parts)) + shared.legend_height(list(legend)), draw)


def _line_style(index: int, points: int) -> dict[str, Any]:
    if points > _MOST_DOTS:
        return {"lw": 1.8, "ls": _DASHES[index % len(_DASHES)]}
    return {"lw": 1.8, "marker": _DOTS[index % len(_DOTS)], "ms": 4.5}
