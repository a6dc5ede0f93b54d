"""Cards, each drawn from its top left corner."""

import math
from collections.abc import Sequence
from functools import lru_cache

from tembo_sim.engine import svg
from tembo_sim.games.tembo.drawing.pieces import (
    AREA,
    NEW,
    PUBLISHED,
    SAND,
    Style,
    face,
    lion,
    matriarch,
    name_in_lines,
    rule_mark,
    stroke,
)

CARD_WIDTH, CARD_HEIGHT = AREA + 8, AREA + 36


def footprint(rows: Sequence[str]) -> str:
    """Draw a footprint in a square 24 across."""
    left, top = 12 - 4 * len(rows[0]), 12 - 4 * len(rows)
    squares = ((x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "#")
    return "".join(svg.rect(left + 8 * x + 0.5, top + 8 * y + 0.5, 7, 7, svg.INK, rx=1.5) for x, y in squares)


def symbol(name: str, style: Style = PUBLISHED) -> str:
    if name == "paw":
        toes = (svg.circle(x, y, 1.7, svg.INK) for x, y in ((-5, -1), (-2, -4.5), (2, -4.5), (5, -1)))
        return svg.path("M0-1Q5 3 4 5T0 5.5-4 5 0-1z", svg.INK) + "".join(toes)
    if name == "rotate":
        return stroke("M4.5-2.5A5.2 5.2 0 1 0 5 2M5.2-6.5V-2.2H1", svg.INK, 1.6)
    return dict(style.symbols).get(name, "")


def _symbols(names: tuple[str, ...], style: Style) -> str:
    """Draw a card's symbols in a box 16 wide and 28 high, centred on the origin."""
    columns = 1 if len(names) <= 3 else 2
    rows = math.ceil(len(names) / columns)
    step = min(16 / columns, 29 / max(1, rows))
    return "".join(
        svg.group(
            symbol(name, style),
            x=step * (n % columns - (columns - 1) / 2),
            y=step * (n // columns - (rows - 1) / 2),
            scale=min(1, step / 14),
        )
        for n, name in enumerate(names)
    )


def _blank_card(fill: str) -> str:
    return svg.rect(0, 0, CARD_WIDTH, CARD_HEIGHT, fill, rx=6, stroke="#b9b5a6")


@lru_cache(maxsize=1024)
def card(
    number: int, face_rows: tuple[str, ...], footprint_rows: tuple[str, ...], symbols: tuple[str, ...], style: Style
) -> str:
    middle, has_rules = AREA + 20, number in style.ruled_cards
    return "".join(
        [
            _blank_card(svg.WHITE),
            svg.group(face(face_rows, SAND, style), x=4, y=4),
            svg.text(4, middle - 7 * has_rules, number, 12 if number < 100 else 8, bold=True),
            svg.group(rule_mark(), x=11, y=middle + 7) * has_rules,
            svg.group(footprint(footprint_rows), x=25, y=middle - 12),
            svg.group(_symbols(symbols, style), x=58, y=middle),
        ]
    )


def matriarch_card() -> str:
    caption = svg.text(CARD_WIDTH / 2, AREA + 20, "Matriarch", 12, anchor="middle")
    return _blank_card("#fff5d1") + svg.group(matriarch(), x=CARD_WIDTH / 2, y=36, scale=2.2) + caption


def _named_card(name: str, emblem: str, fill: str) -> str:
    caption = svg.group(name_in_lines(name, 2, svg.INK), x=CARD_WIDTH / 2, y=AREA + 18)
    return _blank_card(fill) + svg.group(emblem, x=CARD_WIDTH / 2, y=36) + caption


def card_back(deck: str) -> str:
    return _blank_card(SAND) + svg.text(CARD_WIDTH / 2, CARD_HEIGHT / 2, deck, anchor="middle")


def special_card(name: str) -> str:
    badge = svg.circle(0, 0, 20, NEW) + svg.text(0, 0, "!", 28, svg.WHITE, anchor="middle", bold=True)
    return _named_card(name, badge, "#fbe9f0")


def lion_card() -> str:
    return _named_card("Lion", svg.group(lion("lion", True), scale=2), "#fde3d3")
