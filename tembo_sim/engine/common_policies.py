"""The policies that every game gets without writing any."""

from typing import TYPE_CHECKING

from tembo_sim.engine.policy import BuiltinPolicy, RandomPolicy
from tembo_sim.engine.search.policy import TreeSearch

if TYPE_CHECKING:
    from tembo_sim.engine.game import Game


def common_policies(game: "Game") -> dict[str, BuiltinPolicy]:
    return {"random": RandomPolicy(), "ismcts": TreeSearch()} if game.has_decisions else {"random": RandomPolicy()}
