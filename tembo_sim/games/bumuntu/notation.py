"""Bumuntu as text. A cell is `row,column`, counted from 0 at the top left.

`place 0,3`, `stay`, `walk 2,3`, `step 3,3`, `zebra 3,7`, `lion 4,5 pull P1`, `crocodile 0,1 send 0,2`, `pass`,
`shift 7,7 0,2`, `swap 3`, `decline`.
"""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.notation import Notation
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import python_function
from tembo_sim.games.bumuntu import codes
from tembo_sim.games.bumuntu.board import WIDTH
from tembo_sim.games.bumuntu.codes import move_parts
from tembo_sim.games.bumuntu.rules import COUNT_SCORES, LAY_OUT
from tembo_sim.games.bumuntu.scoring import SCORES
from tembo_sim.games.bumuntu.settings import name_among
from tembo_sim.games.bumuntu.state import ANIMALS, LION, NO_TILE, SHIFTING, SYMBOL_COUNT, SYMBOLS
from tembo_sim.games.bumuntu.tables import board_cells

parts_of = python_function(move_parts)


def kind_name(position: Position, move: Move) -> str:
    kind, cell, _ = parts_of(move)
    return "stay" if kind == codes.FEED and cell == mover_cell(position) else codes.MOVE_KINDS[kind]


def mover_cell(position: Position) -> int:
    state = position.state[0]
    return int(state["pawn"][state["seat"]])


def scores_of(position: Position) -> list[int]:
    scores = np.zeros(1, SCORES)
    COUNT_SCORES(position.match.tables[0], position.state[0], scores[0])
    return scores["total"][0, : position.match.seats].tolist()


def tile_names(tile: int) -> tuple[str, str]:
    """The names of a tile's animal and symbol."""
    animal, symbol = divmod(int(tile), SYMBOL_COUNT)
    return ANIMALS[animal], SYMBOLS[symbol]


def title(name: str) -> str:
    return name.replace("_", " ").title()


def _cell_text(cell: int) -> str:
    return f"{cell // WIDTH},{cell % WIDTH}"


def _tile_words(tile: int) -> str:
    animal, symbol = tile_names(tile)
    return f"the {title(animal)} ({title(symbol)})"


def _action_words(position: Position, move: Move, after: Any) -> str:
    kind, cell, detail = parts_of(move)
    before, seat, there = position.state[0], position.seat, f"({_cell_text(cell)})"
    if kind == codes.FEED:
        cost = before["food"][seat] - after["food"][seat]
        return f"pays {cost} food to walk to {there}" if cost else "spends no food"
    if kind == codes.ANIMAL:
        return f"makes the {title(tile_names(before['tile'][mover_cell(position)])[0])}'s move to {there}"
    if kind == codes.SHIFT:
        return f"shifts {_tile_words(before['tile'][cell])} from {there} to ({_cell_text(detail - 1)})"
    if kind == codes.SWAP:
        lowered, raised = (title(ANIMALS[animal]) for animal in before["favor"][detail - 1 : detail + 1])
        return f"raises the {raised} to slot {detail}, above the {lowered}"
    if kind == codes.DECLINE:
        return "shifts no tile" if before["decision"] == SHIFTING else "leaves the favor board as it is"
    if kind == codes.PASS:
        return "cannot move, and passes"
    return f"starts on {there}" if kind == codes.PLACE else f"steps to {there}"


def _read_tile(text: str) -> int:
    animal, _, symbol = str(text).strip().rpartition(" ")
    names = name_among(animal, ANIMALS, "animal"), name_among(symbol, SYMBOLS, "symbol")
    return ANIMALS.index(names[0]) * SYMBOL_COUNT + SYMBOLS.index(names[1])


class BumuntuNotation(Notation):
    def move_text(self, position: Position, move: Move) -> str:
        kind, cell, detail = parts_of(move)
        name = kind_name(position, move)
        if kind == codes.ANIMAL:
            animal = position.state[0]["tile"][mover_cell(position)] // SYMBOL_COUNT
            effect = f" pull P{detail - 1}" if animal == LION else f" send {_cell_text(detail - 1)}" if detail else ""
            return f"{ANIMALS[animal]} {_cell_text(cell)}{effect}"
        if kind == codes.SHIFT:
            return f"shift {_cell_text(cell)} {_cell_text(detail - 1)}"
        if kind == codes.SWAP:
            return f"swap {detail}"
        return name if name in ("stay", "pass", "decline") else f"{name} {_cell_text(cell)}"

    def normal_text(self, text: str) -> str:
        return super().normal_text(re.sub(r"\s*,\s*", ",", re.sub("[()]", " ", text))).lower().replace("_", " ")

    def move_words(self, position: Position, move: Move) -> str:
        before, after, seat = position.state[0], next(position.after_each([move])).state[0], position.seat
        deeds = [_action_words(position, move, after)]
        for other in np.flatnonzero(after["times_moved"] != before["times_moved"]):
            deeds.append(f"sends seat {other} to ({_cell_text(after['pawn'][other])})")
        if after["held_symbols"].sum() > before["held_symbols"].sum():
            deeds.append(f"collects {_tile_words(before['tile'][after['origin']])}")
        return f"Seat {seat} {' and '.join(filter(None, [', '.join(deeds[:-1]), deeds[-1]]))}."

    def state_summary(self, position: Position) -> dict[str, Any]:
        state = position.state[0]
        return {
            "tiles_left": int((state["tile"] != NO_TILE).sum()),
            "scores": scores_of(position),
            "food": state["food"][: position.match.seats].tolist(),
        }

    def deal_summary(self, first: Position) -> dict[str, Any]:
        state, size = first.state[0], first.match.setup.settings.board_size
        rows = state["tile"].reshape(WIDTH, WIDTH)[:size, :size]
        return {
            "board": [[" ".join(tile_names(tile)) for tile in row] for row in rows],
            "favor": [ANIMALS[animal] for animal in state["favor"]],
        }

    def pinned_deal_summary(self, position: Position) -> dict[str, Any]:
        pin = position.match.pin
        assert pin is not None
        return dict(pin.record["deal"])  # nothing is hidden, so nothing was redrawn

    def first_position(self, match: Match, deal: Mapping[str, Any]) -> Position:
        settings, position = match.setup.settings, match.blank()
        try:
            tiles = [_read_tile(text) for row in deal["board"] for text in row]
            favor = [name_among(name, ANIMALS, "animal") for name in deal["favor"]]
        except ValueError as error:
            raise InputError(f"in the record's deal, {error}") from None
        box = Counter({(animal, symbol): n for animal in settings.animals for symbol, n in settings.tile_mix.items()})
        if Counter(map(tile_names, tiles)) != box or {len(row) for row in deal["board"]} != {settings.board_size}:
            raise InputError("the record's board must be a square of the tiles that `animals` and `tile_mix` give")
        if sorted(favor) != sorted(settings.animals):
            raise InputError("the record's favor board must list each animal in play once")
        position.state["tile"] = NO_TILE
        position.state["tile"][0, board_cells(settings.board_size)] = tiles
        position.state["favor"] = [ANIMALS.index(name) for name in favor]
        LAY_OUT(match.tables[0], position.state[0])
        return position
