"""The bots work towards a rule's prize, and away from its penalty, before the rule fires."""

import numpy as np
import pytest

from tembo_sim.games.tembo.rules.moves import TOKEN_PLACE, TOKEN_ROTATE
from tests.games.tembo.bots.positions import lineup_of, play
from tests.games.tembo.bots.test_expansions import PUBLISHED, QUICK_SEARCH, expansion

COUNTERS = {"shells": {"most": 30}}
GAIN = "shells + 1"


def rule(when, condition, effect):
    return {"when": when, "condition": condition, "effect": effect}


def rows_of(*rules, games=300, heeds_goals=True, policy="skilled", parameters=None):
    components = expansion(*rules, counters=COUNTERS)
    match, lineup = lineup_of(policy, components=components, parameters=parameters, journey="12")
    if not heeds_goals:
        match.tables[["goals", "aims", "endings"]] = 0
    return lineup.play(2026, np.arange(games), np.zeros(games, int)).rows


@pytest.mark.parametrize(
    ("rules", "least_gain"),
    [
        ([rule("tree", "standees = 0", "win")], 0.03),
        ([rule("tree", "trees_eaten >= 9", "win")], 0.1),
        ([rule("turn_end", "shells >= 12", "win"), rule("cover water", None, GAIN)], 0.03),
    ],
    ids=["standees", "a tally", "a counter"],
)
def test_a_prize_is_won_more_often_by_a_bot_that_works_for_it(rules, least_gain):
    keen, heedless = (rows_of(*rules, heeds_goals=heeds)["fired_house_rule_1"].mean() for heeds in (True, False))
    assert keen > heedless + least_gain


@pytest.mark.parametrize(("policy", "parameters", "games"), [("family", {}, 200), ("expert", QUICK_SEARCH, 40)])
def test_other_tables_work_for_it_too(policy, parameters, games):
    feast, table = rule("tree", "standees <= 1", "win"), {"policy": policy, "parameters": parameters, "games": games}
    keen, heedless = (rows_of(feast, heeds_goals=heeds, **table)["fired_house_rule_1"] for heeds in (True, False))
    assert keen.sum() > 1.2 * heedless.sum()


def test_a_penalty_is_avoided():
    rules = rule("turn_end", "shells >= 8", "lose_game"), rule("cover rough", None, GAIN)
    wary, heedless = (rows_of(*rules, heeds_goals=heeds)["fired_house_rule_1"].sum() for heeds in (True, False))
    assert wary < 0.8 * heedless


@pytest.mark.parametrize(
    "rules",
    [
        [{"ability": "action", "effect": GAIN}, rule("turn_end", "shells >= 25", "win")],
        [{"ability": "action", "effect": "nothing"}, rule("turn", "turn >= 90", "win")],
        [
            {"ability": "action", "effect": GAIN},
            {"ability": "free", "pay": "3 shells", "effect": "calm chosen, push chosen 2"},
        ],
    ],
    ids=["a counter", "the time", "a price"],
)
def test_steps_that_cost_nothing_are_taken(rules):
    assert rows_of(*rules, games=20)["won"].mean() >= 0.7


@pytest.mark.parametrize("fatal", [rule("tree red", None, "lose_game"), rule("landmark", "lions_here", "lose_game")])
def test_a_move_that_loses_at_once_is_not_made_while_there_is_another(fatal):
    assert rows_of(fatal, games=200)["fired_house_rule_1"].sum() <= 2


def test_a_fatal_move_does_not_make_the_bot_spend_its_tokens():
    def tokens_spent(effect):
        played = play("skilled", 60, components=expansion(rule("tree red", None, effect)), journey="12", support=5)[1]
        early = np.concatenate([played.moves_of(deal)[:10] for deal in range(60)]) >> 24 & 15
        return ((early >= TOKEN_PLACE) & (early <= TOKEN_ROTATE)).sum()

    assert tokens_spent("lose_game") < 2 * tokens_spent("nothing")


def test_a_roll_that_can_only_win_is_repeated():
    rules = {"ability": "action", "effect": "roll"}, rule("turn_end", "die = 6", "win")
    assert rows_of(*rules, games=20)["won"].all()


def test_steps_towards_a_penalty_are_not():
    rules = {"ability": "action", "effect": f"{GAIN}, gain_energy"}, rule("turn_end", "shells >= 4", "lose_game")
    assert rows_of(*rules, games=40)["fired_house_rule_2"].sum() == 0


@pytest.mark.parametrize("effect", ["win", "lose_game", "gain_energy 3"])
@pytest.mark.parametrize("condition", ["turn = 98", "energy < 3 and energy > 5", "energy > 40", "shells"])
def test_a_goal_that_is_out_of_reach_changes_no_game(condition, effect):
    components = expansion(rule("turn", condition, effect), counters=COUNTERS)
    with_it, without = (play("skilled", 30, components=each)[1].moves for each in (components, PUBLISHED))
    assert with_it.tolist() == without.tolist()
