"""The dials that the engine gives to any policy that scores its moves, on the toy game."""

import numpy as np
import pytest

import tembo_sim
from tembo_sim import gamekit as kit
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tests.engine.toy_play import play
from tests.toy_game import GAMBLE, RULES, SAFE, Toy


@kit.kernel
def prefer_safety(tables, view, moves, player, out):
    out.score[SAFE], out.score[GAMBLE] = 3.0, 2.0
    if out.overlooked & 1:
        out.score[GAMBLE] = 4.0
    if out.overlooked & 2:
        out.score[GAMBLE] = -np.inf


SCORE = kit.score_entry(prefer_safety, RULES)


class Habits(kit.ScoringParameters):
    forgets_risk: float = kit.blind_spot("forgets the risk")
    timid: float = kit.blind_spot("never thinks of gambling")


class ByScore(kit.ScoringPolicy):
    summary = "plays safe"
    parameters_model = Habits
    score_range = 4.0

    def scorer(self, match, parameters, files):
        return kit.CompiledPolicy(SCORE)


class ByRank(ByScore):
    score_range = None


class Dialled(Toy):
    def own_policies(self):
        return {"careful": ByScore(), "by_rank": ByRank()}


GAME = Dialled()


def gambled(name, **dials):
    """The share of 4,000 decisions."""
    return play(PolicySpec(name, dials), range(4000), game=GAME, rounds=1).rows["gambles"].mean()


@pytest.mark.parametrize(
    ("name", "dials", "share"),
    [
        ("careful", {}, 0),
        ("careful", {"imprecision": 0.25}, 0),  # a point behind is just out of reach
        ("careful", {"imprecision": 0.5}, 1 / 17),
        ("careful", {"imprecision": 1}, 81 / 337),
        ("careful", {"forgets_risk": 0.3}, 0.3),
        ("careful", {"forgets_risk": 0.5, "timid": 0.2}, 0.4),
        ("careful", {"imprecision": 1, "timid": 1}, 0),
        ("careful", {"imprecision": 0.25, "mistakes": 0.2}, 0.1),
        ("by_rank", {}, 0),
        ("by_rank", {"imprecision": 0.125}, 1 / 17),
        ("by_rank", {"imprecision": 1, "timid": 1}, 0),
    ],
)
def test_each_dial_gives_the_share_of_moves_that_it_promises(name, dials, share):
    assert gambled(name, **dials) == pytest.approx(share, abs=3 * (share * (1 - share) / 4000) ** 0.5)


@pytest.mark.parametrize(("name", "imprecision"), [("careful", 0.5), ("by_rank", 0.125)])
def test_the_chances_worked_out_in_python_are_those_of_play(name, imprecision):
    policy, match = GAME.policy(name), Match(GAME, GAME.setup())
    view = match.deal(1, 0).observe(0).state
    scores = policy.scores_overlooking(match, Habits(), {}, view, [SAFE, GAMBLE], [0, 1, 2])
    assert policy.pick_chances(scores, imprecision)[:, GAMBLE] == pytest.approx([1 / 17, 16 / 17, 0])
    assert policy.pick_chances(scores, 0)[:, GAMBLE].tolist() == [0, 1, 0]


def test_a_blind_spot_is_a_dial_with_its_remark():
    assert list(ByScore().dials.items())[1:] == [
        ("forgets_risk", "forgets the risk"),
        ("timid", "never thinks of gambling"),
    ]


@pytest.mark.parametrize(
    ("game", "name", "other"), [("bumuntu", "greedy", "greedy"), ("tembisa-farms", "raider", "raider")]
)
def test_other_games_policies_lose_by_their_imprecision(game, name, other):
    lineup = [{"name": name, "imprecision": 1}, other]
    games = tembo_sim.simulate(game, games=150, policy=lineup, players=2, progress=False)
    weak_seat = games["play"] % 2
    weak = np.where(weak_seat == 0, games["win_share_0"], games["win_share_1"]).astype(float)
    assert np.nanmean(weak) < 0.42
