"""How a kind of component and its fields are described, for reading them and for the JSON Schema."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.setup.language.rulebook import noun

NUMBER = {"type": "integer", "minimum": 0}
TEXT = {"type": "string"}
AREA = {"type": "array", "items": NUMBER, "minItems": 2, "maxItems": 2}
LIKE_NOTES = "(?!)"  # the `looks` of a field whose values could as well be notes


@dataclass(frozen=True)
class Field:
    read: Callable[[Any], Any]
    meaning: str
    schema: Mapping[str, Any]
    stand_in: Any = None  # only for a required field: it lets the other fields be checked when this one is missing
    looks: str = ".*"  # a pattern for the value, where `read` takes any text and leaves the check for later
    is_optional: bool = False  # as a table's column
    aliases: Sequence[str] = ()
    attribute: str = ""  # its name in the model, if that differs


@dataclass(frozen=True)
class Section:
    """`key` is the field that names a component. `built_in` are those that exist without being listed."""

    name: str
    meaning: str
    key: str
    fields: Mapping[str, Field]
    built_in: Sequence[str] = ()

    @property
    def noun(self) -> str:
        return noun(self.name)

    @property
    def spellings(self) -> dict[str, str]:
        """The field that each name or alias stands for."""
        aliases = {alias: name for name, one in self.fields.items() for alias in one.aliases}
        return {name: name for name in self.fields} | aliases

    @property
    def schema(self) -> dict[str, Any]:
        properties = {name: {"description": one.meaning, **one.schema} for name, one in self.fields.items()}
        return {"type": "object", "properties": properties, "additionalProperties": False}


def defined(name: str) -> dict[str, Any]:
    """A reference to one of the schema's `definitions`."""
    return {"$ref": f"#/definitions/tembo_{name}"}


def offering(*words: str) -> dict[str, Any]:
    """The schema of any text, for which an editor offers these words."""
    return TEXT | {"examples": list(words)}


NAME = Field(values.text, "its name", TEXT)
