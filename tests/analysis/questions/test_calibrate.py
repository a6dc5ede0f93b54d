import polars as pl
import pytest

from tembo_sim import analysis, report
from tembo_sim.experiment.reading import read_policy
from tests.analysis.samples import played, toy
from tests.experiment.toys import memory
from tests.facts import says


def simulated_log(path, mistakes, games, seed):
    policy = {"name": "careful", "mistakes": mistakes}
    run = played(toy(games=games // 2, seed=seed, policy=policy, sweep={"goal": [18, 23]}))
    run.games.select("goal", "won").collect().write_csv(path)
    return path


@pytest.mark.parametrize("mistakes", [0.0, 0.3, 0.7])
def test_a_known_dial_is_recovered_from_a_long_log(mistakes, tmp_path):
    log = simulated_log(tmp_path / "log.csv", mistakes, 3000, seed=7)
    table = analysis.calibrate(toy(), log, out=tmp_path / "fit.yaml", jobs=1)
    fit = table.row(0, named=True)
    assert fit["mistakes"] == pytest.approx(mistakes, abs=0.07)  # about three standard errors
    assert fit["mistakes_low"] <= fit["mistakes"] <= fit["mistakes_high"] < fit["mistakes_low"] + 0.13
    assert table["predicted"].to_list() == pytest.approx(table["observed"].to_list(), abs=0.03)
    (policy,) = read_policy(toy().game, "fit.yaml", tmp_path)
    interval = [fit["mistakes_low"], fit["mistakes_high"]]
    assert (policy.name, policy.parameters) == ("careful", {"mistakes": fit["mistakes"], "mistakes_interval": interval})


def test_sixty_games_tell_little_and_the_interval_says_so(tmp_path):
    experiment = toy(games=2000)
    logs = (simulated_log(tmp_path / "log.csv", 0.4, 60, seed) for seed in range(10, 22))
    tables = [analysis.calibrate(experiment, log, jobs=1) for log in logs]
    fits = pl.concat(table.head(1) for table in tables)
    assert len(fits.filter(pl.col("mistakes_low") <= 0.4, pl.col("mistakes_high") >= 0.4)) >= 10
    assert (fits["mistakes_high"] - fits["mistakes_low"]).min() > 0.25
    assert "So few games tell little" in analysis.describe_calibrate(tables[0])


def test_playtesters_beyond_the_bot_are_not_passed_off_as_a_fit(tmp_path):
    (tmp_path / "log.csv").write_text("goal,won\n" + "26,yes\n" * 40)
    assert says(analysis.describe_calibrate(analysis.calibrate(toy(), tmp_path / "log.csv")), "No value ... matches")


def test_a_competitive_game_is_fitted_by_its_length(tmp_path):
    settings = {"deck": {"-1": 6, "-2": 6, "-3": 6}}
    real = played(
        memory(games=300, seed=9, settings=dict(settings), policy={"name": "recall", "p": 1, "mistakes": 0.5})
    )
    real.games.select("turns").collect().write_csv(tmp_path / "log.csv")
    experiment = memory(settings=settings, policy={"name": "recall", "p": 1})
    table = analysis.calibrate(experiment, tmp_path / "log.csv", jobs=1)
    fit = table.row(0, named=True)
    assert 0.4 < fit["mistakes_low"] < 0.5 < fit["mistakes_high"] < 0.6
    axes = report.calibrate_chart(table).figure().axes[0]
    assert axes.get_xlabel() == "mean turns"
    assert axes.get_xlim()[0] < fit["observed"] < axes.get_xlim()[1]


def test_the_playtesters_own_interval_is_not_cut_off_where_the_dial_ends(tmp_path):
    (tmp_path / "log.csv").write_text("goal,won\n" + "18,yes\n" * 9 + "18,no\n")
    table = analysis.calibrate(toy(), tmp_path / "log.csv", jobs=1)
    assert "anything from 59.6% to 98.2%" in analysis.describe_calibrate(table)
    assert table["read"][0].startswith("Read 10 games, 9 won")


@pytest.mark.parametrize("log", ["40,yes\n", "40,yes\n40,no\n"])
def test_a_bot_is_not_rejected_on_a_game_or_two(tmp_path, log):
    (tmp_path / "log.csv").write_text("goal,won\n" + log)
    finding = analysis.describe_calibrate(analysis.calibrate(toy(), tmp_path / "log.csv", jobs=1))
    assert says(finding, "cannot show ... careful")
