"""A SimpleGame's tables of components, and its boards. The rules know a row of either by its number."""

import keyword
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from tembo_sim.engine.core.errors import SetupError, suggest
from tembo_sim.engine.core.spelling import fold, means_nothing, switch, whole_number

Cell = int | str
Rows = dict[str, dict[str, Cell]]  # by name, and then by column

MOST_ROWS, MOST_BOARD_PLACES = 1000, 400
NO_WAY = 999  # the distance between places that nothing joins
_SPARE_ROWS = 16  # that an experiment may add


def column_name(header: str) -> str:
    """Make a Python name of a header: `victory_points` for `Victory points (VP)`, and `class_` for `Class`."""
    name = re.sub(r"[\W_]+", "_", re.sub(r"(?<=\w) ?\(.*\)$", "", fold(header).replace("_", " "))).strip("_")
    return name + "_" * keyword.iskeyword(name)


def read_cell(column: str, kind: type, value: Any) -> Cell:
    """Read a cell as people type it. A `bool` is a number that may be yes or no. Raises ValueError."""
    if isinstance(value, Mapping | list | tuple):
        raise ValueError("takes one value here. To try several, list them under `sweep` as TABLE.NAME.COLUMN")
    text = "" if value is None else str(value).strip()
    if kind is str:
        return text
    if not text or means_nothing(text):
        if column == "count":
            raise ValueError("is missing. Give the number of copies, which may be 0")
        return 0
    if kind is bool:
        with suppress(ValueError):
            return int(switch(text))
    least, most = _limits(column)
    try:
        number = whole_number(text)
    except ValueError as error:
        raise ValueError(f"{error}, not {text!r}") from None
    if not least <= number <= most:
        raise ValueError(f"must lie from {least:,} to {most:,}, not {text}")
    return number


def _limits(column: str) -> tuple[int, int]:
    return (0, MOST_ROWS) if column == "count" else (1 - 2**31, 2**31 - 1)


class Named:
    """Rows with names and columns. `room` is the most rows that an experiment may make of them."""

    rows: Rows
    room: int
    notices: tuple[str, ...] = ()  # what was passed over in its file
    file: str | None = None  # as the game names it

    @property
    def columns(self) -> dict[str, type]:
        """The type of each, `int` or `str`."""
        return {column: type(cell) for column, cell in next(iter(self.rows.values())).items()}


def _given_cells(given: Any) -> dict[str, Any]:
    if isinstance(given, Mapping):
        return dict(given)
    return {"text" if isinstance(given, str) else "count": given}


