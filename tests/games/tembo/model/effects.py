"""R3: what each effect does. A verb is the method of its name."""

from tests.games.tembo.model.numbers import changed
from tests.games.tembo.model.savanna import plus
from tests.games.tembo.model.table import COLOURS, GameOver, Piece

FULL_HAND = 6
_MOST, _MOST_ELEPHANTS, _MOST_TOKENS = 99, 40, 9999


class Effects:
    def carry_out(self, effect, choice=None):
        amount = self.value(effect.amount)
        if effect.kind == "counter":
            self.seen["counter change", effect.sign] += 1
            counters, most = self.counters_with(effect.word), self.components.counters[effect.word].most
            counters[effect.word] = changed(counters[effect.word], effect.sign, amount, 0, most)
        else:
            self.seen.update([("verb", effect.word), ("target", effect.target)])
            verb = getattr(_Verbs(self, effect.target, choice), "stand_up" if effect.word == "raise" else effect.word)
            verb(min(max(amount, 0), _MOST))


class _Verbs:
    def __init__(self, game, target, choice):
        self.game, self.target, self.choice = game, target, choice
        self.pending, self.hand = game.pending, game.player.hand

    # Targets

    def _players(self):
        game, everyone = self.game, set(range(len(self.game.players)))
        if self.target in ("chosen", "another"):
            return [game.players[self.choice.seat]]
        named = {
            "everyone": everyone,
            "active": {game.seat},
            "others": everyone - {game.seat},
            "next": {game.next_seat},
            "poorest": {min(everyone, key=lambda s: (game.players[s].rested, (s - game.seat) % len(everyone)))},
        }
        seats = named[self.target] if self.target in named else {int(self.target.removeprefix("seat "))}
        return [game.players[seat] for seat in seats & everyone]

    def _colours(self):
        return (
            set(COLOURS) if self.target == "trees" else {self.choice.colour if self.target == "chosen" else self.target}
        )

    def _predators(self):
        game, lions = self.game, self.game.lions
        if self.target == "nearest":
            return sorted(lions, key=lambda name: (game.steps_to_herd(lions[name].area), not lions[name].standing))[:1]
        if self.target == "chosen":
            return [self.choice.predator]
        groups = {"predators": game.predators, "lions": ["lioness", "lion"]}
        return [name for name in groups.get(self.target, [self.target]) if name in game.predators]

    # The team

    def gain_energy(self, n):
        self.game.gain_energy(n, self.game.numbers())

    def lose_energy(self, n):
        self.game.lose_energy(n)

    def set_energy(self, n):
        (self.gain_energy if n > self.game.energy else self.lose_energy)(abs(n - self.game.energy))

    def gain_token(self, n):
        self.game.tokens = min(self.game.tokens + n, _MOST_TOKENS)

    def lose_token(self, n):
        self.game.tokens = max(self.game.tokens - n, 0)

    def lay(self, _):
        self.game.standing -= self._colours()

    def stand_up(self, _):
        self.game.standing |= self._colours() & self.game.standees

    # Elephants

    def rest(self, n):
        for player in self._players():
            self.game.gain(player, n)

    def tire(self, n):
        for player in self._players():
            self.game.lose(player, n)

    def lose_elephant(self, n):
        for player in self._players():
            self.game.give_up(player, n)
        self.game.check_wiped_out()

    def add_elephant(self, n):
        for player in self._players():
            added = min(n, _MOST_ELEPHANTS - self.game.elephants_of(player))
            player.tired += added
            player.removed -= added

    def recall(self, _):
        self.game.recall(self.game.numbers().return_rested)

    # Predators and pieces

    def wake(self, _):
        for name in self._predators():
            self.game.activate(name)

    def calm(self, _):
        for name in self._predators():
            self.game.predators[name].standing = False

    def push(self, n):
        game = self.game
        for lion in [game.lions[name] for name in self._predators() if name in game.lions]:
            for _ in range(n):
                beside = [
                    area for step in game.savanna.compass if (area := plus(lion.area, step)) in game.savanna.areas
                ]
                away = [area for area in beside if game.steps_to_herd(area) > game.steps_to_herd(lion.area)]
                lion.area = away[0] if away else lion.area

    def release(self, _):
        for lion in map(self.game.predators.get, self._predators()):
            lion.area, lion.standing = lion.start, False

    def remove(self, _):
        for lion in map(self.game.predators.get, self._predators()):
            lion.area, lion.standing = None, False

    def lead(self, _):
        if self.target in self.game.pieces:
            self.game.pieces[self.target] = Piece(cell=self.game.matriarch)

    def remove_piece(self, _):
        self.game.pieces.pop(self.target, None)

    # Cards

    def draw(self, n):
        self.pending.cards = min(self.pending.cards + n, FULL_HAND)

    def redraw(self, _):
        self.hand.clear()
        self.pending.refill = True

    def redraw_savanna(self, _):
        self.hand[:] = [card for card in self.hand if card == "M"]
        self.pending.refill = True

    def discard(self, _):
        _hand_over(self.choice.card, self.hand, [])

    def give_card(self, _):
        _hand_over(self.choice.card, self.hand, self.game.players[self.choice.seat].hand)

    def take_card(self, _):
        _hand_over(self.choice.their_card, self.game.players[self.choice.seat].hand, self.hand)

    def burn(self, n):
        for _ in self.game.deck[:n]:
            self.game.take_top_card()

    def peek(self, n):
        self.game.shown = max(self.game.shown, len(self.game.deck[:n]))

    def cancel(self, _):
        self.pending.drawn = None

    # The course of the game

    def step(self, n):
        self.pending.steps = min(self.pending.steps + n, _MOST)

    def rotate(self, _):
        self.game.may_rotate = True

    def extra_turn(self, _):
        self.pending.extra_turns = min(self.pending.extra_turns + 1, _MOST)

    def skip_turn(self, _):
        self.pending.skipped_turns = min(self.pending.skipped_turns + 1, _MOST)

    def roll(self, _):
        self.game.die = next(self.game.rolls)

    def win(self, _):
        raise GameOver("won")

    def lose_game(self, _):
        raise GameOver("by_rule")

    def cost(self, _):
        """It has been paid by now."""

    def nothing(self, _):
        pass


def _hand_over(card, giver, taker):
    if card in giver and len(taker) < FULL_HAND:
        giver.remove(card)
        taker.append(card)
