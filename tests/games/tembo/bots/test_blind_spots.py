"""Each of skilled's dials makes it lose in its own way."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from tembo_sim.experiment.reading import build_experiment
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.bots import blind_spots
from tembo_sim.games.tembo.bots.features.move import FEATURE_LIST
from tembo_sim.report.page.method import assumptions
from tests.games.tembo.bots.positions import TEMBO, play, positions

GAMES = 300


@cache
def endings(policy="skilled", **dials):
    _, played = play(policy, GAMES, parameters=dials, journey="7", support=2)
    counts = Counter(TEMBO.outcomes[index].name for index in played.rows["outcome"])
    return Counter({name: count / GAMES for name, count in counts.items()})


@pytest.mark.parametrize(
    ("dial", "cause"),
    [
        ("overlooks_lions", "caught"),
        ("neglects_food", "starved"),
        ("ignores_deck", "out_of_cards"),
        ("dawdles", "out_of_cards"),
        ("undervalues_food", "starved"),
    ],
)
def test_a_blind_spot_raises_its_own_cause_of_loss_the_most(dial, cause):
    ((risen, by),) = (endings(**{dial: 1}) - endings()).most_common(1)
    assert risen == cause and by > 0.05


def test_a_dawdler_runs_out_of_cards_far_more_often_than_it_starves():
    assert endings(dawdles=1)["out_of_cards"] > max(0.4, 3 * endings(dawdles=1)["starved"])


def test_more_energy_helps_a_table_that_neglects_food_more_than_one_that_undervalues_it():
    def wins(dials, energy):
        return play("skilled", 600, parameters=dials, journey="7", support=2, start_energy=energy)[1].rows["won"].mean()

    neglects, undervalues = ({"neglects_food": 0.8}, {"undervalues_food": 1})
    assert wins(neglects, 7) == pytest.approx(wins(undervalues, 7), abs=0.08)
    assert wins(neglects, 10) - wins(neglects, 7) > wins(undervalues, 10) - wins(undervalues, 7) + 0.05


def test_version_1_can_undervalue_food_too():
    assert endings(version=1, undervalues_food=1)["starved"] > endings(version=1)["starved"] + 0.1


def test_imprecision_spans_from_skilled_to_below_novice():
    wins = [endings(imprecision=dial)["won"] for dial in (0, 0.4, 0.6, 1)]
    assert wins == sorted(wins, reverse=True) and wins[-1] < endings("novice")["won"]


def test_an_imprecise_table_does_not_waste_the_time_that_fewer_lions_give_it():
    dials = {"imprecision": 0.75, "overlooks_lions": 0.9, "ignores_deck": 0.5}
    fewer = {"lion_cards_1": 2, "lion_cards_2": 2, "lion_cards_3": 2}
    before, after = (play("skilled", GAMES, parameters=dials, support=5, **rules)[1].rows for rules in ({}, fewer))
    assert after["won"].mean() > before["won"].mean() + 0.17  # novice gains 0.28; with unscaled scores this gains 0.09


def test_a_solo_player_has_no_next_player_to_ignore():
    careful, careless = (
        play("skilled", 5, parameters={"imprecision": 0.3, "ignores_next_player": share}, players=1)[1].moves.tolist()
        for share in (0, 1)
    )
    assert careful == careless


def test_the_kinds_of_table_are_listed_weakest_first():
    wins = [endings(name)["won"] for name in (*TEMBO.kinds_of_table, "skilled")]
    assert wins == sorted(set(wins))


def moves_in_words(**dials):
    match, played = play("skilled", 10, parameters=dials, support=5, start_energy=3)
    for deal in range(10):
        position = match.deal(2026, deal)
        for move in played.moves_of(deal).tolist():
            yield position.state[0].copy(), TEMBO.notation.move_text(position, move)
            position.apply(move)


def test_a_hoarder_spends_a_token_only_against_starving():
    spent = [(state["energy"], text) for state, text in moves_in_words(hoards_tokens=1) if text.startswith("token")]
    assert spent and all(energy <= 2 and text == "token energy" for energy, text in spent)


def test_a_waster_has_no_token_left_after_the_first_turn():
    assert {state["tokens"] for state, _ in moves_in_words(wastes_tokens=1) if state["turns"] > 0} == {0}


@pytest.mark.bounds
def test_every_blind_spot_changes_the_scores_and_leaves_no_trace_on_the_view_or_the_next_decision():
    skilled, changed = TEMBO.policy("skilled"), set()
    masks = [0, *(1 << bit for bit in range(len(skilled.blind_spots))), 0]
    for position in positions():
        view = position.observe(position.seat).state
        before = view.tobytes()
        first, *others, last = skilled.scores_overlooking(position.match, None, {}, view, position.legal_moves(), masks)
        changed |= {name for name, scores in zip(skilled.blind_spots, others, strict=True) if (scores != first).any()}
        assert (first == last).all() and view.tobytes() == before
    assert changed == set(skilled.blind_spots)


def test_the_blind_spots_hide_features_that_exist():
    hidden = {name for spot in blind_spots._HIDDEN.values() for name in spot.move_features}
    assert hidden <= {feature.name for feature in FEATURE_LIST}


def test_a_campaign_has_the_same_dials():
    campaign = builtin_game("tembo-campaign")
    wins = [play(name, 60, game=campaign, support=3)[1].rows["won"].mean() for name in ("first_game", "skilled")]
    assert wins[0] < wins[1] - 0.3


def test_the_manual_gives_each_kind_of_table_s_dials_and_a_report_calls_them_assumed():
    manual = (Path(__file__).parents[4] / "docs/policies.md").read_text(encoding="utf-8")
    dials = re.findall(r"`(\w+)`", re.search(r"\| Policy \| `imprecision`.*", manual)[0])
    for name in TEMBO.kinds_of_table:
        defaults = TEMBO.policy(name).parameters_model()
        assert f"| `{name}` | {' | '.join(str(getattr(defaults, dial)) for dial in dials)} |" in manual
        assert name in assumptions(build_experiment({"game": "tembo", "policy": name}))[0]
