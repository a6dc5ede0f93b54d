"""What rules add to the results: the outcome `by_rule`, and a count of each one's firings."""

import json
from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from tembo_sim import Batch, InputError, analysis, load
from tembo_sim.analysis.comparing.robust_compare import HOLDS
from tembo_sim.analysis.core.rule_counts import cap_notes, rule_counts, rule_notes
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.core.settings import Setup
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.games.tembo.game import Tembo
from tembo_sim.games.tembo.setup.components import Components, published_components
from tembo_sim.report import write_report
from tests.facts import says

BUILDS = {"name": "builds", "when": "build", "effect": "nothing"}
FATAL = {"name": "Fatal double!", "when": "double", "effect": "lose_game"}


def components(*rules, **parts):
    return Components.model_validate(published_components().model_dump() | {"house_rules": rules} | parts)


def experiment(*all_components, game="tembo", games=60, **keys):
    variants = {f"v{number}": {} for number in range(len(all_components))}
    plain = build_experiment({"game": game, "games": games, "policy": "random", "variants": variants, **keys})
    cells = [replace(c, setup=Setup(c.setup.settings, one)) for c, one in zip(plain.cells, all_components, strict=True)]
    return replace(plain, cells=tuple(cells))


@pytest.mark.parametrize("game", ["tembo", "tembo-campaign"])
def test_rules_add_only_the_columns_and_outcomes_that_they_need(game):
    plain, harmless, fatal = (experiment(components(*rules), game=game, games=2) for rules in ([], [BUILDS], [FATAL]))
    assert plain.game.outcomes == harmless.game.outcomes == fatal.game.outcomes[:-1]
    assert fatal.game.outcomes[-1].name == "by_rule"
    columns = [name for column in plain.game.columns for name in column.names]
    assert play_experiment(plain, jobs=1).columns[-len(columns) :] == columns
    assert play_experiment(harmless, jobs=1).columns[-len(columns) - 1 :] == [*columns, "fired_builds"]
    assert Match(plain.game, plain.cells[0].setup).row_dtype.itemsize == 4 * len(columns)


def test_a_rule_is_counted_under_its_name_wherever_it_stands_and_is_null_where_it_is_absent():
    rows = play_experiment(experiment(components(), components(BUILDS), components(FATAL, BUILDS)), jobs=1)
    plain, counted, fatal = rows.partition_by("cell")
    assert plain["fired_builds"].is_null().all() and counted["fired_fatal_double"].is_null().all()
    for games in (counted, fatal):
        assert games["fired_builds"].to_list() == games["builds"].to_list()
    assert fatal["fired_fatal_double"].to_list() == (fatal["outcome"] == "by_rule").cast(pl.Int32).to_list()
    assert fatal["fired_fatal_double"].sum() > 0


def test_a_campaign_sums_each_rule_over_its_games():
    opening = {"when": "setup", "effect": "nothing"}
    journeys = {name: one.model_dump() | {"rules": [opening]} for name, one in published_components().journeys.items()}
    rows = play_experiment(experiment(components(opening, FATAL, journeys=journeys), game="tembo-campaign"), jobs=1)
    assert rows["fired_house_rule_1"].to_list() == rows["games_played"].to_list()
    for row in rows.iter_rows(named=True):
        played = [row[f"journey_{game}"] for game in range(1, 5)]
        assert {name: row[f"fired_journey_{name}"] for name in "123"} == {name: played.count(name) for name in "123"}
        assert row["fired_fatal_double"] == [row[f"outcome_of_{game}"] for game in range(1, 5)].count("by_rule")
    assert "by_rule" in rows["outcome"]


def test_a_stored_run_is_summarised_replayed_and_reported_with_its_rules(tmp_path):
    idle = {"name": "<idle>", "when": "build", "condition": "energy > 50", "effect": "nothing"}
    run_experiment(experiment(components(idle), components(idle, FATAL)), tmp_path, jobs=1)
    results = load(tmp_path)
    by_rule = results.games.filter(outcome="by_rule").collect()
    assert results.summary()["outcome_by_rule"].to_list() == [0, len(by_rule) / 60]
    assert analysis.losses(results).filter(detail="by_rule")["mean"].item() > 0
    assert str(next(results.replays(by_rule))).splitlines()[-1].startswith("Outcome: by_rule")
    assert analysis.pooled(results, measure="fired_fatal_double")["mean"].item() == pytest.approx(len(by_rule) / 60)
    counts = rule_counts(results)
    assert [(count.games, count.games_fired) for count in counts] == [(120, 0), (60, len(by_rule))]
    (note,) = rule_notes(counts)
    assert says(note, "<idle> ... never ... 120 games")
    page = write_report(results).read_text(encoding="utf-8")
    assert "never fired" in page and "a rule ended the game" in page and "<idle>" not in page
    assert f'data-value="{len(by_rule) / 60:.6g}"' in page.partition('id="rules"')[2].partition("</section>")[0]


