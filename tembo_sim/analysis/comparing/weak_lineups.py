"""Tables that win equally often, each weak in its own way. docs/reference/statistics.md gives the method."""

import math
from collections.abc import Callable, Sequence

import numpy as np
import polars as pl

from tembo_sim.analysis.core.cell_player import CellPlayer
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy
from tembo_sim.experiment.plan.model import Cell
from tembo_sim.experiment.plan.spans import plays_a_deal

_USUAL_RATE = 0.5  # where a change shows most
_LEAST_SPAN = 0.1  # between the win rates of the best table and the worst
_NEAR_ENOUGH = 0.05
_AMOUNTS = (0, 0.25, 0.5, 1, 1.25, 1.5, 2)
_SURVEY_GAMES, _STEP_GAMES, _STEPS = 150, 500, 4


def policy_with_blind_spots(game: Game) -> ScoringPolicy | None:
    """The game's default policy, if it plays for a team and can be weak in several ways."""
    policy = game.policy(game.default_policy)
    return policy if game.cooperative and isinstance(policy, ScoringPolicy) and policy.blind_spots else None


def _dials(dial: str, amount: float) -> dict[str, float]:
    """The dials for an amount of weakness. Up to 1 it turns this dial, and any more becomes imprecision."""
    values = {"imprecision": amount - 1, dial: min(amount, 1)}
    return {name: round(float(value), 3) for name, value in values.items() if value >= 0.001}


class _Trials:
    """Plays the baseline on deals beyond those of the comparison, and new ones each time."""

    def __init__(self, cell_player: CellPlayer, seated: Callable[[PolicySpec], list[Cell]]) -> None:
        self._cell_player, self._seated, self._fresh = cell_player, seated, cell_player.experiment.games

    def spec(self, dial: str, amount: float) -> PolicySpec:
        return PolicySpec(self._cell_player.experiment.game.default_policy, _dials(dial, amount))

    def win_rates(self, lineups: Sequence[tuple[str, float]], games: int) -> np.ndarray:
        experiment, seatings = self._cell_player.experiment, [self._seated(self.spec(*lineup)) for lineup in lineups]
        deals = min(experiment.games, math.ceil(games / sum(plays_a_deal(experiment, cell) for cell in seatings[0])))
        played = self._cell_player.play(
            [cell for cells in seatings for cell in cells], range(self._fresh, self._fresh + deals)
        )
        self._fresh += deals
        rates = played.group_by(pl.col("cell") // len(seatings[0])).agg(pl.mean("won")).sort("cell")
        return rates["won"].to_numpy()


def equally_weak_lineups(
    cell_player: CellPlayer, seated: Callable[[PolicySpec], list[Cell]]
) -> tuple[float, dict[str, PolicySpec]]:
    """A win rate, and by its remark each table that has it in the cells that `seated` gives for a policy."""
    policy, trials = policy_with_blind_spots(cell_player.experiment.game), _Trials(cell_player, seated)
    assert policy is not None
    dials = list(policy.dials)
    survey = trials.win_rates([(dial, amount) for dial in dials for amount in _AMOUNTS], _SURVEY_GAMES)
    curves = np.minimum.accumulate(survey.reshape(len(dials), -1), axis=1)
    best, worst = curves.max(), curves.min()
    target = round(float(np.clip(_USUAL_RATE, worst + (best - worst) / 3, best - (best - worst) / 3)), 2)
    if best - worst < _LEAST_SPAN:
        return target, {}

    def lineups_at(aims: np.ndarray) -> list[tuple[str, float]]:
        return [
            (dial, float(np.interp(-aim, -curve, _AMOUNTS)))
            for dial, aim, curve in zip(dials, aims, curves, strict=True)
        ]

    # Robbins and Monro's search: the survey's rough curves say how far to move, and each step counts for less.
    aims, rates = np.full(len(dials), target), []
    for step in range(1, _STEPS + 1):
        rates.append(trials.win_rates(lineups_at(aims), _STEP_GAMES))
        aims += (target - rates[-1]) / step
    matched = np.abs(np.mean(rates[_STEPS // 2 :], axis=0) - target) <= _NEAR_ENOUGH
    lineups = {}
    for (dial, amount), is_matched in zip(lineups_at(aims), matched, strict=True):
        if is_matched:
            also = " and is imprecise" if len(_dials(dial, amount)) > 1 else ""
            lineups[policy.dials[dial] + also] = trials.spec(dial, amount)
    return target, lineups
