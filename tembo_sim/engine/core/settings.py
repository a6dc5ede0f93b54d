"""The base of every game's settings, and a game's set-up: its settings and components together."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.fields import FieldInfo


class Model(BaseModel):
    """Checked, unchangeable data that survives `model_validate(model_dump(mode="json"))`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True, allow_inf_nan=False)


def setting(default: Any, meaning: str, *, rule: str = "", assumed: bool = False, **limits: Any) -> Any:
    """A settings field. `assumed` marks a default that the published rules do not give; `limits` go to pydantic."""
    return Field(default, description=meaning, json_schema_extra={"rule": rule, "assumed": assumed}, **limits)


def bounds(field: FieldInfo) -> dict[str, Any]:
    """The limits that a field has, of "ge", "gt", "le" and "lt"."""
    return {
        key: getattr(item, key) for key in ("ge", "gt", "le", "lt") for item in field.metadata if hasattr(item, key)
    }


def _inlined(schema: Any, definitions: Mapping[str, Any]) -> Any:
    """A schema with its references written out, so that it can be embedded, and its tuples in draft 7's form."""
    if isinstance(schema, list):
        return [_inlined(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    named = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    kept = {"items" if key == "prefixItems" else key: item for key, item in (named | schema).items() if key != "$ref"}
    return {key: _inlined(item, definitions) for key, item in kept.items()}


def field_schemas(model: type[BaseModel]) -> dict[str, dict[str, Any]]:
    """The JSON Schema of each of a model's fields."""
    schema = model.model_json_schema()
    fields = {name: _inlined(field, schema.get("$defs", {})) for name, field in schema["properties"].items()}
    private = ("title", "rule", "assumed")
    return {name: {key: item for key, item in field.items() if key not in private} for name, field in fields.items()}


class Settings(Model):
    """A game's options and rule numbers. A default of None stands for a value that follows from other settings."""

    players: int

    def resolved(self) -> dict[str, Any]:
        """Every setting as JSON data, with the value in force in place of each None that has one."""
        return self.model_dump(mode="json")

    def changed(self, **changes: Any) -> Any:
        """A checked copy with some settings replaced."""
        return self.model_validate(self.model_dump(exclude_unset=True) | changes)

    @classmethod
    def assumed_names(cls) -> list[str]:
        extras = {name: field.json_schema_extra for name, field in cls.model_fields.items()}
        return [name for name, extra in extras.items() if isinstance(extra, dict) and extra.get("assumed")]


@dataclass(frozen=True)
class Setup:
    """All that a game's tables are made from. `components` is a Model, or None in a game that has only settings."""

    settings: Any
    components: Any = None
