import json
from pathlib import Path

import pytest

import tembo_sim
from tembo_sim import analysis, report
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import read_policy
from tests.analysis.samples import played, toy
from tests.facts import says

GAME = f"{Path(__file__).with_name('habits.py')}:WithHabits"
SETTINGS = {"rounds": 16, "goal": 26}
TABLES = {"reckless": {"reckless": 0.9}, "timid": {"timid": 0.8}}


def experiment(**keys):
    return toy(game=GAME, settings=SETTINGS, **keys)


def log_of(folder, kind, *columns):
    run = played(experiment(games=600, seed=7, policy={"name": "careful", **TABLES[kind]}))
    run.games.select(columns).collect().write_csv(folder / "log.csv")
    return folder / "log.csv"


def fitted(log, folder, **options):
    table = analysis.calibrate(experiment(), log, out=folder / "fit.yaml", jobs=1, **options)
    return table, read_policy(experiment().game, "fit.yaml", folder)[0]


@pytest.mark.parametrize(("kind", "other"), [("reckless", "timid"), ("timid", "reckless")])
def test_causes_of_loss_tell_the_kind_of_weakness(kind, other, tmp_path):
    table, policy = fitted(log_of(tmp_path, kind, "outcome", "turns"), tmp_path)
    checks = analysis.calibration_checks(table)
    assert table["setup"].to_list() == ["all games"]
    assert checks["measure"].to_list() == ["won", "fell_short", "bust", "turns_when_lost"]
    assert set(checks["verdict"]) <= {"matches", "close"}
    assert policy.parameters[kind] == table[f"dial_{kind}"][0] > 0.45 > policy.parameters[other]
    assert "mistakes" not in policy.parameters
    assert sum(each[kind] > each[other] for each in policy.plausible) >= 6
    again = played(experiment(games=4000, seed=6, policy=str(tmp_path / "fit.yaml"))).games.collect()
    shares = [(again["outcome"] == name).mean() for name in checks["measure"][:3]]
    assert checks["predicted"][:3].to_list() == pytest.approx(shares, abs=0.03)
    labels = report.calibrate_chart(table).figure().axes[0].get_yticklabels()
    assert [label.get_text().split(":")[0] for label in labels] == ["won", "fell short", "bust"]


def test_wins_alone_leave_the_kind_unknown_and_the_plausible_tables_differ(tmp_path):
    table, policy = fitted(log_of(tmp_path, "reckless", "won"), tmp_path)
    assert says(analysis.describe_calibrate(table), "weakness ... unknown")
    assert says(analysis.describe_calibrate(table), "Other kinds ... fit")
    assert " between 0 and " in table["weakness"][0]
    assert len(policy.plausible) == 8
    assert {each["reckless"] > each["timid"] for each in policy.plausible} == {True, False}
    for dial in TABLES:  # one table puts as much on each dial as the log allows
        assert max(each[dial] for each in policy.plausible) > table[f"dial_{dial}_high"][0] - 0.1


def test_a_few_games_get_the_simplest_account(tmp_path):
    (tmp_path / "log.csv").write_text("result\nwon\nwon\nwon\nbust\n")
    _, policy = fitted(tmp_path / "log.csv", tmp_path)
    assert policy.parameters["reckless"] == policy.parameters["timid"] == 0


def test_a_fit_that_is_off_the_log_s_rate_says_why(tmp_path):
    (tmp_path / "log.csv").write_text("result\n" + "won\nlost\n" * 15)
    table, _ = fitted(tmp_path / "log.csv", tmp_path)
    for gap in (0, 0.08):
        finding = analysis.describe_calibrate(table.with_columns(predicted=table["observed"] + gap))
        assert ("That gap is within chance" in finding) == bool(gap)


def test_a_rare_cause_that_turns_up_twice_does_not_reject_the_bot(tmp_path):
    (tmp_path / "log.csv").write_text("result\n" + "won\n" * 5 + "bust\n" * 3 + "fell short\n" * 2)
    table, _ = fitted(tmp_path / "log.csv", tmp_path, dials="reckless")
    assert analysis.calibration_checks(table).filter(measure="fell_short")["verdict"].item() == "too few games"


def test_a_dial_that_cannot_give_the_causes_is_reported_though_it_matches_the_wins(tmp_path):
    table, policy = fitted(log_of(tmp_path, "timid", "outcome"), tmp_path, dials="reckless")
    assert says(analysis.describe_calibrate(table), "No setting ... matches")
    assert analysis.calibration_checks(table).filter(measure="fell_short")["verdict"].item() == "differs"
    assert set(policy.parameters) == {"reckless", "plausible"}


def test_the_mistakes_columns_hold_the_rate_that_alone_would_win_as_often(tmp_path):
    run = played(experiment(games=600, seed=5, policy={"name": "careful", "mistakes": 0.5}))
    run.games.select("won").collect().write_csv(tmp_path / "log.csv")
    for dials in ((), "mistakes"):
        table, policy = fitted(tmp_path / "log.csv", tmp_path, dials=dials)
        assert 0.1 < table["mistakes_low"][0] < 0.5 < table["mistakes_high"][0]
    assert set(policy.parameters) == {"mistakes", "mistakes_interval"}


def test_losses_without_a_cause_are_taken_to_be_like_the_rest(tmp_path):
    (tmp_path / "log.csv").write_text("result\n" + "won\n" * 60 + "lost\n" * 20 + "bust\n" * 15 + "fell short\n" * 5)
    table, _ = fitted(tmp_path / "log.csv", tmp_path)
    assert analysis.calibration_checks(table).select("games", "observed").rows() == [(100, 0.6), (50, 0.1), (50, 0.3)]
    assert says(analysis.describe_calibrate(table), "20 of 40 losses ... cause")


@pytest.mark.parametrize("columns", [["outcome"], ["outcome", "turns"]])
def test_causes_without_turns_are_said_to_leave_the_pace_unchecked(columns, tmp_path):
    table, _ = fitted(log_of(tmp_path, "timid", *columns), tmp_path)
    assert ("The log gives no turns" in analysis.describe_calibrate(table)) == ("turns" not in columns)


def test_a_few_records_fix_the_dials_as_their_results_cannot(tmp_path):
    keys = {"game": GAME, "settings": SETTINGS, "games": 15, "policy": {"name": "careful", "timid": 0.4}}
    run = tembo_sim.run(keys, tmp_path / "run", jobs=1, report=False, progress=False)
    (tmp_path / "games.jsonl").write_text("\n".join(json.dumps(run.replay(0, deal).record) for deal in range(15)))
    (tmp_path / "log.csv").write_text("result\nwon\n")
    table, policy = fitted([tmp_path / "games.jsonl", tmp_path / "log.csv"], tmp_path)
    assert table["games"][0] == 16
    assert says(analysis.describe_calibrate(table), "recorded moves ... results")
    assert 0.1 < table["dial_timid_low"][0] < 0.4 < table["dial_timid_high"][0] < 0.6
    assert policy.parameters["reckless"] < 0.1


def test_an_unknown_dial_and_a_repeated_log_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"careful has no dial 'timmid'.*timid"):
        fitted(tmp_path / "log.csv", tmp_path, dials=["timmid"])
    with pytest.raises(InputError, match="each only once"):
        fitted([tmp_path / "log.csv"] * 2, tmp_path)
