"""A rule as a designer writes it: a mapping, or a line of a spreadsheet's cell. `setup/language` reads its phrases."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.editing.fields import (
    LIKE_NOTES,
    NUMBER,
    TEXT,
    Field,
    Section,
    defined,
    offering,
    one_or_list,
)
from tembo_sim.games.tembo.setup.components import Rule
from tembo_sim.games.tembo.setup.language.vocabulary import NUMBERS, ONE_WORD_EFFECTS, SETTERS, TRIGGERS, VERBS

_TILE_WITH_AMOUNT = re.compile(r"(water|rough)(\d{1,3})")  # as in `water_5`, once folded
_AMOUNT_NEEDED = ("water", "rough", "cost", "set_energy")
_TWO_BY_DEFAULT = ("tire", "rest", *(name for name in SETTERS if name.startswith("rich_")))  # as on the published tiles
_LABEL = r"([^\W\d][\w ]*?) ?:"


def _is_absent(value: Any) -> bool:
    """`false` is not, since `if: false` must not come to mean always."""
    return values.is_blank(value) or spelling.means_nothing(str(value))


def _parts(value: Any) -> list[str]:
    if isinstance(value, str) and (listed := re.fullmatch(r"\s*\[(.*)\]\s*", value, re.DOTALL)):
        value = listed[1].split(",")
    parts = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(part, Mapping) for part in parts):
        raise SetupError("write it as a phrase with no colon, as in `gain_energy 2` or `energy < 3`")
    return [spelling.tidy(values.text(part)).removesuffix(".") for part in parts]


def _phrase(value: Any, joint: str) -> str | None:
    return None if _is_absent(value) else joint.join(_parts(value))


def _when(value: Any) -> str | None:
    """A list is one of triggers, and a semicolon keeps the second from being taken for a subject of the first."""
    text = _phrase(value, "; ")
    return text and (spelling.match(text, TRIGGERS) or text)


def _condition(value: Any) -> str | None:
    """A condition as one phrase. The items of a list are joined by `and`."""
    if _is_absent(value):
        return None
    parts = _parts(value)
    needs_brackets = [len(parts) > 1 and "(" not in part and " or " in part.casefold() for part in parts]
    return " and ".join(f"({part})" if needs else part for part, needs in zip(parts, needs_brackets, strict=True))


def _effect(value: Any) -> str:
    text = ", ".join(_parts(value))
    if tile := _TILE_WITH_AMOUNT.fullmatch(spelling.squash(text)):
        if " -" in text or "- " in text:
            word, number = tile.groups()
            raise SetupError(f"'{text}' is unclear. Write `{word} {number}` or `{SETTERS[word]} - {number}`.")
        return tile[0]
    return spelling.match(text, ONE_WORD_EFFECTS) or text


def _seats(value: Any) -> list[int] | str | None:
    return None if _is_absent(value) else "each" if spelling.squash(value) == "each" else values.seats(value)


def with_amount(before: dict[str, Any], given: dict[str, Any]) -> dict[str, Any]:
    """An event or a rule after an edit. An amount belongs to its effect, so a new effect gets its own default."""
    fields = before | given
    if tile := _TILE_WITH_AMOUNT.fullmatch(fields["effect"]):
        if given.get("amount") not in (None, int(tile[2])):
            raise SetupError("the effect's name and `amount` give different numbers")
        return fields | {"effect": tile[1], "amount": int(tile[2])}
    if fields["effect"] != before.get("effect"):
        fields["amount"] = given.get("amount")
    if fields["amount"] is not None:
        return fields
    if spelling.match(fields["effect"], _AMOUNT_NEEDED):
        raise SetupError(f"the effect `{fields['effect']}` needs an amount")
    return fields | {"amount": 2 if fields["effect"] in _TWO_BY_DEFAULT else 1}


def rule_of_line(line: str) -> dict[str, str]:
    """From `when: card; if: energy < 3; effect: calm nearest`. What comes before the first label is the effect."""
    line = re.sub(r"^\{(.*)\}$", r"\1", re.sub(r"^([-*\N{BULLET}]|\d+[.)]) ", "", spelling.tidy(line)))
    unlabelled, *labelled = re.split(rf"(?:^|[;,]) ?{_LABEL}", line.strip("; "))
    labels = ["effect"] * bool(unlabelled) + labelled[::2]
    if twice := [label for label in labels if labels.count(label) > 1]:
        raise SetupError(f"'{line}' gives `{twice[0]}` twice. Write one rule a line.")
    return dict(zip(labels, [unlabelled] * bool(unlabelled) + labelled[1::2], strict=True))


def _rules(value: Any) -> list[Any]:
    """Split a value into its rules, each still as it was written."""
    if isinstance(value, list | tuple | Mapping):
        return [value] if isinstance(value, Mapping) else list(value)
    text = "" if _is_absent(value) else values.TYPED_LINE_BREAK.sub("\n", str(value))
    return [line for line in text.splitlines() if line.strip()]


_optional = partial(Field, looks=LIKE_NOTES, is_optional=True)
_LISTED, _TRIGGER = partial(_phrase, joint=", "), one_or_list(offering(*TRIGGERS))
SEATS = {"anyOf": [one_or_list(NUMBER), {"enum": ["each"]}]}
_RULE = {
    "when": Field(_when, _TRIGGER, looks="|".join(TRIGGERS)),
    "effect": Field(
        _effect,
        one_or_list(offering(*VERBS, *NUMBERS)),
        stand_in="nothing",
        looks="|".join([*ONE_WORD_EFFECTS, _TILE_WITH_AMOUNT.pattern]),
        aliases=("do", "effects"),
    ),
    "amount": Field(values.optional(values.whole_number), NUMBER),
    "name": _optional(values.optional(values.text)),
    "if": _optional(_condition, one_or_list(TEXT), aliases=("condition",), attribute="condition"),
    "seats": _optional(_seats, SEATS, aliases=("seat",)),
    "ability": _optional(values.optional(partial(values.choice, known=("free", "action"), noun="kind of ability"))),
    "pay": _optional(_LISTED, one_or_list(offering("token", "energy", "rested", "card"))),
    "every": _optional(values.optional(values.whole_number)),
    "per": _optional(_LISTED, one_or_list(offering("player", *TRIGGERS))),
    "until": _optional(_LISTED, _TRIGGER),
}
HOUSE_RULES = Section("house_rules", Rule, _RULE)
CARRIED_RULE = replace(HOUSE_RULES, name="rules")
RULES = Field(
    _rules,
    one_or_list({"anyOf": [TEXT, defined("house_rules")]}),
    "the rules that it carries",
    looks=r"(?i).*\b(effects?|do) ?:.*|\[\]",
    is_optional=True,
)
