"""The JSON Schema of an experiment file, for editors. It knows the usual spellings; the reader forgives more."""

from collections.abc import Mapping, Sequence
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.settings import field_schemas
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading.experiments import COUNTS, KEYS
from tembo_sim.experiment.reading.layers import VARIANT_KEYS
from tembo_sim.experiment.reading.settings import OPERATIONS, is_numeric
from tembo_sim.experiment.reading.sweeps import PARAMETER_PREFIX

Schema = dict[str, Any]

_TEXT = {"type": "string"}
_COUNT = {"type": "integer", "minimum": 0}
_TYPED_NUMBER = {"type": "string", "pattern": "^[0-9][0-9,_ .eE]*%?$"}
_RANGE = {"type": "string", "pattern": r"[0-9%] ?(\.\.|-|to) ?-?[0-9]"}
_FILE = {"type": "string", "pattern": r"\.\w+(:\w+)?$"}


def _either(*schemas: Mapping[str, Any]) -> Schema:
    return {"anyOf": list(schemas)}


def _one_or_list(schema: Mapping[str, Any]) -> Schema:
    return _either(schema, {"type": "array", "items": schema, "minItems": 1})


def _mapping(properties: Mapping[str, Any], **more: Any) -> Schema:
    return {"type": ["object", "null"], "properties": dict(properties), "additionalProperties": False, **more}


def _widened(field: Schema, *others: Mapping[str, Any]) -> Schema:
    return _either(field, *others) | {key: field[key] for key in ("description", "default") if key in field}


def _settings(game: Game) -> dict[str, Schema]:
    fields = field_schemas(game.settings_model)
    relative = _mapping({name: {"type": "number"} for name in OPERATIONS}, type="object", maxProperties=1)
    for name, field in game.settings_model.model_fields.items():
        if is_numeric(field.annotation):
            fields[name] = _widened(fields[name], relative, _TYPED_NUMBER)
        elif field.annotation is bool:
            fields[name] = _widened(fields[name], {"enum": ["on", "off", "yes", "no"]})
    for name, choices in game.editor.choices(game.default_components()).items():
        fields[name] = _widened(fields[name], {"enum": list(choices)}, {"type": "integer"})
    return fields


def _axis(field: Schema) -> Schema:
    return _one_or_list(_either(field, _RANGE)) | {"description": field.get("description", "")}


def _parameters(game: Game) -> dict[str, Schema]:
    fields: dict[str, Schema] = {}
    for policy in game.policies.values():
        for name, field in field_schemas(policy.parameters_model).items():
            fields[name] = _widened(fields.get(name, field), field if name in fields else _TYPED_NUMBER)
    kinds = _one_or_list({"enum": list(game.restrictions)}) if game.restrictions else {}
    if "base" in fields:
        fields["base"] = _widened(fields["base"], {"type": "object", "required": ["name"]})
    return fields | {"never": _widened(fields["never"], kinds)}


def _policy(game: Game, parameters: Mapping[str, Schema]) -> Schema:
    name = _either(*({"const": name, "description": one.summary} for name, one in game.policies.items()), _FILE)
    return _either(name, {"type": "object", "properties": {"name": name, **parameters}, "required": ["name"]})


class _Definitions(dict[str, Schema]):
    """Parts that are used in several places are written once."""

    def refer(self, part: Schema) -> Schema:
        name = next((name for name, known in self.items() if known == part), f"part{len(self)}")
        self[name] = part
        # Draft 7 ignores whatever stands beside a reference, so it is wrapped to leave room for a description.
        return _widened(part) | {"anyOf": [{"$ref": f"#/definitions/{name}"}]}


def _game_keys(game: Game, definitions: _Definitions) -> dict[str, Schema]:
    """The keys whose content depends on the game."""
    refer = definitions.refer
    settings = {name: refer(field) for name, field in _settings(game).items()}
    parameters = {name: refer(field) for name, field in _parameters(game).items()}
    axes = {name: refer(_axis(field)) for name, field in parameters.items()}
    sweep = {
        **axes,
        **{PARAMETER_PREFIX + name: axis for name, axis in axes.items()},
        **{name: _axis(field) for name, field in settings.items()},
        "policy": _one_or_list(_one_or_list(refer(_policy(game, axes)))),
    }
    components = dict(game.editor.schema())
    definitions.update(components.pop("definitions", {}))
    keys = {
        "settings": refer(_mapping(settings)),
        "components": _one_or_list(refer(_either(components, _FILE, {"type": "null"}))),
        "policy": _one_or_list(refer(_policy(game, parameters))),
    }
    every_key = _shared_keys() | keys
    variant = refer(_mapping({"name": _TEXT, **settings, **{key: every_key[key] for key in VARIANT_KEYS}}))
    return keys | {
        "sweep": _mapping(sweep, patternProperties={"^policy[._]": {}, r"\..+\.": {}}),
        "variants": {"type": ["object", "array"], "additionalProperties": variant, "items": variant},
    }


def _shared_keys() -> dict[str, Schema]:
    counts = {
        key: _either({"type": "integer", "minimum": least, "maximum": most}, _TYPED_NUMBER)
        | {"default": getattr(Experiment, key)}
        for key, (least, most) in COUNTS.items()
    }
    pin = {"deal": _COUNT, "record": _TEXT, "number": _COUNT, "moves": _COUNT, "reshuffle": {"type": "boolean"}}
    return counts | {
        "description": {"type": ["string", "null"]},
        "target_error": _either(_TYPED_NUMBER, {"type": ["number", "null"], "exclusiveMinimum": 0}),
        "keep_moves": _either(_COUNT, _TYPED_NUMBER, {"const": "all"}) | {"default": Experiment.keep_moves},
        "use": _one_or_list(_TEXT),
        "pin": _either(_mapping(pin), _COUNT, _FILE),
    }


def experiment_schema(games: Sequence[Game]) -> Schema:
    """With several games, the file's `game` chooses which settings and policies are offered."""
    keys = _shared_keys() | {
        "game": _either(*({"const": game.name, "description": game.title} for game in games), _FILE)
    }
    definitions, conditions = _Definitions(), []
    if len(games) == 1:
        keys |= _game_keys(games[0], definitions)
    else:
        conditions = [
            {
                "if": {"properties": {"game": {"const": game.name}}},
                "then": {"properties": _game_keys(game, definitions)},
            }
            for game in games
        ]
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "tembo-sim experiment",
        **_mapping({key: keys.get(key, {}) | {"description": meaning} for key, meaning in KEYS.items()}, type="object"),
        "required": ["game"],
        **({"allOf": conditions} if conditions else {}),
        "definitions": dict(definitions),
    }
