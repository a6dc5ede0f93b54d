import numpy as np
import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from scipy import stats

from tembo_sim import analysis
from tembo_sim.analysis.comparing.robust_compare import DEPENDS, HOLDS, NO_DIFFERENCE, UNDECIDED, robust_verdict
from tembo_sim.analysis.core import contrasts
from tembo_sim.analysis.core.measures import read_measure
from tembo_sim.analysis.core.selection import Sample
from tembo_sim.engine.contract.training import Trainer
from tembo_sim.engine.core.errors import InputError
from tembo_sim.statistics import by_deal
from tests.analysis.samples import made_up, played, toy
from tests.facts import says
from tests.toy_game import Toy

VARIANTS = {"base": {}, "easy": {"head_start": {"add": 3}}, "same": {}}
PAIR = {"A": {}, "B": {}}


@pytest.fixture(scope="module")
def run():
    return played(toy(sweep={"goal": [18, 24]}, variants=VARIANTS))


def test_variants_are_compared_with_the_first_in_each_context(run):
    table = analysis.compare(run)
    assert table.select("scope", "candidate", "context", "verdict").rows() == [
        ("overall", "easy", "all", "higher"),
        ("overall", "same", "all", "identical"),
        ("cell", "easy", "goal 18", "higher"),
        ("cell", "easy", "goal 24", "higher"),
        ("cell", "same", "goal 18", "identical"),
        ("cell", "same", "goal 24", "identical"),
    ]
    rates = dict(run.games.group_by("variant").agg(pl.mean("won")).collect().rows())
    easy = table.row(0, named=True)
    assert easy["difference"] == pytest.approx(rates["easy"] - rates["base"])
    assert easy["shift_fell_short"] + easy["shift_bust"] == pytest.approx(-easy["difference"], abs=1e-6)


def test_the_answer_does_not_depend_on_the_size_of_blocks(run, monkeypatch):
    whole = analysis.compare(run)
    monkeypatch.setattr(by_deal, "MOST_SUMS", 5000)
    monkeypatch.setattr(contrasts, "_PAIRS_AT_ONCE", 100)
    assert_frame_equal(analysis.compare(run), whole)


def test_a_pooled_difference_is_scipys_paired_test_on_each_deals_mean(run):
    means = run.games.group_by("variant", "deal").agg(pl.mean("points")).sort("deal").collect()
    reference = stats.ttest_rel(*(means.filter(variant=name)["points"] for name in ("easy", "base")))
    row = analysis.compare(run, measure="points").row(0, named=True)
    assert (row["low"], row["high"]) == pytest.approx(reference.confidence_interval())


def test_a_baseline_may_be_any_value_of_any_axis(run):
    table = analysis.compare(run, baseline={"goal": "24"}).filter(scope="overall")
    assert table.select("baseline", "candidate", "verdict").rows() == [("goal 24", "goal 18", "higher")]


def test_a_policy_compared_with_itself_shows_no_difference_but_a_bound():
    first, second = (played(toy(policy="random")) for _ in range(2))
    table = analysis.compare(first, second)
    assert table.select("difference", "verdict").row(0) == (0, "identical")
    assert says(analysis.describe_compare(table), "same ... 400 deals ... under 1.0 points")


def test_runs_with_other_seeds_are_not_paired_and_so_less_sure():
    base, easy = played(toy()), {"settings": {"head_start": 2}}
    paired, apart = (analysis.compare(base, played(toy(seed=seed, **easy))).row(0, named=True) for seed in (1, 2))
    assert (paired["paired"], apart["paired"]) == (True, False)
    assert paired["high"] - paired["low"] < 0.6 * (apart["high"] - apart["low"])


def test_a_second_run_is_matched_by_its_settings_though_it_swept_none(run):
    table = analysis.compare(run, played(toy(settings={"goal": 24})), baseline={"variant": "base"})
    assert table.select("context", "verdict").rows() == [("goal 24", "identical")]


