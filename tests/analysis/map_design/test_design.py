import json
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from tembo_sim import analysis, report
from tembo_sim.analysis.core import cell_player
from tembo_sim.analysis.map_design.second_opinion import opinion
from tembo_sim.analysis.map_design.surrogate import Surrogate
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.execution.progress import Monitor
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.statistics.intervals import wilson
from tests.analysis.samples import played, toy
from tests.experiment.toys import TOY
from tests.facts import says

TRAIL = {"game": f"{Path(__file__).with_name('trail_game.py')}:TrailGame", "games": 1500}


def stones(table):
    return [json.loads(text)["stones"] for text in table["definition"]]


@pytest.fixture
def deals(monkeypatch):
    """The deals of each batch that is really played."""
    batches, play = [], cell_player.play_experiment

    def recorded(experiment, **options):
        games = play(experiment, **options)
        batches.append(games["deal"].to_list())
        return games

    monkeypatch.setattr(cell_player, "play_experiment", recorded)
    return batches


def test_proposals_differ_meet_the_limits_and_are_written_so_that_a_run_gives_their_figures(tmp_path):
    variants = {"plain": {}, "easy": {"head_start": 2, "components": {"trails": {"mine": {"stones": [1, 2]}}}}}
    experiment = TRAIL | {"sweep": {"trail": ["4", "5"], "players": [1, 3]}, "variants": variants, "target_error": "4%"}
    options = {"limits": "turns>=10", "boards": "2..8", "variant": "easy", "tolerance": "5%", "candidates": 240}
    table = analysis.design(experiment, "40%", out=tmp_path / "new.yaml", jobs=1, **options)
    assert table["status"].to_list() == ["answer"] * 3
    other = analysis.design(TRAIL, "80%", proposals=1, candidates=30, tolerance="10%", jobs=1)
    assert len({*table["name"], *other["name"]}) == 4
    assert table["mean"].is_between(0.35, 0.45).all()
    assert table["turns"].min() >= 10
    assert all(np.mean([a == b for a, b in zip(*pair, strict=False)]) < 0.7 for pair in combinations(stones(table), 2))
    written = read_experiment(tmp_path / "new.yaml")
    assert (written.axes, len(written.cells)) == (("players", "variant"), 6)
    assert all("mine" in cell.setup.components.trails for cell in written.cells)
    assert analysis.pooled(played(written), "variant")["mean"].to_list() == pytest.approx(table["mean"].to_list())
    assert says(analysis.describe_design(table), "players 1 and 3 ... easy")


def test_no_deal_is_searched_twice_and_the_experiment_s_own_are_kept_to_confirm_on(deals):
    table = analysis.design(TRAIL, "50%", proposals=1, candidates=30, tolerance="5%", jobs=1)
    *searching, confirming, _, _ = deals  # the last two are for the second opinion
    searched = [deal for batch in searching if batch != confirming for deal in batch]
    assert confirming == list(range(1500))
    assert min(searched) >= 1500
    assert len(set(searched)) == len(searched)
    assert table["games_spent"][0] == sum(map(len, deals))


@pytest.mark.parametrize(("goal", "steps"), [(20, 0), (22, 1), (26, 3)])
def test_edit_makes_no_more_changes_than_the_target_needs(goal, steps):
    rate = analysis.pooled(played(toy(games=20_000, settings={"goal": goal})))["mean"][0]
    table = analysis.design(TRAIL | {"games": 4000}, rate, edit=True, tolerance="2.5%", proposals=1, jobs=1)
    assert table["status"].to_list() == ["unchanged"] * bool(steps) + ["answer"]
    assert (table["steps"][-1], sum(stones(table)[-1])) == (steps, goal)
    assert ("as it is" if not steps else "trail 5 goes from") in analysis.describe_design(table)


def test_without_a_target_each_change_is_ranked_on_the_same_deals():
    table = analysis.design(TRAIL, edit=True, jobs=1)
    assert table.height == 16
    for row, trail in zip(table.rows(named=True), stones(table), strict=True):
        assert row["clear"]
        assert (row["effect"] > 0) == (sum(trail) < 20)
    assert table["effect"].abs().is_sorted(descending=True)
    assert table["effect"].n_unique() == 4  # the same sum plays the same games
    assert analysis.describe_design(table).startswith("If stone ")
    assert report.design_chart(table).table.height == 16


