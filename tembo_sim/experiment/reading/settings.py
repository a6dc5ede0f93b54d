"""Settings as a file gives them, each a value or a relative change, and the set-up that a stack of them makes."""

import operator
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.errors import InputError, SetupError
from tembo_sim.engine.core.settings import Settings, Setup
from tembo_sim.experiment.reading.nodes import Node, Source, from_data
from tembo_sim.experiment.reading.typed import (
    alternatives,
    conform,
    first_problem,
    is_single,
    looks_like_several,
    one_of,
)

OPERATIONS = {"add": operator.add, "subtract": operator.sub, "multiply": operator.mul}

Choices = Mapping[str, Sequence[str]]  # the values of each setting that names a component


@dataclass(frozen=True)
class Change:
    """A setting's new value or, with an `operation`, the amount by which to change the value that it had."""

    name: str
    value: Any
    node: Node
    operation: str | None = None


def is_numeric(annotation: Any) -> bool:
    return all(kind in (int, float) for kind in alternatives(annotation))


def setting_nodes(game: Game, node: Node) -> dict[str, Node]:
    return node.fields("settings", game.settings_model.model_fields, "setting")


def read_change(game: Game, name: str, node: Node, choices: Choices) -> Change:
    annotation = game.settings_model.model_fields[name].annotation
    if node.is_mapping and is_numeric(annotation):
        return _relative_change(name, node, annotation)
    if node.is_scalar and node.text.startswith("+") and is_numeric(annotation):
        raise node.error(
            f"{name} {node.shown} could be a value or a change. Leave out the sign, or write a change as {{add: 2}}."
        )
    try:
        if name in choices and is_single(annotation) and node.value is not None:
            return Change(name, one_of(node, name, choices[name]), node)
        return Change(name, conform(node, annotation, name), node)
    except InputError as error:
        if is_single(annotation) and looks_like_several(node):
            raise node.error(f"{name} takes one value here. To try several, list them under `sweep`.") from error
        if name not in choices and _reads_own_spellings(game.settings_model, name):
            return Change(name, node.plain(), node)
        raise


def _reads_own_spellings(model: type[Settings], name: str) -> bool:
    validators = model.__pydantic_decorators__.field_validators.values()
    return any(name in validator.info.fields and validator.info.mode == "before" for validator in validators)


def _relative_change(name: str, node: Node, annotation: Any) -> Change:
    fields = node.fields(f"the change to {name}", OPERATIONS)
    if len(fields) != 1 or any(amount.value is None for amount in fields.values()):
        raise node.error(f"a change to {name} is one operation and its amount, as in {{add: 2}}.")
    ((operation, amount),) = fields.items()
    return Change(name, conform(amount, float if operation == "multiply" else annotation, operation), node, operation)


def _value_in_force(model: type[Settings], values: Mapping[str, Any], name: str) -> Any:
    try:
        return model.model_validate(values).resolved()[name]
    except ValidationError as error:
        if error.errors()[0]["loc"]:
            raise
    # Settings that clash now may fit once the relative changes are made.
    with warnings.catch_warnings(action="ignore"):
        return model.model_construct(**values).resolved()[name]


def _settings(model: type[Settings], changes: Sequence[Change]) -> Settings:
    values: dict[str, Any] = {}
    relative: dict[str, list[Change]] = {}
    for change in changes:
        if change.operation:
            relative.setdefault(change.name, []).append(change)
        else:
            values[change.name] = change.value
            relative.pop(change.name, None)
    if relative:
        # In the model's order, because a default follows from the settings before it.
        for name in sorted(relative, key=list(model.model_fields).index):
            value = _value_in_force(model, values, name)
            for change in relative[name]:
                if value is None:
                    raise change.node.error(f"{name} has no value to change. Give it a number.")
                value = round(OPERATIONS[str(change.operation)](value, change.value), 9)
            values[name] = int(value) if value == int(value) else value
    return model.model_validate(values)


def _culprit(changes: Sequence[Change], keys: Sequence[str | int], problem: str) -> Change | None:
    """The last change to the setting that the keys lead to or, failing that, to one that the problem mentions."""
    for names in (keys[:1], re.findall(r"\w+", problem)):
        for change in reversed(changes):
            if change.name in names:
                return change
    return None


def make_setup(game: Game, components: Any, changes: Sequence[Change], fallback: Node) -> Setup:
    """Make the changes in order. A refusal that none of them explains is placed at `fallback`."""
    try:
        setup = Setup(_settings(game.settings_model, changes), components)
        game.check(setup)
    except ValidationError as error:
        keys, problem = first_problem(error, game.settings_model)
    except SetupError as error:
        keys, problem = error.keys, error.problem
    else:
        return setup
    culprit = _culprit(changes, keys, problem)
    raise (fallback if culprit is None else culprit.node.at(keys[1:])).error(problem)


def read_setting(game: Game, name: str, value: Any, components: Any = None) -> Any:
    """One setting's value, from text as people type it or from data. Only its own range is checked."""
    model = game.settings_model
    node = from_data(value, Source(None, Path()))
    name = node.holding(name).choice("setting", model.model_fields)
    choices = game.editor.choices(components or game.default_components())
    change = read_change(game, name, node, choices)
    if change.operation:
        raise node.error(f"{name} needs a value here, not a relative change.")
    try:
        return getattr(model.model_validate({name: change.value}), name)
    except ValidationError as error:
        keys, problem = first_problem(error, model)
        if keys[:1] == (name,):
            raise node.error(problem) from error
    return change.value
