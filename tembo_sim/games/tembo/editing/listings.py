"""Take a `components:` section apart: which kind of component, what to do, and the entries to do it with."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from tembo_sim.engine.contract.editing import VERBS, Keys
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.editing.entries import Entry, at, read_entry
from tembo_sim.games.tembo.editing.fields import Section
from tembo_sim.games.tembo.editing.rule_fields import HOUSE_RULES
from tembo_sim.games.tembo.editing.sections import SECTIONS
from tembo_sim.games.tembo.setup.expansion_checks import NEW_SECTION_CHECKS

CHANGE_OR_ADD = "change or add"  # what an entry does that stands under its own name, with no verb
_COPY_ID_STEP, _MOST_COPIES = 1000, 10  # ids end at 9999


@dataclass(frozen=True)
class Listing:
    section: Section
    verb: str
    content: Any
    keys: Keys


def listings(edits: Mapping[str, Any], keys: Keys = ()) -> Iterator[Listing]:
    if not isinstance(edits, Mapping):
        raise SetupError(f"components must be a mapping with some of these keys: {', '.join(SECTIONS)}", keys)
    for key, content in edits.items():
        with at((*keys, key)):
            section = SECTIONS[values.choice(key, SECTIONS, "kind of component")]
        yield from _section_listings(section, *_unwrapped(section, content, (*keys, key)))


def _unwrapped(section: Section, content: Any, keys: Keys) -> tuple[Any, Keys]:
    """A file of cards may well repeat `cards:` as its only key."""
    if (
        isinstance(content, Mapping)
        and len(content) == 1
        and spelling.match(key := next(iter(content)), [section.name])
    ):
        return content[key], (*keys, key)
    return content, keys


def _section_listings(section: Section, content: Any, keys: Keys) -> Iterator[Listing]:
    if content is None:
        return
    if not isinstance(content, Mapping):
        yield Listing(section, "add" if section is HOUSE_RULES else "replace", content, keys)
        return
    for verb in VERBS:
        for key in content:
            if spelling.squash(key) == verb and content[key] is not None:
                yield Listing(section, verb, *_unwrapped(section, content[key], (*keys, key)))
    if rest := {key: entry for key, entry in content.items() if spelling.squash(key) not in VERBS}:
        yield Listing(section, CHANGE_OR_ADD, rest, keys)


def entries(listing: Listing, mistakes: list[SetupError]) -> Iterator[Entry]:
    """Those that have their name. A card with `copies` gives an entry for each."""
    for written, keys, name in _written_entries(listing, mistakes):
        entry = read_entry(listing.section, written, keys, mistakes, name)
        if entry is None:
            continue
        copies = entry.fields.pop("copies", 1) if listing.section.name == "cards" else 1
        if copies == 1:
            yield entry
        elif listing.verb not in ("add", "replace") or not 0 <= copies <= _MOST_COPIES:
            problem = f"copies must be from 0 to {_MOST_COPIES}, and can be given only under `add` or `replace`"
            mistakes.append(SetupError(f"card {entry.fields['id']}: {problem}", entry.origins["copies",]))
        else:
            for copy in range(copies):
                yield replace(entry, fields=entry.fields | {"id": entry.fields["id"] + copy * _COPY_ID_STEP})


def _written_entries(listing: Listing, mistakes: list[SetupError]) -> Iterator[tuple[Any, Keys, Any]]:
    """Each with its keys, and the name that it stands under."""
    section, content, keys = listing.section, listing.content, listing.keys
    if isinstance(content, list | tuple):
        yield from ((written, (*keys, index), None) for index, written in enumerate(content))
    elif not isinstance(content, Mapping):
        raise SetupError(f"{section.name} must be a list, a mapping or the name of a file, not '{content}'", keys)
    elif any(_is_field(section, key, value) for key, value in content.items()):
        yield content, keys, None
    else:
        for name, written in content.items():
            fields = {"shape": written} if section.name == "footprints" else written
            if isinstance(fields, Mapping) or (fields is None and section.name in NEW_SECTION_CHECKS):
                yield fields or {}, (*keys, name), name
            else:
                problem = f"'{name}' must be a {section.noun} with a mapping of its fields"
                mistakes.append(SetupError(f"{problem}, or one of: {', '.join(VERBS)}", (*keys, name)))


def _is_field(section: Section, key: Any, value: Any) -> bool:
    return spelling.match(key, section.spellings) is not None and not isinstance(value, Mapping)


def dropped_names(listing: Listing, mistakes: list[SetupError]) -> Iterator[tuple[Any, Keys]]:
    """A list of names, or of whole rows. Numbers may be given as a range. A row with no name gives its `Entry`."""
    section, listed = listing.section, isinstance(listing.content, list | tuple)
    with at(listing.keys):
        written = listing.content if listed else re.split(r"[,;]", values.text(listing.content))
    for index, item in enumerate(written):
        keys = (*listing.keys, index) if listed else listing.keys
        if isinstance(item, Mapping):
            if entry := read_entry(section, item, keys, mistakes):
                yield entry if (name := entry.fields.get(section.key)) is None else name, keys
            continue
        with at(keys, mistakes=mistakes):
            span = re.fullmatch(r"(\d{1,4}) ?(?:\.\.|-) ?(\d{1,4})", values.text(item))
            names = (range(int(span[1]), int(span[2]) + 1) if span else None) or [item]
            yield from [(section.fields[section.key].read(name), keys) for name in names]
