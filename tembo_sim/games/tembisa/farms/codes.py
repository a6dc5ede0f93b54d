"""A move's code is four hexadecimal digits: its kind, a seat, a farm's height and a card. Unused ones are 0."""

from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import kernel

DRAW, TAKE, END_PLAY, BUILD, LOCK, ATTACK, DEFEND, DISCARD = range(8)
MOVE_KINDS = ("draw", "take", "stop", "build", "lock", "attack", "defend", "discard")


@kernel
def make_move(kind: int, seat: int, height: int, card: int) -> Move:
    return kind << 12 | seat << 8 | height << 4 | card


@kernel
def move_parts(move: Move) -> tuple[int, int, int, int]:
    """The inverse of `make_move`."""
    return move >> 12, move >> 8 & 15, move >> 4 & 15, move & 15
