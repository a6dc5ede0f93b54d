"""What the end of a game is worth to the learned policies."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembo.rules.supply import elephants_of

# *Thrift* is for a campaign, which carries energy and elephants into the next game. With it, any win pays this much,
# and the rest of the reward depends on how much of those is left.
_THRIFTY_WIN = 0.6
_ENERGY_SHARE, _AMPLE_ENERGY = 0.6, 10


@kernel
def reward_for_win(tables: Tables, state: State, thrift: bool) -> float:
    if not thrift:
        return 1.0
    elephants = 0
    for seat in range(tables.players):
        elephants += elephants_of(state, seat)
    energy, herd = min(1.0, state.energy / _AMPLE_ENERGY), elephants / (tables.players * tables.elephants)
    return _THRIFTY_WIN + (1 - _THRIFTY_WIN) * (_ENERGY_SHARE * energy + (1 - _ENERGY_SHARE) * herd)
