"""What is legal. Each method gives moves as the text of a record."""

import re
from itertools import product
from types import SimpleNamespace

from tests.games.tembo.model.effects import FULL_HAND
from tests.games.tembo.model.firing import is_for_a_held_card
from tests.games.tembo.model.numbers import IMPASSABLE
from tests.games.tembo.model.savanna import plus, turned, within
from tests.games.tembo.model.table import COLOURS

_ON_PREDATORS = {"wake", "calm", "push", "release", "remove"}
_ON_STANDEES = {"lay", "raise"}


def spell(*cells):
    return " ".join(sorted(f"{x},{y}" for x, y in cells))


def read_cell(text):
    x, y = text.split(",")
    return int(x), int(y)


def normal_text(move):
    """The spaces of a placement may come in any order."""
    words = move.split()
    return " ".join(words[:2] + sorted(words[2:]) if words[0] == "place" else words)


def ability_text(kind, rule, **choice):
    parts = (f"{word} {value}" for word, value in choice.items() if value is not None)
    return " ".join([kind, re.sub(r"\W+", "_", rule.name.casefold()).strip("_"), *parts])


class Moves:
    def _spaces_within(self, reach):
        """P1: the empty spaces at most so many cells from the herd."""
        herd = self.herd
        return {cell for piece in herd for cell in within(reach, piece) if cell in self.savanna.spaces} - herd

    def single_placements(self, numbers):
        cells = self._spaces_within(numbers.herd_reach)
        return [spell(cell) for cell in cells if self.price(cell, None, numbers) <= self.placeable]

    def token_moves(self, numbers):
        """K1"""
        if not self.tokens or numbers.no_tokens:
            return set()
        moves = {"token energy", "token rest"} | {f"token place {cell}" for cell in self.single_placements(numbers)}
        return moves if self.may_rotate else moves | {"token rotate"}

    def matriarch_moves(self, numbers):
        """A1.1"""
        cells = [cell for cell in self._spaces_within(numbers.matriarch_reach) if self._is_passable(cell, numbers)]
        return {f"matriarch {spell(cell)}" for cell in [self.matriarch, *cells]}

    def _is_passable(self, cell, numbers):
        return self.price(cell, None, numbers) != IMPASSABLE

    def actions(self, numbers):
        moves = self.matriarch_moves(numbers) if "M" in self.player.hand else set()
        for card in map(self.cards.get, self.player.savanna_cards):
            with_card = self.numbers(card.id)
            moves.update(() if with_card.no_build else self._builds(card, with_card))
            moves.update(() if with_card.no_place else self._placements(card, with_card))
        return moves or {f"discard {card}" for card in self.player.hand}  # T4

    def _facings(self, card, numbers):
        """T3"""
        has_symbol = "rotate" in card.symbols and not numbers.no_rotate
        return range(4) if has_symbol or self.may_rotate or numbers.free_rotation else [self.player.facing]

    def _builds(self, card, numbers):
        """B1"""
        others = [f" {seat}" for seat in range(len(self.players)) if seat != self.seat]
        distances = [self.savanna.steps_to(target) for target in self.herd_areas]
        for area, bonus in self.savanna.bonuses.items():
            if any(steps[area] <= numbers.build_range for steps in distances):
                chosen = others if others and bonus in ("other", "take") else [""]
                for facing, seat in product(self._facings(card, numbers), chosen):
                    yield f"build {card.id} {spell(area)} {'NESW'[facing]}{seat}"

    def _placements(self, card, numbers):
        """P1, P2: lay each elephant of each shape on each space beside the herd, and see whether the rest fit."""
        footprint = self.components.footprints[card.footprint]
        shapes = [turned(footprint, facing) for facing in self._facings(card, numbers)]
        empty, beside = self.savanna.spaces.keys() - self.herd, self._spaces_within(numbers.herd_reach)
        for shape in shapes if numbers.no_singles else [[(0, 0)], *shapes]:
            for corner in {(x - dx, y - dy) for x, y in beside for dx, dy in shape}:
                cells = [plus(corner, offset) for offset in shape]
                if empty.issuperset(cells) and sum(self.price(cell, card, numbers) for cell in cells) <= self.placeable:
                    yield f"place {card.id} {spell(*cells)}"

    # R5. These give each move's rule and choice, by its text.

    def abilities(self):
        rules = [rule for rule in self.rules if rule.ability and not rule.when]
        rules = [rule for rule in rules if self.holds_its_card(rule) and self.applies(rule)]
        return {move: use for rule in rules for move, use in self.uses_of(rule).items()}

    def uses_of(self, rule):
        is_too_late = rule.when == {"draw"} and self.pending.drawn is None
        if is_too_late or not (self.has_uses(rule) and all(map(self._can_pay, rule.prices))):
            return {}
        chosen = {effect.word for effect in rule.effects if effect.target == "chosen"}
        choices = [
            {"card": card, "seat": seat, "their_card": theirs, "predator": predator, "colour": colour}
            for card, seat in product(self._own_cards(rule), self._seats(rule))
            for predator in (self.lions if chosen & _ON_PREDATORS else [None])
            for colour in (COLOURS if chosen & _ON_STANDEES else [None])
            for theirs in (self.players[seat].savanna_cards if "take_card" in rule.verbs else [None])
        ]
        return {ability_text("use", rule, **choice): (rule, SimpleNamespace(**choice)) for choice in choices}

    def _can_pay(self, price):
        player, count = self.player, abs(price.amount.plus)
        if price.kind == "counter":
            return self.count(price.word) >= count
        tokens = 0 if self.numbers().no_tokens else self.tokens
        stocks = {"lose_token": tokens, "lose_energy": self.energy - 1, "tire": player.rested}
        return (
            price.word == "discard" or (stocks | {"lose_elephant": player.rested + player.tired})[price.word] >= count
        )

    def _own_cards(self, rule):
        if not rule.verbs & {"discard", "give_card"}:
            return [None]
        return [card for card in self.player.savanna_cards if rule.is_about(card) or not is_for_a_held_card(rule)]

    def _seats(self, rule):
        seats, is_chosen = set(range(len(self.players))), False
        for effect in rule.effects:
            is_trade = effect.word in ("give_card", "take_card")
            is_chosen |= is_trade or (
                effect.target in ("chosen", "another") and effect.word not in _ON_PREDATORS | _ON_STANDEES
            )
            if is_trade or effect.target == "another":
                seats -= {self.seat}
            if is_trade and effect.target == "next":
                seats &= {self.next_seat}
            if effect.word == "give_card":
                seats = {seat for seat in seats if len(self.players[seat].hand) < FULL_HAND}
            if effect.word == "take_card" and len(self.player.hand) == FULL_HAND:
                seats = set()
        return seats if is_chosen else [None]
