"""Kuhn poker. Under the best play the seats share the pots about evenly, but the first loses 1/18 a hand."""

from tembo_sim import gamekit as kit
from tembo_sim.policykit import compiled_policy, next_below


class Kuhn(kit.SimpleGame):
    outcomes = {"fold": "a fold", "showdown": "a showdown"}  # noqa: RUF012
    players = 2
    maximise = "score"
    deck = kit.Deck(range(3))
    hands = kit.Hands(deck)
    score = kit.Number(per_seat=True)
    bets = kit.Number()
    checks = kit.Number()

    def setup(self):
        for hand in self.hands:
            hand.append(self.deck.pop())

    def moves(self):
        self.offer(self.check)
        self.offer(self.bet)

    def pay(self, winner, stake):
        self.score[winner] = stake
        self.score[1 - winner] = -stake

    @kit.move
    def check(self):
        if self.bets:
            self.pay(1 - self.seat, 1)
            self.end("fold")
        elif self.checks:
            self.pay(int(self.hands[1][0] > self.hands[0][0]), 1)
            self.end("showdown")
        self.checks += 1
        self.next_turn()

    @kit.move
    def bet(self):
        if self.bets:
            self.pay(int(self.hands[1][0] > self.hands[0][0]), 2)
            self.end("showdown")
        self.bets += 1
        self.next_turn()


@compiled_policy
def equilibrium(view, moves, me):
    """Move 0 checks or folds, and move 1 bets or calls. The first seat never opens."""
    card = view.hands[view.seat][0]
    if not view.bets and not view.checks:
        return 0
    mixed_card = 1 if view.bets else 0
    return 1 if card == 2 or (card == mixed_card and next_below(me, 3) == 0) else 0
