"""R2: counters, amounts and conditions."""

import operator

from tests.games.tembo.model.savanna import area_of
from tests.games.tembo.model.table import COLOURS, DECKS

_SIGNS = {"<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne, ">=": operator.ge, ">": operator.gt}
_NO_PREDATOR = 99  # as a distance

_COUNTERS = {
    "energy": lambda game: game.energy,
    "tokens": lambda game: game.tokens,
    "players": lambda game: len(game.players),
    "standees": lambda game: len(game.standing),
    "die": lambda game: game.die,
    "turn": lambda game: game.turns + (not game.has_acted),
    "round": lambda game: game.round or 1,
    "cards_left": lambda game: len(game.deck),
    "deck": lambda game: DECKS.index(game.deck_begun or [*game.deck_names, "III"][0]),
    "rested": lambda game: game.player.rested,
    "tired": lambda game: game.player.tired,
    "on_map": lambda game: game.on_map(game.seat),
    "elephants": lambda game: game.elephants_of(game.player),
    "placeable": lambda game: game.placeable,
    "hand": lambda game: len(game.player.hand),
    "holds_matriarch": lambda game: game.player.hand.count("M"),
    "landmarks": lambda game: len(game.visited),
    "landmarks_left": lambda game: len(game.layout) - len(game.visited),
    "trees_eaten": lambda game: game.seen["tree eaten"],
    "builds": lambda game: game.seen["build"],
    "placements": lambda game: game.seen["place"],
    "matriarch_actions": lambda game: game.seen["matriarch"],
    "doubles": lambda game: game.seen["double"],
    "lost_to_lions": lambda game: game.seen["lost to lions"],
    "spaces": lambda game: game.latest.spaces,
    "taken": lambda game: game.latest.taken,
    "herd": lambda game: sum(count for _, count in game.elephants.values()),
    "herd_areas": lambda game: len(game.herd_areas),
    "lions_standing": lambda game: sum(lion.standing for lion in game.lions.values()),
    "lions_here": lambda game: sum(lion.area == game.latest.area for lion in game.lions.values()),
    "lion_distance": lambda game: _lion_distance(game, game.herd_areas),
    "lion_distance_to_matriarch": lambda game: _lion_distance(game, [area_of(game.matriarch)]),
}


def _lion_distance(game, areas):
    distances = [game.savanna.steps_to(area)[lion.area] for area in areas for lion in game.lions.values()]
    return min(distances, default=_NO_PREDATOR)


def kinds_of(terrain):
    """The names that a rule may call a terrain by."""
    return {terrain, "tree"} if terrain in COLOURS else {terrain}


class Counters:
    def count(self, name):
        self.seen["counter", name] += 1
        if name in _COUNTERS:
            return _COUNTERS[name](self)
        if name in self.components.counters:
            return self.counters_with(name)[name]
        if name in self.components.pieces:
            return int(name in self.pieces and self.pieces[name].cell is not None)
        if name.startswith("holds_"):
            return sum(name.removeprefix("holds_") in self.cards[card].symbols for card in self.player.savanna_cards)
        who, terrain = name.split("_on_")
        cells = {"herd": self.herd, "matriarch": [self.matriarch]}[who]
        return sum(terrain in kinds_of(self.terrain_at(cell)) for cell in cells)

    def value(self, amount):
        if amount.counter is None:
            return amount.plus
        return int(self.count(amount.counter) * amount.times / amount.divisor) + amount.plus

    def is_met(self, condition):
        return all(
            any(_SIGNS[sign](self.value(left), self.value(right)) for left, sign, right in group) for group in condition
        )
