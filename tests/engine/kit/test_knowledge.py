"""A sample never contradicts what its seat has seen, and never depends on what it has not."""

# ruff: noqa: RUF012

import random
from collections import Counter

import pytest
from scipy import stats

from tembo_sim import gamekit as kit
from tembo_sim.engine.conformance.positions import a_sample_looks_like_its_view, random_game
from tembo_sim.engine.core.rules import EVERY_SEAT
from tembo_sim.engine.kit.rules.near_twins import near_twins
from tests.engine.kit.games import Bazaar, match_of, plain

BOMB = 99


class Tricks(kit.SimpleGame):
    """Each move is one way to hide, show or rearrange cards. The deck has the cards 0 to 9, some twice, and a bomb."""

    outcomes = {"over": "enough turns"}
    players = 3
    deck = kit.Deck([*range(10), 1, 2, 2, 3, *range(20, 30), BOMB])
    hands = kit.Hands(deck)
    shown = kit.Pile(deck)
    sealed = kit.Pile(deck, seen_by="nobody")
    score = kit.Number(per_seat=True)

    def setup(self):
        for hand in self.hands:
            hand.extend([self.deck.pop(), self.deck.pop()])

    def moves(self):
        for card in self.hands[self.seat]:
            self.offer(self.seal, card)
            self.offer(self.give, card)
            self.offer(self.play, card)
        if len(self.deck) > 1:
            self.offer(self.turn_up)
            self.offer(self.draw)
        if self.shown:
            self.offer(self.put_on_top)
            self.offer(self.put_under, 7)
            self.offer(self.hide_by_a_roll)
            self.offer(self.hide_at, 0)
            self.offer(self.hide_at, 1)
            self.offer(self.shuffle_on_top)
            self.offer(self.shuffle_a_copy_on_top)
            self.offer(self.shuffle_in)
            self.offer(self.pick_up)
        self.offer(self.peek)
        self.offer(self.unseal)
        self.offer(self.swap_hands)
        self.offer(self.done)

    @kit.move
    def done(self):
        self.next_turn()
        if self.turns == 12:
            self.score[0] = 1
            self.end("over")

    @kit.move
    def turn_up(self):
        self.shown.append(self.deck.pop())

    @kit.move
    def draw(self):
        self.hands[self.seat].append(self.deck.pop())

    @kit.move
    def put_on_top(self):
        self.deck.append(self.shown.pop())

    @kit.move
    def put_under(self, unused):
        self.deck.insert(0, self.shown.pop())

    @kit.move
    def hide_by_a_roll(self):
        self.deck.insert(self.roll(len(self.deck) + 1) - 1, self.shown.pop())

    @kit.move
    def hide_at(self, depth):
        self.deck.insert(depth, self.shown.pop())

    @kit.move
    def shuffle_on_top(self):
        self.shuffle(self.shown)
        while self.shown:
            self.deck.append(self.shown.pop())

    @kit.move
    def shuffle_a_copy_on_top(self):
        cards = list(self.shown)
        self.shuffle(cards)
        self.deck = list(self.deck) + cards
        self.shown.clear()

    @kit.move
    def shuffle_in(self):
        self.deck.extend(self.shown)
        self.shuffle(self.deck)
        self.shown.clear()

    @kit.move
    def pick_up(self):
        self.hands[self.seat].append(self.shown.pop())

    @kit.move
    def seal(self, card):
        self.hands[self.seat].remove(card)
        self.sealed.append(card)

    @kit.move
    def unseal(self):
        self.shown.extend(self.sealed)
        self.sealed.clear()

    @kit.move
    def give(self, card):
        self.hands[(self.seat + 1) % 3].append(card)
        self.hands[self.seat].remove(card)

    @kit.move
    def play(self, card):
        self.hands[self.seat].remove(card)
        self.shown.append(card)

    @kit.move
    def peek(self):
        self.hands[(self.seat + 1) % 3].show(self.seat)

    @kit.move
    def swap_hands(self):
        self.hands[0], self.hands[1] = list(self.hands[1]), list(self.hands[0])


class TricksInPython(Tricks):
    compiled = False


def after(*texts, deal=0, game=Tricks):
    position = match_of(game).deal(1, deal)
    for text in texts:
        notation = position.match.game.notation
        position.apply(next(m for m in position.legal_moves() if notation.move_text(position, m).startswith(text)))
    return position


