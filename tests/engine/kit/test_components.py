"""Tables of components, a supply, a board and roles, in compiled code and in Python."""

# ruff: noqa: RUF012

from collections import Counter

import pytest

import tembo_sim
from tembo_sim import gamekit as kit
from tembo_sim.engine.conformance.positions import random_game
from tembo_sim.engine.contract.game import as_game
from tembo_sim.engine.contract.match import Match
from tembo_sim.policykit import compiled_policy
from tests.engine.kit.games import match_of, plain

CARDS = {
    "Copper": {"count": 20, "cost": 0, "kind": "treasure"},
    "Silver": {"count": 6, "cost": 3, "kind": "Treasure"},
    "Old Mill": {"count": 4, "cost": 4, "kind": "action"},
}


class Market(kit.SimpleGame):
    outcomes = {"over": "enough turns"}
    players = kit.setting(2, "players", ge=2, le=3)
    cards = kit.Components(CARDS)
    board = kit.Board({"Quay": ["Square"], "Square": ["Mill"], "Mill": [], "Isle": []})
    roles = kit.Roles(["Miller", "Sailor", "Thief"], seen_by="owner")
    supply = kit.Supply(cards)
    decks = kit.Pile(supply, per_seat=True, seen_by="nobody")
    hands = kit.Hands(supply)
    discards = kit.Pile(supply, per_seat=True)
    pawns = kit.Number(per_seat=True, of=board)
    visits = kit.Numbers(board)
    score = kit.Number(per_seat=True)

    def setup(self):
        for deck in self.decks:
            deck.extend([self.supply.take(self.cards["Copper"]) for _ in range(3)])
            deck.append(self.supply.take(self.cards["silver"]))
            self.shuffle(deck)

    def moves(self):
        for card in range(len(self.cards)):
            if self.supply[card] and (
                self.cards.kind[card] == "treasure" or self.roles[self.seat] in ("Miller", "Thief")
            ):
                self.offer(self.buy, card)
        for place in self.board.neighbours[self.pawns[self.seat]]:
            self.offer(self.walk, place)

    @kit.move
    def buy(self, card):
        self.discards[self.seat].append(self.supply.take(card))
        self.score[self.seat] += self.cards.cost[card] + (self.cards.name[card] != "Old Mill")
        self.finish()

    @kit.move
    def walk(self, to: board):
        self.pawns[self.seat] = to
        self.visits[to] += self.board.distance[self.board["Quay"]][to]
        if to == self.board["Mill"]:
            self.roles.show(self.seat, (self.seat + 1) % self.players)
        self.finish()

    def finish(self):
        deck, hand, discards = self.decks[self.seat], self.hands[self.seat], self.discards[self.seat]
        discards.extend(hand)
        hand.clear()
        for _ in range(3):
            if not deck:
                deck.extend(discards)
                discards.clear()
                self.shuffle(deck)
            hand.append(deck.pop())
        self.next_turn()
        if self.turns == 20:
            self.end("over")


class MarketInPython(Market):
    compiled = False


@pytest.mark.bounds
def test_it_keeps_the_contract():
    kit.check_game(Market, 2, players=3)


def test_compiled_and_plain_python_agree():
    for deal in range(4):
        games = (random_game(match_of(kind), 1, deal) for kind in (Market, MarketInPython))
        for compiled, in_python in zip(*games, strict=True):
            compiled.state["_facts"], facts = in_python.state["_facts"], compiled.state["_facts"].copy()
            assert compiled.state.tobytes() == in_python.state.tobytes()
            compiled.state["_facts"] = facts
            assert compiled.legal_moves() == in_python.legal_moves()


def test_each_seat_keeps_the_cards_that_it_gained_in_the_open():
    for position in random_game(match_of(Market, players=3), 1, 0):
        true = plain(position)
        for key in range(1, 6):
            game = plain(position.observe(0).sample(key))
            assert Counter(game.decks[0]) == Counter(true.decks[0])
            for seat in (1, 2):
                assert Counter([*game.decks[seat], *game.hands[seat]]) == Counter(
                    [*true.decks[seat], *true.hands[seat]]
                )


def test_a_board_knows_its_neighbours_and_distances():
    board = plain(match_of(Market).deal(1, 0)).board
    assert (board.neighbours, board.distance[0]) == (((1,), (0, 2), (1,), ()), (0, 1, 2, 999))
    grid = kit.Board(".#.\n###", diagonal=True)
    assert list(grid.rows) == ["B1", "A2", "B2", "C2"] and grid.distances[1].tolist() == [1, 0, 1, 2]


def test_roles_are_dealt_evenly_and_kept_secret():
    match = match_of(Market)
    dealt = Counter(tuple(map(str, plain(match.deal(1, deal)).roles)) for deal in range(600))
    assert len(dealt) == 6 and min(dealt.values()) > 70
    roles = plain(match.deal(1, 0).observe(0)).roles
    assert roles.known(0) == roles[0] and roles.known(1) == ""


def test_an_edit_of_the_components_compiles_nothing():
    game = as_game(Market)
    edits = {"cards": {"Silver": {"cost": 30}, "Gem": {"cost": 7, "kind": "treasure", "count": 2}}}
    match = Match(game, game.setup(game.editor.edited(game.default_components(), edits)))
    assert match.game.rules is match_of(Market).game.rules
    position = match.deal(1, 0)
    assert list(plain(position).supply) == [14, 4, 4, 2]
    position.apply(position.legal_moves()[1])
    assert plain(position).score[0] == 31


def plain_buyer(view, moves):
    return next((move for move in moves if move.buy and view.cards.name[move.card] == "Silver"), moves[-1])


@compiled_policy
def compiled_buyer(view, moves, me):
    for index, move in enumerate(moves):
        if move.buy and view.cards.name[move.card] == "Silver":
            return index
    return len(moves) - 1


def test_bots_name_cards_in_words():
    one, other = (tembo_sim.simulate(Market, 3, policy=bot, jobs=1)["score_0"] for bot in (plain_buyer, compiled_buyer))
    assert one.to_list() == other.to_list() == [8, 8, 8]


@pytest.mark.parametrize(
    ("bot", "message"),
    [
        (lambda view, moves, me: view.cards.kind[0] == "tresure", "Did you mean 'treasure'"),
        (lambda view, moves, me: view.cards["Sliver"], "Did you mean 'Silver'"),
        (lambda view, moves, me: moves[0].card == "Silver", "never equal to a word"),
        (lambda view, moves, me: moves[0].card in ("Silver", "Copper"), "never equal to a word"),
        (lambda view, moves, me: view.hands[me.seat].count("Silver"), "never equal to a word"),
        (lambda view, moves, me: view.cards.costs[0], "Did you mean 'cost'"),
    ],
)
def test_a_slip_with_a_word_is_refused(bot, message):
    with pytest.raises(tembo_sim.PolicyError, match=message):
        tembo_sim.simulate(Market, 1, policy=compiled_policy(bot), jobs=1)