@pytest.mark.parametrize("edit", [False, True])
def test_a_target_that_cannot_be_met_is_said_so_and_writes_nothing(tmp_path, edit):
    table = analysis.design(
        TRAIL, "50%", edit=edit, limits=["turns>=20"], candidates=20, out=tmp_path / "new.yaml", jobs=1
    )
    assert "answer" not in table["status"]
    assert says(analysis.describe_design(table), "not met ... 20 trails")
    assert "beyond its limit" in report.design_page(TRAIL, table)
    assert not list(tmp_path.iterdir())


def test_a_monitor_can_stop_the_search(tmp_path):
    class Impatient(Monitor):
        def advance(self, done, planned):
            if done > 500:
                raise TimeoutError

    with pytest.raises(TimeoutError):
        analysis.design(TRAIL, "50%", out=tmp_path / "new.yaml", jobs=1, progress=Impatient())
    assert not list(tmp_path.iterdir())


def estimate(rate, games=2000):
    low, high = wilson(rate * games, games)
    return {"mean": rate, "low": low, "high": high, "games": games}


@pytest.mark.parametrize(
    ("scale", "second", "verdict"),
    [(1, 0.03, "agrees"), (1, 0.12, "finds it easier"), (1, 0.004, "finds it harder"), (0, 0.0, "cannot tell")],
)
def test_the_second_bot_is_judged_by_what_it_usually_wins(scale, second, verdict):
    rates = [(0.3, 0.008), (0.45, 0.02), (0.5, 0.021), (0.6, 0.04), (0.65, 0.04), (0.7, 0.06), (0.8, 0.09)]
    known = [(estimate(first), estimate(scale * other)) for first, other in rates]
    assert opinion(known, estimate(0.55), estimate(second))["second_verdict"] == verdict
    assert opinion(known[:3], estimate(0.55), estimate(second))["second_verdict"] == "cannot tell"


def test_the_surrogate_knows_maps_better_than_their_own_few_games_do():
    generator, rates = np.random.default_rng(1), np.linspace(0.2, 0.8, 200)
    seen = generator.binomial(32, rates) / 32
    games = {n: {"won": {"mean": mean, "variance": mean * (1 - mean) / 32, "games": 32}} for n, mean in enumerate(seen)}
    guesses = Surrogate(lambda number: [number, 1], games, ["won"]).means([*games, 99.5])[:, 0]
    assert np.abs(guesses[:-1] - rates).mean() < np.abs(seen - rates).mean() / 2
    assert guesses[-1] == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("keys", "options", "message"),
    [
        ({"game": TOY}, {}, "toy has no map"),
        ({}, {"target": None}, "give a target"),
        ({}, {"target": None, "edit": True, "limits": ["turns<=3"]}, "give a target"),
        ({}, {"target": 55}, "Write it as in 55%"),
        ({}, {"limits": ["truns<=3"]}, "Did you mean 'turns'"),
        ({}, {"boards": 9}, "a map has 2 to 8 boards"),
        ({}, {"boards": "many"}, "one number or a range"),
        ({}, {"boards": 5, "edit": True}, "must include 4"),
        ({}, {"proposals": 13}, "1 to 12 proposals"),
        ({}, {"second_policy": "careful"}, "cannot check it too"),
        ({}, {"variant": "a"}, "has no variants"),
        ({}, {"out": __file__}, "left alone"),
        ({"variants": {"a": {}, "b": {}}}, {}, "--variant, from: a, b"),
        ({"sweep": {"policy": ["random", "careful"]}}, {}, "one level of play"),
        ({"sweep": {"trail": ["4", "5"]}}, {"edit": True}, "--set trail=4"),
        ({"pin": {"deal": 3}}, {}, "pinned deal"),
    ],
)
def test_a_bad_request_is_refused_before_any_game(keys, options, message, deals):
    with pytest.raises(InputError, match=message):
        analysis.design(TRAIL | keys, **{"target": "50%"} | options)
    assert not deals


def test_a_variant_whose_edits_the_file_would_lose_is_refused(tmp_path, deals):
    (tmp_path / "mine.yaml").write_text("trails: {mine: {stones: [1, 2]}}")
    experiment = TRAIL | {"variants": {"a": {"components": str(tmp_path / "mine.yaml")}}}
    with pytest.raises(InputError, match="in a file under `use`"):
        analysis.design(experiment, "50%", out=tmp_path / "new.yaml")
    assert not deals