def samples(position, seat, count=300):
    view = position.observe(seat)
    return [plain(view.sample(key)) for key in range(1, count + 1)]


def is_even(found, kinds):
    return set(found) == set(kinds) and stats.chisquare(list(Counter(found).values())).pvalue > 0.001


@pytest.mark.parametrize("seat", [0, 1, EVERY_SEAT])
def test_cards_put_on_top_or_underneath_stay_there(seat):
    position = after("turn_up", "turn_up", "turn_up", "put_under", "put_on_top", "put_on_top")
    deck, worlds = plain(position).deck, samples(position, seat)
    assert {(game.deck[0], *game.deck[-2:]) for game in worlds} == {(deck[0], *deck[-2:])}
    assert len({game.deck[1] for game in worlds}) > 10
    assert [plain(position.observe(seat)).deck.known(index) for index in (0, 1, -1)] == [deck[0], -1, deck[-1]]


@pytest.mark.parametrize("move", ["shuffle_on_top", "shuffle_a_copy_on_top"])
def test_discards_that_are_shuffled_on_top_come_in_any_order(move):
    position = after("turn_up", "put_under", "turn_up", "turn_up", "turn_up", move, deal=2)
    deck, worlds = plain(position).deck, samples(position, 1)
    assert len(set(deck[-3:])) == 3
    assert all(sorted(game.deck[-3:]) == sorted(deck[-3:]) and game.deck[0] == deck[0] for game in worlds)
    assert is_even([game.deck[-1] for game in worlds], deck[-3:])


@pytest.mark.parametrize("move", ["hide_by_a_roll", "shuffle_in", "hide_at depth=0"])
def test_a_card_that_is_hidden_in_the_deck_may_be_anywhere_in_it_and_nowhere_else(move):
    deal = next(deal for deal in range(99) if plain(after(deal=deal)).deck[-1] == BOMB)
    position = after("turn_up", move, deal=deal)
    assert is_even([game.deck.index(BOMB) for game in samples(position, 1, 600)], range(len(plain(position).deck)))
    if move.startswith("hide_at"):
        assert {game.deck[0] for game in samples(position, 0)} == {BOMB}


def test_a_card_that_was_picked_up_stays_in_the_hand_until_a_secret_choice():
    deal = next(deal for deal in range(99) if plain(after(deal=deal)).deck[-1] == BOMB)
    assert all(BOMB in game.hands[0] for game in samples(after("turn_up", "pick_up", deal=deal), 1))
    kept, sealed = (after("turn_up", "pick_up", move, deal=deal) for move in ("seal", f"seal card={BOMB}"))
    assert kept.observe(1).state.tobytes() == sealed.observe(1).state.tobytes()
    assert is_even([[*game.hands[0], *game.sealed].index(BOMB) for game in samples(kept, 1)], range(3))
    assert {game.sealed[0] for game in samples(sealed, 0)} == {BOMB}


@pytest.mark.parametrize("move", ["peek", "swap_hands"])
def test_only_the_seat_that_saw_a_hand_knows_it(move):
    position = after(move)
    hand = sorted(plain(position).hands[1])
    assert all(sorted(game.hands[1]) == hand for game in samples(position, 0))
    assert len({tuple(game.hands[1]) for game in samples(position, 2)}) > 50


def test_a_near_twin_leaves_a_known_card_where_it_is():
    position = after("turn_up", "pick_up", "turn_up", "put_on_top")
    game, twins = plain(position), list(near_twins(position.match.game._layout, position, 1))
    assert {(plain(twin).hands[0][-1], plain(twin).deck[-1]) for twin in twins} == {(game.hands[0][-1], game.deck[-1])}
    assert {twin.observe(1).state.tobytes() for twin in twins} == {position.observe(1).state.tobytes()}
    for twin in twins:
        a_sample_looks_like_its_view(twin)
    assert len({plain(twin).hands[0][0] for twin in twins}) > 10


def test_a_sample_gives_the_other_seats_none_of_the_viewer_s_secrets():
    world = after("peek").observe(0).sample(1)
    assert plain(world.observe(0)).hands[1].known(0) == plain(world).hands[1][0]
    assert plain(world.observe(2)).hands[1].known(0) == -1


