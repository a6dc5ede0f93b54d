"""What the forms of chart share: panels, ticks, labels and legends."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter, MaxNLocator

from tembo_sim.engine.svg import MUTED, shortened
from tembo_sim.report.charts.chart import PANEL_TITLE
from tembo_sim.report.formatting import Unit, label, value_name
from tembo_sim.report.palette import series_colours

LETTERS_ACROSS = 50  # of tick labels, on a chart's full width
LEGEND_LINE = 0.24  # inches
_STROKE: dict[str, Any] = {"marker": "|", "ms": 10, "mew": 2, "ls": ""}


def distinct(table: pl.DataFrame, column: str | None) -> list[Any]:
    return [None] if column is None else table[column].unique(maintain_order=True).to_list()


def split(table: pl.DataFrame, column: str | None) -> dict[Any, pl.DataFrame]:
    if column is None:
        return {None: table}
    return {key[0]: rows for key, rows in table.partition_by(column, as_dict=True, maintain_order=True).items()}


def numbers(table: pl.DataFrame, column: str) -> np.ndarray:
    """A column as floats, with NaN for a null."""
    return table[column].cast(pl.Float64).to_numpy()


def slots(table: pl.DataFrame, column: str, values: Sequence[Any]) -> np.ndarray:
    """Each row's place among `values`."""
    place = {value: index for index, value in enumerate(values)}
    return np.array([place[value] for value in table[column]], int)


def wrapped(value: object, letters: int, lines: int = 2) -> str:
    """What is too long loses its middle, since neighbouring labels mostly differ at the end."""
    parts = textwrap.wrap(label(value), letters)
    if len(parts) > lines:
        parts[lines - 1 :] = ["…" + " ".join(parts[lines - 1 :])[1 - letters :].lstrip()]
    return "\n".join(parts)


def panel_shape(count: int, own_scales: bool = False) -> tuple[int, int]:
    """Rows and columns."""
    columns = 1 if count <= 1 or own_scales else 2 if count in (2, 4) else 3
    return math.ceil(max(count, 1) / columns), columns


def panels_height(count: int, own_scales: bool = False) -> float:
    rows, columns = panel_shape(count, own_scales)
    if columns == 1 and rows > 1:
        return 0.5 + 1.3 * rows
    return 0.5 + rows * {1: 2.4, 2: 1.7, 3: 1.2}[columns]


def make_panels(
    figure: Figure,
    column: str | None,
    values: Sequence[Any],
    own_scales: bool = False,
    row_heights: Sequence[float] = (),
) -> list[Axes]:
    """One set of axes for each value: side by side on one scale, or one under another on scales of their own.

    With `row_heights` there are that many rows, and the caller sets the scales.
    """
    rows, columns = panel_shape(len(values), own_scales or len(row_heights) == len(values))
    grid = figure.add_gridspec(rows, columns, height_ratios=row_heights or None)
    one_scale = not own_scales and not row_heights
    panels: list[Axes] = []
    for index, value in enumerate(values):
        axes = figure.add_subplot(grid[divmod(index, columns)], sharey=panels[0] if panels and one_scale else None)
        axes.tick_params(labelleft=index % columns == 0, labelsize=10 if columns == 1 else 9)
        # Ticks are most of the cost of drawing, so only the lowest panel of each column has them.
        axes.xaxis.set_visible(index >= len(values) - columns)
        axes.grid(axis="y")
        if column is not None:
            title = wrapped(value_name(column, value), LETTERS_ACROSS // columns)
            axes.set_title(title, fontweight="bold", size=9, pad=6, gid=PANEL_TITLE)
        panels.append(axes)
    return panels


def label_panels(figure: Figure, panels: Sequence[Axes], x: str, y: str) -> None:
    if len(panels) == 1:
        panels[0].set(xlabel=x, ylabel=y)
        return
    lowest = [axes for axes in panels if axes.xaxis.get_visible()]
    for axes in lowest:
        axes.set_xlabel(shortened(x, LETTERS_ACROSS // len(lowest)), size=9)
    figure.supylabel(y, size=10, color=MUTED)


def value_ticks(axis: Axis, unit: Unit, most: int = 5) -> None:
    formats = {"share": "{:g}%", "points": "{:+g}", "number": "{:,.10g}"}

    def written(value: float, _: object) -> str:
        value = round(value * (1 if unit == "number" else 100), 8)
        return formats[unit].format(value).replace("-", "\N{MINUS SIGN}") if value else "0"

    axis.set_major_locator(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10]))
    axis.set_major_formatter(FuncFormatter(written))


def category_ticks(axes: Axes, values: Sequence[Any], letters: int = LETTERS_ACROSS) -> None:
    """Name the slots along the bottom: level if they fit, else every few if they are short, else slanted."""
    names = [shortened(label(value), 22) for value in values]
    longest = max(map(len, names))
    step = math.ceil(len(names) * (longest + 0.6) / letters)
    slanted = step > 1 and longest > 4
    if slanted:
        step = math.ceil(len(names) * 2.5 / letters)
    slant: dict[str, Any] = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
    axes.set_xticks(range(0, len(names), step), names[::step], **slant)


def _legend_columns(names: Sequence[Any]) -> int:
    widths = [min(len(label(name)), LETTERS_ACROSS) + 5 for name in names]
    return len(names) if sum(widths) <= LETTERS_ACROSS + 10 else max(1, (LETTERS_ACROSS + 10) // max(widths))


def legend_height(names: Sequence[Any]) -> float:
    return LEGEND_LINE * math.ceil(len(names) / _legend_columns(names)) if names else 0.0


def add_legend(figure: Figure, colours: Mapping[Any, str], mark: str | None = None) -> None:
    """A square for each name, but an upright stroke for `mark`."""
    if not colours:
        return
    figure.legend(
        [
            Line2D([], [], color=colour, **_STROKE) if name == mark else Patch(color=colour)
            for name, colour in colours.items()
        ],
        [shortened(label(name), LETTERS_ACROSS) for name in colours],
        loc="outside lower center",
        ncols=_legend_columns(list(colours)),
        handlelength=0.9,
        handleheight=0.9,
        handletextpad=0.5,
        columnspacing=1.3,
        borderaxespad=0.1,
    )


def series(table: pl.DataFrame, column: str | None, colours: Mapping[Any, str] | None) -> dict[Any, str]:
    """The colour of each series that the table has: those of `colours` first, and in their order."""
    present = distinct(table, column)
    given = {name: colour for name, colour in (colours or {}).items() if name in present}
    return given | series_colours(name for name in present if name not in given)


def legend_of(column: str | None, colours: Mapping[Any, str]) -> dict[str, str]:
    return {} if column is None else {value_name(column, name): colour for name, colour in colours.items()}
