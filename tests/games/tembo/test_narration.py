import re
from itertools import pairwise

import numpy as np
import pytest

import tembo_sim
from tembo_sim.games.tembo.notation.effect_words import tile_words
from tembo_sim.report.viewer import build_viewer
from tests.games.tembo.expansion import EVERYTHING, FIVE, TEMBO, expanded, match_of, random_game, rules
from tests.games.tembo.test_drawing import texts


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


def test_the_log_accounts_for_every_elephant(moves):
    signs = {"spends": (-1, 0, 1), "rests": (1, -1, 0), "tires": (-1, 1, 0), "takes": (0, 1, -1)}
    seen = set()
    for words, before, after in moves:
        for seat in range(before.match.seats):
            was, now = (
                np.array([each.state[0][name][seat] for name in ("rested", "tired", "on_map")])
                for each in (before, after)
            )
            if totals := re.search(
                rf"[Ss]eat {seat} (?:takes [^;.]* and )?now has (\d+) rested and (\d+) tired", words
            ):
                assert list(map(int, totals.groups())) == now[:2].tolist()
                continue
            clause = re.search(rf"(?:\. S|; s)eat {seat} ([^;.]*)", words)
            deeds = re.findall(r"(spends|rests|tires|takes) (\d+) elephant", clause[1] if clause else "")
            told = was + sum(int(count) * np.array(signs[verb]) for verb, count in deeds)
            lost = sum(map(int, re.findall(rf"(\d+) from seat {seat}", words)))
            assert (told >= now).all() and (told - now).sum() == lost, words
            seen |= {verb for verb, _ in deeds} | {"lost" * bool(lost)}
    assert seen >= {*signs, "lost"}


def test_bonuses_show_the_amounts_in_force():
    position = match_of(expanded(), take_gain=7, take_loss=1, other_gain=6).deal(1, 0)
    assert {"take +7", "other -1", "other +6"} <= set(texts(TEMBO.drawing.position(position)))
    offers = [TEMBO.drawing.offer(position, move).words for move in position.legal_moves()]
    assert {re.search(r"'other'.*?(\d+)\)", words)[1] for words in offers if "'other'" in words} == {"6"}


def test_a_new_event_is_told_and_drawn_by_its_effect(moves):
    revealing = [m for m in moves if m[2].state[0]["events_revealed"] > m[1].state[0]["events_revealed"] > 0]
    assert revealing
    for words, _, after in revealing:
        state, components = after.state[0], after.match.setup.components
        effect = tile_words(components, list(components.events)[state["event_stack"][state["events_revealed"] - 1]])
        assert f"a new event, {effect}" in words
        assert effect in " ".join(texts(after.match.game.drawing.position(after)))


def test_a_lion_that_chases_from_where_it_lay_does_not_stay(moves):
    chases = [words for words, _, _ in moves if "chases and lies down again" in words]
    assert chases
    assert all("lions chase off" in words for words in chases)
    for words, _, after in moves:
        for name, stands in zip(("lioness", "lion"), after.state[0]["lion_stands"][:2], strict=True):
            assert stands or f"the {name} stays" not in words


def told(components, games=3, **settings):
    """Each move of some games, as its words and the views before and after it."""
    match = match_of(components, **settings)
    steps = [step for deal in range(games) for step in random_game(match, deal)]
    return [(TEMBO.notation.move_words(a, move), *(TEMBO.views.view(p, 0) for p in (a, b))) for a, move, b in steps]


@pytest.fixture(scope="module")
def expansion():
    return told(EVERYTHING, **FIVE)


@pytest.mark.parametrize(
    "words",
    [
        r"^Seat \d declines to use the rule 'look out'\.",
        r"^Seat (\d) uses the rule 'gift', choosing card \d+ and seat \d: seat \1 gives a Savanna card",
        r"for its 'feast' bonus\. The rule 'feast' fires: the team gains 2 energy\.",
        r"[Nn]ext in the deck (is|are) .*card \d+",
        r"[Tt]he leopard enters the map in area 4,1",
        r"the hyena moves to area",
        r"seat \d's courage rises to 1",
    ],
)
def test_an_expansion_s_doings_are_told(expansion, words):
    assert any(re.search(words, text) for text, _, _ in expansion)


