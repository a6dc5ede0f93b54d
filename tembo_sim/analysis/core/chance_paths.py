"""The chance of winning at each turn of a cell's games, calibrated on those games."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from scipy.special import expit, logit

from tembo_sim.analysis.core.selection import CannotAnswer
from tembo_sim.engine.chances import ChanceReader, first_to_estimate
from tembo_sim.engine.contract.match import Match, Position, first_states
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import learners
from tembo_sim.experiment.execution.executor import cores, play_schedule
from tembo_sim.experiment.execution.progress import Monitor, watched
from tembo_sim.experiment.execution.scheduler import Schedule
from tembo_sim.experiment.plan.chunks import Chunk, KeptGame
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.spans import plays_a_deal, seating
from tembo_sim.experiment.reading.ladders import ladder_of
from tembo_sim.statistics.recalibration import FOLDS, Recalibration

MATTERS = 0.05  # of chance, between the judge's move and the mean of the others

_GAMES_A_BATCH = 50
_SUREST = 0.999
_TIME_KNOTS = (0, 0.3, 0.6, 0.9)  # as quantiles of the turns
_SAMPLES = (8, 24, 96)  # more, in each round, for a decision that is still in doubt


def _reader(experiment: Experiment, cell: Cell) -> tuple[PolicySpec, ChanceReader]:
    """The table's own bot if it estimates its chances, and otherwise the game's best that does."""
    game = experiment.game
    others = [*ladder_of(game)[::-1], *map(PolicySpec, game.policies)] if game.rules.compiled else []
    trained = [learner for spec in experiment.policies for learner in learners(game, spec)]
    match = Match(game, cell.setup, cell.pin)
    for spec in (*cell.policies, *trained, *others):
        if judge := first_to_estimate(match, [spec]):
            return spec.innermost, ChanceReader(match, judge)
    raise CannotAnswer(f"{game.name} has no bot that estimates its chances, and pacing is worked out from those.")


def _play(experiment: Experiment, cell: Cell, deals: range, jobs: int | None) -> list[KeptGame]:
    alone = replace(experiment, cells=(replace(cell, labels={}),), axes=(), games=deals.stop, keep_moves="all")
    chunks: list[Chunk] = []
    play_schedule(alone, Schedule(alone, deals), chunks.append, Monitor(), jobs)
    return sorted((game for chunk in chunks for game in chunk.kept), key=lambda game: game.number)


def _follow(reader: ChanceReader, seed: int, plays: int, games: Sequence[KeptGame]) -> tuple[pl.DataFrame, np.ndarray]:
    """A row a decision; and the states of those that are `picked`, which make up one random turn of each game."""
    match, numbers = reader.match, np.array([game.number for game in games])
    steps, states = reader.follow(first_states(match, seed, numbers // plays), [game.moves for game in games])
    positions = [Position(match, states[index : index + 1]) for index in range(len(states))]
    starts = np.searchsorted(steps["game"], steps["game"])
    lasts = np.flatnonzero(np.diff(steps["game"], append=-1))
    ends = {steps["game"][last]: next(positions[last].after_each([steps["move"][last]])) for last in lasts}
    results = np.zeros((len(games), match.seats))
    for game, end in ends.items():
        results[game] = [end.result(seat) for seat in range(match.seats)]
    turns = np.array(list(map(match.game.insight.turn, positions, range(len(starts)) - starts)))
    draws = np.random.default_rng([abs(seed), numbers[0]]).random(len(games))
    table = pl.DataFrame(
        {
            "number": numbers[steps["game"]],
            "turn": turns - turns[starts],
            "seat": steps["seat"],
            "forecast": steps["chance"],
            "result": results[steps["game"], steps["seat"]],
            "has_winner": (results.max(axis=1) == 1)[steps["game"]],
            "draw": draws[steps["game"]],
        }
    )
    place = (pl.col("turn") * match.seats + pl.col("seat")).rank("dense").over("number")
    table = table.with_columns(place=place).with_columns(turns=pl.max("place").over("number"))
    table = table.with_columns(picked=pl.col("place") - 1 == (pl.col("draw") * pl.col("turns")).floor())
    return table, states.view(f"V{states.itemsize}")[table["picked"].to_numpy()]


class ChancePaths:
    """`turns` has a row for each turn of each game: `game` (from 0), `turn`, `length`, `seat`, `chance` and `result`.

    A chance is that of the seat whose turn it is, from what that seat can see.
    """

    def __init__(self, experiment: Experiment, cell: Cell, deals: range, jobs: int | None, monitor: Monitor) -> None:
        game, self.plays, self._seed = experiment.game, plays_a_deal(experiment, cell), abs(experiment.seed)
        self._workers = cores(jobs) if game.rules.compiled else 1
        if not game.has_decisions:
            raise CannotAnswer(f"{game.name} has no decisions, so no bot estimates its chances.")
        with watched(monitor, jobs):
            self.judge_spec, self._reader = _reader(experiment, cell)
            self.games = _play(experiment, cell, deals, jobs)
        self.judge = self._reader.judge.label
        if not any(len(played.moves) for played in self.games):
            raise CannotAnswer("these games are over before their first move.")
        batches = (self.games[start : start + _GAMES_A_BATCH] for start in range(0, len(self.games), _GAMES_A_BATCH))
        with ThreadPoolExecutor(self._workers) as threads:
            parts = list(threads.map(partial(_follow, self._reader, experiment.seed, self.plays), batches))
        bots = [[cell.policies.index(spec) for spec in seating(game, cell, play)] for play in range(self.plays)]
        steps = pl.concat(table for table, _ in parts).with_columns(
            game=pl.col("number") - self.games[0].number,
            fold=pl.col("number") // self.plays % FOLDS,
            length=pl.max("turn").over("number") + 1,
        )
        seated = np.array(bots)[steps["number"].to_numpy() % self.plays, steps["seat"].to_numpy()]
        steps = steps.with_columns(bot=seated * (not game.cooperative))
        self._picked, self._states = steps.filter("picked"), np.concatenate([states for _, states in parts])
        turns = steps.filter(pl.col("forecast").is_not_nan())
        turns = turns.unique(["game", "turn", "seat"], keep="first", maintain_order=True)
        self._knots, self._bots = np.unique(np.quantile(turns["turn"], _TIME_KNOTS)), turns["bot"].unique().sort()
        columns = (turns[name].to_numpy() for name in ("forecast", "turn", "bot", "result", "game", "fold"))
        forecast, turn, bot, *known = columns
        self.fit = Recalibration(*self._terms(forecast, turn, bot), *known)
        self.turns = turns.with_columns(chance=self.fit.chances)

    def _terms(self, forecast: np.ndarray, turn: np.ndarray, bot: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A shift for each bot, a stretch and a bend, which all change with the turn: a weak table that has come far
        has less left to get wrong."""
        signal = logit(np.clip(forecast, 1 - _SUREST, _SUREST))
        shapes = [*(bot == each for each in self._bots), signal / 2, np.tanh(signal / 2)]
        phases = [np.interp(turn, self._knots, corner) for corner in np.eye(len(self._knots))]
        terms = [shape * phase for shape in shapes for phase in phases]
        return signal, np.array(terms).T

    def _gaps(self, rows: np.ndarray, samples: int) -> np.ndarray:
        """By picked decision and sample: the chance after the judge's move, less that after another."""
        keys = np.random.default_rng([self._seed, samples]).integers(2**62, size=len(self._picked))
        with ThreadPoolExecutor(self._workers) as threads:
            parts = np.array_split(rows, 1 + len(rows) // _GAMES_A_BATCH)
            found = threads.map(lambda part: self._reader.try_others(self._states[part], keys[part], samples), parts)
            prospects = np.concatenate(list(found)).ravel()
        turn, bot, fold = (self._picked[name].to_numpy()[rows].repeat(2 * samples) for name in ("turn", "bot", "fold"))
        later = turn + (1 if self._reader.match.game.cooperative else self._reader.match.seats)
        chances = expit(self.fit.logits(*self._terms(prospects["chance"], later, bot), fold))
        pairs = np.where(prospects["is_over"], prospects["chance"], chances).reshape(len(rows), samples, 2)
        return pairs[..., 0] - pairs[..., 1]

    def choices(self) -> pl.DataFrame:
        """For each game: its `turns` and, of a random one of them, the `seat` and whether the choice `matters`."""
        count, total, squares = np.zeros((3, len(self._picked)))
        in_doubt = np.arange(len(self._picked))
        for samples in _SAMPLES:
            gaps = self._gaps(in_doubt, samples)
            count[in_doubt] += samples
            total[in_doubt] += gaps.sum(axis=1)
            squares[in_doubt] += (gaps**2).sum(axis=1)
            mean = total / count
            variance = (squares / count - mean**2) / (count - 1)
            in_doubt = np.flatnonzero((np.abs(mean) - MATTERS) ** 2 < 4 * variance)
        judged = self._picked.with_columns(matters=np.abs(mean) >= MATTERS)
        return judged.group_by("game").agg(pl.first("turns", "seat"), pl.col("matters").any())
