"""The mechanics of experiments/mechanics, each in a position that is worked out by hand."""

import pytest

from tembo_sim.engine.contract.match import Match
from tests.games.tembo.random_setups import edited
from tests.games.tembo.rules.scenes import BUILD, TO_THE_LANDMARK, elephants, options, scene, singles
from tests.games.tembo.twins import NOTATION, TEMBO, Twins


def role(effect):
    return {"roles": {"guide": {"seats": [0], "rules": [{"effect": effect}]}}}


def hands(game):
    return [sorted(player.hand, key=str) for player in game.model.players]


def test_r8_one_player_ignores_rough_terrain():
    game = scene("xxx/xxx/xxx", players=2, all_gain=0, expansion=role("ignore_rough")).play(BUILD)
    assert game.play("place 11 1,8", "place 2 1,7").state["rested"] == [9, 8]


def test_r4_one_player_is_dealt_four_cards_and_draws_up_to_four():
    usual, elder = (Match(TEMBO, TEMBO.setup(edited(edits))).deal(1, 0) for edits in ({}, role("hand_size = 4")))
    before, after = (NOTATION.deal_summary(first)["hands"] for first in (usual, elder))
    assert (len(after[0]), set(before[0]) < set(after[0]), after[1:]) == (4, True, before[1:])
    game = Twins.beside(elder)
    for _ in range(3):
        game.play(min(move for move in game.legal if move.startswith("build")))
        while "build" not in min(game.legal):
            game.play(min(game.legal))
    assert list(map(len, hands(game))) == [4, 3, 3]


def test_r8_a_river_is_impassable_and_a_salt_lick_gives_energy():
    terrains = {
        "river": {"mark": "~", "cost": "impassable"},
        "salt": {"mark": "s", "rules": [{"effect": "gain_energy"}]},
    }
    game = scene("ooo/ooo/ss~", deck="M", expansion={"terrains": terrains}).play(BUILD)
    assert (singles(game, 4), options(game, "matriarch")) == ({"0,8", "1,8"}, {"0,8", "1,8", "1,9"})
    assert game.play("place 4 0,8 1,8").state["energy"] == 11


def test_r8_a_symbol_lays_the_nearest_lion_down():
    trumpet = {"symbols": {"trumpet": {"rules": [{"effect": "calm nearest"}]}}}
    game = scene(deck="L", journey={"lion": [1, 2]}, cards={4: {"symbol": "trumpet"}}, expansion=trumpet).play(BUILD)
    assert game.play("place 5 1,8").state["lions"] == [[1, 1, True], [1, 2, True]]
    assert game.play("place 4 0,8").state["lions"] == [[1, 1, True], [1, 2, False]]


def test_r8_a_third_predator_hunts_after_the_lions():
    hyena = {"predators": {"hyena": {"start": "destination"}}}
    game = scene(deck="L.L", journey={"lion": [1, 1]}, expansion=hyena).play(BUILD)
    assert game.state["lions"] == [[1, 1, True], [1, 1, True], [0, 1, True]]
    assert game.play("place 4 0,8 1,8").state["lions"] == [[1, 2, True], [1, 2, True], [0, 2, False]]
    assert elephants(game) == [(8, 10)]


@pytest.mark.parametrize(("before", "after"), [(3, 5), (4, 5)])
def test_r4_while_energy_is_3_or_less_trees_give_1_more(before, after):
    game = scene("ooo/ooo/RRo", start_energy=before, house_rules=[{"if": "energy <= 3", "effect": "tree_energy + 1"}])
    assert game.play(BUILD, "place 4 0,8 1,8").state["energy"] == after


@pytest.mark.parametrize(("needed", "is_open"), [(1, True), (2, False)])
def test_r4_some_of_the_landmarks_open_the_destination(needed, is_open):
    journey = {"map": "DD../1122/1122/Ss.."}
    game = scene(journey=journey, house_rules=[{"effect": f"landmarks_needed = {needed}"}]).play(*TO_THE_LANDMARK)
    assert ("2,2" in singles(game, 4)) == is_open


