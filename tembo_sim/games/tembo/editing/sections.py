"""Each kind of component as a designer writes it: its fields, how each is read, and what it means."""

import re
from dataclasses import replace
from typing import Any, get_args

from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.editing.expansion_sections import EXPANSION_SECTIONS, STARTS
from tembo_sim.games.tembo.editing.fields import AREA, NAME, NUMBER, TEXT, Field, Section, offering
from tembo_sim.games.tembo.editing.rule_fields import HOUSE_RULES, RULES
from tembo_sim.games.tembo.rules.state import BONUS_NAMES
from tembo_sim.games.tembo.setup.components import Colour, Deck
from tembo_sim.games.tembo.setup.language.lexicon import PUBLISHED_SYMBOLS

_DRAWING = {"type": ["string", "array"], "items": TEXT}
_FACE, _SHAPE, _MAP = r"\S{3}/\S{3}/\S{3}", r"[#./]+", r".+\n.+"
_COLOURS = {"type": "array", "items": {"enum": list(get_args(Colour))}}
_SYMBOL = offering("none", *PUBLISHED_SYMBOLS)


def _footprint_name_or_drawing(value: Any) -> str:
    typed = "#" if isinstance(value, list) else values.TYPED_LINE_BREAK.sub("/", values.text(value))
    is_drawing = re.fullmatch(r"[#./|\s\N{HORIZONTAL ELLIPSIS}]+", typed)
    return values.footprint(value) if is_drawing else values.text(value)


_JOURNEY_NAME = Field(values.journey, "the journey's name", {"type": ["string", "integer"]})

_CARD = {
    "id": Field(values.whole_number, "its number; the shuffle goes by it", NUMBER),
    "deck": Field(values.deck, "the deck that it belongs to", {"enum": list(get_args(Deck))}, stand_in="I"),
    "face": Field(
        values.face, "3 x 3 spaces: o open, w water, x rough, G R N B trees", _DRAWING, stand_in="", looks=_FACE
    ),
    "footprint": Field(
        _footprint_name_or_drawing, "a footprint's name, or its drawing", _DRAWING, stand_in="#", looks=_SHAPE
    ),
    "symbol": Field(
        values.symbols,
        "its symbols, if any",
        {"anyOf": [_SYMBOL, {"type": "array", "items": _SYMBOL}]},
        looks=f"(?i)none|{'|'.join(PUBLISHED_SYMBOLS)}",
    ),
    "copies": Field(values.whole_number, "how many of a new card; each further copy's id is 1000 higher", NUMBER),
    "rules": RULES,
}
_FOOTPRINT = {
    "name": NAME,
    "shape": Field(
        values.footprint, "up to 3 x 3: # for an elephant, a dot for a gap", _DRAWING, stand_in="#", looks=_SHAPE
    ),
}
_BOARD = {
    "name": Field(values.board_name, "its name", TEXT),
    "landmark": Field(
        values.face, "the top left area, 3 x 3, with L for a purple space", _DRAWING, stand_in="", looks=_FACE
    ),
    "bonuses": Field(
        values.bonuses,
        "of the top right, bottom left and bottom right areas",
        {"type": "array", "items": offering(*BONUS_NAMES), "minItems": 3, "maxItems": 3},
        stand_in=BONUS_NAMES[:3],
    ),
}
_JOURNEY = {
    "name": _JOURNEY_NAME,
    "stars": Field(values.whole_number, "its printed difficulty; a campaign plays those with 1 to 3", NUMBER),
    "lioness": Field(values.area, "her first area: [column, row], counted from 0", AREA, stand_in=(0, 0)),
    "lion": Field(values.optional(values.area), "his first area, if he is in play", AREA | {"type": ["array", "null"]}),
    "map": Field(
        values.journey_map,
        "a mark an area: 1 to 8 boards, Ss Start, DD Destination",
        _DRAWING,
        stand_in="",
        looks=_MAP,
    ),
    "starts": STARTS,
    "rules": RULES,
}
_EVENT = {
    "name": NAME,
    "effect": replace(HOUSE_RULES.fields["effect"], meaning="what the tile does; `rules` can say more"),
    "amount": HOUSE_RULES.fields["amount"],
    "rules": RULES,
}
_SCENARIO = {
    "name": _JOURNEY_NAME,
    "energy": Field(values.whole_number, "energy gained", NUMBER),
    "elephants": Field(values.whole_number, "removed elephants that return to each player", NUMBER),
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
        HOUSE_RULES,
        *EXPANSION_SECTIONS,
    )
}
