"""Fingerprints as tembo-sim 0.1.0 (commit a7d9a62) made them, so that its runs can be carried on.

It hashed its own source text. `first_release.json` has those hashes and its parameters' defaults, and never changes.
A run of any other code from before versions were stored matches none of them.
"""

import base64
import json
from functools import cache
from importlib import resources
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import BuiltinPolicy, PolicyParameters, PolicySpec, short_hash
from tembo_sim.engine.contract.search_policy import TreeSearch
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.lineup import policy_of, policy_version
from tembo_sim.engine.plugins.adapters import UserPolicy
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.storage.manifest import Manifest

_COMMON_DEFAULTS = {"mistakes": 0.0, "mistakes_interval": None, "never": ()}


@cache
def _hashes() -> dict[str, Any]:
    return json.loads(resources.files(__package__).joinpath("first_release.json").read_bytes())


def _builtin(game: Game) -> dict[str, Any]:
    """The hashes of the built-in game that this is, or extends. Empty for any other."""
    kinds: Any = type(game).__mro__
    names = (getattr(kind, "name", None) for kind in kinds if in_package(kind))
    return _hashes()["games"].get(next(names), {})


def _builtin_policies(game: Game) -> dict[str, Any]:
    return _hashes()["policies"] | _builtin(game).get("policies", {})


def wrote(stored: Manifest) -> bool:
    return "default_versions" not in stored["experiment"]


def rules_fingerprint(experiment: Experiment) -> str:
    rules = _builtin(experiment.game).get("rules", "") if in_package(type(experiment.game)) else ""
    return short_hash((_hashes()["loop"] + rules).encode(), experiment.game_spec.source or b"")


def same_policy(stored: Manifest, game: Game, spec: PolicySpec) -> bool:
    """Whether that release, given this policy, would have stored the fingerprint that the run has."""
    policy, views = policy_of(game, spec), type(game.views)
    if not isinstance(policy, UserPolicy):
        fingerprint = _compiled_fingerprint(game, policy, spec)
    elif in_package(views):
        views_hash = _hashes()["views"] if views is Views else _builtin(game).get("views", "")
        advisers = [
            _compiled_fingerprint(game, game.policy(name, 1), PolicySpec(name))
            for name, adviser in game.policies.items()
            if name in _builtin_policies(game) or not in_package(type(adviser))
        ]
        fingerprint = short_hash("".join([policy.fingerprint(spec), views_hash, *advisers]).encode())
    else:  # the hash of a user's own Views cannot be made again without that release's source
        return _same_source(stored["experiment"], spec)
    return policy_version(game, spec) in (None, 1) and fingerprint == stored["policy_fingerprints"].get(spec.label)


def _compiled_fingerprint(game: Game, policy: BuiltinPolicy, spec: PolicySpec) -> str:
    given, files = policy.parameters_model.model_validate(dict(spec.parameters)), spec.files
    if in_package(type(policy)):
        known = _builtin_policies(game).get(spec.name, {"code": "", "defaults": {}})
        code, defaults = known["code"], known["defaults"]
    else:
        code, defaults = type(policy).__qualname__, given.model_dump(exclude={*PolicyParameters.model_fields})
    if isinstance(policy, TreeSearch):
        name = spec.parameters.get("rollouts") or game.rollout_policy
        files = {"rollouts_fingerprint": _compiled_fingerprint(game, game.policy(name, 1), PolicySpec(name)).encode()}
    values = _COMMON_DEFAULTS | defaults | given.model_dump(exclude_unset=True)
    text = json.dumps([code, {name: value for name, value in values.items() if name not in files}], sort_keys=True)
    return short_hash(text.encode(), policy.shipped_data(), *(files[name] for name in sorted(files)))


def _same_source(data: dict[str, Any], spec: PolicySpec) -> bool:
    places = (item["files"].get("source") for item in data["policies"] if item["name"] == spec.name)
    sources = [base64.b64decode(data["files"][place]).splitlines() for place in places if place is not None]
    return spec.files.get("source", b"").splitlines() in sources
