"""What recorded moves say about the dials.

A move's chance is a mixture over the combinations of blind spots, so each decision is scored once for each of them. A
*lapse*, a move at random, explains those that the policy would never make.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from tembo_sim.analysis.calibration.dials import MISTAKES, Dials
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy
from tembo_sim.engine.core.weakness import UNSCORED
from tembo_sim.engine.lineup import policy_of
from tembo_sim.experiment.results.replay import HAND, Replay
from tembo_sim.statistics.likelihood import heavy_tailed

_MOST_DECISIONS = 3000  # by then the doubt that remains is about the model, not the dials
_MOST_SCORINGS = 300_000  # each blind spot doubles the work of a decision
_IMPRECISIONS = np.linspace(0, 1, 21)
_LEAST_LAPSE, _STEP = 1e-3, 1e-4
# How far the dials that best predict a table's results may lie from those that best predict its moves.
_SLACK, _SLACK_A_LAPSE = 0.02, 3.0


@dataclass(frozen=True)
class MoveEvidence:
    """A likelihood in short: its peak and curvature, widened by the slack."""

    decisions: int
    lapses: float  # the share of moves that no dial explains
    values: np.ndarray
    precision: np.ndarray

    def log_likelihood(self, values: np.ndarray) -> np.ndarray:
        away = values - self.values
        return heavy_tailed((away @ self.precision * away).sum(1), len(self.values))


def _decisions(policy: ScoringPolicy, dials: Dials, replay: Replay) -> Iterator[tuple[np.ndarray, float]]:
    """For each choice, the chance of its move by imprecision and mask of blind spots, and its chance at random."""
    parameters = policy.parameters_model.model_validate(dict(dials.policy.parameters))
    masks = range(1 << len(policy.blind_spots))
    for position, move, by in zip(replay.positions(), replay.moves, replay.chosen_by, strict=False):
        if by == HAND and len(moves := position.legal_moves()) > 1:
            view = position.observe(position.seat).state
            scores = policy.scores_overlooking(replay.match, parameters, dials.policy.files, view, moves, masks)
            played = scores[:, [moves.index(move)]]
            others = np.delete(scores, moves.index(move), axis=1)
            distinct, index = np.unique(
                np.c_[played, others[:, (others > UNSCORED).any(0)]], axis=0, return_inverse=True
            )
            chances = np.array([policy.pick_chances(distinct, value)[:, 0] for value in _IMPRECISIONS])
            yield chances[:, index], 1 / len(moves)


def weigh_moves(dials: Dials, replays: Sequence[Replay], rng: np.random.Generator) -> MoveEvidence | None:
    """What the recorded moves say about these dials, or None if they say nothing."""
    if not replays or dials.names == [MISTAKES]:
        return None
    policy, found = policy_of(replays[0].match.game, dials.policy), list[tuple[np.ndarray, float]]()
    assert isinstance(policy, ScoringPolicy)
    for index in rng.permutation(len(replays)):
        if len(found) < min(_MOST_DECISIONS, _MOST_SCORINGS >> len(policy.blind_spots)):
            found += _decisions(policy, dials, replays[index])
    if not found:
        return None
    chances, at_random = np.stack([each for each, _ in found], axis=1), np.array([each for _, each in found])
    parameters = policy.parameters_model.model_validate(dict(dials.policy.parameters))
    free = list(dict.fromkeys([*dials.names, MISTAKES]))
    bits = np.arange(chances.shape[2])[:, None] >> np.arange(len(policy.blind_spots)) & 1

    def log_chances(values: np.ndarray) -> np.ndarray:
        named = dict(parameters) | dict(zip(free, values, strict=True))
        spots = np.array([named[name] for name in policy.blind_spots])
        place = np.interp(named["imprecision"], _IMPRECISIONS, np.arange(len(_IMPRECISIONS)))
        below = min(int(place), len(_IMPRECISIONS) - 2)
        lower, upper = chances[below : below + 2] @ np.where(bits, spots, 1 - spots).prod(1)
        lapse = _LEAST_LAPSE + (1 - _LEAST_LAPSE) * named[MISTAKES]
        return np.log((1 - lapse) * (lower + (place - below) * (upper - lower)) + lapse * at_random)

    bounds = [(0, 1)] * len(free)
    best = minimize(lambda values: -log_chances(values).mean(), np.full(len(free), 0.3), bounds=bounds).x
    steps = np.diag(np.where(best > 0.5, -_STEP, _STEP))
    slopes = np.array([(log_chances(best + step) - log_chances(best)) / step.sum() for step in steps])
    count, lapses = len(dials), float(best[-1])
    covariance = np.linalg.inv(slopes @ slopes.T + 1e-3 * np.eye(len(free)))[:count, :count]
    slack = _SLACK + _SLACK_A_LAPSE * lapses * (MISTAKES not in dials.names)
    return MoveEvidence(len(found), lapses, best[:count], np.linalg.inv(covariance + slack**2 * np.eye(count)))
