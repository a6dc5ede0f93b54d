"""A chart that is drawn when asked for: in a notebook, into a page or to a file."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

import matplotlib
import polars as pl
from matplotlib.figure import Figure

from tembo_sim.engine import svg
from tembo_sim.report.files import checked_suffix, write_file
from tembo_sim.report.palette import GRID

# Narrow enough, in inches, for its text to be read when it is shrunk to a phone.
WIDTH = 4.9
_PNG_DPI = 240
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


@dataclass(frozen=True, eq=False)
class Chart:
    """It shows itself in a notebook. `table` holds the numbers that it draws."""

    title: str
    table: pl.DataFrame = field(repr=False)
    _height: float = field(repr=False)
    _draw: Callable[[Figure], None] = field(repr=False)

    def figure(self) -> Figure:
        """A new matplotlib figure, free to be changed."""
        lines = textwrap.wrap(svg.printable(self.title), _TITLE_LETTERS, max_lines=3)
        heading = _TITLE_LINE * len(lines) + 0.12 * bool(lines)
        height = self._height + heading
        with _styled():
            figure = Figure((WIDTH, height))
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
