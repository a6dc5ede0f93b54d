"""The compiled loop, and what the engine does for every policy."""

import threading

import numpy as np
import pytest

from tembo_sim.engine.contract.match import Match, Pin
from tembo_sim.engine.contract.play import StopFlag
from tembo_sim.engine.core.errors import InputError
from tests.engine.toy_play import TOY, games_of, play, spec
from tests.toy_game import GAMBLE, SAFE

pytestmark = pytest.mark.bounds


def record_of(deal):
    match = Match(TOY, TOY.setup())
    return TOY.notation.record(match, 1, deal, play("careful", [deal]).moves.tolist())


def test_a_game_depends_on_seed_deal_and_play_alone():
    together = games_of(play("random", range(31)))
    assert together == games_of(play("random", range(7))) + games_of(play("random", range(7, 31)))
    assert together != games_of(play("random", range(31), seed=2))
    assert together != games_of(play("random", range(31), play=1))


def test_plays_of_one_deal_differ_only_in_the_policy_s_chance():
    assert games_of(play("careful", play=0)) == games_of(play("careful", play=1))


def test_the_log_grows_to_hold_long_games():
    long = {"rounds": 1000, "goal": 1020}
    played = play("careful", range(30), **long)
    assert len(played.moves) > 4 * 96 * 40  # so the first log was doubled more than once
    assert np.diff([0, *played.move_ends]).tolist() == played.rows["turns"].tolist()
    assert games_of(played) == [games_of(play("careful", [deal], **long))[0] for deal in range(30)]


def test_a_flag_set_beforehand_plays_nothing():
    stop = StopFlag()
    stop.set()
    played = play("careful", stop=stop)
    assert (len(played.rows), len(played.moves)) == (0, 0)


def test_a_flag_set_from_another_thread_ends_play_with_whole_games():
    slow, stop = spec("ismcts", simulations=2000), StopFlag()
    play(slow, [0])
    threading.Timer(0.05, stop.set).start()
    played = play(slow, range(100_000), stop=stop)
    assert len(played.rows) < 100_000
    assert games_of(played)[:3] == games_of(play(slow, range(len(played.rows[:3]))))
    assert len(played.moves) == played.rows["turns"].sum()


@pytest.mark.parametrize("mistakes", [0, 0.3, 1])
def test_mistakes_are_that_share_of_random_moves(mistakes):
    # With no goal `careful` never gambles, so half of its mistakes show.
    moves = play(spec("careful", mistakes=mistakes), range(3000), goal=0).moves
    assert moves.mean() == pytest.approx(mistakes / 2, abs=0.012 if mistakes else 0)


def test_a_restriction_binds_its_own_seat_even_in_a_mistake():
    played = play([spec("random", never=["gamble"], mistakes=0.5), "random"], range(100))
    by_seat = [{move for moves, _ in games_of(played) for move in moves[seat::2]} for seat in (0, 1)]
    assert by_seat == [{SAFE}, {SAFE, GAMBLE}]


def test_an_unknown_restriction_names_the_nearest():
    with pytest.raises(InputError, match="Did you mean 'gamble'"):
        play(spec("random", never=["gambel"]))


def test_a_pin_starts_every_deal_from_the_record_s_position():
    moves, row = games_of(play("careful", [4]))[0]
    assert games_of(play("careful", pin=Pin(record_of(4), 3))) == [(moves[3:], row)] * 20


def test_a_reshuffled_pin_keeps_what_is_seen_and_redraws_the_rest():
    match = Match(TOY, TOY.setup(), Pin(record_of(4), 3, reshuffle=True))
    positions = [match.deal(1, deal) for deal in range(20)]
    assert len({position.observe(0).state.tobytes() for position in positions}) == 1
    assert len({position.state.tobytes() for position in positions}) == 20
    assert positions[0].state["turns"] == 3


def test_a_pin_beyond_the_record_is_refused():
    with pytest.raises(InputError, match="has only"):
        play("careful", pin=Pin(record_of(4), 99))


def test_a_position_refuses_an_illegal_move():
    with pytest.raises(InputError, match="not legal"):
        Match(TOY, TOY.setup()).deal(1, 0).apply(7)
