"""Cross the axes into cells. Each value is read once, and each distinct set-up and line-up is checked once."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any

from tembo_sim.engine.contract.editing import cells_section
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.match import Pin
from tembo_sim.engine.core.errors import InputError, SetupError
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.lineup import has_own_version
from tembo_sim.experiment.plan.model import AxisValue, Cell
from tembo_sim.experiment.reading.layers import Edits, Variant
from tembo_sim.experiment.reading.nodes import Node
from tembo_sim.experiment.reading.pins import read_pin
from tembo_sim.experiment.reading.policies import Policies, configured, lineup_label
from tembo_sim.experiment.reading.settings import Change, make_setup, read_change
from tembo_sim.experiment.reading.sweeps import Axis, check_cell_count, parameter_name

_SIGNS = {"add": "+", "subtract": "-", "multiply": "x"}


@dataclass(frozen=True)
class Grid:
    """What all the cells share, and the axes on which they differ."""

    game: Game
    root: Node
    seed: int
    edits: Edits
    policies: Policies
    axes: Sequence[Axis]


def _label_text(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {_label_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_label_text, value)) + "]"
    return f"{value:.12g}" if isinstance(value, float) else str(value.value if isinstance(value, Enum) else value)


def _labels(axis: Axis, values: Sequence[Any]) -> list[AxisValue]:
    """An axis becomes a column, so its values must differ and be of one type."""
    kinds = {type(value) for value in values if value is not None}
    if kinds == {int, float}:
        values = [None if value is None else float(value) for value in values]
    elif len(kinds) > 1 or not kinds <= {bool, int, float, str}:
        values = [None if value is None else _label_text(value) for value in values]
    seen = set()
    for value in values:
        if value in seen:
            raise axis.node.error(f"the sweep of {axis.column} has {value} twice. Keep one.")
        seen.add(value)
    return list(values)


def _change_label(change: Change) -> Any:
    if change.operation is None:
        return change.value
    return f"{_SIGNS[change.operation]}{_label_text(change.value)}".replace("+-", "-").replace("--", "+")


def _with_cell(game: Game, components: Any, axis: Axis, place: int) -> Any:
    try:
        return game.editor.edited(components, cells_section({axis.name: axis.labels[place]}))
    except SetupError as error:
        raise axis.values[place].error(error.problem) from None


class _Branch:
    """The cells of one variant. A `place` has a cell's index on each axis."""

    def __init__(self, grid: Grid, variant: Variant, variants: Sequence[Variant]) -> None:
        self._grid = grid
        self._variant = variant
        game = grid.game
        self._pin = read_pin(game, variant.pin or grid.root.value.get("pin"))
        self._components = variant.edits.components
        if self._pin:
            in_use = [grid.edits.components, *(each.edits.components for each in variants)]
            self._components = self._pin.components(game, self._components, in_use)
        choices = game.editor.choices(self._components)

        def changes(nodes: Sequence[tuple[str, Node]]) -> list[Change]:
            return [read_change(game, name, node, choices) for name, node in nodes]

        self._before = changes([*(self._pin.settings if self._pin else ()), *grid.edits.settings])
        self._after = changes(variant.edits.settings)
        self._swept = {
            index: changes([(axis.name, node) for node in axis.values])
            for index, axis in enumerate(grid.axes)
            if axis.kind == "setting"
        }
        self._cells = {index: axis for index, axis in enumerate(grid.axes) if axis.kind == "cell"}
        self._policy_axes = [index for index, axis in enumerate(grid.axes) if axis.kind in ("policy", "parameter")]
        self._setups: dict[tuple[int, ...], tuple[Setup, Pin | None]] = {}
        self._lineups: dict[tuple[int, ...], Policies] = {}
        self._check_against_sweep()

    def _check_against_sweep(self) -> None:
        numbers = self._grid.game.editor.numbers
        for name in (axis.name for axis in self._cells.values()):
            if numbers(self._variant.edits.components).get(name) != numbers(self._grid.edits.components)[name]:
                raise self._variant.node.error(f"{name} is swept, so variant '{self._variant.name}' cannot change it.")
        swept = {self._grid.axes[index].name for index in self._swept}
        for change in self._after:
            if change.name in swept and not change.operation:
                raise change.node.error(f"{change.name} is swept, so a variant can only shift it, as in {{add: 1}}.")
            if change.name in swept:
                change.node.notice(
                    f"{change.name} is swept too, so the cells of '{self._variant.name}' are labelled by its value "
                    "before this change."
                )

    def setting_labels(self, index: int) -> list[Any]:
        return [_change_label(change) for change in self._swept[index]]

    def cell(self, place: Sequence[int], labels: Mapping[str, AxisValue]) -> Cell:
        setup_key = tuple(place[index] for index in (*self._swept, *self._cells))
        if setup_key not in self._setups:
            self._setups[setup_key] = self._setup(place, labels)
        setup, pin = self._setups[setup_key]
        lineup_key = tuple(place[index] for index in self._policy_axes)
        if lineup_key not in self._lineups:
            self._lineups[lineup_key] = self._lineup(place)
        self._check_seats(self._lineups[lineup_key], setup.settings.players)
        return Cell(setup, self._lineups[lineup_key], labels, pin)

    def _setup(self, place: Sequence[int], labels: Mapping[str, AxisValue]) -> tuple[Setup, Pin | None]:
        grid, edits = self._grid, self._variant.edits
        changes = [*self._before, *(values[place[index]] for index, values in self._swept.items()), *self._after]
        try:
            components, section = self._components, edits.last_section or self._variant.node
            for index, axis in self._cells.items():
                components, section = _with_cell(grid.game, components, axis, place[index]), axis.node
            setup = make_setup(grid.game, components, changes, section)
            return setup, self._pin.pin(grid.game, setup, grid.seed) if self._pin else None
        except InputError as error:
            if not labels:
                raise
            cell = ", ".join(f"{name}={value}" for name, value in labels.items())
            raise InputError(f"{error.problem.rstrip('.')} (in the cell {cell}).", error.file, error.line) from error

    def _lineup(self, place: Sequence[int]) -> Policies:
        chosen = [(self._grid.axes[index], self._grid.axes[index].values[place[index]]) for index in self._policy_axes]
        policies = self._variant.policies or self._grid.policies
        policies = next((value for axis, value in chosen if axis.kind == "policy"), policies)
        for axis, node in chosen:
            if axis.kind == "parameter":
                policies = self._with_parameter(policies, axis, node)
        return policies

    def _with_parameter(self, policies: Policies, axis: Axis, node: Node) -> Policies:
        game = self._grid.game
        takes = [parameter_name(game, spec, axis.column) is not None for spec in policies]
        if axis.name == "version" and any(own := [has_own_version(game, spec) for spec in policies]):
            takes = own
        if not any(takes):
            raise axis.node.error(
                f"policy {lineup_label(policies)} has no parameter '{axis.name}'. To vary it for one policy only, "
                f"list its values beside that policy's name in the sweep."
            )
        return tuple(
            configured(game, spec, {axis.name: node}, node) if taken else spec
            for spec, taken in zip(policies, takes, strict=True)
        )

    def _check_seats(self, policies: Policies, seats: int) -> None:
        if len(policies) not in (1, seats):
            swept = (axis.node for axis in self._grid.axes if axis.kind == "policy")
            node = self._variant.policy_node or next(swept, self._grid.root.at(["policy"]))
            raise node.error(
                f"a list of policies has one for each seat, but this has {len(policies)} for {seats} players. "
                "Change `players` or the list; to compare policies, list them under `sweep`."
            )


