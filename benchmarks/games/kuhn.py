"""Kuhn poker. With the best play on both sides, the first player loses 1/18 of a chip a hand (Kuhn, 1950)."""

from tembo_sim import gamekit as kit


class Kuhn(kit.SimpleGame):
    outcomes = {"folded": "a player gave up the pot", "shown": "the higher card took the pot"}
    players = 2
    maximise = "score"

    deck = kit.Deck([1, 2, 3])
    hands = kit.Hands(deck, most=1)
    bets = kit.Number(per_seat=True)
    score = kit.Number("chips won", per_seat=True)

    def setup(self):
        for hand in self.hands:
            hand.append(self.deck.pop())

    def moves(self):
        self.offer(self.check)
        self.offer(self.bet)

    @kit.move
    def check(self):
        if sum(self.bets):
            self.settle(1 - self.seat, "folded")
        elif self.seat == 1:
            self.show_down()
        self.next_turn()

    @kit.move
    def bet(self):
        self.bets[self.seat] = 1
        if sum(self.bets) == 2:
            self.show_down()
        self.next_turn()

    def show_down(self):
        self.settle(0 if self.hands[0][0] > self.hands[1][0] else 1, "shown")

    def settle(self, winner, outcome):
        self.score[winner] = 1 + self.bets[1 - winner]
        self.score[1 - winner] = -self.score[winner]
        self.end(outcome)
