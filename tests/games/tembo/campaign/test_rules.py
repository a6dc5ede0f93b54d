"""C1 to C4: whole campaigns against the model, and each rule by itself."""

import random
from collections import Counter

import pytest
from scipy.stats import chisquare

from tembo_sim.engine.contract.match import Match
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.campaign.current import current_game
from tests.games.tembo.model import ModelCampaign
from tests.games.tembo.random_expansions import random_expansion
from tests.games.tembo.random_setups import edited
from tests.games.tembo.twins import NOTATION, VIEWS, Twins, played_moves
from tests.games.tembo.whole_state import rolls_of

CAMPAIGN = builtin_game("tembo-campaign")

# Maps so small that `skilled` wins often, and with lions so near that it loses elephants on the way.
SHORT = {
    "journeys": [
        {"name": number, "stars": 1 + number % 3, "map": "DD/11/11/22/22/Ss", "lioness": [0, 3], "lion": [1, 2]}
        for number in range(1, 7)
    ]
}


def match_of(edits=None, **settings):
    return Match(CAMPAIGN, CAMPAIGN.setup(edited(edits or {}), **settings))


def offers(position):
    texts = [CAMPAIGN.notation.move_text(position, move) for move in position.legal_moves()]
    return [text.removeprefix("scenario ") for text in texts]


def compare_campaign(match, policy, deal):
    """Each game goes on by itself beside the model, and must stay the same as the campaign's own."""
    position, model = match.deal(1, deal), ModelCampaign(match.setup.settings, match.setup.components)
    moves, expected = iter(played_moves(match, policy, 1, [deal])[0]), {}
    while not model.over:
        number, between = len(model.games) + 1, CAMPAIGN.notation.state_summary(position)
        assert (position.seat, between["energy"], between["removed"]) == (0, model.energy, model.removed)
        assert len(set(offers(position)) & model.possible_scenarios(between["journey"])) == 2
        move = next(moves)
        scenario = offers(position)[position.legal_moves().index(move)]
        position.apply(move)
        first = current_game(position)
        twins = Twins(first, model.start(between["journey"], scenario, NOTATION.deal_summary(first), rolls_of(first)))
        while twins.row is None:
            assert (position.seat, position.legal_moves()) == (first.seat, first.legal_moves())
            position.apply(move := next(moves))
            twins.play(NOTATION.move_text(first, move))
        expected |= {
            f"journey_{number}": between["journey"],
            f"scenario_{number}": scenario,
            f"outcome_of_{number}": twins.model.outcome,
            f"energy_before_{number}": model.energy,
            f"removed_before_{number}": sum(model.removed),
        }
        model.finish(twins.model)
    expected |= {"won": model.wins == 3, "games_won": model.wins, "games_played": len(model.games)}
    expected |= {"outcome": model.games[-1].outcome, "turns": sum(game.turns for game in model.games)}
    assert position.over and position.result(0) == expected["won"]
    row = {name: value for name, value in position.row().items() if value is not None and not name.startswith("fired_")}
    assert row == expected | {"decisions": row["decisions"]}
    return "".join("W" if game.outcome == "won" else "L" for game in model.games)


@pytest.mark.bounds
@pytest.mark.parametrize(("policy", "players"), [("random", 4), ("skilled", 3)])
def test_published_campaigns_agree_with_the_model(policy, players):
    course = compare_campaign(match_of(players=players, support=5, reorient=True), policy, 0)
    assert ("W" in course) == (policy == "skilled")


@pytest.mark.bounds
def test_c3_short_campaigns_agree_with_the_model_through_wins_and_losses():
    handicaps = {"energy_handicap": 4, "elephant_handicap": 5}
    matches = [match_of(SHORT, players=players, double_cost=12, **handicaps) for players in (1, 2, 3, 4)]
    courses = [compare_campaign(match, "skilled", deal) for match in matches for deal in range(3)]
    courses.append(
        compare_campaign(match_of(SHORT, players=4, support=5, energy_handicap=0, double_cost=2), "skilled", 0)
    )
    assert all(any(pattern in course for course in courses) for pattern in ("WW", "WL", "LW")), courses
    assert any(course.count("W") == 3 for course in courses), courses


