import polars as pl
import pytest
from openpyxl import Workbook

from tembo_sim import analysis, report
from tembo_sim.analysis.playtests import read_playtests
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import build_experiment, read_policy
from tests.analysis.samples import played, toy
from tests.experiment.toys import memory

CLEAN = "goal,players,won\n20,2,true\n20,2,false\n24,3,false\n"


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
    assert "No value of the dial matches" in analysis.describe_calibrate(
        analysis.calibrate(toy(), tmp_path / "log.csv")
    )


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


def read(tmp_path, text, encoding="utf-8", experiment=None):
    (tmp_path / "log.csv").write_bytes(text.encode(encoding))
    return read_playtests(experiment or toy(), tmp_path / "log.csv")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        ("Our games\n\n Goal ; Players ; Result\n20.0;2 players; WIN \n\n20;2;Lost\n24;3;fell short\n", "utf-8-sig"),
        ("goal,players,outcome,won\n20,,won,y\n,2,bust,0\n24,3,,no\n", "utf-8"),
    ],
)
def test_a_log_as_people_save_it(tmp_path, text, encoding):
    clean, log = read(tmp_path, CLEAN), read(tmp_path, text, encoding)
    assert log.results == clean.results == ((1, 0), (0,))
    assert [cell.labels for cell in log.cells] == [{"players": 2, "goal": 20}, {"players": 3, "goal": 24}]


def test_a_workbook_with_notes_and_an_unfinished_game(tmp_path):
    book = Workbook()
    for row in (["Goal", "Won?", "Notes"], [20, True, "fun"], [20, None, "gave up"], [24.0, False, None]):
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    log = read_playtests(toy(), tmp_path / "log.xlsx")
    assert log.results == ((1,), (0,))
    assert ["'Notes'" in log.notices[0], "row 3" in log.notices[1]] == [True, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("goal,won\n20,yes\n20,wno\n", "3: 'wno' is not a result. Did you mean 'won'"),
        ("goal,won\n-4,yes\n", "2: goal"),
        ("goal,won,outcome\n20,yes,bust\n", "says both 'yes' and 'bust'"),
        ("goal,score\n20,3\n", "no column `won`"),
        ("goal,won\n20,\n", "no game with a result"),
    ],
)
def test_a_fault_in_a_log_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_blank_setting_is_the_experiments_and_is_named(tmp_path):
    log = read(tmp_path, "goal,won\n24,yes\n,no\n", experiment=toy(settings={"goal": 7}))
    assert [cell.setup.settings.goal for cell in log.cells] == [24, 7]
    assert log.notices[0].endswith("goal is blank, so it is taken from the experiment, in row 3.")


def test_a_swept_setting_must_be_in_the_log(tmp_path):
    with pytest.raises(InputError, match="several values of rounds"):
        read(tmp_path, CLEAN, experiment=toy(sweep={"rounds": [6, 8]}))


def test_a_relative_change_follows_the_logs_player_count(tmp_path):
    experiment = build_experiment(
        {"game": "tembo", "settings": {"start_energy": {"add": 2}}, "sweep": {"players": [2, 4]}}
    )
    log = read(tmp_path, "players,won\n2,yes\n4,no\n", experiment=experiment)
    assert [cell.setup.settings.start_energy for cell in log.cells] == [11, 8]
