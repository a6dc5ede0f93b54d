"""L1 to L3 and E1."""

import pytest

from tests.games.tembo.rules.scenes import BUILD, TO_THE_LANDMARK, elephants, scene

BESIDE_THE_START = {"lioness": [0, 2]}
BOTH_BESIDE_THE_START = {"lioness": [0, 2], "lion": [0, 2]}
HORSESHOE = "112233/112233/44..55/44..55/Ss..DD"
RING = "..DD../..11../221133/22..33/44..55/446655/..66../..Ss.."


def test_l1_a_lying_lion_stands_and_a_standing_one_moves():
    game = scene(deck="L.L").play(BUILD)
    assert game.state["lions"] == [[1, 1, True]]
    assert game.play("build 2 1,2 N").state["lions"] == [[1, 2, True]]


@pytest.mark.parametrize(("chases", "tired"), [(True, 10), (False, 12)])
def test_l1_a_lion_that_stands_up_among_elephants_chases(chases, tired):
    game = scene(deck="ML", journey=BESIDE_THE_START, chase_on_standing=chases).play(BUILD, "place 4 0,8 1,8")
    assert game.state["lions"] == [[0, 2, not chases]]
    assert elephants(game.play("matriarch 1,9")) == [(8, tired)]


def test_l2_a_lion_stays_with_the_herd():
    game = scene(deck="L..L", journey=BESIDE_THE_START).play(BUILD, "place 2 1,8 1,7 1,6")
    assert game.play("place 3 1,5 1,4 1,3").state["lions"] == [[0, 2, False]]


def test_l2_a_lion_never_enters_the_start_board():
    assert scene(deck="LLLLL").play(BUILD).state["lions"] == [[0, 2, True]]


def test_l2_a_lion_makes_for_the_nearest_piece():
    game = scene(deck="..LL", journey={"lioness": [1, 1]}).play(*TO_THE_LANDMARK)
    assert game.state["lions"] == [[0, 1, False]]  # compass 4, though 3 leads to the others


def test_l2_a_lion_goes_round_a_gap_even_if_that_starts_by_going_away():
    game = scene(deck="LL", journey={"map": HORSESHOE, "lioness": [4, 3]})
    assert game.play(min(game.legal)).state["lions"] == [[4, 2, True]]


@pytest.mark.parametrize(("lioness", "step"), [([2, 2], [1, 2]), ([3, 2], [4, 2])])
def test_l2_distances_are_not_measured_across_a_gap(lioness, step):
    game = scene(deck="LL", journey={"map": RING, "lioness": lioness})
    assert game.play(min(game.legal)).state["lions"] == [[*step, True]]


def test_l2_a_piece_on_the_destination_is_one_step_beyond_the_area_that_its_half_faces():
    game = scene(deck="M....LLLL", journey={"lioness": [0, 2]}).play(*TO_THE_LANDMARK, "build 4 1,1 N")
    assert game.play("place 5 2,3 3,3", "matriarch 4,2").state["lions"] == [[1, 1, True]]


def test_l3_every_elephant_in_the_area_leaves_the_game_for_good():
    game = scene("ooo/ooo/oxo", deck="M.L", journey=BESIDE_THE_START).play(*TO_THE_LANDMARK)
    assert game.state["lions"] == [[0, 2, False]]
    assert elephants(game.play("matriarch 1,9")) == [(3, 13)]  # four are gone, and the landmark's three came back


def test_l3_with_the_matriarch_each_player_removes_a_rested_elephant_or_else_a_tired_one():
    game = scene(players=2, rested=1, all_gain=0, deck="M.L", journey=BESIDE_THE_START)
    game.play(BUILD, "place 11 0,8", "matriarch 1,8")
    assert (elephants(game), game.state["lions"]) == ([(0, 19), (0, 19)], [[0, 2, False]])


def test_l3_a_lion_that_takes_nothing_stays_standing():
    game = scene(deck="ML", journey=BESIDE_THE_START, lion_toll=0).play(BUILD, "matriarch 1,8")
    assert (elephants(game), game.state["lions"]) == ([(10, 10)], [[0, 2, True]])


@pytest.mark.parametrize(
    ("moves", "cause"), [((BUILD, "matriarch 1,9"), "matriarch"), ((BUILD, "place 4 1,8", "matriarch 1,9"), "double")]
)
def test_e1_starved_at_no_energy_or_less(moves, cause):
    game = scene(deck="MM", start_energy=2).play(*moves)
    assert (game.row["outcome"], game.row["starved_by"], game.position.result(0)) == ("starved", cause, 0.0)


def test_e1_out_of_cards_only_when_one_must_be_drawn():
    game = scene(spare_cards=1).play(BUILD)
    assert (game.state["deck"], game.row) == (0, None)
    assert game.play("place 4 1,8").row["outcome"] == "out_of_cards"


def test_e1_caught_by_walking_into_both_lions_lying_too():
    game = scene(deck="M", journey=BOTH_BESIDE_THE_START, start_energy=1).play(BUILD, "matriarch 1,8")
    assert (game.row["outcome"], game.row["energy_left"]) == ("caught", 1)


@pytest.mark.parametrize("chase_on_standing", [True, False])
def test_e1_without_that_ruling_she_is_caught_at_the_next_activation_before_any_chase(chase_on_standing):
    rulings = {"caught_on_entry": False, "chase_on_standing": chase_on_standing}
    game = scene(deck="M.L", journey=BOTH_BESIDE_THE_START, **rulings).play(BUILD, "matriarch 1,8")
    assert game.row is None
    assert (game.play("place 4 1,7").row["outcome"], game.row["lost_to_lions"]) == ("caught", 0)


def test_e1_caught_when_the_second_lion_arrives():
    game = scene(deck="ML.L", journey={"lioness": [0, 2], "lion": [1, 2]}).play(BUILD, "matriarch 1,8")
    assert game.state["lions"] == [[0, 2, False], [1, 2, True]]
    assert game.play("build 2 1,1 N").row["outcome"] == "caught"


def test_e1_one_lion_never_catches_her():
    assert scene(deck="MLLL", journey=BESIDE_THE_START).play(BUILD, "matriarch 1,8").row is None


def test_e1_wiped_out_when_one_player_has_no_elephant_anywhere():
    game = scene(players=2, elephants=3, rested=3, deck="..L", journey=BESIDE_THE_START)
    game.play(BUILD, "build 11 1,1 E", "place 2 1,8 1,7 1,6")
    assert (game.row["outcome"], game.row["elephants_left"]) == ("wiped_out", 3)


def test_e1_an_elephant_on_the_map_keeps_a_player_in():
    game = scene(elephants=4, rested=4, deck="..L", journey=BESIDE_THE_START)
    assert elephants(game.play(*TO_THE_LANDMARK[:2], "place 4 1,5")) == [(0, 0)] and game.row is None
