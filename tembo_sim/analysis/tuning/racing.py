"""The search behind `tune`. Modes race on shared deals, and games go only to those that could still be the answer."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np
import polars as pl

from tembo_sim.analysis.evaluator import Evaluator
from tembo_sim.analysis.like_cells import distinct_games
from tembo_sim.analysis.measures import Measure
from tembo_sim.analysis.pooling import group_means
from tembo_sim.analysis.tuning.targets import Goal, Limit, Mode, in_mode
from tembo_sim.experiment.plan.model import Cell

_FIRST_GAMES, _FIRST_DEALS = 32, 8
_FIRST_BATCH, _BATCH = 256, 4
_SHORTLIST, _NEAREST = 3, 16
_CONFIRMATIONS = 3  # for each number of changes, since each costs as much as a cell of the full grid
_PATIENCE = 1.4  # a mode is looked at often, so it drops out only on an interval this much wider than 95%


@dataclass(frozen=True)
class Check:
    """One mean against the band in which it should lie. `scale` makes misses of different measures comparable."""

    goal: Goal
    kind: str  # "target", "cell" or "limit"
    estimate: dict
    band: tuple[float, float]
    scale: float

    @property
    def miss(self) -> float:
        """How far outside the band, or if negative, inside."""
        return max(self.band[0] - self.estimate["mean"], self.estimate["mean"] - self.band[1]) / self.scale

    @property
    def ruled_out(self) -> bool:
        mean, low, high = (self.estimate[name] for name in ("mean", "low", "high"))
        return mean + _PATIENCE * (high - mean) < self.band[0] or mean - _PATIENCE * (mean - low) > self.band[1]

    @property
    def settled(self) -> bool:
        low, high = self.estimate["low"], self.estimate["high"]
        return (self.band[0] <= low and high <= self.band[1]) or high - low <= self.scale


@dataclass(eq=False)
class Candidate:
    """A mode, with the goals' cells in it, and what it has shown so far."""

    mode: Mode
    cells: list[Cell]
    deals: int = 0
    games: pl.DataFrame | None = None
    checks: list[Check] = field(default_factory=list)

    @property
    def miss(self) -> float:
        if not any(check.kind == "target" for check in self.checks):
            return math.inf
        return max(check.miss for check in self.checks)

    @property
    def ruled_out(self) -> bool:
        return any(check.ruled_out for check in self.checks)


def _nearest_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: candidate.miss)


