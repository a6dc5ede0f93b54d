"""Pacing, on a game whose answers can be worked out by hand, and its chances against those of Tembo's own games."""

import numpy as np
import polars as pl
import pytest
from scipy.special import logit

import tembo_sim
from tembo_sim import analysis, report
from tembo_sim.analysis.core.chance_paths import ChancePaths
from tembo_sim.cli.app import main
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.execution.progress import Monitor
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.statistics.recalibration import FOLDS, Recalibration
from tests.analysis import samples
from tests.analysis.best_of_three import Rivals, Together, Unjudged
from tests.facts import says


def played(game, games=4000, **keys):
    return samples.played(build_experiment({"game": game, "games": games, "seed": 1, **keys}))


def known(p):
    """The last rally is idle after two alike. With p of 0.4 or 0.6, no other chance lies outside 10% to 90%."""
    q = 1 - p
    win, split = p * p * (1 + 2 * q), 2 * p * q
    return {
        "decided": 2 / 3 + split / 3,
        "decided_wins": 2 / 3 + split * p / win / 3,
        "decided_losses": 2 / 3 + split * q / (1 - win) / 3,
        "comebacks": q * p * p / win * (p * p < 0.25),
        "collapses": p * q * q / (1 - win) * (1 - q * q > 0.75),
        "real_choices": (1 + split) / 3,
        "real_choices_0": (1 + split) / 2,
        "real_choices_1": 0,
    }


def assert_near(row, answers):
    for name, answer in answers.items():
        assert row[name] == pytest.approx(answer, abs=0.03), name
        assert row[f"{name}_low"] - 0.01 <= answer <= row[f"{name}_high"] + 0.01, name
        assert row[f"{name}_high"] - row[f"{name}_low"] < 0.07, name


@pytest.fixture(scope="module")
def team():
    return played(Together, sweep={"odds": [40, 60]})


@pytest.fixture(scope="module")
def table(team):
    return analysis.pacing(team, sample=4000, jobs=1)


def test_a_team_s_figures_are_the_known_ones_though_the_judge_overrates_it(team, table):
    assert table["chances_by"].to_list() == ["hopeful"] * 2
    for row in table.rows(named=True):
        assert_near(row, known(row["odds"] / 100))
        wins = team.games.filter(cell=row["cell"]).select(pl.sum("won")).collect().item()
        assert (row["comebacks_games"], row["collapses_games"], row["decided_games"]) == (wins, 4000 - wins, 4000)


def test_the_seat_with_nothing_to_decide_is_named(table):
    assert says(analysis.describe_pacing(table.head(1)), "seat 1")


def test_the_curves_start_at_the_win_rate(team):
    curves = analysis.pacing_curves(team, sample=4000, jobs=1)
    assert curves.filter(turn=1)["median"].to_list() == pytest.approx([0.352, 0.352, 0.648, 0.648], abs=0.02)
    assert says(report.pacing_chart(curves).svg(), "wins ... losses")


def test_rivals_figures_are_the_known_ones():
    row = analysis.pacing(played(Rivals, settings={"odds": 65}), sample=4000, jobs=1).row(0, named=True)
    p, q = 0.65, 0.35
    # Seat 0 starts ahead. Only seat 1 is ever under 25% at its own turn, after it has lost the first rally.
    answers = {"decided": 2 / 3 + 2 * p * q / 3, "comebacks": p * q * q, "collapses": 0, "close": 0}
    assert_near(row, answers | {"lead_changes": q * q * (1 + 2 * p)})
    assert row["real_choices_1"] == 0


def test_rivals_curves_take_in_every_seat_at_each_point():
    curves = analysis.pacing_curves(played(Rivals, 400, settings={"odds": 65}), jobs=1).filter(group="winners")
    assert curves["turn"].to_list() == [1, 3] and curves["games"][0] == 400


def test_a_self_taught_bot_gives_the_known_figures_too():
    run = played(Together, policy={"name": "learned", "training": 60000})
    row = analysis.pacing(run, sample=4000, jobs=1).row(0, named=True)
    assert row["chances_by"] == "learned(training=60000)"
    assert row["decided"] == pytest.approx(known(0.6)["decided"], abs=0.06)


