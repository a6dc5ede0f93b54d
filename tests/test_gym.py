import copy
import pickle
from contextlib import closing

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import tembo_sim
from tembo_sim.games import builtin_game, game_names
from tembo_sim.gym import GameEnv
from tests.engine.plugins import bots
from tests.engine.toy_play import TOY


def episode(env, act, **reset):
    observation, _ = env.reset(**reset)
    seats = set()
    while True:
        observation, reward, terminated, truncated, info = env.step(act(observation))
        assert observation in env.observation_space
        if terminated or truncated:
            return reward, truncated, info["row"], seats
        assert reward == 0
        seats.add(info["seat"])


def careful(observation):
    _, turns, points, *_ = observation["position"]
    return int(points + bots.ROUNDS - turns < 20)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "game",
    [TOY, *(name for name in game_names() if builtin_game(name).has_decisions)],
    ids=lambda game: getattr(game, "name", game),
)
def test_it_passes_gymnasium_s_checker(game):
    check_env(gymnasium.make("tembo_sim/Game-v0", game=game, others="random").unwrapped)


def test_episodes_are_the_deals_that_simulate_plays():
    env, expected = GameEnv(TOY), tembo_sim.simulate(TOY, 12, seed=9)
    ends = [episode(env, careful, seed=9 if deal == 0 else None) for deal in range(12)]
    assert [(reward, row["points"]) for reward, _, row, _ in ends] == expected.select("won", "points").rows()
    assert episode(env, careful, options={"deal": 4})[2] == ends[4][2]
    assert ends[0][3] == {0, 1}


def test_other_seats_can_be_a_user_s_policy():
    _, _, row, seats = episode(GameEnv(TOY, seat=1, others=bots.plain), careful, seed=9)
    assert seats == {1}
    assert row["points"] == tembo_sim.simulate(TOY, 1, seed=9)["points"][0]


def test_a_turn_cap_truncates():
    env = GameEnv("bumuntu", players=2, turn_cap=6)
    assert episode(env, lambda observation: 0, seed=1)[:2] == (0, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_more_moves_than_actions_are_sampled_and_reported():
    observation, info = GameEnv("tembo", max_moves=8).reset(seed=1)
    legal = tembo_sim.Batch("tembo", seed=1).legal_moves().code
    assert info["moves_left_out"] == len(legal) - 8
    assert np.isin(legal, observation["codes"]).sum() == 8


def test_a_game_without_decisions_is_refused():
    with pytest.raises(tembo_sim.InputError, match="no decisions"):
        GameEnv("tembisa-hunt")


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_environment_stacks_rows_that_have_null_columns(mode):
    def null_in_only_some(info):
        return any((mask != info["_row"]).any() for name, mask in info.get("row", {}).items() if name[0] == "_")

    with closing(gymnasium.make_vec("tembo_sim/Game-v0", 8, mode, game="tembo", max_moves=4)) as envs:
        envs.reset(seed=1)
        envs.action_space.seed(1)
        assert any(null_in_only_some(envs.step(envs.action_space.sample())[4]) for _ in range(600))


def test_a_null_column_still_reads_as_none():
    row = episode(GameEnv("bumuntu", players=2, turn_cap=6), lambda observation: 0, seed=1)[2]
    assert row["win_share_3"] is None
    with pytest.raises(KeyError):
        row["no such column"]


@pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_from_the_same_point_by_itself(duplicate):
    def finish(env):
        while not (step := env.step(1))[2]:
            pass
        return step[4]["row"], episode(env, careful)

    env = duplicate(GameEnv(TOY, seat=0, others=bots.Moody, rounds=12))
    env.reset(seed=3)
    env.step(0)
    twin = duplicate(env)
    assert finish(twin) == finish(env)
