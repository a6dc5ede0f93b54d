"""A move as one integer. Results store these codes, so the layout is frozen.

    bits   0-11 where   12-14 how   15-16 seat   17-23 card   24-27 kind   28 the seat's third bit

`where` is a cell, but an area for BUILD and a slot for ORIENT. `how` is a facing or quarter turns. A PLACE names the
top left cell of its footprint's box and the first facing that gives that shape, or SINGLE. `card` indexes the
components' cards. For USE and DECLINE, `where` is the ability's number plus 32 times any card taken from another
player, and `how` is the predator or colour chosen.
"""

from tembo_sim.engine.jit.compiling import kernel

BUILD, PLACE, MATRIARCH, STEP, TOKEN_PLACE, TOKEN_ENERGY, TOKEN_REST, TOKEN_ROTATE = range(8)
LIFELINE, DISCARD, KEEP, ORIENT = range(8, 12)
USE, DECLINE = 13, 14  # the campaign has 12
SINGLE = 4


@kernel
def encode(kind: int, card: int, where: int, how: int, seat: int) -> int:
    return where | how << 12 | (seat & 3) << 15 | card << 17 | kind << 24 | seat >> 2 << 28


@kernel
def kind_of(move: int) -> int:
    return move >> 24 & 15


@kernel
def card_of(move: int) -> int:
    return move >> 17 & 127


@kernel
def seat_of(move: int) -> int:
    return move >> 15 & 3 | move >> 26 & 4


@kernel
def how_of(move: int) -> int:
    return move >> 12 & 7


@kernel
def where_of(move: int) -> int:
    return move & 4095


@kernel
def ability_of(move: int) -> int:
    return move & 31


@kernel
def their_card_of(move: int) -> int:
    return where_of(move) >> 5


@kernel
def without_place(move: int) -> int:
    """Its kind, card and facing alone."""
    return move & ~encode(0, 0, 4095, 0, 7)


@kernel
def differ_only_in_seat(move: int, other: int) -> bool:
    return (move ^ other) & ~encode(0, 0, 0, 0, 7) == 0
