"""What holds for all four games: extreme settings fit, shuffles are fair, pictures parse."""

import re
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.stats import chisquare

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import ending, status
from tembo_sim.engine.contract.match import first_states
from tembo_sim.games.bumuntu.state import ANIMALS
from tests.games.table import RANDOM, match_of, play, policy, steps

LINEUPS = {
    "bumuntu": (policy("greedy"), RANDOM),
    "tembisa-hunt": (RANDOM,),
    "tembisa-farms": (policy("raider"), policy("builder"), RANDOM),
    "tembisa-memory": (policy("recall", p=1), policy("recall"), RANDOM),
}
BIGGEST_DECK = {**dict.fromkeys(range(1, 13), 8), "STOP": 10, "D1": 7, "D2": 7}
LONGEST = dict.fromkeys(("giraffe_walk", "tarantula_walk", "crocodile_walk", "lion_distance", "lion_pull"), 7)
EXTREMES = [
    ("bumuntu", {"players": 5, "animals": ANIMALS[2:], "start_food": 100, "food_per_tile": 100, **LONGEST}),
    ("bumuntu", {"players": 2, "tile_mix": {"advancement": 1, "nkisi": 7}, "slots": ["1000 per tile"] * 8}),
    ("bumuntu", {"players": 5, "board_size": 4, "tile_mix": {"advancement": 2}, "turn_cap": 200}),
    ("tembisa-hunt", {"deck": BIGGEST_DECK, "explore_run": 1000, "stop_skips": 100, "die_sides": 2}),
    ("tembisa-hunt", {"deck": {"STOP": 120}, "die_sides": 1}),
    ("tembisa-hunt", {"deck": {"D2": 120}, "die_sides": 100}),
    ("tembisa-farms", {"deck": BIGGEST_DECK, "hand_size": 20, "die_sides": 100}),
    ("tembisa-farms", {"deck": {"-1": 120}, "hand_size": 1, "players": 2}),
    ("tembisa-farms", {"deck": {"-12": 120}, "hand_size": 1, "idle_rounds": 100}),
    ("tembisa-memory", {"deck": BIGGEST_DECK}),
    ("tembisa-memory", {"deck": {"D2": 120}, "die_sides": 100}),
    ("tembisa-memory", {"deck": {"STOP": 119, "-12": 1}}),
]


@pytest.mark.bounds
@pytest.mark.parametrize(("game", "settings"), EXTREMES)
def test_extreme_settings_play_to_a_sound_end(game, settings):
    match = match_of(game, **settings)
    played = play(match, 30, *LINEUPS[game])
    for outcome, shares in zip(played.rows["outcome"], played.rows["win_share"][:, : match.seats], strict=True):
        assert shares.sum() == pytest.approx(1) if match.game.outcomes[outcome].scored else np.isnan(shares).all()
    moves = played.moves_of(0).tolist()
    for position in list(match.deal(1, 0).after_each(moves))[:: len(moves) // 5 + 1]:
        seen = position.observe(0)
        assert seen.sample(7).observe(0).state.tobytes() == seen.state.tobytes()
        assert ElementTree.fromstring(match.game.drawing.position(position)).get("viewBox")


@pytest.mark.parametrize("game", LINEUPS)
def test_a_whole_game_is_told_and_drawn_at_one_size(game):
    match = match_of(game)
    drawing, notation = match.game.drawing, match.game.notation
    ((_, moves),) = steps(match, 1, *LINEUPS[game])
    panels = [drawing.panels(reached, before) for before, _, reached in moves[::-7]]
    assert len({tuple(ElementTree.fromstring(svg).get("viewBox") for svg in panel) for panel in panels}) == 1
    assert "Game over" in panels[0][0]
    assert ElementTree.fromstring(drawing.key()).get("aria-label")
    for before, move, _ in moves:
        assert notation.move_words(before, move).startswith(f"Seat {before.seat} ")


@pytest.mark.parametrize("game", LINEUPS)
def test_the_key_has_every_shape_that_a_game_shows(game):
    def shapes(picture):
        """Filled outlines, and colours other than the seats'."""
        nodes = [node for node in ElementTree.fromstring(picture).iter() if not node.tag.endswith("text")]
        found = {node.get("fill") for node in nodes} | {node.get("d") for node in nodes if node.get("fill") != "none"}
        return found - {"none", *map(svg.seat_colour, range(6))}

    match = match_of(game)
    drawing = match.game.drawing
    ((_, moves),) = steps(match, 1, *LINEUPS[game])
    panels = [panel for before, _, reached in moves[::-5] for panel in drawing.panels(reached, before)]
    assert set().union(*map(shapes, panels)) <= shapes(drawing.key())


@pytest.mark.parametrize("game", LINEUPS)
def test_the_ending_names_the_winners(game):
    match = match_of(game)
    for _, moves in steps(match, 3, *LINEUPS[game]):
        last = moves[-1][2]
        row, verdict = last.row(), ending(last).rsplit(". ", 1)[1]
        if match.game.cooperative:
            assert verdict == ("The team wins." if row["outcome"] == "won" else "The team loses.")
        else:
            won = [str(seat) for seat in range(match.seats) if row[f"win_share_{seat}"]]
            assert re.findall(r"\d", verdict) == re.findall(r"\d", status(last)) == won


@pytest.mark.parametrize(
    ("game", "settings", "field", "places"),
    [
        ("bumuntu", {}, "tile", slice(0, 64, 21)),
        ("bumuntu", {}, "favor", slice(0, 8, 7)),
        ("tembisa-memory", {}, "card", slice(1, 55, 53)),
        ("tembisa-memory", {"deck": BIGGEST_DECK}, "card", slice(1, 121, 119)),
    ],
)
def test_shuffles_are_uniform(game, settings, field, places):
    dealt = first_states(match_of(game, **settings), 1, np.arange(20_000))[field]
    box = np.sort(dealt[0][dealt[0] > 0] if field == "card" else dealt[0])
    assert (np.sort(dealt, axis=1)[:, -len(box) :] == box).all()
    kinds, copies = np.unique(box, return_counts=True)
    for column in dealt[:, places].T:
        assert chisquare([(column == kind).sum() for kind in kinds], copies / len(box) * len(column)).pvalue > 1e-4


def test_a_deal_keeps_its_order_when_cards_are_added():
    def deck(**more):
        match = match_of("tembisa-memory", deck={"-1": 20, "-2": 20, "STOP": 20, **more})
        return [match.game.notation.deal_summary(match.deal(1, deal))["deck"] for deal in range(200)]

    assert [[card for card in cards if card != "D1"] for cards in deck(D1=10)] == deck()