def test_only_deals_that_both_sides_played_count(run):
    cut = Sample(run.experiment, run.games.filter((pl.col("variant") != "same") | (pl.col("deal") < 150)))
    assert analysis.compare(cut).filter(candidate="same").select("deals", "verdict").unique().rows() == [
        (150, "identical")
    ]


def test_the_finding_in_words():
    before = np.arange(1000) < 500
    easier = analysis.compare(made_up(toy(variants=PAIR), [before, np.roll(np.arange(1000) < 541, 10)]))
    assert says(analysis.describe_compare(easier), "With B ... 4.1 points easier ... A ... 2.7 to 5.7")
    close = analysis.compare(made_up(toy(variants=PAIR), [before, np.roll(np.arange(1000) < 505, 50)]))
    assert says(analysis.describe_compare(close), "too close ... 33,000 more games")


def test_many_comparisons_of_like_cells_raise_no_alarm():
    wins = np.random.default_rng(1).random((400, 300)) < 0.5
    table = analysis.compare(made_up(toy(sweep={"goal": "1..200"}, variants=PAIR), wins)).filter(scope="cell")
    assert 3 <= (table["p_value"] < 0.05).sum() <= 20
    assert set(table["verdict"]) == {"too close"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"baseline": {"variant": "eazy"}}, "Did you mean 'easy'"),
        ({"baseline": {"gaol": 18}}, "Did you mean 'goal'"),
        ({"baseline": {"variant": "base,same"}}, "several cells could be the baseline"),
        ({"measure": "truns"}, "Did you mean 'turns'"),
        ({"measure": "outcome"}, "is text"),
        ({"measure": "turns and won"}, "'and' cannot join it"),
    ],
)
def test_a_bad_question_gets_a_message(run, options, message):
    with pytest.raises(InputError, match=message):
        analysis.compare(run, **options)


@pytest.mark.parametrize(
    ("measure", "value"),
    [
        ("bust", pl.col("outcome") == "bust"),
        ("Outcome != Bust", pl.col("outcome") != "bust"),
        ("(lost and turns<4)", ~pl.col("won") & (pl.col("turns") < 4)),
        ("(lost) AND (turns<4)", ~pl.col("won") & (pl.col("turns") < 4)),
        ("Fell short", pl.col("outcome") == "fell_short"),
        ("outcome=fell short", pl.col("outcome") == "fell_short"),
        ("won=no", ~pl.col("won")),
        ("points", pl.col("points")),
    ],
)
def test_measures(run, measure, value):
    expected = run.games.select(value.mean()).collect().item()
    assert analysis.pooled(run, measure=measure)["mean"].item() == pytest.approx(expected)


def test_a_real_change_holds_at_every_level():
    table = analysis.robust_compare(toy(variants=VARIANTS), jobs=1)
    assert table.select("policy", "candidate", "robust").rows() == [
        ("random", "easy", HOLDS),
        ("careful", "easy", HOLDS),
        ("random", "same", NO_DIFFERENCE),
        ("careful", "same", NO_DIFFERENCE),
    ]
    assert "easy and base holds" in analysis.describe_robust_compare(table)


@pytest.mark.parametrize(
    ("deals", "reason"), [(5, "which played only 5 deals"), (500, "where nearly all games end alike")]
)
def test_a_rung_is_said_to_end_alike_only_on_enough_deals(deals, reason):
    table = analysis.robust_compare(
        toy(games=deals, settings={"goal": 2}, sweep={"head_start": [4, 5]}), rungs=["careful"], jobs=1
    )
    finding = analysis.describe_robust_compare(table)
    assert finding.startswith("With careful playing")
    assert f"That leaves out careful, {reason}" in finding


def test_a_longer_game_helps_a_careful_bot_and_busts_a_random_one():
    table = analysis.robust_compare(toy(settings={"goal": 14}, sweep={"rounds": [10, 40]}), jobs=1)
    assert table.select("verdict", "robust").rows() == [("lower", DEPENDS), ("higher", DEPENDS)]


