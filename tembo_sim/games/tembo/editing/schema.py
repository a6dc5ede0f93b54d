"""The JSON Schema of a `components:` section, in the one spelling that editors should offer."""

from typing import Any

from tembo_sim.games.tembo.editing.fields import Section, defined
from tembo_sim.games.tembo.editing.rule_fields import HOUSE_RULES
from tembo_sim.games.tembo.editing.sections import SECTIONS

_NAME = {"type": ["string", "integer"]}
_NAMES = {"anyOf": [_NAME, {"type": "array", "items": _NAME}]}
_FILE = {
    "type": ["string", "object"],
    "description": "a CSV, xlsx or YAML file",
    "properties": {"file": {"type": "string"}, "sheet": _NAMES, "columns": {"type": "object"}, "skip_rows": _NAMES},
    "required": ["file"],
    "additionalProperties": False,
}


def _section(section: Section) -> dict[str, Any]:
    component = defined(section.name)
    rows = {
        "type": "array",
        "items": {"anyOf": [component, {"type": "string"}]} if section is HOUSE_RULES else component,
    }
    named = section.fields["shape"].schema if section.name == "footprints" else component
    by_name = {"type": "object", "additionalProperties": named}
    listing = [defined("file"), rows, component, by_name]
    verbs = {
        "replace": {"description": "use these in place of all the others", "anyOf": listing},
        "add": {"description": "new ones", "anyOf": listing},
        "change": {"description": "new values for some fields; the others stay", "anyOf": listing},
        "drop": {"description": "those to leave out", "anyOf": [*_NAMES["anyOf"], rows]},
    }
    forms = [defined("file"), rows, component, by_name | {"properties": verbs}, {"type": "null"}]
    return {"description": section.meaning, "anyOf": forms}


def components_schema() -> dict[str, Any]:
    properties = {name: _section(section) for name, section in SECTIONS.items()}
    parts = {name: section.schema for name, section in SECTIONS.items()} | {"file": _FILE}
    definitions = {f"tembo_{name}": part for name, part in parts.items()}
    return {"type": "object", "properties": properties, "additionalProperties": False, "definitions": definitions}
