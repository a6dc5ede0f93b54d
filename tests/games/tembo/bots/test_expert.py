"""The rehearsal between `expert`'s two heats."""

from functools import cache

import numpy as np
import pytest

from tembo_sim.engine.conformance.games import secrets_change_no_move
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.jit.memory import address, aligned_zeros
from tembo_sim.games.tembo.bots.policies import POLICIES, ExpertParameters
from tembo_sim.games.tembo.bots.search.expert import SEARCH_WORKSPACE, plan_search
from tembo_sim.games.tembo.bots.search.move_cache import USUAL_MOVE
from tembo_sim.games.tembo.rules.state import MOVES
from tests.engine.conformance.rearranging import rearranged
from tests.games.tembo.bots.positions import TEMBO, play

REHEARSING = {"simulations": 400, "horizon": 5}


@cache
def some_positions(table_talk=True):
    match, played = play("skilled", 1, journey="11", table_talk=table_talk)
    return [each.copy() for each in match.deal(2026, 0).after_each(played.moves.tolist())][:24:2]


def searched(position, work=None):
    """The choice, and the cached moves that led to it."""
    policy = POLICIES["expert"].build(position.match, ExpertParameters(**REHEARSING), {})
    work, player, moves = (
        aligned_zeros(1, SEARCH_WORKSPACE) if work is None else work,
        np.zeros(1, PLAYER),
        np.zeros(1, MOVES),
    )
    player["parameters"], player["scratch"] = address(policy.parameters), address(work)
    tables, view = position.match.tables[0], position.observe(position.seat).state[0]
    TEMBO.rules.legal(tables, view, moves[0])
    choice, cached = policy.choose(tables, view, moves[0], player[0]), work["box"]["cache"][0]
    return choice, cached["known"]["move"][: cached["count"]].tolist()


@pytest.mark.parametrize("simulations", [1, 16, 399, 400, 601, 100_000])
def test_the_heats_and_the_rehearsal_share_the_whole_budget(simulations):
    search = plan_search(simulations, 10, 10)[0]
    shares = search["first"]["simulations"], search["rehearsal_simulations"], search["final"]["simulations"]
    assert sum(shares) == simulations
    assert all(shares) == (simulations >= 400)


def test_a_rehearsal_finds_better_moves_but_not_for_hidden_hands():
    cached = [move for position in some_positions() for move in searched(position)[1]]
    assert 0 < cached.count(USUAL_MOVE) < len(cached)
    assert not any(searched(position)[1] for position in some_positions(table_talk=False)[:4])


def test_no_cached_move_outlives_its_decision():
    used = aligned_zeros(1, SEARCH_WORKSPACE)
    for position in some_positions()[::-2]:
        assert searched(position, used) == searched(position)


def test_a_rehearsal_sees_no_secret():
    for position in some_positions()[::2]:
        secrets_change_no_move(position, PolicySpec("expert", REHEARSING), 2, rearranged)
