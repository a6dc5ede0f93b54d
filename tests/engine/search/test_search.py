import hashlib

import numpy as np
import pytest

import tembo_sim
from tembo_sim.engine.contract.game import as_game
from tembo_sim.engine.contract.match import Match
from tembo_sim.games import builtin_game
from tests.analysis.kuhn import Kuhn
from tests.engine.toy_play import play, spec
from tests.toy_game import GAMBLE, SAFE

BUMUNTU = builtin_game("bumuntu")


@pytest.mark.bounds
def test_it_takes_a_sure_win_and_otherwise_its_only_chance():
    last_turn = {"rounds": 1, "goal": 6}
    safe_is_enough = play(spec("random", never=["gamble"]), range(60), **last_turn).rows["won"]
    assert 0 < safe_is_enough.sum() < 60
    assert play("ismcts", range(60), **last_turn).moves.tolist() == np.where(safe_is_enough, SAFE, GAMBLE).tolist()


def test_more_simulations_win_more():
    random, few, many = (
        play(policy, range(500)).rows["won"].mean()
        for policy in ("random", spec("ismcts", simulations=8), spec("ismcts", simulations=200))
    )
    assert random + 0.05 < few < many - 0.05


def test_it_beats_greedy_at_two_player_bumuntu_on_a_small_budget():
    search = {"name": "ismcts", "simulations": 60}
    games = tembo_sim.simulate("bumuntu", 6, policy=[search, "greedy"], players=2, jobs=1)
    shares = [row[f"win_share_{int(row['policy_0'] == 'greedy')}"] for row in games.iter_rows(named=True)]
    assert np.mean(shares) >= 0.7


@pytest.mark.bounds
def test_it_keeps_its_restrictions():
    assert set(play(spec("ismcts", never=["gamble"])).moves) == {SAFE}
    fasting = spec("ismcts", simulations=10, rounds=1, never=["food"])
    spent = play([fasting, "random"], range(3), game=BUMUNTU, players=2, turn_cap=60).rows["food_spent"]
    assert spent[:, 0].sum() == 0 < spent[:, 1].sum()


def test_a_search_cannot_be_its_own_rollout_policy():
    with pytest.raises(tembo_sim.InputError, match="too slow for rollouts"):
        play(spec("ismcts", rollouts="ismcts"))


@pytest.mark.bounds
@pytest.mark.digest
def test_it_chooses_the_same_moves_on_every_cpu():
    to_the_end = play(spec("ismcts", simulations=50), range(20))
    by_score = play(spec("ismcts", simulations=40, rounds=2), [0], game=BUMUNTU, players=3, turn_cap=30)
    assert hashlib.sha256(to_the_end.moves.tobytes() + by_score.moves.tobytes()).hexdigest()[:16] == "9eeb5e00f3d7d480"


def test_the_search_plays_for_the_score_that_the_game_declares():
    """With the lowest card, folding to a bet and calling it both lose the pot, but calling costs twice as much."""
    game, always_bets = as_game(Kuhn), lambda view, moves: moves[1]
    played = play([always_bets, "ismcts"], range(60), game=game)
    assert set(played.rows["score"][:, 1].tolist()) >= {-1, 2}
    match = Match(game, game.setup())
    lowest = [deal for deal in range(60) if match.deal(1, deal).state["hands"][0, 1, 0] == 0]
    assert len(lowest) > 10 and set(played.rows["score"][lowest, 1].tolist()) == {-1}
