"""A difficulty table for the rulebook: the least help that reaches a win rate, for each kind of game and table."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import CellPlayer, Progress, changeable, with_settings
from tembo_sim.analysis.core.like_cells import distinct_games, like_cells, with_caveat
from tembo_sim.analysis.core.measures import Measure
from tembo_sim.analysis.core.plausible import best_fit_only
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.selection import (
    CannotAnswer,
    Playable,
    Run,
    as_experiment,
    cell_value,
    check_names,
    group_cells,
    is_policy_axis,
    narrowed,
    planned_cells,
    played_cells,
    subset,
)
from tembo_sim.analysis.tuning.difficulty_text import CLEAR, NEVER, TOO_CLOSE, UNPLAYED, entry_text
from tembo_sim.analysis.tuning.targets import Goal, Targets, read_goals, target_measure
from tembo_sim.engine.contract.editing import is_cell_name
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import match
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading import read_values

Values = str | Sequence[Any] | None
Key = tuple[Any, ...]  # an entry's values of the grid's axes


def difficulty(
    source: Playable,
    targets: Targets,
    setting: str,
    values: Values = None,
    *,
    each: Sequence[str] | None = None,
    measure: str | None = None,
    jobs: int | None = None,
    progress: Progress = False,
) -> pl.DataFrame:
    """For each entry of a grid, the hardest of a setting's values at which the mean reaches its target.

    A run must have swept the setting. An experiment is played, at `values` if it does not sweep the setting itself.
    The grid has the axes `each`: by default all the others, with stars in place of what they rate.
    """
    if not isinstance(source, Experiment | Mapping | str | os.PathLike):
        setting = match(setting, source.experiment.axes) or setting
        return _frame(subset(source, _choice(source.experiment, setting, values)), targets, setting, each, measure)
    experiment = as_experiment(source)
    setting = match(setting, changeable(experiment.game, experiment.cells[0].setup)) or setting
    experiment = _swept(experiment, setting, values)
    chosen = target_measure(experiment, targets, measure)
    _entries(experiment, targets, _axes(experiment, setting, each), chosen)  # refuse a bad target before playing
    with CellPlayer(experiment, [chosen], jobs, progress) as cell_player:
        cell_player.expect(experiment.cells, experiment.games)
        run = cell_player.sample(experiment.cells, cell_player.play(experiment.cells, range(experiment.games)))
    return _frame(run, targets, setting, each, measure)


def _choice(experiment: Experiment, setting: str, values: Values) -> dict[str, Any]:
    """Which cells of a sweep have these values. One that it lacks might have been the answer, so is refused."""
    check_names(experiment, [setting])
    if setting not in experiment.axes:
        raise CannotAnswer(f"{setting} is not swept here. Sweep it, or give an experiment file and its values.")
    if values is None:
        return {}
    swept = {cell.labels[setting] for cell in experiment.cells}
    wanted = _read(experiment, setting, values) if setting in experiment.game.settings_model.model_fields else ()
    if missing := [formatting.value_words(value) for value in wanted if value not in swept]:
        raise CannotAnswer(f"the sweep of {setting} lacks {formatting.listed(missing)}. Leave them out, or extend it.")
    return {setting: values}


def _read(experiment: Experiment, setting: str, values: str | Sequence[Any]) -> list[Any]:
    if isinstance(values, str) and "+" in values:
        raise InputError(f"a grid gives {setting} itself, not a step. List its values without a sign.")
    return list(dict.fromkeys(read_values(experiment.game, setting, values, experiment.cells[0].setup.components)))


def _swept(experiment: Experiment, setting: str, values: Values) -> Experiment:
    if setting in experiment.axes or values is None:
        return narrowed(experiment, _choice(experiment, setting, values))
    check_names(experiment, [] if is_cell_name(setting) else [setting])
    cells = []
    for value in _read(experiment, setting, values):
        for cell in experiment.cells:
            labels = {**cell.labels, setting: value}
            if (changed := with_settings(experiment.game, cell, {setting: value})) is None:
                raise InputError(f"{formatting.labels_words(labels)} cannot be played. Leave out that value.")
            cells.append(replace(changed, labels=labels))
    return replace(experiment, cells=tuple(cells), axes=(*experiment.axes, setting))


def _axes(experiment: Experiment, setting: str, each: Sequence[str] | None) -> list[str]:
    """Policies and variants are always kept apart, as nobody plays a blend of them. Stars come last."""
    if each:
        chosen = [each] if isinstance(each, str) else list(each)
        if setting in chosen:
            raise InputError(f"{setting} is what the grid gives, so it cannot be one of its axes too.")
    else:
        rated = experiment.game.insight.rated
        chosen = [axis for axis in experiment.axes if axis != rated]
        chosen += ["stars"] if rated in experiment.axes and rated != setting else []
    apart = [axis for axis in experiment.axes if axis == "variant" or is_policy_axis(axis)]
    return [axis for axis in dict.fromkeys(["policy", *apart, *chosen]) if axis != setting]


def _entries(experiment: Experiment, targets: Targets, axes: Sequence[str], measure: Measure) -> dict[Key, Goal]:
    goals = read_goals(experiment, targets, axes, measure, None, None)
    entries = {
        tuple(cell_value(experiment.game, experiment.cells[goal.cells[0]], axis) for axis in axes): goal
        for goal in goals
    }
    if len(entries) < len(goals):
        raise InputError("an entry of the grid has two targets. Choose a target's cells by the grid's own axes.")
    return entries


def _hardest_first(run: Run, setting: str, measure: Measure) -> tuple[list[Any], str | None]:
    """The setting's values and, for a number, whether `more` or `less` of it is easier, over all the entries."""
    run = like_cells(run, [setting])
    groups = group_cells(run.experiment.game, played_cells(run), [setting])
    found = group_means(distinct_games(run), groups.values(), [measure])
    if found.is_empty():
        raise measure.never_measured()
    keys = list(groups)
    means = {keys[group][0]: measure.sign * mean for group, mean in found.select("group", "mean").rows()}
    values = [value for (value,) in group_cells(run.experiment.game, planned_cells(run), [setting])]
    if len(values) < 2:
        raise InputError(f"a grid chooses among several values of {setting}. Give at least two.")
    if not all(type(value) in (int, float) for value in values):
        return sorted(values, key=lambda value: means.get(value, math.inf)), None
    falls = means[max(means)] < means[min(means)]
    return sorted(values, reverse=falls), "less" if falls else "more"


