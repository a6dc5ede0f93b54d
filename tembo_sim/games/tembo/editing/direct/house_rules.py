"""House rules, put together from drop-down lists of the rule language's words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.editing.starter import written_fields
from tembo_sim.games.tembo.rules.conditions import DECK
from tembo_sim.games.tembo.rules.limits import MAX_PLAYERS
from tembo_sim.games.tembo.setup.components import Components, Rule
from tembo_sim.games.tembo.setup.language.lexicon import Lexicon, lexicon_of
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.language.sentences import sentence
from tembo_sim.games.tembo.setup.language.vocabulary import (
    COMPARISON_WORDS,
    COUNTERS,
    TRIGGERS,
    VERBS,
    Counter,
    Number,
    Verb,
)

Choices = list[tuple[str, str]]  # each as it is written, and as it is shown
Option = dict[str, Any]

_COMPARISONS = [(sign, f"is {words}".strip()) for sign, words in COMPARISON_WORDS.items()]
_OPERATIONS = [("+", "rises by"), ("-", "falls by"), ("=", "becomes"), ("*", "is multiplied by")]
_PRICES = {
    "token": "tokens",
    "energy": "energy",
    "rested": "rested elephants, which tire",
    "elephant": "elephants, given up",
}


def _option(phrase: str, label: str, *blanks: Choices | int) -> Option:
    """Each {} of the phrase is filled from a blank: a list to choose from, or the default of a number to type."""
    return {"phrase": phrase, "label": label, "blanks": blanks}


def _things(lexicon: Lexicon, kind: str, first: str = "") -> Choices:
    words = lexicon.things[kind]
    return [(name, words[name].says) for name in sorted(words.names, key=lambda name: name != first)]


def _triggers(lexicon: Lexicon) -> Iterator[Option]:
    for name, trigger in TRIGGERS.items():
        label = trigger.says.format(trigger.any_subject.format(any_card="a card"), card="a card")
        if not trigger.subjects:
            yield _option(name, label)
        elif subjects := _things(lexicon, trigger.subjects):
            yield _option(f"{name} {{}}", label, [("", "any"), *subjects])


def _conditions(lexicon: Lexicon) -> Iterator[Option]:
    for name in lexicon.counters.names:
        counter = lexicon.counters[name]
        if counter.says_if_zero:
            yield _option(f"{name} = {{}}", counter.says, [("1", "yes"), ("0", "no")])
        else:
            amount = _things(lexicon, "decks", "III") if counter.code == DECK else 3
            yield _option(f"{name} {{}} {{}}", counter.says, _COMPARISONS, amount)


def _verb(lexicon: Lexicon, name: str, verb: Verb) -> Iterator[Option]:
    blanks: list[Choices | int] = [_things(lexicon, verb.targets, verb.usual_target)] if verb.targets else []
    someone = f"a {lexicon.things[verb.targets].noun}" if verb.targets else ""
    label = re.sub(r"\|\w+", "", verb.says).format(who=someone, n="N", s="s")
    if all(blanks):
        blanks += [1] * verb.takes_amount
        yield _option(name + " {}" * len(blanks), label, *blanks)


def _effects(lexicon: Lexicon) -> Iterator[Option]:
    for name in lexicon.effects.names:
        word = lexicon.effects[name]
        if isinstance(word, Verb):
            yield from _verb(lexicon, name, VERBS[name])
        elif isinstance(word, Number) and word.says_if_off:
            yield from (_option(f"{name} = true", word.says), _option(f"{name} = false", word.says_if_off))
        elif isinstance(word, Number | Counter) and name not in COUNTERS:
            yield _option(f"{name} {{}} {{}}", f"{word.says} changes", _OPERATIONS, 1)


def _field(name: str, label: str, blank: str | None, options: Sequence[Option], **rest: bool) -> dict[str, Any]:
    return {"name": name, "label": label, "options": [*([_option("", blank)] if blank else []), *options], **rest}


def _fields(components: Components) -> list[dict[str, Any]]:
    lexicon = lexicon_of(components)
    abilities = [
        _option("free", "a player, before the turn's action"),
        _option("action", "a player, as the turn's action"),
    ]
    prices = [
        _option(f"{{}} {word}", label, 1) for word, label in (_PRICES | {n: n for n in components.counters}).items()
    ]
    moments = [_option(name, trigger.noun) for name, trigger in TRIGGERS.items()]
    seats = [_option(str(seat), f"seat {seat}") for seat in range(MAX_PLAYERS)]
    return [
        _field("when", "When", "at all times", [*_triggers(lexicon)]),
        _field("if", "If", "whatever the position", [*_conditions(lexicon)], repeats=True),
        _field("effect", "Then", None, [*_effects(lexicon)], repeats=True),
        _field("ability", "Chosen by", "nobody: it just happens", abilities, is_rare=True, needs_no_trigger=True),
        _field("pay", "Price", "none", [*prices, _option("card", "a Savanna card")], repeats=True, is_rare=True),
        _field("uses", "Uses", "no limit", [_option("{}", "at most", 1)], is_rare=True),
        _field("per", "Uses count per", "game", [_option("player", "player"), *moments[1:]], is_rare=True),
        _field("until", "Lasts until the next", "end of the game", moments[1:], is_rare=True),
        _field("seats", "For", "every seat", seats, is_rare=True),
    ]


def form(components: Components) -> dict[str, Any]:
    rules = [
        {
            "name": rule.name,
            "sentence": sentence(rule),
            "place": rule.carrier if rule.section == "house_rules" else None,
        }
        for rule in rulebook_of(components).rules
    ]
    return {"rules": rules, "fields": _fields(components)}


def section(components: Components, gesture: Mapping[str, Any]) -> dict[str, Any]:
    if gesture["kind"] == "add":
        return {"house_rules": [gesture["fields"]]}
    kept = [rule for place, rule in enumerate(components.house_rules) if place != gesture["place"]]
    if len(kept) == len(components.house_rules):
        raise SetupError("that rule has already been removed")
    return {"house_rules": {"replace": list(map(written_fields, kept))}}


def _without(rules: Sequence[Rule], dropped: Sequence[Rule]) -> list[Rule]:
    """Of several rules that are alike, `drop` takes the last."""
    left = list(reversed(rules))
    for rule in dropped:
        if rule in left:
            left.remove(rule)
    return left[::-1]


def between(before: Components, after: Components) -> Any:
    """It names only the rules that go and those that come, so that the others still follow their own files."""
    old, new = before.house_rules, list(after.house_rules)
    starts = (new[:count] for count in range(len(new), -1, -1))
    kept = next(start for start in starts if _without(old, _without(old, start)) == start)
    dropped = [{"name": rule.name} if rule.name else written_fields(rule) for rule in _without(old, kept)]
    added = list(map(written_fields, new[len(kept) :]))
    return {"drop": dropped} | ({"add": added} if added else {}) if dropped else added
