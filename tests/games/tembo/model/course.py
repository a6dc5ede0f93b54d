"""The course of a game, as one generator: it yields the set of legal moves at each decision, and is sent the choice."""

from tests.games.tembo.model.effects import FULL_HAND
from tests.games.tembo.model.moves import ability_text, read_cell
from tests.games.tembo.model.table import GameOver


class Course:
    def whole_game(self):
        if self.settings.reorient:
            yield from self._reorient()
        self.fire("setup")
        self.turn_events()
        yield from self._settle()
        is_new_round = True
        while True:  # T1
            if is_new_round:
                self.round += 1
                self.fire("round")
            self.fire("turn")
            while not self.has_acted:
                yield from self._settle(needs_a_card=True)
                yield from self._decide()
            yield from self._settle()
            self.fire("turn_end")
            yield from self._settle()
            is_new_round = self._pass_turn()

    def _reorient(self):
        """S4"""
        slots = enumerate(self.layout, 1)
        move = yield {"keep"} | {f"orient {slot} {k}" for slot, (_, now) in slots for k in range(4) if k != now}
        if move != "keep":
            slot, quarter_turns = map(int, move.split()[1:])
            self.layout[slot - 1] = (self.layout[slot - 1][0], quarter_turns)
            self.lay_boards(self.layout)
            self.lose_energy(self.settings.reorient_cost)

    def _pass_turn(self):
        """Returns whether it came to or passed the first player."""
        self.player.held_back, self.may_rotate, self.has_acted = 0, False, False
        if self.pending.extra_turns:
            self.pending.extra_turns -= 1
            return False
        seats = [(self.next_seat + skipped) % len(self.players) for skipped in range(self.pending.skipped_turns + 1)]
        self.seat, self.pending.skipped_turns = seats[-1], 0
        return self.first_seat in seats

    def _decide(self):
        numbers, abilities = self.numbers(), self.abilities()
        move = yield self.token_moves(numbers) | self.actions(numbers) | abilities.keys()
        kind, *words = move.split()
        if move in abilities:
            self.use(*abilities[move])
        elif kind == "token":
            self.spend_token(numbers, *words)
        elif kind == "matriarch":
            self.begin_action()
            self.call_herd(*words, kind)
        else:
            self.play_card(kind, *words)

    def _settle(self, needs_a_card=False):
        """R7"""
        pending = self.pending
        while True:
            numbers = self.numbers()
            self.open_destination_if_due(numbers)
            if pending.steps:
                yield from self._step(numbers)
            elif +pending.offers:
                yield from self._offer(min(+pending.offers, key=self.rules.index))
            elif pending.drawn is not None:
                yield from self._resolve(numbers)
            elif self.deck_begun != self.top_deck:
                self.deck_begun = self.top_deck
                self.fire("deck", self.deck_begun)
            elif self._must_draw(numbers, needs_a_card):
                self._draw()
            else:
                return

    def _step(self, numbers):
        self.pending.steps -= 1
        if steps := {f"step {cell}" for cell in self.single_placements(numbers)}:
            move = yield steps
            self.place([read_cell(move.split()[1])], None, numbers)

    def _offer(self, rule):
        """R5"""
        self.pending.offers[rule] -= 1
        if uses := self.uses_of(rule):
            move = yield uses.keys() | ({ability_text("decline", rule)} if rule.ability else set())
            if move in uses:
                self.use(*uses[move])

    def _must_draw(self, numbers, needs_a_card):
        """D1"""
        pending, held = self.pending, len(self.player.hand)
        pending.refill = (pending.refill or (needs_a_card and held == 0)) and held < numbers.hand_size
        if held == FULL_HAND:
            pending.cards = 0
        return pending.refill or pending.cards

    def _draw(self):
        if not self.deck:
            raise GameOver("out_of_cards")
        card = self.pending.drawn = self.take_top_card()
        kind = "Savanna" if card in self.cards else {"M": "Matriarch", "L": "Lion"}.get(card, card)
        self.fire("draw", kind.removeprefix("special "))

    def _resolve(self, numbers):
        card, self.pending.drawn, hand = self.pending.drawn, None, self.player.hand
        if card == "L":  # D2
            for name, lion in self.predators.items():
                if lion.traits.lion_cards:
                    self.activate(name)
        elif str(card).startswith("special "):
            self.fire("special", card.removeprefix("special "))
        elif card == "M" and "M" in hand:
            yield from self._double(numbers)
        elif len(hand) < FULL_HAND:
            hand.append(card)
            if self.pending.cards and not self.pending.refill:
                self.pending.cards -= 1

    def _double(self, numbers):
        """D3"""
        move = yield self.matriarch_moves(numbers) | ({"lifeline"} if self.lifelines else set())
        if move == "lifeline":
            self.lifelines -= 1
            self.seen["lifeline"] += 1
        else:
            self.call_herd(move.split()[1], "double")
