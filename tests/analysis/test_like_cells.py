import numpy as np
import polars as pl
import pytest

from tembo_sim import analysis
from tembo_sim.analysis.core.selection import Sample
from tembo_sim.cli.summary_text import summary_text
from tembo_sim.report.charts.run_charts import outcome_shares
from tests.analysis.samples import made_up, played, toy
from tests.facts import says


def stopped(rates, **keys):
    """A run that has only its first cells, with these win rates."""
    return made_up(toy(**keys), np.arange(100) < np.array(rates)[:, None])


@pytest.fixture(scope="module")
def in_its_third_cell():
    return stopped([10, 30, 90], sweep={"head_start": [0, 5], "goal": [22, 18]})


def test_a_ranking_uses_only_settings_that_every_value_has_played(in_its_third_cell):
    table = analysis.ranking(in_its_third_cell, "goal")
    assert table.select("name", "mean").rows() == [("18", 0.3), ("22", 0.1)]
    assert says(analysis.describe_ranking(table), "2 of its 4 cells ... out head_start 5.")


def test_so_do_pooled_means_and_causes(in_its_third_cell):
    table = analysis.pooled(in_its_third_cell, "head_start")
    assert table["mean"].to_list() == [0.1, 0.9]
    assert analysis.describe_pooled(table).endswith("leaves out goal 18.")
    assert outcome_shares(in_its_third_cell, ["goal"]).filter(outcome="won")["share"].to_list() == [0.1, 0.3]


@pytest.mark.parametrize("question", [analysis.pooled, analysis.losses])
def test_a_mean_of_everything_names_the_cell_that_it_lacks(in_its_third_cell, question):
    assert question(in_its_third_cell)["caveat"][0].endswith("leaves out (head_start 5, goal 18).")


def test_a_finished_part_of_the_run_needs_no_caveat(in_its_third_cell):
    assert "caveat" not in analysis.pooled(analysis.subset(in_its_third_cell, {"head_start": 0}), "goal")


def test_a_value_that_was_barely_begun_is_left_out_so_that_the_others_stay_whole():
    table = analysis.pooled(
        stopped([10, 20, 30, 40, 50, 60, 99], sweep={"head_start": "0..2", "goal": "1..3"}), "head_start"
    )
    assert table["mean"].to_list() == pytest.approx([0.2, 0.5])


def test_candidates_are_compared_in_the_same_contexts():
    run = stopped([10, 20, 30, 10, 90], sweep={"head_start": [0, 5], "goal": "1..3"})
    assert analysis.compare(run)["difference"].to_list() == pytest.approx([0.1, 0.2])


def test_every_step_of_a_knob_is_averaged_over_the_same_settings():
    run = stopped([10, 10, 20, 90, 30], sweep={"head_start": "0..2", "goal": [1, 2]})
    table = analysis.swept_knobs(run)
    assert table.filter(name="head_start +1")["effect"].item() == pytest.approx(0.45)
    assert says(analysis.describe_knobs(table), "step in head_start ... 4 of its 6 cells ... out head_start 2")


def test_bots_are_compared_on_the_same_settings():
    run = stopped([10, 90, 30], sweep={"policy": ["random", "careful"], "goal": [1, 2]})
    assert analysis.skill_gain(run)["mean"].to_list() == [0.1, 0.3]


def test_an_axis_that_the_grouping_decides_may_differ_between_groups():
    run = stopped([10, 20, 60, 99], game="tembo", sweep={"support": [0, 5], "journey": [1, 2, 9]})
    assert analysis.pooled(run, "stars")["mean"].to_list() == pytest.approx([0.15, 0.6])


def test_values_with_nothing_in_common_are_not_ranked():
    run = stopped([10, 20, 30, 40], sweep={"head_start": [0, 5], "goal": [1, 2]})
    with pytest.raises(analysis.CannotAnswer, match="Finish the run"):
        analysis.ranking(Sample(run.experiment, run.games.filter(pl.col("cell").is_in([0, 3]))), "goal")


def test_each_variant_is_ranked_by_itself_and_a_blend_is_called_one():
    run = stopped([10, 90, 30, 50], sweep={"goal": [1, 2]}, variants={"base": {}, "easy": {}})
    assert analysis.ranking(run).filter(rank=1).select("variant", "name").rows() == [("base", "2"), ("easy", "1")]
    assert says(analysis.describe_pooled(analysis.pooled(run)), "average ... 2 variants")


def test_a_pinned_deal_without_chance_is_one_game(play):
    run = play(pin={"deal": 3}, sweep={"goal": [0, 100]}, target_error="5%")
    summary, text = run.summary(), summary_text(run)
    assert summary["one_game"].all()
    assert summary["win_rate_high"][1] == pytest.approx(0.793, abs=0.001)
    assert "one game" in text
    assert "met" not in text
    assert analysis.pooled(run, "goal")["high"].to_list() == pytest.approx(summary["win_rate_high"])
    assert "(one game)" in analysis.describe_pooled(analysis.pooled(run, "goal"))
    table = analysis.compare(run)
    assert table.select("deals", "verdict").row(0) == (1, "too close")
    assert "counts as one game" in analysis.describe_compare(table)
    assert "counts as one game" in analysis.describe_knobs(analysis.knobs(run, "rounds", jobs=1))


@pytest.mark.parametrize("keys", [{"policy": "random"}, {"pin": {"deal": 3, "reshuffle": True}}])
def test_a_pinned_deal_with_chance_is_many_games_even_if_all_are_lost(keys):
    run = played(toy(**{"pin": {"deal": 3}, "settings": {"goal": 999}} | keys))
    assert analysis.pooled(run)["games"].item() == 400


def test_the_summary_and_the_questions_give_one_interval(play, rivals):
    run = play(plays=2, games=30, policy="random")
    assert analysis.pooled(run).select("low", "high").row(0) == pytest.approx(
        run.summary().select("win_rate_low", "win_rate_high").row(0)
    )
    assert analysis.seats(rivals).select("low", "high").row(0) == pytest.approx(
        rivals.summary().select("win_share_0_low", "win_share_0_high").row(0)
    )