def test_unnamed_rules_in_the_same_place_are_told_apart(tmp_path):
    first, second = ({"when": when, "effect": "nothing"} for when in ("setup", "build"))
    results = run_experiment(experiment(components(first), components(second), games=5), tmp_path, jobs=1)
    stored = json.loads((tmp_path / "run.json").read_text())["added_rules"]
    assert [(rule["column"], rule["cells"]) for rule in stored] == [("fired_house_rule_1", [cell]) for cell in (0, 1)]
    builds = results.games.filter(cell=1).collect()["builds"].sum()
    assert [count.firings for count in rule_counts(results)] == [5, builds]
    with pytest.raises(InputError, match="different rules"):
        analysis.compare(results, measure="fired_house_rule_1")


def test_a_variant_that_joins_a_run_may_lose_by_a_rule_that_the_run_does_not_count(tmp_path):
    run_experiment(experiment(components(BUILDS)), tmp_path, jobs=1)
    results = run_experiment(experiment(components(BUILDS), components(FATAL, BUILDS)), tmp_path, jobs=1)
    rows = results.games.collect()
    assert "by_rule" in rows["outcome"] and rows["fired_builds"].to_list() == rows["builds"].to_list()
    (note,) = rule_notes(rule_counts(results))
    assert note.startswith("This run began without fired_fatal_double,")


def test_a_batch_counts_rules():
    rules = [{"when": "setup", "effect": "gain_energy"}, {"when": "build", "effect": "gain_token"}]
    batch = Batch("tembo", 3, components={"house_rules": rules})
    while not batch.over.all():
        moves = batch.legal_moves()
        batch.step(moves.best(moves.random))
    rows = batch.rows()
    assert rows["fired_house_rule_1"].to_list() == [1] * 3
    assert rows["fired_house_rule_2"].to_list() == rows["builds"].to_list()


def test_five_players_rest_on_assumed_numbers_unless_they_are_given():
    game = Tembo()
    assert game.assumptions(game.setup(players=4)) == []
    assert len(game.assumptions(game.setup(players=5))) == 3
    (left,) = game.assumptions(game.setup(players=5, elephants=9, facing=list("NESWE")))
    assert says(left, "start_energy = 6")


def test_the_deal_is_read_before_a_rule_changes_the_hands():
    drought = {"drought": {"decks": ["II"], "rules": [{"effect": "lose_energy"}]}}
    game, deals = Tembo(), np.arange(40)
    plain, changed = (
        {factor.name: factor.present for factor in game.insight.dealt(Match(game, game.setup(one)), 1, deals)}
        for one in (components(), components({"when": "setup", "effect": "redraw"}, special_cards=drought))
    )
    assert all((changed[name] == present).all() for name, present in plain.items() if "starting card" in name)
    assert changed["a drought card in the top 3 of deck II"].any()
    assert "a drought card in the top 3 of deck I" not in changed


def test_a_card_s_rules_leave_and_come_with_it():
    game, rule = Tembo(), {"name": "gift", "when": "card", "card": 20, "effect": "gain_token"}
    contrasts = {one.name: one for one in game.insight.card_contrasts(game.setup(components(rule)))}

    def ruled_cards(setup):
        game.check(setup)
        return tuple(rule.card for rule in setup.components.house_rules)

    assert {ruled_cards(setup) for setup in contrasts["card 20"].without_it} == {()}
    assert {ruled_cards(setup) for setup in contrasts["card 21"].without_it} == {(20,), (20, 21)}


STALLER = """
def stall(view, moves):
    return moves[-1]
"""


def test_games_that_reach_the_cap_on_firings_are_reported(tmp_path):
    (tmp_path / "bot.py").write_text(STALLER)
    passing = components({"name": "pass", "ability": "action", "effect": "nothing"})
    planned = experiment(components(BUILDS), passing, games=1, policy=f"{tmp_path}/bot.py:stall")
    results = run_experiment(planned, tmp_path / "run", jobs=1)
    assert [count.games_capped for count in rule_counts(results)] == [0, 1]
    (note,) = cap_notes(rule_counts(results))
    assert '"pass"' in note and "999" in note and note in rule_notes(rule_counts(results))
    assert note in analysis.describe_compare(analysis.compare(results))
    assert note in analysis.describe_compare(analysis.compare(results, results))
    assert "999 times" in write_report(results).read_text(encoding="utf-8")


def test_a_rung_that_cannot_use_an_ability_has_no_vote():
    feast = components({"ability": "free", "uses": 1, "effect": "remove lions"})
    planned = experiment(components(), feast, games=150, settings={"journey": 8, "support": 3})
    table = analysis.robust_compare(planned, rungs=["novice", "family", "skilled"], jobs=1)
    assert table["can_use"].to_list() == [False, True, True]
    assert table["verdict"].to_list() == ["identical", "higher", "higher"]
    assert set(table["robust"]) == {HOLDS}
    assert "novice, which cannot use" in analysis.describe_robust_compare(table)