class Race:
    """Finds one mode for all these goals. `fresh` is the first deal that no choice has looked at."""

    def __init__(self, evaluator: Evaluator, goals: Sequence[Goal], measure: Measure, limits: Sequence[Limit]) -> None:
        self.evaluator, self.goals, self.measure, self.limits = evaluator, goals, measure, limits
        self.numbers = [number for goal in goals for number in goal.cells]
        self.cells = [evaluator.experiment.cells[number] for number in self.numbers]
        self.most_deals = self.fresh = evaluator.experiment.games

    def run(self, modes: Sequence[Mode]) -> tuple[Candidate | None, list[Candidate]]:
        """The confirmed answer and others like it; or else None and, on fresh deals too, the closest."""
        tried: list[Candidate] = []
        confirmed: list[Candidate] = []
        for _, tier in groupby(sorted(modes, key=len), len):
            alive = self._playable(list(tier))
            tried += alive
            shortlist: list[Candidate] = []
            for _ in range(_CONFIRMATIONS):
                self._fill(shortlist, alive)
                if not shortlist:
                    break
                confirmed.append(self.on_fresh_deals(shortlist.pop(0)))
                if confirmed[-1].miss <= 0:
                    return confirmed[-1], shortlist
        last = self.on_fresh_deals(self._closest(tried))
        return (last, []) if last.miss <= 0 else (None, _nearest_first([*confirmed, last])[:1])

    def on_fresh_deals(self, candidate: Candidate, deals: int | None = None) -> Candidate:
        again, deals = Candidate(candidate.mode, candidate.cells), deals or self.most_deals
        self._play([again], range(self.fresh, self.fresh + deals))
        self.fresh += deals
        return again

    def _playable(self, modes: Sequence[Mode]) -> list[Candidate]:
        game = self.evaluator.experiment.game
        tried = ((mode, [in_mode(game, cell, mode) for cell in self.cells]) for mode in modes)
        candidates = [Candidate(mode, list(filter(None, cells))) for mode, cells in tried if None not in cells]
        for start in range(0, len(candidates), _FIRST_BATCH):
            self._advance(candidates[start : start + _FIRST_BATCH])
        return candidates

    def _fill(self, shortlist: list[Candidate], alive: list[Candidate]) -> None:
        """Give games to the likeliest modes until enough have passed or none is left. Both lists are changed."""
        while True:
            alive[:] = _nearest_first(candidate for candidate in alive if not candidate.ruled_out)
            done = [t for t in alive if t.deals >= self.most_deals or all(check.settled for check in t.checks)]
            alive[:] = [candidate for candidate in alive if candidate not in done]
            shortlist[:] = _nearest_first([*shortlist, *(candidate for candidate in done if candidate.miss <= 0)])
            if len(shortlist) >= _SHORTLIST or not alive:
                return
            self._advance(alive[:_BATCH])

    def _closest(self, candidates: list[Candidate]) -> Candidate:
        """Successive halving among the nearest, as most were dropped on few games."""
        candidates = _nearest_first(candidates)[:_NEAREST]
        while len(candidates) > 1:
            fewest = min(candidate.deals for candidate in candidates)
            self._advance(
                [
                    candidate
                    for candidate in candidates
                    if candidate.deals <= 2 * fewest and candidate.deals < self.most_deals
                ]
            )
            candidates = _nearest_first(candidates)[: len(candidates) // 2]
        return candidates[0]

    def _advance(self, candidates: Sequence[Candidate]) -> None:
        """Double each one's deals."""
        first = max(_FIRST_DEALS, _FIRST_GAMES // min(len(goal.cells) for goal in self.goals))
        groups = {
            deals: [candidate for candidate in candidates if candidate.deals == deals]
            for deals in {t.deals for t in candidates}
        }
        for deals, group in sorted(groups.items()):
            self._play(group, range(deals, min(max(2 * deals, first), self.most_deals)))

    def _play(self, candidates: Sequence[Candidate], deals: range) -> None:
        cells = [cell for candidate in candidates for cell in candidate.cells]
        played = distinct_games(self.evaluator.sample(cells, self.evaluator.play(cells, deals))).collect()
        played = played.with_columns(
            candidate=pl.col("cell") // len(self.cells), place=pl.col("cell") % len(self.cells)
        )
        # A measure may depend on a cell's number, so it is taken while cells have their numbers in the experiment.
        played = played.with_columns(cell=pl.Series(self.numbers).gather(played["place"]))
        measures = {measure.name: measure for measure in (self.measure, *(limit.measure for limit in self.limits))}
        values = played.select(
            "candidate", "place", "deal", *(m.value.alias(f"={name}") for name, m in measures.items())
        )
        for (index,), games in values.partition_by("candidate", as_dict=True, include_key=False).items():
            candidate = candidates[index]
            candidate.games = games if candidate.games is None else pl.concat([candidate.games, games])
            candidate.deals += len(deals)
        self._assess(
            candidates, [Measure(name, pl.col(f"={name}"), measure.share) for name, measure in measures.items()]
        )

    def _assess(self, candidates: Sequence[Candidate], measures: Sequence[Measure]) -> None:
        size = len(self.cells)
        games = pl.concat(
            candidate.games.with_columns(cell=pl.col("place") + index * size)
            for index, candidate in enumerate(candidates)
            if candidate.games is not None
        ).lazy()
        owners = [(candidate, goal) for candidate in candidates for goal in self.goals]
        ends = np.cumsum([0, *(len(goal.cells) for _, goal in owners)])
        for candidate in candidates:
            candidate.checks = []
        for row in group_means(games, map(range, ends[:-1], ends[1:]), measures).rows(named=True):
            candidate, goal = owners[row["group"]]
            if row["measure"] == self.measure.name:
                band = goal.target - goal.tolerance, goal.target + goal.tolerance
                candidate.checks.append(Check(goal, "target", row, band, goal.tolerance))
            limits = (limit for limit in self.limits if limit.measure.name == row["measure"])
            candidate.checks += [Check(goal, "limit", row, (limit.low, limit.high), limit.scale) for limit in limits]
        if any(goal.worst is not None for goal in self.goals):
            for row in group_means(games, [[cell] for cell in range(ends[-1])], measures[:1]).rows(named=True):
                candidate, goal = owners[int(np.searchsorted(ends, row["group"], side="right")) - 1]
                band = goal.target - (goal.worst or 0), goal.target + (goal.worst or 0)
                candidate.checks.append(Check(goal, "cell", row, band, goal.tolerance))

    def cell_means(self, candidate: Candidate) -> dict[int, float]:
        """By the cell's number in the experiment."""
        assert candidate.games is not None
        means = candidate.games.group_by("place").agg(pl.mean(f"={self.measure.name}")).drop_nulls().sort("place")
        return {self.numbers[place]: mean for place, mean in means.rows()}
