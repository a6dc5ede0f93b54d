"""A policy as a file names it: built in, a user's code, a weights file, or a YAML file that holds any of these."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any

from pydantic import ValidationError

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.lookahead_policy import Lookahead
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import match
from tembo_sim.engine.lineup import check_policy, parameters_model, policy_of
from tembo_sim.engine.plugins.adapters import PythonPolicy
from tembo_sim.engine.plugins.user_file import UserFile
from tembo_sim.experiment.reading.files import (
    YAML_SUFFIXES,
    named_file,
    names_code,
    read_bytes,
    read_code,
    with_constructors_data,
)
from tembo_sim.experiment.reading.limits import MAX_FILE_CHAIN, MAX_PLAUSIBLE_LINEUPS
from tembo_sim.experiment.reading.nodes import Node, Source, from_data
from tembo_sim.experiment.reading.typed import conform, first_problem, is_single, looks_like_several, one_of
from tembo_sim.experiment.reading.yaml_files import read_yaml

Policies = tuple[PolicySpec, ...]  # one for all the seats, or one a seat


def parameter_type(game: Game, spec: PolicySpec, name: str) -> Any:
    field = parameters_model(game, spec).model_fields.get(name)
    return Any if field is None else field.annotation


def read_lineup(game: Game, node: Node, chain: int = 0) -> Policies:
    if not node.is_list:
        return _read_one(game, node, chain)
    if not node.value:
        raise node.error("the list of policies is empty. Name one for all the seats, or one for each.")
    seats = [_read_one(game, seat, chain) for seat in node.value]
    if len(seats) > 1 and any(len(seat) > 1 for seat in seats):
        raise node.error("each seat takes one policy, but a file in this list holds several.")
    return tuple(spec for seat in seats for spec in seat)


def split_policy(node: Node) -> tuple[Node, dict[str, Node]]:
    """What names the policy, and its parameters, which stand beside the name or under `parameters`."""
    if not node.is_mapping:
        return node, {}
    given = {match(key, ("name", "parameters")) or key: child for key, child in node.value.items()}
    if "name" not in given:
        raise node.error("a policy with parameters needs a name, as in {name: random, mistakes: 0.1}.")
    name, nested = given.pop("name"), given.pop("parameters", node.holding(None)).entries("parameters")
    for key in given.keys() & nested.keys():
        raise nested[key].error(f"'{key}' is given twice in this policy. Keep one.")
    return name, given | nested


def _object_name(node: Node) -> str:
    """The name of its class or function, numbered if other objects have had it: `Bot`, `Bot#2`."""
    name = getattr(node.value, "__name__", type(node.value).__name__)
    namesakes = node.source.objects.setdefault(name, [])
    if id(node.value) not in namesakes:
        namesakes.append(id(node.value))
    number = namesakes.index(id(node.value)) + 1
    return name if number == 1 else f"{name}#{number}"


def named_policies(game: Game, name: Node, chain: int = 0) -> Policies:
    """What a name stands for, before parameters are added and the result is checked."""
    if isinstance(name.value, PolicySpec):
        return (name.value,)
    if not (name.is_scalar or name.is_list or name.is_mapping or name.value is None):
        return (PolicySpec(_object_name(name), instance=name.value),)
    if names_code(name):
        reference, source = read_code(name)
        return (PolicySpec(reference, files={"source": source}),)
    suffix = PurePath(name.text).suffix.lower() if name.is_scalar else ""
    if suffix in YAML_SUFFIXES:
        return _from_policy_file(game, name, chain)
    if len(suffix) > 1 and (trainer := game.trainer) is not None and suffix == trainer.suffix:
        return (_with_parameters(game, PolicySpec(trainer.policy), {trainer.parameter: name}, name),)
    return (PolicySpec(name.choice("policy", game.policies)),)


def _read_one(game: Game, node: Node, chain: int) -> Policies:
    name, parameters = split_policy(node)
    return tuple(configured(game, spec, parameters, node, chain) for spec in named_policies(game, name, chain))


def _from_policy_file(game: Game, name: Node, chain: int) -> Policies:
    """The file holds a policy, alone or under `policy` beside notes on how it was found."""
    if chain >= MAX_FILE_CHAIN:
        raise name.error(f"policy files name one another in a circle, or more than {MAX_FILE_CHAIN} deep.")
    policies = read_lineup(game, read_yaml(named_file(name), name.source.notices).at(["policy"]), chain + 1)
    return tuple(_with_paths_from(posixpath.dirname(name.text.replace("\\", "/")), spec) for spec in policies)


def _with_paths_from(folder: str, spec: PolicySpec) -> PolicySpec:
    """Paths are part of a policy's label, so `a/weights.npz` must not be taken for `b/weights.npz`."""
    paths = {name: posixpath.join(folder, spec.parameters[name]) for name in spec.files if name in spec.parameters}
    name = posixpath.join(folder, spec.name) if "source" in spec.files else spec.name
    if base := spec.base and _with_paths_from(folder, spec.base):
        paths["base"] = base.label
    return replace(spec, name=name, parameters={**spec.parameters, **paths}, base=base)


