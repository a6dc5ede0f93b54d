import polars as pl
import pytest

from tembo_sim import analysis
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.core.errors import InputError
from tests.analysis.samples import played, toy
from tests.experiment.toys import TOY, memory
from tests.facts import says


def win_rate(**keys):
    return played(toy(**keys)).games.select(pl.mean("won")).collect().item()


def test_a_knob_is_one_step_up_on_the_same_deals():
    table = analysis.knobs({"game": TOY, "games": 400}, jobs=1)
    effects = dict(table.select("name", "effect").rows())
    assert set(effects) == {"rounds +1", "goal +1", "head_start +1"}
    assert effects["goal +1"] == pytest.approx(win_rate(settings={"goal": 21}) - win_rate())
    assert table["effect"].abs().is_sorted(descending=True)


def test_a_knob_at_its_limit_is_the_step_up_to_it():
    def settings(head_start):
        return {"settings": {"goal": 40, "head_start": head_start}}

    table = analysis.knobs(toy(**settings(20)), ["head_start"], jobs=1)
    assert table["effect"].item() == pytest.approx(win_rate(**settings(20)) - win_rate(**settings(19)))


def test_an_unknown_knob_gets_the_nearest_name():
    with pytest.raises(InputError, match="Did you mean 'rounds'"):
        analysis.knobs(toy(), ["round"])


def test_the_ladder_gives_the_gain_over_its_weakest_rung():
    table = analysis.ladder(toy(), jobs=1)
    assert table["policy"].to_list() == ["random", "careful"]
    assert table["gain"].to_list() == pytest.approx([0, win_rate() - win_rate(policy="random")])
    assert says(analysis.describe_ladder(table), "random to careful ... worth +")


def test_in_a_competitive_game_each_rung_sits_among_the_weakest():
    table = analysis.ladder(
        memory(games=600, settings={"deck": {"-1": 6, "-2": 6, "-3": 6}}), rungs=["random", "recall"], jobs=1
    )
    assert table.select("policy", "games").rows() == [("recall, random", 1200)]
    assert table["gain_low"].item() > 0


def test_a_rung_that_searches_gets_few_games():
    rungs = ["careful", {"name": "ismcts", "simulations": 4}]
    table = analysis.ladder(toy(sweep={"goal": [10, 20]}), rungs=rungs, search_games=100, jobs=1)
    assert table["games"].to_list() == [800, 100]


def test_the_best_and_worst_set_ups_are_found_and_confirmed_on_other_deals():
    experiment = toy(games=3000, policy="random")
    table = analysis.setups(experiment, named=1, jobs=1)
    match = Match(experiment.game, experiment.cells[0].setup)
    best, typical, worst = table.rows(named=True)
    assert [match.deal(1, row["deal"]).state["points"][0] for row in (best, worst)] == [5, 0]
    assert worst["high"] < typical["low"] < typical["high"] < best["low"]
    assert typical["mean"] != win_rate(games=3000, policy="random")


def test_a_game_without_cards_says_so():
    with pytest.raises(analysis.CannotAnswer, match="no cards to swap"):
        analysis.card_values(toy())
