"""R2: counters, amounts and conditions."""

import operator
import re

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
    "seat": lambda game: game.seat,
    "team_rested": lambda game: sum(player.rested for player in game.players),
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


def _visited_boards(game):
    slots = zip(game.layout, game.savanna.landmarks, strict=True)
    return [board for (board, _), purple in slots if purple in game.visited]


def _distance_to_piece(game, name):
    piece = game.pieces.get(name)
    return _lion_distance(game, [] if piece is None else [area_of(piece.cell) if piece.cell else piece.waits_in])


_ABOUT_ONE_THING = {
    "(.+)_stands": lambda game, name: name in game.standing or (name in game.lions and game.lions[name].standing),
    "distance_of_(.+)": lambda game, name: (
        game.steps_to_herd(game.lions[name].area) if name in game.lions else _NO_PREDATOR
    ),
    "lion_distance_to_(.+)": _distance_to_piece,
    "visited_(.+)": lambda game, name: name in _visited_boards(game),
    "showing_(.+)": lambda game, name: name in game.active_events,
    "playing_(.+)": lambda game, name: game.played_card is not None and name in game.cards[game.played_card].symbols,
}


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
        for pattern, read in _ABOUT_ONE_THING.items():
            if found := re.fullmatch(pattern, name):
                return int(read(self, found[1]))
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
