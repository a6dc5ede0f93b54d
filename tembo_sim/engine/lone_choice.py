"""One decision by a compiled policy outside any game, so with an empty memory."""

from collections.abc import Sequence

import numpy as np

from tembo_sim.engine.compiling import Entry, Record, kernel
from tembo_sim.engine.match import Position
from tembo_sim.engine.play import Players, Seated
from tembo_sim.engine.player import PLAYER
from tembo_sim.engine.pointers import Address, address, call_int
from tembo_sim.engine.rules import Move


@kernel
def _choose(player: Record, tables: Address, view: Address, moves: Address) -> int:
    return call_int(player.choose, (tables, view, moves, player))


_CHOOSE = Entry(_choose, int, PLAYER, int, int, int)


def lone_choice(seated: Seated, seen: Position, codes: Sequence[Move] | np.ndarray, key: int) -> int:
    """The index in `codes` that the policy picks for the seat to move, with its generator started from `key`."""
    match = seen.match
    players = Players(match, [seated] * match.seats)
    player = players.records[seen.seat]
    player["rng"] = key
    moves = np.empty(1, match.game.rules.moves_dtype)
    moves["count"], moves["code"][0, : len(codes)] = len(codes), codes
    return _CHOOSE(player, address(match.tables), address(seen.state), address(moves))
