"""A sinking island. Claim its four treasures, then all meet at the Landing and leave with a Helicopter card.

On your turn take up to three actions: walk, shore up a flooded tile on or beside yours, give a card to a player on your
tile, or claim a treasure on one of its tiles with four of its cards. Then draw two cards and turn over flood cards: a
dry tile floods, and a flooded one sinks. A Surge raises the water and shuffles the flood discards back on top of their
deck. Sandbags and Helicopters cost no action. With more than five cards, you must discard before you act.
"""

from tembo_sim import gamekit as kit

TREASURES = 4  # the first four cards of the table
DRY, FLOODED, SUNK = 0, 1, 2
FLOOD_CARDS = (0, 2, 2, 3, 3, 3, 4, 4, 5, 5)  # a turn, by the level of the water
SHAPE = """
    ..##..
    .####.
    ######
    ######
    .####.
    ..##..
"""


class Island(kit.SimpleGame):
    cooperative = True
    outcomes = {
        "escaped": "the team left with every treasure",
        "treasure_sunk": "both tiles of an unclaimed treasure sank",
        "landing_sunk": "the Landing sank",
        "drowned": "a player had nowhere to swim to",
        "high_water": "the water reached the top",
    }
    players = kit.setting(2, "players", ge=2, le=4)
    difficulty = kit.setting(1, "the level at which the water starts", ge=1, le=4)

    board = kit.Board(SHAPE)
    tiles = kit.Components("island_tiles.csv")
    cards = kit.Components({"Fire": 5, "Water": 5, "Earth": 5, "Wind": 5, "Helicopter": 3, "Sandbag": 2, "Surge": 3})
    roles = kit.Roles(
        {
            "Pilot": "once a turn, flies to any tile",
            "Diver": "swims through flooded and sunk tiles",
            "Engineer": "shores up two tiles for one action",
            "Explorer": "walks and shores up diagonally too",
            "Messenger": "gives cards at any distance",
            "Navigator": "moves another player up to two tiles",
        }
    )
    box = kit.Deck(tiles, most=24)
    island = kit.Pile(box, on=board)
    floods = kit.Deck(tiles, most=24)
    flooded = kit.Pile(floods)
    sunk = kit.Pile(floods)
    deck = kit.Deck(cards)
    hands = kit.Hands(deck, seen_by="all", most=20)
    discards = kit.Pile(deck)
    water = kit.Numbers(board, of=("dry", "flooded", "sunk"))
    pawns = kit.Number(per_seat=True, of=board)
    claimed = kit.Numbers(cards)
    level = kit.Number("the level of the water")
    actions = kit.Number()
    used_skill = kit.Number()  # the Pilot has flown, or the Engineer has a second tile to shore up

    def setup(self):
        self.island.extend(self.box)
        self.box.clear()
        self.level, self.actions = self.difficulty, 3
        for seat in range(self.players):
            self.pawns[seat] = self.island.index(self.tiles.start.index(self.roles[seat]))
            self.hands[seat] = [card for card in self.deck if card != self.cards["Surge"]][:2]
            for card in self.hands[seat]:
                self.deck.remove(card)
        self.shuffle(self.deck)
        for _ in range(6):
            self.flood()

    def landing(self):
        return self.island.index(self.tiles["Landing"])

    def holds(self, place, treasure):
        return self.tiles.treasure[self.island[place]] == self.cards.name[treasure]

    def is_beside(self, seat, place):
        here, board = self.pawns[seat], self.board
        is_diagonal = abs(board.x[here] - board.x[place]) == abs(board.y[here] - board.y[place]) == 1
        return board.distance[here][place] == 1 or (is_diagonal and self.roles[seat] == "Explorer")

    def within_reach(self, seat):
        """The pawn's place, and those that one action takes it to. The Navigator guides another pawn two steps."""
        places = [self.pawns[seat]]
        for number, place in enumerate(places):
            if seat != self.seat:
                goes_on = self.water[place] != SUNK and self.board.distance[places[0]][place] < 2
            else:
                goes_on = number == 0 or (self.roles[seat] == "Diver" and self.water[place] != DRY)
            if goes_on:
                places.extend(other for other in self.board.neighbours[place] if other not in places)
        return places

    def moves(self):
        hand, here = self.hands[self.seat], self.pawns[self.seat]
        has_helicopter, has_sandbag = self.cards["Helicopter"] in hand, self.cards["Sandbag"] in hand
        if has_helicopter and sum(self.claimed) == TREASURES and self.pawns.count(self.landing()) == self.players:
            self.offer(self.escape)
        may_shore_up = len(hand) <= 5 and (self.actions or (self.roles[self.seat] == "Engineer" and self.used_skill))
        for place, water in enumerate(self.water):
            if has_helicopter and water != SUNK and place != here:
                self.offer(self.lift, place)
            if has_sandbag and water == FLOODED:
                self.offer(self.sandbag, place)
            if may_shore_up and water == FLOODED and (place == here or self.is_beside(self.seat, place)):
                self.offer(self.shore_up, place)
        if len(hand) > 5:
            for card in hand:
                self.offer(self.discard, card)
            return
        if self.actions:
            self.offer_actions(hand, here, self.roles[self.seat])
        self.offer(self.end_turn)

    def offer_actions(self, hand, here, role):
        reach = self.within_reach(self.seat)
        for place, water in enumerate(self.water):
            if water != SUNK and place != here:
                if place in reach or self.is_beside(self.seat, place):
                    self.offer(self.walk, place)
                elif role == "Pilot" and not self.used_skill:
                    self.offer(self.fly, place)
        for player, pawn in enumerate(self.pawns):
            if player != self.seat and role == "Navigator":
                for place in self.within_reach(player)[1:]:
                    if self.water[place] != SUNK:
                        self.offer(self.guide, player, place)
            if player != self.seat and (pawn == here or role == "Messenger"):
                for card in hand:
                    if card < TREASURES:
                        self.offer(self.give, card, player)
        for card in range(TREASURES):
            if self.holds(here, card) and hand.count(card) >= 4 and not self.claimed[card]:
                self.offer(self.claim, card)

    def act(self):
        self.actions -= 1
        self.used_skill *= self.roles[self.seat] == "Pilot"

    @kit.move
    def walk(self, to: board):
        self.pawns[self.seat] = to
        self.act()

    @kit.move
    def fly(self, to: board):
        self.walk(to)
        self.used_skill = 1

    @kit.move
    def guide(self, player, to: board):
        self.pawns[player] = to
        self.act()

    @kit.move
    def shore_up(self, place: board):
        self.water[place] = DRY
        if self.roles[self.seat] == "Engineer":
            self.actions -= not self.used_skill
            self.used_skill = not self.used_skill
        else:
            self.act()

    @kit.move
    def give(self, card, to_player):
        self.hands[self.seat].remove(card)
        self.hands[to_player].append(card)
        self.act()

    @kit.move
    def claim(self, card):
        for _ in range(4):
            self.discard(card)
        self.claimed[card] = 1
        self.act()

    @kit.move
    def discard(self, card):
        self.hands[self.seat].remove(card)
        self.discards.append(card)

    @kit.move
    def sandbag(self, place: board):
        self.discard(self.cards["Sandbag"])
        self.water[place] = DRY

    @kit.move
    def lift(self, to: board):
        """Everybody on the player's tile flies."""
        self.discard(self.cards["Helicopter"])
        self.pawns = [to if pawn == self.pawns[self.seat] else pawn for pawn in self.pawns]

    @kit.move
    def escape(self):
        self.end("escaped")

    @kit.move
    def end_turn(self):
        for _ in range(2):
            self.draw()
        for _ in range(FLOOD_CARDS[min(self.level, 9)]):
            self.flood()
        self.actions, self.used_skill = 3, 0
        self.next_turn()

    def shuffle_on_top(self, discards, deck):
        self.shuffle(discards)
        deck.extend(discards)
        discards.clear()

    def draw(self):
        if not self.deck:
            self.shuffle_on_top(self.discards, self.deck)
        card = self.deck.pop()
        if card != self.cards["Surge"]:
            self.hands[self.seat].append(card)
            return
        self.discards.append(card)
        self.shuffle_on_top(self.flooded, self.floods)
        self.level += 1
        if self.level == 10:
            self.end("high_water")

    def flood(self):
        if not self.floods:
            self.shuffle_on_top(self.flooded, self.floods)
        if not self.floods:
            return
        tile = self.floods.pop()
        place = self.island.index(tile)
        self.water[place] += 1
        if self.water[place] == FLOODED:
            self.flooded.append(tile)
            return
        self.sunk.append(tile)
        if place == self.landing():
            self.end("landing_sunk")
        for card in range(TREASURES):
            sites_left = sum(water != SUNK and self.holds(site, card) for site, water in enumerate(self.water))
            if not sites_left and not self.claimed[card]:
                self.end("treasure_sunk")
        for seat in range(self.players):
            if self.pawns[seat] == place:
                self.swim(seat)

    def swim(self, seat):
        """To the nearest tile. Only a Pilot or a Diver can go beyond the next one."""
        here, goes_far = self.pawns[seat], self.roles[seat] in ("Pilot", "Diver")
        shores = [
            (self.board.distance[here][place], water, place)
            for place, water in enumerate(self.water)
            if water != SUNK and (goes_far or self.is_beside(seat, place))
        ]
        if shores:
            self.pawns[seat] = min(shores)[2]
        else:
            self.end("drowned")

    # Nothing below is a rule. `learned` finds out for itself how much each of these matters, and which way.

    @kit.measure
    def progress(self):
        total = 0
        for card in range(TREASURES):
            most = 0
            for hand in self.hands:
                most = max(most, hand.count(card))
            total += 6 if self.claimed[card] else min(most, 4)
        return total

    @kit.measure
    def steps_to_claim(self):
        steps = 0
        for seat, hand in enumerate(self.hands):
            for card in range(TREASURES):
                if not self.claimed[card] and hand.count(card) >= 4:
                    sites = [
                        place for place, water in enumerate(self.water) if water != SUNK and self.holds(place, card)
                    ]
                    steps += min([self.board.distance[self.pawns[seat]][place] for place in sites])
        return steps

    @kit.measure
    def steps_to_landing(self):
        steps = 0
        for pawn in self.pawns:
            steps += self.board.distance[pawn][self.landing()]
        return steps

    @kit.measure
    def steps_apart(self):
        return self.board.distance[self.pawns[self.seat]][self.pawns[(self.seat + 1) % self.players]]

    @kit.measure
    def tiles_flooded(self):
        return self.water.count(FLOODED)

    @kit.measure
    def landing_flooded(self):
        return self.water[self.landing()]

    @kit.measure
    def treasure_danger(self):
        """It rises steeply as the two tiles of an unclaimed treasure go under."""
        danger = 0
        for card in range(TREASURES):
            under = 0
            for place, water in enumerate(self.water):
                under += water if water and self.holds(place, card) else 0
            danger += 0 if self.claimed[card] else under * under
        return danger

    @kit.measure
    def helicopters(self):
        held = 0
        for hand in self.hands:
            held += hand.count(self.cards["Helicopter"])
        return held
