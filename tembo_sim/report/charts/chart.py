"""A chart that is drawn when asked for: in a notebook, into a page or to a file."""

import html
import io
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import matplotlib
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from tembo_sim.engine import svg
from tembo_sim.experiment.reading.outputs import checked_suffix, write_file
from tembo_sim.report.formatting import label
from tembo_sim.report.palette import GRID

# Narrow enough, in inches, for its text to be read when it is shrunk to a phone.
WIDTH = 4.9
_PNG_DPI = 240
PANEL_TITLE = "panel-title"  # an id in matplotlib, and a class in the SVG
_TIP = "tip:"  # starts the id by which matplotlib carries a tip into an SVG
_TITLE_LETTERS, _TITLE_LINE = 49, 0.22
_FONT = "DejaVu Sans"  # it comes with matplotlib, so that the layout is the same everywhere
_STYLE: dict[Any, Any] = {
    "font.family": _FONT,
    "font.size": 10,
    "text.color": svg.INK,
    "text.parse_math": False,  # a name with $ in it is text
    "text.hinting": "no_hinting",  # so that a label is as wide at every resolution
    "text.usetex": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "figure.facecolor": svg.WHITE,
    "axes.facecolor": svg.WHITE,
    "axes.edgecolor": svg.MUTED,
    "axes.labelcolor": svg.MUTED,
    "axes.linewidth": 0.7,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "axes.titlepad": 4,
    "axes.axisbelow": True,
    "axes.grid": False,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "grid.color": GRID,
    "grid.linewidth": 0.7,
    "xtick.color": svg.MUTED,
    "xtick.labelcolor": svg.INK,
    "xtick.major.size": 0,
    "ytick.labelcolor": svg.INK,
    "ytick.major.size": 0,
    "legend.frameon": False,
    "savefig.bbox": "standard",
    "svg.fonttype": "none",
    "svg.hashsalt": "tembo-sim",
}


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        # SVG keeps text as text, so a browser shows the letters that the font lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        yield


def add_tip(axes: Axes, x: float, lines: Sequence[str]) -> None:
    """Text that an SVG shows when the pointer is over the slot at `x`."""
    area = Rectangle((x - 0.5, 0), 1, 1, transform=axes.get_xaxis_transform(), fill=False, lw=0, clip_on=False)
    area.set(gid=_TIP + quote("\n".join(lines)), in_layout=False, zorder=5)
    axes.add_artist(area)


def _tip_element(found: re.Match[str]) -> str:
    return f'<g class="tip" pointer-events="all"><title>{html.escape(unquote(found[1]))}</title>'


@dataclass(frozen=True, eq=False)
class Chart:
    """It shows itself in a notebook. `table` holds the numbers that it draws."""

    title: str
    table: pl.DataFrame = field(repr=False)
    _height: float = field(repr=False)
    _draw: Callable[[Figure], None] = field(repr=False)
    _width: float = field(default=WIDTH, repr=False)

    def figure(self) -> Figure:
        """A new matplotlib figure, free to be changed."""
        lines = textwrap.wrap(label(self.title), int(_TITLE_LETTERS * self._width / WIDTH), max_lines=3)
        heading = _TITLE_LINE * len(lines) + 0.12 * bool(lines)
        height = self._height + heading
        with _styled():
            figure = Figure((self._width, height))
            figure.set_layout_engine("constrained", rect=(0, 0, 1, self._height / height), w_pad=0.07)
            figure.text(0.015, 1 - 0.08 / height, "\n".join(lines), size=11, weight="bold", va="top")
            if self.table.is_empty():
                figure.text(0.5, 0.4, "Nothing to show", color=svg.MUTED, ha="center")
            else:
                self._draw(figure)
        return figure

    def _rendered(self, kind: str, **options: Any) -> bytes:
        buffer = io.BytesIO()
        with _styled():
            figure = self.figure()
            # Left in place, the layout engine would make `savefig` draw everything twice.
            if figure.axes and (engine := figure.get_layout_engine()):
                engine.execute(figure)
            figure.set_layout_engine(None)
            figure.savefig(buffer, format=kind, **options)
        return buffer.getvalue()

    def png(self) -> bytes:
        return self._rendered("png", dpi=_PNG_DPI)

    def svg(self) -> str:
        """One SVG element, fit for a file or a page."""
        metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        whole = self._rendered("svg", metadata=metadata, dpi=_PNG_DPI).decode()
        whole = re.sub(f'<g id="{_TIP}([^"]*)">', _tip_element, whole)
        whole = whole.replace(f'<g id="{PANEL_TITLE}"', f'<g class="{PANEL_TITLE}"')
        # matplotlib numbers its groups afresh in each figure, and a page may not have an id twice.
        body = re.sub(r'<g id="[^"]*"', "<g", whole[whole.index("<svg") :])
        return body.replace(f"font-family: '{_FONT}'", f"font-family: {svg.FONT}")

    def save(self, path: str | PathLike[str]) -> Path:
        """Write it as PNG or SVG, by the path's ending."""
        is_png = checked_suffix(path, (".png", ".svg"), "a chart") == ".png"
        return write_file(path, self.png() if is_png else self.svg().encode())

    def _repr_svg_(self) -> str:
        return self.svg()

    def _repr_png_(self) -> bytes:
        return self.png()


def is_wide(chart: Chart) -> bool:
    return chart._width > WIDTH
