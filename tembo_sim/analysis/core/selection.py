"""What a question is asked of: an experiment with its games, and a choice of its cells."""

import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

import polars as pl

from tembo_sim.analysis.core.options import read_items
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.spelling import match
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.reading import build_experiment, read_experiment, read_values
from tembo_sim.experiment.reading.nodes import as_plain_list
from tembo_sim.experiment.reading.outputs import spare
from tembo_sim.experiment.reading.policies import lineup_label
from tembo_sim.experiment.results.stored_game import playable

Where = Mapping[str, Any]  # by axis or setting: a value, a list of values, or text such as "1..4"


class CannotAnswer(InputError):
    """The run lacks what this question needs. The message says what to run instead."""


class Run(Protocol):
    """Stored results, or a part of them."""

    @property
    def experiment(self) -> Experiment: ...

    @property
    def games(self) -> pl.LazyFrame: ...

    def __hash__(self) -> int: ...


@dataclass(frozen=True, eq=False)
class Sample:
    """Games played in memory, or some cells of the run `source`. `planned` has the cells asked for, if not all."""

    experiment: Experiment
    games: pl.LazyFrame
    source: Run | None = None
    planned: tuple[int, ...] | None = None


Playable = Experiment | Run | Mapping[str, Any] | str | os.PathLike[str]


def as_experiment(given: Playable) -> Experiment:
    """From an experiment file, its keys as a mapping, the results of running it, or a subset of those."""
    if isinstance(given, Sample):
        given = replace(given.experiment, cells=tuple(planned_cells(given).values()))
    if not isinstance(given, Mapping | str | os.PathLike):
        experiment = given if isinstance(given, Experiment) else given.experiment
        spare([experiment.document, experiment.inputs])
        return playable(experiment)
    experiment = build_experiment(given) if isinstance(given, Mapping) else read_experiment(given)
    for notice in experiment.notices:
        warnings.warn(notice, stacklevel=3)
    return experiment


def subset(run: Run, where: Where | None) -> Run:
    """The games of the cells that match, to ask any question of."""
    if not where:
        return run
    planned = planned_cells(run)
    chosen = [number for number in select_cells(run.experiment, where) if number in planned]
    return Sample(run.experiment, run.games.filter(pl.col("cell").is_in(chosen)), whole_run(run), tuple(chosen))


def whole_run(run: Run) -> Run:
    return run.source or run if isinstance(run, Sample) else run


def narrowed(experiment: Experiment, where: Where | None) -> Experiment:
    """The experiment with only the cells that match, numbered afresh."""
    return replace(
        experiment, cells=tuple(experiment.cells[number] for number in select_cells(experiment, where or {}))
    )


def planned_cells(run: Run) -> dict[int, Cell]:
    """The cells that the run has when it is finished, by number."""
    cells = run.experiment.cells
    numbers = run.planned if isinstance(run, Sample) else None
    return {number: cells[number] for number in (range(len(cells)) if numbers is None else numbers)}


def played_cells(run: Run) -> dict[int, Cell]:
    """The cells that have games, by number."""
    numbers = run.games.select(pl.col("cell").unique()).collect(engine="streaming")["cell"].sort()
    if numbers.is_empty():
        raise CannotAnswer("there are no finished games to look at. Run the experiment first.")
    return {number: run.experiment.cells[number] for number in numbers}


def is_mixed(cell: Cell) -> bool:
    return any(policy != cell.policies[0] for policy in cell.policies)


def is_policy_axis(name: str) -> bool:
    return name == "policy" or name.startswith("policy_")


def cell_value(game: Game, cell: Cell, name: str) -> Any:
    """The cell's value on an axis, its policy, its stars, or any of its settings; None if it has no such thing."""
    if name in cell.labels:
        return cell.labels[name]
    if name == "policy":
        return lineup_label(cell.policies)
    if name in game.settings_model.model_fields:
        value = getattr(cell.setup.settings, name)
        value = cell.setup.settings.resolved()[name] if value is None else value
        return str(value) if isinstance(value, list | tuple | dict) else value
    return game.insight.stars(cell.setup) if name == "stars" else None


