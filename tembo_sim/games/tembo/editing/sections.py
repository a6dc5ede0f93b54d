"""Each kind of component as a designer writes it: how each of its fields is read."""

import re
from dataclasses import replace
from typing import Any

from tembo_sim.engine.core.settings import Model
from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.editing.expansion_sections import EXPANSION_SECTIONS, STARTS
from tembo_sim.games.tembo.editing.fields import NAME, NUMBER, TEXT, Field, Section, offering, one_or_list
from tembo_sim.games.tembo.editing.rule_fields import HOUSE_RULES, RULES
from tembo_sim.games.tembo.rules.state import BONUS_NAMES
from tembo_sim.games.tembo.setup.components import Board, Card, Event, Journey, Scenario
from tembo_sim.games.tembo.setup.language.lexicon import PUBLISHED_SYMBOLS

_DRAWING = {"type": ["string", "array"], "items": TEXT}
_FACE, _SHAPE, _MAP = r"\S{3}/\S{3}/\S{3}", r"[#./]+", r".+\n.+"
_SYMBOL = offering("none", *PUBLISHED_SYMBOLS)


def _footprint_name_or_drawing(value: Any) -> str:
    typed = "#" if isinstance(value, list) else values.TYPED_LINE_BREAK.sub("/", values.text(value))
    is_drawing = re.fullmatch(r"[#./|\s\N{HORIZONTAL ELLIPSIS}]+", typed)
    return values.footprint(value) if is_drawing else values.text(value)


_JOURNEY_NAME = Field(values.journey, {"type": ["string", "integer"]}, "the journey's name")

_CARD = {
    "deck": Field(values.deck, stand_in="I"),
    "face": Field(values.face, _DRAWING, stand_in="", looks=_FACE),
    "footprint": Field(_footprint_name_or_drawing, _DRAWING, stand_in="#", looks=_SHAPE),
    "symbol": Field(values.symbols, one_or_list(_SYMBOL), looks=f"(?i)none|{'|'.join(PUBLISHED_SYMBOLS)}"),
    "copies": Field(values.whole_number, NUMBER, "how many of a new card; each further copy's id is 1000 higher"),
    "rules": RULES,
}
_FOOTPRINT = {
    "shape": Field(values.footprint, _DRAWING, "up to 3 x 3: # for an elephant, a dot for a gap", "#", _SHAPE),
}
_BOARD = {
    "name": replace(NAME, read=values.board_name),
    "landmark": _CARD["face"],
    "bonuses": Field(
        values.bonuses,
        {"type": "array", "items": offering(*BONUS_NAMES), "minItems": 3, "maxItems": 3},
        stand_in=BONUS_NAMES[:3],
    ),
}
_JOURNEY = {
    "name": _JOURNEY_NAME,
    "lioness": Field(values.area, stand_in=(0, 0)),
    "lion": Field(values.optional(values.area)),
    "map": Field(values.journey_map, _DRAWING, stand_in="", looks=_MAP),
    "starts": STARTS,
    "rules": RULES,
}
_EVENT = {"effect": HOUSE_RULES.fields["effect"], "amount": HOUSE_RULES.fields["amount"], "rules": RULES}
_SCENARIO = {"name": _JOURNEY_NAME, "removed_trees": Field(values.colours), "lying_trees": Field(values.colours)}

SECTIONS = {
    section.name: section
    for section in (
        Section("cards", Card, _CARD, key="id"),
        Section("footprints", Model, _FOOTPRINT),
        Section("boards", Board, _BOARD),
        Section("journeys", Journey, _JOURNEY),
        Section("events", Event, _EVENT),
        Section("scenarios", Scenario, _SCENARIO),
        HOUSE_RULES,
        *EXPANSION_SECTIONS,
    )
}
