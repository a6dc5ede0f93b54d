"""The dials that a fit turns, and its prior."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.lineup import policy_of, version_parameters

MISTAKES = "mistakes"
_GENERAL = ("imprecision", MISTAKES)  # all other dials are blind spots
_CHANCE_OF_ZERO = {True: 0.1, False: 0.5}  # by whether the dial is general


@dataclass(frozen=True)
class Dials:
    """A *point* has a number from 0 to 1 for each dial. For `mistakes` it is the dial's square root, because a
    little of it loses many games.
    """

    policy: PolicySpec  # with the values of the dials that are not turned
    remarks: dict[str, str]  # by name

    @property
    def names(self) -> list[str]:
        return list(self.remarks)

    def __len__(self) -> int:
        return len(self.remarks)

    def values(self, points: np.ndarray) -> np.ndarray:
        return np.where([name == MISTAKES for name in self.remarks], points * points, points)

    def named(self, point: np.ndarray) -> dict[str, float]:
        values = zip(self.remarks, self.values(point).tolist(), strict=True)
        return {name: round(value, 4 if name == MISTAKES else 3) for name, value in values}

    def policy_at(self, point: np.ndarray) -> PolicySpec:
        return replace(self.policy, parameters={**self.policy.parameters, **self.named(point)})

    def from_prior(self, quantiles: np.ndarray) -> np.ndarray:
        """Points from uniform numbers. A dial is either at 0 or equally likely to be anywhere."""
        zero = np.array([_CHANCE_OF_ZERO[name in _GENERAL] for name in self.remarks])
        return np.maximum(0, (quantiles - zero) / (1 - zero))


def chosen_dials(game: Game, spec: PolicySpec, names: Sequence[str] = ()) -> Dials:
    """The dials to fit. By default these are the policy's own, or `mistakes` if it has none."""
    policy = policy_of(game, spec)
    own = policy.dials if isinstance(policy, ScoringPolicy) else {}
    offered = own | {MISTAKES: "makes moves at random"}
    for name in (name for name in names if spelling.match(name, offered) is None):
        raise InputError(f"{spec.name} has no dial '{name}'. {suggest(name, offered)}")
    wanted = {spelling.match(name, offered) for name in names} or set(own) or {MISTAKES}
    outdated = {"mistakes_interval", *(["plausible"] if spec.plausible else []), *([] if names else [MISTAKES])}
    kept = {name: value for name, value in spec.parameters.items() if name not in outdated}
    spec = replace(spec, parameters=kept | version_parameters(game, spec))
    return Dials(spec, {name: remark for name, remark in offered.items() if name in wanted})
