"""Tembo's components, and those that an expansion adds, in the notation of data/components.yaml."""

import re
from functools import cache
from importlib import resources
from typing import Literal

from pydantic import Field
from ruamel.yaml import YAML

from tembo_sim.engine.core.settings import Model
from tembo_sim.games.tembo.rules.limits import MAX_COUNT

Deck = Literal["support", "starting", "I", "II", "III"]
Colour = Literal["green", "red", "brown", "blue"]
Area = tuple[int, int]  # column, row
# An area that every map has: where a lion starts, the one that an end board faces, or the most central.
NamedArea = Literal["lioness", "lion", "start", "destination", "middle"]


class Rule(Model):
    """A rule as it is written. docs/reference/rule-language.md defines its phrases, and `language` reads them."""

    when: str | None = None
    effect: str
    amount: int = 1  # of an effect that is one word
    uses: int | None = None
    card: int | None = None
    name: str | None = None
    condition: str | None = None
    seats: tuple[int, ...] | Literal["each"] | None = None
    ability: Literal["free", "action"] | None = None
    pay: str | None = None
    every: int | None = None
    per: str | None = None
    until: str | None = None


class Carrier(Model):
    """A component that carries rules. A symbol or a bonus is nothing more."""

    rules: tuple[Rule, ...] = ()


class Card(Model):
    id: int
    deck: Deck
    face: str
    footprint: str  # a name in `Components.footprints`
    symbol: str = "none"  # or several, parted by commas
    rules: tuple[Rule, ...] = ()

    @property
    def symbols(self) -> list[str]:
        return [] if self.symbol == "none" else [name.strip() for name in self.symbol.split(",")]


class Board(Model):
    landmark: str
    bonuses: tuple[str, str, str]


class Journey(Model):
    stars: int = 0
    lioness: Area
    lion: Area | None = None
    map: str
    starts: tuple[tuple[str, Area | None], ...] = ()  # of predators and pieces; None leaves one out
    rules: tuple[Rule, ...] = ()


class Event(Model):
    effect: str = "nothing"
    amount: int = 1
    rules: tuple[Rule, ...] = ()


class Role(Carrier):
    seats: tuple[int, ...] = ()


class Terrain(Carrier):
    mark: str
    cost: int | Literal["impassable"] = 1
    shelters: bool = False
    colour: str | None = None


class SpecialCard(Carrier):
    decks: tuple[Literal["I", "II", "III"], ...]
    copies: int = 1  # in each of them


class Predator(Carrier):
    """None stands for what the lions do."""

    start: Area | NamedArea | None = None
    waits: bool = False  # off the map, for a rule to release it
    speed: int | None = None
    takes: int | None = None
    catches: bool = True
    lion_cards: bool = True


class Piece(Carrier):
    start: Area | NamedArea | Literal["herd"] = "herd"
    follows: Literal["placements", "matriarch"] = "placements"


class Counter(Model):
    start: int = 0
    most: int = MAX_COUNT
    per_player: bool = False


class Scenario(Model):
    """C2. It is named after the journey on whose back it lies."""

    energy: int = 0
    elephants: int = 0  # removed ones that return to each player, tired
    removed_trees: tuple[Colour, ...] = ()
    lying_trees: tuple[Colour, ...] = ()
    events: bool = False


class Components(Model):
    footprints: dict[str, str]
    cards: tuple[Card, ...]
    boards: dict[str, Board]
    journeys: dict[str, Journey]
    events: dict[str, Event]
    house_rules: tuple[Rule, ...] = ()
    scenarios: dict[str, Scenario] = Field(default_factory=dict)
    roles: dict[str, Role] = Field(default_factory=dict)
    terrains: dict[str, Terrain] = Field(default_factory=dict)
    symbols: dict[str, Carrier] = Field(default_factory=dict)
    bonuses: dict[str, Carrier] = Field(default_factory=dict)
    special_cards: dict[str, SpecialCard] = Field(default_factory=dict)
    predators: dict[str, Predator] = Field(default_factory=dict)
    pieces: dict[str, Piece] = Field(default_factory=dict)
    counters: dict[str, Counter] = Field(default_factory=dict)


def journey_name(typed: object) -> str:
    """One spelling for `5`, `5.0` and `Journey 05`, and for `a` and `A`."""
    name = re.sub(r"(?i)^journey(?:[ _#-]*(?=\d[\d.]*$)|[ _#-]+(?=\w$))", "", " ".join(str(typed).split()))
    number = re.fullmatch(r"0*(\d+)(?:\.0*)?", name)
    return number[1] if number else name.upper() if len(name) == 1 else name


@cache
def published_components() -> Components:
    text = resources.files("tembo_sim.games.tembo").joinpath("data/components.yaml").read_text(encoding="utf-8")
    return Components.model_validate(YAML(typ="safe").load(text))
