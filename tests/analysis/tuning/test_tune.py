import polars as pl
import pytest

from tembo_sim import analysis
from tembo_sim.analysis.core import cell_player
from tembo_sim.analysis.core.selection import as_experiment
from tembo_sim.analysis.tuning.targets import read_modes
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import read_experiment
from tests.analysis.samples import played, toy
from tests.experiment.toys import memory
from tests.facts import says


@pytest.fixture
def plays(monkeypatch):
    """The deals and the number of games of each batch that is really played."""
    batches, play = [], cell_player.play_experiment

    def counted(experiment, *, deals, **options):
        games = play(experiment, deals=deals, **options)
        batches.append((deals, len(games)))
        return games

    monkeypatch.setattr(cell_player, "play_experiment", counted)
    return batches


def rates(experiment, by):
    return dict(analysis.pooled(played(experiment), by).select(pl.first(), "mean").rows())


@pytest.mark.parametrize("target", [0.25, 0.5, 0.8])
def test_tune_matches_the_full_grid_on_under_a_fifth_of_its_games(target, plays):
    moves, games = {"rounds": "5..10", "head_start": "0..5"}, 4000
    table = analysis.tune(toy(games=games, settings={"goal": 24}), target, moves, jobs=1)
    grid = played(toy(games=games, settings={"goal": 24}, sweep=moves, seed=2)).games
    grid = grid.group_by("rounds", "head_start").agg(pl.mean("won"), pl.len()).collect()
    answer = table.row(0, named=True)
    assert answer["games_spent"] == sum(count for _, count in plays) <= grid["len"].sum() / 5
    assert (answer["status"], answer["games"], answer["games_of_grid"]) == ("answer", games, grid["len"].sum())
    assert "trying everything" in analysis.describe_tune(table)
    assert "trying everything" not in analysis.describe_tune(table.with_columns(games_of_grid="games_spent"))
    found = {"rounds": 8, "head_start": 0} | {
        name: int(value) for name, value in (part.split() for part in answer["mode"].split(", ") if part != "no change")
    }
    assert grid.filter(**found)["won"].item() == pytest.approx(target, abs=0.05)
    changes = (pl.col("rounds") != 8).cast(int) + (pl.col("head_start") != 0)
    assert grid.filter((pl.col("won") - target).abs() < 0.015, changes < answer["changes"]).is_empty()


def test_the_answer_is_confirmed_on_deals_that_the_search_never_saw(plays):
    analysis.tune(toy(games=1000), "40%", {"goal": "10..40"}, jobs=1)
    assert plays[-1][0].start >= max(deals.stop for deals, _ in plays[:-1])


def test_an_unreachable_target_gives_the_closest_and_no_file(tmp_path):
    table = analysis.tune(toy(), "99%", {"head_start": "0,1,6"}, out=tmp_path / "tuned.yaml", jobs=1)
    assert table.select("status", "mode").rows() == [("closest", "head_start 6")]
    assert says(analysis.describe_tune(table), "nothing ... 99.0% ... 3.0 points ... closest")
    assert not list(tmp_path.iterdir())


def test_each_target_gets_a_mode_and_the_written_file_meets_them(tmp_path):
    experiment = toy(games=1500, sweep={"goal": [16, 24, 25]})
    targets = {"goal=16": "60%", "goal=24..25": "75%"}
    table = analysis.tune(experiment, targets, {"rounds": "-4..+6"}, tolerance="5%", out=tmp_path / "t.yaml", jobs=1)
    assert table.filter(status="answer")["goal"].to_list() == ["goal 16", "goal 24..25"]
    tuned = read_experiment(tmp_path / "t.yaml")
    first, *shared = (cell.setup.settings.rounds for cell in tuned.cells)
    assert first < 8 < shared[0] == shared[1]
    found = list(rates(tuned, "variant").values())
    assert (found[0], sum(found[1:]) / 2) == pytest.approx((0.6, 0.75), abs=0.07)


def test_one_shared_mode_keeps_the_sweep(tmp_path):
    experiment = toy(games=1000, sweep={"players": [1, 4]})
    analysis.tune(experiment, "50%", {"goal": "10..30"}, out=tmp_path / "t.yaml", jobs=1)
    tuned = read_experiment(tmp_path / "t.yaml")
    assert tuned.axes == ("players",)
    assert {cell.setup.settings.goal for cell in tuned.cells} == {24}


