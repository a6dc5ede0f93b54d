"""What users' policies are shown of Bumuntu: everything. A cell is `(row, column)`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.bumuntu import codes
from tembo_sim.games.bumuntu.board import WIDTH
from tembo_sim.games.bumuntu.features import MOVE_FEATURES, POSITION_FEATURES
from tembo_sim.games.bumuntu.measures import MEASURES
from tembo_sim.games.bumuntu.notation import kind_name, mover_cell, parts_of, scores_of, tile_names
from tembo_sim.games.bumuntu.state import ANIMALS, DECISIONS, NKISI, NO_TILE, NOWHERE, YOWA

Cell = tuple[int, int]


class Tile(NamedTuple):
    animal: str
    symbol: str


@dataclass(frozen=True)
class Player:
    pawn: Cell | None  # None until it is placed
    food: int
    score: int  # were the game to end now
    tiles: Mapping[str, int]  # collected, by animal
    nkisi: int
    yowa: int


@dataclass(frozen=True)
class BumuntuView:
    seat: int
    decision: str
    turns: int
    tiles: Mapping[Cell, Tile]
    favor: tuple[str, ...]  # the animal in each slot, from the top
    players: tuple[Player, ...]


def _cell(number: int) -> Cell | None:
    return None if number == NOWHERE else divmod(int(number), WIDTH)


def _player(state: Any, seat: int, score: int) -> Player:
    return Player(
        pawn=_cell(state["pawn"][seat]),
        food=int(state["food"][seat]),
        score=score,
        tiles={ANIMALS[animal]: int(state["held_animals"][animal, seat]) for animal in sorted(state["favor"])},
        nkisi=int(state["held_symbols"][NKISI, seat]),
        yowa=int(state["held_symbols"][YOWA, seat]),
    )


class BumuntuViews(Views):
    move_features = MOVE_FEATURES
    position_features = POSITION_FEATURES
    measures = MEASURES

    def view(self, seen: Position, seat: int) -> BumuntuView:
        state = seen.state[0]
        tiles = enumerate(state["tile"].tolist())
        return BumuntuView(
            seat=seat,
            decision=DECISIONS[state["decision"]],
            turns=int(state["turns"]),
            tiles={divmod(cell, WIDTH): Tile(*tile_names(tile)) for cell, tile in tiles if tile != NO_TILE},
            favor=tuple(ANIMALS[animal] for animal in state["favor"]),
            players=tuple(_player(state, other, score) for other, score in enumerate(scores_of(seen))),
        )

    def move_details(self, seen: Position, move: Move) -> Mapping[str, Any]:
        kind, cell, detail = parts_of(move)
        animal = tile_names(seen.state[0]["tile"][mover_cell(seen)])[0] if kind == codes.ANIMAL else None
        return {
            "kind": kind_name(seen, move),
            "cell": None if kind in (codes.PASS, codes.SWAP, codes.DECLINE) else _cell(cell),
            "animal": animal,
            "pulled_seat": detail - 1 if animal == "lion" else None,
            "target": _cell(detail - 1) if kind == codes.SHIFT or animal == "crocodile" else None,
            "slot": detail if kind == codes.SWAP else None,
        }
