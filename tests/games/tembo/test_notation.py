"""Records of games with an expansion. test_agreement.py has those of the published game."""

import json
import re

import pytest

from tembo_sim.engine.contract.match import Pin
from tembo_sim.engine.core.errors import InputError
from tests.games.tembo.expansion import EVERYTHING, FIVE, TEMBO, expanded, match_of, random_game

NOTATION = TEMBO.notation


def record_of(match, deal):
    moves = [move for _, move, _ in random_game(match, deal)]
    return json.loads(json.dumps(NOTATION.record(match, 1, deal, moves)))


def assert_replays(record, components, **settings):
    position = NOTATION.first_position(match_of(components, **settings), record["deal"])
    for entry in record["moves"]:
        assert (NOTATION.state_summary(position), len(position.legal_moves())) == (entry["state"], entry["legal"])
        position.apply(NOTATION.find_move(position, entry["move"]))
    assert NOTATION.result_summary(position) == record["result"]


@pytest.mark.parametrize("settings", [FIVE, {"players": 2, "reorient": True}, {"players": 1, "journey": "A"}])
def test_a_record_replays(settings):
    for deal in range(2):
        assert_replays(record_of(match_of(EVERYTHING, **settings), deal), EVERYTHING, **settings)


def test_each_move_has_its_own_text_with_what_was_chosen():
    forms = set()
    for before, _, _ in random_game(match_of(EVERYTHING, **FIVE), 0):
        seen = before.observe(before.seat)
        texts = [NOTATION.move_text(seen, move) for move in before.legal_moves()]
        assert len(set(texts)) == len(texts)
        forms |= {re.sub(r"\d+", "N", text) for text in texts if text.startswith(("use", "decline"))}
    assert forms >= {
        "use scare_off predator hyena",
        "use swap card N seat N their_card N",
        "use regrow seat N colour blue",
        "use gift card N seat N",
        "use look_out",
        "decline look_out",
    }


def test_the_deal_is_what_was_dealt_though_rules_fire_before_the_first_move():
    redraw = expanded({"when": "setup", "effect": "burn 2, redraw, draw"})
    for deal in range(5):
        plain, changed = (match_of(components).deal(1, deal) for components in (expanded(), redraw))
        assert NOTATION.state_summary(changed)["deck"] <= NOTATION.state_summary(plain)["deck"] - 4
        assert NOTATION.deal_summary(changed) == NOTATION.deal_summary(plain)


def test_a_record_has_the_expansion_s_cards_and_pieces():
    record = record_of(match_of(EVERYTHING, **FIVE), 0)
    deal, state = record["deal"], record["moves"][0]["state"]
    assert [len(hand) for hand in deal["hands"]] == [2, 3, 2, 2, 2]
    assert deal["deck"].count("special drought") == 4
    assert [lion is None for lion in state["lions"]] == [False, False, False, True]
    assert {name: piece[2] for name, piece in state["pieces"].items()} == {"calf": True, "old bull": False}
    assert state["counters"] == {"salt": 1, "courage": [0] * 5}
    for change, message in [
        ({"dice": None}, "needs 'dice'"),
        ({"hands": deal["hands"][::-1]}, "the seats are dealt 2, 3, 2, 2, 2 cards"),
        ({"deck": [*deal["deck"][:-1], "special drought"]}, "outside its own deck"),
    ]:
        with pytest.raises(InputError, match=message):
            NOTATION.first_position(match_of(EVERYTHING, **FIVE), deal | change)


def test_a_roll_follows_from_the_key_as_the_manual_says():
    match = match_of(expanded({"when": "turn", "effect": "roll"}))
    for deal in range(10):
        first = match.deal(1, deal)
        z = m = (int(NOTATION.deal_summary(first)["dice"], 16) + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        assert NOTATION.state_summary(first)["die"] == 1 + ((z ^ z >> 31 ^ m) >> 24) * 6 // 2**40


@pytest.mark.parametrize("moves", [0, 6])
@pytest.mark.parametrize("reshuffle", [False, True])
def test_a_pinned_game_s_record_replays(moves, reshuffle):
    components = expanded(
        {"when": "setup", "effect": "redraw"}, {"when": "turn", "condition": "turn > 7", "effect": "roll"}
    )
    original = record_of(match_of(components, start_energy=12), 0)
    record = record_of(match_of(components, Pin(original, moves, reshuffle), start_energy=12), 1)
    assert record["deal"]["hands"] == original["deal"]["hands"]
    assert [record["deal"][part] != original["deal"][part] for part in ("deck", "dice")] == [reshuffle] * 2
    assert_replays(record, components, start_energy=12)


def test_a_game_that_was_reshuffled_after_a_roll_says_so():
    original = record_of(match_of(EVERYTHING), 0)
    deal = record_of(match_of(EVERYTHING, Pin(original, 3, True)), 1)["deal"]
    assert deal["dice"] == original["deal"]["dice"] != deal["reshuffled"]["dice"]
