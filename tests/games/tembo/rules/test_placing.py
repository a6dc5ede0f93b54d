"""P1 to P4 and A1."""

import pytest

from tests.games.tembo.rules.scenes import BUILD, TO_THE_LANDMARK, elephants, footprints, options, scene, singles


def test_p1_elephants_go_on_empty_spaces_beside_the_herd_lion_or_no_lion():
    game = scene(journey={"lioness": [0, 2]}).play(BUILD, "place 4 0,8 1,8")
    assert singles(game, 5) == {"0,7", "1,7", "2,7", "2,8"}
    assert footprints(game, 5) == {"0,7 1,7", "1,7 2,7"}
    assert elephants(game) == [(8, 10)]


def test_p1_a_second_placement_in_a_turn_touches_the_herd_as_the_first_left_it():
    assert singles(scene(support_tokens=1).play(BUILD, "token place 0,8"), 4) == {"0,7", "1,7", "1,8", "2,8"}


def test_p1_a_herd_that_a_lion_has_cut_in_two_grows_from_both_parts():
    game = scene(deck="..L", journey={"lioness": [0, 2]}).play(*TO_THE_LANDMARK)
    assert {"1,8", "1,6", "0,3"} <= singles(game, 4) and "1,7" not in singles(game, 4)


def test_p2_a_card_covers_its_whole_footprint_or_one_space():
    game = scene("oo./oo./ooo").play(BUILD)
    assert options(game, "place 2") == {"0,8", "1,8", "2,8", "0,6 0,7 0,8", "1,6 1,7 1,8"}


def test_p2_a_footprint_may_cross_areas():
    assert "2,8 3,8" in footprints(scene().play(BUILD, "build 2 1,2 N"), 4)


@pytest.mark.bounds
def test_p2_a_footprint_reaches_the_last_row_and_column_of_the_largest_map():
    drawing = ["." * 12] * 9 + ["." * 10 + "DD", "." * 9 + "s11", "." * 9 + "S11"]
    journey = {"map": drawing, "lioness": [10, 10]}
    game = scene(cards={4: {"footprint": "###"}, 5: {"footprint": "###/###/###"}}, journey=journey, rested=20)
    game.play("build 1 10,11 N", "build 2 11,11 N", "place 4 30,35 31,35 32,35")
    assert " ".join(f"{x},{y}" for x in (33, 34, 35) for y in (33, 34, 35)) in footprints(game, 5)
    assert "33,35 34,35" in footprints(game, 6)
    assert "35,33 35,34 35,35" in footprints(game.play("place 6 33,35 34,35"), 3)


@pytest.mark.bounds
def test_p2_a_footprint_reaches_the_first_row_and_column():
    game = scene(journey={"map": "11S/11s/DD.", "lioness": [0, 1]}, cards={4: {"footprint": "###"}})
    game.play("build 1 1,0 N", "place 4 3,0 4,0 5,0", "place 5 1,0 2,0")
    assert "0,0 0,1 0,2" in footprints(game, 2)


@pytest.mark.parametrize(
    ("symbol", "cells", "paid"), [("none", "0,8 1,8", 3), ("paw", "0,8 1,8", 2), ("none", "1,8", 2), ("paw", "1,8", 1)]
)
def test_p3_a_rough_space_takes_two_elephants_alone_too_and_one_with_a_paw(symbol, cells, paid):
    game = scene("ooo/ooo/oxo", cards={4: {"symbol": symbol}}).play(BUILD, f"place 4 {cells}")
    assert elephants(game) == [(10 - paid, 10)]


def test_p3_the_elephants_must_all_be_there_before_any_water_is_reached():
    game = scene("ooo/ooo/wxo", rested=2).play(BUILD)
    assert options(game, "place 4") == {"0,8", "1,8", "2,8"}
    assert singles(game.play("place 4 2,8"), 5) == {"0,8", "1,7", "2,7"}


def test_p4_both_water_spaces_of_a_footprint_pay():
    assert elephants(scene("ooo/ooo/wwo").play(BUILD, "place 4 0,8 1,8")) == [(14, 4)]


def test_p4_elephants_from_water_cannot_be_placed_until_the_next_turn():
    game = scene("ooo/ooo/wo.", rested=2, support_tokens=2).play(BUILD, "token place 0,8")
    assert elephants(game) == [(4, 15)]
    assert singles(game, 4) and not footprints(game, 4)
    assert footprints(game.play("place 4 1,8"), 5)


