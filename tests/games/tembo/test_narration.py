import re
from itertools import pairwise

import pytest

import tembo_sim
from tembo_sim.games.tembo.effect_words import effect_words


@pytest.fixture(scope="module")
def moves(tmp_path_factory):
    """Each move of some games with events, as its words and the positions before and after it."""
    experiment = {"game": "tembo", "games": 25, "policy": "novice", "settings": {"events": True}, "keep_moves": "all"}
    results = tembo_sim.run(experiment, tmp_path_factory.mktemp("run"), report=False, progress=False)
    return [
        (before.match.game.notation.move_words(before, move), before, after)
        for game in results.replays(results.games.collect())
        for move, (before, after) in zip(game.moves, pairwise(game.positions()), strict=True)
    ]


def test_lion_cards_are_counted_in_letters(moves):
    counts = {found.lower() for words, _, _ in moves for found in re.findall(r"(\w+) Lion card", words)}
    assert {"a", "two"} <= counts <= {"a", "two", "three", "four"}


def test_a_new_event_is_told_and_drawn_by_its_effect(moves):
    revealing = [m for m in moves if m[2].state[0]["events_revealed"] > m[1].state[0]["events_revealed"] > 0]
    assert revealing
    for words, _, after in revealing:
        state, tiles = after.state[0], list(after.match.setup.components.events.values())
        effect = effect_words(tiles[state["event_stack"][state["events_revealed"] - 1]])
        assert f"a new event, {effect}" in words
        assert effect in after.match.game.drawing.position(after)


def test_a_lion_that_chases_from_where_it_lay_does_not_stay(moves):
    chases = [words for words, _, _ in moves if "chases and lies down again" in words]
    assert chases
    assert all("lions chase off" in words for words in chases)
    for words, _, after in moves:
        for name, stands in zip(("lioness", "lion"), after.state[0]["lion_stands"], strict=True):
            assert stands or f"the {name} stays" not in words
