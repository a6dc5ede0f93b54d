"""Baobab: pick fruit until you dare no more.

The deck holds fruit worth 1 to 5, and hornets. On your turn, pick the top card as often as you like, then go home
and score your basket. A hornet empties the basket and ends your turn. The last card ends the game: most points win.
"""

from tembo_sim import gamekit as kit
from tembo_sim.policykit import compiled_policy

HORNET = 0  # any other card is a fruit worth that many points


def cards(settings):
    return [HORNET] * settings.hornets + [1, 2, 3, 4, 5] * settings.copies


class Baobab(kit.SimpleGame):
    outcomes = {"finished": "the last card was picked"}

    players = kit.setting(2, "players", ge=2, le=4)
    copies = kit.setting(6, "cards of each fruit", ge=1, le=10)
    hornets = kit.setting(8, "hornet cards", ge=0, le=20)

    deck = kit.Deck(cards)
    basket = kit.Pile(deck)
    discards = kit.Pile(deck)
    score = kit.Number("points for fruit brought home", per_seat=True)
    stings = kit.Number("baskets that the seat lost to hornets", per_seat=True)

    def moves(self):
        self.offer(self.pick)
        if self.basket:
            self.offer(self.go_home)

    @kit.move
    def pick(self):
        self.basket.append(self.deck.pop())
        if self.basket[-1] == HORNET:
            self.stings[self.seat] += 1
            self.finish_turn()
        elif not self.deck:
            self.go_home()

    @kit.move
    def go_home(self):
        self.score[self.seat] += sum(self.basket)
        self.finish_turn()

    def finish_turn(self):
        self.discards.extend(self.basket)
        self.basket.clear()
        self.next_turn()
        if not self.deck:
            self.end("finished")


@compiled_policy(enough=8)
def cautious(view, moves, me):
    """Pick until the basket holds enough. Moves come in the order in which they were offered."""
    return 1 if sum(view.basket) >= me.enough else 0


if __name__ == "__main__":
    kit.check_game(Baobab)
    print("Baobab keeps the contract.")
