"""Short hashes of what plays. Built-in code is known by its version, and a user's code by its content."""

from collections.abc import Iterable

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec, short_hash
from tembo_sim.engine.lineup import policy_fingerprint
from tembo_sim.engine.plugins.digest import object_digest
from tembo_sim.engine.plugins.loader import file_digest
from tembo_sim.experiment.plan.model import Experiment


def rules_fingerprint(experiment: Experiment) -> str:
    spec = experiment.game_spec
    source = b"" if spec.source is None else file_digest(spec.name, spec.source)
    if not source and experiment.game._written_as:  # a class in a notebook, which is often edited
        source = object_digest(experiment.game._written_as)
    return short_hash(f"{experiment.game.rules_version}:".encode(), source)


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
