"""Read one component's fields, going on past those that are mistaken."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from tembo_sim.engine.contract.editing import Keys
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import SetupError, suggest
from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.editing.fields import Section
from tembo_sim.games.tembo.editing.rule_fields import CARRIED_RULE, HOUSE_RULES, rule_of_line, with_amount

UNKNOWN_FIELD = "?"
_RULES = (HOUSE_RULES, CARRIED_RULE)
_NO_EFFECT = "has no `effect`. In a table, a whole rule goes on one line."
_CUT_AT_COMMA = "Inside {...}, YAML ends a value at a comma. Write a list, as in `effect: [lose_token, calm]`."


@dataclass(frozen=True)
class Entry:
    """One component's fields, as read. A *path* leads from the component to a field, or to a field of its rules."""

    keys: Keys
    fields: dict[str, Any] = field(default_factory=dict)
    origins: dict[Keys, Keys] = field(default_factory=dict)  # where each path was written
    unread: set[Keys] = field(default_factory=set)  # the paths that have been refused already


@contextmanager
def at(keys: Keys, subject: str = "", mistakes: list[SetupError] | None = None) -> Iterator[None]:
    """Give a place, and a subject, to an error that has none. With `mistakes`, it is noted there and not raised."""
    try:
        yield
    except SetupError as error:
        placed = error if error.keys else SetupError(f"{subject}: {error.problem}" if subject else error.problem, keys)
        if mistakes is None:
            raise placed from None
        mistakes.append(placed)


def read_entry(
    section: Section, written: Any, keys: Keys, mistakes: list[SetupError], name: Any = None, subject: str = ""
) -> Entry | None:
    """Read one component. Returns None if this is no component at all, or lacks a name that it needs."""
    entry, is_rule = Entry(keys), section in _RULES
    with at(keys, subject, mistakes):
        written = rule_of_line(written) if is_rule and isinstance(written, str) else written
        if not isinstance(written, Mapping):
            raise SetupError(f"a {section.noun} is written as a mapping, with the keys {', '.join(section.fields)}")
        # The name goes first, so that a message about any other field can give it.
        ordered = sorted(written, key=lambda key: spelling.squash(key) != section.key)
        given = [(section.key, name, keys)] * (name is not None) + [(k, written[k], (*keys, k)) for k in ordered]
        for key, value, place in (one for one in given if not values.is_blank(one[1])):
            heading = subject or f"{section.noun} {entry.fields.get(section.key, '')}".removesuffix("None").strip()
            with at(place, heading, mistakes):
                _read_field(section, entry, _field_name(section, entry, key, written), value, place, heading, mistakes)
        if is_rule or section.key in entry.fields:
            return entry
        if (section.key,) not in entry.unread:
            raise SetupError(f"this {section.noun} has no {section.key}")
    return None


def _field_name(section: Section, entry: Entry, key: Any, written: Mapping[Any, Any]) -> str:
    name, order = spelling.match(key, section.spellings), list(written)
    is_bare = key in written and written[key] is None and order[0] != key
    # `card` is a field, but also a price and a trigger.
    is_cut = is_bare and (name is None or spelling.squash(order[order.index(key) - 1]) in ("pay", "per", "until"))
    if name is not None and not (is_cut and name == "card"):
        return section.spellings[name]
    entry.unread.add((UNKNOWN_FIELD,))
    if is_cut:
        raise SetupError(f"'{key}' stands alone. {_CUT_AT_COMMA}")
    if "rules" in section.fields and spelling.match(key, HOUSE_RULES.spellings):
        raise SetupError(f"`{key}` is a field of a rule. Write the rule under `rules`.")
    raise SetupError(f"there is no field '{key}'. {suggest(key, section.fields)}")


def _read_field(
    section: Section, entry: Entry, name: str, value: Any, keys: Keys, subject: str, mistakes: list[SetupError]
) -> None:
    attribute = section.fields[name].attribute or name
    entry.origins[attribute,] = keys
    entry.unread.add((attribute,))
    with at(keys, f"{subject}, {name}"):
        read = section.fields[name].read(value)
        if name == "rules":
            places = [(*keys, place) if isinstance(value, list | tuple) else keys for place in range(len(read))]
            read = list(_carried_rules(entry, read, places, subject, mistakes))
        if entry.fields.setdefault(attribute, read) != read:
            raise SetupError("it is given twice")
    entry.unread.remove((attribute,))


def completed(
    section: Section, entry: Entry, before: dict[str, Any], subject: str, mistakes: list[SetupError]
) -> dict[str, Any]:
    """The component after the entry, with a stand-in for each field that it lacks."""
    given = dict(entry.fields)
    if section.name == "events" and given.get("rules") and not before:
        given.setdefault("effect", "nothing")
    absent = [name for name, one in section.fields.items() if one.stand_in is not None and name not in before | given]
    missing = [name for name in absent if (name,) not in entry.unread]
    if missing and (UNKNOWN_FIELD,) not in entry.unread:
        problem = _NO_EFFECT if section in _RULES else f"is new, and so needs: {', '.join(missing)}"
        mistakes.append(SetupError(f"{subject} {problem}", entry.keys))
    entry.unread.update((name,) for name in absent)
    given |= {name: section.fields[name].stand_in for name in absent}
    if "effect" not in section.fields:
        return before | given
    with at(entry.keys, subject, [] if ("amount",) in entry.unread else mistakes):
        return with_amount(before, given)
    entry.unread.add(("effect",))
    return before | given | {"effect": "nothing", "amount": 1}


def _carried_rules(
    carrier: Entry, rules: list[Any], places: list[Keys], subject: str, mistakes: list[SetupError]
) -> Iterator[dict[str, Any]]:
    for place, (written, keys) in enumerate(zip(rules, places, strict=True)):
        title = f"{subject} rule {place + 1}" if rules[1:] else f"{subject}'s rule"
        rule = read_entry(CARRIED_RULE, written, keys, mistakes, subject=title) or Entry(keys, unread={("effect",)})
        yield completed(CARRIED_RULE, rule, {}, title, mistakes)
        carrier.origins.update({("rules", place, *path): one for path, one in ({(): keys} | rule.origins).items()})
        carrier.unread.update(("rules", place, *path) for path in rule.unread)
