"""All that lies on the table."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from types import SimpleNamespace

from tembo_sim.games.tembo.setup.components import Predator
from tests.games.tembo.model.numbers import usual_numbers
from tests.games.tembo.model.savanna import Savanna, area_of
from tests.games.tembo.model.wording import read_rules

COLOURS = ("green", "red", "brown", "blue")
DECKS = ("support", "I", "II", "III")
_TERRAINS = {"o": "open", "w": "water", "x": "rough", "L": "purple"} | dict(zip("GRNB", COLOURS, strict=True))


class GameOver(Exception):
    """E1: raised with the outcome, since a game may end in the middle of any rule."""


@dataclass
class Player:
    facing: int  # quarter turns from N
    hand: list  # ids of Savanna cards, and "M"
    rested: int
    tired: int
    lasting: dict  # R4: the numbers, as the changes that last have left them
    counters: dict  # the team's are seat 0's
    held_back: int = 0  # P4.1
    removed: int = 0  # less those that rules have added

    @property
    def savanna_cards(self):
        return [card for card in self.hand if card != "M"]


@dataclass
class Lion:
    """Or any other predator."""

    traits: Predator
    start: tuple
    area: tuple | None  # None while it is off the map
    standing: bool = False


@dataclass
class Piece:
    waits_in: tuple | None = None
    cell: tuple | None = None  # while it is with the herd


@dataclass
class Pending:
    """R7: what rules and actions have left to do."""

    steps: int = 0
    offers: Counter = field(default_factory=Counter)
    drawn: object = None
    refill: bool = False
    cards: int = 0
    extra_turns: int = 0
    skipped_turns: int = 0


class Table:
    def __init__(self, setup, deal, rolls):
        self.components = setup.components
        self.settings = SimpleNamespace(**setup.settings.resolved())
        self.cards = {card.id: card for card in self.components.cards}
        self.journey = self.components.journeys[self.settings.journey]
        self.terrains = _TERRAINS | {terrain.mark: name for name, terrain in self.components.terrains.items()}
        self.rules, self.tiles, self.ranges = read_rules(self.components, self.settings.journey)
        self.lay_boards([tuple(entry) for entry in deal["boards"]])
        self.players = [self._player(*seat) for seat in zip(deal["facing"], deal["hands"], strict=True)]
        self.seat = self.first_seat = deal["first"]
        self.deck, self.shown = list(deal["deck"]), 0  # how many of its top cards have been seen
        self.deck_names = self._deck_names()  # of each card of the whole stack
        self.deck_begun = None
        self.energy, self.tokens = self.settings.start_energy, self.settings.support_tokens
        self.lifelines = self.settings.lifelines if len(self.players) == 1 else 0
        self.matriarch = self.savanna.spot
        self.elephants = {}  # cell -> (owner's seat, how many), the earliest placed first
        self.predators, self.pieces = dict(self._predators()), dict(self._pieces())
        self.standees = set(COLOURS)  # those in the game
        self.standing = set(self.standees)
        self.visited, self.visit_turns = [], []
        self.event_stack = list(deal["events"])
        self.active_events = []  # the older first
        self.rolls, self.die = iter(rolls), 0
        self.turns = self.round = 0
        self.has_acted = self.may_rotate = False
        self.played_card = None
        self.pending = Pending()
        self.latest = SimpleNamespace(spaces=0, taken=0, area=None)
        self.fired, self.used, self.occasions = Counter(), Counter(), Counter()  # by rule
        self.in_force_for = defaultdict(set)  # by rule: the seats, of a change that lasts `until` something
        self.seen = Counter()  # what happened, for tests that compare columns or want a rule to have come up

    def _player(self, facing, hand):
        settings, counters = self.settings, {name: one.start for name, one in self.components.counters.items()}
        numbers = usual_numbers(settings, self.components, len(self.layout))
        tired = settings.elephants - settings.rested
        return Player("NESW".index(facing), list(hand), settings.rested, tired, numbers, counters)

    def _deck_names(self):
        names = ["support"] * self.settings.support_cards
        for number, name in enumerate(DECKS[1:], 1):
            count = sum(card.deck == name for card in self.components.cards)
            count += sum(getattr(self.settings, f"{kind}_cards_{number}") for kind in ("matriarch", "lion"))
            count += sum(card.copies * card.decks.count(name) for card in self.components.special_cards.values())
            names += [name] * count
        return names

    def _predators(self):
        """R8"""
        starts = {"lioness": self.journey.lioness, "lion": self.journey.lion} | dict(self.journey.starts)
        for name, traits in ({"lioness": Predator(), "lion": Predator()} | self.components.predators).items():
            if start := starts.get(name, traits.start or "middle"):
                area = self.savanna.area_named(start)
                yield name, Lion(traits, area, None if traits.waits else area)

    def _pieces(self):
        for name, piece in self.components.pieces.items():
            if start := dict(self.journey.starts).get(name, piece.start):
                yield name, Piece(cell=self.matriarch) if start == "herd" else Piece(self.savanna.area_named(start))

    def lay_boards(self, layout):
        self.layout = layout
        self.savanna = Savanna(self.journey, self.components.boards, layout)

    @property
    def player(self):
        return self.players[self.seat]

    @property
    def next_seat(self):
        return (self.seat + 1) % len(self.players)

    @property
    def herd(self):
        """P1"""
        return {self.matriarch, *self.elephants}

    @property
    def herd_areas(self):
        return set(map(area_of, self.herd))

    @property
    def lions(self):
        """The predators that are on the map, by name."""
        return {name: lion for name, lion in self.predators.items() if lion.area}

    @property
    def top_deck(self):
        return self.deck_names[-len(self.deck)] if self.deck else DECKS[-1]

    def terrain_at(self, cell):
        return self.terrains.get(self.savanna.spaces.get(cell))

    def steps_to_herd(self, area):
        return min(self.savanna.steps_to(target)[area] for target in self.herd_areas)

    def on_map(self, seat):
        return sum(count for owner, count in self.elephants.values() if owner == seat)

    def counters_with(self, name):
        return self.players[self.seat if self.components.counters[name].per_player else 0].counters

    def take_top_card(self):
        self.shown = max(0, self.shown - 1)
        return self.deck.pop(0)
