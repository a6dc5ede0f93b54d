"""How often each rule that an experiment adds to its game has fired, and when."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from tembo_sim.analysis.core.formatting import counted, listed
from tembo_sim.analysis.core.sampled_games import sampled_games
from tembo_sim.analysis.core.selection import Run
from tembo_sim.engine.contract.base_game import AddedRule
from tembo_sim.engine.core.columns import MAX_FIRINGS
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.results.stored_game import needs_stored_code
from tembo_sim.experiment.storage.row_schema import KEY

_MOST_NOTES = 5
_FEWEST_REPLAYS, _MOST_REPLAYS, _REPLAYS_IN_ALL = 10, 50, 400  # to tell when rules fire: for each, and for all


@dataclass(frozen=True)
class RuleCount:
    """Over the games of the cells that have the rule. A run that began without its column has None for the counts."""

    rule: AddedRule
    cells: Sequence[int]
    variants: tuple[str, ...]  # those of its cells, unless they are all of the run's
    games: int
    games_fired: int | None = None
    firings: int | None = None
    games_capped: int | None = None  # those in which it reached MAX_FIRINGS
    turns: tuple[int, int] | None = None  # those of the middle half of its firings: see `with_turns`

    @property
    def subject(self) -> str:
        return f'The rule "{self.rule.name}"' + (f" of {listed(self.variants)}" if self.variants else "")

    @property
    def share_fired(self) -> float | None:
        return None if self.games_fired is None else self.games_fired / self.games

    @property
    def times(self) -> str:
        """How often it fired in a game, on average."""
        if self.firings is None:
            return "not counted"
        return "under 0.01" if 0 < self.firings < 0.01 * self.games else f"{self.firings / self.games:.2f}"

    @property
    def when(self) -> str:
        return "-" if self.turns is None else " to ".join(map(str, dict.fromkeys(self.turns)))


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
    counts, variants = [], [str(cell.labels.get("variant")) for cell in run.experiment.cells]
    for rule, cells in rules.items():
        names = ["len", *(prefix + rule.column for prefix in ("games_", "", "capped_") if rule.column in stored)]
        own = tuple(dict.fromkeys(variants[number] for number in cells))
        totals = by_cell.filter(pl.col("cell").is_in(cells)).select(names).sum().row(0)
        counts.append(RuleCount(rule, cells, own if set(own) != set(variants) else (), *totals))
    return [count for count in counts if count.games]


def _firing_turns(run: Run, count: RuleCount, games: int) -> list[int]:
    """The turn of each firing, in the first games in which the rule fired."""
    game, turns = run.experiment.game, list[int]()
    fired = run.games.filter(pl.col("cell").is_in(count.cells), pl.col(count.rule.column) > 0).select(KEY)
    keys = fired.sort("deal", "play", "cell").head(games).collect(engine="streaming")
    for _, first, moves in sampled_games(run, keys):
        turns += game.insight.firing_turns(first, moves, game.added_rules(first.match.setup).index(count.rule))
    return turns


def with_turns(run: Run, counts: Sequence[RuleCount], among: int = 1) -> list[RuleCount]:
    """Add when each rule fires. Rows do not record it, so a few games are replayed, and fewer `among` many runs."""
    timed = []
    for count in counts:
        games = max(_FEWEST_REPLAYS, min(_MOST_REPLAYS, _REPLAYS_IN_ALL // (among * len(counts)), count.games // 10))
        try:
            turns = _firing_turns(run, count, games) if count.firings and not needs_stored_code(run.experiment) else []
        except InputError:  # the games of an earlier release may not replay
            turns = []
        low, high = np.quantile(turns or [0], [0.25, 0.75], method="nearest").tolist()
        timed.append(replace(count, turns=(low, high)) if turns else count)
    return timed


def cap_notes(counts: Sequence[RuleCount]) -> list[str]:
    """A note for each rule that reached the cap on firings, so that some games did not follow it fully."""
    return [
        f"{count.subject} fired {MAX_FIRINGS} times in {count.games_capped:,} of "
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
        f"{count.subject} never fired in {counted(count.games, 'game')}. It reads: {count.rule.sentence}"
        for count in idle[:_MOST_NOTES]
    ]
    if more := list(dict.fromkeys(f'"{count.rule.name}"' for count in idle[_MOST_NOTES:])):
        notes.append(f"Nor did {listed(more)}.")
    if uncounted := dict.fromkeys(count.rule.column for count in counts if count.firings is None):
        notes.append(
            f"This run began without {listed(uncounted)}, and a run's columns never change. "
            "To count every rule, play it again with --restart."
        )
    return notes
