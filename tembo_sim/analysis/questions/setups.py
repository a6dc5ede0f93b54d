"""The best and worst set-ups that a cell deals: screened, then confirmed on fresh shuffles."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.cell_player import CellPlayer, Progress, with_settings
from tembo_sim.analysis.core.like_cells import (
    without_infinities,
)
from tembo_sim.analysis.core.measures import read_measure
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.selection import CannotAnswer, Playable, as_experiment
from tembo_sim.engine.contract.match import Match, Pin
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import EVERY_SEAT
from tembo_sim.experiment.plan.model import Cell, Experiment

CANDIDATES = 96
NAMED = 2
_FEWEST_DEALS = 8


@dataclass(frozen=True)
class _Candidate:
    name: str
    deal: int | None
    cell: Cell


def _candidates(experiment: Experiment, cell: Cell, count: int) -> list[_Candidate]:
    """The set-ups of the first deals, each fixed while the shuffle varies."""
    game, match = experiment.game, Match(experiment.game, cell.setup, cell.pin)
    found: dict[object, _Candidate] = {}
    if cell.pin is None:
        for deal in range(count):
            first = match.deal(experiment.seed, deal)
            if layout := game.insight.layout(first):
                found.setdefault(layout[0], _Candidate(layout[0], deal, with_settings(game, cell, layout[1]) or cell))
            else:
                pin = Pin({"deal": game.notation.deal_summary(first), "moves": []}, reshuffle=True)
                seen = first.observe(EVERY_SEAT).state.tobytes()
                found.setdefault(seen, _Candidate(f"the opening of deal {deal}", deal, replace(cell, pin=pin)))
    return list(found.values())


def _means(
    cell_player: CellPlayer, candidates: Sequence[_Candidate], deals: range, measure: str | None
) -> pl.DataFrame:
    cells = [candidate.cell for candidate in candidates]
    sample = cell_player.sample(cells, cell_player.play(cells, deals))
    return group_means(sample.games, [[n] for n in range(len(cells))], [read_measure(sample.experiment, measure)])


def _screen(
    cell_player: CellPlayer, candidates: list[_Candidate], named: int, measure: str | None
) -> tuple[list[_Candidate], int]:
    """Successive halving from the middle out. Returns both ends, best first, and the first deal not yet used."""
    start, sign = 0, read_measure(cell_player.experiment, measure).sign
    totals = np.zeros(len(candidates))
    while True:
        deals = range(start, start + max(_FEWEST_DEALS, 2 * cell_player.experiment.games // max(len(candidates), 8)))
        means = _means(cell_player, candidates, deals, measure)
        totals[means["group"].to_numpy()] += means["mean"].to_numpy() * len(deals)
        start = deals.stop
        order, end = np.argsort(-sign * totals, kind="stable"), max(named, len(candidates) // 4)
        kept = [*order[:end], *order[-end:]]
        candidates, totals = [candidates[index] for index in kept], totals[kept]
        if end == named:
            return candidates, start


def _extremes(cell_player: CellPlayer, cell: Cell, count: int, named: int, measure: str | None) -> pl.DataFrame | None:
    candidates = _candidates(cell_player.experiment, cell, count)
    named = min(named, len(candidates) // 2)
    if named == 0:
        return None
    ends, start = _screen(cell_player, candidates, named, measure)
    finalists = [*ends[:named], _Candidate("dealt at random", None, cell), *ends[named:]]
    means = _means(cell_player, finalists, range(start, start + cell_player.experiment.games), measure)
    names = {
        "context": [formatting.labels_words(cell.labels)] * len(finalists),
        "kind": [*["best"] * named, "typical", *["worst"] * named],
        "setup": [candidate.name for candidate in finalists],
        "deal": [candidate.deal for candidate in finalists],
        "screened": [len(candidates)] * len(finalists),
    }
    return pl.DataFrame(names)[means["group"]].hstack(means.select("games", "mean", "low", "high", "measure", "share"))


def setups(
    experiment: Playable,
    *,
    candidates: int = CANDIDATES,
    named: int = NAMED,
    measure: str | None = None,
    jobs: int | None = None,
    progress: Progress = False,
) -> pl.DataFrame:
    """For each cell, the `named` best and worst among the set-ups of its first deals, and a typical one.

    The figures come from shuffles that had no part in the choice, so they are not flattered by it.
    """
    experiment = as_experiment(experiment)
    if candidates < 2 or named < 1:
        raise InputError("it takes at least two candidates, and one to name at each end.")
    chosen = read_measure(experiment, measure)
    with CellPlayer(experiment, [chosen], jobs, progress) as cell_player:
        tables = [_extremes(cell_player, cell, candidates, named, measure) for cell in experiment.cells]
    found = [table for table in tables if table is not None and not table.is_empty()]
    if not found and any(table is not None for table in tables):
        raise chosen.never_measured()
    if not found:
        raise CannotAnswer("every deal has the same visible set-up, so none is better than another.")
    return without_infinities(pl.concat(found))


def _describe_cell(table: pl.DataFrame) -> str:
    rows = table.rows(named=True)
    best, worst = rows[0], rows[-1]
    what = formatting.measure_words(best["measure"], best["share"])
    where = f" at {best['context']}" if best["context"] else ""
    return formatting.sentences(
        f"Of {best['screened']} set-ups{where}, the best was {best['setup']} and the worst {worst['setup']}.",
        f"On fresh shuffles {what} is {formatting.level(best)} against {formatting.level(worst)}.",
        "That does not confirm a difference." if formatting.overlap(best, worst) else "",
    )


def describe_setups(table: pl.DataFrame) -> str:
    return formatting.first_of(
        list(map(_describe_cell, table.partition_by("context", maintain_order=True))), 1, "more cell"
    )
