"""Plain, vectorised and compiled policies all behave as built-in ones do."""

import random

import numba
import numpy as np
import pytest
from pydantic import ValidationError

from tembo_sim.engine.contract.play import StopFlag
from tembo_sim.engine.lineup import check_policy, holds_gil
from tembo_sim.engine.plugins import python_loop
from tembo_sim.engine.plugins.arguments import reads_content
from tembo_sim.policykit import compiled_policy, next_below
from tests.engine.plugins import bots
from tests.engine.toy_play import TOY, games_of, play, spec
from tests.toy_game import GAMBLE, SAFE

pytestmark = pytest.mark.bounds

CAREFUL = [bots.plain, bots.Vectorised, bots.compiled]
CHANCY = [spec(bots.Moody), spec(bots.Moody()), spec(bots.VectorisedCoin), spec(bots.compiled, coin=True)]
each_kind = pytest.mark.parametrize("policy", CAREFUL, ids=["plain", "vectorised", "compiled"])


@each_kind
def test_it_plays_as_its_built_in_twin(policy):
    assert games_of(play(policy)) == games_of(play("careful"))


@each_kind
def test_parameters_reach_it(policy):
    assert set(play(spec(policy, goal=0)).moves) == {SAFE}
    assert set(play(spec(policy, goal=99)).moves) == {GAMBLE}


@each_kind
def test_an_unknown_or_ill_typed_parameter_is_refused(policy):
    for parameters in ({"gaol": 3}, {"goal": "high"}):
        with pytest.raises(ValidationError):
            check_policy(TOY, spec(policy, **parameters))


@each_kind
def test_restrictions_and_mistakes_apply(policy):
    assert set(play(spec(policy, never=["gamble"])).moves) == {SAFE}
    assert games_of(play(spec(policy, mistakes=1))) == games_of(play(spec("careful", mistakes=1)))
    assert play(spec(policy, goal=0, mistakes=0.4), range(150)).moves.mean() == pytest.approx(0.2, abs=0.04)


def test_every_kind_can_share_a_table_with_built_in_ones():
    mixed = play([bots.plain, "random", bots.Vectorised, bots.compiled], players=4)
    assert games_of(mixed) == games_of(play(["careful", "random", "careful", "careful"], players=4))


@pytest.mark.parametrize("policy", CHANCY, ids=["class", "object", "vectorised", "compiled"])
def test_chance_and_memory_do_not_depend_on_chunks(policy, monkeypatch):
    team = [policy, bots.VectorisedCoin]
    together = games_of(play(team, range(23)))
    monkeypatch.setattr(python_loop, "_VECTORISED_BATCH", 4)
    assert together == games_of(play(team, range(9))) + games_of(play(team, range(9, 23)))
    assert len({tuple(moves[::2]) for moves, _ in together}) > 5
    assert games_of(play(policy, range(5))) != games_of(play(policy, range(5), play=1))


def test_the_user_s_object_and_generators_are_left_as_they_were():
    bot = bots.Moody()
    before = bot.mood, random.getstate(), np.random.get_state()[1].tolist()
    play(bot, range(3))
    assert before == (bot.mood, random.getstate(), np.random.get_state()[1].tolist())


def test_a_compiled_policy_s_fields_are_a_memory_for_one_seat_in_one_game():
    played = play(spec(bots.compiled, goal=99, gambles_left=1))
    assert set(played.rows["gambles"][played.rows["turns"] == 8]) == {2}


def test_a_bare_numba_function_is_a_compiled_policy():
    last = numba.njit(lambda position, moves, me: len(moves) - 1)
    assert set(play(last).moves) == {GAMBLE}


@pytest.mark.parametrize(
    ("function", "reads"),
    [
        (lambda moves: 0, False),
        (lambda moves: len(moves) - 1, False),
        (lambda moves: moves[len(moves) - 1], True),
        (lambda moves: len(moves[moves.gamble > 0]), True),
        (lambda moves: len(moves.gamble), True),
        (lambda moves: sum(moves), True),
        (lambda moves, other: (other, moves), True),
        (lambda moves: lambda: moves[0], True),
        (lambda *moves: 0, True),
    ],
)
def test_only_a_length_is_known_not_to_need_features(function, reads):
    assert reads_content(function, 0) is reads


def test_a_compiled_policy_gets_the_features_that_it_reads():
    by_position = compiled_policy(lambda position, moves, me: int(position.points + bots.ROUNDS - position.turns < 20))
    by_move = compiled_policy(lambda position, moves, me: int(moves[1].gamble))
    assert games_of(play(by_position)) == games_of(play("careful"))
    assert set(play(by_move).moves) == {GAMBLE}


@pytest.mark.filterwarnings("error")
def test_a_compiled_policy_plays_alike_with_and_without_features_and_parameters():
    blind = compiled_policy(lambda position, moves, me: next_below(me, len(moves)))
    assert games_of(play(blind)) == games_of(play(spec(bots.compiled, coin=True)))


def test_a_plain_policy_can_ask_a_built_in_one():
    def follower(view, moves):
        return max(moves, key=lambda move: move.score_by("careful"))

    assert games_of(play(follower, range(5))) == games_of(play("careful", range(5)))


def test_long_games_outgrow_the_first_log():
    long = {"rounds": 300, "goal": 0}
    assert games_of(play(spec(bots.Vectorised, goal=-999), range(3), **long)) == games_of(
        play("careful", range(3), **long)
    )


def test_a_stop_keeps_the_finished_games():
    stop, first_moves = StopFlag(), []

    def stopper(view, moves):
        first_moves.append(view.turns == 0)
        if sum(first_moves) == 4:
            stop.set()
        return bots.plain(view, moves)

    assert games_of(play(stopper, stop=stop)) == games_of(play("careful", range(3)))


def test_only_python_needs_processes():
    assert [holds_gil(TOY, [spec("random"), spec(policy)]) for policy in CAREFUL] == [True, True, False]
