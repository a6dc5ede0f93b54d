"""The levels of play of a game: its own ladder or, if it has none, one made from an experiment's policies."""

from collections.abc import Iterable

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.lookahead_policy import base_of
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import holds_gil, is_users
from tembo_sim.experiment.reading.policies import read_policy


def ladder_of(game: Game, playing: Iterable[PolicySpec] = ()) -> list[PolicySpec]:
    """Weakest first: `random`, the first bot that is playing and does not search, and `lookahead` on that.

    If there is no such bot, the one that `lookahead` builds on by default stands in, which is usually `learned`.
    """
    if game.ladder != Game.ladder:
        return [read_policy(game, rung)[0] for rung in game.ladder]
    # A Python object that a stored run played with is no longer there.
    specs = [spec for spec in playing if is_users(spec.innermost) or spec.innermost.name in game.policies]
    bots = (spec.innermost for spec in specs if not game.insight.is_slow(game, spec.innermost))
    own = next((bot for bot in bots if bot.name != "random"), None)
    usual = base_of(game, searcher := PolicySpec("lookahead"))
    own = own or usual
    searcher = searcher if own == usual else PolicySpec("lookahead", {"base": own.label}, base=own)
    searcher = next((spec for spec in specs if spec.name == "lookahead" and base_of(game, spec) == own), searcher)
    return [PolicySpec("random"), *[own] * (own.name != "random"), *[searcher] * (not holds_gil(game, [own]))]
