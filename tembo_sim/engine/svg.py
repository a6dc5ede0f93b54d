"""SVG as strings, for games' drawings. Text and attribute values are escaped; children are taken as markup.

Keyword arguments become attributes, with `_` written as `-`. One that is None is left out.
"""

import re
from html import escape

INK = "#22272b"
MUTED = "#667078"
RULE = "#d5d2c8"
PAPER = "#fbfaf6"
WHITE = "#ffffff"
HIGHLIGHT = "#ffe9a8"
FONT = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif"

# Apart from one another under the common colour blindnesses, and dark enough to carry white text.
_SEAT_COLOURS = ("#0b62a4", "#c8500a", "#2f2f35", "#b0508c", "#00846b", "#8a6d00")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def seat_colour(seat: int) -> str:
    return _SEAT_COLOURS[seat % len(_SEAT_COLOURS)]


def printable(content: object) -> str:
    """As text, with a mark in place of each character that XML cannot hold."""
    return _NOT_XML.sub("\ufffd", str(content))


def shortened(content: object, length: int) -> str:
    whole = printable(content)
    return whole if len(whole) <= length else whole[: length - 1] + "…"


def _attribute(name: str, value: object) -> str:
    written = f"{round(value, 3):g}" if isinstance(value, int | float) else escape(printable(value))
    return f' {name.replace("_", "-")}="{written}"'


def element(tag: str, /, *children: str, **attributes: object) -> str:
    opening = tag + "".join(_attribute(name, value) for name, value in attributes.items() if value is not None)
    return f"<{opening}>{''.join(children)}</{tag}>" if children else f"<{opening}/>"


def rect(x: float, y: float, width: float, height: float, fill: str = "none", **attributes: object) -> str:
    return element("rect", x=x, y=y, width=width, height=height, fill=fill, **attributes)


def circle(x: float, y: float, radius: float, fill: str = "none", **attributes: object) -> str:
    return element("circle", cx=x, cy=y, r=radius, fill=fill, **attributes)


def line(x1: float, y1: float, x2: float, y2: float, stroke: str = INK, **attributes: object) -> str:
    return element("line", x1=x1, y1=y1, x2=x2, y2=y2, stroke=stroke, **attributes)


def path(outline: str, fill: str = "none", **attributes: object) -> str:
    return element("path", d=outline, fill=fill, **attributes)


def text(
    x: float, y: float, content: object, size: float = 13, fill: str = INK, *, anchor: str = "start", bold: bool = False
) -> str:
    """One line whose middle is at height `y`. `anchor` is "start", "middle" or "end"."""
    return element(
        "text",
        escape(printable(content)),
        x=x,
        y=y + 0.35 * size,
        font_size=size,
        fill=fill,
        text_anchor=None if anchor == "start" else anchor,
        font_weight=600 if bold else None,
    )


def tooltip(content: object) -> str:
    """Shown when the pointer rests on the group that holds it."""
    return element("title", escape(printable(content)))


def group(*children: str, x: float = 0, y: float = 0, scale: float = 1, turn: float = 0, **attributes: object) -> str:
    """The children, turned clockwise by `turn` degrees and scaled about their origin, which is then put at x, y."""
    steps = [f"translate({x:g} {y:g})"] if x or y else []
    steps += [f"scale({scale:g})"] if scale != 1 else []
    steps += [f"rotate({turn:g})"] if turn else []
    return element("g", *children, transform=" ".join(steps) or None, **attributes)


def picture(width: float, height: float, *children: str, label: str) -> str:
    """A whole SVG element, on paper. `label` is what a screen reader says."""
    return element(
        "svg",
        rect(0, 0, width, height, PAPER, rx=8),
        *children,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width:g} {height:g}",
        width=width,
        height=height,
        font_family=FONT,
        role="img",
        aria_label=label,
    )