@pytest.mark.bounds
def test_campaigns_with_random_rules_agree_with_the_model():
    rng = random.Random(1)
    short = edited(SHORT | {"journeys": {"replace": SHORT["journeys"]}})
    setups = [CAMPAIGN.setup(random_expansion(rng, short, 12), players=players) for players in (1, 3, 5)]
    assert all(len(compare_campaign(Match(CAMPAIGN, setup), "random", 0)) >= 2 for setup in setups)


@pytest.mark.bounds
def test_c3_a_game_that_a_rule_wins_with_no_energy_carries_one_over():
    rules = [{"when": "card", "effect": ["add_elephant 9", "energy = 0"]}, {"when": "starving", "effect": "win"}]
    match = match_of({"house_rules": rules})
    assert compare_campaign(match, "random", 0) == "WWW"
    *_, last = match.deal(1, 0).after_each(played_moves(match, "random", 1, [0])[0])
    assert (last.row()["energy_before_2"], last.row()["removed_before_2"]) == (1, 0)


def first_game(scenario, **settings):
    position = match_of({"scenarios": {"replace": dict.fromkeys("xyz", scenario)}}, **settings).deal(1, 0)
    position.apply(position.legal_moves()[0])
    return VIEWS.view(current_game(position), 0)


@pytest.mark.parametrize(("players", "energy", "tired"), [(1, 6, 20), (2, 6, 7), (3, 4, 5), (4, 3, 5)])
def test_c1_a_campaign_opens_three_energy_and_three_tired_elephants_short(players, energy, tired):
    view = first_game({}, players=players, support=2)
    assert (view.energy, view.rested, view.tired, view.tokens) == (energy, (3,) * players, (tired,) * players, 2)
    assert (len(view.standees), view.events) == (4, ())


def test_c1_c2_the_first_journey_has_one_star_and_any_two_other_scenarios_are_offered():
    match = match_of()
    openings = [match.deal(1, deal) for deal in range(600)]
    journeys = [CAMPAIGN.notation.state_summary(position)["journey"] for position in openings]
    pairs = Counter((j, name) for j, position in zip(journeys, openings, strict=True) for name in offers(position))
    assert pairs.keys() == {(j, str(name)) for j in "1234" for name in range(1, 13) if str(name) != j}
    assert chisquare(list(Counter(journeys).values())).pvalue > 0.001
    assert chisquare(list(pairs.values())).pvalue > 0.001


def test_c2_a_scenario_s_gains_stop_at_what_there_is_room_for():
    modest, lavish = (first_game({"energy": amount, "elephants": amount}) for amount in (2, 12))
    assert (modest.energy, modest.rested[0], modest.tired[0]) == (6, 3, 7)
    assert (lavish.energy, lavish.rested[0], lavish.tired[0]) == (12, 3, 8)


def test_c2_a_scenario_s_hardships():
    assert first_game({"removed_trees": ["green"], "lying_trees": ["blue"]}).standees == ("red", "brown")
    assert len(first_game({"events": True}).events) == 2


def test_c3_elephants_that_a_scenario_returns_are_tired_even_if_few_are_rested():
    view = first_game({"elephants": 3}, elephants=4)
    assert (view.rested[0], view.tired[0]) == (1, 3)


def test_c4_only_the_project_s_own_scenarios_are_called_assumed():
    own = {"scenarios": {"replace": {name: {"energy": 1} for name in "xyz"}}}
    assert "twelve scenarios" in " ".join(CAMPAIGN.assumptions(match_of().setup))
    assert CAMPAIGN.assumptions(match_of(own).setup) == []


@pytest.mark.parametrize(
    ("edits", "settings", "cause"),
    [
        ({"journeys": {"drop": "5..8"}}, {}, "star"),
        ({"scenarios": {"drop": "3..12"}}, {}, "scenario"),
        ({"events": []}, {}, "Event tiles"),
        ({"boards": {"drop": "snow"}}, {}, "boards"),
        ({}, {"start_energy": 3}, "energy_handicap"),
        ({}, {"elephants": 3}, "elephant_handicap"),
    ],
)
def test_a_campaign_that_could_not_be_played_to_its_end_is_refused(edits, settings, cause):
    with pytest.raises(ValueError, match=cause):
        match_of(edits, **settings)