def test_p4_only_the_elephants_that_were_really_gained_are_held_back():
    game = scene("ooo/ooo/wo.", elephants=4, rested=3, support_tokens=1).play(BUILD, "token place 0,8")
    assert elephants(game) == [(3, 0)]
    assert footprints(game, 4) and not footprints(game, 2)


@pytest.mark.parametrize(("tree", "energy"), [("G", 11), ("R", 10), ("N", 10), ("B", 10)])
def test_p4_a_tree_is_eaten_when_its_second_space_is_covered(tree, energy):
    game = scene(f"ooo/ooo/{tree}{tree}o").play(BUILD)
    assert game.play("place 4 0,8").state["energy"] == 9
    assert game.play("place 5 1,8").state["energy"] == energy


def test_p4_a_tree_gives_nothing_while_its_standee_lies():
    game = scene("ooo/ooo/RRo", cards={2: {"face": "ooo/ooo/RRo"}}).play(BUILD, "build 2 1,2 N", "place 4 0,8 1,8")
    assert game.play("place 5 2,8", "place 6 3,8 4,8").state["energy"] == 10


def test_p4_halves_of_two_trees_are_no_tree():
    game = scene("ooo/ooR/ooR", cards={2: {"face": "ooo/Roo/Roo"}}).play(BUILD, "build 2 1,2 N", "place 4 2,8 3,8")
    assert game.state["energy"] == 9


def test_p4_a_landmark_needs_all_its_purple_spaces_covered_at_once_and_stays_visited():
    game = scene(landmark="ooo/oLL/ooo", deck="M..M", rested=20).play(*TO_THE_LANDMARK)
    assert game.play("matriarch 2,4").state["visited"] == 1
    game = scene(landmark="ooo/oLL/ooo", deck="M", rested=20).play(*TO_THE_LANDMARK, "matriarch 2,5", "place 4 2,4")
    assert game.state["visited"] == 0
    assert game.play("place 5 1,4").state["visited"] == 1


def test_p4_covering_both_purple_destination_spaces_wins_at_once():
    game = scene(deck="...", spare_cards=0).play(*TO_THE_LANDMARK, "place 4 2,2 3,2")
    assert (game.row["outcome"], game.row["won"], game.position.result(0)) == ("won", True, 1.0)


def test_a1_she_stays_or_moves_beside_any_of_the_herd():
    game = scene(".../.o./ooo", deck="M").play(BUILD, "place 4 0,8")
    assert options(game, "matriarch") == {"1,9", "1,8", "2,8", "1,7"}


def test_a1_she_moves_with_no_rested_elephant_onto_rough_terrain_too():
    game = scene("ooo/ooo/oxo", deck="M", rested=0).play(BUILD, "matriarch 1,8")
    assert elephants(game) == [(0, 20)] and game.state["energy"] == 7


def test_a1_elephants_return_tired_to_their_owners():
    game = scene("ooo/ooo/xoo", players=2, deck="M", all_gain=0).play(BUILD, "place 11 0,8", "matriarch 1,9")
    assert elephants(game) == [(10, 10), (8, 12)]
    assert singles(game, 12) == {"0,8", "1,8", "2,8"}


def test_a1_her_move_is_a_placement_and_comes_before_the_cost():
    game = scene("ooo/ooo/GGo", deck="M", start_energy=1).play(BUILD, "place 4 0,8", "matriarch 1,8")
    assert game.state["energy"] == 1


def test_a1_her_old_space_is_already_empty():
    game = scene("ooo/ooo/GGo", deck="MM").play(BUILD, "matriarch 0,8", "matriarch 1,8")
    assert game.state["energy"] == 5


def test_a1_staying_yields_nothing():
    game = scene("ooo/ooo/owo", deck="MM").play(BUILD)
    assert elephants(game.play("matriarch 1,8")) == [(13, 7)]
    assert elephants(game.play("matriarch 1,8")) == [(13, 7)]


def test_a1_the_standees_stand_up_again():
    game = scene("ooo/ooo/RRo", deck="M").play(BUILD, "place 4 0,8 1,8", "matriarch 1,9", "place 5 0,8 1,8")
    assert game.state["energy"] == 9 + 1 - 2 + 1


def test_a1_she_can_win_with_the_last_energy():
    game = scene(deck="M", start_energy=1).play(*TO_THE_LANDMARK, "place 4 2,2", "matriarch 3,2")
    assert (game.row["outcome"], game.row["energy_left"]) == ("won", 1)