def test_special_cards_rolls_and_lost_pieces_are_told_just_when_they_happen(expansion):
    for words, before, after in expansion:
        drawn = before.special_cards_left["drought"] - after.special_cards_left["drought"]
        assert bool(re.search("drought cards? (is|are) drawn", words)) == bool(drawn)
        if after.phase != "over":
            assert ("The rule 'drought' fires" in words) == bool(drawn)
            assert re.findall(r"die shows (?:\d, then )*(\d)", words) == [str(after.die)] * bool(drawn)
        assert ("is taken by a predator" in words) == (len(after.pieces) < len(before.pieces))
    assert any("the calf is taken" in words for words, _, _ in expansion)


def test_a_modifier_is_told_only_as_it_begins_and_ends():
    steps = told(EVERYTHING, games=20, **FIVE | {"start_energy": 10})  # so that the first tree ends it
    for words, before, after in (move for move in steps if move[2].phase != "over"):
        assert ("'hunger' comes into force: the energy" in words) == (before.energy > 10 >= after.energy)
        assert ("'hunger' ends" in words) == (before.energy <= 10 < after.energy)
        assert "'scout'" not in words
    assert any("'hunger' ends" in words for words, _, _ in steps)


def test_a_turn_s_rule_names_the_seat_whose_turn_it_is():
    components = expanded({"when": "turn", "effect": "rest active 1"}, {"when": "turn_end", "effect": "tire active 1"})
    turns = [move for move in told(components, 1) if move[1].active_seat != move[2].active_seat]
    assert turns
    for words, before, after in turns:
        assert f"House rule 1 fires: seat {after.active_seat} rests 1 elephant." in words
        assert f"House rule 2 fires: seat {before.active_seat} tires 1 elephant." in words


def test_a_chosen_player_is_not_mistaken_for_the_one_who_chooses():
    moves = told(expanded({"ability": "free", "uses": 1, "effect": "rest another 1, add_elephant another"}), 1)
    (words,) = (words for words, _, _ in moves if "uses house rule 1" in words)
    assert "that player gets" in words


def test_a_lion_card_that_is_cancelled_moves_no_lion():
    moves = told(expanded({"when": "draw lion", "effect": "cancel"}), 1, start_energy=12)
    assert any("Lion card" in words for words, _, _ in moves)
    assert not any("lioness" in words for words, _, _ in moves)


def test_a_card_s_modifier_is_told_when_the_card_is_played():
    moves = told(expanded(cards={n: rules("water_gain = 5") for n in range(5, 17)}), 1)
    for words, _, _ in moves:
        played = [n for n in re.findall(r"(?:builds|plays) card (\d+)", words) if 5 <= int(n) < 17]
        assert re.findall(r"'card (\d+)' holds during this move", words) == played
    assert any("holds during" in words for words, _, _ in moves)


def test_a_replay_opens_with_the_rules_of_the_set_up(play):
    rule = {"name": "packed lunch", "when": "setup", "effect": "gain_energy 2"}
    replay = play(game="tembo", games=1, policy="random", components={"house_rules": [rule]}).replay(0, 0)
    words = "The rule 'packed lunch' fires: the team gains 2 energy."
    assert str(replay).splitlines()[1].strip() == words
    assert build_viewer([replay]).games[0]["words"][0] == f"The start of the game. {words}"


def test_rules_are_told_in_the_order_of_their_triggers():
    late, early = {"name": "late", "when": "turn_end"}, {"name": "early", "when": "build"}
    match = match_of(expanded(*(rule | {"effect": "nothing"} for rule in (late, early))))
    position = match.deal(1, 0)
    words = TEMBO.notation.move_words(position, position.legal_moves()[0])
    assert words.index("'early' fires") < words.index("'late' fires")
