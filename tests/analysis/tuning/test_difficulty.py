import numpy as np
import polars as pl
import pytest

from tembo_sim import analysis
from tembo_sim.analysis.core.selection import Sample
from tembo_sim.analysis.tuning.difficulty_text import difficulty_grid
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import build_experiment
from tests.analysis.samples import made_up, played, toy
from tests.facts import says


def with_rates(experiment, rates):
    return made_up(experiment, np.arange(400) < 400 * np.ravel(rates)[:, None])


@pytest.mark.parametrize(
    ("rates", "expected"),
    [
        ([0.2, 0.7, 0.9], ("1", "clear", 1, 1, 1)),
        ([0.7, 0.8, 0.9], ("0", "clear", 0, 0, 0)),
        ([0.2, 0.51, 0.9], ("1?", "too close", 1, 1, 2)),
        ([0.2, 0.49, 0.9], ("2?", "too close", 2, 1, 2)),
        ([0.1, 0.2, 0.49], ("never?", "too close", None, 2, None)),
        ([0.1, 0.2, 0.3], ("never", "never", None, None, None)),
    ],
)
def test_an_entry_is_as_sure_as_its_intervals(rates, expected):
    table = analysis.difficulty(with_rates(toy(sweep={"head_start": "0..2"}), rates), "50%", "head_start")
    assert table.select("entry", "status", "value", "possible", "safe").row(0) == expected


def test_where_less_is_easier_it_gives_the_most():
    table = analysis.difficulty(with_rates(toy(sweep={"goal": [20, 10, 30]}), [0.7, 0.9, 0.2]), "50%", "goal")
    assert table["value"].item() == 20
    assert says(analysis.describe_difficulty(table), "most goal ... 50%")


def test_a_file_gives_what_its_stored_sweep_does_whether_or_not_it_sweeps_the_setting():
    sweep = {"policy": ["random", "careful"], "goal": [20, 26]}
    swept = toy(sweep=sweep | {"head_start": "0..12"})
    stored = analysis.difficulty(played(swept), "60%", "head_start", "0..10")
    assert stored["value"].n_unique() > 2
    for experiment in (swept, toy(sweep=sweep)):
        assert analysis.difficulty(experiment, "60%", "head_start", "0..10", jobs=1).equals(stored)


def test_tembo_s_grid_is_by_table_players_and_stars_and_each_rating_may_have_its_target():
    sweep = {"policy": ["family", "skilled"], "players": [2], "journey": [9, 1, 2], "support": [0, 5]}
    rates = [[0.1, 0.2], [0.1, 0.7], [0.5, 0.9], [0.6, 0.9], [0.9, 1], [0.9, 1]]
    run = with_rates(build_experiment({"game": "tembo", "sweep": sweep}), rates)
    grid = difficulty_grid(analysis.difficulty(run, {"stars=1": "70%", "stars=3": "40%"}, "support"))
    assert grid.columns == ["policy", "players", "1 star", "3 stars"]
    assert grid.rows() == [("family (assumed)", "2", "5", "never"), ("skilled", "2", "0", "0")]


def test_an_entry_that_lacks_games_gets_no_answer():
    run = with_rates(toy(sweep={"goal": [10, 20], "head_start": [0, 1]}), [0.2, 0.9, 0.8, 0.9])
    table = analysis.difficulty(Sample(run.experiment, run.games.filter(pl.col("cell") != 2)), "50%", "head_start")
    assert table["entry"].to_list() == ["1", "n/a"]
    assert "unfinished" in analysis.describe_difficulty(table)


@pytest.mark.parametrize(
    ("targets", "setting", "values", "each", "message"),
    [
        (60, "rounds", "4..9", None, "Write it as in 55%"),
        ("60%", "ronuds", "4..9", None, "Did you mean 'rounds'"),
        ("60%", "rounds", None, None, "rounds is not swept"),
        ("60%", "rounds", "4", None, "at least two"),
        ("60%", "rounds", "+1..+3", None, "without a sign"),
        ("60%", "goal", "10,15,20", None, "lacks 15"),
        ("60%", "rounds", "4..9", ["rounds"], "cannot be one of its axes"),
        ({"goal=10": "60%", "goal=20": "50%"}, "rounds", "4..9", ["players"], "two targets"),
    ],
)
def test_refusals(targets, setting, values, each, message):
    with pytest.raises(InputError, match=message):
        analysis.difficulty(toy(games=5, sweep={"goal": [10, 20]}), targets, setting, values, each=each, jobs=1)
