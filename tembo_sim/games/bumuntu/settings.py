"""Bumuntu's settings."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Self

from pydantic import Field, field_validator, model_validator

from tembo_sim.engine.core.errors import suggest
from tembo_sim.engine.core.settings import Settings, setting
from tembo_sim.games.bumuntu.board import CELLS, WIDTH
from tembo_sim.games.bumuntu.state import ANIMALS, MAX_PLAYERS, SLOTS, SYMBOLS

_MOST_POINTS = 1000
_PRIZE = re.compile(r"(?P<gold>\d+) ?[/,] ?(?P<silver>\d+)|(?P<each>\d+)( ?(per|per tile|each|a tile|/ ?tile))?")
_SHORT_NAMES = {"chimp": "chimpanzee", "mamba": "black_mamba", "rhino": "rhinoceros"}

_SLOTS = ("9/4", "8/4", "7/3", "6/3", "5/2", "4/2", "2 per tile", "1 per tile")
_TILE_MIX = {"advancement": 2, "food": 4, "nkisi": 1, "yowa": 1}


def read_prize(written: object) -> tuple[int, int, int]:
    """Gold, silver and points a tile, from `7/3`, `[7, 3]`, `2 per tile` or `2`."""
    text = "/".join(map(str, written)) if isinstance(written, list | tuple) else str(written)
    found = _PRIZE.fullmatch(" ".join(text.lower().split()))
    if found is None:
        raise ValueError(f"'{text}' is not a prize: write gold/silver as in 7/3, or points a tile as in '2 per tile'")
    gold, silver, each = (int(found[part] or 0) for part in ("gold", "silver", "each"))
    if max(gold, silver, each) > _MOST_POINTS:
        raise ValueError(f"the prize '{text}' is too large: the most is {_MOST_POINTS}")
    return gold, silver, each


def _prize_text(written: object) -> str:
    gold, silver, each = read_prize(written)
    return f"{each} per tile" if each else f"{gold}/{silver}"


def name_among(written: object, names: tuple[str, ...], what: str) -> str:
    """The name that a person means, whatever its letter case and spacing."""
    name = "_".join(str(written).lower().replace("-", " ").split())
    name = _SHORT_NAMES.get(name, name)
    if name not in names:
        raise ValueError(f"there is no {what} '{written}'. {suggest(name, names)}")
    return name


def _as_list(written: Any) -> list[Any]:
    if isinstance(written, str):
        return written.split(",")
    if not isinstance(written, list | tuple):
        raise ValueError(f"this must be a list, not {written}")
    return list(written)


def _steps(default: int, meaning: str, rule: str, *, assumed: bool = False) -> Any:
    return setting(default, meaning, rule=rule, assumed=assumed, ge=1, le=WIDTH - 1)


class BumuntuSettings(Settings):
    players: int = setting(4, "players at the table", rule="B3", assumed=True, ge=2, le=MAX_PLAYERS)
    animals: tuple[str, ...] = setting(ANIMALS[:SLOTS], "the eight animals in play", rule="B1")
    board_size: int = setting(WIDTH, "cells along a side: 8, or 4", rule="B1", assumed=True, ge=4, le=WIDTH)
    tile_mix: dict[str, Annotated[int, Field(ge=0)]] = setting(_TILE_MIX, "each animal's tiles, by symbol", rule="B1")
    slots: tuple[str, ...] = setting(
        _SLOTS, "the favor board from the top: gold/silver, or points a tile", rule="B21", assumed=True
    )
    yowa: str = setting("6/3", "gold/silver for the most Yowa tiles", rule="B21")
    tied_second: int = setting(1, "points for each tied runner-up", rule="B20", ge=0, le=_MOST_POINTS)
    nkisi: tuple[Annotated[int, Field(ge=-_MOST_POINTS, le=_MOST_POINTS)], ...] = setting(
        (0, 1, 3, 6, 10, 15, 21, 28, 36),
        "points for 0, 1, 2, ... Nkisi tiles; the last also serves for more",
        rule="B21",
        assumed=True,
        min_length=1,
        max_length=CELLS + 1,
    )
    food_per_tile: int = setting(1, "chips from a food tile", rule="B18", ge=0, le=100)
    start_food: int = setting(0, "chips that each player starts with", rule="B2", assumed=True, ge=0, le=100)
    giraffe_walk: int = _steps(3, "the Giraffe's longest walk", "B7")
    tarantula_walk: int = _steps(2, "the Tarantula's longest walk", "B10")
    crocodile_walk: int = _steps(2, "the Crocodile's longest walk", "B12")
    black_mamba_walk: int = _steps(2, "the Black Mamba's longest walk", "B13")
    lion_distance: int = _steps(3, "cells that the Lion goes", "B11")
    elephant_distance: int = _steps(2, "cells that the Elephant goes", "B14")
    lion_pull: int = _steps(3, "cells that a Lion makes an opponent go", "B11", assumed=True)
    rhino_diagonal: bool = setting(True, "the Rhinoceros may charge diagonally", rule="B16", assumed=True)
    turn_cap: int = setting(10_000, "turns after which a game is given up", rule="B23", assumed=True, ge=1, le=100_000)

    @field_validator("animals", mode="before")
    @classmethod
    def _eight_animals(cls, written: Any) -> tuple[str, ...]:
        names = [name_among(name, ANIMALS, "animal") for name in _as_list(written)]
        if len(names) != SLOTS or len(set(names)) != SLOTS:
            raise ValueError(f"name {SLOTS} different animals, once each; this has {len(set(names))} in {len(names)}")
        return tuple(sorted(names, key=ANIMALS.index))

    @field_validator("tile_mix", mode="before")
    @classmethod
    def _by_symbol(cls, written: Any) -> dict[str, Any]:
        if not isinstance(written, Mapping):
            raise ValueError("give the tiles of each symbol, such as {advancement: 2, food: 4, nkisi: 1, yowa: 1}")
        mix = {name_among(name, SYMBOLS, "symbol"): count for name, count in written.items()}
        if len(mix) < len(written):
            raise ValueError("a symbol is listed twice")
        return dict.fromkeys(SYMBOLS, 0) | mix

    @field_validator("slots", mode="before")
    @classmethod
    def _eight_prizes(cls, written: Any) -> tuple[str, ...]:
        prizes = tuple(map(_prize_text, _as_list(written)))
        if len(prizes) != SLOTS:
            raise ValueError(f"the favor board has {SLOTS} slots, not {len(prizes)}")
        return prizes

    _one_prize = field_validator("yowa", mode="before")(_prize_text)
    _points = field_validator("nkisi", mode="before")(_as_list)

    @model_validator(mode="after")
    def _tiles_fill_board(self) -> Self:
        each, cells = sum(self.tile_mix.values()), self.board_size**2
        if SLOTS * each != cells:
            raise ValueError(
                f"tile_mix makes {SLOTS * each} tiles, which do not fill the {cells} cells of board_size "
                f"{self.board_size}: give each animal 8 tiles on a board of 8, or 2 on a board of 4"
            )
        if self.tile_mix["advancement"] == 0:
            raise ValueError("tile_mix needs an advancement tile, since taking the last one ends the game")
        return self

    def __hash__(self) -> int:
        return hash(self.model_dump_json())  # a dict has no hash of its own
