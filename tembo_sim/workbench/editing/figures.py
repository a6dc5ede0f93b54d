"""The live figures: two versions of a game played on the same deals, in rounds that sharpen them."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import polars as pl

from tembo_sim.analysis import formatting
from tembo_sim.analysis.contrasts import paired_contrasts
from tembo_sim.analysis.evaluator import Evaluator
from tembo_sim.analysis.like_cells import distinct_games
from tembo_sim.analysis.measures import Measure, read_measure
from tembo_sim.analysis.pooling import group_means
from tembo_sim.analysis.selection import Sample
from tembo_sim.engine import svg
from tembo_sim.engine.contract.match import Pin
from tembo_sim.engine.contract.policy import short_hash
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.lineup import holds_gil
from tembo_sim.experiment.plan.fingerprints import policy_fingerprints, rules_fingerprint
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.report.palette import outcome_colours
from tembo_sim.workbench.jobs import Job

MOST_DEALS = 20_000
_FIRST_DEALS, _FIRST_SLOW_DEALS = 32, 2
_SECONDS_A_ROUND = 0.5  # and so the longest that a cancelled job plays on
_CELLS_KEPT = 120
_CLEAR = 0.002  # a p-value, far below 0.05 because several rows are looked at again and again
_OVERALL = "overall"


def cores_for(experiment: Experiment, jobs: int | None) -> int | None:
    """Python's own policies would need processes, which take longer to start than a round lasts."""
    return 1 if any(holds_gil(experiment.game, cell.policies) for cell in experiment.cells) else jobs


def _keys(experiment: Experiment, cells: Mapping[Any, Cell]) -> dict[Any, str]:
    """By level, for cells that share their policies. Cells with the same key play the same games."""
    game = experiment.game
    policies = [policy_fingerprints(game, cell.policies) for cell in list(cells.values())[:1]]
    shared = (game.name, rules_fingerprint(experiment), experiment.seed, experiment.plays, policies)

    def key(setup: Setup, pin: Pin | None) -> str:
        components = setup.components and setup.components.model_dump_json()
        return short_hash(repr((shared, pin, setup.settings.resolved(), components)).encode())

    return {level: key(cell.setup, cell.pin) for level, cell in cells.items()}


def _figure(words: str) -> dict[str, Any]:
    value, _, interval = words.partition(" ")
    return {"value": value, "interval": interval.strip("()")}


