import copy

import numpy as np
import pytest
from polars.testing import assert_frame_equal

import tembo_sim
from tembo_sim import Batch, InputError
from tests.engine.plugins import bots
from tests.engine.toy_play import TOY

pytestmark = pytest.mark.bounds


def play_out(batch, choose=lambda moves: moves.best(moves.random)):
    while not batch.over.all():
        batch.step(choose(batch.legal_moves()))
    return batch.rows()


def test_it_plays_the_deals_that_simulate_plays():
    batch = Batch(TOY, 37, seed=5, head_start=1)
    rows = play_out(batch, bots.Vectorised().choose_batch).drop("game")
    assert_frame_equal(rows, tembo_sim.simulate(TOY, 37, seed=5, head_start=1).select(rows.columns), check_dtypes=False)
    assert batch.results().tolist() == [[won, won] for won in rows["won"]]


def test_reset_starts_from_any_deal_of_any_seed():
    whole, part = Batch(TOY, 10, seed=2), Batch(TOY, 4)
    play_out(part)
    part.reset(seed=2, first_deal=6)
    assert_frame_equal(play_out(part).drop("game"), play_out(whole)[6:].drop("game"))


def test_the_arrays_agree_with_the_move_objects():
    batch = Batch("tembo", 30, support=5, hand_size=6, players=2)
    moves = batch.legal_moves()
    assert len(moves.code) > 30 * 128, "more than the first buffer holds"
    for game in (0, 29, -1):
        objects, own = batch.moves(game), moves.game == game % 30
        assert [move.code for move in objects] == moves.code[own].tolist()
        assert [[getattr(move, name) for name in moves.feature_names] for move in objects] == moves.features[
            own
        ].tolist()


def test_finished_games_have_no_seat_or_moves_and_others_no_result():
    batch = Batch(TOY, 100)
    batch.step([1] * 100)
    moves, over = batch.legal_moves(), batch.over
    assert 0 < over.sum() < 100
    assert set(batch.seat[over]) == set(moves.best(moves.random)[over]) == {-1}
    assert np.array_equal(moves.count == 0, over)
    assert np.array_equal(np.isnan(batch.results()[:, 0]), ~over)
    assert batch.rows()["game"].to_list() == np.flatnonzero(over).tolist()
    assert batch.moves(int(over.argmax())) == []
    play_out(batch)
    batch.step(batch.legal_moves().best([]))


def test_a_copy_has_the_same_future_and_leaves_the_original():
    batch = Batch("tembo", 5)
    twin, before = copy.deepcopy(batch), batch.view(3)
    rows = play_out(twin)
    assert batch.view(3) == before
    assert_frame_equal(play_out(batch), rows)


def test_redealt_copies_look_alike_and_end_differently():
    batch = Batch(TOY, 5)
    same, redealt = batch.copy([3] * 40), batch.copy([3] * 40)
    redealt.redeal(1)
    assert all(redealt.view(game) == batch.view(3) for game in range(40))
    assert play_out(same, lambda moves: [1] * 40)["points"].n_unique() == 1
    assert play_out(redealt, lambda moves: [1] * 40)["points"].n_unique() > 10


def test_a_view_hides_what_its_seat_may_not_know():
    batch = Batch("tembo", table_talk=False)
    assert [hand[0].kind for hand in batch.view(0, seat=1).hands] == ["hidden", "savanna", "hidden"]


@pytest.mark.parametrize("codes", [[0, 0, 2], [0, 0, -1], [0, 0], [0.0, 0.0, 0.0], [0, 0, 2**32]])
def test_one_bad_code_plays_nothing(codes):
    batch = Batch(TOY, 3)
    with pytest.raises(InputError, match=r"game 2 |move code .* 3"):
        batch.step(codes)
    assert batch.legal_moves().position["turns"].tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Batch("tembo", 0), "games must be"),
        (lambda: Batch("temb"), "tembo"),
        (lambda: Batch("tembo", suport=1), "support"),
        (lambda: Batch("tembo").view(0, seat=3), "seat must be"),
        (lambda: Batch("tembo").reset(seed=-1), "seed must be"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(InputError, match=message):
        make()