def test_a_game_that_is_always_won_is_decided_from_the_start():
    row = analysis.pacing(played(Together, 200, settings={"odds": 100}), jobs=1).row(0, named=True)
    assert (row["decided"], row["comebacks"], row["collapses"]) == (0, 0, None)
    assert 0 < row["comebacks_high"] < 0.03


def test_a_game_without_an_estimate_is_refused():
    with pytest.raises(analysis.CannotAnswer, match="estimates"):
        analysis.pacing(played(Unjudged, 10), jobs=1)


def test_no_game_has_a_say_in_its_own_chances():
    random = np.random.default_rng(0)
    terms, results, games = random.normal(size=(200, 8)), random.integers(2, size=200).astype(float), np.arange(200)
    folds = games % FOLDS
    chances, flipped = (
        Recalibration(np.zeros(200), terms, each, games, folds).chances
        for each in (results, np.where(folds == 0, 1 - results, results))
    )
    assert logit(chances[folds == 0]) == pytest.approx(logit(flipped[folds == 0]), abs=0.01)
    assert np.abs(chances - flipped)[folds != 0].max() > 0.05


def test_an_interval_takes_in_the_doubt_about_the_calibration():
    """With odds of 50%, a lost first rally leaves exactly 25%: a quarter of the wins are comebacks, or none."""
    row = analysis.pacing(played(Together, 1000, settings={"odds": 50}), jobs=1).row(0, named=True)
    assert row["comebacks_high"] - row["comebacks_low"] > 0.15


def test_compare_gives_the_same_figures(team, table):
    for name in ("decided", "comebacks", "real_choices", "close"):
        row = analysis.compare(team, measure=name, jobs=1).row(0, named=True)
        assert [row["baseline_mean"], row["candidate_mean"]] == pytest.approx(table[name].to_list(), abs=1e-6)


def test_tune_keeps_to_a_limit_on_pacing():
    """Odds of 40% and 60% both come near the target, but only the first has comebacks."""
    document = {"game": Together, "games": 1000, "settings": {"odds": 95}}
    for limit, mode in (("comebacks>=15%", "odds 40"), ("comebacks<=5%", "odds 60")):
        found = analysis.tune(document, "50%", {"odds": [40, 60]}, tolerance="25%", limits=[limit], jobs=1)
        assert found.filter(status="answer")["mode"].to_list() == [mode]


@pytest.mark.parametrize("measure", ["decided>0.5", "won and comebacks"])
def test_a_condition_on_a_figure_of_the_whole_cell_is_refused(team, measure):
    with pytest.raises(InputError, match="whole cell"):
        analysis.pooled(team, measure=measure)


FAMILY = {"game": "tembo", "policy": "family", "games": 600, "settings": {"players": 3, "journey": 5, "support": 2}}


def test_the_chances_are_those_of_the_table_that_plays():
    experiment = build_experiment(FAMILY)
    turns = ChancePaths(experiment, experiment.cells[0], range(600), 1, Monitor()).turns
    assert (turns["forecast"] - turns["result"]).mean() > 0.2
    bands = turns.group_by((4 * pl.col("chance")).floor().alias("band")).agg(pl.mean("chance", "result"))
    assert len(bands) == 4
    assert bands["chance"].to_list() == pytest.approx(bands["result"].to_list(), abs=0.05)


def test_a_file_and_its_stored_run_give_the_same_answer(tmp_path):
    file = tmp_path / "family.yaml"
    file.write_text("game: tembo\npolicy: family\ngames: 120\nsweep: {support: [1, 3]}\n")
    results = tembo_sim.run(file, out=tmp_path / "run", jobs=1)
    for source, jobs in ((file, "1"), (results.folder, "2")):
        files = ["--table", str(tmp_path / f"{jobs}.csv"), "--chart", str(tmp_path / f"{jobs}.svg")]
        with pytest.raises(SystemExit, match="0"):
            main(["pacing", str(source), "--jobs", jobs, *files])
    assert (tmp_path / "1.csv").read_text() == (tmp_path / "2.csv").read_text()
    assert pl.read_csv(tmp_path / "1.csv")["decided_games"].to_list() == [120, 120]
    assert says(report.write_report(results, full=True).read_text(), "Is it exciting? ... decided")
