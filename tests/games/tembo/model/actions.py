"""What a move does."""

from tests.games.tembo.model.moves import read_cell
from tests.games.tembo.model.table import GameOver


class Actions:
    def spend_token(self, numbers, use, cell=None):
        """K1"""
        self.tokens -= 1
        self.seen[f"token {use}"] += 1
        if use == "energy":
            self.gain_energy(numbers.token_energy, numbers)
        elif use == "rest":
            self.gain(self.player, numbers.token_gain)
        elif use == "rotate":
            self.may_rotate = True
        else:
            self.place([read_cell(cell)], None, numbers)
        self.fire("token")

    def begin_action(self):
        """T1"""
        self.turns += 1
        self.has_acted = self.pending.refill = True

    def use(self, rule, choice):
        """R5"""
        self.seen["ability", rule.ability, "offered" if rule.when else "at will"] += 1
        self.seen.update(("price", price.word) for price in rule.prices)
        if rule.ability == "action":
            self.begin_action()
        self.follow(rule, choice)
        for _ in range(rule.tokens_paid):
            self.fire("token")

    def play_card(self, kind, card, *words):
        card = self.cards[int(card)]
        numbers = self.numbers(card.id)
        self.begin_action()
        self.seen[kind] += 1
        self.player.hand.remove(card.id)
        self.played_card = card.id
        if kind == "build":
            self._build(card, *words)
        elif kind == "place":
            self.place(map(read_cell, words), card, numbers)
            self.fire("card")
            self.fire("place")
        self.played_card = None

    def _build(self, card, area, facing, chosen=None):
        """B1"""
        self.latest.area = read_cell(area)
        bonus = self.savanna.bonuses.pop(self.latest.area)
        self.savanna.lay_face(self.latest.area, card.face, "NESW".index(facing))
        self.fire("card")
        self.fire("build", bonus)
        if bonus not in self.components.bonuses:
            self._take_bonus(bonus, chosen and self.players[int(chosen)], self.numbers())

    def _take_bonus(self, bonus, chosen, numbers):
        if len(self.players) == 1:
            self.gain(self.player, numbers.solo_gain)
        elif bonus == "all":
            for player in self.players:
                self.gain(player, numbers.all_gain)
        elif bonus == "other":
            self.gain(chosen, numbers.other_gain)
        elif bonus == "take":
            self.gain(self.player, numbers.take_gain)
            self.lose(chosen, numbers.take_loss)
        else:
            self.gain(self.player, numbers.step_gain)
            self.pending.steps += 1

    def call_herd(self, cell, kind):
        """A1. `kind` is "matriarch" or "double", and it is counted once it has been priced (R4)."""
        self.player.hand.remove("M")
        try:
            self._move_matriarch(read_cell(cell))
        except GameOver:
            self.seen[kind] += 1
            raise
        numbers = self.numbers()
        self.seen[kind] += 1
        self.recall(numbers.return_rested)
        self.lose_energy(self.cost_of(kind, getattr(numbers, f"{kind}_cost")))
        if numbers.trees_regrow:
            self.standing = set(self.standees)
        self.fire(kind)
        self.turn_events()

    def _move_matriarch(self, cell):
        if cell != self.matriarch:
            self.matriarch = cell
            self.reap([cell])
            if self.numbers().caught_on_entry:
                self.check_caught()
