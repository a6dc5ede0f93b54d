"""Tell when one edit hides another, as a card that was painted in the workbench hides its row in a spreadsheet."""

from collections.abc import Mapping
from typing import Any

from tembo_sim.engine.contract.editing import Keys, Notify
from tembo_sim.games.tembo.editing.entries import Entry
from tembo_sim.games.tembo.editing.fields import Section
from tembo_sim.games.tembo.editing.rule_fields import HOUSE_RULES
from tembo_sim.games.tembo.setup.language.rulebook import title

_WHOLE = ""  # stands for every field of a component that an edit made


def _words(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{name}: {_words(each)}" for name, each in value.items() if each is not None) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_words, value))}]"
    return "none" if value is None else str(value).strip().replace("\n", "/")


class Overrides:
    """It hears of each edit in turn, and remembers where each field was last written."""

    def __init__(self, notify: Notify) -> None:
        self._notify = notify
        self._places: dict[tuple[str, str | int], dict[str, Keys]] = {}

    def put(self, section: Section, name: str | int, entry: Entry, before: Mapping[str, Any]) -> None:
        places = self._places.setdefault((section.name, name), {} if before else {_WHOLE: entry.keys})
        for field, value in entry.fields.items():
            old, new, keys = _words(before.get(field)), _words(value), entry.origins.get((field,), entry.keys)
            if before and old != new and (earlier := places.get(field, places.get(_WHOLE))):
                self._notify(f"{title(section.name, name)} has the {field} {new} here, not {old}", keys, earlier)
            places[field] = keys

    def drop(self, section: Section, name: str | int, keys: Keys) -> None:
        """A rule without a name needs no notice, since it can no longer be dropped once it has been changed."""
        earlier = self._places.pop((section.name, name), {}).get(_WHOLE)
        if earlier and section is HOUSE_RULES and isinstance(name, str):
            self._notify(f"{title(section.name, name)} is dropped here", keys, earlier)

    def replace(self, section: Section, held: Mapping[Any, Mapping[str, Any]], keys: Keys) -> None:
        for name, fields in held.items():
            earlier = self._places.pop((section.name, name), {}).get(_WHOLE)
            if earlier and section is HOUSE_RULES:
                self._notify(f"`replace` takes the place of the house rule with `{fields['effect']}`", keys, earlier)
