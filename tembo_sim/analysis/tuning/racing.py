"""The race behind `tune` and `design`. Games go only to the candidates that could still be the answer."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, islice

import numpy as np
import polars as pl

from tembo_sim.analysis.core.cell_player import CellPlayer
from tembo_sim.analysis.core.like_cells import distinct_games
from tembo_sim.analysis.core.measures import Measure
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.tuning.candidates import Candidate, Check, nearest_first
from tembo_sim.analysis.tuning.targets import Goal, Limit, Mode, in_mode

_FIRST_GAMES, _FIRST_DEALS = 32, 8
_FIRST_BATCH, _BATCH = 256, 4
_SHORTLIST, _NEAREST = 3, 16
_CONFIRMATIONS = 3  # for each number of changes, since each costs as much as a cell of the full grid


class Race:
    """Candidates for all these goals at once. They share their deals, and no choice has looked at those from `fresh`.

    If they race `apart`, each has deals of its own instead, and none plays the experiment's.
    """

    def __init__(
        self,
        cell_player: CellPlayer,
        goals: Sequence[Goal],
        measure: Measure,
        limits: Sequence[Limit],
        watched: Sequence[Measure] = (),
        apart: bool = False,
        most_deals: int | None = None,
    ) -> None:
        self.cell_player, self.goals, self.measure, self.limits = cell_player, goals, measure, limits
        self.measures = {each.name: each for each in (measure, *(limit.measure for limit in limits), *watched)}
        self.numbers = [number for goal in goals for number in goal.cells]
        self.cells = [cell_player.experiment.cells[number] for number in self.numbers]
        self.fresh, self.apart = cell_player.experiment.games, apart
        self.most_deals = min(most_deals or self.fresh, self.fresh)

    def run(self, modes: Sequence[Mode]) -> tuple[Candidate | None, list[Candidate]]:
        """The confirmed answer and others like it; or else None and, on fresh deals too, the closest."""
        tried: list[Candidate] = []
        confirmed: list[Candidate] = []
        for _, tier in groupby(sorted(modes, key=len), len):
            alive = self._playable(list(tier))
            tried += alive
            shortlist: list[Candidate] = []
            for finalist in islice(self.finalists(alive, shortlist), _CONFIRMATIONS):
                confirmed.append(self.on_fresh_deals(finalist))
                if confirmed[-1].miss <= 0:
                    return confirmed[-1], shortlist
        last = self.on_fresh_deals(self.closest(tried)[0])
        return (last, []) if last.miss <= 0 else (None, nearest_first([*confirmed, last])[:1])

    def on_fresh_deals(self, candidate: Candidate, deals: int | None = None) -> Candidate:
        first, self.fresh = self.fresh, self.fresh + (deals or self.most_deals)
        return self.on_deals(candidate, range(first, self.fresh))

    def on_deals(self, candidate: Candidate, deals: range) -> Candidate:
        """A copy that has played these deals alone."""
        again = Candidate(candidate.mode, candidate.cells)
        self._play([again], deals)
        return again

    def _playable(self, modes: Sequence[Mode]) -> list[Candidate]:
        game = self.cell_player.experiment.game
        tried = ((mode, [in_mode(game, cell, mode) for cell in self.cells]) for mode in modes)
        return self.enter([Candidate(mode, list(filter(None, cells))) for mode, cells in tried if None not in cells])

    def enter(self, candidates: list[Candidate]) -> list[Candidate]:
        """Give each its first few games."""
        for start in range(0, len(candidates), _FIRST_BATCH):
            self.advance(candidates[start : start + _FIRST_BATCH])
        return candidates

    def finalists(self, alive: list[Candidate], shortlist: list[Candidate]) -> Iterator[Candidate]:
        """Yield the candidate nearest to the target, each time that enough have passed or all have finished.

        This changes both lists.
        """
        while True:
            alive[:] = nearest_first(candidate for candidate in alive if not candidate.ruled_out)
            done = [t for t in alive if t.deals >= self.most_deals or all(check.settled for check in t.checks)]
            alive[:] = [candidate for candidate in alive if candidate not in done]
            shortlist[:] = nearest_first([*shortlist, *(candidate for candidate in done if candidate.miss <= 0)])
            if len(shortlist) < _SHORTLIST and alive:
                self.advance(alive[:_BATCH])
            elif shortlist:
                yield shortlist.pop(0)
            else:
                return

    def closest(self, candidates: Sequence[Candidate], count: int = 1) -> list[Candidate]:
        """Successive halving among the nearest, as most were dropped on few games."""
        candidates = nearest_first(candidates)[:_NEAREST]
        while len(candidates) > count:
            fewest = min(candidate.deals for candidate in candidates)
            self.advance([candidate for candidate in candidates if candidate.deals <= 2 * fewest])
            candidates = nearest_first(candidates)[: max(count, len(candidates) // 2)]
        return candidates

    def advance(self, candidates: Sequence[Candidate]) -> None:
        """Double each one's deals, up to the most."""
        first = max(_FIRST_DEALS, _FIRST_GAMES // min(len(goal.cells) for goal in self.goals))
        groups = {
            deals: [candidate for candidate in candidates if candidate.deals == deals]
            for deals in {t.deals for t in candidates} - {self.most_deals}
        }
        for deals, group in sorted(groups.items()):
            self._play(group, range(deals, min(max(2 * deals, first), self.most_deals)), self.apart)

    def _play(self, candidates: Sequence[Candidate], deals: range, apart: bool = False) -> None:
        cells = [cell for candidate in candidates for cell in candidate.cells]
        if apart:
            played = self.cell_player.play_apart(cells, len(deals), beyond=self.fresh)
            played = played.with_columns(pl.col("deal") - pl.min("deal").over("cell") + deals.start)
        else:
            played = self.cell_player.play(cells, deals)
        played = distinct_games(self.cell_player.sample(cells, played)).collect()
        played = played.with_columns(
            candidate=pl.col("cell") // len(self.cells), place=pl.col("cell") % len(self.cells)
        )
        # A measure may depend on a cell's number, so it is taken while cells have their numbers in the experiment.
        played = played.with_columns(cell=pl.Series(self.numbers).gather(played["place"]))
        measures = self.measures
        values = played.select(
            "candidate", "place", "deal", *(m.value.alias(f"={name}") for name, m in measures.items())
        )
        for (index,), games in values.partition_by("candidate", as_dict=True, include_key=False).items():
            candidate = candidates[index]
            candidate.games = games if candidate.games is None else pl.concat([candidate.games, games])
            candidate.deals += len(deals)
        self._assess(candidates, [replace(measure, value=pl.col(f"={name}")) for name, measure in measures.items()])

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
            candidate.estimates[row["measure"]] = row
            if row["measure"] == self.measure.name:
                band = _around(goal.target, goal.tolerance)
                candidate.checks.append(Check(goal, "target", row, band, goal.tolerance))
            limits = (limit for limit in self.limits if limit.measure.name == row["measure"])
            candidate.checks += [Check(goal, "limit", row, (limit.low, limit.high), limit.scale) for limit in limits]
        if any(goal.worst is not None for goal in self.goals):
            for row in group_means(games, [[cell] for cell in range(ends[-1])], measures[:1]).rows(named=True):
                candidate, goal = owners[int(np.searchsorted(ends, row["group"], side="right")) - 1]
                band = _around(goal.target, goal.worst or 0)
                candidate.checks.append(Check(goal, "cell", row, band, goal.tolerance))

    def cell_means(self, candidate: Candidate) -> dict[int, float]:
        """The candidate's mean in each cell, keyed by the cell's number in the experiment."""
        assert candidate.games is not None
        means = candidate.games.group_by("place").agg(pl.mean(f"={self.measure.name}")).drop_nulls().sort("place")
        return {self.numbers[place]: mean for place, mean in means.rows()}


def _around(target: float, margin: float) -> tuple[float, float]:
    """Rounded, or 45% would lie just outside 55% give or take 10."""
    return round(target - margin, 12), round(target + margin, 12)
