"""`--set NAME=VALUE`: change an experiment's document before it is read."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tembo_sim.engine.contract.editing import cells_section, is_cell_name
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.errors import suggest
from tembo_sim.engine.core.spelling import fold, match
from tembo_sim.experiment.reading.nodes import Node, Source, quoted
from tembo_sim.experiment.reading.policies import split_policy
from tembo_sim.experiment.reading.yaml_files import parse_yaml

_SECTIONS = ("settings", "sweep", "policy")


@dataclass(frozen=True)
class Override:
    """`section` is the part of `sweep.support` before the dot, if there is one."""

    section: str | None
    name: str
    node: Node


def parse_override(option: str, notices: list[str]) -> Override:
    source = Source(f"--set {option}", Path(), notices)
    name, equals, value = (part.strip() for part in option.partition("="))
    if not (name and equals and value):
        raise source.error("write it as NAME=VALUE, as in --set support=3")
    node = parse_yaml(value, source, numbered=False)
    section, dot, rest = name.partition(".")
    if is_cell_name(name) and match(section, _SECTIONS) is None:
        return Override(None, name, node)
    return (
        Override(node.holding(section).choice("section", _SECTIONS), rest, node) if dot else Override(None, name, node)
    )


def _section(root: Node, name: str) -> dict[str, Node]:
    """A section to change. It is copied first, because an alias may share it."""
    old = root.value.get(name, root.holding(None))
    root.value[name] = old.holding(dict(old.entries(name)))
    return root.value[name].value


def _key(entries: Iterable[str], name: str) -> str | None:
    return next((key for key in entries if fold(key) == fold(name)), None)


def _swept_key(root: Node, *names: str) -> str | None:
    sweep = root.value["sweep"].entries("sweep") if "sweep" in root.value else {}
    return next(filter(None, (_key(sweep, name) for name in names)), None)


def _put(root: Node, section: str, name: str, node: Node) -> None:
    entries = _section(root, section)
    entries[_key(entries, name) or name] = node


def _with_parameter(policy: Node, name: str, node: Node) -> Node:
    if policy.is_list:
        return policy.holding([_with_parameter(seat, name, node) for seat in policy.value])
    policy_name, parameters = split_policy(policy)
    return policy.holding({"name": policy_name, **parameters, _key(parameters, name) or name: node})


def _set_parameter(game: Game, root: Node, name: str, node: Node) -> None:
    if swept := _swept_key(root, name, f"policy_{name}", f"policy.{name}"):
        _put(root, "sweep", swept, node.holding([node]))
    elif _swept_key(root, "policy") or "variants" in root.value:  # only an axis reaches every cell's policy
        _put(root, "sweep", f"policy_{name}", node.holding([node]))
    else:
        root.value["policy"] = _with_parameter(root.value.get("policy", node.holding(game.default_policy)), name, node)


def _set_axis(root: Node, name: str, node: Node) -> None:
    _put(root, "sweep", name, node)
    fixed = root.value if fold(name) == "policy" else _section(root, "settings")
    fixed.pop(_key(fixed, name) or name, None)


def _set_cell(game: Game, root: Node, name: str, node: Node) -> None:
    if not game.editor.numbers(game.default_components()):
        raise node.error(f"{game.name} has no cells to set by name. Change its components under `components`.")
    if swept := _swept_key(root, name):
        return _put(root, "sweep", swept, node.holding([node]))

    def holding(value: Any) -> Node:
        return value if value is node else node.holding({key: holding(item) for key, item in value.items()})

    earlier = root.value.get("components", node.holding(None))
    root.value["components"] = earlier.holding([*earlier.as_list(), holding(cells_section({name: node}))])


def apply_override(game: Game, root: Node, override: Override, keys: Iterable[str]) -> None:
    """What is swept stays an axis, with the one value."""
    node = override.node
    if override.section == "policy":
        return _set_parameter(game, root, override.name, node)
    if override.section == "sweep":
        return _set_axis(root, override.name, node)
    if is_cell_name(override.name):
        return _set_cell(game, root, override.name, node)
    settings = game.settings_model.model_fields
    parameters = [name for policy in game.policies.values() for name in policy.parameters_model.model_fields]
    known = dict.fromkeys([*settings, *(() if override.section else [*keys, *parameters])])
    name = match(override.name, known)
    if name is None:
        raise node.error(f"unknown setting {quoted(override.name)}. {suggest(override.name, known)}")
    if name not in settings and name in parameters:
        _set_parameter(game, root, name, node)
    elif _swept_key(root, name):
        _put(root, "sweep", name, node.holding([node]))
    elif name in settings:
        _put(root, "settings", name, node)
    else:
        root.value[name] = node
