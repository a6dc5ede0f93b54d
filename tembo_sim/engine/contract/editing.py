"""How a designer changes a game's components: what the reader, the report, `init`, `list` and `schema` ask for."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol

from pydantic import ValidationError

from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.engine.core.errors import SetupError

Keys = tuple[str | int, ...]

STARTER_FILE = "components.yaml"
VERBS = ("replace", "drop", "change", "add")  # in the order in which they are carried out
_MOST_ITEMS = 12  # of a list that is written out whole


class Notify(Protocol):
    def __call__(self, notice: str, keys: Keys, overridden: Keys | str = (), /) -> None:
        """Hears of what was passed over, and where in the edits. `overridden` is an earlier edit or a file it hides."""


@dataclass(frozen=True)
class Part:
    """One key of a `components:` section, as `list` shows it."""

    name: str
    meaning: str
    contents: str


@dataclass(frozen=True)
class Change:
    """One difference between two set-ups: a sentence, and any pictures of what it names."""

    words: str
    pictures: Sequence[Picture] = ()
    subject: str = field(default="", compare=False)  # the keys that lead to one changed value, with spaces between


def field_changes(name: str, before: Any, after: Any) -> Iterator[Change]:
    """The differences between two pieces of JSON data, each named by the keys that lead to it."""
    if before == after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from field_changes(f"{name} {key}".strip(), before.get(key), after.get(key))
    elif before is None or after is None:
        verb, value = ("Adds", after) if before is None else ("Removes", before)
        yield Change(f"{verb} {name}: {_written(value)}.")
    elif isinstance(before, list) and isinstance(after, list) and len(before) > _MOST_ITEMS:
        old, new = (Counter(map(_written, items)) for items in (before, after))
        differences = {"adds": new - old, "removes": old - new}
        parts = [f"{verb} {', '.join(items.elements())}" for verb, items in differences.items() if items]
        yield Change(f"Changes {name}: {'; '.join(parts) or 'the same items in another order'}.")
    else:
        yield Change(f"Changes {name} from {_written(before)} to {_written(after)}.", subject=name)


def _written(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False).replace('"', "")


def ignore_notice(notice: str, keys: Keys, overridden: Keys | str = ()) -> None:
    """The `Notify` of a caller with nobody to tell."""


def _notify_under(notify: Notify, key: int, notice: str, keys: Keys, overridden: Keys | str = ()) -> None:
    notify(notice, (key, *keys), (key, *overridden) if overridden and isinstance(overridden, tuple) else overridden)


def _merged(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, Mapping)):
        return new
    return old | {str(key): _merged(old.get(str(key)), value) for key, value in new.items()}


def _contents(held: Any) -> str:
    if isinstance(held, Mapping) and held:
        return ", ".join(map(str, held))
    return str(len(held) or "none") if isinstance(held, Mapping | list | tuple) else str(held)


def is_cell_name(name: str) -> bool:
    """Whether it has the form of `cards.Patron.cost`, which no setting or parameter has."""
    return name.count(".") >= 2


def cells_section(values: Mapping[str, Any]) -> dict[str, Any]:
    """The `components:` section that gives these cells their values."""
    section: dict[str, Any] = {}
    for name, value in values.items():
        table, _, rest = name.partition(".")
        row, _, column = rest.rpartition(".")
        section.setdefault(table, {"change": {}})["change"].setdefault(row, {})[column] = value
    return section


class Editor:
    """The defaults patch any components model: mappings are merged, and every other value replaces the old one."""

    notices: Sequence[str] = ()  # what was passed over in the files of the game's own components

    def file_keys(self, edits: Mapping[str, Any]) -> list[Keys]:
        """Where `edits` names a file. Before `edited`, the caller puts there its rows (CSV, xlsx) or data (YAML)."""
        return []

    def table_columns(self, keys: Keys) -> Sequence[str]:
        """The columns that a table at these keys may have. The caller leaves any others out, with a notice."""
        return ()

    def optional_columns(self, keys: Keys) -> Sequence[str]:
        """The columns that a spreadsheet need not have. Such a header may hold notes, so the caller warns."""
        return ()

    def fits_column(self, keys: Keys, column: str, text: str) -> bool:
        """Whether that column could hold this text. Advice on an unknown header offers only the columns that fit."""
        return True

    def edited(self, components: Any, edits: Mapping[str, Any], notify: Notify = ignore_notice) -> Any:
        """The components after one `components:` section of a file. Raises SetupError with `keys` into `edits`."""
        if components is None:
            raise SetupError("this game has no components to edit: its numbers are all settings")
        try:
            return type(components).model_validate(_merged(components.model_dump(mode="json"), edits))
        except ValidationError as error:
            first = error.errors()[0]
            raise SetupError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}", first["loc"]) from None

    def edited_in_layers(self, components: Any, layers: Sequence[Mapping[str, Any]], notify: Notify) -> Any:
        """The same for several sections in order. Keys begin with a section's place among them."""
        for place, edits in enumerate(layers):
            try:
                components = self.edited(components, edits, partial(_notify_under, notify, place))
            except SetupError as error:
                raise SetupError(error.problem, (place, *error.keys)) from None
        return components

    def changes(self, before: Any, after: Any) -> list[Change]:
        """How the components `after` differ from those `before`, for a reader who has seen neither file."""
        return list(field_changes("", *(each and each.model_dump(mode="json") for each in (before, after))))

    def choices(self, components: Any) -> Mapping[str, Sequence[str]]:
        """The values of each setting that names a component."""
        return {}

    def numbers(self, components: Any) -> Mapping[str, int]:
        """The cells that can be swept and tuned, by names such as `cards.Patron.cost`. `cells_section` changes them."""
        return {}

    def parts(self, components: Any) -> list[Part]:
        fields = {} if components is None else type(components).model_fields
        return [
            Part(name, field.description or "", _contents(getattr(components, name))) for name, field in fields.items()
        ]

    def schema(self) -> dict[str, Any]:
        """The JSON Schema of a `components:` section. Name its `definitions` after the game: they move to the top."""
        return {"type": "object"}

    def starter_files(self, components: Any) -> dict[str, str]:
        """The components as files to edit, by name. If there are any, `use: [STARTER_FILE]` reads them all back."""
        return {}
