import numpy as np
import polars as pl
import pytest
import statsmodels.api as sm

from tembo_sim import analysis
from tembo_sim.analysis.core.selection import Sample
from tembo_sim.engine.contract.insight import Insight
from tembo_sim.engine.contract.match import Match, first_states
from tests.analysis.samples import made_up, played, toy
from tests.experiment.toys import memory
from tests.facts import says
from tests.toy_game import Toy


class StarredInsight(Insight):
    rated = "goal"

    def stars(self, setup):
        return {10: 1, 11: 1, 12: 2, 13: 2}[setup.settings.goal]


class Starred(Toy):
    insight = StarredInsight()


def ranked(rates):
    wins = np.arange(1000) < 1000 * np.array(rates)[:, None]
    return analysis.ranking(made_up(toy(game=Starred(), sweep={"goal": "10..13"}), wins))


def test_a_rating_is_wrong_only_when_it_is_clearly_out_of_order():
    table = ranked([0.8, 0.3, 0.6, 0.2])
    assert table.select("name", "stars", "measured_stars", "misrated").rows() == [
        ("10", 1, 1, False),
        ("12", 2, 1, True),
        ("11", 1, 2, True),
        ("13", 2, 2, False),
    ]
    assert says(analysis.describe_ranking(table), "goal 12 ... 2 stars ... like 1")
    assert says(analysis.describe_ranking(ranked([0.8, 0.5, 0.51, 0.2])), "No star rating ... out of order")


def test_there_is_a_ranking_for_each_policy_and_player_count():
    run = played(toy(games=100, sweep={"policy": ["random", "careful"], "players": [1, 4], "goal": [10, 30]}))
    assert analysis.ranking(run).filter(rank=1).select("policy", "players", "name").rows() == [
        (policy, players, "10") for policy in ("random", "careful") for players in (1, 4)
    ]
    assert analysis.ranking(run, of="players").filter(policy="careful")["rank"].to_list() == [1, 1]


def test_a_swept_knob_is_the_mean_step():
    wins = np.arange(500) < 500 * np.array([0.9, 0.7, 0.6])[:, None]
    table = analysis.swept_knobs(made_up(toy(sweep={"goal": [10, 11, 12]}), wins))
    assert table.select("name", "effect").row(0) == ("goal +1", pytest.approx(-0.15))


@pytest.mark.bounds
def test_first_states_are_the_deals():
    experiment = toy()
    match = Match(experiment.game, experiment.cells[0].setup)
    assert first_states(match, 5, np.array([9, 2])).tobytes() == b"".join(
        match.deal(5, n).state.tobytes() for n in (9, 2)
    )


def test_a_component_effect_agrees_with_a_clustered_regression():
    run = played(toy(games=1500, policy="random", sweep={"goal": [16, 20]}))
    games = run.games.collect()
    match = Match(run.experiment.game, run.experiment.cells[0].setup)
    dealt_five = first_states(match, 1, games["deal"].to_numpy())["points"] == 5
    design = np.c_[dealt_five, games["cell"] == 0, games["cell"] == 1].astype(float)
    options = {"groups": games["deal"].to_numpy()}
    reference = sm.OLS(games["won"].to_numpy() * 1.0, design).fit(cov_type="cluster", cov_kwds=options)
    row = analysis.component_effects(run).filter(name="points = 5").row(0, named=True)
    assert (row["effect"], row["clear"]) == (pytest.approx(reference.params[0]), True)
    assert (row["low"], row["high"]) == pytest.approx(reference.conf_int()[0], abs=0.001)


@pytest.mark.parametrize("rate", [0.5, 0.005])
def test_results_that_ignore_the_deal_show_no_component_effect(rate):
    random, experiment = np.random.default_rng(1), toy()
    tables = [analysis.component_effects(made_up(experiment, random.random((1, 2000)) < rate)) for _ in range(20)]
    assert sum(table["clear"].any() for table in tables) <= 2


