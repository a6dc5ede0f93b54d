"""T1 to T4, B1, K1 and D1 to D3."""

import pytest

from tests.games.tembo.rules.scenes import BUILD, TO_THE_LANDMARK, elephants, footprints, options, scene, singles

ALL_BUILT = (BUILD, "build 2 1,2 N", "build 3 1,1 N")


def test_t1_the_seats_take_turns_and_only_actions_count():
    game = scene(players=3, first=2, facing=["N"] * 3, support_tokens=1, deck="..", spare_cards=0)
    seats = [game.position.seat]
    for move in ("token rest", "build 21 0,2 N", "place 1 1,8"):
        seats.append(game.play(move).position.seat)
    assert seats == [2, 2, 0, 1]
    row = game.play("place 11 1,7").row
    assert (row["turns"], row["decisions"]) == (3, 4)


def test_t2_a_player_gains_or_loses_only_what_there_is():
    game = scene(players=2, elephants=4, rested=1, bonuses="all take all").play("build 1 0,2 N 1")
    assert elephants(game) == [(4, 0), (0, 4)]


def test_t3_a_card_lies_the_way_its_player_faces_unless_it_may_rotate():
    game = scene(cards={4: {"symbol": "rotate"}}, facing=["E"], support_tokens=1).play("build 1 0,2 E")
    assert (options(game, "build 5 1,2"), options(game, "build 4 1,2")) == ({"E"}, set("NESW"))
    assert footprints(game, 5) == {"0,7 0,8", "1,7 1,8", "2,7 2,8"}
    assert footprints(game, 4) == footprints(game, 5) | {"0,8 1,8", "1,8 2,8"}
    game.play("token rotate")
    assert (options(game, "build 5 1,2"), footprints(game, 5)) == (set("NESW"), footprints(game, 4))
    assert options(game.play("place 5 1,8"), "build 6 1,2") == {"E"}


def test_t4_only_a_blocked_player_discards_whatever_tokens_could_buy():
    game = scene(rested=0, support_tokens=1).play(*ALL_BUILT[:2])
    assert not options(game, "discard")
    assert options(game.play(ALL_BUILT[2]), "discard") == {"4", "5", "6", "100", "101", "102"}
    assert options(game.play("discard 4"), "discard") == {"5", "6", "100", "101", "102", "103"}
    assert not options(game.play("token rest"), "discard")


def test_t4_a_matriarch_card_is_always_an_action():
    game = scene(rested=0, deck="..M").play(*ALL_BUILT)
    assert {move.split()[0] for move in game.legal} == {"matriarch"}


def test_b1_a_card_goes_on_any_bonus_area_that_has_none_under_a_lion_too():
    game = scene()
    assert options(game, "build 1") == {"1,1 N", "0,2 N", "1,2 N"}
    assert options(game.play("build 1 1,1 N"), "build 2") == {"0,2 N", "1,2 N"}


@pytest.mark.parametrize(
    ("bonus", "chosen", "rested"),
    [("all", "", [12, 12, 12]), ("other", " 2", [10, 10, 14]), ("take", " 2", [15, 10, 8]), ("step", "", [13, 10, 10])],
)
def test_b1_each_bonus(bonus, chosen, rested):
    game = scene(players=3, bonuses=[bonus] * 3)
    assert options(game, "build 1 0,2") == ({"N 1", "N 2"} if chosen else {"N"})
    assert game.play(BUILD + chosen).state["rested"] == rested


@pytest.mark.parametrize("bonus", ["all", "other", "take", "step"])
def test_b1_solo_every_bonus_is_gain_4(bonus):
    game = scene(bonuses=[bonus] * 3, solo_gain=None).play(BUILD)
    assert elephants(game) == [(14, 6)] and not options(game, "step")


def test_b1_the_step_must_be_taken_on_the_new_card_too_and_ignores_rough_terrain():
    game = scene("ooo/ooo/.xo", players=2, bonuses="step step step").play(BUILD)
    assert set(game.legal) == {"step 1,8", "step 2,8"}
    assert (game.play("step 1,8").state["rested"], game.position.seat) == ([12, 10], 1)


def test_b1_an_impossible_step_is_no_decision():
    assert scene(players=2, bonuses="step step step").play("build 1 1,1 N").position.seat == 1


def test_k1_what_each_token_buys():
    game = scene("ooo/ooo/.x.", support_tokens=5).play(BUILD)
    assert options(game, "token") == {"energy", "rest", "rotate", "place 1,8"}
    assert game.play("token energy").state["energy"] == 10
    assert elephants(game.play("token rest")) == [(12, 8)]
    assert elephants(game.play("token place 1,8")) == [(11, 8)]
    assert "rotate" not in options(game.play("token rotate"), "token")
    assert "rotate" in options(game.play("place 4 1,7"), "token")
    assert not options(game.play("token rest"), "token")


def test_k1_no_token_is_spent_during_the_draw():
    assert not options(scene(support_tokens=1, deck="MM").play(BUILD, "place 4 1,8"), "token")


def test_k1_a_win_by_a_token_s_placement_is_followed_by_no_action():
    game = scene(support_tokens=2).play(*TO_THE_LANDMARK, "token place 2,2", "token place 3,2")
    assert (game.legal, game.row["outcome"], game.row["turns"], game.row["placements"]) == ({}, "won", 3, 2)


def test_d1_a_player_draws_up_to_the_hand_size_counting_a_matriarch_card():
    game = scene(deck="LM.")
    left = game.state["deck"]
    assert game.play(BUILD).state["deck"] == left - 2
    assert singles(game, 100) == set() and options(game, "matriarch")


def test_d1_each_card_is_resolved_before_the_next_is_drawn():
    game = scene(deck="MML").play(BUILD, "place 4 1,8")
    assert game.state["lions"] == [[1, 1, False]]
    assert game.play("matriarch 1,9").state["lions"] == [[1, 1, True]]


def test_d2_the_lioness_is_activated_before_the_lion():
    game = scene(deck=".L", journey={"lioness": [0, 2], "lion": [0, 2]}).play(BUILD, "place 4 1,8")
    assert game.state["lions"] == [[0, 2, False], [0, 2, True]]  # she chased, and left him nothing


def test_d2_two_lion_cards_in_a_row_activate_twice():
    assert scene(deck="LL").play(BUILD).state["lions"] == [[1, 2, True]]


def test_d3_a_double_costs_5_takes_both_cards_and_is_no_turn():
    game = scene(players=2, deck="M.M...", spare_cards=0).play(BUILD, "place 11 1,8", "place 4 1,7")
    assert (game.position.seat, {move.split()[0] for move in game.legal}) == (0, {"matriarch"})
    game.play("matriarch 1,6")
    assert (game.state["energy"], game.state["deck"], elephants(game)) == (4, 1, [(11, 9), (11, 9)])
    assert not options(game.play("place 12 1,7"), "matriarch")
    row = game.play("place 5 0,6").row
    assert (row["turns"], row["doubles"], row["matriarch_actions"]) == (5, 1, 0)


def test_d3_solo_the_lifeline_discards_the_new_card_once():
    game = scene(deck="MM.M").play(BUILD, "place 4 1,8", "lifeline")
    assert game.state["energy"] == 9 and options(game, "matriarch") and singles(game, 100)
    assert {move.split()[0] for move in game.play("place 5 1,7").legal} == {"matriarch"}
