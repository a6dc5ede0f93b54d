"""A small deck-builder. Each player starts with seven Coppers and three Estates, and draws five cards a turn.

On your turn play one action, and then buy one card with the coins in your hand. Actions give more cards, actions, buys
or coins. Everything then goes on your discards, which are shuffled when your deck runs out. The game ends when the
Provinces or any three stacks are gone, and the most points win.
"""

from tembo_sim import gamekit as kit


class DeckBuilder(kit.SimpleGame):
    outcomes = {"provinces": "the Provinces ran out", "stacks": "three stacks ran out", "time": "60 rounds were played"}
    players = kit.setting(2, "players", ge=1, le=4)

    cards = kit.Components("deck_builder_cards.csv")
    supply = kit.Supply(cards)
    decks = kit.Pile(supply, per_seat=True, seen_by="nobody", most=150)
    hands = kit.Hands(supply, most=60)
    played = kit.Pile(supply, most=60)
    discards = kit.Pile(supply, per_seat=True, most=150)
    actions = kit.Number()
    buys = kit.Number()
    coins = kit.Number()
    score = kit.Number("points", per_seat=True)

    def setup(self):
        for seat in range(self.players):
            for card in [self.cards["Copper"]] * 7 + [self.cards["Estate"]] * 3:
                self.gain(seat, card)
            self.draw(seat, 5)
        self.actions = self.buys = 1

    def gain(self, seat, card):
        self.discards[seat].append(self.supply.take(card))
        self.score[seat] += self.cards.points[card]

    def draw(self, seat, count):
        deck = self.decks[seat]
        for _ in range(count):
            if not deck:
                deck.extend(self.discards[seat])
                self.discards[seat].clear()
                self.shuffle(deck)
            if deck:
                self.hands[seat].append(deck.pop())

    def money(self):
        money = self.coins
        for card in self.hands[self.seat]:
            money += self.cards.coins[card] * (self.cards.kind[card] == "treasure")
        return money

    def moves(self):
        for card in self.hands[self.seat]:
            if self.actions and self.cards.kind[card] == "action":
                self.offer(self.play, card)
        money = self.money()
        for card, left in enumerate(self.supply):
            if left and self.cards.cost[card] <= money:
                self.offer(self.buy, card)
        self.offer(self.end_turn)

    @kit.move
    def play(self, card):
        self.hands[self.seat].remove(card)
        self.played.append(card)
        self.actions += self.cards.actions[card] - 1
        self.buys += self.cards.buys[card]
        self.coins += self.cards.coins[card]
        self.draw(self.seat, self.cards.draws[card])

    @kit.move
    def buy(self, card):
        self.gain(self.seat, card)
        self.coins -= self.cards.cost[card]
        self.actions = 0
        self.buys -= 1
        if not self.buys:
            self.end_turn()

    @kit.move
    def end_turn(self):
        for pile in self.hands[self.seat], self.played:
            self.discards[self.seat].extend(pile)
            pile.clear()
        self.draw(self.seat, 5)
        self.actions, self.buys, self.coins = 1, 1, 0
        self.next_turn()
        if not self.supply[self.cards["Province"]]:
            self.end("provinces")
        elif sum(count > 0 and not self.supply[card] for card, count in enumerate(self.cards.count)) >= 3:
            self.end("stacks")
        elif self.turns == 60 * self.players:
            self.end("time")
