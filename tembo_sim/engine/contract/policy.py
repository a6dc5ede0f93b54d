"""The Policy contract: how a policy is named, what compiled code holds for it, and what it is given."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, TypeGuard

import numpy as np
from pydantic import Field

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.core.rules import ANY_MOVES, Rules
from tembo_sim.engine.core.seat import PLAYER, choose_at_random
from tembo_sim.engine.core.settings import Model, Setup
from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.engine.jit.memory import address


@dataclass(frozen=True)
class PolicySpec:
    """A policy as an experiment names it, complete enough to travel to another machine.

    `files` has the content of each file that a parameter names, by parameter; a user's source file is under "source".
    `instance` is a policy object handed over in Python. `base` is the policy whose label is in the parameter `base`
    of `lookahead`.
    """

    name: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    files: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    instance: Any = field(default=None, repr=False)
    base: "PolicySpec | None" = None

    @property
    def innermost(self) -> "PolicySpec":
        """The one that may be a user's code."""
        return self.base or self

    @property
    def label(self) -> str:
        """Its value in the `policy` column, such as `expert(simulations=200)`."""
        given = ", ".join(f"{name}={_plain(value)}" for name, value in sorted(_in_play(self.parameters).items()))
        return f"{self.name}({given})" if given else self.name

    @property
    def plausible(self) -> list[Mapping[str, float]]:
        """The dials of each table that it may stand for. A user's own parameter of this name is none of these."""
        lineups = self.parameters.get("plausible")
        return list(lineups) if _are_dial_settings(lineups) else []


def _are_dial_settings(value: Any) -> TypeGuard[Sequence[Mapping[str, float]]]:
    return isinstance(value, list | tuple) and all(isinstance(dials, Mapping) for dials in value)


def _in_play(parameters: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: value for name, value in parameters.items() if not (name == "plausible" and _are_dial_settings(value))
    }


def _plain(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_plain, value))}]"
    return f"{value:.12g}" if isinstance(value, float) else str(value)


class PolicyParameters(Model):
    """What every policy takes. The engine applies these, so a policy need not know of them."""

    mistakes: float = Field(0.0, ge=0, le=1, description="the share of decisions that are made at random")
    mistakes_interval: tuple[float, float] | None = Field(
        None, description="the doubt about `mistakes` that `calibrate` found; play ignores it, questions report on it"
    )
    never: tuple[str, ...] = Field((), description="kinds of move to avoid while there is any other")


class VersionedParameters(PolicyParameters):
    """What the package's own policies take. A user's policy is free to have a `version` that means something else."""

    version: int | None = Field(
        None, ge=1, description="the released version that plays: by default the newest, or a stored run's own"
    )


def named_version(parameters: Mapping[str, Any]) -> int | None:
    """The version that a built-in policy's parameters ask for. Calibrations that name none were fitted to the first."""
    if parameters.get("version") is not None:
        return parameters["version"]
    return 1 if parameters.get("mistakes_interval") else None


@dataclass(frozen=True)
class CompiledPolicy:
    """What a seat's PLAYER record is filled from."""

    choose: Entry
    parameters: np.ndarray | None = None
    memory_size: int = 0
    scratch_size: int = 0
    blind: bool = False  # it never looks at the view, so none is made
    refers_to: Any = None  # what `parameters` holds addresses of, to keep it alive
    # `(tables, view, first_view, moves, player)` gives the chance that the seat to move wins, or PLAY_ON while a
    # rollout from `first_view` should go further. `pacing` wants it at once, and passes `view` itself as `first_view`.
    # It lets a co-operative game's rollouts end early. `moves` is working space.
    estimate: Entry | None = None
    estimate_score: Entry | None = None  # the same for what the game says to minimise or maximise, times its sign
    least_gains: tuple[float, float] = (0, 0)  # of each estimate: a smaller difference may be only its own error