def _axis_labels(grid: Grid, index: int, branch: _Branch) -> list[AxisValue]:
    axis = grid.axes[index]
    if axis.kind == "setting":
        return _labels(axis, branch.setting_labels(index))
    if axis.kind == "policy":
        return _labels(axis, [lineup_label(policies) for policies in axis.values])
    if axis.kind == "variant":
        return [variant.name for variant in axis.values]
    return _labels(axis, axis.labels)


def make_cells(grid: Grid) -> tuple[Cell, ...]:
    """Every combination, with the last axis changing fastest."""
    if grid.axes:
        check_cell_count(math.prod(len(axis.values) for axis in grid.axes), grid.axes[-1].node)
    variant_index = next((index for index, axis in enumerate(grid.axes) if axis.kind == "variant"), None)
    unchanged = Variant("", grid.root, Edits(grid.edits.components, last_section=grid.edits.last_section))
    variants = [unchanged] if variant_index is None else grid.axes[variant_index].values
    branches = [_Branch(grid, variant, [variant] if variant.pin else variants) for variant in variants]
    columns = [(axis.column, _axis_labels(grid, index, branches[0])) for index, axis in enumerate(grid.axes)]
    cells = []
    for place in itertools.product(*(range(len(axis.values)) for axis in grid.axes)):
        labels = {column: values[at] for (column, values), at in zip(columns, place, strict=True)}
        cells.append(branches[0 if variant_index is None else place[variant_index]].cell(place, labels))
    return tuple(cells)
