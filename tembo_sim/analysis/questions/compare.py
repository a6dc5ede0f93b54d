"""Did my change matter? Two runs, or a run's cells against a baseline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl

from tembo_sim.analysis import formatting
from tembo_sim.analysis.contrasts import paired_contrasts, unpaired_contrasts
from tembo_sim.analysis.like_cells import lacks_cells, largest_block, left_out, with_caveat
from tembo_sim.analysis.measures import Measure, columns_of, read_measure
from tembo_sim.analysis.selection import (
    CannotAnswer,
    Run,
    Sample,
    Where,
    cell_value,
    group_cells,
    is_policy_axis,
    played_cells,
    select_cells,
    whole_run,
)
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import policy_version
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.results.reader import Results
from tembo_sim.statistics.differences import ALPHA, holm, sample_to_tell
from tembo_sim.statistics.intervals import Z95

_NEGLIGIBLE = 0.0025  # of a share, or of any other mean: a smaller difference is not worth more games


@dataclass(frozen=True)
class Pairing:
    """A candidate and its baseline, with the pair of cells that they have in each context."""

    baseline: str
    candidate: str
    cells: Mapping[str, tuple[int, int]]


def compare(
    run: Run, other: Run | None = None, *, baseline: Where | None = None, measure: str | None = None
) -> pl.DataFrame:
    """`other` against `run`, cell for cell; or each cell of `run` against the one that has the `baseline` values.

    The default baseline is the first variant, or else the first level of play, or else the last axis's first value.
    A candidate has an `overall` row and, if it spans several cells, a `cell` row for each.
    """
    if other is None:
        pairings = pair_within(run.experiment, played_cells(run), baseline)
        pairings = _in_like_contexts(pairings) if lacks_cells(run) else pairings
        changed = list(baseline or _default_baseline(run.experiment, played_cells(run)))
        return with_caveat(compare_pairings(run, pairings, measure), run, changed, left_out(run, _cells_of(pairings)))
    both = side_by_side(run, other)
    _check_versions(run.experiment, other.experiment)
    pairings = pair_across(_named(run), played_cells(run), _named(other), played_cells(other), baseline)
    pairings = _in_like_contexts(pairings) if lacks_cells(run) or lacks_cells(other) else pairings
    table = compare_pairings(both, pairings, measure, paired=run.experiment.seed == other.experiment.seed)
    used, offset = _cells_of(pairings), len(run.experiment.cells)
    missing = left_out(run, {n for n in used if n < offset}) or left_out(
        other, {n - offset for n in used if n >= offset}
    )
    apart = set(run.experiment.axes).symmetric_difference(other.experiment.axes) | set(baseline or ())
    return with_caveat(table, replace(both, planned=tuple(used)), list(apart), missing)


def _cells_of(pairings: Sequence[Pairing]) -> set[int]:
    return {number for pairing in pairings for pair in pairing.cells.values() for number in pair}


def _in_like_contexts(pairings: Sequence[Pairing]) -> list[Pairing]:
    """So that the candidates' overall differences can be set beside one another."""
    kept, shared = largest_block({pairing.candidate: pairing.cells.keys() for pairing in pairings})
    return [
        replace(pairing, cells={context: pair for context, pair in pairing.cells.items() if context in shared})
        for pairing in pairings
        if pairing.candidate in kept
    ]


def _check_versions(*experiments: Experiment) -> None:
    """A bot that an upgrade has changed would pass for an effect of the change that is being tested."""
    first, second = (
        {spec.label: policy_version(each.game, spec) for cell in each.cells for spec in cell.policies}
        for each in experiments
    )
    for label, version in first.items():
        if second.get(label, version) != version:
            raise CannotAnswer(
                f"policy {label} is version {version} in one run and version {second[label]} in the other. "
                "Run one of them again with the `version` of the other; or, to compare the two versions, with its own."
            )


