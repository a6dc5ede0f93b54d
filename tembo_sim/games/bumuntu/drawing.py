"""Bumuntu as a picture: the board, and beside it the favor board with what each seat has collected."""

from collections.abc import Iterator, Sequence

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Box, Drawing, Offer, status
from tembo_sim.engine.contract.legend import legend, word
from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.bumuntu.notation import title
from tembo_sim.games.bumuntu.offers import steps
from tembo_sim.games.bumuntu.state import ANIMALS
from tembo_sim.games.bumuntu.views import BumuntuView, BumuntuViews, Cell, Tile

_CELL, _MARGIN, _TOP = 52, 26, 58
_ROW, _TABLE_WIDTH, _SEAT_COLUMN = 30, 380, 34

# Pale enough to carry dark text. A tile's name says the same, so nothing rests on colour alone.
_COLOURS = dict(
    zip(
        ANIMALS,
        ("#f7dc7a", "#ffffff", "#d9b896", "#d5bfe8", "#f8b878", "#b5dc9c", "#b4b9bf", "#b3d7f2", "#f9c3d6", "#9fdcd0"),
        strict=True,
    )
)
_LABELS = dict(
    zip(ANIMALS, ("Gira", "Zebra", "Chimp", "Tara", "Lion", "Croc", "Mamba", "Eleph", "Flam", "Rhino"), strict=True)
)
_SYMBOL_OUTLINES = {
    "advancement": "M0 -7 7 1H3V7H-3V1H-7Z",
    "food": "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0 -8 0",
    "nkisi": "M0 -8 6 0 0 8 -6 0Z",
    "yowa": "M-2 -7H2V-2H7V2H2V7H-2V2H-7V-2H-2Z",
}


def _symbol(symbol: str, x: float, y: float) -> str:
    return svg.group(svg.path(_SYMBOL_OUTLINES[symbol], svg.MUTED if symbol == "food" else svg.INK), x=x, y=y)


def _tile(tile: Tile) -> str:
    return svg.group(
        svg.tooltip(f"{title(tile.animal)}, {title(tile.symbol)}"),
        svg.rect(2, 2, _CELL - 4, _CELL - 4, _COLOURS[tile.animal], rx=5, stroke=svg.MUTED, stroke_width=0.6),
        svg.text(_CELL / 2, 13, _LABELS[tile.animal], 12, anchor="middle"),
        _symbol(tile.symbol, 13, 36),
    )


def _pawn(seat: int, x: float, y: float) -> str:
    disc = svg.circle(0, 0, 12, svg.seat_colour(seat), stroke=svg.WHITE, stroke_width=1.5)
    return svg.group(disc, svg.text(0, 0, seat, 14, svg.WHITE, anchor="middle", bold=True), x=x, y=y)


def _trail(seat: int, start: tuple[float, float], end: tuple[float, float]) -> str:
    colour = svg.seat_colour(seat)
    return svg.line(*start, *end, colour, stroke_width=3, stroke_dasharray="6 4") + svg.circle(*start, 4, colour)


def _swatch(animal: str) -> str:
    tile = svg.rect(-22, -11, 44, 22, _COLOURS[animal], rx=5, stroke=svg.MUTED, stroke_width=0.6)
    return tile + svg.text(0, 0, _LABELS[animal], 11, anchor="middle")


def _box(cell: Cell) -> Box:
    return _MARGIN + _CELL * cell[1], _TOP + _CELL * cell[0], _CELL, _CELL


def _pawn_point(cell: Cell) -> tuple[float, float]:
    return _MARGIN + _CELL * cell[1] + 36, _TOP + _CELL * cell[0] + 35


def _board(view: BumuntuView, size: int, earlier: BumuntuView | None) -> Iterator[str]:
    side = size * _CELL
    yield svg.rect(_MARGIN, _TOP, side, side, "#efece2")
    for line in range(size):
        middle = _CELL * (line + 0.5)
        yield svg.text(_MARGIN + middle, _TOP - 10, line, 12, svg.MUTED, anchor="middle")
        yield svg.text(_MARGIN - 11, _TOP + middle, line, 12, svg.MUTED, anchor="middle")
    grid = "".join(f"M{_CELL * line} 0V{side}M0 {_CELL * line}H{side}" for line in range(size + 1))
    yield svg.group(svg.path(grid, stroke=svg.RULE), x=_MARGIN, y=_TOP)
    for (row, column), tile in view.tiles.items():
        yield svg.group(_tile(tile), x=_MARGIN + _CELL * column, y=_TOP + _CELL * row)
    for seat, player in enumerate(view.players):
        came_from = earlier.players[seat].pawn if earlier else None
        if player.pawn and came_from and came_from != player.pawn:
            yield _trail(seat, _pawn_point(came_from), _pawn_point(player.pawn))
    yield from (_pawn(seat, *_pawn_point(player.pawn)) for seat, player in enumerate(view.players) if player.pawn)


