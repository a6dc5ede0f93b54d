import numpy as np
import polars as pl
import pytest
from scipy.stats import binomtest

from tembo_sim.statistics.clustered import clustered_means, with_intervals
from tembo_sim.statistics.intervals import DealSums, clustered_wilson, wilson


def sums_of(wins, plays):
    """`wins` has the wins of each deal on its last axis."""
    deals, total = wins.shape[-1], wins.sum(-1)
    return DealSums(deals * plays, total, (wins**2).sum(-1), total * plays, deals * plays**2)


@pytest.mark.parametrize(("wins", "games"), [(0, 1), (1, 1), (0, 50), (3, 7), (81, 263), (99_999, 100_000)])
def test_wilson_agrees_with_scipy(wins, games):
    assert wilson(wins, games) == pytest.approx(binomtest(wins, games).proportion_ci(method="wilson"), abs=1e-12)


def test_no_games_tell_nothing():
    assert wilson(0, 0) == clustered_wilson(DealSums(0, 0, 0, 0, 0)) == (0, 1)


def test_one_play_a_deal_gives_wilsons_own_interval():
    assert clustered_wilson(sums_of(np.array([1] * 30 + [0] * 70), 1)) == pytest.approx(wilson(30, 100))


@pytest.mark.parametrize("winning_deals", [0, 30, 100])
def test_plays_that_repeat_their_deal_add_nothing(winning_deals):
    sums = sums_of(8 * (np.arange(100) < winning_deals), 8)
    assert clustered_wilson(sums) == pytest.approx(wilson(winning_deals, 100))


@pytest.mark.parametrize(("deals", "plays"), [(20, 30), (300, 10)])
def test_clustered_intervals_cover_the_truth_where_plain_ones_do_not(deals, plays):
    random = np.random.default_rng(1)
    sums = sums_of(random.binomial(plays, random.beta(1.2, 1.8, (3000, deals))), plays)

    def coverage(interval):
        return np.mean((interval.low <= 0.4) & (interval.high >= 0.4))

    assert 0.935 < coverage(clustered_wilson(sums)) < 0.965
    assert coverage(wilson(sums.wins, sums.games)) < 0.8


@pytest.mark.parametrize("cells", [1, 5])
def test_a_pooled_share_is_covered_on_few_deals_of_many_plays(cells):
    random, runs, deals, plays = np.random.default_rng(2), 1500, 20, 50
    wins = random.random((runs, deals, plays)) < random.beta(0.9, 8.1, (runs, deals, 1))  # a rate of 10%
    run, deal, play = np.indices(wins.shape).reshape(3, -1)
    games = pl.LazyFrame({"cell": run * cells + play % cells, "deal": deal, "won": wins.ravel()})
    groups = {cell: cell // cells for cell in range(runs * cells)}
    found = with_intervals(clustered_means(games, groups, {"won": pl.col("won")}), share=True)
    assert 0.925 < ((found["low"] <= 0.1) & (found["high"] >= 0.1)).mean() < 0.975
    if cells == 1:
        of_the_summary = clustered_wilson(sums_of(wins.sum(axis=2), plays))
        assert pytest.approx(np.array(of_the_summary)) == found.select("low", "high").to_numpy().T


def test_a_cell_that_was_barely_begun_widens_the_pooled_interval():
    games = pl.LazyFrame({"cell": [0] * 1000 + [1] * 5, "deal": [*range(1000), *range(5)], "won": False})
    found = with_intervals(clustered_means(games, {0: 0, 1: 0}, {"won": pl.col("won")}), share=True)
    assert found["high"].item() == pytest.approx(wilson(0, 20).high, abs=0.005)