def test_the_deals_share_of_variance_is_recovered():
    random = np.random.default_rng(2)
    chance = random.beta(2, 2, (1, 4000, 1))  # its variance is a fifth of 1/4
    run = made_up(toy(plays=4), random.random((1, 4000, 4)) < chance)
    row = analysis.luck(run).row(0, named=True)
    assert row["low"] < 0.2 < row["high"] < row["low"] + 0.05
    wins = run.games.collect()["won"].to_numpy().reshape(-1, 4)
    between, within = 4 * wins.mean(axis=1).var(ddof=1), wins.var(axis=1, ddof=1).mean()
    assert row["deal_share"] == pytest.approx((between - within) / (between + 3 * within), abs=0.001)


def test_a_policy_without_chance_leaves_all_to_the_deal():
    assert "the deal settles all" in analysis.describe_luck(analysis.luck(played(toy(plays=2))))


def test_losses_are_shares_of_the_lost_games():
    run = played(toy())
    lost = run.games.filter(won=False).collect()
    found = dict(analysis.losses(run).select("detail", "mean").rows())
    assert found["bust"] == pytest.approx((lost["outcome"] == "bust").mean())
    assert found["turns_bust"] == pytest.approx(lost.filter(outcome="bust")["turns"].mean())


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (analysis.compare, "only one cell"),
        (analysis.ranking, "nothing to rank"),
        (analysis.luck, "played once"),
        (analysis.skill_gain, "one policy"),
        (analysis.swept_knobs, "swept no numeric setting"),
        (analysis.seats, "win or lose together"),
        (analysis.places, "no map"),
        (analysis.losses, "no game was lost"),
        (analysis.component_effects, "the same in every game"),
    ],
)
def test_a_run_that_cannot_answer_says_why(question, message):
    run = made_up(toy(), np.ones((1, 100)))
    with pytest.raises(analysis.CannotAnswer, match=message):
        question(run)
    with pytest.raises(analysis.CannotAnswer):
        question(Sample(run.experiment, run.games.head(0)))


def test_the_first_seats_known_edge_is_called_unfair():
    table = analysis.seats(played(memory(games=2000)))
    first = table.row(0, named=True)
    assert first["low"] < 55 / 76 < first["high"]
    assert says(analysis.describe_seats(table), "unfair ... seat 0 wins")


@pytest.mark.parametrize(("games", "verdict"), [(100, "undecided"), (20_000, "fair")])
def test_even_seats_are_called_fair_only_on_enough_games(games, verdict):
    first = np.arange(games) % 2 * 1.0
    rows = pl.LazyFrame({"deal": range(games), "win_share_0": first, "win_share_1": 1 - first})
    experiment = memory()
    rows = rows.with_columns(cell=0, outcome=pl.lit(experiment.game.outcomes[0].name))
    assert set(analysis.seats(Sample(experiment, rows))["verdict"]) == {verdict}


def test_spreads_agree_with_numpy():
    run = played(memory(games=500))
    games = run.games.collect()
    values = {
        "turns": games["turns"],
        "score": np.maximum(games["score_0"], games["score_1"]),
        "margin": games["margin"],
    }
    for row in analysis.spreads(run).rows(named=True):
        column = values.pop(row["measure"]).to_numpy()
        expected = column.mean(), *np.quantile(column, [0.1, 0.5, 0.9], method="inverted_cdf")
        assert (row["mean"], row["p10"], row["median"], row["p90"]) == pytest.approx(expected)
    assert not values


def test_a_rotated_line_up_credits_the_policy_and_not_the_seat():
    alike = played(memory(games=1500, policy=["random", {"name": "random", "mistakes": 1}]))
    row = analysis.skill_gain(alike).row(0, named=True)
    assert row["gain_low"] < 0 < row["gain_high"]
    run = played(memory(games=300, policy=["recall", "random"]))
    own = pl.when(policy_0="recall").then("win_share_0").otherwise("win_share_1")
    assert analysis.skill_gain(run)["mean"].item() == pytest.approx(run.games.select(own.mean()).collect().item())


def test_the_seats_of_many_cells_are_tallied_with_one_example():
    finding = analysis.describe_seats(analysis.seats(played(memory(games=300, sweep={"mistakes": [0, 0.5, 1]}))))
    assert says(finding, "unfair ... 3 cells")
    assert finding.count("seat 0") == 1
