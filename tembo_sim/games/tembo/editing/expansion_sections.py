"""The kinds of component that only an expansion has (R8), as a designer writes them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from tembo_sim.engine.core.errors import SetupError, suggest
from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.editing.fields import AREA, LIKE_NOTES, NAME, NUMBER, TEXT, Field, Section
from tembo_sim.games.tembo.editing.rule_fields import RULES, SEATS
from tembo_sim.games.tembo.rules.limits import MAX_COUNT, MAX_PLAYERS
from tembo_sim.games.tembo.setup.components import NamedArea
from tembo_sim.games.tembo.setup.language.lexicon import LIONS, PUBLISHED_SYMBOLS

_SWITCH = {"type": "boolean"}
_DECKS, _FOLLOWED = ("I", "II", "III"), ("placements", "matriarch")
_START_IN_CELL = re.compile(r"([^\W\d][^:,;]*):\s*([^\w:]*\d+[^\w:]+\d+|[^\s,;]+)[\s,;)\]]*")


def _seats(value: Any) -> list[int]:
    return list(range(MAX_PLAYERS)) if values.folded(value) in ("each", "all") else values.seats(value)


def _mark(value: Any) -> str:
    if value is None:
        raise SetupError("a value is missing. If it is ~, put it in quotes.")
    return values.text(value).lower()


def _number_or(word: str, meaning: Any, value: Any) -> Any:
    if values.folded(value) == word:
        return meaning
    try:
        return values.whole_number(value)
    except SetupError:
        raise SetupError(f"it must be a whole number or `{word}`, not '{value}'") from None


def _decks(value: Any) -> list[str]:
    typed = [item for item in values.items(value) if values.folded(item) not in ("deck", "decks", "and")]
    named = [values.choice(values.deck(item), _DECKS, "deck for a special card called") for item in typed]
    if len(set(named)) < len(named):
        raise SetupError("it names a deck twice. For more cards in each deck, give `copies`.")
    return sorted(named)


def _start(names: Sequence[str], value: Any) -> list[int] | str:
    if isinstance(value, list | tuple) or re.search(r"\d", values.text(value)):
        return values.area(value)
    if name := values.spelled(value, names):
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


def _area_or(names: Sequence[str]) -> dict[str, Any]:
    return {"anyOf": [AREA, {"enum": list(names)}]}


STARTS = Field(
    _starts,
    "the area of a new predator or piece on this journey, or null to leave it out",
    {"type": "object", "additionalProperties": AREA | {"type": ["array", "null"]}},
    looks=LIKE_NOTES,
    is_optional=True,
)
_AREAS = get_args(NamedArea)
_ROLE = {"seats": Field(_seats, "the seats that have it, counted from 0", SEATS, aliases=("seat",))}
_TERRAIN = {
    "mark": Field(_mark, "its letter on a face", TEXT, stand_in="", looks="."),
    "cost": Field(
        partial(_number_or, "impassable", "impassable"),
        "elephants on one space",
        {"anyOf": [NUMBER, {"enum": ["impassable"]}]},
    ),
    "shelters": Field(values.switch, "whether it keeps predators from what stands on it", _SWITCH),
    "colour": Field(values.text, "how it is drawn, as in '#3a7bd5'", TEXT, looks="#.+", aliases=("color",)),
}
_SPECIAL_CARD = {
    "decks": Field(
        _decks,
        "the decks that it is shuffled into",
        {"anyOf": [{"enum": list(_DECKS)}, {"type": "array", "items": {"enum": list(_DECKS)}}]},
        stand_in=_DECKS[:1],
        aliases=("deck",),
    ),
    "copies": Field(values.whole_number, "how many in each of those decks", NUMBER),
}
_PREDATOR = {
    "start": Field(values.optional(partial(_start, _AREAS)), "its first area", _area_or(_AREAS)),
    "waits": Field(values.switch, "whether it waits off the map, for a rule to release it", _SWITCH),
    "speed": Field(values.optional(values.whole_number), "its steps in one activation", NUMBER),
    "takes": Field(
        lambda value: None if value is None else _number_or("all", MAX_COUNT, value),
        "the most elephants that it takes in a chase",
        {"anyOf": [NUMBER, {"enum": ["all"]}]},
    ),
    "catches": Field(values.switch, "whether it counts towards catching the Matriarch", _SWITCH),
    "lion_cards": Field(values.switch, "whether Lion cards activate it", _SWITCH),
}
_PIECE = {
    "start": Field(partial(_start, ("herd", *_AREAS)), "with the herd, or where it waits", _area_or(("herd", *_AREAS))),
    "follows": Field(
        partial(values.choice, known=_FOLLOWED, noun="choice"),
        "what it goes along with, once it is with the herd",
        {"enum": list(_FOLLOWED)},
    ),
}
_COUNTER = {
    "name": NAME,
    "start": Field(values.whole_number, "its first value", NUMBER),
    "most": Field(values.whole_number, "its highest value", NUMBER),
    "per_player": Field(values.switch, "whether each player has one", _SWITCH),
}


def _carrier(name: str, meaning: str, fields: Mapping[str, Field], built_in: Sequence[str] = ()) -> Section:
    return Section(
        name, meaning, "name", {"name": NAME, **fields, "rules": replace(RULES, is_optional=False)}, built_in
    )


EXPANSION_SECTIONS = (
    _carrier("roles", "rules for some seats", _ROLE),
    _carrier("terrains", "new kinds of space", _TERRAIN),
    _carrier("symbols", "new symbols for cards", {}, PUBLISHED_SYMBOLS),
    _carrier("bonuses", "new bonuses for boards", {}),
    _carrier("special_cards", "cards that act when they are drawn", _SPECIAL_CARD),
    _carrier("predators", "more predators, and changes to the lions", _PREDATOR, LIONS),
    _carrier("pieces", "pieces that travel with the herd, or wait for it", _PIECE),
    Section("counters", "numbers of your own, for rules to change and read", "name", _COUNTER),
)
