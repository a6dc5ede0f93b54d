"""Spaces and pieces. Each is drawn from its top left corner, or about its middle if it is round."""

import math
import textwrap
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from tembo_sim.engine import svg
from tembo_sim.games.tembo.rules.state import BONUS_NAMES

CELL = 20
AREA = 3 * CELL

SAND = "#e8d49c"
LILAC = "#e3d5ec"
EMPTY = "#f1eee2"
EDGE = "#7d6a3a"
PURPLE = "#7d4ba0"
DANGER = "#c8391a"
GOLD = "#ffcb2e"
NEW = "#a02860"  # for what an expansion adds
_LION = "#eda12f"

SPACE_NAMES = {"o": "open", "w": "water", "x": "rough", "L": "landmark"}
TREE_NAMES = {"G": "green", "R": "red", "N": "brown", "B": "blue"}
# The crowns differ in shape, since green, red and brown look alike to many eyes.
_TREES = {
    "G": ("#2b8a3e", "#dcefd2", "M10 2.6a5.3 5.3 0 1 0 .01 0z"),
    "R": ("#d12f2f", "#fbdcd6", "M10 2 16 13H4z"),
    "N": ("#7a4a21", "#ecdcc6", "M2.5 9.5Q3 4.5 10 4.5T17.5 9.5z"),
    "B": ("#2848b8", "#dde2fa", "M10 2 15.5 8 10 14 4.5 8z"),
}
_GROUNDS = {"o": "#fffdf5", "w": "#8fd0ee", "x": "#a99f92", "L": PURPLE}
_ELEPHANT = "M-8 5.5V-1Q-8-5.5-3-5.5H0Q2-7.2 4.8-6.4 8.4-5.3 8.4-1V4.6H6.2V.6Q5.2 1.6 3.4 1.6V5.5H.2V2.6H-4.6V5.5z"


class Part(NamedTuple):
    width: float
    height: float
    body: str

    def picture(self, label: str, scale: float = 1) -> str:
        return svg.picture(self.width * scale, self.height * scale, svg.group(self.body, scale=scale), label=label)


class Style(NamedTuple):
    """How an expansion's terrains are drawn, by mark, and its symbols, by name; and the cards that carry rules."""

    spaces: tuple[tuple[str, str], ...] = ()
    symbols: tuple[tuple[str, str], ...] = ()
    ruled_cards: frozenset[int] = frozenset()


PUBLISHED = Style()


def centred(shape: str, width: float, height: float, scale: float = 1) -> str:
    return svg.group(shape, x=-width * scale / 2, y=-height * scale / 2, scale=scale)


def stroke(outline: str, colour: str, width: float = 1.3) -> str:
    return svg.path(outline, stroke=colour, stroke_width=width, stroke_linecap="round", stroke_linejoin="round")


def tree(letter: str) -> str:
    colour, _, crown = _TREES[letter]
    return stroke("M10 9V16.5", "#54402a", 1.8) + svg.path(crown, colour)


@cache
def space(letter: str) -> str:
    marks = {
        "w": stroke("M4 8q2-2.4 4 0t4 0 4 0M4 12.5q2-2.4 4 0t4 0 4 0", "#17699c"),
        "x": svg.path("M3.5 14.5 8 6l3 5.2 2-2.7 3.5 6z", "#5b5249"),
        "L": svg.path("M10 4.5l1.6 3.9 3.9 1.6-3.9 1.6-1.6 3.9-1.6-3.9L4.5 10l3.9-1.6z", "#fff"),
    }
    ground = _TREES[letter][1] if letter in _TREES else _GROUNDS[letter]
    square = svg.rect(1, 1, CELL - 2, CELL - 2, ground, rx=4, stroke=EDGE, stroke_width=0.5)
    return square + (tree(letter) if letter in _TREES else marks.get(letter, ""))


@lru_cache(maxsize=1024)
def spaces(rows: tuple[str, ...], style: Style = PUBLISHED) -> str:
    letters = ((x, y, letter) for y, row in enumerate(rows) for x, letter in enumerate(row) if letter != ".")
    new = dict(style.spaces)
    return "".join(svg.group(new.get(letter) or space(letter), x=CELL * x, y=CELL * y) for x, y, letter in letters)


def face(rows: tuple[str, ...], ground: str = SAND, style: Style = PUBLISHED) -> str:
    return svg.rect(0, 0, AREA, AREA, ground, stroke="#cdb877", stroke_width=0.7) + spaces(rows, style)


def name_in_lines(name: str, most: int, ink: str) -> str:
    """About its middle, and no wider than an area."""
    lines = textwrap.wrap(name, 10)
    lines = [*lines[: most - 1], svg.shortened(" ".join(lines[most - 1 :]), 10)] if lines[most:] else lines
    size = 12 if max(map(len, lines)) <= 7 else 10
    return "".join(
        svg.text(0, (size + 1) * (row - (len(lines) - 1) / 2), line, size, ink, anchor="middle")
        for row, line in enumerate(lines)
    )


def bonus_labels(numbers: Mapping[str, int], seats: int) -> dict[str, str]:
    """B1: the elephants that each published bonus rests or tires, with a line for each player concerned."""
    if seats == 1:
        return dict.fromkeys(BONUS_NAMES, f"+{numbers['solo_gain']}")
    labels = ("all +{all_gain}", "other +{other_gain}", "take +{take_gain}\nother -{take_loss}", "+{step_gain}, step")
    return {
        name: label.format_map(numbers) for name, label in zip(("all", "other", "take", "step"), labels, strict=True)
    }


