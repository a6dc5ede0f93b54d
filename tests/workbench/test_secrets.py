"""What a seat is told of the others' moves, and what people at one screen are shown of one another."""

import pytest
from playwright.sync_api import expect

from tembo_sim import gamekit as kit
from tembo_sim.engine.contract.notation import Notation
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.workbench.playing.hand_game import HandGame
from tembo_sim.workbench.playing.page import game_page
from tests.browser import chromium, needs_chromium
from tests.engine.kit.games import match_of, plain

BID, BID_AND_TURN_UP, BID_IF_HIGH, CALL_A_DIE, SHOW, SHOW_AND_TURN_UP = range(6)


class Auction(kit.SimpleGame):
    """Seat 0 makes one move, of the kind that `way` says, and then seat 1 guesses."""

    outcomes = {"done": "the bid was guessed at"}  # noqa: RUF012
    players = 2
    way = kit.setting(BID, "seat 0's move", ge=0, le=5)
    cards = kit.setting(1, "cards in seat 0's hand", ge=1, le=2)
    deck = kit.Deck(range(10, 60))
    hands = kit.Hands(deck)
    sealed = kit.Pile(deck, per_seat=True, seen_by="owner")
    market = kit.Pile(deck)
    cups = kit.Dice(1, per_seat=True, seen_by="owner")
    score = kit.Number(per_seat=True)

    def setup(self):
        for _ in range(self.cards):
            self.hands[0].append(self.deck.pop())

    def moves(self):
        if self.seat == 1:
            self.offer(self.guess, 0)
            self.offer(self.guess, 1)
        elif self.way == CALL_A_DIE:
            self.offer(self.call, self.cups[0][0])
        elif self.way == BID_IF_HIGH:
            self.offer(self.call, self.hands[0][0] == 58)
        else:
            for card in self.hands[0]:
                self.offer(self.bid, card)

    def finish(self):
        if self.way != BID and self.way != SHOW:
            self.market.append(self.deck.pop())
        self.next_turn()

    @kit.move
    def bid(self, card):
        self.hands[0].remove(card)
        if self.way >= SHOW:
            self.market.append(card)
        else:
            self.sealed[0].append(card)
        self.finish()

    @kit.move
    def call(self, number):
        self.finish()

    @kit.move
    def guess(self, high):
        self.score[high] = 1
        self.end("done")


def begun(people, deal=0, **settings):
    first = match_of(Auction, **settings).deal(1, deal)
    return HandGame.begun(first, (), [PolicySpec("random")] * 2, dict.fromkeys(people, ""), 1)


@pytest.mark.parametrize("cards", [1, 2])
@pytest.mark.parametrize("way", [BID, BID_AND_TURN_UP, BID_IF_HIGH, CALL_A_DIE])
def test_a_secret_move_is_not_named_even_if_it_was_the_only_one(way, cards):
    for deal in range(5):
        (words,) = game_page(begun([1], deal, way=way, cards=cards))["log"]
        assert "secret move" in words and "bids" not in words and "calls" not in words


@pytest.mark.parametrize("cards", [1, 2])
@pytest.mark.parametrize("way", [SHOW, SHOW_AND_TURN_UP])
def test_a_move_that_all_can_see_is_named(way, cards):
    game = begun([1], way=way, cards=cards)
    assert f"bids card {plain(game.position).market[0]}" in game_page(game)["log"][0]


@pytest.mark.parametrize("way", [BID, BID_AND_TURN_UP, CALL_A_DIE, SHOW])
def test_a_game_with_no_words_of_its_own_keeps_secrets_too(way):
    class Wordy(Notation):
        def opening_words(self, first):
            return f"Seat 0 holds {plain(first).hands[0]}."

    for deal in range(5):
        game = begun([1], deal, way=way)
        first, (move,) = game.positions[0], game.moves
        assert ("secret move" in Wordy().seen_words(first, move, 1)) == (way != SHOW)
        assert str(move) in Wordy().seen_words(first, move, 0)
        assert Wordy()._seen_opening(first, 0) and not Wordy()._seen_opening(first, 1)


def test_at_one_screen_nobody_learns_that_another_had_no_choice():
    def pages_of_seat_1(cards):
        game = begun([0, 1], cards=cards)
        for _ in range(2):
            assert game_page(game)["seat"] == 0
            game.play(game.position.legal_moves()[0])
            page = game_page(game)
            game.take_back()
        return [page[key] for key in ("seat", "log", "since", "can_take_back", "is_private")]

    secret = "Seat 0 makes a secret move. Then seat 0's sealed pile grows to 1 card."
    assert pages_of_seat_1(1) == pages_of_seat_1(2) == [1, [secret], 0, True, True]


@needs_chromium
def test_the_screen_is_handed_over_before_a_hand_is_shown(opened):
    bench = opened("game: tembo\ngames: 1\npolicy: random\nsettings: {players: 2, table_talk: false}\n")
    bench.do("play/start", people={"0": "Ann", "1": "Bo"}, deal=0)
    with chromium() as browser:
        page = browser.new_page()
        page.goto(bench.address)
        page.click("#play-tab")
        for _ in range(2):
            game = bench.game
            expect(page.locator("#take-over")).to_contain_text(game["seats"][game["seat"]]["name"])
            expect(page.locator("#table svg")).to_have_count(0)
            page.click("#take-over")
            expect(page.locator("#table .log")).to_be_attached()
            while bench.game["seat"] == game["seat"]:
                bench.do("play/move", move=bench.game["offers"][0]["move"])


def test_a_bot_s_crash_shows_its_hand_only_in_the_terminal(capsys):
    def crashes(view, moves):
        raise ValueError(f"cannot choose from {view.hands[0]}")

    first = match_of(Auction, cards=2).deal(1, 0)
    with pytest.raises(InputError) as failure:
        HandGame.begun(first, (), [PolicySpec("crashes", instance=crashes)] * 2, {1: ""}, 1)
    hand = str(plain(first).hands[0])
    assert (hand in str(failure.value), hand in capsys.readouterr().err) == (False, True)
