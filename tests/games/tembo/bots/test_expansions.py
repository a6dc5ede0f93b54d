"""The bots use what an expansion adds."""

import random

import numpy as np
import pytest

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup, policy_cautions
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.bots.weights import shipped_weights
from tembo_sim.games.tembo.rules.moves import USE
from tembo_sim.games.tembo.setup.components import Components
from tests.facts import says
from tests.games.tembo.bots.positions import TEMBO, VARIED, judged, lineup_of, play, positions
from tests.games.tembo.random_expansions import random_expanded_setup

PUBLISHED = TEMBO.default_components()
QUICK_SEARCH = {"simulations": 8, "horizon": 2}


def expansion(*house_rules, **sections):
    return Components.model_validate(PUBLISHED.model_dump() | {"house_rules": house_rules} | sections)


def with_terrain(**terrain):
    cards = [card.model_dump() | {"face": card.face.replace("o", "s", 1)} for card in PUBLISHED.cards]
    return expansion(cards=cards, terrains={"new": {"mark": "s"} | terrain})


def last_states(components, games, policy="skilled", parameters=None, blind_to=None, **settings):
    """`blind_to` names a switch in the tables that tells the bots of the expansion."""
    match, lineup = lineup_of(policy, components=components, parameters=parameters, journey="7", **settings)
    if blind_to:
        match.tables[0][blind_to] = 0
    played = lineup.play(2026, np.arange(games), np.zeros(games, int))
    ends = [[*match.deal(2026, deal).after_each(played.moves_of(deal).tolist())][-1] for deal in range(games)]
    return np.concatenate([end.state for end in ends])


def firings(*arguments, **keywords):
    return last_states(*arguments, **keywords)["fired"][:, 0].sum()


def test_skilled_seeks_a_terrain_that_feeds_and_shuns_one_that_starves():
    salt, thorn = (with_terrain(rules=[{"effect": effect}]) for effect in ("gain_energy", "lose_energy"))
    assert firings(salt, 40) > 1.2 * firings(salt, 40, blind_to="needs_lookahead")
    assert firings(thorn, 40) < 0.7 * firings(thorn, 40, blind_to="needs_lookahead")


def test_skilled_walks_round_a_dear_terrain():
    def covered(cost):
        return firings(with_terrain(cost=cost, rules=[{"effect": "nothing"}]), 40)

    assert 0 < covered(4) < 0.6 * covered(1)


def test_skilled_keeps_a_calf_from_the_lions_for_longer_than_a_bot_that_knows_nothing_of_it():
    def turns(effect):
        rules = [{"when": "taken", "effect": effect}]
        return last_states(expansion(pieces={"calf": {"rules": rules}}), 80)

    heeded, ignored = turns("lose_game"), turns("nothing")
    assert heeded["fired"][:, 0].sum() / heeded["turns"].sum() < 1 / 30
    assert heeded["fired"][:, 0].sum() < ignored["fired"][:, 0].sum() - 8


def test_skilled_heads_home_once_it_has_the_landmarks_that_it_needs():
    rows = play("skilled", 60, components=expansion({"effect": "landmarks_needed = 3"}), journey="7")[1].rows
    assert rows["won"].mean() > 0.8
    assert rows["landmarks"][rows["won"] > 0].mean() < 3.5


@pytest.mark.parametrize(("policy", "parameters"), [("skilled", {}), ("family", {}), ("expert", QUICK_SEARCH)])
def test_a_good_ability_is_used(policy, parameters):
    feast = expansion({"ability": "free", "uses": 1, "effect": "gain_energy 3"})
    assert firings(feast, 6, policy, parameters) >= 5
    assert firings(feast, 6, policy, parameters | {"never": ["abilities"]}) == 0


@pytest.mark.parametrize(
    "rule",
    [
        {"ability": "free", "pay": "token", "effect": "lose_energy 2"},
        {"ability": "action", "effect": "lose_game"},
        {"ability": "free", "when": "turn", "effect": "lose_energy 3"},
    ],
)
def test_a_harmful_ability_costs_no_win(rule):
    with_it, without = (play("skilled", 30, components=c, support=2)[1].rows for c in (expansion(rule), PUBLISHED))
    assert with_it["won"].tolist() == without["won"].tolist()


def wins(*rules, games=400):
    components = expansion(*rules, counters={"debt": {"most": 9}})
    return play("skilled", games, components=components, journey="12")[1].rows["won"].mean()


BORROW = {"ability": "free", "uses": 3, "effect": "debt + 1, gain_energy"}