def unbuilt(bonus: str, label: str = "") -> str:
    """Its words keep clear of the top row, where predators stand."""
    ground = svg.rect(0, 0, AREA, AREA, EMPTY, stroke=svg.RULE, stroke_width=0.7)
    if not bonus or bonus in BONUS_NAMES:
        lines = enumerate((label or bonus).split("\n"))
        return ground + "".join(
            svg.text(AREA / 2, 31 + 14 * row, line, 11.5, "#6b6552", anchor="middle") for row, line in lines
        )
    return ground + svg.group(name_in_lines(bonus, 3, NEW), x=AREA / 2, y=39)


def rule_mark() -> str:
    return svg.circle(0, 0, 6.5, NEW) + svg.text(0, -0.5, "§", 9.5, svg.WHITE, anchor="middle", bold=True)


def counter(value: int, colour: str = svg.INK) -> str:
    disc = svg.circle(0, 0, 9.5, svg.WHITE, stroke=colour, stroke_width=1.6)
    return disc + svg.text(0, 0, value, 11, colour, anchor="middle", bold=True)


@cache
def elephants(seat: int, count: int = 1) -> str:
    body = svg.path(_ELEPHANT, svg.seat_colour(seat), stroke=svg.WHITE, stroke_width=2.4, paint_order="stroke")
    one = body + stroke("M2.2-4.4Q-.4-2.6 1.8-.4", svg.WHITE, 0.8) + svg.circle(5.4, -3, 0.7, svg.WHITE)
    if count == 1:
        return one
    return one + svg.text(3.5, -12.5, count, 12, anchor="middle", bold=True)


def matriarch() -> str:
    crown = svg.path("M-5 4-6-3.5-2.5-.5 0-5.5 2.5-.5 6-3.5 5 4z", svg.INK)
    return svg.circle(0, 0, 9.5, GOLD, stroke=svg.INK, stroke_width=1.2) + crown


@cache
def lion(name: str, standing: bool) -> str:
    """The lion has a mane and the lioness has not. One that lies down is pale, with its eyes shut."""
    coat, mane = (_LION, DANGER) if standing else ("#ecdcb8", "#a8957a")
    outline = {"stroke": svg.INK, "stroke_width": 0.7}
    if name == "lion":
        spikes = ((11.5 - 3 * (step % 2), step * math.pi / 11) for step in range(22))
        points = " ".join(f"{radius * math.sin(angle):.1f} {radius * math.cos(angle):.1f}" for radius, angle in spikes)
        behind = svg.path(f"M{points}z", mane, **outline)
    else:
        behind = "".join(svg.circle(x, -6.2, 3.4, mane, **outline) for x in (-6.2, 6.2))
    open_eyes = "".join(svg.circle(x, -1.8, 1.1, svg.INK) for x in (-2.8, 2.8))
    eyes = open_eyes if standing else stroke("M-4.2-1.8q1.3 1.2 2.6 0M1.6-1.8q1.3 1.2 2.6 0", svg.INK, 0.8)
    muzzle = svg.path("M-1.7 1h3.4L0 3z", svg.INK) + stroke("M-2.4 4.3Q0 5.3 0 3 0 5.3 2.4 4.3", svg.INK, 0.7)
    return behind + svg.circle(0, 0, 7 if name == "lion" else 8, coat, **outline) + eyes + muzzle


def lion_frame(standing: bool) -> str:
    """Round the area that a lion is in."""
    dashes = None if standing else "3 4"
    return svg.rect(1, 1, AREA - 2, AREA - 2, stroke=DANGER, stroke_width=2.2, rx=3, stroke_dasharray=dashes)


def free_spots(rows: tuple[str, ...] | None) -> Iterator[tuple[float, float, float]]:
    """The x, y and scale at which things hide no space of an area: where it has none, and then where four meet."""
    for y, row in enumerate(rows or ("...",)):
        yield from ((CELL * (x + 0.5), CELL * (y + 0.5), 0.85) for x, letter in enumerate(row) if letter == ".")
    yield from ((CELL * x, CELL * y, 0.55) for x, y in ((1, 1), (2, 2), (2, 1), (1, 2), (1, 0), (2, 3)))


@lru_cache(maxsize=1024)
def on_space(figure: str, letter: str, style: Style) -> str:
    """About the cell's middle. The space is drawn again beside the figure, in small, so that it can still be read."""
    if letter in ".o":
        return svg.group(figure, scale=0.9)
    ground = svg.rect(-9, -9, 18, 18, _GROUNDS["o"], rx=4, stroke=EDGE, stroke_width=0.5)
    return (
        ground + svg.group(spaces((letter,), style), x=-10, y=-10, scale=0.56) + svg.group(figure, x=3, y=4, scale=0.7)
    )


def lion_trail(across: float, down: float) -> str:
    """An arrow from the origin, for the way that a lion came."""
    length = math.hypot(across, down)
    outline = f"M0 0H{length:.0f}m-7-6 7 6-7 6"
    arrow = stroke(outline, svg.WHITE, 5.5) + stroke(outline, DANGER, 2.6)
    return svg.group(arrow, turn=math.degrees(math.atan2(down, across)))


def tick() -> str:
    return svg.circle(0, 0, 7.5, "#1d7a3a", stroke=svg.WHITE) + stroke("M-3.5 0-1 3 3.5-3", svg.WHITE, 1.8)


def marked(width: float = CELL) -> str:
    """Round what the last move changed."""
    return svg.rect(-0.5, -0.5, width + 1, width + 1, stroke="#ffbf00", stroke_width=3, rx=4)
