"""Four Piles, a co-operative card game: play the cards 2 to 99 onto two rising and two falling piles.

On your turn play at least two cards, or one once the deck is empty, and then fill your hand. A card exactly ten
behind a pile's top may go on it too. The team wins if it plays every card, and loses when a player is stuck.
"""

from tembo_sim import gamekit as kit


class FourPiles(kit.SimpleGame):
    cooperative = True
    outcomes = {"won": "every card was played", "stuck": "a player could not play enough cards"}
    minimise = "left"

    players = kit.setting(3, "players", ge=1, le=5)
    hand_size = kit.setting(6, "cards in a full hand", ge=4, le=8)
    at_least = kit.setting(2, "cards to play in a turn", ge=1, le=3)

    deck = kit.Deck(range(2, 100))
    hands = kit.Hands(deck, most=8)
    played = kit.Pile(deck)
    tops = kit.Numbers(4)  # piles 0 and 1 rise, and 2 and 3 fall
    this_turn = kit.Number()
    left = kit.Number("cards that were not played")

    def setup(self):
        self.tops = [1, 1, 100, 100]
        self.left = len(self.deck)
        for hand in self.hands:
            self.fill(hand)

    def fill(self, hand):
        while self.deck and len(hand) < self.hand_size:
            hand.append(self.deck.pop())

    def jump(self, card, pile):
        """How far the card would move the pile on."""
        return card - self.tops[pile] if pile < 2 else self.tops[pile] - card

    def moves(self):
        for card in self.hands[self.seat]:
            for pile in range(4):
                if self.jump(card, pile) > 0 or self.jump(card, pile) == -10:
                    self.offer(self.play, card, pile)
        if self.this_turn >= (self.at_least if self.deck else 1):
            self.offer(self.end_turn)
        elif not self.offered:
            self.offer(self.give_up)

    @kit.move
    def play(self, card, pile):
        self.hands[self.seat].remove(card)
        self.played.append(card)
        self.tops[pile] = card
        self.this_turn += 1
        self.left -= 1
        if self.left == 0:
            self.end("won")

    @kit.move
    def end_turn(self):
        self.fill(self.hands[self.seat])
        self.this_turn = 0
        self.next_turn()
        while not self.hands[self.seat]:
            self.seat = (self.seat + 1) % self.players

    @kit.move
    def give_up(self):
        self.end("stuck")
