"""Fit an experiment to the stored run that it carries on: that run's policy versions, labels and cell numbers.

Writing out what a run plays anyway, or no longer writing it, is no change. The run keeps its own spelling.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import check_policy, policy_fingerprint, policy_version
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.serialisation import plain, stored_bots
from tembo_sim.experiment.reading.policies import lineup_label
from tembo_sim.experiment.storage.manifest import Manifest
from tembo_sim.experiment.storage.resume_check import cell_identity, seated_policies


def as_stored(experiment: Experiment, stored: Manifest, folder: Path) -> Experiment:
    data = stored["experiment"]
    game = experiment.game.with_policy_versions(data["default_versions"])
    game = game.with_course(game._course.with_bots(stored_bots(data))) if game._course else game
    experiment = replace(experiment, game=game)
    experiment = _with_stored_parameters(_with_stored_axes(experiment, data), data)
    _check_policies(experiment, folder)
    return _in_stored_order(_with_stored_settings(experiment, data), data)


def _with_stored_axes(experiment: Experiment, data: Mapping[str, Any]) -> Experiment:
    """An axis with one value only says what every cell plays, and the cells are compared by that later."""
    then = {axis: {cell["labels"][axis] for cell in data["cells"]} for axis in data["axes"]}
    now = {axis: {cell.labels[axis] for cell in experiment.cells} for axis in experiment.axes}
    kept = [axis for axis, values in now.items() if axis in then or len(values) > 1]
    added = {axis: next(iter(values)) for axis, values in then.items() if axis not in now and len(values) == 1}
    cells = [replace(cell, labels={axis: cell.labels[axis] for axis in kept} | added) for cell in experiment.cells]
    if added and len(cells) > len(data["cells"]):  # a new cell has nothing to be compared with, so might be mislabelled
        return experiment
    return replace(experiment, cells=tuple(cells), axes=(*kept, *added))


def _plays_alike(game: Game, one: PolicySpec, other: PolicySpec) -> bool:
    try:
        return policy_fingerprint(game, one) == policy_fingerprint(game, other)
    except (InputError, ValidationError):
        return False


def _as_spelt(game: Game, spec: PolicySpec, then: Sequence[Mapping[str, Any]], now: Sequence[Any]) -> PolicySpec:
    """The policy with each parameter named or not, as the run has it, where that is the only difference.

    `then` and `now` have the parameters of each policy of this name, in the run and in the experiment.
    """
    for name in sorted({name for parameters in (*then, spec.parameters) for name in parameters}):
        was, values = ([parameters.get(name) for parameters in side] for side in (then, now))
        if name not in spec.parameters:
            if None in was or any(value != was[0] for value in was) or any(value is not None for value in values):
                continue
            other = replace(spec, parameters={**spec.parameters, name: was[0]})
            if name == "version" and policy_version(game, spec) is not None:  # the run's own version is the default
                spec = other
        elif None in was and None not in values and plain(spec.parameters[name]) not in was:
            other = replace(spec, parameters={key: value for key, value in spec.parameters.items() if key != name})
            other = replace(other, base=None) if name == "base" else other
        else:
            continue
        spec = other if _plays_alike(game, spec, other) else spec
    return spec


def _with_stored_parameters(experiment: Experiment, data: Mapping[str, Any]) -> Experiment:
    specs, stored = experiment.policies, seated_policies(data)
    labels = {PolicySpec(item["name"], item["parameters"]).label for item in stored}

    def respelt(spec: PolicySpec) -> PolicySpec:
        if spec.label in labels:
            return spec
        then = [item["parameters"] for item in stored if item["name"] == spec.name]
        now = [each.parameters for each in specs if each.name == spec.name]
        return _as_spelt(experiment.game, spec, then, now) if then else spec

    swept = {cell["labels"].get("policy") for cell in data["cells"]}
    renamed = {spec.label: respelt(spec) for spec in specs}

    def relabelled(cell: Cell) -> Cell:
        policies = tuple(renamed[spec.label] for spec in cell.policies)
        if "policy" not in cell.labels or (policies == cell.policies and cell.labels["policy"] in swept):
            return replace(cell, policies=policies)
        # The axis's label leaves out the parameters that are swept on axes of their own.
        named = tuple(
            replace(spec, parameters={k: v for k, v in spec.parameters.items() if f"policy_{k}" not in cell.labels})
            for spec in policies
        )
        return replace(cell, policies=policies, labels={**cell.labels, "policy": lineup_label(named)})

    return replace(experiment, cells=tuple(map(relabelled, experiment.cells)))


def _with_stored_settings(experiment: Experiment, data: Mapping[str, Any]) -> Experiment:
    """A setting whose default follows from others may be given the very value that it had."""
    stored = {cell_identity(cell["labels"]): cell["settings"] for cell in data["cells"]}

    def respelt(cell: Cell) -> Cell:
        settings, then = cell.setup.settings, stored.get(cell_identity(cell.labels))
        if then is None or then == settings.model_dump(mode="json", exclude_unset=True):
            return cell
        try:
            was = settings.model_validate(then)
        except ValidationError:
            return cell
        return replace(cell, setup=replace(cell.setup, settings=was)) if was.resolved() == settings.resolved() else cell

    return replace(experiment, cells=tuple(map(respelt, experiment.cells)))


def _check_policies(experiment: Experiment, folder: Path) -> None:
    """The file was checked against the newest versions, which may take parameters that the run's own do not."""
    for spec in experiment.policies:
        try:
            check_policy(experiment.game, spec)
        except ValidationError as error:
            raise InputError(
                f"this run plays version {policy_version(experiment.game, spec)} of {spec.name}, which cannot play "
                f"{spec.label}. Name a later `version`, or choose another folder with --out.",
                str(folder),
            ) from error


def _in_stored_order(experiment: Experiment, data: Mapping[str, Any]) -> Experiment:
    """The stored cells come first, under their old numbers, and the axes keep their order."""
    numbers = {cell_identity(cell["labels"]): number for number, cell in enumerate(data["cells"])}
    cells = sorted(experiment.cells, key=lambda cell: numbers.get(cell_identity(cell.labels), len(numbers)))
    same_axes = set(data["axes"]) == set(experiment.axes)
    return replace(experiment, cells=tuple(cells), axes=tuple(data["axes"]) if same_axes else experiment.axes)
