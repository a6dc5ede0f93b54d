"""Keep an answer to what a run can support, and say what that leaves out.

An unfinished run lacks some cells, so two means may cover different settings. A question first narrows the run with
`like_cells`, and then hands its table to `with_caveat`. Its finding ends with `formatting.caveat`.
"""

from collections.abc import Collection, Hashable, Mapping, Sequence, Set
from typing import Any

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.selection import (
    Run,
    Sample,
    group_cells,
    is_policy_axis,
    planned_cells,
    played_cells,
    whole_run,
)
from tembo_sim.experiment.plan.model import Cell
from tembo_sim.experiment.results.reader import Results
from tembo_sim.experiment.results.repeats import ONE_GAME_ADVICE, repeated_cells, without_repeats


def lacks_cells(run: Run) -> bool:
    stored = whole_run(run)
    if isinstance(stored, Results) and not stored.partial:
        return False
    return len(played_cells(run)) < len(planned_cells(run))


def largest_block(contexts: Mapping[Any, Set[Hashable]]) -> tuple[list[Any], Set[Hashable]]:
    """Some of the keys, with the contexts that they all have: two keys if possible, and then the most cells.

    The least complete keys go first, since one that was barely begun would otherwise cut down all the others.
    """
    keys: list[Any] = []
    blocks: list[tuple[list[Any], Set[Hashable]]] = []
    for key in sorted(contexts, key=lambda key: -len(contexts[key])):
        if shared := (contexts[key] & blocks[-1][1] if blocks else contexts[key]):
            keys = [*keys, key]
            blocks.append((keys, shared))
    return max(reversed(blocks), key=lambda block: (len(block[0]) > 1, len(block[0]) * len(block[1])))


def like_cells(run: Run, by: Sequence[str]) -> Run:
    """The run without the cells that would make the values of `by` cover different settings of the other axes."""
    if not by or not lacks_cells(run):
        return run
    experiment, cells, planned = run.experiment, played_cells(run), planned_cells(run)
    groups = group_cells(experiment.game, planned, by).values()
    # An axis that `by` decides, as the stars do the journeys, differs between the groups by design.
    crossed = [
        axis
        for axis in experiment.axes
        if len({frozenset(planned[number].labels[axis] for number in group) for group in groups}) == 1
    ]
    context = {number: tuple(cell.labels[axis] for axis in crossed) for number, cell in cells.items()}
    compared = group_cells(experiment.game, cells, [axis for axis in experiment.axes if axis not in crossed])
    keys, shared = largest_block({key: {context[number] for number in numbers} for key, numbers in compared.items()})
    kept = [number for key in keys for number in compared[key] if context[number] in shared]
    return Sample(experiment, run.games.filter(pl.col("cell").is_in(kept)), whole_run(run), tuple(planned))


def distinct_games(run: Run) -> pl.LazyFrame:
    """The games to take means of. One that a pinned cell played over and over counts once."""
    return without_repeats(run.games, repeated_cells(run.games, run.experiment))


def left_out(run: Run, used: Collection[int] | None = None, answer: str = "this") -> str:
    """A sentence on the cells of an unfinished run that are not `used`, by whole values of an axis where it can."""
    if not lacks_cells(run):
        return ""
    planned, used = planned_cells(run), played_cells(run) if used is None else used
    present = {label for number in used for label in planned[number].labels.items()}
    unused = [cell.labels for number, cell in planned.items() if number not in used]
    values = dict.fromkeys(label for labels in unused for label in labels.items() if label not in present)
    names = [formatting.naming([axis], [value]) for axis, value in values]
    names += [f"({formatting.labels_words(labels)})" for labels in unused if present.issuperset(labels.items())]
    counts = f"{len(used):,} of its {len(planned):,} cells"
    return f"The run is unfinished, so {answer} uses {counts}, and leaves out {formatting.listed(names, 4)}."


def _one_game(run: Run) -> str:
    repeated = repeated_cells(run.games, run.experiment)
    if not repeated:
        return ""
    names = (formatting.labels_words(run.experiment.cells[number].labels) for number in repeated)
    where = "" if len(repeated) == len(played_cells(run)) else f" of {formatting.listed(names, 4)}"
    return f"The pinned deal{where} is played alike every time, so it counts as one game. {ONE_GAME_ADVICE}"


def _rivals(cells: Collection[Cell], apart: Sequence[str]) -> str:
    """Nobody will play a blend of two variants, or with a blend of two bots."""
    blended = []
    for noun, is_kind in (("variant", "variant".__eq__), ("bot", is_policy_axis)):
        kinds = {tuple(v for axis, v in cell.labels.items() if is_kind(axis) and axis not in apart) for cell in cells}
        blended += [formatting.counted(len(kinds), noun)] if len(kinds) > 1 else []
    return f"This is an average over {formatting.listed(blended)}." if blended else ""


def without_infinities(table: pl.DataFrame) -> pl.DataFrame:
    """Replace the infinite ends of intervals by nulls. A mean of one deal has such ends."""
    ends = pl.selectors.float() & pl.selectors.ends_with("low", "high")
    return table.with_columns(ends.replace([float("-inf"), float("inf")], None))


def with_caveat(
    table: pl.DataFrame, run: Run, apart: Sequence[str] = (), missing: str | None = None, own: str = ""
) -> pl.DataFrame:
    """The finished table of a question, with a `caveat` column if there is any.

    `apart` has the axes that the table does not average over. `missing` replaces the sentence of `left_out`.
    `own` is the question's own sentence.
    """
    table = without_infinities(table)
    missing = left_out(run) if missing is None else missing
    cells = played_cells(run) if missing else planned_cells(run)
    caveat = formatting.sentences(_rivals(cells.values(), apart), missing, _one_game(run), own)
    return table.with_columns(caveat=pl.lit(caveat)) if caveat else table
