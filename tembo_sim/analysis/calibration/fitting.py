"""Find the tables that could have played a log.

Rounds of trial games, each nearer to the log than the last, teach an emulator how every statistic depends on the dials.
The posterior is drawn from that, and the tables that are reported are then played in earnest, on fresh deals.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from tembo_sim.analysis.calibration.dials import MISTAKES, Dials
from tembo_sim.analysis.calibration.evidence import Evidence
from tembo_sim.analysis.calibration.moves import MoveEvidence
from tembo_sim.analysis.core.cell_player import CellPlayer
from tembo_sim.analysis.core.selection import CannotAnswer
from tembo_sim.statistics.likelihood import Surface, Totals, terms
from tembo_sim.statistics.sampling import draw, representatives

# Each round's share of the games, and the power of the likelihood in the density that its points are drawn from. The
# power is also its games' weight in the emulator, which thus fits best where it matters.
_ROUNDS = ((0.5, 0.01), (0.7, 0.1), (1.0, 0.3), (1.0, 0.5))
_POLISHING, _CONFIRMING, _TRYING_EACH = 0.3, 0.6, 0.04
_MOST_GAMES_A_ROUND = 49_000  # for one dial; several share them
_MOST_GAMES_A_SKETCH_ROUND = 1500
_PLAUSIBLE, _SPARE = 8, 2
_RIVALS, _RIVAL_QUANTILE = 4, 0.975
_MOST_SURPRISE = 3.5  # standard errors
# The best table must not give up a well-known win rate to come nearer a cause that it cannot reach. So in choosing it
# the measure counts several times over, once for every so many real games.
_GAMES_A_WEIGHT, _MOST_WEIGHT = 60, 4
_WORTH_A_DIAL = 0.8  # in log density


class _Played(NamedTuple):
    """Batches of games, each at one point and in one set-up."""

    points: np.ndarray
    setups: np.ndarray
    totals: dict[str, Totals]
    weight: float

    def by_setup(self, name: str, setups: int, kept: np.ndarray | slice = slice(None)) -> Totals:
        return Totals(*(np.bincount(self.setups[kept], column[kept], setups) for column in self.totals[name]))


@dataclass(frozen=True)
class Emulator:
    centre: np.ndarray
    surfaces: Mapping[str, Surface]

    def levels(self, points: np.ndarray) -> dict[str, np.ndarray]:
        design = terms(np.atleast_2d(points), self.centre)
        return {name: design @ surface.coefficients for name, surface in self.surfaces.items()}

    def means(self, points: np.ndarray) -> dict[str, np.ndarray]:
        """Each statistic, by point and set-up."""
        return {name: self.surfaces[name].means(level) for name, level in self.levels(points).items()}


@dataclass(frozen=True)
class Fit:
    best: np.ndarray
    draws: np.ndarray  # from the posterior
    emulator: Emulator
    plausible: Sequence[np.ndarray] = ()


def fit_to_moves(dials: Dials, moves: MoveEvidence, rng: np.random.Generator) -> Fit:
    """Fit the dials to recorded moves alone. No game is played, so this fit predicts no result."""
    draws = dials.from_prior(draw(lambda at: moves.log_likelihood(dials.values(dials.from_prior(at))), len(dials), rng))
    best = np.median(draws, axis=0)
    return Fit(best, draws, Emulator(best, {}), list(draws[representatives(draws, _PLAUSIBLE)]))


class Fitter:
    """Fits the dials to the statistics named in `fitted`, and to the moves. The others are only predicted."""

    def __init__(
        self,
        cell_player: CellPlayer,
        dials: Dials,
        evidence: Evidence,
        fitted: Sequence[str],
        moves: MoveEvidence | None = None,
    ) -> None:
        self.cell_player, self.dials, self.evidence, self.fitted, self.moves = (
            cell_player,
            dials,
            evidence,
            fitted,
            moves,
        )
        self._rng = np.random.default_rng(cell_player.experiment.seed)
        self._setups, self._played = len(evidence.counts), list[_Played]()
        # Many moves pin the dials down as many results would, and so deserve as good an emulator.
        logged = evidence.counts.sum() + (moves.decisions // 10 if moves else 0)
        least = min(cell_player.experiment.games, 300 * (len(dials) + 1))
        self._games = min(max(logged * (9 + 2 * len(dials)), least), _MOST_GAMES_A_ROUND // len(dials))

    def _expect(self, rounds: float) -> None:
        self.cell_player.expect(self.evidence.log.cells[:1], int(rounds * self._games))

    def _batches(self, share: float, points: int) -> tuple[np.ndarray, int]:
        """Set-ups in proportion to their real games, and how many games each batch plays."""
        games = math.ceil(share * self._games)
        deals = max(games // max(points, 3 * self._setups), min(5, games))
        places = (np.arange(count := math.ceil(games / deals)) + self._rng.random()) / count
        bounds = self.evidence.counts.cumsum()[:-1] / self.evidence.counts.sum()
        return np.searchsorted(bounds, places), deals

    def _play(self, points: np.ndarray, setups: np.ndarray, deals: int, weight: float = 1.0) -> _Played:
        log = self.evidence.log
        cells = [
            replace(log.cells[setup], policies=(self.dials.policy_at(point),))
            for point, setup in zip(points, setups, strict=True)
        ]
        games = self.cell_player.play_apart(cells, deals).with_columns(log.measure.value.alias("measure"))
        totals = {name: each.totals(games, len(cells)) for name, each in self.evidence.statistics.items()}
        if not totals[log.measure.name].games.any():
            raise CannotAnswer(f"the log's set-ups never give a value for {log.measure.name}.")
        return _Played(points, setups, totals, weight)

    def _play_at(self, points: np.ndarray, share: float) -> _Played:
        """Play this share of a round's games at each point in turn."""
        setups, deals = self._batches(share, 4)
        return self._play(points.repeat(len(setups), axis=0), np.tile(setups, len(points)), deals, _ROUNDS[-1][1])

    def _emulate(self, centre: np.ndarray) -> None:
        played, surfaces = self._played, {}
        points, setups = np.vstack([each.points for each in played]), np.hstack([each.setups for each in played])
        weights = np.hstack([np.full(len(each.setups), each.weight / played[-1].weight) for each in played])
        for name, statistic in self.evidence.statistics.items():
            totals = Totals(*np.hstack([each.totals[name] for each in played]))
            if not statistic.slack or statistic.share or totals.varies:  # every win has all the landmarks
                surface = Surface.fitted(
                    points, centre, setups, self._setups, totals.weighted(weights), statistic.share
                )
                surfaces[name] = surface
        self._emulator = Emulator(centre, surfaces)
        self._likelihoods = {
            name: surface.log_likelihood(self.evidence.real[name], self.evidence.statistics[name].slack)
            for name, surface in surfaces.items()
            if name in self.fitted
        }
        # The emulator has an error of its own, about that of its games shared among the terms that matter.
        trials = weights @ np.hstack([each.totals[self.evidence.log.measure.name].games for each in played])
        self._trust = 1 / (1 + self.evidence.counts.sum() * (1 + 2 * len(self.dials)) / trials)

    def _log_likelihood(self, points: np.ndarray, measure_weight: float = 1) -> np.ndarray:
        total = self.moves.log_likelihood(self.dials.values(points)) if self.moves else np.zeros(len(points))
        if not self._played:
            return total
        levels = self._emulator.levels(points)
        measure, *others = (likelihood(levels[name]) for name, likelihood in self._likelihoods.items())
        return total + self._trust * (measure_weight * measure + sum(others))

    def _draw(self, power: float) -> np.ndarray:
        def density(quantiles: np.ndarray) -> np.ndarray:
            return power * self._log_likelihood(self.dials.from_prior(quantiles))

        return self.dials.from_prior(draw(density, len(self.dials), self._rng))

    def _peak(self, draws: np.ndarray, start: np.ndarray, free: np.ndarray) -> tuple[float, np.ndarray]:
        """The point with only these dials above 0 that best fits the log, held near the middle of the posterior."""
        middle, steps = draws.mean(0), 1e-3 * np.eye(len(start))
        spread = draws.std(0) + 0.01 if len(start) > 1 else np.inf  # a lone dial has no ridge of equally good fits
        weight = np.clip(self.evidence.counts.sum() / _GAMES_A_WEIGHT, 1, _MOST_WEIGHT)

        def cost(point: np.ndarray) -> tuple[float, np.ndarray]:
            points = np.vstack([point, point + steps, point - steps])
            costs = (((points - middle) / spread) ** 2).sum(1) / 2 - self._log_likelihood(points, weight)
            return costs[0], np.subtract(*costs[1:].reshape(2, -1)) / 2e-3

        found = minimize(cost, start * free, jac=True, bounds=[(0, int(each)) for each in free], tol=1e-6)
        return found.fun, found.x

    def _simplest(self, draws: np.ndarray) -> np.ndarray:
        """Any dial but the first goes to 0 if the log can do without it."""
        free = np.ones(len(self.dials), bool)
        cost, point = self._peak(draws, draws.mean(0), free)
        while fewer := [free & (np.arange(len(free)) != index) for index in np.flatnonzero(free[1:]) + 1]:
            peaks = [self._peak(draws, point, each) for each in fewer]
            cheapest = int(np.argmin([each for each, _ in peaks]))
            if peaks[cheapest][0] > cost + _WORTH_A_DIAL:
                break
            free, (cost, point) = fewer[cheapest], peaks[cheapest]
        return point

    def sketch(self) -> Fit:
        """A rough fit, from fewer games and unconfirmed."""
        self._games = min(self._games, _MOST_GAMES_A_SKETCH_ROUND)
        return self._explore()

    def _explore(self) -> Fit:
        self._expect(sum(share for share, _ in _ROUNDS))
        for share, power in _ROUNDS:
            draws, (setups, deals) = self._draw(power), self._batches(share, 40 * len(self.dials) - 20)
            points = draws[self._rng.integers(len(draws), size=len(setups))]
            self._played.append(self._play(points, setups, deals, power))
            self._emulate(draws.mean(0))
        draws = self._draw(1)
        return Fit(self._simplest(draws), draws, self._emulator)

    def _rivals(self, draws: np.ndarray) -> list[int]:
        """For the dials whose part in the result is most in doubt, a draw that puts as much on that dial as it can.

        Typical draws would leave out a kind of weakness that fits the log as well, but in fewer ways.
        """
        name = self.evidence.log.measure.name
        without = np.array([self._emulator.levels(draws * kept)[name] for kept in 1 - np.eye(len(self.dials))])
        doubted = np.argsort(-(without - self._emulator.levels(draws)[name]).std(1))[:_RIVALS]
        return np.argsort(draws[:, doubted], axis=0)[int(_RIVAL_QUANTILE * len(draws))].tolist()

    def _plausible(self, draws: np.ndarray) -> list[np.ndarray]:
        """Tables that stand for the posterior. One that does not play as the emulator said gives way to a spare."""
        levels = self._emulator.levels(draws)
        described = np.column_stack([draws, *levels.values()])
        tables = draws[representatives(described, _PLAUSIBLE + _SPARE, self._rivals(draws))]
        played = self._play_at(tables, _TRYING_EACH)
        owners = np.arange(len(tables)).repeat(len(played.setups) // len(tables))

        def is_surprising(index: int) -> bool:
            return any(
                abs(
                    self._emulator.surfaces[name].surprise(
                        level[0], played.by_setup(name, self._setups, owners == index)
                    )
                )
                > _MOST_SURPRISE
                for name, level in self._emulator.levels(tables[index]).items()
                if self.evidence.statistics[name].share
            )

        self._played.append(played)
        return [tables[index] for index in sorted(range(len(tables)), key=is_surprising)[:_PLAUSIBLE]]

    def fit(self) -> Fit:
        """Fit the dials. At the best point, the fit predicts exactly what those dials did on fresh deals."""
        self._expect(_POLISHING + _CONFIRMING)
        rough = self._explore()
        plausible = [] if self.dials.names == [MISTAKES] else self._plausible(rough.draws)
        self._played.append(self._play_at(rough.best[None], _POLISHING))
        self._emulate(rough.draws.mean(0))
        draws, free = self._draw(1), (rough.best > 0) | (np.arange(len(self.dials)) == 0)
        _, best = self._peak(draws, rough.best, free)
        played, levels = self._play_at(best[None], _CONFIRMING), self._emulator.levels(best)
        surfaces = {
            name: surface.matching(levels[name][0], played.by_setup(name, self._setups))
            for name, surface in self._emulator.surfaces.items()
        }
        return Fit(best, draws, replace(self._emulator, surfaces=surfaces), plausible)
