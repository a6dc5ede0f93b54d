"""Bumuntu's settings as the record that the kernels read."""

from collections.abc import Iterable

import numpy as np

from tembo_sim.games.bumuntu.board import CELLS, DIRECTIONS, WIDTH
from tembo_sim.games.bumuntu.settings import BumuntuSettings, read_prize
from tembo_sim.games.bumuntu.state import ANIMALS, NOWHERE, SYMBOLS, TABLES

_COPIED = ("players", "turn_cap", "start_food", "food_per_tile", "tied_second", "lion_pull", "rhino_diagonal")


def board_cells(size: int) -> list[int]:
    """The cells of a square board of this size, in order."""
    return [row * WIDTH + column for row in range(size) for column in range(size)]


def outer_ring(size: int) -> list[int]:
    return [cell for cell in board_cells(size) if {0, size - 1} & {*divmod(cell, WIDTH)}]


def _bitboard(cells: Iterable[int]) -> int:
    return int.from_bytes(sum(1 << cell for cell in cells).to_bytes(8), signed=True)


def _next_cell(cell: int, direction: tuple[int, int], size: int) -> int:
    row, column = cell // WIDTH + direction[0], cell % WIDTH + direction[1]
    return row * WIDTH + column if 0 <= row < size and 0 <= column < size else NOWHERE


def make_tables(settings: BumuntuSettings) -> np.ndarray:
    tables, size, values = np.zeros(1, TABLES), settings.board_size, settings.resolved()
    for name in _COPIED:
        tables[name] = values[name]
    tables["board"] = _bitboard(board_cells(size))
    tables["outer_ring"] = _bitboard(outer_ring(size))
    tables["reach"] = [values.get(f"{animal}_walk") or values.get(f"{animal}_distance", 0) for animal in ANIMALS]
    tables["animals"] = [ANIMALS.index(animal) for animal in settings.animals]
    tables["tile_mix"] = [settings.tile_mix[symbol] for symbol in SYMBOLS]
    tables["slots"] = [read_prize(slot) for slot in settings.slots]
    tables["yowa"] = read_prize(settings.yowa)
    tables["nkisi"] = np.pad(settings.nkisi, (0, CELLS + 1 - len(settings.nkisi)), "edge")
    tables["next_cell"] = [[_next_cell(cell, direction, size) for direction in DIRECTIONS] for cell in range(CELLS)]
    return tables