class Components(Named):
    """Cards, tiles or tokens, each with a name, a `count` and any columns of whole numbers or of words.

    Give the names, or map each to its count, to a line of `text`, or to its cells by column.
    """

    def __init__(self, rows: Mapping[str, Any] | Iterable[str]) -> None:
        pairs = list(rows.items() if isinstance(rows, Mapping) else ((name, 1) for name in rows))
        if not 1 <= len(pairs) <= MOST_ROWS:
            raise ValueError(f"a table of components has from 1 to {MOST_ROWS:,} rows")
        names = [fold(name) if isinstance(name, str) else "" for name, _ in pairs]
        for number, (name, _) in enumerate(pairs):
            if not names[number] or names[number] in names[:number]:
                raise ValueError(f"each row needs a name of its own, in quotes, which {name!r} is not")
        given = {name: _given_cells(cells) for name, cells in pairs}
        blanks: dict[str, Cell] = {"count": 1}
        for column, cell in (pair for cells in given.values() for pair in cells.items()):
            if not str(column).isidentifier() or column == "name" or column.startswith("_"):
                raise ValueError(f"a column cannot be called {column!r}")
            blanks.setdefault(column, "" if isinstance(cell, str) else 0)
        self.blanks, self.room = blanks, min(len(pairs) + _SPARE_ROWS, MOST_ROWS)
        self.headers = tuple(blanks)  # as its file spells them
        try:
            self.rows = {name: self._filled(name, cells) for name, cells in given.items()}
        except SetupError as error:
            raise ValueError(error.problem) from None

    def read(self, column: str, value: Any) -> Cell:
        """Read a new value for a column, as `read_cell` does."""
        is_ticked = column != "count" and {cells[column] for cells in self.rows.values()} <= {0, 1}
        return read_cell(column, bool if is_ticked else self.columns[column], value)

    def _filled(self, name: str, cells: Mapping[str, Any]) -> dict[str, Cell]:
        for column, cell in cells.items():
            if column not in self.blanks:
                raise SetupError(f"there is no column '{column}'. {suggest(column, self.blanks)}", (name, column))
            if isinstance(self.blanks[column], str):
                wanted, fits = "a word", isinstance(cell, str)
            else:
                least, most = _limits(column)
                wanted, fits = (
                    f"a whole number from {least:,} to {most:,}",
                    isinstance(cell, int) and least <= cell <= most,
                )
            if not fits:
                raise SetupError(f"the {column} of {name} must be {wanted}, not {cell!r}", (name, column))
        return self.blanks | {column: cell if isinstance(cell, str) else int(cell) for column, cell in cells.items()}

    def checked(self, rows: Mapping[str, Mapping[str, Any]]) -> Rows:
        """An experiment's version of the table, with blank cells filled. Raises SetupError, with keys into `rows`.

        The game's own rows come first and keep their numbers. One that is left out has a count of 0.
        """
        absent = {name: cells | {"count": 0} for name, cells in self.rows.items()}
        checked = absent | {name: self._filled(name, cells) for name, cells in rows.items()}
        if len(checked) > self.room:
            raise SetupError(f"an experiment can add up to {_SPARE_ROWS} rows. Add more in the game's own table.")
        return checked


def _grid(drawing: str) -> dict[str, tuple[int, int]]:
    lines = [line.replace(" ", "") for line in drawing.strip().splitlines()]
    if not all(re.fullmatch(r"[#.]{1,26}", line) for line in lines):
        raise ValueError("draw a Board with # for a place and . for a gap, up to 26 to a line")
    return {
        f"{chr(ord('A') + x)}{y + 1}": (x, y)
        for y, line in enumerate(lines)
        for x, mark in enumerate(line)
        if mark == "#"
    }


class Board(Named):
    """Places with neighbours. Map each name to those that it touches, or draw a grid whose places are A1, B1 and so on.

    The places of a grid have an `x` and a `y`, and touch at their sides, or with `diagonal` at their corners too.
    """

    def __init__(self, places: str | Mapping[str, Iterable[str]], *, diagonal: bool = False) -> None:
        spots = _grid(places) if isinstance(places, str) else {}
        if isinstance(places, str):
            places = {
                name: [other for other, (a, b) in spots.items() if 0 < (a - x) ** 2 + (b - y) ** 2 <= 1 + diagonal]
                for name, (x, y) in spots.items()
            }
        if not isinstance(places, Mapping) or not 1 <= len(places) <= MOST_BOARD_PLACES:
            raise ValueError(f'a Board has 1 to {MOST_BOARD_PLACES} places, as in {{"Cave": ["Beach"], "Beach": []}}')
        names = list(Components(list(places)).rows)
        self.rows = {name: dict(zip("xy", spots.get(name, ()), strict=False)) for name in names}
        self.room, self.links = len(names), np.zeros((len(names), len(names)), bool)
        for name, others in places.items():
            for other in [others] if isinstance(others, str) else others:
                if other not in places:
                    raise ValueError(f"{name} touches {other!r}, which is no place. {suggest(other, names)}")
                pair = names.index(name), names.index(other)
                self.links[pair] = self.links[pair[::-1]] = name != other

    @property
    def distances(self) -> np.ndarray:
        from scipy.sparse.csgraph import shortest_path

        return np.minimum(shortest_path(self.links, unweighted=True), NO_WAY).astype(int)
