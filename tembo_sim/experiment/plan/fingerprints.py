"""Short hashes that change when the code or data behind a game's results does."""

import hashlib
from collections.abc import Iterable

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.jit.cache import in_package, source_digest
from tembo_sim.engine.lineup import policy_fingerprint
from tembo_sim.experiment.plan.model import Experiment

_PLAY_LOOP = "tembo_sim.engine.core.game_loop"


def rules_fingerprint(experiment: Experiment) -> str:
    kind = type(experiment.game)
    modules = [_PLAY_LOOP, kind.__module__] if in_package(kind) else [_PLAY_LOOP]
    code = "".join(map(source_digest, modules)).encode()
    return hashlib.sha256(code + (experiment.game_spec.source or b"")).hexdigest()[:16]


def policy_fingerprints(game: Game, specs: Iterable[PolicySpec]) -> list[str]:
    """One for each spec. Thousands of cells may share a policy, which is hashed once."""
    known: dict[str, str] = {}
    found = []
    for spec in specs:
        label = spec.label
        if label not in known:
            known[label] = policy_fingerprint(game, spec)
        found.append(known[label])
    return found