def cards_known(view):
    game = plain(view)
    lists = [game.deck, *game.hands, getattr(game, "sealed", game.deck)]
    return [[cards.known(index) for index in range(len(cards))] for cards in lists]


def has_records(position):
    return bool(position.state["_remembers"][0] and position.state["_records"][0, 0])


@pytest.mark.bounds
@pytest.mark.parametrize("game", [Tricks, Bazaar])
def test_what_a_seat_knows_is_true_and_is_never_contradicted(game):
    for deal in range(15):
        had_records = False
        for position in random_game(match_of(game), 1, deal):
            assert has_records(position) or not had_records
            had_records = has_records(position)
            a_sample_looks_like_its_view(position)
            for seat in range(3):
                for known, true in zip(cards_known(position.observe(seat)), cards_known(position), strict=True):
                    assert all(card in (-1, real) for card, real in zip(known, true, strict=True))
        assert had_records


def test_two_worlds_that_look_alike_to_a_seat_give_it_the_same_knowledge():
    def seen(position):
        game = plain(position.observe(1))
        return repr(game), game._decisions

    compared = 0
    for deal in range(10):
        for number, position in enumerate(random_game(match_of(Tricks), 1, deal)):
            if position.over:
                break
            chance, true, other = random.Random(number), position.copy(), position.observe(1).sample(number + 1)
            move = chance.choice(true.legal_moves())
            alike = [
                each for each in other.legal_moves() if (each == move if true.seat == 1 else each % 32 == move % 32)
            ]
            if true.seat == 1 and true.match.game.notation.move_text(true, move) == "peek":
                continue
            true.apply(move)
            other.apply(chance.choice(alike))
            if seen(true) == seen(other):
                compared += 1
                assert true.observe(1).state.tobytes() == other.observe(1).state.tobytes(), (deal, number)
    assert compared > 500


def test_plain_python_gives_the_same_knowledge():
    for deal in range(3):
        games = (random_game(match_of(kind), 1, deal) for kind in (Tricks, TricksInPython))
        for compiled, in_python in zip(*games, strict=True):
            assert compiled.state.tobytes() == in_python.state.tobytes()


class Stacked(kit.SimpleGame):
    """Three piles of five cards, each with one bomb, are shuffled apart. `way` says how the rules are written."""

    cooperative, players, outcomes = True, 1, {"over": "the deck is empty"}
    way = kit.setting(0, "the way", ge=0, le=2)
    deck = kit.Deck([*range(12), BOMB, BOMB, BOMB])
    spare = kit.Pile(deck, seen_by="nobody")
    shown = kit.Pile(deck)

    def setup(self):
        cards = [card for card in self.deck if card != BOMB]
        self.deck.clear()
        for pile in range(3):
            some = cards[4 * pile : 4 * pile + 4]
            if self.way == 0:
                some.append(BOMB)
                self.shuffle(some)
                self.deck.extend(some)
            elif self.way == 1:
                self.spare.extend(some)
                self.spare.append(BOMB)
                self.shuffle(self.spare)
                self.deck.extend(self.spare)
                self.spare.clear()
            else:
                self.deck.extend(some)
                self.deck.insert(5 * pile + self.roll(5) - 1, BOMB)
        self.deck.show(0, 0)

    def moves(self):
        self.offer(self.turn_up)

    @kit.move
    def turn_up(self):
        self.shown.append(self.deck.pop())
        if not self.deck:
            self.end("over")


@pytest.mark.bounds
@pytest.mark.parametrize("way", range(3))
def test_piles_that_were_shuffled_apart_keep_one_bomb_each(way):
    match = match_of(Stacked, way=way)
    first = match.deal(1, 0)
    assert is_even([game.deck.index(BOMB, 5) for game in samples(first, 0)], range(5, 10))
    assert len({game.deck[7] for game in samples(first, 0)}) == 12  # a bomb, and all but the card that was shown
    record = match.game.notation.deal_summary(first)
    assert match.game.notation.first_position(match, record).state.tobytes() == first.state.tobytes()
    for position in random_game(match, 1, 1):
        for game in samples(position, 0, 20):
            whole = [*game.deck, *game.shown[::-1]]
            assert [whole[start : start + 5].count(BOMB) for start in (0, 5, 10)] == [1, 1, 1]
            assert whole[0] == [*plain(position).deck, *plain(position).shown[::-1]][0]
