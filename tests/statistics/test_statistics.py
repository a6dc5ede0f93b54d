import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm
from scipy import optimize, special, stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint

from tembo_sim.statistics import by_deal
from tembo_sim.statistics.clustered import clustered_means, with_intervals
from tembo_sim.statistics.differences import holm, paired_means, paired_shares, sample_to_tell, unpaired
from tembo_sim.statistics.intervals import Z95, wilson
from tembo_sim.statistics.likelihood import Surface, Totals, terms
from tembo_sim.statistics.sampling import draw, representatives

VALUE = {"value": pl.col("value")}


def rows(values):
    cell, deal = np.indices(values.shape).reshape(2, -1)
    return pl.LazyFrame({"cell": cell, "deal": deal, "value": values.ravel().astype(float)}).fill_nan(None)


def test_paired_means_agree_with_scipy():
    before, after = np.random.default_rng(1).normal(size=(2, 40))
    found = paired_means(np.sum(after - before), np.sum((after - before) ** 2), np.array(40))
    reference = stats.ttest_rel(after, before)
    assert (found.low, found.high, found.p_value) == pytest.approx((*reference.confidence_interval(), reference.pvalue))


@pytest.mark.parametrize(("up", "down", "pairs"), [(30, 12, 500), (3, 9, 40), (7, 1, 5000)])
def test_paired_shares_invert_the_score_test_of_a_numerical_fit(up, down, pairs):
    found = paired_shares(*np.array([up, down, pairs], float))
    assert found.p_value == pytest.approx(mcnemar([[0, up], [down, 0]], exact=False, correction=False).pvalue)
    counts = np.array([up, down, pairs - up - down])
    for end in (found.low, found.high):

        def expected(rate, end=end):
            return pairs * np.array([rate + end, rate, 1 - 2 * rate - end])

        bounds = max(0, -end) + 1e-12, (1 - end) / 2 - 1e-12
        best = optimize.minimize_scalar(
            lambda r: -counts @ np.log(expected(r)), bounds=bounds, options={"xatol": 1e-12}
        )
        assert stats.chisquare(counts, expected(best.x)).statistic == pytest.approx(Z95**2, rel=1e-4)


def test_no_discordant_pair_still_gives_a_bound():
    found = paired_shares(*np.array([0, 0, 1000.0]))
    bound = Z95**2 / (1000 + Z95**2)
    assert (found.low, found.high, found.p_value) == pytest.approx((-bound, bound, 1))


@pytest.mark.parametrize("rates", [(0.1, 0.06), (0.01, 0.002), (0.3, 0.3)])
def test_paired_shares_cover_the_truth(rates):
    up, down, _ = np.random.default_rng(2).multinomial(400, [*rates, 1 - sum(rates)], 4000).T
    found = paired_shares(up, down, np.full(4000, 400))
    assert 0.94 < np.mean((found.low <= rates[0] - rates[1]) & (rates[0] - rates[1] <= found.high)) < 0.985


def test_unpaired_shares_agree_with_statsmodels():
    found = unpaired(np.array([48 / 80, *wilson(48, 80)]), np.array([56 / 70, *wilson(56, 70)]))
    assert (found.low, found.high) == pytest.approx(confint_proportions_2indep(56, 70, 48, 80, method="newcomb"))


def test_holm_agrees_with_statsmodels():
    p_values = np.random.default_rng(3).random(30) ** 4
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_the_sample_to_tell_has_four_in_five_power():
    sample = round(float(sample_to_tell(np.array(0.1), np.array(1 / 10), np.array(100), 1)))
    means = np.random.default_rng(4).normal(0.1, 1 / np.sqrt(sample), 20_000)
    assert np.mean(means * np.sqrt(sample) > Z95) == pytest.approx(0.8, abs=0.01)


def test_one_cell_gets_wilsons_interval():
    found = with_intervals(clustered_means(rows(np.arange(90)[None] < 7), {0: 0}, VALUE), share=True).row(0, named=True)
    assert (found["low"], found["high"]) == pytest.approx(proportion_confint(7, 90, method="wilson"))


