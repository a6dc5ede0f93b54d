"""Seat the policies that an experiment names, and play deals with them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import singledispatch
from typing import Any

import numpy as np
from pydantic import ValidationError

from tembo_sim.engine.batch.loops import ADVANCE, OPEN, WRITE_ROWS
from tembo_sim.engine.batch.observer import Observer
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.goal import goal_of
from tembo_sim.engine.contract.lessons import learned_weights, weights_at_hand
from tembo_sim.engine.contract.lookahead_policy import Lookahead, LookaheadParameters, base_of
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.play import Played, Seated, StopFlag, play_compiled
from tembo_sim.engine.contract.policy import BuiltinPolicy, PolicyParameters, PolicySpec, searches, short_hash
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy
from tembo_sim.engine.contract.search_policy import SearchParameters, TreeSearch, rollout_policy, rollout_version
from tembo_sim.engine.core.errors import InputError, PolicyError, user_traceback
from tembo_sim.engine.core.game_loop import PLAY_CHUNK
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.plugins.adapters import PythonPolicy, user_policy
from tembo_sim.engine.plugins.compiled import with_current_globals
from tembo_sim.engine.plugins.python_loop import play_with_python
from tembo_sim.engine.plugins.user_file import is_stored

HOW_TO_COMPILE = (
    "To compile it, put @compiled_policy (from tembo_sim.policykit) above a function that takes (view, moves, me) and "
    "returns the index of its move. Its keywords become the decorator's, and are read as me.name."
)


def is_users(spec: PolicySpec) -> bool:
    return spec.instance is not None or "source" in spec.files


def _parameters(policy: BuiltinPolicy, spec: PolicySpec) -> Any:
    return policy.parameters_model.model_validate(dict(spec.parameters))


def policy_version(game: Game, spec: PolicySpec) -> int | None:
    """The version that plays. None for a user's code, which is known by its content."""
    return None if is_users(spec) else game.policy_version(spec.name, spec.parameters, spec.files)


def version_parameters(game: Game, spec: PolicySpec) -> dict[str, int]:
    """What to add to the policy in a file, so that later releases play it as this one does."""
    version = policy_version(game, spec)
    if version is None:
        return {}
    parameters = _parameters(policy_of(game, spec), spec)
    rollouts = rollout_version(game, parameters)[1] if isinstance(parameters, SearchParameters) else 1
    wanted = {"version": version} | ({"rollouts_version": rollouts} if rollouts > 1 else {})
    return {name: value for name, value in wanted.items() if spec.parameters.get(name) is None}


def policy_of(game: Game, spec: PolicySpec) -> BuiltinPolicy:
    return user_policy(spec) if is_users(spec) else game.policy(spec.name, policy_version(game, spec))


def parameters_model(game: Game, spec: PolicySpec) -> type[PolicyParameters]:
    """The parameters that a policy of any kind takes."""
    return policy_of(game, spec).parameters_model


def has_own_version(game: Game, spec: PolicySpec) -> bool:
    """Whether it has a user's parameter called `version`. Sweeping that leaves built-in policies as they are."""
    return policy_version(game, spec) is None and "version" in parameters_model(game, spec).model_fields


def check_policy(game: Game, spec: PolicySpec) -> None:
    """Raise InputError, pydantic's ValidationError or PolicyError unless this policy can be seated."""
    parameters = _parameters(policy_of(game, spec), spec)
    game.restriction_mask(parameters.never)
    if isinstance(parameters, SearchParameters):
        rollout_policy(game, parameters)
    if isinstance(parameters, LookaheadParameters):
        goal_of(game, parameters.minimise, parameters.maximise)
        _check_base(game, base_of(game, spec))
    policy_of(game, spec).check_files(spec.files)


def _check_base(game: Game, base: PolicySpec) -> None:
    if holds_gil(game, [base]):
        raise InputError(f"{base.name} is plain Python, and far too slow for rollouts. {HOW_TO_COMPILE}")
    if not is_users(base) and searches(policy_of(game, base)):
        raise InputError(f"'{base.name}' searches, so it is too slow for rollouts: name a base that does not.")


def learners(game: Game, spec: PolicySpec) -> list[PolicySpec]:
    """The policy if it is `learned`, or the `learned` that it builds on, if any."""
    if spec.name == "lookahead" and not is_users(spec):
        spec = base_of(game, spec)
    elif spec.name == "ismcts" and not is_users(spec):
        spec = PolicySpec(spec.parameters.get("rollouts") or game.rollout_policy)
    return [spec] if spec.name == "learned" and not is_users(spec) else []


def lessons_of(game: Game, specs: Iterable[PolicySpec]) -> dict[str, tuple[int | None, bytes]]:
    """For each lesson that these policies need, its training games and the weights that it starts from."""
    lessons: dict[str, tuple[int | None, bytes]] = {}
    for spec in (learner for each in specs for learner in learners(game, each)):
        policy = policy_of(game, spec)
        lessons |= policy.lessons(game, _parameters(policy, spec), spec.files)
    return lessons


