"""Seat the policies that an experiment names, and play deals with them."""

from collections.abc import Sequence

import numpy as np

from tembo_sim.engine.game import Game
from tembo_sim.engine.loop import PLAY_CHUNK
from tembo_sim.engine.match import Match
from tembo_sim.engine.play import Played, Seated, StopFlag, play_compiled
from tembo_sim.engine.policy import PolicySpec
from tembo_sim.engine.settings import Setup


def check_policy(game: Game, spec: PolicySpec) -> None:
    """Raise InputError, pydantic's ValidationError or PolicyError unless this policy can be seated."""
    game.restriction_mask(game.policy(spec.name).parameters_model.model_validate(dict(spec.parameters)).never)


def policy_fingerprint(game: Game, spec: PolicySpec) -> str:
    return game.policy(spec.name).fingerprint(spec)


def policy_cautions(game: Game, setup: Setup, spec: PolicySpec) -> list[str]:
    policy = game.policy(spec.name)
    return policy.cautions(setup, policy.parameters_model.model_validate(dict(spec.parameters)), spec.files)


def holds_gil(game: Game, specs: Sequence[PolicySpec]) -> bool:
    """Whether these policies need processes rather than threads to use several cores."""
    return any(spec.name not in game.policies for spec in specs)


def _seat(match: Match, spec: PolicySpec) -> Seated:
    policy = match.game.policy(spec.name)
    parameters = policy.parameters_model.model_validate(dict(spec.parameters))
    return Seated(spec.label, policy.build(match, parameters, spec.files), parameters)


class Lineup:
    """One policy for each seat of a match. Threads may share it."""

    def __init__(self, match: Match, specs: Sequence[PolicySpec]) -> None:
        self.match = match
        self._seats: list[Seated] = []
        for spec in specs:
            first = specs.index(spec)
            self._seats.append(self._seats[first] if first < len(self._seats) else _seat(match, spec))

    def compile(self) -> None:
        """Compile or load all that `play` needs, so that workers do not wait on one another."""
        self.match.deal(0, 0)
        for entry in (PLAY_CHUNK, *(seated.policy.choose for seated in self._seats)):
            entry.compiled()

    def play(self, seed: int, deals: np.ndarray, plays: np.ndarray, stop: StopFlag | None = None) -> Played:
        """Play game `i` as play `plays[i]` of deal `deals[i]`. A game's result depends on nothing else."""
        return play_compiled(self.match, self._seats, seed, deals, plays, stop or StopFlag())
