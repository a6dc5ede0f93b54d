"""The cards and pawns that the three games draw alike."""

from collections.abc import Sequence

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import status
from tembo_sim.engine.contract.legend import Entry
from tembo_sim.engine.contract.match import Position

WIDTH, MARGIN = 460, 14
CARD_WIDTH, CARD_HEIGHT = 42, 46
CARD_STEP = 48
CARDS_A_ROW = 9

_BACK = "#5d7f78"
_FACES = {"STOP": "#f6c2b5", "D1": "#c5e3f5", "D2": "#c5e3f5"}


def card(name: str | None, note: object = "", *, faded: bool = False, marked: bool = False) -> str:
    """A card with its corner at the origin, face down if it has no name. `note` is its small print."""
    fill = _BACK if name is None else _FACES.get(name, svg.WHITE)
    edge = {"stroke": svg.INK, "stroke_width": 3} if marked else {"stroke": svg.MUTED, "stroke_width": 0.7}
    shapes = [svg.rect(0, 0, CARD_WIDTH, CARD_HEIGHT, fill, rx=5, **edge)]
    if note != "":
        shapes.append(svg.text(4, 10, note, 12, svg.WHITE if name is None else svg.MUTED))
    if name is not None:
        y, size = CARD_HEIGHT / 2 + (6 if note != "" else 0), 12 if len(name) > 3 else 18
        shapes.append(svg.text(CARD_WIDTH / 2, y, name, size, anchor="middle", bold=True))
    return svg.group(*shapes, opacity=0.45 if faded else None)


def card_space(note: object = "") -> str:
    """Where a card could lie."""
    outline = svg.rect(0, 0, CARD_WIDTH, CARD_HEIGHT, rx=5, stroke=svg.RULE, stroke_dasharray="4 3")
    return svg.group(outline, svg.text(4, 10, note, 12, svg.MUTED))


def pawn(seat: int, x: float, y: float, radius: float = 10) -> str:
    disc = svg.circle(0, 0, radius, svg.seat_colour(seat), stroke=svg.WHITE)
    return svg.group(disc, svg.text(0, 0, seat, 12, svg.WHITE, anchor="middle", bold=True), x=x, y=y)


def heading(position: Position) -> str:
    return svg.text(MARGIN, 22, status(position), 16, bold=True)


def seat_strip(position: Position, notes: Sequence[str], y: float) -> str:
    """A few words beside each seat's pawn, two seats to a line, with the seat to move picked out."""
    shapes, width = [], (WIDTH - 2 * MARGIN) / 2
    for seat, note in enumerate(notes):
        shade = svg.rect(0, -13, width - 6, 26, svg.HIGHLIGHT if seat == position.seat else "none", rx=13)
        x, line = MARGIN + width * (seat % 2), y + 28 * (seat // 2)
        shapes.append(svg.group(shade, pawn(seat, 13, 0), svg.text(30, 0, note), x=x, y=line))
    return "".join(shapes)


def small(shape: str) -> str:
    """A shape of a card's size, as a mark in a key."""
    return svg.group(shape, x=-0.28 * CARD_WIDTH, y=-0.28 * CARD_HEIGHT, scale=0.56)


def seat_entries() -> list[Entry]:
    return [
        (pawn(0, 0, 0), "a seat, by its number and colour"),
        (svg.rect(-16, -10, 32, 20, svg.HIGHLIGHT, rx=8), "the seat to move"),
    ]
