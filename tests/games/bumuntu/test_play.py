"""Bumuntu against its plain-Python model, and its policies."""

import random
from collections import Counter
from itertools import product

import pytest

from tembo_sim.games.bumuntu.state import ANIMALS
from tests.games.bumuntu.model import Model
from tests.games.bumuntu.positions import board
from tests.games.table import (
    RANDOM,
    after,
    choices,
    match_of,
    options,
    policy,
    rows,
    share_against,
    steps,
    text_of,
    view,
)

GREEDY = policy("greedy")
DISTANCES = (
    "giraffe_walk",
    "tarantula_walk",
    "crocodile_walk",
    "black_mamba_walk",
    "lion_distance",
    "elephant_distance",
)
SMALL = {"board_size": 4, "tile_mix": {"advancement": 1, "nkisi": 1}}
SETUPS = [
    {"players": 2},
    {"players": 5, "animals": ANIMALS[2:]},
    {"players": 3, "animals": ANIMALS[1:9], "start_food": 2, "tied_second": 2, "yowa": "2 each", "nkisi": [-3, 0, 4]},
    {"players": 5, "animals": ANIMALS[2:], "board_size": 4, "tile_mix": {"advancement": 1, "food": 1}, "lion_pull": 1},
]


def model_of(position):
    return Model(position.match.setup.settings, view(position, position.seat))


def pawns(position):
    return [player.pawn for player in view(position).players]


def tiles_in_play(seen):
    return Counter(tile.animal for tile in seen.tiles.values()) + sum(
        (Counter(p.tiles) for p in seen.players), Counter()
    )


@pytest.mark.bounds
@pytest.mark.parametrize("settings", SETUPS)
def test_whole_games_agree_with_the_model_and_conserve_tiles(settings):
    match = match_of("bumuntu", turn_cap=150, **settings)
    for first, game in steps(match, 2, policy("greedy", mistakes=0.3)):
        origin = None
        for before, move, reached in game:
            model, seen = model_of(before), view(reached)
            expected = model.options(origin)
            assert options(before) == list(expected)
            assert pawns(reached) == expected[text_of(before, move)]
            assert [player.score for player in model.view.players] == model.scores()
            assert tiles_in_play(seen) == tiles_in_play(view(first))
            origin = model.here


@pytest.mark.bounds
@pytest.mark.parametrize("animal", ANIMALS)
def test_every_move_from_crowded_positions_agrees_with_the_model(animal):
    chance = random.Random(animal)
    for _ in range(25):
        top, left = chance.randrange(5), chance.randrange(5)
        corner = list(product(range(top, top + 4), range(left, left + 4)))
        cells = chance.sample(corner, 5)
        tiles = {cell: chance.choice(["elephant", "flamingo"]) for cell in chance.sample(corner, 5)}
        settings = {name: chance.choice([1, 2, 2, 3, 7]) for name in (*DISTANCES, "lion_pull")}
        position = board(cells, tiles | {cells[0]: animal}, rhino_diagonal=chance.random() < 0.7, **settings)
        moves = position.legal_moves()
        found = [(text_of(position, move), pawns(next(position.after_each([move])))) for move in moves]
        assert found == list(model_of(position).move().items())


@pytest.mark.parametrize("settings", SETUPS[:3])
def test_greedy_picks_what_the_model_says_and_scores_it_highest(settings):
    match = match_of("bumuntu", **settings)
    greedy = match.game.policy("greedy")
    for _, game in steps(match, 1, GREEDY):
        for before, move, _ in game[:5] + game[5::3]:
            if before.state["barren_turns"] < 20 and len(moves := before.legal_moves()) > 1:
                wanted = model_of(before).greedy()
                assert text_of(before, move) in wanted
                scores = greedy.scores(match, None, {}, before.state, moves[:70])
                assert {text_of(before, moves[index]) for index in (scores == scores.max()).nonzero()[0]} == wanted


def test_greedy_breaks_ties_uniformly():
    picked = choices(board([(0, 0), (7, 7)], {(2, 2): "lion", (0, 2): "lion", (2, 0): "lion"}), "greedy", 900)
    assert set(picked) == {"step 0,1", "step 1,0", "step 1,1"}
    assert min(picked.values()) > 250


