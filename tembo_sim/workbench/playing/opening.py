"""Where a new game in hand starts: at a deal, or at the position that the experiment pins."""

from contextlib import suppress
from typing import Any

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move


def _facts(position: Position) -> tuple[Any, ...]:
    return position.seat, position.legal_moves(), position.match.game.notation.state_summary(position)


def opening(match: Match, seed: int, deal: int) -> tuple[Position, tuple[Move, ...]]:
    """A first position and the pin's moves from it. They are read back from a record, as after a restart."""
    notation, unpinned = match.game.notation, Match(match.game, match.setup)
    record = notation.record(match, seed, deal, ())
    if not (match.pin and match.pin.reshuffle and "reshuffled" in record["deal"]):
        first = notation.first_position(unpinned, record["deal"])
        position, moves = first.copy(), []
        for entry in record["moves"]:
            moves.append(notation.find_move(position, str(entry["move"])))
            position.apply(moves[-1])
        return first, tuple(moves)
    # No deal is known to lead to the reshuffled position, so the game begins there, if a record can hold that.
    reshuffled = match.deal(seed, deal)
    with suppress(InputError):
        first = notation.first_position(unpinned, notation.deal_summary(reshuffled))
        if _facts(first) == _facts(reshuffled):
            return first, ()
    raise InputError(
        f"a game of {match.game.name} that is reshuffled part-way cannot be recorded. "
        "To play the pinned position by hand, take `reshuffle` out of the pin."
    )