@pytest.mark.parametrize(
    "rules",
    [
        [{"ability": "free", "pay": "card", "effect": "gain_token"}],
        [{"ability": "free", "when": "turn_end", "pay": "card", "effect": "gain_energy"}],
        [BORROW, {"when": "landmark", "effect": "lose_energy debt"}],
        [BORROW, {"when": "landmark", "condition": "debt", "effect": "lose_energy 3, debt - 1"}],
        [{"ability": "free", "uses": 1, "effect": "trees_regrow = false, gain_energy 2"}],
        [{"ability": "free", "uses": 2, "effect": "no_build, gain_energy", "until": "deck"}],
        [{"ability": "free", "uses": 2, "effect": "hand_size - 1, gain_energy"}],
    ],
    ids=["card", "card at the end", "interest", "repayment", "handicap", "handicap for a deck", "small hand"],
)
def test_an_ability_whose_bill_comes_later_does_no_harm(rules):
    assert wins(*rules) > wins() - 0.03


@pytest.mark.parametrize(
    ("ability", "others"),
    [
        ({"effect": "herd_reach = 2"}, []),
        ({"effect": "debt + 2"}, [{"when": "landmark", "effect": "gain_energy debt"}]),
    ],
    ids=["upgrade", "income"],
)
def test_an_ability_that_repays_later_is_worth_as_much_as_buying_it_at_once(ability, others):
    at_once = {"when": "setup", "effect": f"lose_energy 2, {ability['effect']}"}
    bought = wins(ability | {"ability": "free", "uses": 1, "pay": "2 energy"}, *others)
    assert bought > wins(at_once, *others) - 0.04 > wins()


def test_a_loan_is_taken_once_its_bill_can_no_longer_come():
    loan = {"ability": "free", "uses": 1, "condition": "deck = III", "effect": "gain_token 3, debt + 1"}
    assert wins(loan, {"when": "deck II", "condition": "debt", "effect": "lose_energy 6"}) > wins() + 0.05


@pytest.mark.parametrize("never", ["players = 1", "debt > 0", "turn = 98"])
@pytest.mark.parametrize(("condition", "effect"), [("energy < 5", "lose_game"), ("energy >= 10", "win")])
def test_an_ending_that_cannot_come_changes_no_game(never, condition, effect):
    rule = {"when": "landmark", "condition": f"{never} and {condition}", "effect": effect}
    components = expansion(rule, counters={"debt": {}})
    with_it, without = (play("skilled", 20, components=c)[1].moves for c in (components, PUBLISHED))
    assert with_it.tolist() == without.tolist()


@pytest.mark.parametrize(
    ("when", "condition"),
    [("tree", "turn <= 3 and trees_eaten >= 5"), ("deck support", "trees_eaten >= 6"), ("deck I", "trees_eaten >= 6")],
)
def test_a_danger_whose_time_has_passed_is_not_avoided(when, condition):
    assert wins({"when": when, "condition": condition, "effect": "lose_game"}) > wins() - 0.04


def test_a_danger_that_comes_and_goes_does_not_upset_the_whole_game():
    assert wins({"when": "matriarch", "condition": "lion_distance = 0", "effect": "lose_game"}) > 0.7 * wins()


def test_a_card_that_is_given_away_is_not_taken_for_a_card_lost():
    assert wins({"ability": "free", "uses": 1, "per": "turn", "effect": "give_card another"}, games=200) > 0.42


RANGER = {"ability": "free", "uses": 1, "effect": "calm chosen, push chosen 2"}
BUY, SELL = (
    {"ability": "free", "pay": p, "effect": e} for p, e in (("2 energy", "gain_token"), ("token", "energy + 3"))
)
FORAGE = {"ability": "action", "effect": "fruit + 1"}, {"ability": "free", "pay": "3 fruit", "effect": "gain_token"}


@pytest.mark.parametrize(
    ("rule", "condition"),
    [
        (RANGER, "distance_of_lion <= 1 and distance_of_lioness <= 1"),
        ({"ability": "free", "when": "draw lion", "uses": 1, "effect": "cancel"}, "lion_distance_to_matriarch <= 1"),
    ],
)
def test_a_single_use_is_kept_for_a_moment_that_is_worth_it(rule, condition):
    in_danger = rule | {"condition": condition}
    without, restricted, free = (
        play("skilled", 1000, components=components, journey="12")[1].rows["won"].mean()
        for components in (PUBLISHED, expansion(in_danger), expansion(rule))
    )
    assert free >= restricted > without + 0.05


