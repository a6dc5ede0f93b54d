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

    when: str | None = Field(default=None, description="its trigger")
    effect: str = Field(description="what happens, or how a number changes")
    amount: int = Field(default=1, description="the number of an effect that is one word")
    uses: int | None = Field(default=None, description="how often it fires in a game; without limit by default")
    card: int | None = Field(default=None, description="the id of the card that it belongs to")
    name: str | None = Field(default=None, description="what reports and replays call it")
    condition: str | None = Field(default=None, description="its condition")
    seats: tuple[int, ...] | Literal["each"] | None = Field(
        default=None, description="on whose turns it applies, counted from 0"
    )
    ability: Literal["free", "action"] | None = Field(
        default=None, description="a player chooses to use it, for free or as the turn's action"
    )
    pay: str | None = Field(default=None, description="an ability's price")
    every: int | None = Field(default=None, description="it fires only every second, third, ... time")
    per: str | None = Field(default=None, description="what renews its uses")
    until: str | None = Field(default=None, description="what ends its changes to numbers")


class Carrier(Model):
    """A component that carries rules. A symbol or a bonus is nothing more."""

    rules: tuple[Rule, ...] = ()


class Card(Model):
    id: int = Field(description="its number; the shuffle goes by it")
    deck: Deck = Field(description="the deck that it belongs to")
    face: str = Field(description="3 x 3 spaces: o open, w water, x rough, G R N B trees")
    footprint: str = Field(description="a footprint's name, or its drawing")
    symbol: str = Field(default="none", description="its symbols, if any")
    rules: tuple[Rule, ...] = ()

    @property
    def symbols(self) -> list[str]:
        return [] if self.symbol == "none" else [name.strip() for name in self.symbol.split(",")]


class Board(Model):
    landmark: str = Field(description="the top left area, 3 x 3, with L for a purple space")
    bonuses: tuple[str, str, str] = Field(description="of the top right, bottom left and bottom right areas")


class Journey(Model):
    stars: int = Field(default=0, description="its printed difficulty; a campaign plays those with 1 to 3")
    lioness: Area = Field(description="her first area: [column, row], counted from 0")
    lion: Area | None = Field(default=None, description="his first area, if he is in play")
    map: str = Field(description="a mark an area: 1 to 8 boards, Ss Start, DD Destination")
    starts: tuple[tuple[str, Area | None], ...] = Field(
        default=(), description="the area of a new predator or piece on this journey, or null to leave it out"
    )
    rules: tuple[Rule, ...] = ()


class Event(Model):
    effect: str = Field(default="nothing", description="what the tile does; `rules` can say more")
    amount: int = Field(default=1, description="the number of an effect that is one word")
    rules: tuple[Rule, ...] = ()


class Role(Carrier):
    seats: tuple[int, ...] = Field(default=(), description="the seats that have it, counted from 0")


class Terrain(Carrier):
    mark: str = Field(description="its letter on a face")
    cost: int | Literal["impassable"] = Field(default=1, description="elephants on one space")
    shelters: bool = Field(default=False, description="whether it keeps predators from what stands on it")
    colour: str | None = Field(default=None, description="how it is drawn, as in '#3a7bd5'")


class SpecialCard(Carrier):
    decks: tuple[Literal["I", "II", "III"], ...] = Field(description="the decks that it is shuffled into")
    copies: int = Field(default=1, description="how many in each of those decks")


class Predator(Carrier):
    """A field that is None takes the lions' value."""

    start: Area | NamedArea | None = Field(default=None, description="its first area")
    waits: bool = Field(default=False, description="whether it waits off the map, for a rule to release it")
    speed: int | None = Field(default=None, description="its steps in one activation")
    takes: int | None = Field(default=None, description="the most elephants that it takes in a chase")
    catches: bool = Field(default=True, description="whether it counts towards catching the Matriarch")
    lion_cards: bool = Field(default=True, description="whether Lion cards activate it")


class Piece(Carrier):
    start: Area | NamedArea | Literal["herd"] = Field(default="herd", description="with the herd, or where it waits")
    follows: Literal["placements", "matriarch"] = Field(
        default="placements", description="what it goes along with, once it is with the herd"
    )


class Counter(Model):
    start: int = Field(default=0, description="its first value")
    most: int = Field(default=MAX_COUNT, description="its highest value")
    per_player: bool = Field(default=False, description="whether each player has one")


class Scenario(Model):
    """C2. It is named after the journey on whose back it lies."""

    energy: int = Field(default=0, description="energy gained")
    elephants: int = Field(default=0, description="removed elephants that return to each player, tired")
    removed_trees: tuple[Colour, ...] = Field(default=(), description="standees that are out of this game")
    lying_trees: tuple[Colour, ...] = Field(default=(), description="standees that start lying down")
    events: bool = Field(default=False, description="whether Event tiles are used")


class Components(Model):
    footprints: dict[str, str] = Field(description="the shapes that cards place")
    cards: tuple[Card, ...] = Field(description="the Savanna cards")
    boards: dict[str, Board] = Field(description="the boards: a landmark and three bonus areas each")
    journeys: dict[str, Journey] = Field(description="the maps, drawn as text")
    events: dict[str, Event] = Field(description="the Event tiles")
    house_rules: tuple[Rule, ...] = Field(default=(), description="extra rules: triggers, modifiers and abilities")
    scenarios: dict[str, Scenario] = Field(
        default_factory=dict, description="the campaign's scenarios, each on the back of a journey"
    )
    roles: dict[str, Role] = Field(default_factory=dict, description="rules for some seats")
    terrains: dict[str, Terrain] = Field(default_factory=dict, description="new kinds of space")
    symbols: dict[str, Carrier] = Field(default_factory=dict, description="new symbols for cards")
    bonuses: dict[str, Carrier] = Field(default_factory=dict, description="new bonuses for boards")
    special_cards: dict[str, SpecialCard] = Field(
        default_factory=dict, description="cards that act when they are drawn"
    )
    predators: dict[str, Predator] = Field(default_factory=dict, description="more predators, and changes to the lions")
    pieces: dict[str, Piece] = Field(
        default_factory=dict, description="pieces that travel with the herd, or wait for it"
    )
    counters: dict[str, Counter] = Field(
        default_factory=dict, description="numbers of your own, for rules to change and read"
    )


def journey_name(typed: object) -> str:
    """One spelling for `5`, `5.0` and `Journey 05`, and for `a` and `A`."""
    name = re.sub(r"(?i)^journey(?:[ _#-]*(?=\d[\d.]*$)|[ _#-]+(?=\w$))", "", " ".join(str(typed).split()))
    number = re.fullmatch(r"0*(\d+)(?:\.0*)?", name)
    return number[1] if number else name.upper() if len(name) == 1 else name


@cache
def published_components() -> Components:
    text = resources.files("tembo_sim.games.tembo").joinpath("data/components.yaml").read_text(encoding="utf-8")
    return Components.model_validate(YAML(typ="safe").load(text))
