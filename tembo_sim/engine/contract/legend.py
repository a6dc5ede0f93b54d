"""The key to a game's pictures: marks with their meanings, in sections."""

import re
import textwrap
from collections.abc import Mapping, Sequence

from tembo_sim.engine import svg

Entry = tuple[str, str]  # a mark drawn about its middle, or "" for a plain note, and its meaning

_WIDTH, _PAD, _GAP = 340, 12, 8
_MARK_WIDTH, _MARK_HEIGHT = 46, 28
_LINE, _LETTER = 16, 6.6  # the height of a line, and the width of an average letter


def word(content: object) -> str:
    """As a mark: text that the pictures show."""
    return svg.text(0, 0, content, 11, svg.MUTED, anchor="middle", bold=True)


def _section(heading: str, entries: Sequence[Entry]) -> tuple[float, str]:
    shapes, top = [svg.text(_PAD, 20, heading, 14, bold=True)], 34
    for mark, meaning in entries:
        left = _PAD + (_MARK_WIDTH + _GAP) * bool(mark)
        lines = textwrap.wrap(meaning, int((_WIDTH - _PAD - left) / _LETTER))
        height = max(_MARK_HEIGHT, _LINE * len(lines) + _GAP)
        middle = top + height / 2
        shapes.append(svg.group(mark, x=_PAD + _MARK_WIDTH / 2, y=middle))
        shapes += [
            svg.text(left, middle + _LINE * (n - (len(lines) - 1) / 2), line, 12.5) for n, line in enumerate(lines)
        ]
        top += height
    label = " ".join([f"{heading}.", *(meaning for _, meaning in entries)])
    return top + _GAP, svg.picture(_WIDTH, top + _GAP, *shapes, label=label)


def legend(sections: Mapping[str, Sequence[Entry]]) -> str:
    """One picture, with the sections one below another."""
    placed, top = [], 0.0
    for heading, entries in sections.items():
        height, picture = _section(heading, entries)
        placed.append(svg.group(picture, y=top, data_part="legend"))
        top += height
    return svg.picture(_WIDTH, top, *placed, label="Key")


def sections_of(key: str | None) -> list[str]:
    """For a page to set side by side. A key that was drawn in another way stays whole."""
    return re.findall(r'(?s)data-part="legend">(<svg.*?</svg>)', key) or [key] if key else []
