import numpy as np
import polars as pl
import pytest
from scipy.signal import fftconvolve
from scipy.stats import binom

from tembo_sim.experiment.execution.early_stopping import half_width, next_look
from tembo_sim.experiment.execution.executor import play_experiment, stopping_rule
from tembo_sim.experiment.execution.scheduler import Schedule
from tembo_sim.experiment.plan.chunks import Chunk
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.statistics.intervals import DealSums, wilson
from tests.experiment.toys import memory, toy

RATES = [0, 0.01, 0.5, 1]


def test_looks_are_at_fixed_numbers_of_deals():
    assert [next_look(deals) for deals in (0, 100, 101, 801, 1001, 35_000)] == [100, 100, 125, 1000, 1250, 40_000]


@pytest.mark.parametrize("target", [0.005, 0.02])
@pytest.mark.parametrize("rate", RATES)
def test_exact_coverage_with_the_stopping_rule_on(rate, target):
    going_on, deals, covered = np.ones(1), 0, 0.0  # the chance of each number of wins, among runs not yet stopped
    while going_on.sum() > 1e-9:
        more = next_look(deals + 1) - deals
        going_on, deals = fftconvolve(going_on, binom.pmf(np.arange(more + 1), more, rate)), deals + more
        wins = np.arange(deals + 1)
        stops = half_width(DealSums(deals, wins, wins, wins, deals)) <= target
        low, high = wilson(wins, deals)
        covered += going_on[stops & (low <= rate) & (rate <= high)].sum()
        going_on[stops] = 0
    assert covered > 0.935


@pytest.mark.parametrize("rate", RATES)
def test_the_schedule_itself_keeps_coverage(rate):
    """Each cell stands for one independent run, fed with coin tosses in place of games."""
    experiment = toy(games=100_000, target_error="4%", sweep={"goal": "1..300"})
    plan = Schedule(experiment, range(experiment.games), rule=stopping_rule(experiment))
    random, wins = np.random.default_rng(2), np.zeros(300)
    while plan.has_work:
        for span in plan.take(1, 1):
            rows = np.zeros(span.games, experiment.game.rules.row_dtype)
            rows["won"] = random.random(span.games) < rate
            wins[span.cell] += rows["won"].sum()
            plan.report(Chunk(span, rows, [], 1e-9))
    low, high = wilson(wins, [plan.settled[cell] for cell in range(300)])
    assert np.max(high - low) <= 0.08
    assert np.mean((low <= rate) & (rate <= high)) > 0.9


def test_each_cell_stops_at_the_first_look_that_is_narrow_enough():
    sweep = {"goal": [0, 12, 20, 10_000]}
    rows = play_experiment(toy(games=5000, target_error="2%", sweep=sweep))
    unstopped = play_experiment(toy(games=5000, sweep=sweep))
    for (cell,), games in unstopped.group_by("cell"):
        deals = next_look(1)
        while np.diff(wilson(games["won"][:deals].sum(), deals)) > 0.04:
            deals = next_look(deals + 1)
        assert rows.filter(cell=cell).equals(games[:deals])


def test_the_summary_says_why_each_cell_stopped(tmp_path, command):
    results = run_experiment(toy(games=333, target_error="2%", sweep={"goal": [0, 20]}), tmp_path)
    assert results.summary().select("games", "stopped_by").rows() == [(100, "target_error"), (333, "games")]
    assert not results.partial
    assert "1 ran out of games first" in command("summary", tmp_path).out


def test_a_competitive_cell_goes_on_until_every_seat_and_policy_is_known_well_enough(tmp_path):
    lineup = {"policy": ["random", {"name": "recall", "p": 1}, "random"], "settings": {"players": 3}}
    results = run_experiment(memory(games=5000, target_error="2.5%", **lineup), tmp_path / "target")
    deals = results.games.select(pl.col("deal").n_unique()).collect().item()
    look_before = max(look for look in map(next_look, range(deals)) if look < deals)
    earlier = run_experiment(memory(games=look_before, **lineup), tmp_path / "earlier")

    def widest(run):
        seats, policies = run.summary().row(0, named=True), run.policy_shares()
        widths = [seats[f"win_share_{seat}_high"] - seats[f"win_share_{seat}_low"] for seat in range(3)]
        return max(*widths, *(policies["win_share_high"] - policies["win_share_low"]))

    assert widest(results) <= 0.05 < widest(earlier)