def _named(run: Run) -> Experiment:
    """A stored run goes by its folder's name, since several may come from one file."""
    stored = whole_run(run)
    return replace(run.experiment, name=stored.folder.resolve().name) if isinstance(stored, Results) else run.experiment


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
    later = second.games.select(columns).with_columns(pl.col("cell") + len(first.experiment.cells))
    return Sample(experiment, pl.concat([first.games.select(columns), later], how="vertical_relaxed"))


def _default_baseline(experiment: Experiment, cells: Mapping[int, Cell]) -> Where:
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
    baseline = baseline or _default_baseline(experiment, cells)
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


def _moved(row: formatting.Row) -> str:
    """The cause of loss that shifted most."""
    causes = [name for name in row if name.startswith("shift_") and name != "shift_won"]
    if row["measure"] != "won" or row["verdict"] not in ("higher", "lower") or len(causes) < 2:
        return ""
    most = max(causes, key=lambda name: abs(row[name]))
    cause, size = formatting.spoken(most.removeprefix("shift_")), formatting.gap_with_unit(abs(row[most]), True)
    return f'The loss that changes most is "{cause}", {"up" if row[most] > 0 else "down"} {size}.'


def _describe_identical(row: formatting.Row, what: str) -> str:
    sides = " and ".join(formatting.with_name(row[side]) for side in ("candidate", "baseline"))
    if row["deals"] == 1:
        return f"{sides}, {what} came out the same in the one deal."
    same = f"{sides}, {what} came out the same in all {row['deals']:,} deals"
    if row["share"]:
        return f"{same}: any difference is under {formatting.gap_with_unit(row['high'], True)}."
    return f"{same}: at most {formatting.amount(Z95**2 / (row['deals'] + Z95**2), True)} of deals could differ."


def _describe_too_close(row: formatting.Row, what: str) -> str:
    change = formatting.change(row["difference"], row["low"], row["high"], row["share"])
    found = f"{formatting.with_name(row['candidate'])}, {what} changes by {change} from {row['baseline']}"
    if row["deals"] == 1:
        return f"{found}. One deal is too few to tell."
    if row["more_games"] == 0:
        return f"{found}. That is too small to matter."
    count = row["more_games"]
    more = "more games" if count is None or count == 1 else f"about {formatting.about(count)} more games a cell"
    among = ", as one of many comparisons," if row["p_value"] < ALPHA else ""
    return f"{found}. That{among} is too close to call: {more} would tell."


def describe_difference(row: formatting.Row) -> str:
    """One row of `compare`, without its causes. It starts with a word of our own, which may be given a capital."""
    share, what = row["share"], formatting.measure_words(row["measure"], row["share"])
    if row["verdict"] == "identical":
        return _describe_identical(row, what)
    if row["verdict"] == "too close":
        return _describe_too_close(row, what)
    size, rose = formatting.gap_with_unit(abs(row["difference"]), share), row["difference"] > 0
    candidate, baseline = formatting.with_name(row["candidate"]), formatting.with_name(row["baseline"])
    what, way = ("the game", "easier" if rose else "harder") if row["measure"] == "won" else (what, row["verdict"])
    return f"{candidate}, {what} is {size} {way} than {baseline} ({formatting.size_range(row, 'difference')})."


def describe_compare(table: pl.DataFrame) -> str:
    overall = table.filter(scope="overall")
    shown = overall if len(overall) <= 3 else overall.sort(pl.col("difference").abs(), descending=True).head(2)
    rows, unpaired = shown.rows(named=True), not table["paired"].all()
    return formatting.sentences(
        *(formatting.capital(describe_difference(row)) for row in rows),
        _moved(rows[0]) if len(rows) == 1 else "",
        f"The table has {len(overall) - len(shown):,} smaller differences." if len(shown) < len(overall) else "",
        "The runs have different seeds. With the same seed, they would need fewer games." if unpaired else "",
        formatting.caveat(table),
    )
