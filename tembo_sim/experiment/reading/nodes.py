"""A value that remembers where it was written, so that a refusal can name the file and the line."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.spelling import has_ambiguous_point, match
from tembo_sim.experiment.reading.limits import MAX_NESTING

_LONGEST_QUOTE = 60


class RowError(InputError):
    """Bad input in a table, whose lines a spreadsheet calls rows."""

    line_word = "row"


@dataclass(frozen=True)
class Source:
    """A file, a `--set` option or (with no name) data from Python. All sources of one experiment share `notices`."""

    name: str | None
    folder: Path  # what its paths are relative to
    notices: list[str] = field(default_factory=list)
    error_type: type[InputError] = InputError
    objects: dict[str, list[int]] = field(default_factory=dict)  # the ids of the policy objects in it, by name

    def error(self, problem: str, line: int | None = None) -> InputError:
        return self.error_type(problem, self.name, line)

    def notice(self, text: str, line: int | None = None) -> None:
        notice = str(self.error(text, line))
        if notice not in self.notices:
            self.notices.append(notice)


class _SpeltFloat(float):
    """A number that prints as it was written, so that a reader of whole numbers can still refuse `10.000`."""

    def __init__(self, written: str) -> None:
        self._written = written

    def __str__(self) -> str:
        return self._written


@dataclass(eq=False)
class Node:
    """`value` is a dict or list of Nodes, or anything else. `written` is a scalar as the file spells it."""

    value: Any
    source: Source
    line: int | None = None
    written: str | None = None
    located: str | None = None  # a path that has been followed, made absolute
    advice: str = ""  # about its whole column, to go with a refusal of it

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.value, dict)

    @property
    def is_list(self) -> bool:
        return isinstance(self.value, list)

    @property
    def is_scalar(self) -> bool:
        return isinstance(self.value, str | int | float)

    @property
    def text(self) -> str:
        return (str(self.value) if self.written is None else self.written).strip()

    @property
    def shown(self) -> str:
        """The value, for a message."""
        if self.is_mapping or self.is_list or self.value is None:
            return "a mapping" if self.is_mapping else "a list" if self.is_list else "an empty value"
        return quoted(self.text)

    def error(self, problem: str) -> InputError:
        return self.source.error(problem, self.line)

    def notice(self, text: str) -> None:
        self.source.notice(text, self.line)

    def overrides(self, earlier: "Node", what: str) -> None:
        """Say that this value hides one in another file, where someone may change it in vain."""
        is_in_a_file = self.line is not None  # an option such as --set is meant to override
        if is_in_a_file and earlier.source.name != self.source.name:
            place = f"{earlier.source.name}" + f", {earlier.source.error_type.line_word} {earlier.line}" * bool(
                earlier.line
            )
            self.notice(f"{what}. This overrides {place}, so a change there has no effect until you delete this.")

    def holding(self, value: Any) -> "Node":
        """Another value at this place."""
        return Node(value, self.source, self.line)

    def plain(self, spelt: bool = False) -> Any:
        """The value without its nodes. `spelt` is for data whose numbers are yet to be read, as by a game's editor."""
        if self.is_mapping:
            return {key: child.plain(spelt) for key, child in self.value.items()}
        if spelt and self.written and has_ambiguous_point(self.written):
            return _SpeltFloat(self.written)
        return [child.plain(spelt) for child in self.value] if self.is_list else self.located or self.value

    def at(self, keys: Iterable[str | int]) -> "Node":
        """The node that these keys lead to or, where they lead nowhere, the last on the way."""
        node = self
        for key in keys:
            if node.is_mapping and (name := match(str(key), node.value)) is not None:
                node = node.value[name]
            elif node.is_list and isinstance(key, int) and 0 <= key < len(node.value):
                node = node.value[key]
            else:
                break
        return node

    def as_list(self) -> list["Node"]:
        """The items of a list, where one item needs no brackets."""
        return self.value if self.is_list else [] if self.value is None else [self]

    def entries(self, what: str) -> dict[str, "Node"]:
        """The entries of a mapping, where nothing at all counts as an empty one."""
        if self.value is None:
            return {}
        if not self.is_mapping:
            hint = " Leave out the dashes or square brackets." if self.is_list else _hint(self.text)
            raise self.error(f"{what} must be written as `name: value` pairs, not as {self.shown}.{hint}")
        return self.value

    def fields(self, what: str, known: Iterable[str], kind: str = "key") -> dict[str, "Node"]:
        """The entries of a mapping with fixed keys, which are respelt as they are known."""
        names = list(known)
        fields: dict[str, Node] = {}
        for key, child in self.entries(what).items():
            name = match(key, names)
            if name is None:
                raise child.error(f"unknown {kind} {quoted(key)} in {what}.{_hint(key) or ' ' + suggest(key, names)}")
            if name in fields:
                raise child.error(f"'{name}' is given twice in {what}. Keep one.")
            fields[name] = child
        if self.is_mapping:
            self.value = fields
        return fields

    def choice(self, what: str, known: Iterable[str]) -> str:
        names = list(known)
        if not self.is_scalar:
            raise self.error(f"{what} must be one name, not {self.shown}. {suggest('', names)}")
        name = match(self.text, names)
        if name is None:
            raise self.error(f"unknown {what} {self.shown}. {suggest(self.text, names)}")
        return name


def quoted(text: str) -> str:
    return repr(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}...")


def _hint(text: str) -> str:
    if "=" in text:
        return " Write a colon and a space in place of '='."
    return " Put a space after the colon." if ":" in text and ": " not in text else ""


def as_plain_list(data: Any) -> Any:
    """An array or a Series as a list, and a NumPy scalar as Python's own. Anything else stays as it is."""
    for method in ("tolist", "to_list"):  # polars has only the second
        if hasattr(data, method) and not isinstance(data, type):
            return getattr(data, method)()
    return data


def from_data(data: Any, source: Source, line: int | None = None, depth: int = 0) -> Node:
    """Python's own data as nodes. Ranges and arrays become lists, and NumPy's scalars Python's."""
    if depth > MAX_NESTING:
        raise source.error(f"values are nested more than {MAX_NESTING} deep", line)
    if isinstance(data, Enum):
        data = data.value
    data = as_plain_list(data)
    if isinstance(data, range) and data.step > 0 and data.start < data.stop and data[1000:]:
        data = f"{data.start}..{data[-1]} step {data.step}"  # so that a huge one is counted before it is written out
    if isinstance(data, Mapping):
        data = {str(key): from_data(value, source, line, depth + 1) for key, value in data.items()}
    elif isinstance(data, list | tuple | range):
        data = [from_data(value, source, line, depth + 1) for value in data]
    elif isinstance(data, os.PathLike):
        data = os.fspath(data)
    return Node(data, source, line)
