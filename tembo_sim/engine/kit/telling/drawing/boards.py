"""A Board, with the tiles, numbers and pieces that are on it."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from tembo_sim.engine import svg
from tembo_sim.engine.kit.parts.components import NO_WAY, Board
from tembo_sim.engine.kit.parts.kinds import Cards, Names
from tembo_sim.engine.kit.telling.drawing import shapes
from tembo_sim.engine.kit.telling.drawing.shapes import Block, Faces, fitted
from tembo_sim.engine.kit.telling.tabletop import Share, Tabletop

_WIDTH, _LARGEST, _SMALLEST = 490, 80, 34  # of a board, and of a place
_LINK, _LINE, _FITTING_ROUNDS = 14, 12, 100
_SHADE = "#3f7fb5"


def board_of(share: Share) -> Board | None:
    """The one on which it is drawn."""
    part = share.part
    of = None if isinstance(part, Cards) or part.along else part.of
    return next((each for each in (part.along, of) if isinstance(each, Board)), None)


@cache
def _points(board: Board) -> np.ndarray:
    """The x and y of each place, at least 1 apart in one of them.

    Without a grid, their distances are fitted to the board's own: by classical scaling, and then stress majorisation.
    """
    if "x" in board.columns:
        return np.array([(row["x"], row["y"]) for row in board.rows.values()])
    distances, count = board.distances, board.room
    distances = np.where(distances == NO_WAY, distances[distances < NO_WAY].max() / 2 + 1, distances)
    centring, itself = np.eye(count) - 1 / count, np.eye(count)
    sizes, axes = np.linalg.eigh(-0.5 * centring @ distances**2 @ centring)
    points = np.random.default_rng(0).normal(0, 0.1, (count, 2))  # which parts places that are alike
    points[:, :count] += (axes * np.sqrt(sizes.clip(0)))[:, ::-1][:, :2]
    weights = (1 / (distances + itself) ** 2)[..., None]
    for _ in range(_FITTING_ROUNDS):
        gaps = points[:, None] - points
        wanted = points + gaps * (distances / (np.linalg.norm(gaps, axis=2) + itself))[..., None]
        points = (weights * wanted).sum(1) / weights.sum(1)
    nearest = (np.abs(points[:, None] - points).max(2) + itself).min()
    return (points - points.min(0)) / nearest


def _pieces(shares: Sequence[Share], board: Board, place: int) -> Iterator[tuple[str, object, str]]:
    """The words, mark and colour of each."""
    for share in shares:
        colour = svg.MUTED if share.seat is None else svg.seat_colour(share.seat)
        mark = share.name[0].upper() if share.seat is None else share.seat
        yield from [(share.label, mark, colour)] * (share.items.count(place) if share.part.along is not board else 0)


def _place(
    table: Tabletop,
    faces: Callable[[Names | None], Faces],
    board: Board,
    shares: Sequence[Share],
    place: int,
    size: int,
) -> tuple[str, list[str]]:
    """Its drawing without a frame, and what is on it in words."""
    name, is_grid = table.name(board, place), "x" in board.columns
    ground, lines, tips = "", list[tuple[str, str, bool]](), [name]
    lines += [] if is_grid else [(line, svg.INK, True) for line in textwrap.wrap(name, 10, break_long_words=False)]
    for share in (share for share in shares if share.part.along is board and place < len(share.items)):
        value, of = share.items[place], share.part.of
        ink = svg.INK if share.seat is None else svg.seat_colour(share.seat)
        if value is None:
            ground += svg.rect(1, 14, size - 2, size - 15, shapes.BACK, rx=4, fill_opacity=0.55)
        elif isinstance(share.part, Cards):
            tile, kind = table.name(of, value), "".join(faces(of).kinds[value:][:1] if value >= 0 else ())
            ground += svg.rect(1, 1, size - 2, 14, faces(of).tint(value), rx=4)
            ground += fitted(size / 2 + 10, 8, kind, size - 26, 10) * (kind != tile and size > 60)
            lines += [(line, ink, True) for line in textwrap.wrap(tile, 10, break_long_words=False)]
            lines += [("known", shapes.BACK, False)] * share.is_hidden
            tips.append(faces(of).tip(value))
        elif value or (of is not None and not isinstance(of, tuple | list)):
            is_state = isinstance(of, tuple | list) and share.seat is None
            if is_state:
                strength = 0.7 * min(1, abs(value) / max(1, len(table.names(of)) - 1)) ** 1.3
                ground += svg.rect(0, 0, size, size, _SHADE, rx=5, fill_opacity=strength)
            lines.append((f"{share.noun} " * (not is_state and size > 60) + table.name(of, value), ink, False))
            tips.append(f"{share.label}: {table.name(of, value)}")
    pieces = list(_pieces(shares, board, place))
    top, radius = 24 if is_grid else 13, min(9, size / 6)
    room = max(1, int((size - top - (2 * radius if pieces else 0) + 4) / _LINE))
    body = [ground, svg.text(4, 8, name, 9.5) * is_grid]
    for row, (text, ink, is_bold) in enumerate(lines[:room]):
        body.append(fitted(size / 2, top + _LINE * row, text, size - 6, 11.5, ink, is_bold))
    step = min(2 * radius + 1, (size - 4) / max(1, len(pieces)))
    for at, (_, mark, colour) in enumerate(pieces):
        x = size / 2 + step * (at - (len(pieces) - 1) / 2)
        body.append(svg.group(shapes.disc(mark, colour, min(radius, step / 2)), x=x, y=size - radius - 2))
    return "".join(body), [*tips, *(words for words, _, _ in pieces)]


def board_block(table: Tabletop, before: Tabletop, faces: Callable[[Names | None], Faces], board: Board) -> Block:
    points, is_grid = _points(board), "x" in board.columns
    gap = 3 if is_grid else _LINK
    size = max(_SMALLEST if is_grid else 70, min(_LARGEST, int(_WIDTH / (points.max() + 1)) - gap))
    corners = ((size + gap) * points).round()
    now, then = ([share for share in each.shares if board_of(share) is board] for each in (table, before))
    names = [(table.layout.name_of(board), 0), *((each.name, each.row) for each in now if each.part.along is board)]
    links = () if is_grid else corners[np.argwhere(np.triu(board.links))].reshape(-1, 4) + size / 2
    blocks = [Block(0, 0, "".join(svg.line(x1, y1, x2, y2, svg.MUTED, stroke_width=2) for x1, y1, x2, y2 in links))]
    for place, (x, y) in enumerate(corners.tolist()):
        body, tips = _place(table, faces, board, now, place, size)
        is_changed = tips != _place(before, faces, board, then, place, size)[1]
        body = svg.tooltip("\n".join(tips)) + shapes.frame(size, size, svg.WHITE, is_changed) + body
        spots = {(name, row, place): (0, 0, size, size) for name, row in names}
        blocks.append(Block(size, size, body, spots).at(x, y))
    return shapes.joined(*blocks)