def read_parameter(game: Game, spec: PolicySpec, name: str, node: Node) -> Any:
    annotation = parameter_type(game, spec, name)
    if name == "base" and node.is_mapping and isinstance(policy_of(game, spec), Lookahead):
        return _read_base(game, node, 0).label
    if name == "never":
        kinds = node.value if node.is_list else [node.holding(kind) for kind in conform(node, annotation, name) or ()]
        return tuple(one_of(kind, "restriction", list(game.restrictions)) for kind in kinds)
    try:
        return conform(node, annotation, name)
    except InputError as error:
        if is_single(annotation) and looks_like_several(node):
            hint = f"To try several, list them under `sweep` as policy_{name}."
            raise node.error(f"{name} takes one value here. {hint}") from error
        raise


def _read_plausible(game: Game, spec: PolicySpec, dials: Sequence[str], node: Node) -> list[dict[str, float]]:
    if len(node.as_list()) > MAX_PLAUSIBLE_LINEUPS:
        raise node.error(f"this lists {len(node.value):,} plausible tables, and the limit is {MAX_PLAUSIBLE_LINEUPS}.")
    tables = []
    for table in node.as_list():
        given = table.fields("a plausible table", dials, "dial")
        checked = configured(game, spec, given, table).parameters
        tables.append({dial: checked[dial] for dial in given})
    return tables


def _read_base(game: Game, node: Node, chain: int) -> PolicySpec:
    base, *others = read_lineup(game, node, chain)
    if others:
        raise node.error("base is one policy. To try several, list them under `sweep` as policy_base.")
    return base


def _with_parameters(
    game: Game, spec: PolicySpec, given: Mapping[str, Node], place: Node, chain: int = 0
) -> PolicySpec:
    policy = policy_of(game, spec)
    nodes = place.holding(dict(given)).fields(f"policy {spec.name}", policy.parameters_model.model_fields, "parameter")
    parameters, files, base = dict(spec.parameters), dict(spec.files), spec.base
    if spec.plausible:  # a dial that is set or swept afterwards holds for every table
        parameters["plausible"] = [{dial: one[dial] for dial in one if dial not in nodes} for one in spec.plausible]
    for name, node in nodes.items():
        if name in policy.file_parameters and node.value is not None:
            parameters[name], files[name] = node.text, read_bytes(named_file(node))
        elif name == "base" and isinstance(policy, Lookahead):
            base = None if node.value is None else _read_base(game, node, chain)
            parameters[name] = base and base.label
        elif name == "plausible" and isinstance(policy, ScoringPolicy):
            parameters[name] = _read_plausible(game, spec, [*policy.dials, "mistakes"], node)
        else:
            parameters[name] = read_parameter(game, spec, name, node)
    return replace(spec, parameters=parameters, files=files, base=base)


def configured(game: Game, spec: PolicySpec, given: Mapping[str, Node], place: Node, chain: int = 0) -> PolicySpec:
    """The policy with these parameters too, checked."""
    spec = _with_parameters(game, spec, given, place, chain)
    try:
        check_policy(game, spec)
    except ValidationError as error:
        keys, problem = first_problem(error, parameters_model(game, spec))
        raise place.holding(dict(given)).at(keys).error(f"policy {spec.name}: {problem}") from error
    except InputError as error:
        raise (error if error.file else place.error(error.problem)) from error
    return _with_own_data(game, spec)


def _with_own_data(game: Game, spec: PolicySpec) -> PolicySpec:
    """A class may read files as it is constructed, and its parameters may say which."""
    policy, file = policy_of(game, spec), spec.files.get("source")
    if not (isinstance(policy, PythonPolicy) and policy.has_constructor and isinstance(file, UserFile)):
        return spec
    if file.stored_in is not None:  # it has its data already, and the disk may have other data by now
        return spec
    keywords = policy.given(policy.parameters_model.model_validate(dict(spec.parameters)))
    return replace(spec, files={"source": with_constructors_data(spec.name, file, keywords)})


def lineup_label(policies: Policies) -> str:
    labels = [spec.label for spec in policies]
    return labels[0] if len(set(labels)) == 1 else ", ".join(labels)


def read_policy(game: Game, value: Any, base: Path | None = None) -> Policies:
    """A value of `policy:`, as data or an object. Its paths are relative to `base`, or to the working folder."""
    return read_lineup(game, from_data(value, Source(None, base or Path())))
