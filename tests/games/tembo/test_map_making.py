from random import Random

import numpy as np
import pytest

from tembo_sim.games.tembo.game import Tembo
from tembo_sim.games.tembo.map_making.changes import one_step_changes
from tembo_sim.games.tembo.map_making.distance import distance
from tembo_sim.games.tembo.map_making.features import features
from tembo_sim.games.tembo.map_making.generate import random_journey
from tembo_sim.games.tembo.setup.components import Journey, published_components
from tembo_sim.games.tembo.setup.journey import geometry
from tembo_sim.games.tembo.setup.map_checks import slot_count

JOURNEYS = published_components().journeys


def changes(name, sizes=range(2, 9)):
    return {change.words: change.map for change in one_step_changes(JOURNEYS[name], sizes)}


@pytest.mark.parametrize("boards", range(2, 9))
def test_random_journeys_are_seeded_varied_and_fit_the_rules(boards):
    journeys = [random_journey(JOURNEYS["12"], boards, Random(seed)) for seed in range(12)]
    assert journeys[0] == random_journey(JOURNEYS["12"], boards, Random(0))
    assert len(set(journeys)) == 12
    assert {(geometry(journey).fields["slots"], journey.stars) for journey in journeys} == {(boards, 0)}
    assert np.isfinite(list(map(features, journeys))).all()


def test_a_new_journey_keeps_all_that_is_not_its_layout():
    class Themed(Journey):
        theme: str

    like = Themed(**dict(JOURNEYS["A"]), theme="drought")
    made = [random_journey(like, 3, Random(1)), *(change.map for change in one_step_changes(like, range(4, 7)))]
    assert {(journey.theme, journey.lion) for journey in made} == {("drought", None)}


def test_a_board_moves_two_rows_down():
    moved = changes("12")["board 4 moves two rows down"]
    assert moved.map.split() == [".DD....", ".11....", ".1122..", "...2244", "...3344", "s663355", "S66..55"]
    assert (moved.lioness, moved.lion) == ((4, 5), (3, 3))


def test_the_lions_keep_their_areas_when_the_drawing_shifts():
    moved = changes("12")["the Destination goes to the left of board 1"]
    assert moved.map.split()[:2] == ["D11..44", "D112244"]
    assert (moved.lioness, moved.lion) == ((4, 4), (3, 2))


def test_further_pieces_are_moved_as_the_lions_are():
    journey = Journey(**dict(JOURNEYS["12"]) | {"starts": (("hyena", (5, 1)), ("calf", None))})
    found = {change.words: change.map.starts for change in one_step_changes(journey, range(6, 7))}
    assert found["board 4 moves two rows down with the hyena"] == (("hyena", (5, 3)), ("calf", None))
    assert found["the Destination goes to the left of board 1"][0] == ("hyena", (5, 0))


def test_a_board_takes_its_lion_and_its_end_board_along():
    moved = changes("1")["board 1 moves one column right with the Destination and the lion"]
    assert (moved.map.split()[:4], moved.lion) == ([".....DD", ".....11", ".....11", "....22."], (6, 1))


@pytest.mark.parametrize("name", ["5", "12", "A"])
def test_each_change_has_its_own_words_and_a_small_distance(name):
    journey, found = JOURNEYS[name], one_step_changes(JOURNEYS[name], range(2, 9))
    assert len({change.words for change in found}) == len({change.map for change in found}) == len(found) > 40
    assert all(change.map.model_copy(update={"stars": journey.stars}) != journey for change in found)
    assert max(distance(journey, change.map) for change in found) < 0.33
    assert slot_count(journey) + 1 in {slot_count(change.map) for change in found}


def test_boards_come_and_go_only_within_the_sizes():
    assert {slot_count(journey) for journey in changes("12", range(6, 7)).values()} == {6}
    assert changes("12")["board 4 is removed and board 6 takes its number"].map.split()[-1] == "S44..55"
    maker, fixed = Tembo.map_maker, [[name, 0] for name in list(published_components().boards)[:5]]
    assert (maker.sizes(Tembo().setup()), maker.sizes(Tembo().setup(journey="A", layout=fixed))) == (
        range(2, 7),
        range(5, 6),
    )


def test_a_journey_that_is_turned_or_mirrored_is_at_no_distance():
    journey = JOURNEYS["9"]
    rows = journey.map.split()
    swapped = {"map": "\n".join(map("".join, zip(*rows, strict=True)))}
    swapped |= {"lioness": journey.lioness[::-1], "lion": journey.lion[::-1]}
    assert distance(journey, journey.model_copy(update=swapped)) == 0
    assert distance(journey, JOURNEYS["4"]) == distance(JOURNEYS["4"], journey) > 0.3