@pytest.mark.parametrize(
    ("second", "verdict"),
    [
        ((0.5, 0.5, -0.01, 0.01), DEPENDS),
        ((0.5, 0.52, -0.05, 0.09), UNDECIDED),
        ((0.0, 0.0, -0.001, 0.001), HOLDS),
        ((0.97, 0.99, -0.01, 0.04), HOLDS),  # it has no room to gain more
        ((0.97, 0.95, -0.06, 0.02), DEPENDS),
    ],
)
def test_a_rung_that_shows_nothing(second, verdict):
    rows = [("higher", 0.4, 0.5, 0.08, 0.12)] * 2 + [("too close", *second)]
    table = pl.DataFrame(rows, ["verdict", "baseline_mean", "candidate_mean", "low", "high"], orient="row")
    table = table.with_columns(difference=pl.col("candidate_mean") - pl.col("baseline_mean"), share=True)
    assert robust_verdict(table) == verdict


def test_each_side_is_retrained_alike_on_its_own_set_ups():
    from tembo_sim.engine.contract.policy import PolicyParameters
    from tests.toy_game import Careful

    calls, weights = [], set()

    class Weighted(PolicyParameters):
        weights: str | None = None

    class Learned(Careful):
        parameters_model = Weighted

        def build(self, match, parameters, files):
            weights.add((match.setup.settings.head_start, files.get("weights")))
            return super().build(match, parameters, files)

    class Recorder(Trainer):
        policy = "careful"

        def train(self, setups, games, seed, jobs, start=None, progress=None):
            calls.append(([setup.settings.head_start for setup in setups], games, seed))
            return bytes([setups[0].settings.head_start])

    class Trainable(Toy):
        trainer = Recorder()

        def own_policies(self):
            return {"careful": Learned()}

    table = analysis.robust_compare(toy(game=Trainable(), sweep={"head_start": [0, 3]}), retrain=77, jobs=1)
    assert calls == [([0], 77, 1), ([3], 77, 1)]
    assert weights == {(0, None), (3, None), (0, b"\0"), (3, b"\3")}
    assert table["policy"].to_list() == ["random", "careful", "careful, retrained"]


def test_changes_that_cancel_between_cells_are_not_called_identical():
    lost, won = np.zeros(50), np.ones(50)
    table = analysis.compare(made_up(toy(variants=PAIR, sweep={"goal": [1, 2]}), [lost, won, won, lost]))
    assert table.select("difference", "verdict").rows() == [(0, "too close"), (1, "higher"), (-1, "lower")]


def test_a_pooled_difference_is_covered_when_few_deals_differ():
    trials, cells, deals, gain = 400, 3, 20, 0.055
    wins = np.random.default_rng(1).random((trials + 1, cells, deals)) < gain
    wins[0] = False
    run = made_up(toy(sweep={"goal": f"0..{trials}", "rounds": f"1..{cells}"}), wins.reshape(-1, deals))
    table = analysis.compare(run, baseline={"goal": 0}).filter(scope="overall")
    assert ((table["low"] <= gain) & (table["high"] >= gain)).mean() > 0.94


def test_two_deals_that_agree_prove_nothing():
    run = made_up(toy(variants=PAIR, sweep={"goal": [1, 2]}), [[0, 0], [0, 0], [1, 1], [0, 0]])
    assert analysis.compare(run)["verdict"][0] == "too close"


def test_the_default_baseline_is_a_swept_skill_before_any_setting():
    run = made_up(toy(sweep={"mistakes": [0, 0.5], "goal": [1, 2]}), np.ones((4, 5)))
    assert set(analysis.compare(run)["baseline"]) == {"policy_mistakes 0"}


@pytest.mark.parametrize("easy", [np.ones(100), np.arange(100) < 51, np.arange(100) < 50])
def test_a_finding_starts_with_a_capital_and_keeps_the_names_as_written(easy):
    run = made_up(toy(variants={"base": {}, "iPad": {}}), [np.arange(100) < 50, easy])
    finding = analysis.describe_compare(analysis.compare(run))
    assert finding.startswith("With ")
    assert " iPad" in finding


