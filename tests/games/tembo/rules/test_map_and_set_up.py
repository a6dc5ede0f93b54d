"""M1 to M6 and S1 to S5."""

import pytest

from tembo_sim.engine.contract.match import Match
from tests.games.tembo.rules.scenes import BUILD, TO_THE_LANDMARK, elephants, footprints, options, scene, singles
from tests.games.tembo.twins import NOTATION, TEMBO


def first_position(deal=0, **settings):
    return Match(TEMBO, TEMBO.setup(**settings)).deal(1, deal)


def test_m1_spaces_are_adjacent_by_side_or_corner_and_a_dot_is_no_space():
    game = scene("ooo/ooo/o.o").play(BUILD)
    assert singles(game, 4) == {"0,8", "2,8"}
    assert singles(game.play("place 4 0,8"), 5) == {"0,7", "1,7", "2,8"}


@pytest.mark.parametrize(
    ("turns", "takes", "others"), [(0, "1,1", "1,2"), (1, "1,2", "0,2"), (2, "0,2", "0,1"), (3, "0,1", "1,1")]
)
def test_m2_a_board_s_areas_turn_with_it(turns, takes, others):
    game = scene(bonuses="take all other", turns=turns, players=2)
    assert {move.split()[0] for move in options(game, "build 1") if move.endswith(" 1")} == {takes, others}
    assert elephants(game.play(f"build 1 {takes} N 1")) == [(15, 5), (8, 12)]


def test_m2_a_landmark_s_face_turns_with_its_board_and_a_bonus_area_has_no_spaces():
    assert singles(scene(landmark=".oo/.Lo/ooo", turns=3), 4) == {"2,8"}
    assert singles(scene(), 4) == set()


@pytest.mark.parametrize(
    ("drawing", "spot"),
    [
        ("DD/11/11/Ss", "1,9"),
        ("DD/11/11/sS", "4,9"),
        ("S11/s11/.DD", "2,1"),
        ("Ss/11/11/DD", "1,2"),
        ("11s/11S/DD.", "6,4"),
    ],
)
def test_m3_the_matriarch_starts_in_the_middle_of_the_side_that_faces_the_board(drawing, spot):
    game = scene(deck="M", journey={"map": drawing})
    assert spot in options(game.play(min(game.legal)), "matriarch")


def test_m3_she_cannot_go_back_to_the_start():
    game = scene(deck="MM").play(BUILD, "matriarch 1,8")
    assert options(game, "matriarch") == {"0,7", "1,7", "2,7", "0,8", "1,8", "2,8"}


def test_m4_the_destination_has_four_spaces_once_every_landmark_is_visited():
    game = scene(rested=20).play(*TO_THE_LANDMARK, "build 4 1,1 N", "place 5 2,3 3,3", "place 6 4,3 5,3")
    assert {cell for cell in singles(game, 100) if cell.endswith(",2")} == {"1,2", "2,2", "3,2", "4,2"}
    assert game.play("place 100 1,2 2,2").row is None


def test_m4_the_destination_has_no_spaces_before():
    game = scene(landmark="ooo/ooL/ooo").play(*TO_THE_LANDMARK)
    assert not any(cell.endswith(",2") for cell in singles(game, 4))
    assert "1,2" in singles(game.play("place 4 2,4"), 5)


@pytest.mark.parametrize(
    ("drawing", "lioness", "step"),
    [
        ("DD/11/11/Ss", [1, 1], [1, 2]),
        ("S11/s11/.DD", [2, 1], [1, 1]),
        ("Ss/11/11/DD", [1, 2], [0, 2]),
        ("11s/11S/DD.", [0, 0], [1, 0]),
    ],
)
def test_m5_the_compass_turns_with_the_start_board(drawing, lioness, step):
    game = scene(deck="LL", journey={"map": drawing, "lioness": lioness})
    assert game.play(min(game.legal)).state["lions"] == [[*step, True]]


@pytest.mark.parametrize(("facing", "spaces"), [("N", {"1,8", "2,8"}), ("E", {"0,8"}), ("S", set()), ("W", {"1,8"})])
def test_m6_a_face_turns_clockwise(facing, spaces):
    game = scene(".../oo./.oo", facing=[facing])
    assert singles(game.play(f"build 1 0,2 {facing}"), 4) == spaces


