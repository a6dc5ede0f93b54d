"""Tembo's cards, boards, journeys, events, house rules and scenarios, in the notation of data/components.yaml."""

import re
from functools import cache
from importlib import resources
from typing import Literal

from ruamel.yaml import YAML

from tembo_sim.engine.core.settings import Model

Deck = Literal["support", "starting", "I", "II", "III"]
Bonus = Literal["all", "other", "take", "step"]
Colour = Literal["green", "red", "brown", "blue"]
Symbol = Literal["none", "paw", "rotate"]
Trigger = Literal["setup", "build", "landmark", "matriarch", "double", "chase", "card"]

# With `amount` n. These happen once, when they fire:
ImmediateEffect = Literal[
    "lay_green",
    "lay_red",
    "lay_brown",
    "lay_blue",
    "raise_trees",  # every standee stands up
    "tire",  # every player loses n
    "rest",  # every player gains n
    "lose_token",  # n tokens, as far as there are any
    "gain_token",
    "lose_elephant",  # each player removes n, as in L3
    "wake_lioness",
    "wake_lion",
    "calm_lions",
    "gain_energy",
    "lose_energy",
]
# These hold while their tile is active or, as a house rule, from when it fires. An active tile beats a house rule.
PersistentEffect = Literal[
    "rich_green",  # that tree gives n energy
    "rich_red",
    "rich_brown",
    "rich_blue",
    "water",  # water gives n
    "rough",  # a rough space takes n
    "no_paw",
    "no_rotate",
]


class Card(Model):
    id: int
    deck: Deck
    face: str
    footprint: str  # a name in `Components.footprints`
    symbol: Symbol = "none"


class Board(Model):
    landmark: str
    bonuses: tuple[Bonus, Bonus, Bonus]


class Journey(Model):
    stars: int = 0
    lioness: tuple[int, int]
    lion: tuple[int, int] | None = None
    map: str


class Event(Model):
    effect: ImmediateEffect | PersistentEffect
    amount: int = 1


class HouseRule(Model):
    """At each `when`, up to `uses` times a game, the effect fires. Rules with one trigger fire in their order.

    setup: at the end of the set-up (after S4), before the first events are revealed.
    build: when the card is laid, before the area's bonus.
    landmark: once for each landmark visited, after P4.4, if the game goes on.
    matriarch, double: after A1.4 and before V1. A chosen action fires `matriarch`, a double only `double`.
    chase: after a chase (L3) that removed an elephant, if the game goes on. It cannot wake a lion.
    card: when that Savanna card has been built (before `build`) or placed (after P4, and after `landmark`).
    The effect `cost` goes with `matriarch` and `double` only: A1.3 takes n energy instead; of several, the last counts.
    """

    when: Trigger
    effect: ImmediateEffect | PersistentEffect | Literal["cost"]
    amount: int = 1
    uses: int | None = None
    card: int | None = None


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
    house_rules: tuple[HouseRule, ...] = ()
    scenarios: dict[str, Scenario] = {}  # noqa: RUF012 (pydantic copies defaults)


def journey_name(typed: object) -> str:
    """One spelling for `5`, `5.0` and `Journey 05`, and for `a` and `A`."""
    name = re.sub(r"(?i)^journey(?:[ _#-]*(?=\d[\d.]*$)|[ _#-]+(?=\w$))", "", " ".join(str(typed).split()))
    number = re.fullmatch(r"0*(\d+)(?:\.0*)?", name)
    return number[1] if number else name.upper() if len(name) == 1 else name


@cache
def published_components() -> Components:
    text = resources.files("tembo_sim.games.tembo").joinpath("data/components.yaml").read_text(encoding="utf-8")
    return Components.model_validate(YAML(typ="safe").load(text))
