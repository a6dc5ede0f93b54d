"""Fit an experiment to the stored run that it carries on: that run's policy versions, labels and cell numbers."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import check_policy, policy_fingerprint, policy_version
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.serialisation import with_stored_versions
from tembo_sim.experiment.reading.policies import lineup_label
from tembo_sim.experiment.storage.manifest import Manifest
from tembo_sim.experiment.storage.resume_check import cell_identity, seated_policies


def as_stored(experiment: Experiment, stored: Manifest, folder: Path) -> Experiment:
    data = stored["experiment"]
    experiment = replace(experiment, game=with_stored_versions(experiment.game, data))
    experiment = _with_stored_labels(experiment, data)
    _check_policies(experiment, folder)
    return _in_stored_order(experiment, data)


def _named_versions(policies: Iterable[tuple[str, Mapping[str, Any]]]) -> dict[str, set[int | None]]:
    """By a policy's name, the values of its `version`; None where that is left out."""
    versions = defaultdict(set)
    for name, parameters in policies:
        versions[name].add(parameters.get("version"))
    return versions


def _as_labelled(game: Game, spec: PolicySpec, then: set[int | None], now: set[int | None]) -> PolicySpec:
    """The policy with its version named or not, as the run has it, if that is the only difference."""
    if policy_version(game, spec) is None:
        return spec
    if now == {None} and len(then) == 1 and None not in then:
        return replace(spec, parameters={**spec.parameters, "version": min(filter(None, then))})
    if None in then - now and spec.parameters["version"] not in then:
        unnamed = replace(spec, parameters={key: value for key, value in spec.parameters.items() if key != "version"})
        same_version = policy_version(game, unnamed) == policy_version(game, spec)
        if same_version and policy_fingerprint(game, unnamed) == policy_fingerprint(game, spec):
            return unnamed
    return spec


def _with_stored_labels(experiment: Experiment, data: Mapping[str, Any]) -> Experiment:
    """Writing out the version that a run plays, or no longer writing it, is no change: the labels stay."""
    specs = experiment.policies
    then = _named_versions((item["name"], item["parameters"]) for item in seated_policies(data))
    now = _named_versions((spec.name, spec.parameters) for spec in specs)
    if then == now or "policy_version" in experiment.axes:
        return experiment
    renamed = {spec.label: _as_labelled(experiment.game, spec, then[spec.name], now[spec.name]) for spec in specs}

    def relabelled(cell: Cell) -> Cell:
        policies = tuple(renamed[spec.label] for spec in cell.policies)
        if policies == cell.policies or "policy" not in cell.labels:
            return replace(cell, policies=policies)
        # The axis's label leaves out the parameters that are swept on axes of their own.
        named = tuple(
            replace(spec, parameters={k: v for k, v in spec.parameters.items() if f"policy_{k}" not in cell.labels})
            for spec in policies
        )
        return replace(cell, policies=policies, labels={**cell.labels, "policy": lineup_label(named)})

    return replace(experiment, cells=tuple(map(relabelled, experiment.cells)))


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