def test_r8_a_fifth_player_can_be_chosen_and_takes_a_turn():
    game = scene(players=5, bonuses="other other other", first=3, rested=0)
    assert options(game, "build 31 0,2 W") == {"0", "1", "2", "4"}
    assert (game.play("build 31 0,2 W 4").state["rested"], game.position.seat) == ([0, 0, 0, 0, 4], 4)
    assert (game.play("place 41 0,8 1,8").state["rested"], game.position.seat) == ([0, 0, 0, 0, 2], 0)


def test_r5_a_token_lays_a_lion_down():
    scare = {"name": "scare", "ability": "free", "pay": "token", "effect": "calm chosen"}
    game = scene(deck="L", journey={"lion": [1, 2]}, support_tokens=1, house_rules=[scare]).play(BUILD)
    assert options(game, "use scare") == {"predator lioness", "predator lion"}
    assert game.play("use scare predator lion").state["lions"] == [[1, 1, True], [1, 2, False]]
    assert (game.state["tokens"], options(game, "use"), game.model.turns) == (0, set(), 1)


def test_r5_once_a_game_each_player_redraws():
    redraw = {"name": "fresh", "ability": "free", "uses": 1, "per": "player", "effect": "redraw"}
    game = scene(players=2, hand_size=2, deck=".L.", house_rules=[redraw]).play("use fresh")
    assert (hands(game)[0], game.state["lions"], options(game, "use")) == ([100, 101], [[1, 1, True]], set())
    assert options(game.play("build 100 0,2 N"), "use") == {"fresh"}


def test_r2_in_deck_iii_water_gives_1():
    late = {number: {"deck": "III"} for number in range(102, 112)} | {1: {"face": "ooo/ooo/wwo"}}
    game = scene(cards=late, house_rules=[{"if": "deck = III", "effect": "water_gain = 1"}]).play(BUILD)
    assert [game.play(move).state["rested"] for move in ("place 4 0,8", "place 5 1,8")] == [[12], [12]]


def test_r1_each_landmark_gives_energy_once():
    game = scene(deck="M", house_rules=[{"when": "landmark", "effect": "gain_energy"}]).play(*TO_THE_LANDMARK)
    assert game.state["energy"] == 10
    assert game.play("matriarch 0,4", "place 4 1,4").state["energy"] == 8


def test_r8_a_drought_costs_energy_and_another_card_is_drawn():
    drought = {"special_cards": {"drought": {"decks": ["I"], "rules": [{"effect": "lose_energy 2"}]}}}
    game = scene(deck="*", expansion=drought).play(BUILD)
    assert (game.state["energy"], hands(game)) == (7, [[100, 2, 3, 4, 5, 6]])


@pytest.mark.parametrize(("follows", "outcome"), [("placements", "by_rule"), ("matriarch", None)])
def test_r8_the_game_is_lost_if_a_lion_takes_the_calf(follows, outcome):
    calf = {"pieces": {"calf": {"follows": follows, "rules": [{"when": "taken", "effect": "lose_game"}]}}}
    game = scene(deck=".L", journey={"lioness": [0, 2]}, expansion=calf).play(BUILD, "place 4 0,8 1,8")
    assert (game.row and game.row["outcome"], game.model.seen["lost to lions"]) == (outcome, 2)


def test_r5_giving_a_card_is_an_action():
    game = scene(players=3, hand_size=2, house_rules=[{"name": "gift", "ability": "action", "effect": "give_card"}])
    assert options(game, "use gift") == {f"card {card} seat {seat}" for card in (1, 2) for seat in (1, 2)}
    assert hands(game.play("use gift card 2 seat 1")) == [[1, 100], [11, 12, 2], [21, 22]]
    assert hands(game.play("build 2 0,2 E"))[1] == [11, 12]
