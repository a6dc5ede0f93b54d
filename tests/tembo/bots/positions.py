"""Positions from real games, and what the built-in policies make of them."""

import numpy as np

from tembo_sim.engine.lineup import Lineup
from tembo_sim.engine.match import Match
from tembo_sim.engine.pointers import aligned_zeros
from tembo_sim.engine.policy import PolicySpec
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.bots.skilled import DESK, JUDGE_MOVES, judge_with
from tembo_sim.games.tembo.bots.weights import shipped_weights, weights_record
from tembo_sim.games.tembo.state import MOVES

TEMBO = builtin_game("tembo")
VARIED = (
    {"journey": "1", "support": 3},
    {"journey": "10", "players": 1, "reorient": True, "support": 1},
    {"journey": "7", "players": 4, "events": True, "rough_cost": 3, "support": 5},
    {"journey": "A", "players": 2, "table_talk": False},
)


def play(policy, games, game=TEMBO, components=None, parameters=None, seed=2026, **settings):
    match = Match(game, game.setup(components, **settings))
    lineup = Lineup(match, [PolicySpec(policy, parameters or {})] * match.seats)
    return match, lineup.play(seed, np.arange(games), np.zeros(games, int))


def positions(games=1):
    for settings in VARIED:
        match, played = play("skilled", games, parameters={"mistakes": 0.05}, **settings)
        for deal in range(games):
            first = match.deal(2026, deal)
            yield from (each for each in [first, *first.after_each(played.moves_of(deal).tolist())] if not each.over)


def judged(position, desk=None):
    """The desk after a decision, and the move in each place of its shortlist."""
    desk = aligned_zeros(1, DESK)[0] if desk is None else desk
    tables, view, moves = position.match.tables[0], position.observe(position.seat), np.zeros(1, MOVES)
    TEMBO.rules.legal(tables, view.state[0], moves[0])
    JUDGE_MOVES(judge_with(weights_record(shipped_weights()))[0], tables, view.state[0], moves[0], desk)
    return desk, moves["code"][0, desk["shortlist"]["index"][: desk["shortlist"]["count"]]].tolist()
