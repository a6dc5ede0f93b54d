"""Search uses what the table knows of a deck, in games that say nothing about it."""

# ruff: noqa: RUF012

import tembo_sim
from tembo_sim import analysis
from tembo_sim import gamekit as kit
from tembo_sim.policykit import compiled_policy


class Peek(kit.SimpleGame):
    """A card is turned up and put back on top. Then name it."""

    cooperative = True
    outcomes = {"right": "it was named", "wrong": "it was not"}
    players = 1
    deck = kit.Deck(range(8))
    table = kit.Pile(deck)

    def setup(self):
        self.table.append(self.deck.pop())

    def moves(self):
        if self.table:
            self.offer(self.replace)
        else:
            for card in range(8):
                self.offer(self.name, card)

    @kit.move
    def replace(self):
        self.deck.append(self.table.pop())

    @kit.move
    def name(self, card):
        self.end("right" if card == self.deck[-1] else "wrong")


class Trap(kit.SimpleGame):
    """Card 0 loses, and lies at the bottom. To draw the eight above it always wins, but a gamble may not."""

    cooperative = True
    outcomes = {"won": "it was won", "lost": "it was lost"}
    players = 1
    deck = kit.Deck(range(9))
    drawn = kit.Pile(deck)

    def setup(self):
        self.deck.remove(0)
        self.deck.insert(0, 0)

    def moves(self):
        self.offer(self.draw)
        self.offer(self.gamble)

    @kit.move
    def draw(self):
        self.drawn.append(self.deck.pop())
        if self.drawn[-1] == 0:
            self.end("lost")
        elif len(self.drawn) == 8:
            self.end("won")

    @kit.move
    def gamble(self):
        self.end("won" if self.roll(3) > 1 else "lost")


@compiled_policy
def always_draw(view, moves, me):
    return 0


def test_search_names_the_card_that_went_back_on_top():
    for policy in ({"name": "lookahead", "base": "random"}, "ismcts"):
        assert tembo_sim.simulate(Peek, 40, policy=policy, jobs=1)["won"].all(), policy


def test_lookahead_does_not_flee_a_losing_card_at_the_bottom():
    assert tembo_sim.simulate(Trap, 40, policy={"name": "lookahead", "base": always_draw}, jobs=1)["won"].all()


def test_review_finds_no_fault_with_drawing_above_it(tmp_path):
    results = tembo_sim.run({"game": Trap, "games": 1, "policy": always_draw}, tmp_path, jobs=1, report=False)
    reviewed = analysis.review(results.replay(0, 0), policy=always_draw, jobs=1)
    assert reviewed["cost"].to_list() == [0] * 8