def learned_bots(game: Game, specs: Iterable[PolicySpec]) -> dict[str, bytes]:
    """The weights of each lesson that these policies need. This trains those that are not at hand."""
    course, lessons = game._course, lessons_of(game, specs)
    return {lesson: learned_weights(game, course, *asked) for lesson, asked in lessons.items() if course}


def bots_at_hand(game: Game, specs: Iterable[PolicySpec]) -> dict[str, bytes | None]:
    """As `learned_bots`, with None in place of any training."""
    course, lessons = game._course, lessons_of(game, specs)
    return {lesson: weights_at_hand(game, course, *asked) for lesson, asked in lessons.items() if course}


def policy_fingerprint(game: Game, spec: PolicySpec) -> str:
    """Changes with a built-in policy's version, parameters or weights, and with the content of a user's."""
    policy = policy_of(game, spec)
    # The policy that a search builds on counts by what it is, below, whether or not it is named.
    inner = {TreeSearch: "rollouts", Lookahead: "base"}.get(type(policy))
    own = replace(spec, parameters={name: value for name, value in spec.parameters.items() if name != inner})
    parts: list[object] = [policy_version(game, spec), policy.fingerprint(own)]
    parts += policy.lessons(game, _parameters(policy, spec), spec.files)
    if isinstance(policy, TreeSearch):
        parameters = _parameters(policy, spec)
        parts += [policy_fingerprint(game, inner) for inner in learners(game, spec)]
        parts += [rollout_version(game, parameters), rollout_policy(game, parameters).fingerprint(PolicySpec(""))]
    if isinstance(policy, Lookahead):
        base = base_of(game, spec)
        parts += [base.name.rpartition(":")[2], policy_fingerprint(game, base)]
    return short_hash(repr(parts).encode())


def _stored_parameters(policy: BuiltinPolicy, spec: PolicySpec) -> PolicyParameters:
    """A stored run opens without its policies being checked, so that a later release's can still be summarised."""
    try:
        return _parameters(policy, spec)
    except ValidationError as error:
        raise InputError(
            f"policy {spec.label} has a parameter that this tembo-sim cannot read. The run's run.json is damaged, or "
            "was written by a later release."
        ) from error


@singledispatch
def policy_cautions(game: Game, setup: Setup, spec: PolicySpec) -> list[str]:
    """No code from a results folder is run for these. A stored game overrides this, and answers from its data."""
    was_an_object = not is_users(spec) and spec.name not in game.policies
    if was_an_object or is_stored(spec.innermost.files.get("source")):
        return game.cautions(setup)
    policy = policy_of(game, spec)
    if isinstance(policy, Lookahead):
        return policy_cautions(game, setup, base_of(game, spec))
    return [*game.cautions(setup), *policy.cautions(setup, _stored_parameters(policy, spec), spec.files)]


def declined_rules(game: Game, setup: Setup, spec: PolicySpec) -> set[str]:
    policy = policy_of(game, spec)
    return policy.declined_rules(setup, _parameters(policy, spec))


@singledispatch
def turned_dials(game: Game, spec: PolicySpec) -> dict[str, tuple[str, float]]:
    """The remark and the value of each dial of a built-in policy that is above 0. A stored game overrides this."""
    if is_users(spec) or spec.name not in game.policies:
        return {}
    policy = policy_of(game, spec)
    values = dict(_stored_parameters(policy, spec))
    remarks = (policy.dials if isinstance(policy, ScoringPolicy) else {}) | {"mistakes": "moves at random"}
    return {name: (remark, values[name]) for name, remark in remarks.items() if values[name]}


def holds_gil(game: Game, specs: Sequence[PolicySpec]) -> bool:
    """Whether these policies need processes rather than threads to use several cores."""
    return any(isinstance(policy_of(game, spec), PythonPolicy) for spec in specs)


def seat_policy(match: Match, policy: BuiltinPolicy, spec: PolicySpec) -> Seated:
    parameters = _parameters(policy, spec)
    if not isinstance(policy, Lookahead):
        return Seated(spec.label, with_current_globals(policy.build(match, parameters, spec.files)), parameters)
    base_spec = base_of(match.game, spec)
    base = policy_of(match.game, base_spec)
    seated = seat_policy(match, base, base_spec)
    built = policy.build_on(match, parameters, base, seated.parameters, base_spec.files, seated.policy)
    return Seated(spec.label, built, parameters)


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
            trace = user_traceback(error.__cause__) if error.__cause__ else ""
            if "\n" not in trace:  # it has no line of the user's, so it would only say the same again
                raise
            raise PolicyError(f"{error}\n{trace}") from error.__cause__