def _answer(steps: Sequence[formatting.Row], target: float, sign: int) -> dict[str, Any]:
    """The hardest value that reaches the target. `possible` and `safe` judge by the ends of the intervals."""
    found, possible, safe = (
        next((step for step in steps if sign * step[name] >= sign * target), None)
        for name in ("mean", *("high", "low")[::sign])
    )
    shown = found or max(steps, key=lambda step: sign * step["mean"])
    named = {"value": found, "possible": possible, "safe": safe}
    return {
        "status": NEVER if possible is None else CLEAR if possible is safe else TOO_CLOSE,
        **{name: step and step["value"] for name, step in named.items()},
        **{name: shown[name] for name in ("games", "mean", "low", "high")},
    }


def _means(run: Run, entries: Mapping[Key, Goal], setting: str, measure: Measure) -> dict[Key, dict[Any, Any]]:
    """Each entry's mean at each value. A value is left out if some of the entry's cells have not played it."""
    planned, played = planned_cells(run), played_cells(run)
    means: dict[Key, dict[Any, Any]] = {}
    groups = []
    for key, goal in entries.items():
        cells = {number: planned[number] for number in goal.cells if number in planned}
        for (value,), numbers in group_cells(run.experiment.game, cells, [setting]).items():
            means[key] = {}
            if all(number in played for number in numbers):
                groups.append((key, value, numbers))
    if not groups:
        raise CannotAnswer("no entry of the grid has both a target and all its games. Finish the run, or widen it.")
    for row in group_means(distinct_games(run), [numbers for *_, numbers in groups], [measure]).rows(named=True):
        key, value, _ = groups[row["group"]]
        means[key][value] = row | {"value": value}
    return means


def _frame(run: Run, targets: Targets, setting: str, each: Sequence[str] | None, measure: str | None) -> pl.DataFrame:
    experiment = run.experiment
    chosen, axes = target_measure(experiment, targets, measure), _axes(experiment, setting, each)
    values, easier = _hardest_first(run, setting, chosen)
    entries = _entries(experiment, targets, axes, chosen)
    means, rows = _means(run, entries, setting, chosen), []
    for key, steps in means.items():
        goal, finished = entries[key], len(steps) == len(values)
        answer = (
            _answer([steps[value] for value in values], goal.target, chosen.sign) if finished else {"status": UNPLAYED}
        )
        policies = experiment.cells[goal.cells[0]].policies
        assumed = any(spec.name in experiment.game.kinds_of_table for spec in policies)
        rows.append(
            answer | {"setting": setting, "entry": entry_text(answer), "target": goal.target, "assumed": assumed}
        )
    schema: dict[str, Any] = dict.fromkeys(("setting", "entry", "status"), pl.String)
    schema |= dict.fromkeys(("value", "possible", "safe"), pl.Series(values, strict=False).dtype) | {"games": pl.Int64}
    schema |= dict.fromkeys(("target", "mean", "low", "high"), pl.Float64) | {"assumed": pl.Boolean}
    names = [pl.Series(axis, [key[index] for key in means], strict=False) for index, axis in enumerate(axes)]
    table = chosen.labelled(pl.DataFrame(rows, schema).select(*names, pl.all(), easier=pl.lit(easier, pl.String)))
    return best_fit_only(with_caveat(table, run, [*axes, setting]), list(planned_cells(run).values()))