def check_names(experiment: Experiment, names: Iterable[str]) -> None:
    game = experiment.game
    known = dict.fromkeys([*experiment.axes, "policy", *game.settings_model.model_fields])
    known |= {"stars": None} if game.insight.rated else {}
    for name in names:
        if name not in known:
            raise InputError(f"'{name}' is no axis or setting of this experiment. {suggest(name, known)}")


def group_cells(game: Game, cells: Mapping[int, Cell], by: Sequence[str]) -> dict[tuple[Any, ...], list[int]]:
    """The cells' numbers by their values of `by`, in the order of the experiment."""
    groups: dict[tuple[Any, ...], list[int]] = {}
    for number, cell in cells.items():
        groups.setdefault(tuple(cell_value(game, cell, name) for name in by), []).append(number)
    return groups


def _plain(value: Any) -> str:
    if value is None:
        return "default"
    return f"{value:.12g}" if isinstance(value, float) else str(value).strip().casefold()


def _wanted_values(experiment: Experiment, name: str, wanted: Any, present: Iterable[Any]) -> Iterable[Any]:
    wanted = as_plain_list(wanted)
    if isinstance(wanted, list | tuple | set | range):
        return wanted
    labels = set(map(_plain, present))
    if not isinstance(wanted, str) or _plain(wanted) in labels:
        return [wanted]
    if labels.issuperset(map(_plain, wanted.split(","))):  # such as +0,+2, which are no values of the setting
        return wanted.split(",")
    if name in experiment.game.settings_model.model_fields:
        return read_values(experiment.game, name, wanted, experiment.cells[0].setup.components)
    return read_items(wanted, name)


def _check_spelling(experiment: Experiment, name: str, wanted: Iterable[Any]) -> None:
    """Refuse a name that no cell has. In a list, it would otherwise be left out silently."""
    known = {_plain(value): value for cell in experiment.cells if (value := cell_value(experiment.game, cell, name))}
    for value in wanted:
        if _plain(value) not in known:
            raise InputError(f"no cell has {name} = {value}. {suggest(value, known.values())}")


def select_cells(experiment: Experiment, where: Where) -> list[int]:
    """The numbers of the cells that match on every name. Raises InputError if there is none."""
    where = {match(name, experiment.axes) or name: wanted for name, wanted in where.items()}
    check_names(experiment, where)
    chosen = list(range(len(experiment.cells)))
    for name, wanted in where.items():
        values = {number: cell_value(experiment.game, experiment.cells[number], name) for number in chosen}
        present = list(dict.fromkeys(values.values()))
        listed = list(_wanted_values(experiment, name, wanted, present))
        if name in ("variant", "policy"):
            _check_spelling(experiment, name, listed)
        allowed = set(map(_plain, listed))
        chosen = [number for number in chosen if _plain(values[number]) in allowed]
        if not chosen:
            raise InputError(f"no cell has {name} = {wanted}. {suggest(wanted, map(str, present))}")
    return chosen


def without_policy_axes(experiment: Experiment) -> Experiment:
    """One cell for each combination of the other axes."""
    axes = tuple(axis for axis in experiment.axes if not is_policy_axis(axis))
    groups = group_cells(experiment.game, dict(enumerate(experiment.cells)), axes)
    firsts = (experiment.cells[numbers[0]] for numbers in groups.values())
    cells = tuple(replace(cell, labels={axis: cell.labels[axis] for axis in axes}) for cell in firsts)
    return replace(experiment, cells=cells, axes=axes)


def seated_among(game: Game, cell: Cell, spec: PolicySpec, rival: PolicySpec) -> Cell:
    """A team all plays `spec`. In a competitive game it has one seat, and `rival` the others."""
    others = 0 if game.cooperative else cell.setup.settings.players - 1
    return replace(cell, policies=(spec, *[rival] * others))
