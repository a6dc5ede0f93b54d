"""Each kind of component as a designer writes it: its fields, how each is read, and what it means."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, get_args

from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.rules.state import BONUS_NAMES
from tembo_sim.games.tembo.setup.components import Colour, Deck
from tembo_sim.games.tembo.setup.language.first_release import ONE_WORD_EFFECTS
from tembo_sim.games.tembo.setup.language.vocabulary import TRIGGERS

EFFECTS = tuple(effect for effect in ONE_WORD_EFFECTS if effect != "cost")
TILE_WITH_AMOUNT = re.compile(r"(water|rough)(\d{1,3})")  # as in `water_5`, once folded

_NUMBER = {"type": "integer", "minimum": 0}
_TEXT = {"type": "string"}
_DRAWING = {"type": ["string", "array"], "items": _TEXT}
_FACE, _SHAPE, _MAP = r"\S{3}/\S{3}/\S{3}", r"[#./]+", r".+\n.+"
_AREA = {"type": "array", "items": _NUMBER, "minItems": 2, "maxItems": 2}
_COLOURS = {"type": "array", "items": {"enum": list(get_args(Colour))}}


@dataclass(frozen=True)
class Field:
    read: Callable[[Any], Any]
    meaning: str
    schema: Mapping[str, Any]
    required: bool = False
    looks: str = ".*"  # a pattern for the value, where `read` takes any text and leaves the check for later


@dataclass(frozen=True)
class Section:
    """`key` is the field that names a component; house rules have none."""

    name: str
    meaning: str
    key: str | None
    fields: Mapping[str, Field]

    @property
    def noun(self) -> str:
        return self.name[:-1].replace("_", " ")


def _symbol(value: Any) -> str:
    return "none" if values.means_nothing(value) else values.choice(value, ("none", "paw", "rotate"), "symbol")


def _optional_area(value: Any) -> list[int] | None:
    return None if values.means_nothing(value) else values.area(value)


def _footprint_name_or_drawing(value: Any) -> str:
    typed = "#" if isinstance(value, list) else values.TYPED_LINE_BREAK.sub("/", values.text(value))
    is_drawing = re.fullmatch(r"[#./|\s\N{HORIZONTAL ELLIPSIS}]+", typed)
    return values.footprint(value) if is_drawing else values.text(value)


def _effect(known: tuple[str, ...]) -> Field:
    def read(value: Any) -> str:
        return values.folded(value) if TILE_WITH_AMOUNT.fullmatch(values.folded(value)) else choose(value)

    choose = partial(values.choice, known=known, noun="effect")
    schema = {"anyOf": [{"enum": list(known)}, {"type": "string", "pattern": "^(water|rough)_[0-9]$"}]}
    return Field(read, "what happens", schema, required=True)


_NAME = Field(values.text, "its name", _TEXT)
_JOURNEY_NAME = Field(values.journey, "the journey's name", {"type": ["string", "integer"]})
_AMOUNT = Field(values.optional_number, "the effect's number", _NUMBER)

_CARD = {
    "id": Field(values.whole_number, "its number; the shuffle goes by it", _NUMBER),
    "deck": Field(values.deck, "the deck that it belongs to", {"enum": list(get_args(Deck))}, required=True),
    "face": Field(
        values.face, "3 x 3 spaces: o open, w water, x rough, G R N B trees", _DRAWING, required=True, looks=_FACE
    ),
    "footprint": Field(
        _footprint_name_or_drawing, "a footprint's name, or its drawing", _DRAWING, required=True, looks=_SHAPE
    ),
    "symbol": Field(_symbol, "its symbol, if any", {"enum": ["none", "paw", "rotate"]}),
    "copies": Field(values.whole_number, "how many of a new card; each further copy's id is 1000 higher", _NUMBER),
}
_FOOTPRINT = {
    "name": _NAME,
    "shape": Field(
        values.footprint, "up to 3 x 3: # for an elephant, a dot for a gap", _DRAWING, required=True, looks=_SHAPE
    ),
}
_BOARD = {
    "name": Field(values.board_name, "its name", _TEXT),
    "landmark": Field(
        values.face, "the top left area, 3 x 3, with L for a purple space", _DRAWING, required=True, looks=_FACE
    ),
    "bonuses": Field(
        values.bonuses,
        "of the top right, bottom left and bottom right areas",
        {"type": "array", "items": {"enum": list(BONUS_NAMES)}, "minItems": 3, "maxItems": 3},
        required=True,
    ),
}
_JOURNEY = {
    "name": _JOURNEY_NAME,
    "stars": Field(values.whole_number, "its printed difficulty; a campaign plays those with 1 to 3", _NUMBER),
    "lioness": Field(values.area, "her first area: [column, row], counted from 0", _AREA, required=True),
    "lion": Field(_optional_area, "his first area, if he is in play", _AREA | {"type": ["array", "null"]}),
    "map": Field(
        values.journey_map,
        "a mark an area: 1 to 8 boards, Ss Start, DD Destination",
        _DRAWING,
        required=True,
        looks=_MAP,
    ),
}
_EVENT = {"name": _NAME, "effect": _effect(EFFECTS), "amount": _AMOUNT}
_HOUSE_RULE = {
    "when": Field(
        partial(values.choice, known=TRIGGERS, noun="trigger"),
        "its trigger",
        {"enum": list(TRIGGERS)},
        required=True,
    ),
    "card": Field(values.optional_number, "with `when: card`, that card's id", _NUMBER),
    "effect": _effect((*EFFECTS, "cost")),
    "amount": _AMOUNT,
    "uses": Field(values.optional_number, "how often it fires in a game; without limit by default", _NUMBER),
}
_SCENARIO = {
    "name": _JOURNEY_NAME,
    "energy": Field(values.whole_number, "energy gained", _NUMBER),
    "elephants": Field(values.whole_number, "removed elephants that return to each player", _NUMBER),
    "removed_trees": Field(values.colours, "standees that are out of this game", _COLOURS),
    "lying_trees": Field(values.colours, "standees that start lying down", _COLOURS),
    "events": Field(values.switch, "whether Event tiles are used", {"type": "boolean"}),
}

SECTIONS = {
    section.name: section
    for section in (
        Section("cards", "the Savanna cards", "id", _CARD),
        Section("footprints", "the shapes that cards place", "name", _FOOTPRINT),
        Section("boards", "the boards: a landmark and three bonus areas each", "name", _BOARD),
        Section("journeys", "the maps, drawn as text", "name", _JOURNEY),
        Section("events", "the Event tiles", "name", _EVENT),
        Section("scenarios", "the campaign's scenarios, each on the back of a journey", "name", _SCENARIO),
        Section("house_rules", "extra rules: a trigger, an effect and a number of uses", None, _HOUSE_RULE),
    )
}
