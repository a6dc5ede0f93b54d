"""Seat the policies that an experiment names, and play deals with them."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tembo_sim.engine.batch.loops import ADVANCE, OPEN, WRITE_ROWS
from tembo_sim.engine.batch.observer import Observer
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import BuiltinPolicy, PolicyParameters, PolicySpec
from tembo_sim.engine.contract.search_policy import SearchParameters, TreeSearch, rollout_policy
from tembo_sim.engine.core.errors import PolicyError
from tembo_sim.engine.core.game_loop import PLAY_CHUNK
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.jit.cache import source_digest
from tembo_sim.engine.play import Played, Seated, StopFlag, play_compiled
from tembo_sim.engine.plugins.adapters import PythonPolicy, UserPolicy, user_policy
from tembo_sim.engine.plugins.loader import user_traceback
from tembo_sim.engine.plugins.python_loop import play_with_python


def policy_of(game: Game, spec: PolicySpec) -> BuiltinPolicy:
    if spec.instance is not None or "source" in spec.files:
        return user_policy(spec)
    return game.policy(spec.name)


def parameters_model(game: Game, spec: PolicySpec) -> type[PolicyParameters]:
    """The parameters that a policy of any kind takes."""
    return policy_of(game, spec).parameters_model


def check_policy(game: Game, spec: PolicySpec) -> None:
    """Raise InputError, pydantic's ValidationError or PolicyError unless this policy can be seated."""
    parameters = parameters_model(game, spec).model_validate(dict(spec.parameters))
    game.restriction_mask(parameters.never)
    if isinstance(parameters, SearchParameters):
        rollout_policy(game, parameters.rollouts)
    policy_of(game, spec).check_files(spec.files)


def policy_fingerprint(game: Game, spec: PolicySpec) -> str:
    policy = policy_of(game, spec)
    if isinstance(policy, UserPolicy):
        # It sees the game through its views and features, and may ask any built-in policy for scores.
        builtins = [policy_fingerprint(game, PolicySpec(name)) for name in game.policies]
        parts = [policy.fingerprint(spec), source_digest(type(game.views).__module__), *builtins]
        return hashlib.sha256("".join(parts).encode()).hexdigest()[:16]
    if not isinstance(policy, TreeSearch):
        return policy.fingerprint(spec)
    # Search plays as its rollout policy leads it to, so that policy's code and weights count too.
    rollouts = rollout_policy(game, spec.parameters.get("rollouts")).fingerprint(PolicySpec("rollouts"))
    return policy.fingerprint(replace(spec, files={"rollouts_fingerprint": rollouts.encode()}))


def policy_cautions(game: Game, setup: Setup, spec: PolicySpec) -> list[str]:
    policy = policy_of(game, spec)
    return policy.cautions(setup, policy.parameters_model.model_validate(dict(spec.parameters)), spec.files)


def holds_gil(game: Game, specs: Sequence[PolicySpec]) -> bool:
    """Whether these policies need processes rather than threads to use several cores."""
    return any(isinstance(policy_of(game, spec), PythonPolicy) for spec in specs)


def seat_policy(match: Match, policy: BuiltinPolicy, spec: PolicySpec) -> Seated:
    parameters = policy.parameters_model.model_validate(dict(spec.parameters))
    return Seated(spec.label, policy.build(match, parameters, spec.files), parameters)


class Lineup:
    """One policy for each seat of a match. Threads may share it."""

    def __init__(self, match: Match, specs: Sequence[PolicySpec]) -> None:
        self.match = match
        self.policies: list[BuiltinPolicy] = []
        self.seats: list[Seated] = []
        for seat, spec in enumerate(specs):
            first = specs.index(spec)
            self.policies.append(self.policies[first] if first < seat else policy_of(match.game, spec))
            self.seats.append(self.seats[first] if first < seat else seat_policy(match, self.policies[seat], spec))
        self._with_python = any(isinstance(policy, PythonPolicy) for policy in self.policies)

    def compile(self) -> None:
        """Compile or load all that `play` needs, so that workers do not wait on one another."""
        self.match.deal(0, 0)
        loops = (OPEN, ADVANCE, WRITE_ROWS) if self._with_python else (PLAY_CHUNK,)
        for entry in (*loops, *(seated.policy.choose for seated in self.seats)):
            entry.compiled()
        if self._with_python:
            Observer(self.match).compile()

    def play(self, seed: int, deals: np.ndarray, plays: np.ndarray, stop: StopFlag | None = None) -> Played:
        """Play game `i` as play `plays[i]` of deal `deals[i]`. A game's result depends on nothing else."""
        stop = stop or StopFlag()
        if self._with_python:
            return play_with_python(self.match, self.seats, self.policies, seed, deals, plays, stop)
        try:
            return play_compiled(self.match, self.seats, seed, deals, plays, stop)
        except PolicyError as error:
            if error.__cause__ is None:
                raise
            raise PolicyError(f"{error}\n{user_traceback(error.__cause__)}") from error.__cause__
