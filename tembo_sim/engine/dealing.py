"""The first positions of many deals at once, so that what a deal randomised need not be stored."""

import numpy as np

from tembo_sim.engine.compiling import Entry, Record, kernel
from tembo_sim.engine.loop import OPENING, open_game
from tembo_sim.engine.match import Match
from tembo_sim.engine.pointers import Address, address, aligned_zeros, record_at, record_dtype
from tembo_sim.engine.rules import BOUND_RULES

_DEAL = record_dtype(("number", "i8"))


@kernel
def _open_games(
    rules: Record, opening: Record, seed: int, deals: Address, count: int, states: Address, view: Address
) -> None:
    for index in range(count):
        deal = record_at(_DEAL, deals + 8 * index).number
        open_game(rules, opening, seed, deal, states + index * rules.state_size, view)


_OPEN_GAMES = Entry(_open_games, None, BOUND_RULES, OPENING, int, int, int, int, int)


def first_states(match: Match, seed: int, deals: np.ndarray) -> np.ndarray:
    """One state record for each deal."""
    numbers = np.ascontiguousarray(deals, np.int64)
    states, view = aligned_zeros(len(numbers), match.game.rules.state_dtype), match.blank()
    _OPEN_GAMES(
        match.bound_rules[0],
        match.opening[0],
        seed,
        address(numbers),
        len(numbers),
        address(states),
        address(view.state),
    )
    return states
