"""Answers over several tables, on a toy whose tables lose in two ways: by going bust, and by falling short."""

import numpy as np
import polars as pl
import pytest

from tembo_sim import analysis, report
from tembo_sim import gamekit as kit
from tembo_sim.analysis.comparing.across_lineups import ALIKE, DIFFERS, SIZE_DIFFERS, UNDECIDED
from tembo_sim.analysis.core.plausible import deals_a_lineup, plausible_lineups
from tembo_sim.experiment.reading import read_experiment
from tests.analysis.samples import played, toy
from tests.facts import says
from tests.toy_game import GAMBLE, RULES, SAFE, Toy


@kit.kernel
def gamble_if_behind(tables, view, moves, player, out):
    behind = view.points + tables.rounds - view.turns < tables.goal
    out.score[SAFE], out.score[GAMBLE] = 1.0, 2.0 if behind or out.overlooked & 1 else 0.0
    if out.overlooked & 2:
        out.score[GAMBLE] = -np.inf


SCORE = kit.score_entry(gamble_if_behind, RULES)


class Habits(kit.ScoringParameters):
    reckless: float = kit.blind_spot("forgets the risk")
    timid: float = kit.blind_spot("never thinks of gambling")
    hums: float = kit.blind_spot("hums")


class Careful(kit.ScoringPolicy):
    summary = "gambles only while safe play would fall short"
    parameters_model = Habits
    score_range = 20.0

    def scorer(self, match, parameters, files):
        return kit.CompiledPolicy(SCORE)


class Dialled(Toy):
    def own_policies(self):
        return {"careful": Careful()}


GAME = Dialled()
RECKLESS, TIMID = {"reckless": 0.4}, {"timid": 0.9}
HEAD_START = {"head_start": [0, 6]}


def dialled(tables=(), goal=38, **keys):
    policy = {"name": "careful", "plausible": list(tables)}
    return toy(game=GAME, settings={"rounds": 30, "goal": goal}, **{"games": 1000, "policy": policy} | keys)


def test_the_range_is_that_of_playing_each_table_by_itself():
    table = analysis.compare(played(dialled([RECKLESS, TIMID], sweep=HEAD_START)), plausible=True, jobs=1)
    alone = [
        analysis.compare(played(dialled(policy={"name": "careful", **dials}, sweep=HEAD_START)))["difference"].item()
        for dials in (RECKLESS, TIMID)
    ]
    assert table.select("doubt_low", "doubt_high", "doubt_mean").row(0) == pytest.approx([*alone, np.mean(alone)])
    assert report.compare_chart(table).table.height == 2


@pytest.mark.parametrize(
    ("tables", "verdict", "words"),
    [
        ([TIMID, {"timid": 0.899}], ALIKE, "same whichever is right"),
        ([{"reckless": 0.1}, TIMID], SIZE_DIFFERS, "size depends"),
        ([{"reckless": 1}, TIMID], DIFFERS, "verdict depends"),
        ([{"reckless": 1}, {"reckless": 0.99}], UNDECIDED, "could be chance"),
    ],
)
def test_the_finding_says_whether_the_verdict_depends_on_the_table(tables, verdict, words):
    table = analysis.compare(played(dialled(tables, sweep=HEAD_START)), plausible=True, jobs=1)
    assert table["across_tables"].item() == verdict
    assert words in analysis.describe_compare(table)


def test_two_runs_are_compared_over_the_tables_too():
    runs = (played(dialled([{"reckless": 1}, {"timid": 1}], goal, seed=goal)) for goal in (38, 30))
    table = analysis.compare(*runs, plausible=True, jobs=1)
    assert table.select("doubt_low", "doubt_high").row(0) == (0, 1)


def test_an_answer_for_the_best_fit_alone_says_so():
    table = analysis.compare(played(dialled([RECKLESS, TIMID], sweep=HEAD_START)))
    assert "leaves out its 2 plausible tables" in analysis.describe_compare(table)
    assert "caveat" not in analysis.compare(played(dialled(sweep=HEAD_START)), plausible=True).columns


def test_the_tables_do_not_undo_a_sweep_of_the_policy():
    for cells in plausible_lineups(dialled([RECKLESS, TIMID], sweep={"timid": [0, 0.5]}).cells):
        assert [cell.policies[0].parameters["timid"] for cell in cells] == [0, 0.5]
    policy = {"name": "careful", "mistakes_interval": [0.1, 0.3]}
    assert plausible_lineups(toy(policy=policy, sweep={"mistakes": [0, 0.5]}).cells) == []


def test_many_tables_cost_twice_as_much_as_one_policy():
    assert [deals_a_lineup(*given) for given in ((10_000, 8), (10_000, 2), (2000, 8), (50, 8))] == [
        2500,
        10_000,
        1000,
        50,
    ]


def test_tune_says_how_many_tables_miss_the_target_and_its_file_keeps_them(tmp_path):
    tables = [{"hums": 1.0}, {"reckless": 1.0}]
    policy = {"name": "careful", "plausible": tables}
    experiment = toy(game=f"{__file__}:Dialled", settings={"rounds": 30}, games=1000, policy=policy)
    table = analysis.tune(experiment, "75%", {"goal": "36..46"}, out=tmp_path / "tuned.yaml", jobs=1)
    assert table.select("tables", "tables_missing").row(0) == (2, 1)
    assert table["doubt_low"][0] == pytest.approx(0.95**30, abs=0.04)
    assert "depends on which is right" in analysis.describe_tune(table)
    assert read_experiment(tmp_path / "tuned.yaml").cells[0].policies[0].plausible == tables


@pytest.fixture(scope="module")
def robust():
    return analysis.robust_compare(dialled(games=2000, variants={"base": {}, "easy": {"head_start": 6}}), jobs=1)


def test_the_weak_tables_win_equally_often_and_the_finding_says_whom_a_change_helps(robust):
    weak = robust.drop_nulls("weakness")
    assert weak["weakness"].to_list() == [
        "picks good moves, but not always the best",
        "forgets the risk",
        "never thinks of gambling",
        "hums and is imprecise",
    ]
    assert weak["baseline_mean"].to_list() == pytest.approx(weak["matched_rate"].to_list(), abs=0.05)
    assert says(analysis.describe_robust_compare(robust), "helps most ... that never thinks of gambling")
    assert "forgets the risk" in report.compare_chart(robust).table["row"]


def test_the_rungs_keep_their_rows_and_their_verdict(robust):
    experiment = dialled(games=2000, variants={"base": {}, "easy": {"head_start": 6}})
    rungs = analysis.robust_compare(experiment, rungs=GAME.ladder, jobs=1)
    assert robust.filter(pl.col("weakness").is_null())[:, : rungs.width].equals(rungs)


def test_a_change_that_is_the_same_for_all_names_no_table():
    table = analysis.robust_compare(dialled(games=300, sweep={"players": [2, 3]}), jobs=1)
    assert set(table["across_tables"].drop_nulls()) == {UNDECIDED}
    assert "No kind of weakness" in analysis.describe_robust_compare(table)


def test_a_baseline_that_nobody_wins_has_no_weak_tables():
    with pytest.warns(UserWarning, match="weakness.*not compared"):
        table = analysis.robust_compare(dialled(goal=999, games=50, sweep=HEAD_START), jobs=1)
    assert table["policy"].to_list() == ["random", "careful"]