@pytest.mark.parametrize("most_sums", [1_000_000, 100])
def test_pooled_variance_is_statsmodels_clustered_one(most_sums, monkeypatch):
    monkeypatch.setattr(by_deal, "MOST_SUMS", most_sums)
    random = np.random.default_rng(5)
    values = random.normal(size=200) + random.normal(size=(4, 200)) + np.arange(4)[:, None]
    values[random.random(values.shape) < 0.3] = np.nan
    table = rows(values).collect().drop_nulls()
    options = {"groups": table["deal"].to_numpy(), "use_correction": False}
    reference = sm.OLS(table["value"].to_numpy(), np.ones(len(table))).fit(cov_type="cluster", cov_kwds=options)
    found = clustered_means(rows(values), dict.fromkeys(range(4), 0), VALUE).row(0, named=True)
    assert (found["mean"], found["variance"]) == pytest.approx((reference.params[0], reference.bse[0] ** 2))
    assert found["games"] == len(table)


def test_plays_of_one_deal_are_not_taken_for_independent_games():
    once = rows(np.random.default_rng(7).random((1, 50)))
    single, doubled = (clustered_means(games, {0: 0}, VALUE) for games in (once, pl.concat([once, once])))
    assert doubled.select("deals", "variance").row(0) == pytest.approx(single.select("deals", "variance").row(0))


def test_pooled_intervals_cover_where_independent_ones_would_not():
    random, runs, cells, deals = np.random.default_rng(6), 500, 6, 150
    thresholds = np.linspace(-1, 1, cells)[:, None]
    luck = 0.9 * random.normal(size=(runs, 1, deals)) + np.sqrt(1 - 0.81) * random.normal(size=(runs, cells, deals))
    wins = luck < thresholds
    groups = {cell: cell // cells for cell in range(runs * cells)}
    found = with_intervals(clustered_means(rows(wins.reshape(-1, deals)), groups, VALUE), share=True)
    naive = wilson(wins.sum(axis=(1, 2)), cells * deals)
    assert 0.925 < ((found["low"] < 0.5) & (found["high"] > 0.5)).mean() < 0.975
    assert np.mean((naive.low < 0.5) & (naive.high > 0.5)) < 0.85


def test_cells_weigh_the_same_however_many_games_they_have():
    games = pl.concat([rows(np.ones((1, 10))), rows(np.arange(1000)[None] % 2).with_columns(pl.col("cell") + 1)])
    found = clustered_means(games, {0: 0, 1: 0}, VALUE).row(0, named=True)
    assert (found["mean"], found["variance"]) == pytest.approx((0.75, 0.25 / 1000 / 4))


def test_a_surface_recovers_the_levels_of_points_and_set_ups():
    rng, centre = np.random.default_rng(1), np.full(2, 0.5)
    points, setup, games = rng.random((300, 2)), np.arange(300) % 3, np.full(300, 500.0)
    truth = special.expit(2 - 4 * points[:, 0] ** 2 - points.prod(1) + np.array([1, 0, -1])[setup])
    wins = rng.binomial(500, truth).astype(float)
    surface = Surface.fitted(points, centre, setup, 3, Totals(games, wins, wins), share=True)
    found = surface.means(terms(points, centre) @ surface.coefficients)[np.arange(300), setup]
    assert found == pytest.approx(truth, abs=0.02)


def test_a_surface_s_likelihood_peaks_at_the_estimate_of_a_logistic_regression():
    setups, games, wins = np.array([2.0, 0.5, 1.0]), np.array([30.0, 20, 10]), np.array([20.0, 9, 5])
    reference = sm.GLM(np.c_[wins, games - wins], np.ones(3), sm.families.Binomial(), offset=setups).fit()
    likelihood = Surface(True, np.zeros(0), setups).log_likelihood(Totals(games, wins, wins), slack=0)
    levels = np.linspace(-3, 3, 601)
    assert levels[likelihood(levels).argmax()] == pytest.approx(reference.params[0], abs=0.01)


def test_draws_follow_a_narrow_ridge_and_a_few_stand_for_all():
    points = draw(lambda rows: -(((rows[:, :2].sum(1) - 1) / 0.01) ** 2) / 2, 4, np.random.default_rng(1))
    assert points[:, :2].sum(1).std() == pytest.approx(0.01, rel=0.2)
    assert points.std(0) == pytest.approx(12**-0.5, rel=0.15)  # each dial is still uniform
    few = points[representatives(points, 8)]
    assert few.mean(0) == pytest.approx(0.5, abs=0.08)
    assert few.std(0) == pytest.approx(12**-0.5, rel=0.3)
    extreme = int(points[:, 2].argmax())
    rows = representatives(points, 8, [extreme, extreme])
    assert rows[0] == extreme and len(set(rows)) == 8
    assert points[rows].mean(0) == pytest.approx(0.5, abs=0.1)
