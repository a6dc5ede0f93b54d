"""What users' policies get from the built-in ones."""

import threading

import numpy as np
import pytest

import tembo_sim
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.play import StopFlag
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tests.games.tembo.bots.positions import TEMBO


def follower(view, moves):
    return max(moves, key=lambda move: move.score_by("skilled"))


def test_following_the_scores_plays_as_skilled_does():
    ours, theirs = (tembo_sim.simulate("tembo", games=3, policy=each, jobs=1) for each in (follower, "skilled"))
    assert ours.drop("policy").equals(theirs.drop("policy"))


@pytest.mark.parametrize("game", ["tembo", "tembo-campaign"])
def test_expert_advises_by_its_choice(game):
    scores = [move.score_by("expert", simulations=8) for move in tembo_sim.Batch(game, games=1).moves(0)]
    assert sorted(scores) == [0] * (len(scores) - 1) + [1]


def test_redealt_copies_make_their_own_random_choices():
    copies = tembo_sim.Batch("tembo", games=1).copy([0] * 40)
    copies.redeal(5)
    moves = copies.legal_moves()
    assert len(set(moves.best(moves.random))) > 10


def test_a_search_that_is_stopped_leaves_no_game():
    lineup = Lineup(Match(TEMBO, TEMBO.setup()), [PolicySpec("expert", {"simulations": 100_000, "horizon": 200})] * 3)
    lineup.compile()
    stop = StopFlag()
    threading.Timer(0.1, stop.set).start()
    assert len(lineup.play(1, np.zeros(1, int), np.zeros(1, int), stop).rows) == 0
