"""Which cell is the baseline of which, and the difference within each such pair."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.contrasts import paired_contrasts, unpaired_contrasts
from tembo_sim.analysis.core.measures import PACED, Measure, columns_of, read_measure
from tembo_sim.analysis.core.selection import (
    CannotAnswer,
    Run,
    Sample,
    Where,
    cell_value,
    group_cells,
    is_policy_axis,
    select_cells,
)
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.statistics.differences import ALPHA, holm, sample_to_tell
from tembo_sim.statistics.intervals import Z95

_NEGLIGIBLE = 0.0025  # of a share, or of any other mean: a smaller difference is not worth more games


@dataclass(frozen=True)
class Pairing:
    """A candidate and its baseline, with the pair of cells that they have in each context."""

    baseline: str
    candidate: str
    cells: Mapping[str, tuple[int, int]]


def cells_of(pairings: Sequence[Pairing]) -> set[int]:
    return {number for pairing in pairings for pair in pairing.cells.values() for number in pair}


def with_own_cells(experiment: Experiment, pairings: Sequence[Pairing]) -> tuple[Experiment, list[Pairing]]:
    """The experiment with only the cells that are paired, and the pairings with their new numbers."""
    place = {number: index for index, number in enumerate(sorted(cells_of(pairings)))}
    renumbered = [replace(p, cells={c: (place[a], place[b]) for c, (a, b) in p.cells.items()}) for p in pairings]
    return replace(experiment, cells=tuple(experiment.cells[number] for number in place)), renumbered


def joined(first: Experiment, second: Experiment) -> Experiment:
    """One experiment with the second's cells after the first's."""
    if first.game.name != second.game.name:
        raise InputError(
            f"these are different games, {first.game.name} and {second.game.name}: compare like with like."
        )
    return replace(first, cells=first.cells + second.cells)


def side_by_side(first: Run, second: Run) -> Sample:
    experiment = joined(first.experiment, second.experiment)
    shared = set(first.games.collect_schema()) & set(second.games.collect_schema())
    columns = [name for name in ("cell", "deal", "play", "players", *columns_of(experiment)) if name in shared]
    columns += sorted(name for name in shared if name.startswith(PACED))
    later = second.games.select(columns).with_columns(pl.col("cell") + len(first.experiment.cells))
    return Sample(experiment, pl.concat([first.games.select(columns), later], how="vertical_relaxed"))


def default_baseline(experiment: Experiment, cells: Mapping[int, Cell]) -> Where:
    varied = [axis for axis in experiment.axes if len(group_cells(experiment.game, cells, [axis])) > 1]
    if not varied:
        raise CannotAnswer("there is only one cell, so nothing to compare. Add `variants:`, or name a second run.")
    preferred = ("variant", "policy", *filter(is_policy_axis, varied))
    axis = next((axis for axis in preferred if axis in varied), varied[-1])
    return {axis: [next(iter(cells.values())).labels[axis]]}


def _pairings(
    baselines: Mapping[tuple[Any, ...], Sequence[int]],
    shared: Sequence[str],
    candidates: Sequence[tuple[str, tuple[Any, ...], int]],
    name: str,
) -> list[Pairing]:
    """Join each candidate cell, given by its name, context and number, to the one baseline cell of its context."""
    if any(len(numbers) > 1 for numbers in baselines.values()):
        raise InputError(
            "several cells could be the baseline. Choose one value of each axis with --baseline AXIS=VALUE."
        )
    found: dict[str, dict[str, tuple[int, int]]] = {}
    for candidate, context, number in candidates:
        if context in baselines:
            found.setdefault(candidate, {})[formatting.naming(shared, context)] = baselines[context][0], number
    if not found:
        raise CannotAnswer("no cell has a baseline with the same settings otherwise, so there is nothing to compare.")
    return [Pairing(name, candidate, cells) for candidate, cells in found.items()]


def pair_within(experiment: Experiment, cells: Mapping[int, Cell], baseline: Where | None) -> list[Pairing]:
    baseline = baseline or default_baseline(experiment, cells)
    chosen = set(select_cells(experiment, baseline))
    changed, game = list(baseline), experiment.game
    shared = [axis for axis in experiment.axes if axis not in baseline]

    def values(cell: Cell, names: Sequence[str]) -> tuple[Any, ...]:
        return tuple(cell_value(game, cell, name) for name in names)

    baselines = group_cells(game, {number: cell for number, cell in cells.items() if number in chosen}, shared)
    candidates = [
        (formatting.naming(changed, values(cell, changed)), values(cell, shared), number)
        for number, cell in cells.items()
        if number not in chosen
    ]
    return _pairings(
        baselines, shared, candidates, formatting.naming(changed, values(experiment.cells[min(chosen)], changed))
    )


def pair_across(
    first: Experiment,
    first_cells: Mapping[int, Cell],
    second: Experiment,
    second_cells: Mapping[int, Cell],
    baseline: Where | None,
) -> list[Pairing]:
    """Match cells on the first experiment's axes. The second's are numbered as in `joined`."""
    chosen, game = set(select_cells(first, baseline or {})), first.game
    shared = [axis for axis in first.axes if axis not in (baseline or {})]
    shared = [axis for axis in shared if axis in second.axes or axis in game.settings_model.model_fields]
    own = [axis for axis in second.axes if axis not in shared]
    names = ("A", "B") if first.name == second.name else (first.name, second.name)
    baselines = group_cells(game, {number: cell for number, cell in first_cells.items() if number in chosen}, shared)
    candidates = [
        (
            f"{names[1]} ({formatting.naming(own, [cell.labels[axis] for axis in own])})" if own else names[1],
            tuple(cell_value(game, cell, axis) for axis in shared),
            number + len(first.cells),
        )
        for number, cell in second_cells.items()
    ]
    return _pairings(baselines, shared, candidates, names[0])


def compare_pairings(
    run: Run, pairings: Sequence[Pairing], measure: str | None = None, paired: bool = True
) -> pl.DataFrame:
    """Holm's correction is made among the overall rows, and again among the cells' rows."""
    chosen = read_measure(run.experiment, measure)
    overall = [(p, next(iter(p.cells)) if len(p.cells) == 1 else "all", list(p.cells.values())) for p in pairings]
    by_cell = [(p, context, [pair]) for p in pairings if len(p.cells) > 1 for context, pair in p.cells.items()]
    shifts = {f"shift_{outcome.name}": pl.col("outcome") == outcome.name for outcome in run.experiment.game.outcomes}
    tables = []
    for scope, rows in (("overall", overall), ("cell", by_cell)):
        if not rows:
            continue
        names = pl.DataFrame(
            [(scope, pairing.baseline, pairing.candidate, context) for pairing, context, _ in rows],
            schema=["scope", "baseline", "candidate", "context"],
            orient="row",
        )
        found = (paired_contrasts if paired else unpaired_contrasts)(run, [r[2] for r in rows], chosen, shifts)
        tables.append(names[found["contrast"]].hstack(_judged(found, chosen, list(shifts))))
    table = chosen.labelled(pl.concat(tables))
    if table.is_empty():
        if not run.games.select(chosen.value.count()).collect(engine="streaming").item():
            raise chosen.never_measured()
        raise CannotAnswer(f"the two sides have no deal in common with a value for {chosen.name}.")
    return table


def _judged(found: pl.DataFrame, measure: Measure, shifts: Sequence[str]) -> pl.DataFrame:
    adjusted = holm(found["p_value"].to_numpy())
    value, deals, identical = (found[name].to_numpy() for name in ("difference", "deals", "identical"))
    clear = adjusted < ALPHA
    negligible = _NEGLIGIBLE * (1 if measure.share else np.abs(found["baseline_mean"].to_numpy()))
    error = (found["high"] - found["low"]).to_numpy() / (2 * Z95)
    needed = sample_to_tell(np.maximum(np.abs(value), negligible), error, deals, max(len(found), 1))
    more = pl.Series(np.ceil(np.maximum(needed - deals, 0))).cast(pl.Int64, strict=False)
    return found.select(
        *("paired", "deals", "baseline_mean", "candidate_mean", "difference", "low", "high", "p_value"),
        pl.Series("p_adjusted", adjusted),
        pl.Series("verdict", np.select([identical, ~clear, value > 0], ["identical", "too close", "higher"], "lower")),
        pl.when(pl.Series(~clear & ~identical)).then(more).alias("more_games"),
        *shifts,
    )
