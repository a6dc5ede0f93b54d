"""The example games, and one with every kind of part, whose moves use every method of a list."""

from functools import cache
from pathlib import Path

from tembo_sim import gamekit as kit
from tembo_sim.engine.contract.game import as_game
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.plugins.loader import load_user_game

EXAMPLES = Path(__file__).parents[3] / "experiments" / "own-game"
FOUR_PILES, GREEDY = f"{EXAMPLES}/four_piles.py:FourPiles", f"{EXAMPLES}/bot.py:greedy"
BAOBAB = f"{EXAMPLES}/baobab.py:Baobab"


@cache
def example(name, old="", new=""):
    source = Path(name.rpartition(":")[0]).read_bytes()
    assert old.encode() in source
    return load_user_game(name, source.replace(old.encode(), new.encode()))


def match_of(game, **settings):
    game = as_game(game)
    return Match(game, game.setup(**settings))


def plain(position):
    return position.match.game.views.view(position, position.seat)


class Bazaar(kit.SimpleGame):
    outcomes = {"even": "the till was even", "odd": "the till was odd"}  # noqa: RUF012
    players = kit.setting(3, "players", ge=2, le=4)
    extra = kit.setting(0, "more cards", ge=0, le=3)
    rate = kit.setting(0.5, "a fraction")
    is_open = kit.setting(True, "a switch")

    deck = kit.Deck(lambda settings: [-2, -2, 7, 7, 7, *range(10, 25 + settings.extra)])
    hands = kit.Hands(deck)
    foreheads = kit.Hands(deck, seen_by="others")
    market = kit.Pile(deck)
    aside = kit.Pile(deck, seen_by="nobody")
    own_decks = kit.Deck([1, 2, 3], per_seat=True)
    bids = kit.Hands(own_decks)
    cups = kit.Dice(2, per_seat=True, seen_by="owner")
    omens = kit.Dice(3, sides=4, seen_by="nobody")
    grid = kit.Numbers(2, 3)
    tracks = kit.Numbers(2, per_seat=True)
    score = kit.Number(per_seat=True)
    till = kit.Number("a sum of all that happened")

    def setup(self):
        self.aside.append(self.deck.pop(0))
        for seat in range(self.players):
            self.hands[seat] = [self.deck.pop(), self.deck.pop()]
            self.foreheads[seat].append(self.deck.pop())
            self.bids[seat].append(self.own_decks[seat].pop())
        self.score = [-seat for seat in range(self.players)]

    def moves(self):
        for card in self.hands[self.seat]:
            self.offer(self.sell, card, -len(self.market))
        if self.market:
            self.offer(self.buy, len(self.market) // 2)
        self.offer(self.rearrange)
        self.offer(self.build, 1, -1, self.cups[self.seat][0] > 3, 55)

    def finish(self, gain=1):
        self.score[self.seat] += gain
        self.till += max(self.score) + min(self.score) + sum(self.score) + round(self.rate * 4) + self.is_open
        self.next_turn()
        if self.turns == 30:
            self.end("odd" if self.till % 2 else "even")

    @kit.move
    def sell(self, card, place):
        self.hands[self.seat].remove(card)
        self.market.insert(place + self.roll(9) - 3, card)
        self.finish(self.market.index(card) + self.market.count(7) + (card in self.market) + self.market[-1])

    @kit.move
    def buy(self, place):
        self.hands[self.seat].append(self.market.pop(place))
        self.hands[self.seat].sort(reverse=place % 2 == 0)
        self.finish(gain=sum(self.market[-2:]) + any(self.tracks[self.seat]) + all(self.grid[1]))

    @kit.move
    def rearrange(self):
        self.hands[0], self.hands[-1] = list(self.hands[-1]), sorted(self.hands[0])
        self.market.reverse()
        self.deck.extend(self.aside)
        self.aside.clear()
        self.shuffle(self.deck)
        self.aside.append(self.deck.pop())
        self.cups[self.seat] = [self.roll(), self.roll()]
        self.finish()

    @kit.move
    def build(self, row, column, is_high, amount):
        self.grid[row][column] += amount + is_high
        self.grid[0] = list(self.grid[1])[::-1]
        self.tracks[self.seat] = (self.turns, -self.turns)
        self.finish(self.grid[0][0] % 5)


class BazaarInPython(Bazaar):
    compiled = False
