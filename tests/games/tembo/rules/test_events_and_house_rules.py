"""V1, and each trigger of a house rule."""

import pytest

from tests.games.tembo.rules.scenes import BUILD, TO_THE_LANDMARK, elephants, footprints, options, scene, singles

STAY = "matriarch 1,9"


def test_v1_two_tiles_fire_at_the_start_and_the_newer_again_after_a_matriarch_action():
    game = scene(tiles=["tire", "gain_energy", "lose_token"], deck="MMM", support_tokens=3)
    assert (elephants(game), game.state["energy"], game.state["tokens"]) == ([(8, 12)], 10, 3)
    game.play(BUILD, STAY)
    assert (elephants(game), game.state["energy"], game.state["tokens"]) == ([(8, 12)], 9, 2)
    game.play("place 4 1,8", STAY)  # a double
    assert (game.state["energy"], game.state["tokens"]) == (4, 1)


@pytest.mark.parametrize(
    ("tiles", "stands"), [(["wake_lioness", "calm_lions"], False), (["calm_lions", "wake_lioness"], True)]
)
def test_v1_the_older_tile_fires_first(tiles, stands):
    assert scene(tiles=tiles).state["lions"] == [[1, 1, stands]]


def test_v1_tiles_fire_before_the_next_card_is_drawn():
    game = scene(tiles=["no_paw", "no_rotate", "calm_lions"], deck="ML").play(BUILD, STAY)
    assert game.state["lions"] == [[1, 1, True]]


def test_v1_wake_lion_wakes_only_him_and_only_if_he_is_in_play():
    assert scene(tiles=["wake_lion"]).state["lions"] == [[1, 1, False]]
    assert scene(tiles=["wake_lion"], journey={"lion": [1, 2]}).state["lions"] == [[1, 1, False], [1, 2, True]]


def test_v1_lose_elephant_can_wipe_a_player_out():
    assert elephants(scene(tiles=["lose_elephant"], players=2, rested=0)) == [(0, 19), (0, 19)]
    game = scene(tiles=["lose_elephant"], elephants=3, rested=3, house_rules=[rule("setup", "lose_elephant", 2)])
    assert game.row["outcome"] == "wiped_out"


def test_v1_lose_token_takes_none_from_none():
    assert scene(tiles=["lose_token"]).state["tokens"] == 0


@pytest.mark.parametrize(("colour", "mark"), [("green", "G"), ("red", "R"), ("brown", "N"), ("blue", "B")])
def test_v1_a_tree_is_laid_down_or_rich(colour, mark):
    games = [scene(f"ooo/ooo/{mark}{mark}o", tiles=[f"{kind}_{colour}"]) for kind in ("lay", "rich")]
    assert [game.play(BUILD, "place 4 0,8 1,8").state["energy"] for game in games] == [9, 11]


@pytest.mark.parametrize(
    ("tiles", "gained"), [(["water_5"], 5), (["water_5", "water_0"], 0), (["water_0", "water_5"], 5)]
)
def test_v1_of_two_tiles_that_clash_the_newer_counts_and_beats_the_setting(tiles, gained):
    game = scene("ooo/ooo/owo", tiles=tiles, water_gain=1, support_tokens=1).play(BUILD, "token place 1,8")
    assert game.state["rested"] == [9 + gained]


def test_v1_a_persistent_tile_ends_when_it_is_discarded():
    game = scene("ooo/ooo/owo", tiles=["water_0"], deck="M").play(BUILD, STAY, "place 4 1,8")
    assert game.state["rested"] == [12]


@pytest.mark.parametrize(
    ("tiles", "symbol", "price"),
    [
        (["rough_1"], "none", 1),
        (["rough_3"], "none", 3),
        (["rough_3"], "paw", 1),
        (["no_paw"], "paw", 2),
        (["no_paw", "rough_3"], "paw", 3),
    ],
)
def test_v1_the_rough_tiles_change_what_is_paid_and_what_can_be_afforded(tiles, symbol, price):
    short, enough = (
        scene("ooo/ooo/.x.", tiles=tiles, cards={4: {"symbol": symbol}}, rested=rested).play(BUILD)
        for rested in (price - 1, price)
    )
    assert singles(short, 4) == set()
    assert enough.play("place 4 1,8").state["rested"] == [0]


