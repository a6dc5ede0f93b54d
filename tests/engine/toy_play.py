"""Play the toy game through the engine alone."""

import numpy as np

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tests.toy_game import Toy

TOY = Toy()


def spec(policy, **parameters):
    if isinstance(policy, PolicySpec):
        return policy
    if isinstance(policy, str):
        return PolicySpec(policy, parameters)
    return PolicySpec(getattr(policy, "__name__", type(policy).__name__), parameters, instance=policy)


def play(policies, deals=range(20), *, game=TOY, seed=1, play=0, pin=None, stop=None, **settings):
    """`policies` is one for every seat, or a list with one a seat."""
    match = Match(game, game.setup(**settings), pin)
    specs = list(map(spec, policies)) if isinstance(policies, list) else [spec(policies)] * match.seats
    return Lineup(match, specs).play(seed, np.array(deals, int), np.full(len(deals), play), stop)


def games_of(played):
    """Each game's moves and row, as plain values to compare."""
    return [(played.moves_of(index).tolist(), repr(row)) for index, row in enumerate(played.rows)]