def _standings_row(row: int, name: str, prize: str, counts: Sequence[int], *marks: str, bold: bool = False) -> str:
    return svg.group(
        *marks,
        svg.text(22, 0, name, 13, bold=bold),
        svg.text(124, 0, prize, 12, svg.MUTED),
        *(
            svg.text(
                214 + _SEAT_COLUMN * seat, 0, count, 14, svg.INK if count else svg.MUTED, anchor="middle", bold=bold
            )
            for seat, count in enumerate(counts)
        ),
        y=_TOP + _ROW * (row + 0.5),
    )


def _standings(position: Position, view: BumuntuView) -> Iterator[str]:
    settings, players = position.match.setup.settings, view.players
    if not position.over:
        x = 214 + _SEAT_COLUMN * (position.seat - 0.5)
        yield svg.rect(x, 20, _SEAT_COLUMN, _TOP - 20 + 12 * _ROW, svg.HIGHLIGHT, rx=6)
    yield svg.text(14, 38, "Favor board", 14, bold=True)
    yield from (_pawn(seat, 214 + _SEAT_COLUMN * seat, 38) for seat in range(len(players)))
    for slot, animal in enumerate(view.favor):
        marker = svg.rect(14, -13, 104, 26, _COLOURS[animal], rx=5, stroke=svg.MUTED, stroke_width=0.6)
        yield _standings_row(
            slot, title(animal), settings.slots[slot], [player.tiles[animal] for player in players], marker
        )
    yield _standings_row(8, "Yowa", settings.yowa, [player.yowa for player in players], _symbol("yowa", 104, 0))
    yield _standings_row(9, "Nkisi", "", [player.nkisi for player in players], _symbol("nkisi", 104, 0))
    yield _standings_row(10, "Food chips", "", [player.food for player in players], _symbol("food", 104, 0))
    rule = svg.line(14, -15, _TABLE_WIDTH - 14, -15, svg.RULE)
    yield _standings_row(11, "Score", "", [player.score for player in players], rule, bold=True)


def _parts(position: Position, previous: Position | None) -> list[tuple[float, float, list[str]]]:
    """The board and the table, each as its width, height and shapes."""
    views, size = BumuntuViews(), position.match.setup.settings.board_size
    view, earlier = views.view(position, 0), None if previous is None else views.view(previous, 0)
    heading = status(position) if position.over else f"Seat {position.seat} decides: {view.decision}"
    board = [svg.text(14, 22, heading, 16, bold=True), *_board(view, size, earlier)]
    return [
        (_MARGIN + size * _CELL + 14, _TOP + size * _CELL + 14, board),
        (_TABLE_WIDTH, _TOP + 12 * _ROW + 14, list(_standings(position, view))),
    ]


class BumuntuDrawing(Drawing):
    def position(self, position: Position) -> str:
        (width, height, board), (table_width, table_height, table) = _parts(position, None)
        size = width + table_width, max(height, table_height)
        return svg.picture(*size, *board, svg.group(*table, x=width), label=status(position))

    def panels(self, position: Position, previous: Position | None = None) -> Sequence[str]:
        parts = zip(_parts(position, previous), (status(position), "The favor board and the scores"), strict=True)
        return [svg.picture(width, height, *shapes, label=label) for (width, height, shapes), label in parts]

    def move_boxes(self, position: Position, move: Move) -> Sequence[Box]:
        details = BumuntuViews().move_details(position, move)
        return [_box(cell) for cell in (details["cell"], details["target"]) if cell]

    def offer(self, position: Position, move: Move) -> Offer:
        return Offer(
            [*steps(position, move, _box)], position.match.game.notation.move_words(position, move).removesuffix(".")
        )

    def key(self) -> str:
        board = [
            (word("(2,5)"), "Row 2, column 5, as numbered along the board's edges."),
            (_pawn(0, 0, 0), "a seat's pawn"),
            (_trail(0, (-16, 0), (18, 0)), "where a pawn came from in this move"),
            (svg.rect(-11, -11, 22, 22, "#efece2", stroke=svg.RULE), "its tile has been taken"),
            (_symbol("advancement", 0, 0), "Advancement: may reorder the favor board. The last one ends the game."),
            (_symbol("food", 0, 0), "Food: gives a chip, which buys a step"),
            (_symbol("nkisi", 0, 0), "Nkisi: scores by how many a seat has"),
            (_symbol("yowa", 0, 0), "Yowa: scores for the seats with most"),
        ]
        favor = [
            (word("6/3"), "points for the most tiles of that kind, and for the second most"),
            (word("per tile"), "points for each tile instead"),
            (word("2"), "how many that seat has collected"),
            (svg.rect(-11, -11, 22, 22, svg.HIGHLIGHT, rx=5), "the seat to move"),
        ]
        animals = [(_swatch(animal), title(animal)) for animal in ANIMALS]
        return legend({"The board": board, "The favor board": favor, "Tiles": animals})
