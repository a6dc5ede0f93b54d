"""The axes under `sweep`: settings, cells of components, the policy, and its parameters."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tembo_sim.engine.contract.editing import is_cell_name
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import suggest
from tembo_sim.engine.lineup import has_own_version, parameters_model, policy_of
from tembo_sim.experiment.reading.limits import MAX_CELLS
from tembo_sim.experiment.reading.nodes import Node, Source, from_data, quoted
from tembo_sim.experiment.reading.policies import (
    Policies,
    named_policies,
    parameter_type,
    read_lineup,
    read_parameter,
    split_policy,
)
from tembo_sim.experiment.reading.settings import read_setting
from tembo_sim.experiment.reading.typed import RANGE, alternatives, conform, is_single, looks_like_several

PARAMETER_PREFIX = "policy_"
_PREFIX = re.compile(r"^policy[._ -]", re.IGNORECASE)


@dataclass(frozen=True)
class Axis:
    kind: Literal["setting", "cell", "policy", "parameter", "variant"]
    name: str
    node: Node
    values: Sequence[Any]  # Nodes of settings and parameters, line-ups, or variants
    labels: Sequence[Any] = ()  # a cell's or a parameter's values, read

    @property
    def column(self) -> str:
        return PARAMETER_PREFIX + self.name if self.kind == "parameter" else self.name


def check_cell_count(count: float, node: Node) -> None:
    if count > MAX_CELLS:
        raise node.error(f"this makes {count:,.0f} cells, and the limit is {MAX_CELLS:,}. Sweep fewer values.")


def _range(node: Node, name: str) -> list[Node] | None:
    """The values of `1..12`, `1-12`, `1 to 12` or `0..1 step 0.25`; both ends are included."""
    found = RANGE.fullmatch(spelling.without_name(node.text, name)) if isinstance(node.value, str) else None
    if found is None:
        return None
    texts = (found["first"], found["last"], found["step"] or "1")
    read = spelling.number if re.search(r"[.%]|,(?!\d{3})", "".join(texts)) else spelling.whole_number
    try:
        first, last, step = map(read, texts)
    except ValueError as error:
        raise node.error(f"each part of the range {node.shown} {error}.") from error
    if first > last or step <= 0:
        raise node.error(f"the range {node.shown} of {name} is empty. Put the lower end first; a step must be above 0.")
    if not found["step"] and (first % 1 or last % 1 or "%" in node.text):
        raise node.error(f"the range {node.shown} needs a step, as in 0..0.5 step 0.1.")
    count = math.floor((last - first) / step + 1e-9) + 1
    check_cell_count(count, node)
    return [node.holding(round(first + index * step, 12)) for index in range(count)]


def _listed(node: Node, name: str) -> list[Node]:
    """The items of a list, whose brackets may have been left out."""
    if not isinstance(node.value, str) or "," not in node.text or RANGE.fullmatch(node.text):
        return node.as_list()
    if re.fullmatch(r"\d{1,3}(,\d{3})+", node.text):
        raise node.error(f"{node.shown} could be one value of {name} or several. Write a list, as in [100, 200].")
    return [node.holding(part.strip()) for part in node.text.split(",") if part.strip()]


def axis_values(node: Node, name: str, annotation: Any, names: Sequence[str] = ()) -> list[Node]:
    """An axis with its ranges written out. One of `names` that looks like a range is a name."""
    if not (is_single(annotation) or annotation is Any):
        return _not_empty(node.as_list(), node, name)
    if float in alternatives(annotation) and isinstance(node.value, str) and re.fullmatch(r"-?\d+,\d+ ?%?", node.text):
        raise node.error(f"{node.shown} could be one value of {name} or two. Write a list, as in [0.1] or [0, 1].")
    values: list[Node] = []
    for item in _listed(node, name):
        values += (None if item.is_scalar and item.text in names else _range(item, name)) or [item]
        check_cell_count(len(values), node)
    return _not_empty(values, node, name)


def _not_empty(values: list[Any], node: Node, name: str) -> list[Any]:
    if not values:
        raise node.error(f"the sweep of {name} is empty. List at least one value, or remove it.")
    return values


def _spread(game: Game, item: Node) -> list[Node]:
    """A policy in the sweep stands for several if a parameter lists values: {name: expert, simulations: [50, 200]}."""
    if not item.is_mapping:
        return [item]
    name, given = split_policy(item)
    spec = named_policies(game, name)[0]
    known = parameters_model(game, spec).model_fields
    options = []
    for key, node in given.items():
        annotation = parameter_type(game, spec, spelling.match(key, known) or key)
        several = is_single(annotation) and looks_like_several(node)
        options.append(axis_values(node, key, annotation) if several else [node])
    check_cell_count(math.prod(map(len, options)), item)
    return [
        item.holding({"name": name, **dict(zip(given, nodes, strict=True))}) for nodes in itertools.product(*options)
    ]


def policy_axis(game: Game, node: Node) -> Axis:
    items = _not_empty(_listed(node, "policy"), node, "policy")
    return Axis("policy", "policy", node, [read_lineup(game, one) for item in items for one in _spread(game, item)])


def parameter_name(game: Game, spec: PolicySpec, key: str) -> str | None:
    """The parameter that a key means, with its prefix or without."""
    known = parameters_model(game, spec).model_fields
    return spelling.match(_PREFIX.sub("", key), known) or spelling.match(key, known)


def _cell_axis(key: str, node: Node, numbers: Mapping[str, int]) -> Axis:
    if (name := spelling.match(key, numbers)) is None:
        raise node.error(f"no table of components has a number {quoted(key)}. {suggest(key, numbers)}")
    values = axis_values(node, name, int)
    return Axis("cell", name, node, values, [conform(value, int, name) for value in values])


def other_axis(game: Game, key: str, node: Node, lineups: Sequence[Policies], components: Any) -> Axis:
    """The axis of a setting, of a cell of the components, or of a parameter of one of these line-ups."""
    settings, choices = game.settings_model.model_fields, game.editor.choices(components)
    numbers = game.editor.numbers(components)
    if numbers and ("." in key or spelling.match(key, ["components", *dict(components)])) and not _PREFIX.match(key):
        if not is_cell_name(key):
            raise node.error(f"to sweep a cell, name its table, row and column, as in `{[*numbers][-1]}: 2..7`.")
        return _cell_axis(key, node, numbers)
    if setting := spelling.match(key, settings):
        values = axis_values(node, setting, settings[setting].annotation, choices.get(setting, ()))
        return Axis("setting", setting, node, values)
    specs = [spec for lineup in lineups for spec in lineup]
    specs.sort(key=lambda spec: not has_own_version(game, spec))
    for spec in specs:
        if name := parameter_name(game, spec, key):
            if name == "plausible" and isinstance(policy_of(game, spec), ScoringPolicy):
                raise node.error("play ignores `plausible`, so it cannot be swept. List the tables under `policy`.")
            values = axis_values(node, name, parameter_type(game, spec, name))
            return Axis("parameter", name, node, values, [read_parameter(game, spec, name, one) for one in values])
    if shared := spelling.match(key, ("seed", "games", "plays", "target_error", "keep_moves")):
        raise node.error(f"`{shared}` is the same for all cells, so it cannot be swept. Give it outside `sweep`.")
    parameters = [name for spec in specs for name in parameters_model(game, spec).model_fields]
    known = dict.fromkeys([*settings, "policy", *parameters])
    raise node.error(f"unknown setting {quoted(key)} in sweep. {suggest(key, known)}")


def read_values(game: Game, name: str, values: Any, components: Any = None) -> list[Any]:
    """A setting's or a cell's values, from text such as `1..4, 7` or from data, as an axis under `sweep` gives them."""
    node = from_data(values.strip("[] ") if isinstance(values, str) else values, Source(None, Path()))
    if is_cell_name(name):
        return list(_cell_axis(name, node, game.editor.numbers(components or game.default_components())).labels)
    fields = game.settings_model.model_fields
    name = node.holding(name).choice("setting", fields)
    names = game.editor.choices(components or game.default_components()).get(name, ())
    nodes = axis_values(node, name, fields[name].annotation, names)
    return [read_setting(game, name, value.plain(), components) for value in nodes]