def test_a_limit_on_the_worst_cell_rules_out_a_shared_mode_but_not_one_each():
    experiment, moves = toy(games=600, sweep={"goal": [16, 28]}), {"head_start": "0..14"}

    def statuses(**options):
        table = analysis.tune(experiment, "80%", moves, tolerance="5%", jobs=1, **options)
        return table.filter(pl.col("status") != "alternative")["status"].to_list()

    assert statuses() == ["answer"]
    assert statuses(worst="6%") == ["closest"]
    assert statuses(worst="6%", each=["goal"]) == ["answer", "answer"]


def test_one_mode_can_be_asked_to_meet_every_target():
    experiment = toy(games=1000, sweep={"goal": [20, 28]})
    targets = {"goal=20": "85%", "goal=28": "58%"}
    table = analysis.tune(experiment, targets, {"head_start": "0..12"}, tolerance="5%", one_mode=True, jobs=1)
    answers = table.filter(status="answer")
    assert (len(answers), answers["mode"].n_unique()) == (2, 1)


@pytest.mark.parametrize(("limit", "moved"), [("turns<=7.5", "head_start"), ("turns>=9", "rounds")])
def test_a_limit_on_another_column_chooses_between_modes(limit, moved):
    moves = {"rounds": "8..14", "head_start": "0..8"}
    table = analysis.tune(toy(games=1000), "85%", moves, limits=[limit], jobs=1)
    assert table.select("status", "changes").row(0) == ("answer", 1)
    assert table["mode"][0].startswith(moved)


def test_any_columns_mean_can_be_the_target_in_a_competitive_game():
    table = analysis.tune(memory(games=1000), "72%", {"players": [2, 3]}, measure="win_share_0", jobs=1)
    assert table.select("mode", "status").row(0) == ("no change", "answer")  # seat 0 has exactly 55/76
    assert (
        analysis.tune(toy(policy="random"), 4.75, {"rounds": "2..12"}, measure="turns", jobs=1)["mode"][0] == "rounds 5"
    )


def test_the_doubt_about_a_calibrated_policy_is_carried():
    policy = {"name": "careful", "mistakes": 0.4, "mistakes_interval": [0.05, 0.9]}
    table = analysis.tune(toy(games=2000, policy=policy), "50%", {"goal": "10..30"}, jobs=1)
    answer = table.row(0, named=True)
    assert answer["doubt_low"] < answer["low"] - 0.05 < answer["high"] + 0.05 < answer["doubt_high"]
    assert "doubt about the playtesters' skill" in analysis.describe_tune(table)


@pytest.mark.parametrize(
    ("targets", "moves", "options", "message"),
    [
        (55, {"rounds": "4..9"}, {}, "Write it as in 55%"),
        ("half", {"rounds": "4..9"}, {}, "must be a number"),
        ({"": "50%", "goal=16": "60%"}, {"rounds": "4..9"}, {}, "two targets"),
        ("50%", {"ronuds": "4..9"}, {}, "Did you mean 'rounds'"),
        ("50%", {"goal": "4..9"}, {}, "goal is swept"),
        ("50%", {"head_start": "0..99"}, {}, "head_start"),
        ("50%", {}, {}, "name a setting that may move"),
        ("50%", {"rounds": "1..1000", "head_start": "0..20"}, {}, "the limit is 20,000"),
        ("50%", {"rounds": "4..9"}, {"limits": ["turns"]}, "a limit is a measure"),
        ("50%", {"rounds": "4..9"}, {"tolerance": 0}, "must be above 0"),
    ],
)
def test_a_bad_request_is_refused_before_any_game(targets, moves, options, message, plays):
    with pytest.raises(InputError, match=message):
        analysis.tune(toy(sweep={"goal": [16, 20]}), targets, moves, **options)
    assert not plays


def test_a_plus_sign_anywhere_makes_a_move_s_values_steps():
    experiment = as_experiment({"game": "tembo"})
    modes = read_modes(experiment, {"start_energy": "0..+2"}, experiment.cells)
    assert [(change.value, change.relative) for mode in modes for change in mode] == [(1, True), (2, True)]


def test_many_targets_are_counted_in_the_finding_and_listed_in_the_file(tmp_path):
    targets = {"players=1": "50%", "players=2": "50%", "players=3": "1%"}
    experiment, out = toy(sweep={"players": "1..3"}), tmp_path / "tuned.yaml"
    table = analysis.tune(experiment, targets, {"goal": "16..24"}, tolerance="8%", out=out, jobs=1)
    assert says(analysis.describe_tune(table), "2 of 3 targets ... fresh deals ... Nothing")
    assert out.read_text().count("# For ") == 3