def fill_player(player: Any, policy: CompiledPolicy) -> None:
    """Set those fields of a PLAYER record that do not depend on the seat."""
    player["choose"], player["blind"], player["memory_size"] = policy.choose.address, policy.blind, policy.memory_size
    player["parameters"] = 0 if policy.parameters is None else address(policy.parameters)


def choose_entry(function: Callable[..., Any], rules: Rules) -> Entry:
    """Compile `function(tables, view, moves, player)`, which returns the index of its choice in `moves.code`."""
    return Entry(function, int, rules.tables_dtype, rules.state_dtype, rules.moves_dtype, PLAYER)


def any_game_choose_entry(function: Callable[..., Any]) -> Entry:
    """As `choose_entry`, for a policy that serves every game and so gets tables and view as addresses."""
    return Entry(function, int, int, int, ANY_MOVES, PLAYER)


class BuiltinPolicy:
    """A compiled policy that a game offers by name."""

    summary: ClassVar[str]
    parameters_model: ClassVar[type[PolicyParameters]] = PolicyParameters
    file_parameters: ClassVar[tuple[str, ...]] = ()  # those whose value is the path of a file

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        raise NotImplementedError

    def scores(
        self, match: Match, parameters: Any, files: Mapping[str, bytes], view: np.ndarray, moves: np.ndarray
    ) -> np.ndarray | None:
        """How well it likes each of these move codes in a view, higher being better; None if it only chooses."""
        return None

    def check_files(self, files: Mapping[str, bytes]) -> None:
        """Raise InputError if a file that a parameter names is of no use."""

    def cautions(self, setup: Setup, parameters: Any, files: Mapping[str, bytes]) -> list[str]:
        """A sentence for each way in which the set-up lies outside what the policy was made for."""
        return []

    def can_estimate(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> bool:
        """Whether a search should trust its `estimate`. Adding a rule must not change the answer, and so the search."""
        return True

    def declined_rules(self, setup: Setup, parameters: Any) -> set[str]:
        """The sentence of each added rule that it is allowed to use, but does not know how to."""
        return set()

    def lessons(self, game: Any, parameters: Any, files: Mapping[str, bytes]) -> dict[str, tuple[int | None, bytes]]:
        """Each training that it needs before it plays in an experiment, by name: its games, and its first weights."""
        return {}

    def shipped_data(self) -> bytes:
        """Package data that its choices depend on."""
        return b""

    def version_of_files(self, files: Mapping[str, bytes]) -> int | None:
        """The version of this policy that these files were made for, if they say."""
        return None

    def fingerprint(self, spec: PolicySpec) -> str:
        """Changes with the policy's data or parameters, but not when a release adds a parameter with a default."""
        kind, given = type(self), self.parameters_model.model_validate(dict(spec.parameters))
        ours = self.parameters_model.model_fields if in_package(kind) else PolicyParameters.model_fields
        changed = given.model_dump(exclude_defaults=True)
        parameters = given.model_dump(exclude={*ours}) | changed
        left_out = {*spec.files, *(("version", "rollouts_version") if is_versioned(self) else ())}
        parameters = {name: value for name, value in _in_play(parameters).items() if name not in left_out}
        shipped = self.shipped_data().replace(b"\r\n", b"\n")  # git changes line ends on Windows
        identity = json.dumps([None if in_package(kind) else kind.__qualname__, parameters], sort_keys=True)
        return short_hash(identity.encode(), shipped, *(spec.files[name] for name in sorted(spec.files)))


def is_versioned(policy: BuiltinPolicy) -> bool:
    return issubclass(policy.parameters_model, VersionedParameters)


def searches(policy: BuiltinPolicy) -> bool:
    return "simulations" in policy.parameters_model.model_fields


def short_hash(*parts: bytes) -> str:
    return hashlib.sha256(b"".join(parts)).hexdigest()[:16]


_CHOOSE_AT_RANDOM = any_game_choose_entry(choose_at_random)


class RandomPolicy(BuiltinPolicy):
    summary = "picks uniformly among the legal moves"
    parameters_model = VersionedParameters

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        return CompiledPolicy(_CHOOSE_AT_RANDOM, blind=True)
