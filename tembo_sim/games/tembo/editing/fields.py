"""How a kind of component is typed. Its model in `setup/components.py` gives its fields, their types and meanings."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tembo_sim.engine.core.settings import Model, field_schemas
from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.rulebook import noun

NUMBER = {"type": "integer", "minimum": 0}
TEXT = {"type": "string"}
LIKE_NOTES = "(?!)"  # the `looks` of a field whose values could as well be notes
_READERS: dict[Any, Callable[[Any], Any]] = {
    int: values.whole_number,
    int | None: values.optional(values.whole_number),
    bool: values.switch,
}


@dataclass(frozen=True)
class Field:
    read: Callable[[Any], Any]
    schema: Mapping[str, Any] | None = None  # only where the typed form differs from the model's type
    meaning: str = ""  # only for a field that the model does not have
    stand_in: Any = None  # only for a required field: it lets the other fields be checked when this one is missing
    looks: str = ".*"  # a pattern for the value, where `read` takes any text and leaves the check for later
    is_optional: bool = False  # as a table's column
    aliases: Sequence[str] = ()
    attribute: str = ""  # its name in the model, if that differs


NAME = Field(values.text, TEXT, "its name")


@dataclass(frozen=True)
class Section:
    """One key of `Components`. `typed` has the fields that are more than a whole number or a switch.

    `key` is the field that names a component. `built_in` are those that exist without being listed.
    """

    name: str
    model: type[Model]
    typed: Mapping[str, Field]
    key: str = "name"
    built_in: Sequence[str] = ()

    @property
    def meaning(self) -> str:
        return str(Components.model_fields[self.name].description)

    @cached_property
    def fields(self) -> dict[str, Field]:
        """The key comes first, and the rules last."""
        written_as = {one.attribute or name: name for name, one in self.typed.items()}
        fields = {self.key: NAME}
        for attribute, declared in self.model.model_fields.items():
            name = written_as.get(attribute, attribute)
            fields[name] = self.typed.get(name) or Field(_READERS[declared.annotation])
        return dict(sorted((fields | dict(self.typed)).items(), key=lambda item: item[0] == "rules"))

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
        declared, properties = field_schemas(self.model), {}
        for name, one in self.fields.items():
            own = declared.get(one.attribute or name, {})
            own |= NUMBER if own.get("type") == "integer" else {}  # no component has a negative number
            properties[name] = {**(one.schema or own), "description": one.meaning or own["description"]}
        return {"type": "object", "properties": properties, "additionalProperties": False}


def defined(name: str) -> dict[str, Any]:
    """A reference to one of the schema's `definitions`."""
    return {"$ref": f"#/definitions/tembo_{name}"}


def one_or_list(schema: Mapping[str, Any]) -> dict[str, Any]:
    return {"anyOf": [schema, {"type": "array", "items": schema}]}


def offering(*words: str) -> dict[str, Any]:
    """The schema of any text, for which an editor offers these words."""
    return TEXT | {"examples": list(words)}
