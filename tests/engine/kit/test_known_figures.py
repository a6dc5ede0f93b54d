"""The kit against figures from elsewhere, and against the same game written for the full contract."""

import hashlib
from fractions import Fraction

import numpy as np
import polars as pl
import pytest

import tembo_sim
from tembo_sim import gamekit as kit
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tests.engine.kit.games import BAOBAB, EXAMPLES, FOUR_PILES, Bazaar, example, match_of, plain

NOUGHTS = f"{EXAMPLES}/noughts.py:Noughts"
ISLAND, DECK_BUILDER = f"{EXAMPLES}/island.py:Island", f"{EXAMPLES}/deck_builder.py:DeckBuilder"


def test_random_noughts_and_crosses_go_as_is_known():
    games = tembo_sim.simulate(NOUGHTS, 200_000, policy="random")
    assert (games["win_share_0"] == 1).mean() == pytest.approx(0.585, abs=0.004)
    assert (games["outcome"] == "drawn").mean() == pytest.approx(0.127, abs=0.003)


def test_noughts_and_crosses_has_its_known_tree():
    known = {}

    def explore(position):
        """The games that can follow, the chance that seat 0 wins, and that of a draw."""
        board = position.state["board"].tobytes()
        if board not in known and position.over:
            known[board] = np.array([1, Fraction(position.result(0) == 1), Fraction(position.result(0) == 0.5)])
        elif board not in known:
            after = [explore(next(position.after_each([move]))) for move in position.legal_moves()]
            known[board] = sum(after) * [1, Fraction(1, len(after)), Fraction(1, len(after))]
        return known[board]

    assert explore(match_of(example(NOUGHTS)).deal(1, 0)).tolist() == [255_168, Fraction(737, 1260), Fraction(8, 63)]
    assert len(known) == 5478


def test_baobab_is_the_same_game_both_ways():
    both = [
        tembo_sim.simulate(game, 20_000, policy="random", players=3)
        for game in (BAOBAB, f"{EXAMPLES}/baobab_records.py:Baobab")
    ]
    assert both[0].columns == both[1].columns
    for name in ("turns", "score_0", "score_2", "stings_1", "margin"):
        first, second = (games[name] for games in both)
        assert abs(first.mean() - second.mean()) < 4 * np.hypot(first.std(), second.std()) / 20_000**0.5
    assert both[0].select(pl.sum_horizontal("^stings_.*$")).to_series().unique().to_list() == [8]


@pytest.mark.parametrize(("smithies", "least", "most"), [(0, 16.5, 17.5), (1, 14, 15)])
def test_four_provinces_take_as_many_turns_as_players_of_deck_builders_know(smithies, least, most):
    bot = {"name": f"{EXAMPLES}/deck_builder_bots.py:money", "smithies": smithies}
    four = {"cards": {"Province": {"count": 4}}}
    games = tembo_sim.simulate(DECK_BUILDER, 1000, policy=bot, players=1, components=four, jobs=1)
    assert set(games["outcome"]) == {"provinces"} and least < games["turns"].mean() < most


@pytest.mark.parametrize("name", [ISLAND, DECK_BUILDER], ids=["island", "deck-builder"])
def test_an_example_keeps_the_contract(name):
    quick = {"ismcts": {"simulations": 2}, "lookahead": {"base": "random", "simulations": 2}}
    kit.check_game(example(name), games=1, parameters=quick)


def test_the_island_can_be_lost_in_four_ways():
    stormy = {"cards": {"Surge": {"count": 20}}}  # otherwise random play sinks before the water is high
    games = tembo_sim.simulate(ISLAND, 3000, policy="random", difficulty=4, components=stormy, jobs=1)
    assert set(games["outcome"]) == {"treasure_sunk", "landing_sunk", "drowned", "high_water"}


def test_a_card_ten_behind_may_be_played():
    match = match_of(example(FOUR_PILES))
    position = match.deal(1, 0)
    card = plain(position).hands[0][0]
    position.state["tops"] = [card + 10, card + 9, card - 10, card + 1]
    texts = {match.game.notation.move_text(position, move) for move in position.legal_moves()}
    assert [f"play card={card} pile={pile}" in texts for pile in range(4)] == [True, False, True, True]


def digest_of(spec):
    played = Lineup(match_of(Bazaar), [spec] * 3).play(2026, np.arange(3), np.zeros(3, int))
    content = played.moves.astype("<i4").tobytes() + played.rows["till"].astype("<i4").tobytes()
    return hashlib.sha256(content).hexdigest()[:16]


@pytest.mark.digest
def test_stored_games_of_the_kit_go_as_they_did():
    """Runs keep only a seed and move codes, so deals and codes can never change. This is the released digest."""
    assert digest_of(PolicySpec("random")) == "982f0fe936cc3e20"
