"""What a seat knows in the African farms: never more than it has seen, and what it has seen is not forgotten."""

from collections import Counter

import pytest

from tembo_sim.games.tembisa.cards import CARD_NAMES
from tests.games.table import RANDOM, after, match_of, policy, steps, text_of, view

SMALL_DECK = {"-1": 3, "-2": 2, "-4": 3, "-5": 2, "STOP": 2, "D1": 2, "D2": 1}


def dealt(hands, pile):
    cards = [hand.split() for hand in hands]
    deck = Counter(" ".join([*hands, pile]).split())
    match = match_of("tembisa-farms", players=len(hands), hand_size=len(cards[0]), deck=deck)
    deal = {"hands": cards, "draw_pile": pile.split(), "dice": "1", "reshuffles": "2"}
    return match.game.notation.first_position(match, deal)


def known(position, observer):
    return [player.known_cards for player in view(position.observe(observer), observer).players]


def draw_pile(position):
    state = position.state[0]
    return [CARD_NAMES[card] for card in state["draw_pile"][: state["draw_count"]]]


def every_card(position):
    seen = view(position)
    cards = [*draw_pile(position), *seen.discard_pile, *seen.used]
    for player in seen.players:
        assert len(player.known_cards) == player.hand_size
        cards += [*player.known_cards, *["STOP"] * len(player.locked_farms)]
        cards += [f"-{value + 1}" for height in player.open_farms + player.locked_farms for value in range(height)]
    return Counter(cards)


def test_a_card_taken_from_the_discard_pile_is_known_until_one_like_it_leaves():
    first = dealt(["-3 -4", "-5 -6", "-7 -8"], "-9 -10 -11 -12")
    taken = after(first, "draw", "stop", "discard -3", "take", "stop", "discard -5")
    assert known(taken, 2) == [(), ("-3",), ("-7", "-8")]
    assert all("-3" in view(taken.observe(2).sample(key), 1).hand for key in range(30))
    idle = "draw", "stop"
    assert known(after(taken, *idle, "discard -7", *idle, "discard -4", *idle, "discard -3"), 2)[1] == ()


def test_a_reshuffled_pile_holds_only_what_was_discarded():
    turn = "draw", "stop"
    first = dealt(["-3 -4", "-5 -6", "-7 -8"], "-9 -10 -11")
    position = after(first, *turn, "discard -3", *turn, "discard -5", *turn, "discard -7", "draw")
    piles = {tuple(sorted(draw_pile(position.observe(1).sample(key)))) for key in range(60)}
    assert piles == {("-3", "-5"), ("-3", "-7"), ("-5", "-7")}


def test_with_two_players_an_empty_pile_gives_the_other_hand_away():
    turn = "draw", "stop"
    position = after(dealt(["-3 -4", "-5 -6"], "-9"), *turn, "discard -3", "draw")
    assert known(position, 0)[1] == ("-3", "-5", "-6")  # and the new pile had only the -3 to give


@pytest.mark.bounds
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("settings", [{}, {"deck": SMALL_DECK, "hand_size": 3, "idle_rounds": 4}])
def test_cards_are_conserved_and_what_a_seat_knows_is_true_in_games_and_in_samples(players, settings):
    match = match_of("tembisa-farms", players=players, **settings)
    for _, game in steps(match, 2, RANDOM, policy("raider", mistakes=0.3)):
        for number, (_, _, reached) in enumerate(game):
            seat = number % players
            seen = reached.observe(seat)
            sampled = seen.sample(number)
            assert sampled.observe(seat).state.tobytes() == seen.state.tobytes()
            for position in (reached, sampled):
                state = position.state[0]
                assert every_card(position) == match.setup.settings.deck
                assert (state["surely_held"] <= state["hand"]).all()
                assert (state["maybe_in_pile"] >= [draw_pile(position).count(name) for name in CARD_NAMES]).all()


def worlds_after(worlds, observer, before, move, reached):
    """Every `(hands, draw pile)` that fits all that the observer has seen, after one more move."""
    seat, was, now = before.seat, view(before), view(reached)
    played = Counter(was.players[seat].known_cards) - Counter(now.players[seat].known_cards)
    gained = Counter(now.players[seat].known_cards) - Counter(was.players[seat].known_cards)

    def with_hand(hands, cards):
        return (*hands[:seat], tuple(sorted(cards.elements())), *hands[seat + 1 :])

    if text_of(before, move) == "take":
        return {(with_hand(hands, Counter(hands[seat]) + gained), pile) for hands, pile in worlds}
    worlds = {
        (with_hand(hands, Counter(hands[seat]) - played), pile)
        for hands, pile in worlds
        if played <= Counter(hands[seat])
    }
    for _ in range(gained.total()):
        worlds = {
            (
                with_hand(hands, Counter([*hands[seat], card])),
                tuple(sorted((Counter(pile) - Counter([card])).elements())),
            )
            for hands, old_pile in worlds
            for pile in [old_pile or was.discard_pile]
            for card in set(pile)
        }
    own = tuple(sorted(now.players[observer].known_cards))
    return {(hands, pile) for hands, pile in worlds if hands[observer] == own}


def world_of(position):
    hands = tuple(tuple(sorted(player.known_cards)) for player in view(position).players)
    return hands, tuple(sorted(draw_pile(position)))


def test_with_two_players_samples_are_exactly_the_worlds_that_fit_the_history():
    match = match_of(
        "tembisa-farms", players=2, hand_size=2, idle_rounds=5, deck={"-1": 2, "-3": 3, "-4": 2, "STOP": 2}
    )
    for first, game in steps(match, 6):
        worlds = {world_of(first.observe(0).sample(key)) for key in range(300)}
        for number, (before, move, reached) in enumerate(game):
            worlds = worlds_after(worlds, 0, before, move, reached)
            assert world_of(reached) in worlds
            if number % 3 == 0:
                seen, sampled = reached.observe(0), set()
                for key in range(1000):
                    sampled.add(world_of(seen.sample(key)))
                    if key >= 10 and sampled >= worlds:
                        break
                assert sampled == worlds
