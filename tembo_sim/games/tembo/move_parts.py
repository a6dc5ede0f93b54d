"""A move's code taken apart, in the terms of a game record."""

from dataclasses import dataclass
from typing import Any

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import python_function
from tembo_sim.games.tembo.rules import moves as codes
from tembo_sim.games.tembo.rules.grid import FACINGS, coordinates
from tembo_sim.games.tembo.rules.state import OTHER, TAKE

KIND_NAMES = (
    *("build", "place", "matriarch", "step", "token place", "token energy", "token rest", "token rotate"),
    *("lifeline", "discard", "keep", "orient"),
)
_FIELDS = [
    python_function(part) for part in (codes.kind_of, codes.card_of, codes.where_of, codes.how_of, codes.seat_of)
]


@dataclass(frozen=True)
class MoveParts:
    """A move in the record's terms. What it does not have is None, or empty."""

    kind: str  # one of KIND_NAMES
    card: int | None = None  # its id
    cells: tuple[tuple[int, int], ...] = ()
    area: tuple[int, int] | None = None
    facing: str | None = None
    seat: int | None = None
    slot: int | None = None  # counted from 1
    turns: int | None = None

    def __str__(self) -> str:
        places = [f"{x},{y}" for x, y in ([self.area] if self.area else self.cells)]
        words = (self.kind, self.card, *places, self.facing, self.seat, self.slot, self.turns)
        return " ".join(str(word) for word in words if word is not None)


def area_place(tables: Any, area: int) -> tuple[int, int]:
    x, y = coordinates(tables["area_cell"][area])
    return x // 3, y // 3


def move_parts(position: Position, move: Move) -> MoveParts:
    tables = position.match.tables[0]
    kind, card, where, how, seat = (field(int(move)) for field in _FIELDS)
    name = KIND_NAMES[kind]
    if kind in (codes.MATRIARCH, codes.STEP, codes.TOKEN_PLACE):
        return MoveParts(name, cells=(coordinates(where),))
    if kind == codes.ORIENT:
        return MoveParts(name, slot=where + 1, turns=how)
    if kind not in (codes.BUILD, codes.PLACE, codes.DISCARD):
        return MoveParts(name)
    card_id = position.match.setup.components.cards[card].id
    if kind == codes.BUILD:
        chosen = seat if position.match.seats > 1 and position.state[0]["bonus"][where] in (OTHER, TAKE) else None
        return MoveParts(name, card_id, area=area_place(tables, where), facing=FACINGS[how], seat=chosen)
    if kind == codes.PLACE:
        shape = tables["cards"][card]["shape"][how]
        offsets = shape["offset"][: shape["size"]].tolist()
        return MoveParts(name, card_id, tuple(sorted(coordinates(where + offset) for offset in offsets)))
    return MoveParts(name, card_id)
