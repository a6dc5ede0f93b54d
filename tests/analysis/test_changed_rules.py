"""Records and findings of a game with house rules are those of its own rules."""

import json
from pathlib import Path

import polars as pl
import pytest

import tembo_sim
from tembo_sim import InputError, analysis
from tembo_sim.analysis.calibration.playtests import read_sources
from tembo_sim.experiment.reading import SheetChoices, build_experiment
from tests.analysis.samples import played, toy

FOUR = {"house_rules": [{"name": "four", "effect": "landmarks_needed = 4"}]}
PUBLISHED = {"game": "tembo", "games": 200, "policy": "family", "settings": {"journey": 8}}


def stored(document, folder):
    return tembo_sim.run(document, folder, jobs=1, report=False, progress=False)


def saved(path, *records):
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return path


@pytest.fixture(scope="module")
def four(tmp_path_factory):
    return stored(PUBLISHED | {"components": FOUR}, tmp_path_factory.mktemp("four"))


@pytest.fixture(scope="module")
def early_loss(four):
    """Its moves are legal under the published rules too."""
    return four.replay(0, four.games.filter(~pl.col("won")).sort("turns", "deal").collect()["deal"][0])


def reviewed(replay):
    return analysis.review(replay, rollouts=10, jobs=1)


def test_a_record_is_reviewed_as_its_stored_game_is(early_loss, tmp_path):
    (replay,) = tembo_sim.read_records(saved(tmp_path / "game.json", early_loss.record))
    assert replay.match.setup.components == early_loss.match.setup.components
    figures = ["chance", "cost", "best", "luck", "deal_chance"]
    assert reviewed(replay).select(figures).equals(reviewed(early_loss).select(figures))


def test_a_review_says_when_it_takes_the_published_rules_on_trust(early_loss, four, tmp_path):
    earlier = {key: value for key, value in early_loss.record.items() if key not in ("rules", "components")}
    path = saved(tmp_path / "game.json", earlier)
    assert "--experiment" in analysis.describe_review(reviewed(*tembo_sim.read_records(path)))
    (replay,) = tembo_sim.read_records(path, four.experiment)
    assert replay.match.setup.components == early_loss.match.setup.components
    assert "caveat" not in reviewed(replay)


def test_a_record_of_other_rules_opens_but_is_not_judged(early_loss, tmp_path):
    (replay,) = tembo_sim.read_records(saved(tmp_path / "game.json", early_loss.record | {"rules": 0}))
    with pytest.raises(InputError, match="rules have changed"):
        reviewed(replay)


def test_a_pin_brings_its_components_or_refuses_a_clash(early_loss, tmp_path):
    document = PUBLISHED | {"pin": {"record": str(saved(tmp_path / "game.json", early_loss.record)), "moves": 2}}

    def house_rules(**keys):
        return [len(cell.setup.components.house_rules) for cell in build_experiment(document | keys).cells]

    assert house_rules() == house_rules(components=FOUR) == [1]
    assert house_rules(variants={"base": {}, "four": {"components": FOUR}}) == [0, 1]
    with pytest.raises(InputError, match=r"other components.*house_rules"):
        house_rules(components={"house_rules": ["no_paw"]})


def logs(experiment, *paths):
    return read_sources(experiment, paths, None, SheetChoices())


def test_a_recorded_game_counts_once_under_its_own_rules(four, tmp_path):
    records = [four.replay(0, deal).record for deal in range(3)]
    bare = records[0] | {"moves": [{"move": entry["move"]} for entry in records[0]["moves"]], "source": None}
    paths = saved(tmp_path / "a.json", *records[:2] * 3), saved(tmp_path / "b.json", bare, records[2])
    log = logs(build_experiment(PUBLISHED), *paths)
    assert [len(games) for games in log.games] == [len(log.replays)] == [3]
    assert log.cells[0].setup.components == four.experiment.cells[0].setup.components


def test_equal_rows_are_different_games_but_a_copied_log_is_refused(tmp_path):
    def log(name, *rows):
        (tmp_path / name).write_text("\n".join(["date,won", *rows]))
        return tmp_path / name

    may = ["1 May,yes"] * 6 + ["2 May,no"] * 6
    first = log("may.csv", *may)
    assert len(logs(toy(), first, log("june.csv", *(row.replace("May", "June") for row in may))).games[0]) == 24
    for rows in (may, [*may, "3 May,yes"]):
        with pytest.raises(InputError, match="count twice"):
            logs(toy(), first, log("copy.csv", *rows))


@pytest.mark.parametrize("rule", [{}, {"when": "landmark", "effect": "landmarks_needed = 4"}])
def test_only_the_landmarks_that_are_needed_count(rule):
    run = played(build_experiment(PUBLISHED | {"components": {"house_rules": [FOUR["house_rules"][0] | rule]}}))
    lost = run.games.filter(~pl.col("won")).collect()
    near = ((lost["landmarks"] >= 4) & (lost["areas_to_go"] <= 2)).mean()
    assert analysis.losses(run).filter(detail="near_miss")["mean"].item() == pytest.approx(near) != 0
    assert set(lost.filter(landmarks=3)["landmarks_left"]) == {1}


def test_an_earlier_release_s_rows_are_put_right_and_still_replay():
    run = tembo_sim.load(Path(__file__).parents[1] / "data/37ce1cb/runs/four-landmarks")
    assert analysis.losses(run).filter(detail="near_miss")["mean"].item() == pytest.approx(2 / 29)
    assert {replay.row["landmarks_left"] for replay in run.replays(run.kept()) if replay.row["won"]} == {0}


def test_a_file_and_its_run_have_the_same_timeline(tmp_path):
    document = {"game": "tembo", "games": 30, "policy": "random", "sweep": {"journey": [1, 5]}}
    table = analysis.timeline(played(build_experiment(document)))
    assert table.equals(analysis.timeline(stored(document, tmp_path)))
    assert "60" in analysis.describe_timeline(table)