@pytest.mark.parametrize(
    ("facing", "cells"), [("N", "0,8 1,7 1,8"), ("E", "0,7 0,8 1,8"), ("S", "0,7 0,8 1,7"), ("W", "0,7 1,7 1,8")]
)
def test_m6_a_footprint_turns_clockwise(facing, cells):
    game = scene(cards={4: {"footprint": ".#/##"}}, facing=[facing]).play(f"build 1 0,2 {facing}")
    assert {found for found in footprints(game, 4) if "2," not in found} == {cells}


@pytest.mark.parametrize(("journey", "slots"), [("1", 6), ("A", 5)])
def test_s1_each_slot_has_a_different_board_turned_at_random(journey, slots):
    layouts = [NOTATION.deal_summary(first_position(deal, journey=journey))["boards"] for deal in range(10)]
    assert all(len(dict(layout)) == len(layout) == slots for layout in layouts)
    assert {turns for layout in layouts for _, turns in layout} == {0, 1, 2, 3}


def test_s1_a_layout_fixes_the_boards_and_nothing_else():
    layout = [["river", 1], ["snow", 0], ["rocks", 3], ["canyon", 0], ["meadow", 2], ["waterfall", 2]]
    free, fixed = (NOTATION.deal_summary(first_position(**settings)) for settings in ({}, {"layout": layout}))
    assert fixed == free | {"boards": layout}


@pytest.mark.parametrize(("players", "tired", "energy"), [(1, 23, 9), (2, 10, 9), (3, 8, 7), (4, 8, 6)])
def test_s2_s3_elephants_and_energy_go_by_the_player_count(players, tired, energy):
    position = first_position(players=players)
    state = NOTATION.state_summary(position)
    assert (state["rested"], state["tired"], state["energy"]) == ([3] * players, [tired] * players, energy)
    assert state["lions"] == [[5, 6, False], [5, 1, False]]
    assert NOTATION.deal_summary(position)["facing"] == ["N", "E", "S", "W"][:players]


def test_s3_energy_never_passes_12():
    game = scene(start_energy=11, support_tokens=2).play("token energy", "token energy")
    assert (game.state["energy"], game.state["tokens"]) == (12, 0)


def test_s4_the_first_player_keeps_the_boards_or_pays_to_turn_one():
    game = scene(reorient=True, turns=1, players=2, first=1)
    assert (game.position.seat, set(game.legal)) == (1, {"keep", "orient 1 0", "orient 1 2", "orient 1 3"})
    game.play("orient 1 3")
    assert (game.position.seat, game.state["energy"], singles(game, 14)) == (1, 7, {"0,8", "1,8", "2,8"})
    assert scene(reorient=True).play("keep").state["energy"] == 9


def test_s4_the_team_may_pay_its_last_energy():
    row = scene(reorient=True, start_energy=2).play("orient 1 1").row
    assert (row["outcome"], row["turns"], row["starved_by"]) == ("starved", 0, "reorienting")


def test_s4_comes_before_any_event():
    game = scene(reorient=True, tiles=["tire"])
    assert elephants(game) == [(10, 10)]
    assert elephants(game.play("keep")) == [(8, 12)]


@pytest.mark.parametrize(("players", "hand_size", "dealt"), [(1, None, 4), (3, None, 3), (4, 5, 3), (2, 6, 6)])
def test_s5_hands_are_starting_cards(players, hand_size, dealt):
    hands = NOTATION.deal_summary(first_position(players=players, hand_size=hand_size))["hands"]
    cards = {card for hand in hands for card in hand}
    assert [len(hand) for hand in hands] == [dealt] * players
    assert len(cards) == dealt * players and cards <= set(range(5, 17))


def test_s5_the_deck_is_support_cards_then_i_ii_and_iii():
    position = first_position(support=2)
    deck = NOTATION.deal_summary(position)["deck"]
    assert len(set(deck[:2]) & set(range(5))) == NOTATION.state_summary(position)["tokens"] == 2
    assert sorted(deck[2:19], key=str) == [*range(17, 27), *"LLLMMMM"]
    assert sorted(deck[19:36], key=str) == [*range(27, 38), *"LLLMMM"]
    assert sorted(deck[36:], key=str) == [*range(38, 50), *"LLLLMM"]


def test_s5_support_cards_and_tokens_can_be_set_apart():
    state = NOTATION.state_summary(first_position(support=2, support_cards=4, support_tokens=9))
    assert (state["deck"], state["tokens"]) == (52 + 4, 9)
