from collections import Counter

import numpy as np
import polars as pl
import pytest
from ruamel.yaml import YAML

from tembo_sim import analysis
from tembo_sim.engine.contract.insight import LONGER_DECK
from tembo_sim.engine.contract.match import Match
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.runner import run_experiment


def tembo(**keys):
    return build_experiment({"game": "tembo", "policy": "random", "games": 300} | keys)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    experiment = tembo(sweep={"journey": [5, 9]}, settings={"support": 2, "start_energy": 12}, keep_moves=30)
    return run_experiment(experiment, tmp_path_factory.mktemp("tembo") / "run", jobs=1)


def deal_of(game, setup, deal):
    return game.notation.deal_summary(Match(game, setup).deal(1, deal))


@pytest.mark.bounds
def test_what_the_deal_decided_agrees_with_its_record():
    game = tembo().game
    setup = game.setup(support=2, events=True)
    factors = game.insight.dealt(Match(game, setup), 1, np.arange(40))
    for deal in range(40):
        record, present = deal_of(game, setup, deal), {f.name for f in factors if f.present[deal]}
        first_deck = record["deck"][2:19]
        expected = {
            *(f"starting card {card} dealt" for hand in record["hands"] for card in hand),
            *(f"support card {card} dealt" for card in record["deck"][:2]),
            *(f"{name} in slot {slot}" for slot, (name, _) in enumerate(record["boards"], 1)),
            *(f"slot {slot} turned {90 * turns} degrees" for slot, (_, turns) in enumerate(record["boards"], 1)),
            *(f"{name} active at the start" for name in record["events"][:2]),
            *(f"{name} among the next four events" for name in record["events"][2:6]),
            f"seat {record['first']} goes first",
        }
        assert {name for name in present if "deck" not in name} == expected
        assert ("a Lion card in the top 3 of deck I" in present) == ("L" in first_deck[:3])
        assert ("two Matriarch cards in a row in deck I" in present) == ("M M" in " ".join(map(str, first_deck)))
        assert ("most Matriarch cards in the top half of deck I" in present) == (first_deck[:8].count("M") > 2)


def test_cells_can_be_chosen_by_stars_and_by_loose_spelling(results):
    for where in ({"stars": 3}, {"stars": "3..4"}, {"journey": "Journey 9"}, {"journey": 9}):
        assert analysis.pooled(analysis.subset(results, where), "journey")["journey"].to_list() == ["9"]
    assert dict(analysis.ranking(results).select("name", "stars").rows()) == {"5": 2, "9": 3}


def test_starving_splits_into_doubles_and_chosen_actions(results):
    found = dict(analysis.losses(results).select("detail", "mean").rows())
    assert 0 < found["starved_by_double"] < found["starved"]
    assert found["starved_by_double"] + found["starved_by_choice"] == pytest.approx(found["starved"])


def test_energy_over_time_is_that_of_the_first_deals_records(results):
    curve = analysis.timeline(results, sample=60).filter(gauge="energy", group="lost")
    assert curve.select("turn", "games", "mean").row(0) == (0, 60, pytest.approx(12))
    turns = results.games.filter(pl.col("deal") < 30).collect()["turns"]
    assert curve["games"].to_list() == [(turns >= turn).sum() for turn in curve["turn"]]
    assert curve["mean"][-1] < 6


def test_every_loss_and_every_lion_strike_has_its_place(results):
    table = analysis.places(results, sample=60)
    games = results.games.collect()
    marked = table.filter(pl.col("count") > 0, kind="losses", map="journey 5")
    ends = Counter(games.filter(journey="5", won=False).select("end_column", "end_row").rows())
    assert {(x, y): count for x, y, count in marked.select("x", "y", "count").rows()} == ends
    taken = games.filter(pl.col("deal") < 30)["lost_to_lions"]
    assert 0 < (taken > 0).sum() <= table.filter(kind="lion strikes")["count"].sum() <= taken.sum()


def test_usage_adds_up_to_the_builds_and_placements(results):
    uses = dict(analysis.usage(results, sample=60).group_by("use").agg(pl.sum("per_game")).rows())
    first = results.games.filter(pl.col("deal") < 30).collect()
    assert (uses["build"], uses["place"]) == pytest.approx((first["builds"].mean(), first["placements"].mean()))


def test_a_swapped_card_keeps_its_place_in_the_shuffle_and_a_longer_deck_adds_one():
    game = tembo().game
    setup = game.setup()
    contrasts = {contrast.name: contrast for contrast in game.insight.card_contrasts(setup)}
    assert len(contrasts) == 45 + 3  # no support card is in play
    swapped = contrasts["card 17"].without_it[0]
    assert deal_of(game, swapped, 3) == deal_of(game, setup, 3)
    assert swapped.components.cards[17].face == setup.components.cards[18].face
    longer = deal_of(game, contrasts["one more card in deck II"].with_it[0], 3)["deck"]
    assert [card for card in longer if card != 50] == deal_of(game, setup, 3)["deck"] != longer


def test_a_card_like_all_its_deck_is_worth_nothing_though_a_longer_deck_is_not():
    card = {"face": ".oG/o.G/.w.", "footprint": "pair_up", "symbol": "paw"}
    decks = {"starting": range(3), "I": range(3, 5)}
    cards = [{"id": number, "deck": deck, **card} for deck, numbers in decks.items() for number in numbers]
    experiment = tembo(games=120, settings={"players": 1, "hand_size": 2}, components={"cards": cards})
    table = analysis.card_values(experiment, measure="turns", jobs=1)
    assert table.filter(pl.col("kind") != LONGER_DECK)["effect"].to_list() == [0] * 5
    assert table.select("name", "clear").row(0) == ("one more card in deck I", True)
    assert "Having one more card in deck" in analysis.describe_card_values(table)


def test_a_named_set_up_is_a_layout_that_a_file_can_pin():
    experiment = tembo(games=40)
    best = analysis.setups(experiment, candidates=8, measure="turns", jobs=1).row(0, named=True)
    pinned = tembo(settings={"layout": YAML(typ="safe").load(best["setup"])})
    boards = deal_of(experiment.game, experiment.cells[0].setup, best["deal"])["boards"]
    assert deal_of(pinned.game, pinned.cells[0].setup, 1234)["boards"] == boards


def test_the_campaign_answers_from_its_own_rows(tmp_path):
    results = run_experiment(tembo(game="tembo-campaign", games=400, keep_moves=8), tmp_path / "run", jobs=1)
    games, first = results.games.sort("deal").collect(), results.experiment.cells[0]
    assert analysis.losses(results).filter(detail="early_loss")["mean"].item() == (games["games_won"] == 0).mean()
    factors = results.experiment.game.insight.dealt(Match(results.experiment.game, first.setup), 1, np.arange(400))
    present = {factor.name: factor.present for factor in factors}
    assert present["journey 2 first"].tolist() == (games["journey_1"] == "2").to_list()
    assert all(present[f"scenario {name} offered first"][deal] for deal, name in enumerate(games["scenario_1"]))
    assert analysis.usage(results, sample=8).filter(use="chosen")["per_game"].sum() == pytest.approx(2)
    curve = analysis.timeline(results, sample=8).filter(gauge="energy")
    assert curve["games"].to_list() == [(games["turns"][:8] >= turn).sum() for turn in curve["turn"]]
