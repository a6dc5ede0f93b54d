import re

import pytest

import tembo_sim
from tembo_sim.cli.summary_text import summary_text
from tembo_sim.engine.lineup import turned_dials
from tembo_sim.experiment.reading.experiments import build_experiment
from tembo_sim.experiment.results.stored_game import StandIn
from tembo_sim.experiment.storage.game_facts import GameFacts, game_facts
from tembo_sim.report.page.build import Report
from tembo_sim.report.page.method import method
from tests.facts import says

DIALS = {"name": "skilled", "imprecision": 0.25, "hoards_tokens": 0.35, "ignores_deck": 0.5, "wastes_tokens": 0.1}


def test_a_bot_s_dials_are_given_in_words_and_stored_as_data():
    policy = {"name": "skilled", "overlooks_lions": 0.5, "neglects_food": 0.125, "mistakes": 0.02}
    experiment = build_experiment({"game": "tembo", "sweep": {"policy": [policy, "skilled", "family"]}})
    turned, plain, family = method(experiment)["Played by"]
    assert says(turned, " It ... lions at 50% ... food at 12.5% ... random at 2%")
    assert " It " not in plain
    assert says(family, "imprecision 0.5 ... 0 to 1 ... lions at 55%")
    stored = StandIn(lambda: pytest.fail("stored code ran"), None, dict(GameFacts(**game_facts(experiment))))
    spec = experiment.cells[0].policies[0]
    assert turned_dials(stored, spec) == turned_dials(experiment.game, spec)


def test_a_calibrated_bot_is_described_as_fitted():
    policy = {"name": "skilled", "imprecision": 0.25, "plausible": [{"imprecision": 0.2}, {"imprecision": 0.3}]}
    (words,) = method(build_experiment({"game": "tembo", "policy": policy}))["Played by"]
    assert "fitted to playtests" in words
    assert "practised" not in words


def test_long_labels_get_short_names_that_are_spelled_out(tmp_path):
    policies = [DIALS, DIALS | {"ignores_deck": 0.6}]
    experiment = {"game": "tembo", "games": 5, "keep_moves": 0, "sweep": {"policy": policies}}
    results = tembo_sim.run(experiment, tmp_path, report=False, progress=False)
    key = dict(re.findall(r"^(skilled #\w{4}) is (.*)$", summary_text(results), re.MULTILINE))
    assert list(key.values()) == results.summary()["policy"].to_list()
    opening, findings = Report(results).page().split('<section id="findings">')
    assert "Players: 3" in opening
    findings = findings[: findings.index("</section>")]
    assert "hoards_tokens" not in findings
    for name, label in key.items():
        assert name in findings
        assert re.search(f"{name}, version 2.*In full: {re.escape(label)}", opening)
