"""A move's code is three bytes: its kind, a cell, and a detail.

PLACE, STEP     the cell
FEED            the cell to walk to; the pawn's own to stay
ANIMAL          the mover's last cell; the detail is 1 + the seat that a Lion pulls or the cell that a Crocodile
                sends a pawn to, and otherwise 0
SHIFT           the tile's cell; the detail is 1 + its new cell
SWAP            no cell; the detail is the upper slot, counted from 1
"""

from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import kernel

PLACE, FEED, STEP, ANIMAL, PASS, SHIFT, SWAP, DECLINE = range(8)
MOVE_KINDS = ("place", "walk", "step", "animal", "pass", "shift", "swap", "decline")


@kernel
def make_move(kind: int, cell: int, detail: int) -> Move:
    return kind << 16 | cell << 8 | detail


@kernel
def move_parts(move: Move) -> tuple[int, int, int]:
    """The inverse of `make_move`."""
    return move >> 16, move >> 8 & 255, move & 255