def test_a_misspelt_name_in_a_list_is_not_passed_over(run):
    with pytest.raises(InputError, match="Did you mean 'easy'"):
        analysis.subset(run, {"variant": "base,eazy"})


def test_a_question_that_plays_keeps_to_a_subset(run):
    some = analysis.subset(run, {"variant": "base", "goal": 24})
    assert analysis.knobs(some, "rounds", jobs=1).equals(analysis.knobs(toy(settings={"goal": 24}), "rounds", jobs=1))
    with pytest.raises(InputError, match="whole experiment"):
        analysis.tune(some, "50%", {"rounds": "4..9"})


def test_equal_means_have_no_lowest_and_highest():
    run = made_up(toy(sweep={"goal": [1, 2]}), np.zeros((2, 5)))
    assert analysis.describe_pooled(analysis.pooled(run, "goal")) == "The win rate is 0.0% throughout."
    assert analysis.describe_ranking(analysis.ranking(run)).endswith("the win rate is 0.0% throughout.")


def test_a_swept_default_has_a_name_to_choose_it_by():
    run = made_up(toy(game="tembo", sweep={"start_energy": [None, 12]}), [[0, 0], [1, 1]])
    assert "lowest with start_energy default" in analysis.describe_pooled(analysis.pooled(run, "start_energy"))
    assert analysis.pooled(analysis.subset(run, {"start_energy": "default"}))["mean"].item() == 0


def test_a_journey_without_stars_is_unrated_and_shifts_no_others():
    experiment = toy(game="tembo", components={"journeys": {"1": {"stars": 0}}}, sweep={"journey": [1, 2, 9]})
    table = analysis.ranking(made_up(experiment, np.arange(300) < [[30], [270], [150]]))
    rows = table.select("name", "stars", "measured_stars", "misrated").rows()
    assert rows == [("2", 1, 1, False), ("9", 3, 3, False), ("1", None, None, False)]


def test_relative_changes_are_chosen_by_their_labels():
    run = made_up(toy(sweep={"goal": [{"add": 0}, {"add": 1}, {"add": 2}]}), np.ones((3, 2)))
    assert analysis.pooled(analysis.subset(run, {"goal": "+0, +2"}), "goal")["goal"].to_list() == ["+0", "+2"]


@pytest.mark.parametrize(("name", "opening"), [("with lions", "With lions, "), ("Without rain", "Without rain, ")])
def test_a_variant_may_bring_its_own_preposition(name, opening):
    run = made_up(toy(variants={"base": {}, name: {}}), [np.zeros(50), np.ones(50)])
    assert analysis.describe_compare(analysis.compare(run)).startswith(opening)


@pytest.mark.parametrize("series", [pl.Series, pd.Series, np.array])
def test_a_series_is_a_list_of_values(series):
    run = made_up(toy(sweep={"goal": series([1, 2, 3])}), np.ones((3, 2)))
    assert analysis.pooled(analysis.subset(run, {"goal": series([1, 3])}), "goal")["goal"].to_list() == [1, 3]


def test_every_text_column_can_be_measured_or_gets_a_message():
    experiment = toy(game="tembo")
    labels = experiment.game.labels(experiment.cells[0].setup)
    for column in (column for column in experiment.game.columns if column.type == "text"):
        name, value = column.names[-1], next(filter(None, labels[column.name]))
        games = pl.DataFrame({name: [value, "other"]})
        for operator, expected in (("=", [1, 0]), ("!=", [0, 1])):
            assert games.select(read_measure(experiment, f"{name}{operator}{value}").value)[name].to_list() == expected
        for text in (name, f"{name}<{value}", f"{name}=no such thing"):
            with pytest.raises(InputError, match=name):
                read_measure(experiment, text)