def test_v1_a_token_still_ignores_rough_terrain():
    game = scene("ooo/ooo/.x.", tiles=["rough_3"], rested=1, support_tokens=1).play(BUILD, "token place 1,8")
    assert elephants(game) == [(0, 19)]


def test_v1_no_rotate_cancels_the_symbol_but_not_a_token():
    game = scene(tiles=["no_rotate"], cards={4: {"symbol": "rotate"}}, support_tokens=1)
    assert options(game, "build 4 0,2") == {"N"}
    assert options(game.play("token rotate"), "build 4 0,2") == set("NESW")


def rule(when, effect, amount=None, **more):
    return {"when": when, "effect": effect, "amount": amount, **more}


def test_the_first_double_costs_2():
    game = scene(deck="MMMM.M", house_rules=[rule("double", "cost", 2, uses=1)], start_energy=12)
    assert game.play(BUILD, "place 4 1,8", STAY).state["energy"] == 10
    assert game.play(STAY).state["energy"] == 5
    assert game.play(STAY).state["energy"] == 3  # a chosen action keeps its own cost


def test_of_several_costs_the_last_counts():
    rules = [rule("matriarch", "cost", 3), rule("matriarch", "cost", 0, uses=1)]
    game = scene(deck="MM", house_rules=rules).play(BUILD)
    assert [game.play(STAY).state["energy"] for _ in range(2)] == [9, 6]


def test_each_landmark_calms_the_lions():
    game = scene(deck="L", house_rules=[rule("landmark", "calm_lions")]).play(*TO_THE_LANDMARK[:2])
    assert game.state["lions"] == [[1, 1, True]]
    assert game.play(TO_THE_LANDMARK[2]).state["lions"] == [[1, 1, False]]


def test_a_set_up_rule_fires_after_reorienting_and_before_the_tiles():
    game = scene(reorient=True, tiles=["lose_token"], house_rules=[rule("setup", "gain_token", 3)])
    assert (game.state["tokens"], game.play("keep").state["tokens"]) == (0, 2)


def test_a_build_rule_fires_before_the_bonus_as_often_as_it_has_uses():
    game = scene(rested=0, solo_gain=2, house_rules=[rule("build", "tire", 1, uses=2)])
    assert [game.play(move).state["rested"] for move in (BUILD, "build 2 1,2 N", "build 3 1,1 N")] == [[2], [3], [5]]


def test_a_matriarch_rule_fires_after_the_standees_stand_and_not_at_a_double():
    game = scene("ooo/ooo/RRo", deck="MMM", house_rules=[rule("matriarch", "lay_red")], start_energy=12)
    assert game.play(BUILD, STAY, "place 4 0,8 1,8").state["energy"] == 10
    assert game.play(STAY, "place 5 0,8 1,8").state["energy"] == 6


def test_a_chase_rule_fires_only_if_an_elephant_was_taken():
    game = scene(deck="L.L", journey={"lioness": [0, 2]}, house_rules=[rule("chase", "lose_energy", 9)]).play(BUILD)
    assert game.state["energy"] == 9
    assert (game.play("place 4 1,8").row["outcome"], game.row["starved_by"]) == ("starved", "effect")


@pytest.mark.parametrize(("move", "energy"), [("build 4 1,2 N", 10), ("place 4 1,8", 10), ("place 5 1,8", 9)])
def test_a_card_rule_fires_when_that_card_is_built_or_placed(move, energy):
    game = scene(house_rules=[rule("card", "gain_energy", card=4)])
    assert game.play(BUILD, move).state["energy"] == energy


def test_a_persistent_rule_holds_from_when_it_fires_but_a_tile_beats_it():
    rules = [rule("matriarch", "rough", 4)]
    game = scene("ooo/ooo/xxx", deck="MM", rested=3, tiles=["no_paw", "rough_1"], house_rules=rules).play(BUILD, STAY)
    assert footprints(game, 4)
    assert not singles(game.play(STAY), 4)


def test_elephants_that_are_held_back_are_the_last_to_tire():
    rules = [rule("landmark", "tire", 2)]
    game = scene("ooo/ooo/ooo", landmark="ooo/ooo/wLo", house_rules=rules, rested=6, support_tokens=3)
    game.play(*TO_THE_LANDMARK[:2], "token place 0,5", "token place 1,5")
    assert game.state["rested"] == [2] and not singles(game, 4)
    assert footprints(game.play("token rest"), 4) and not footprints(game, 3)
