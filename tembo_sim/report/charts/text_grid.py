"""A table of short texts, to be printed."""

import textwrap
from collections.abc import Sequence

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from tembo_sim.analysis.core.formatting import spoken
from tembo_sim.engine.svg import INK, MUTED, RULE
from tembo_sim.report.charts import axes as shared
from tembo_sim.report.charts.chart import Chart

_ROW_HEIGHT, _MOST_ROWS = 0.27, 60
_LABEL_LETTERS, _NOTE_LETTERS = 22, 72


def text_grid(grid: pl.DataFrame, row_names: Sequence[str], *, title: str, note: str) -> Chart:
    """The columns `row_names` come first and name the rows. A rule marks each new value of the first."""
    shown = grid.head(_MOST_ROWS)
    rest = f" The first {_MOST_ROWS} of {len(grid):,} rows are shown." * (len(grid) > _MOST_ROWS)
    notes = textwrap.wrap(note + rest, _NOTE_LETTERS)
    headings = [spoken(name) if name in row_names else name for name in shown.columns]
    lines = [[shared.wrapped(text, _LABEL_LETTERS) for text in line] for line in (headings, *shown.rows())]
    widths = np.array([[max(map(len, text.split("\n"))) + 2 for text in line] for line in lines]).max(axis=0)
    lefts, size = np.cumsum(widths) - widths, min(10, 10 * shared.LETTERS_ACROSS / widths.sum())
    tall = 1.6 if any("\n" in text for line in lines for text in line) else 1
    depth = tall * len(lines) + 0.6 * len(notes) + 0.3

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot(xlim=(0, widths.sum()), ylim=(depth, 0))
        axes.set_axis_off()
        for row, line in enumerate(lines):
            continues = row > 1 and len(row_names) > 1 and shown[row - 1, 0] == shown[row - 2, 0]
            if row and not continues:
                axes.axhline(tall * row, color=INK if row == 1 else RULE, lw=0.7)
            for column, text in list(enumerate(line))[continues:]:
                x, side = (lefts[column] + widths[column] / 2, "center") if column else (0, "left")
                is_entry = row > 0 and column >= len(row_names)
                style = {"size": size, "weight": "bold" if is_entry else "normal", "in_layout": False}
                axes.text(x, tall * (row + 0.5), text, style, ha=side, va="center")
        axes.text(0, tall * len(lines) + 0.3, "\n".join(notes), size=8.5, color=MUTED, va="top", in_layout=False)

    return Chart(title, grid, _ROW_HEIGHT * depth + 0.1, draw)
