"""Take a `components:` section apart: which kind of component, what to do, and the entries to do it with."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from tembo_sim.engine.contract.editing import Keys
from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.editing.sections import SECTIONS, Section

VERBS = ("replace", "drop", "change", "add")  # in the order in which they are carried out
CHANGE_OR_ADD = "change or add"  # what an entry does that stands under its own name, with no verb
_COPY_ID_STEP, _MOST_COPIES = 1000, 10  # ids end at 9999


@dataclass(frozen=True)
class Listing:
    section: Section
    verb: str
    content: Any
    keys: Keys


@dataclass(frozen=True)
class Entry:
    """One component's fields, as read, and the keys under which it and each of them were written."""

    fields: dict[str, Any]
    keys: Keys
    field_keys: dict[str, Keys]


@contextmanager
def at(keys: Keys, subject: str = "") -> Iterator[None]:
    """Give a place, and a subject, to an error that has none."""
    try:
        yield
    except SetupError as error:
        if error.keys:
            raise
        raise SetupError(f"{subject}: {error.problem}" if subject else error.problem, keys) from None


def listings(edits: Mapping[str, Any]) -> Iterator[Listing]:
    if not isinstance(edits, Mapping):
        raise SetupError(f"components must be a mapping with some of these keys: {', '.join(SECTIONS)}")
    for key, content in edits.items():
        with at((key,)):
            section = SECTIONS[values.choice(key, SECTIONS, "kind of component")]
        yield from _section_listings(section, *_unwrapped(section, content, (key,)))


def _unwrapped(section: Section, content: Any, keys: Keys) -> tuple[Any, Keys]:
    """A file of cards may well repeat `cards:` as its only key."""
    if (
        isinstance(content, Mapping)
        and len(content) == 1
        and values.spelled(key := next(iter(content)), [section.name])
    ):
        return content[key], (*keys, key)
    return content, keys


def _section_listings(section: Section, content: Any, keys: Keys) -> Iterator[Listing]:
    if content is None:
        return
    if not isinstance(content, Mapping):
        yield Listing(section, "replace" if section.key else "add", content, keys)
        return
    for verb in VERBS:
        for key in content:
            if values.folded(key) == verb and content[key] is not None:
                yield Listing(section, verb, *_unwrapped(section, content[key], (*keys, key)))
    if rest := {key: entry for key, entry in content.items() if values.folded(key) not in VERBS}:
        yield Listing(section, CHANGE_OR_ADD if section.key else "add", rest, keys)


def entries(listing: Listing) -> Iterator[Entry]:
    """A card with `copies` gives an entry for each."""
    for entry in _written_entries(listing):
        copies = entry.fields.pop("copies", 1)
        if copies == 1:
            yield entry
            continue
        if listing.verb not in ("add", "replace") or not 0 <= copies <= _MOST_COPIES:
            problem = f"copies must be from 0 to {_MOST_COPIES}, and can be given only under `add` or `replace`"
            raise SetupError(f"card {entry.fields['id']}: {problem}", entry.field_keys["copies"])
        for copy in range(copies):
            yield replace(entry, fields=entry.fields | {"id": entry.fields["id"] + copy * _COPY_ID_STEP})


def _written_entries(listing: Listing) -> Iterator[Entry]:
    section, content, keys = listing.section, listing.content, listing.keys
    if isinstance(content, list | tuple):
        for index, written in enumerate(content):
            yield _entry(section, written, (*keys, index))
    elif not isinstance(content, Mapping):
        raise SetupError(f"{section.name} must be a list, a mapping or the name of a file, not '{content}'", keys)
    elif section.key is None and any(isinstance(value, Mapping) for value in content.values()):
        raise SetupError("house rules have no names. Write them as a list: - {when: ..., effect: ...}", keys)
    elif section.key is None or any(_is_field(section, key, value) for key, value in content.items()):
        yield _entry(section, content, keys)
    else:
        for name, written in content.items():
            fields = {"shape": written} if section.name == "footprints" else written
            if not isinstance(fields, Mapping):
                problem = (
                    f"'{name}' must be a {section.noun} with a mapping of its fields, or one of: {', '.join(VERBS)}"
                )
                raise SetupError(problem, (*keys, name))
            yield _entry(section, fields, (*keys, name), name)


def _is_field(section: Section, key: Any, value: Any) -> bool:
    return values.spelled(key, section.fields) is not None and not isinstance(value, Mapping)


def _entry(section: Section, written: Any, keys: Keys, name: Any = None) -> Entry:
    if not isinstance(written, Mapping):
        raise SetupError(f"a {section.noun} is written as a mapping, with the keys {', '.join(section.fields)}", keys)
    entry = Entry({}, keys, {})
    if section.key and name is not None:
        _read_field(section, entry, section.key, name, keys)
    # The name goes first, so that a message about any other field can give it.
    for key in sorted(written, key=lambda key: values.folded(key) != section.key):
        if not values.is_blank(written[key]):
            _read_field(section, entry, key, written[key], (*keys, key))
    if section.key and section.key not in entry.fields:
        raise SetupError(f"this {section.noun} has no {section.key}", keys)
    return entry


def _read_field(section: Section, entry: Entry, key: Any, value: Any, keys: Keys) -> None:
    subject = f"{section.noun} {entry.fields.get(section.key or '', '')}".strip()
    with at(keys, subject):
        field = values.choice(key, section.fields, "field")
    with at(keys, f"{subject}, {field}"):
        read = section.fields[field].read(value)
        if entry.fields.setdefault(field, read) != read:
            raise SetupError("it is given twice")
    entry.field_keys[field] = keys


def dropped_names(listing: Listing) -> Iterator[tuple[Any, Keys]]:
    """A list of names, or of whole rows. Numbered components may be given as a range."""
    section, listed = listing.section, isinstance(listing.content, list | tuple)
    assert section.key is not None
    with at(listing.keys):
        written = listing.content if listed else re.split(r"[,;]", values.text(listing.content))
    for index, item in enumerate(written):
        keys = (*listing.keys, index) if listed else listing.keys
        if isinstance(item, Mapping):
            yield _entry(section, item, keys).fields[section.key], keys
            continue
        with at(keys):
            span = re.fullmatch(r"(\d{1,4}) ?(?:\.\.|-) ?(\d{1,4})", values.text(item))
            names = (range(int(span[1]), int(span[2]) + 1) if span else None) or [item]
            yield from [(section.fields[section.key].read(name), keys) for name in names]
