"""Fit the numeric parameters of a user's policy with CMA-ES (Hansen, 2016), and confirm the gain on fresh deals."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tembo_sim.analysis.bot_trials.trials import Gain, Trial
from tembo_sim.analysis.core.cell_player import Progress
from tembo_sim.analysis.core.selection import CannotAnswer
from tembo_sim.engine.contract.goal import Goal
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.contract.scoring_policy import VersionedScoringParameters
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.engine.core.settings import bounds
from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.lineup import holds_gil, is_users, parameters_model, policy_of
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading import read_number
from tembo_sim.experiment.reading.limits import MAX_GAMES

COMPILED_GAMES, PYTHON_GAMES = 200_000, 20_000
_GENERATIONS, _LEAST_POPULATION = 25, 8
_FITTING_TO_CONFIRMING = 10
_FIRST_DEAL = MAX_GAMES  # no run plays these


class Dial(NamedTuple):
    name: str
    start: int | float  # a whole number stays whole
    low: float
    high: float
    takes_fractions: bool

    @property
    def step(self) -> float:
        """How far the first generation spreads."""
        usual = abs(self.start) / 2 or 1.0
        spread = (self.high - self.low) / 4 if math.isfinite(self.high - self.low) else usual
        return max(spread, 1.0) if isinstance(self.start, int) else spread

    def value(self, steps: float) -> int | float:
        """A fraction is rounded to at most a hundredth of a step, so that a narrow range is as fine as a wide one."""
        decimals = 0 if isinstance(self.start, int) else 2 - math.floor(math.log10(self.step))
        return type(self.start)(np.clip(round(self.start + steps * self.step, decimals), self.low, self.high))


@dataclass(frozen=True)
class Fitted:
    spec: PolicySpec
    dials: Sequence[Dial]
    gain: Gain  # on deals that had no part in the fit


def own_policies(experiment: Experiment) -> list[PolicySpec]:
    """The experiment's policies that a user wrote, or that are the base of one of them."""
    specs = {spec.innermost.label: spec.innermost for spec in experiment.policies}
    return [s for s in specs.values() if is_users(s) or not in_package(type(policy_of(experiment.game, s)))]


def _dials(experiment: Experiment, spec: PolicySpec, vary: Sequence[str]) -> list[Dial]:
    model = parameters_model(experiment.game, spec)
    dials = {}
    for name, value in model.model_validate(dict(spec.parameters)):
        if type(value) in (int, float) and name not in VersionedScoringParameters.model_fields:
            field = model.model_fields[name]
            limits = bounds(field)
            start = float(value) if type(field.default) is float else value
            dials[name] = Dial(
                name, start, limits.get("ge", -math.inf), limits.get("le", math.inf), field.annotation is not int
            )
    if not vary:  # a field that a compiled policy writes is its memory
        memory = getattr(policy_of(experiment.game, spec), "memory_fields", ())
        dials = {name: dial for name, dial in dials.items() if name not in memory}
    if not dials:
        raise CannotAnswer(
            f"{spec.name} has no numbers to fit. Give it a parameter, as in @compiled_policy(greed=1.0)."
        )
    return list(
        {dial.name: dial for dial in (_varied(dials, text) for text in vary)}.values() if vary else dials.values()
    )


def _varied(dials: Mapping[str, Dial], text: str) -> Dial:
    typed, _, limits = (part.strip() for part in text.partition("="))
    name = spelling.match(typed, dials)
    if name is None:
        raise InputError(f"the policy has no numeric parameter '{typed}'. {suggest(typed, dials)}")
    if not limits:
        return dials[name]
    ends = [read_number(end.strip(), f"each end of {name}") for end in limits.split("..")]
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise InputError(f"write the range of {name} with its lower end first, as in {name}=0..1, not '{limits}'.")
    dial = dials[name]
    if not ends[0] <= dial.start <= ends[1]:
        raise InputError(f"{name} starts at {dial.start}, outside {limits}. Set it beside the policy's name first.")
    if isinstance(dial.start, int) and (ends[1] - ends[0] <= 1 or not all(end.is_integer() for end in ends)):
        if not dial.takes_fractions:
            advice = (
                f"To allow fractions, declare it as {name}={dial.start}.0 in the policy. Or give wider, whole ends."
            )
            raise InputError(f"{name} is a whole number, so it cannot be fitted within {limits}. {advice}")
        dial = dial._replace(start=float(dial.start))
    return dial._replace(low=max(ends[0], dial.low), high=min(ends[1], dial.high))


def fit_policy(
    experiment: Experiment,
    goal: Goal | None = None,
    vary: Sequence[str] = (),
    games: int | None = None,
    jobs: int | None = None,
    progress: Progress = False,
) -> Fitted:
    """Each generation plays new deals, which its candidates share. The answer is the last mean, not the luckiest."""
    from cmaes import CMA

    specs = own_policies(experiment)
    if len(specs) != 1:
        several = f"train fits one policy, and this experiment has {', '.join(spec.label for spec in specs)}."
        problem = several if specs else "no policy of your own plays, so there is nothing to train."
        raise CannotAnswer(f"{problem} Name one under `policy`.")
    start, dials = specs[0], _dials(experiment, specs[0], vary)
    games = games or (PYTHON_GAMES if holds_gil(experiment.game, specs) else COMPILED_GAMES)
    population = max(_LEAST_POPULATION, 4 + int(3 * math.log(len(dials))))
    ends = np.array([[(end - dial.start) / dial.step for end in (dial.low, dial.high)] for dial in dials])
    optimiser = CMA(np.zeros(len(dials)), 1.0, ends, seed=experiment.seed % 2**32, population_size=population)

    def at(point: np.ndarray) -> PolicySpec:
        values = {dial.name: dial.value(steps) for dial, steps in zip(dials, point, strict=True)}
        return replace(start, parameters={**start.parameters, **values})

    with Trial(experiment, start, goal, jobs, progress) as trial:
        each = max(1, games // (_GENERATIONS * population * trial.games_a_deal))
        confirming = max(2, games // (_FITTING_TO_CONFIRMING * trial.games_a_deal))
        trial.expect_games((_GENERATIONS * population * each + 2 * confirming) * trial.games_a_deal)
        for first in range(_FIRST_DEAL, _FIRST_DEAL + _GENERATIONS * each, each):
            points = [optimiser.ask() for _ in range(population)]
            worths = trial.worths([at(point) for point in points], range(first, first + each))
            if len(set(worths)) > 1:  # a tie would rank them at random
                optimiser.tell(list(zip(points, np.nan_to_num(-worths, posinf=1e30), strict=True)))
        fitted, fresh = at(optimiser.mean), first + each
        return Fitted(fitted, dials, trial.gain(fitted, range(fresh, fresh + confirming)))
