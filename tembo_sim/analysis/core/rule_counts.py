"""How often each rule that an experiment adds to its game has fired."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from tembo_sim.analysis.core.formatting import counted, listed
from tembo_sim.analysis.core.selection import Run
from tembo_sim.engine.contract.base_game import AddedRule
from tembo_sim.engine.core.columns import MAX_FIRINGS

_MOST_NOTES = 5


@dataclass(frozen=True)
class RuleCount:
    """Over the games of the cells that have the rule. A run that began without its column has None for the counts."""

    rule: AddedRule
    cells: Sequence[int]
    games: int
    games_fired: int | None = None
    firings: int | None = None
    games_capped: int | None = None  # those in which it reached MAX_FIRINGS


def rule_counts(run: Run) -> list[RuleCount]:
    """Leaves out the rules whose cells have no games yet."""
    rules = run.experiment.added_rules
    if not rules:
        return []
    stored = run.games.collect_schema().keys() & {rule.column for rule in rules}
    sums = [
        total
        for name in stored
        for total in (
            (pl.col(name) > 0).sum().alias(f"games_{name}"),
            pl.col(name).cast(pl.Int64).sum(),
            (pl.col(name) >= MAX_FIRINGS).sum().alias(f"capped_{name}"),
        )
    ]
    by_cell = run.games.group_by("cell").agg(pl.len(), *sums).cast(pl.Int64).collect(engine="streaming")
    counts = []
    for rule, cells in rules.items():
        names = ["len", *(prefix + rule.column for prefix in ("games_", "", "capped_") if rule.column in stored)]
        counts.append(RuleCount(rule, cells, *by_cell.filter(pl.col("cell").is_in(cells)).select(names).sum().row(0)))
    return [count for count in counts if count.games]


def cap_notes(counts: Sequence[RuleCount]) -> list[str]:
    """A note for each rule that reached the cap on firings, so that some games did not follow it fully."""
    return [
        f'The rule "{count.rule.name}" fired {MAX_FIRINGS} times in {count.games_capped:,} of '
        f"{counted(count.games, 'game')}. A rule stops at that cap, so look for a loop in it."
        for count in counts
        if count.games_capped
    ]


def cap_caveat(*runs: Run) -> str:
    return " ".join(dict.fromkeys(note for run in runs for note in cap_notes(rule_counts(run))))


def rule_notes(counts: Sequence[RuleCount]) -> list[str]:
    """Notes on the rules that reached the cap, never fired, or were not counted."""
    idle = [count for count in counts if count.firings == 0]
    notes = cap_notes(counts)
    notes += [
        f'The rule "{count.rule.name}" never fired in {counted(count.games, "game")}. It reads: {count.rule.sentence}'
        for count in idle[:_MOST_NOTES]
    ]
    if more := [f'"{count.rule.name}"' for count in idle[_MOST_NOTES:]]:
        notes.append(f"Nor did {listed(more)}.")
    if uncounted := dict.fromkeys(count.rule.column for count in counts if count.firings is None):
        notes.append(
            f"This run began without {listed(uncounted)}, and a run's columns never change. "
            "To count every rule, play it again with --restart."
        )
    return notes