def test_greedy_stays_unless_food_leads_to_an_animal_move():
    tiles = {(0, 1): "lion", (2, 2): "zebra", (7, 7): "elephant"}  # the Lion has nobody to pull
    assert set(choices(board([(0, 0), (7, 7)], tiles, "food", start_food=1), "greedy")) == {"stay"}
    assert set(choices(board([(0, 0), (7, 7)], tiles, "food", start_food=2), "greedy")) == {"walk 2,2"}


def test_greedy_plays_a_whole_turn_at_random_after_twenty_barren_ones():
    position = board([(0, 0), (7, 7)], {(0, 0): "zebra advancement", (0, 5): "lion advancement"})
    position.state["barren_turns"] = 19
    assert set(choices(position, "greedy")) == {"zebra 0,5"}
    position.state["barren_turns"] = 20
    assert set(choices(position, "greedy", 300)) == set(options(position))
    swapping = after(position, "zebra 0,1")
    assert len(choices(swapping, "greedy", 200)) == 8
    assert after(swapping, "decline").state["barren_turns"] == 0
    assert after(position, "step 0,1").state["barren_turns"] == 21


def test_rollout_sees_that_ending_the_game_now_would_lose():
    # Seat 1 has the Zebra, worth 8. The Elephant alone brings 1; the Giraffe first brings 9 more.
    position = board([(0, 0), (7, 7)], {(0, 0): "elephant advancement", (0, 1): "giraffe"})
    position.state["held_animals"][0, 1, 1] = 1
    assert {move.split()[0] for move in choices(position, "greedy")} == {"elephant"}
    assert {move.split()[0] for move in choices(position, "rollout", 20)} == {"step"}


def test_rollout_always_tries_greedys_option_among_its_twelve():
    # Only ending the game at once wins: any other move reaches the cap, which counts 0.
    position = board([(3, 3), (7, 7)], {(3, 4): "zebra advancement"}, "food", start_food=9, turn_cap=1)
    assert len(options(position)) > 60
    assert set(choices(position, "rollout", 30, n=1)) == {"walk 3,4"}


def test_the_ladder_climbs():
    match = match_of("bumuntu", players=2)
    assert share_against(match, 50, GREEDY, RANDOM) > 0.95
    small = match_of("bumuntu", players=2, lion_distance=1, lion_pull=1, turn_cap=100, **SMALL)
    assert share_against(small, 30, policy("rollout"), GREEDY) > 0.7


def test_rollout_warns_of_tiles_that_cannot_be_collected():
    def cautions(**settings):
        match = match_of("bumuntu", **settings)
        return match.game.policy("rollout").cautions(match.setup, None, {})

    assert cautions(lion_distance=4) == cautions(elephant_distance=5, animals=ANIMALS[:7] + ANIMALS[9:]) == []
    assert "Lion" in cautions(**SMALL)[0]


@pytest.mark.parametrize(("never", "column"), [("food", "food_spent"), ("swap", "swaps")])
def test_a_restriction_holds_for_its_seat_only(never, column):
    games = rows(match_of("bumuntu", players=2), 20, policy("greedy", never=[never]), GREEDY)
    assert games[f"{column}_0"].sum() == 0 < games[f"{column}_1"].sum()


def test_a_row_adds_up():
    games = rows(match_of("bumuntu", players=3, start_food=1), 100)
    collected = sum(games[f"{animal}_tiles_{seat}"] for animal in ANIMALS[:8] for seat in range(3))
    assert (collected + games["tiles_left"] == 64).all()
    assert (collected + games["plain_steps"] + games["passes"] == games["turns"]).all()
    assert (games["last_mover"] == (games["turns"] - 1) % 3).all()
    assert (games["favor_points_2"] + games["nkisi_points_2"] + games["yowa_points_2"] == games["score_2"]).all()
    assert (sum(games[f"{animal}_final_slot"] for animal in ANIMALS[:8]) == 36).all()