class Figures:
    """For the edited cells `now` and those that they are compared with, each by level.

    `played` has the rows of cells that earlier jobs played, so the unedited game and an undone edit cost nothing.
    """

    def __init__(
        self,
        experiment: Experiment,
        now: Mapping[Any, Cell],
        against: Mapping[Any, Cell],
        played: dict[str, pl.DataFrame],
        jobs: int | None,
    ) -> None:
        keys = [_keys(experiment, side) for side in (now, against)]
        cells = {keys[side][level]: cell for side, each in enumerate((now, against)) for level, cell in each.items()}
        self._keys, self._played = list(cells), played
        self._now, self._against = ({level: self._keys.index(key) for level, key in side.items()} for side in keys)
        self.experiment = replace(experiment, cells=tuple(replace(c, labels={}) for c in cells.values()), axes=())
        self._jobs, self._goal = cores_for(self.experiment, jobs), min(experiment.games, MOST_DEALS)
        game, seats = self.experiment.game, range(max(cell.setup.settings.players for cell in cells.values()))
        if game.cooperative:
            colours = outcome_colours(game)
            self._parts = {each.name: (formatting.spoken(each.name), colours[each.name]) for each in game.outcomes}
        else:
            self._parts = {f"win_share_{seat}": (f"seat {seat}", svg.seat_colour(seat)) for seat in seats}
        self._measure = read_measure(self.experiment)
        named = (read_measure(self.experiment, name) for name in [*self._parts, "turns"])
        self._measures = list({each.name: each for each in [self._measure, *named]}.values())

    def sharpen(self, job: Job) -> None:
        game, cells = self.experiment.game, self.experiment.cells
        places = [Measure(name, pl.col(name), False) for name in game.insight.loss_place or ()]
        evaluator = Evaluator(self.experiment, [*self._measures, *places], self._jobs, job)
        rows = [self._played.get(key) for key in self._keys]
        is_slow = self._jobs == 1 and holds_gil(game, cells[0].policies)
        is_slow |= any(game.insight.is_slow(game, spec) for spec in cells[0].policies)
        step = _FIRST_SLOW_DEALS if is_slow else _FIRST_DEALS
        while True:
            deals = [0 if each is None else each["deal"][-1] + 1 for each in rows]
            if reached := min(*deals, self._goal):
                job.result = self._summary([each for each in rows if each is not None], reached)
            if reached == self._goal:
                return
            behind, started = [number for number, count in enumerate(deals) if count == reached], time.monotonic()
            stop = min(reached + step, self._goal, *(count for count in deals if count > reached))
            games = evaluator.play([cells[number] for number in behind], range(reached, stop))
            for place, number in enumerate(behind):
                new, old = games.filter(cell=place).cast({"outcome": pl.String}), rows[number]
                rows[number] = self._remember(
                    number, new if old is None else pl.concat([old, new], how="diagonal_relaxed")
                )
            step = max(
                1, round(min(3 * step, (stop - reached) * _SECONDS_A_ROUND / (time.monotonic() - started + 1e-3)))
            )

    def _remember(self, number: int, rows: pl.DataFrame) -> pl.DataFrame:
        self._played.pop(self._keys[number], None)
        self._played[self._keys[number]] = rows
        for key in list(self._played)[:-_CELLS_KEPT]:
            self._played.pop(key, None)
        return rows

    def _side(self, means: Mapping[tuple[int, str], formatting.Row], cell: int) -> dict[str, Any]:
        row = means.get((cell, self._measure.name))
        shares = [means.get((cell, name), {"mean": 0})["mean"] for name in self._parts]
        side: dict[str, Any] = {"shares": shares, "percents": [formatting.amount(each, True) for each in shares]}
        side |= {"turns": f"{means[cell, 'turns']['mean']:.1f}", "value": "none", "interval": "no game had a winner"}
        if row is not None:
            side |= _figure(formatting.level(row))
        return side

    def _differences(self, sample: Sample) -> dict[Any, dict[str, Any]]:
        """For each level at which the two sides differ, and for all of those together."""
        pairs = {
            at: [(self._against[at], cell)] for at, cell in self._now.items() if self._against.get(at, cell) != cell
        }
        if not pairs:
            return {}
        pairs |= {_OVERALL: [pair for (pair,) in pairs.values()]} if len(pairs) > 1 else {}
        differences = {}
        for row in paired_contrasts(sample, list(pairs.values()), self._measure).rows(named=True):
            words = formatting.change(row["difference"], row["low"], row["high"], self._measure.share, unit="")
            sign = 0 if row["p_value"] > _CLEAR else 1 if self._measure.sign * row["difference"] > 0 else -1
            differences[list(pairs)[row["contrast"]]] = _figure(words) | {"sign": sign}
        return differences

    def _losses(self, games: pl.DataFrame) -> list[list[float]]:
        """The x, y and share of all games of each place where some were lost."""
        if (place := self.experiment.game.insight.loss_place) is None:
            return []
        counts = games.filter(~pl.col("won")).group_by(place).len().sort(place)
        return [[x, y, count / len(games)] for x, y, count in counts.iter_rows()]

    def _summary(self, rows: Sequence[pl.DataFrame], deals: int) -> dict[str, Any]:
        rows = [each.filter(pl.col("deal") < deals).with_columns(cell=number) for number, each in enumerate(rows)]
        sample = Sample(self.experiment, pl.concat(rows, how="diagonal_relaxed").lazy())
        table = group_means(distinct_games(sample), ([number] for number in range(len(rows))), self._measures)
        means, differences = (
            {(row["group"], row["measure"]): row for row in table.rows(named=True)},
            self._differences(sample),
        )
        levels = [
            {"level": level, "now": self._side(means, cell), "losses": self._losses(rows[cell])}
            | (
                {"against": self._side(means, self._against[level]), "difference": differences[level]}
                if level in differences
                else {}
            )
            for level, cell in self._now.items()
        ]
        title = formatting.capital(formatting.measure_words(self._measure.name).removeprefix("the "))
        return {
            "deals": deals,
            "goal": self._goal,
            "measure": title,
            "change": "Change, in points" if self._measure.share else "Change",
            "parts": list(self._parts.values()),
            "levels": levels,
            "overall": differences.get(_OVERALL),
        }