@pytest.mark.parametrize(("policy", "parameters", "games"), [("skilled", {}, 20), ("expert", QUICK_SEARCH, 5)])
@pytest.mark.parametrize("rules", [(BUY, SELL), FORAGE], ids=["market", "forage"])
def test_a_chain_that_makes_a_profit_is_found_and_is_left_when_there_is_enough(rules, policy, parameters, games):
    components = expansion(*rules, counters={"fruit": {"most": 9}})
    rows = play(policy, games, components=components, parameters=parameters, journey="12")[1].rows
    assert rows["won"].mean() >= 0.8
    assert 20 < np.median(rows["fired_house_rule_1"]) < 400


def test_a_trade_that_makes_no_profit_is_not_made_back_and_forth():
    even = expansion({"ability": "free", "pay": "1 energy", "effect": "gain_token"})
    assert play("skilled", 100, components=even, journey="12")[1].rows["fired_house_rule_1"].max() < 100


def test_a_change_that_lasts_is_bought_early():
    upgrade = expansion({"ability": "free", "uses": 1, "pay": "2 energy", "effect": "matriarch_cost - 1"})
    played = play("skilled", 40, components=upgrade, journey="12")[1]
    bought_at = [np.flatnonzero(played.moves_of(deal) >> 24 & 15 == USE) for deal in range(40)]
    assert sum(len(at) > 0 and at[0] < 12 for at in bought_at) >= 30


def test_an_offer_that_saves_the_game_is_taken():
    offer = {"ability": "free", "when": "draw matriarch", "condition": "holds_matriarch", "effect": "cancel"}
    saved, usual = (last_states(c, 30, double_cost=12)["doubles"].sum() for c in (expansion(offer), PUBLISHED))
    assert saved == 0 < usual


def test_a_campaign_looks_ahead_too():
    feast = expansion({"ability": "free", "uses": 1, "effect": "gain_energy 3"})
    played = play("skilled", 2, builtin_game("tembo-campaign"), feast)[1]
    assert (played.moves >> 24 == USE).sum() >= 2


def test_the_forecast_for_any_predators_agrees_with_that_for_the_two_lions():
    threats = set()
    for position in positions(varied=VARIED[:3]):  # those with two lions
        usual = judged(position)[0]["survey"]
        position.match.tables[0]["has_other_lions"] = 1
        general = judged(position)[0]["survey"]
        position.match.tables[0]["has_other_lions"] = 0
        threat = [int(usual[name]) for name in ("struck", "struck_later", "peril", "closing")]
        assert threat == [general[name] for name in ("struck", "struck_later", "peril", "closing")]
        threats.add(tuple(threat))
    assert len(threats) > 10


def test_a_run_is_told_what_the_bots_cannot_see():
    def cautions(policy, components):
        bot = TEMBO.policy(policy)
        return " ".join(bot.cautions(TEMBO.setup(components), bot.parameters_model(), {}))

    assert cautions("skilled", expansion(predators={"hyena": {}})) == ""
    assert "more than 1 other predators" in cautions("skilled", expansion(predators={"hyena": {}, "leopard": {}}))
    assert cautions("skilled", expansion({"when": "landmark", "effect": "calm"})) == ""
    assert "rules that wake a predator" in cautions("skilled", expansion({"when": "matriarch", "effect": "wake"}))
    assert "peek" in cautions("skilled", expansion({"when": "turn", "effect": "peek 1"}))
    debt, interest = {"counters": {"debt": {}}}, {"when": "landmark", "effect": "lose_energy debt"}
    assert cautions("skilled", expansion(BORROW, interest, **debt)) == ""
    assert "size of an effect" in cautions(
        "skilled", expansion({"when": "tree", "effect": "debt + 1"}, interest, **debt)
    )
    assert "declines every ability" in cautions("novice", expansion({"ability": "action", "effect": "calm"}))
    assert cautions("skilled", PUBLISHED) == cautions("novice", PUBLISHED) == ""


@pytest.mark.bounds
def test_skilled_plays_any_rules():
    used = 0
    for seed in range(25):
        rng = random.Random(seed)
        setup = random_expanded_setup(rng, rng.choice([5, 15, 30]), table_talk=seed % 4 > 0)
        match = Match(TEMBO, setup)
        played = Lineup(match, [PolicySpec("skilled")] * match.seats).play(seed, np.arange(2), np.zeros(2, int))
        assert (played.rows["decisions"] == [len(played.moves_of(deal)) for deal in range(2)]).all()
        used += (played.moves >> 24 & 15 == USE).sum()
    assert used > 20


def test_a_note_names_an_older_version_and_weights_of_another_one():
    game = builtin_game("tembo")
    mixed = PolicySpec("skilled", {"version": 2, "weights": "old.npz"}, {"weights": shipped_weights(1)})
    first, second = policy_cautions(game, game.setup(double_cost=12), mixed)
    assert says(first, "weights file ... version 1") and says(second, "Version 1 ... not")
