"""Positions from real games, and what the built-in policies make of them."""

import numpy as np

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.jit.memory import aligned_zeros
from tembo_sim.engine.lineup import Lineup
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.bots.skilled import FULL_SCORES, LIST_MOVES, WEIGH_MOVES, WORKSPACE, weigher_with
from tembo_sim.games.tembo.bots.weights import shipped_weights, weights_record
from tembo_sim.games.tembo.rules.state import MOVES

TEMBO = builtin_game("tembo")
VARIED = (
    {"journey": "1", "support": 3},
    {"journey": "10", "players": 1, "reorient": True, "support": 1},
    {"journey": "7", "players": 4, "events": True, "rough_cost": 3, "support": 5},
    {"journey": "A", "players": 2, "table_talk": False},
)


def lineup_of(policy, game=TEMBO, components=None, parameters=None, **settings):
    match = Match(game, game.setup(components, **settings))
    return match, Lineup(match, [PolicySpec(policy, parameters or {})] * match.seats)


def play(policy, games, game=TEMBO, components=None, parameters=None, seed=2026, **settings):
    match, lineup = lineup_of(policy, game, components, parameters, **settings)
    return match, lineup.play(seed, np.arange(games), np.zeros(games, int))


def positions(games=1, varied=VARIED, policy="skilled", mistakes=0.05):
    for settings in varied:
        match, played = play(policy, games, parameters={"version": 1, "mistakes": mistakes}, **settings)
        for deal in range(games):
            first = match.deal(2026, deal)
            yield from (each for each in [first, *first.after_each(played.moves_of(deal).tolist())] if not each.over)


def judged(position, workspace=None, version=2, detail=FULL_SCORES):
    """The workspace after a decision, and the move in each place of its shortlist."""
    workspace = aligned_zeros(1, WORKSPACE)[0] if workspace is None else workspace
    tables, view, moves = position.match.tables[0], position.observe(position.seat), np.zeros(1, MOVES)
    TEMBO.rules.legal(tables, view.state[0], moves[0])
    LIST_MOVES(tables, view.state[0], moves[0], workspace)
    weigher = weigher_with(weights_record(shipped_weights(version)))
    WEIGH_MOVES(tables, view.state[0], moves[0], weigher[0], workspace, detail)
    return workspace, moves["code"][0, workspace["shortlist"]["index"][: workspace["shortlist"]["count"]]].tolist()
