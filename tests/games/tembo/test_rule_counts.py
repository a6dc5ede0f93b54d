"""What rules add to the results: the outcome `by_rule`, and a count of each one's firings."""

from dataclasses import replace

import polars as pl
import pytest

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.core.settings import Setup
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.games.tembo.setup.components import Components, published_components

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
