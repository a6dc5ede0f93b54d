from random import Random

import numpy as np
import pytest

from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.bots.training_range import unfamiliar
from tembo_sim.games.tembo.map_making.generate import random_journey
from tembo_sim.games.tembo.rules.moves import ORIENT
from tembo_sim.games.tembo.setup.components import Journey, Rule
from tembo_sim.games.tembo.setup.move_parts import move_parts
from tests.facts import says
from tests.games.tembo.bots.positions import TEMBO, play

CAMPAIGN = builtin_game("tembo-campaign")
QUICK_SEARCH = {"simulations": 8, "horizon": 2}
QUICK_REHEARSAL = {"simulations": 400, "horizon": 3, "candidates": 4}


def wins(policy, games, **settings):
    return play(policy, games, **settings)[1].rows["won"]


def clearly_above(better, worse):
    difference = better - worse
    return difference.mean() > 2.5 * difference.std() / len(difference) ** 0.5


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_each_quick_rung_is_above_the_last(players):
    random, novice, skilled = (wins(name, 150, players=players, support=5) for name in ("random", "novice", "skilled"))
    assert clearly_above(novice, random)
    assert clearly_above(skilled, novice)


def test_search_is_above_the_network_that_it_starts_from():
    settings = {"journey": "10", "games": 80}
    expert = wins("expert", parameters={"simulations": 24, "horizon": 3}, **settings)
    assert expert.sum() > wins("skilled", **settings).sum() + 5


def test_skilled_does_not_dawdle_on_a_short_map():
    journeys = {"short": Journey(lioness=(0, 3), lion=(1, 2), map="DD\n11\n11\n22\n22\nSs")}
    components = TEMBO.default_components().model_copy(update={"journeys": journeys})
    short = {"components": components, "journey": "short"}
    assert clearly_above(wins("skilled", 150, **short), wins("novice", 150, **short))
    assert "boards" in " ".join(TEMBO.policy("skilled", 1).cautions(TEMBO.setup(**short), None, {}))  # version 1 does


def test_skilled_wins_sooner_on_fewer_boards():
    def turns(boards):
        chance, published = Random(boards), TEMBO.default_components()
        journeys = {f"map {n}": random_journey(published.journeys["1"], boards, chance) for n in range(6)}
        components = published.model_copy(update={"journeys": journeys})
        rows = np.concatenate(
            [play("skilled", 20, components=components, journey=j, support=5)[1].rows for j in journeys]
        )
        return rows["turns"][rows["won"] > 0].mean()

    assert turns(4) < turns(6) - 6


def test_mistakes_are_a_dial():
    rates = [wins("skilled", 200, support=5, parameters={"mistakes": rate}).mean() for rate in (0, 0.15, 0.6)]
    assert rates[0] > rates[1] + 0.1 > rates[2] + 0.2


def test_skilled_pays_to_turn_a_board_in_some_deals_only():
    played = play("skilled", 60, journey="8", reorient=True)[1]
    turned = sum(played.moves_of(deal)[0] >> 24 == ORIENT for deal in range(60))
    assert 10 < turned < 55


@pytest.mark.parametrize(("policy", "parameters"), [("skilled", {}), ("novice", {}), ("expert", QUICK_SEARCH)])
def test_a_restricted_policy_leaves_its_tokens(policy, parameters):
    def spent(never):
        rows = play(policy, 6, support=5, parameters=parameters | {"never": never})[1].rows
        return sum(rows[f"tokens_on_{use}"].sum() for use in ("energy", "rest", "rotation", "placing"))

    assert spent(["tokens"]) == 0 < spent([])


def test_a_policy_that_never_rotates_builds_the_way_it_faces():
    def turned_builds(never):
        match, played = play("skilled", 5, support=2, parameters={"never": never})
        for deal in range(5):
            position = match.deal(2026, deal)
            for move in played.moves_of(deal).tolist():
                yield move_parts(position, move).facing not in (None, "NES"[position.seat])
                position.apply(move)

    assert sum(turned_builds(["rotate"])) == 0 < sum(turned_builds([]))


def test_the_campaign_takes_the_scenario_that_is_plainly_better():
    edits = {
        "scenarios": {"replace": {"kind": {"energy": 4}, "cruel": {"energy": 5, "removed_trees": "green red blue"}}}
    }
    components = CAMPAIGN.editor.edited(CAMPAIGN.default_components(), edits)

    def share_kind(policy):
        return (play(policy, 30, CAMPAIGN, components, support=3)[1].rows["scenario"][:, 0] == 0).mean()

    assert share_kind("skilled") > 0.9
    assert share_kind("novice") == 0


def test_a_warning_names_what_training_never_saw():
    def cautions(**settings):
        return TEMBO.policy("skilled").cautions(TEMBO.setup(**settings), None, {})

    for players in (1, 2, 3, 4):
        assert cautions(players=players, journey="A", support=5, events=True, reorient=True, table_talk=False) == []
    (caution,) = cautions(double_cost=11)
    assert says(caution, "not trained ... double_cost above 7")
    assert "with events on," in unfamiliar(TEMBO.setup(events=True), {"ranges": {"events": [0, 0]}})[0]
    assert " elephants each in a 3-player game," in cautions(elephants=40)[0]


def test_a_warning_names_only_the_house_rules_that_version_1_cannot_foresee():
    def cautions(**rule):
        components = TEMBO.default_components().model_copy(update={"house_rules": (Rule(**rule),)})
        return TEMBO.policy("skilled", 1).cautions(TEMBO.setup(components), None, {})

    assert cautions(when="double", effect="cost", amount=2) == cautions(when="setup", effect="gain_token") == []
    assert says(cautions(when="landmark", effect="calm_lions")[0], "house rules ... during play")


def test_a_fingerprint_follows_the_weights():
    skilled = TEMBO.policy("skilled")
    specs = [PolicySpec("skilled", {"weights": "a.npz"}, {"weights": content}) for content in (b"one", b"other")]
    assert len({skilled.fingerprint(spec) for spec in [PolicySpec("skilled"), *specs]}) == 3
