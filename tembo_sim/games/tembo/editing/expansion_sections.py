"""The kinds of component that only an expansion has (R8), as a designer writes them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import SetupError, suggest
from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.editing.fields import LIKE_NOTES, NUMBER, Field, Section, one_or_list
from tembo_sim.games.tembo.editing.rule_fields import RULES, SEATS
from tembo_sim.games.tembo.rules.limits import MAX_COUNT, MAX_PLAYERS
from tembo_sim.games.tembo.setup.components import (
    Carrier,
    Counter,
    NamedArea,
    Piece,
    Predator,
    Role,
    SpecialCard,
    Terrain,
)
from tembo_sim.games.tembo.setup.language.lexicon import LIONS, PUBLISHED_SYMBOLS

_DECKS, _FOLLOWED = ("I", "II", "III"), ("placements", "matriarch")
_START_IN_CELL = re.compile(r"([^\W\d][^:,;]*):\s*([^\w:]*\d+[^\w:]+\d+|[^\s,;]+)[\s,;)\]]*")


def _seats(value: Any) -> list[int]:
    return list(range(MAX_PLAYERS)) if spelling.squash(value) in ("each", "all") else values.seats(value)


def _mark(value: Any) -> str:
    if value is None:
        raise SetupError("a value is missing. If it is ~, put it in quotes.")
    return values.text(value).lower()


def _number_or(word: str, meaning: Any, value: Any) -> Any:
    if spelling.squash(value) == word:
        return meaning
    try:
        return values.whole_number(value)
    except SetupError:
        raise SetupError(f"it must be a whole number or `{word}`, not '{value}'") from None


def _decks(value: Any) -> list[str]:
    typed = [item for item in values.items(value) if spelling.squash(item) not in ("deck", "decks", "and")]
    named = [values.choice(values.deck(item), _DECKS, "deck for a special card called") for item in typed]
    if len(set(named)) < len(named):
        raise SetupError("it names a deck twice. For more cards in each deck, give `copies`.")
    return sorted(named)


def _start(names: Sequence[str], value: Any) -> list[int] | str:
    if isinstance(value, list | tuple) or re.search(r"\d", values.text(value)):
        return values.area(value)
    if name := spelling.match(value, names):
        return name
    raise SetupError(f"'{value}' is no [column, row], and no area has that name. {suggest(value, names)}")


def _starts(value: Any) -> list[list[Any]]:
    """A mapping, its pairs, or a cell such as `hyena: 2, 3; calf: none`."""
    if values.means_nothing(value):
        return []
    if isinstance(value, str) and not _START_IN_CELL.sub("", value).strip("{} "):
        value = _START_IN_CELL.findall(value.strip("{} "))
    pairs = list(value.items()) if isinstance(value, Mapping) else value
    if not isinstance(pairs, list | tuple) or any(not isinstance(one, list | tuple) or len(one) != 2 for one in pairs):
        raise SetupError("give each predator or piece its area, as in {hyena: [2, 3], calf: null}")
    return [[values.text(name), values.optional(values.area)(area)] for name, area in pairs]


_AREA_OR_NULL = {"type": ["array", "null"], "items": NUMBER, "minItems": 2, "maxItems": 2}
STARTS = Field(_starts, {"type": "object", "additionalProperties": _AREA_OR_NULL}, looks=LIKE_NOTES, is_optional=True)
_AREAS = get_args(NamedArea)
_CARRIER = {"rules": replace(RULES, is_optional=False)}
_ROLE = _CARRIER | {"seats": Field(_seats, SEATS, aliases=("seat",))}
_TERRAIN = _CARRIER | {
    "mark": Field(_mark, stand_in="", looks="."),
    "cost": Field(partial(_number_or, "impassable", "impassable")),
    "colour": Field(values.text, looks="#.+", aliases=("color",)),
}
_SPECIAL_CARD = _CARRIER | {
    "decks": Field(_decks, one_or_list({"enum": list(_DECKS)}), stand_in=_DECKS[:1], aliases=("deck",))
}
_PREDATOR = _CARRIER | {
    "start": Field(values.optional(partial(_start, _AREAS))),
    "takes": Field(
        lambda value: None if value is None else _number_or("all", MAX_COUNT, value),
        {"anyOf": [NUMBER, {"enum": ["all"]}]},
    ),
}
_PIECE = _CARRIER | {
    "start": Field(partial(_start, ("herd", *_AREAS))),
    "follows": Field(partial(values.choice, known=_FOLLOWED, noun="choice")),
}

EXPANSION_SECTIONS = (
    Section("roles", Role, _ROLE),
    Section("terrains", Terrain, _TERRAIN),
    Section("symbols", Carrier, _CARRIER, built_in=PUBLISHED_SYMBOLS),
    Section("bonuses", Carrier, _CARRIER),
    Section("special_cards", SpecialCard, _SPECIAL_CARD),
    Section("predators", Predator, _PREDATOR, built_in=LIONS),
    Section("pieces", Piece, _PIECE),
    Section("counters", Counter, {}),
)
