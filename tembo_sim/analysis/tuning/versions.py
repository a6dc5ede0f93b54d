"""Write the policies' versions into an experiment's document, since tuned settings hold for those versions only."""

from collections.abc import Sequence
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.lookahead_policy import Lookahead, base_of
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import policy_of, version_parameters
from tembo_sim.experiment.plan.model import Experiment


def versioned_document(experiment: Experiment) -> dict[str, Any]:
    """The experiment's document with its policy's version written out. It may sweep at most one policy."""
    game, document = experiment.game, dict(experiment.document)
    if not game.has_decisions:
        return document
    if "policy" in experiment.axes:
        swept = document["sweep"]["policy"]
        policy = _versioned(game, swept[0] if isinstance(swept, list) else swept, experiment.cells[0].policies)
        return document | {"sweep": document["sweep"] | {"policy": [policy]}}
    for variant, specs in {cell.labels.get("variant"): cell.policies for cell in experiment.cells}.items():
        body = (document.get("variants") or {}).get(variant) or {}
        if body.get("policy"):
            body = body | {"policy": _versioned(game, body["policy"], specs)}
            document["variants"] = document["variants"] | {variant: body}
        else:
            document["policy"] = _versioned(game, experiment.document.get("policy") or game.default_policy, specs)
    return document


def _versioned(game: Game, written: Any, specs: Sequence[PolicySpec]) -> Any:
    """A value of `policy:` as the file wrote it, with the versions of the policies that it stands for."""
    if isinstance(written, list):
        seats = [[spec] for spec in specs] if len(written) == len(specs) else [list(specs)]
        return [_versioned(game, item, seat) for item, seat in zip(written, seats, strict=True)]
    added: list[dict[str, Any]] = [version_parameters(game, spec) for spec in specs]
    if any(each != added[0] for each in added):  # a policy file whose seats differ
        if any(spec.files or spec.base for spec in specs):
            return written
        return [{"name": spec.name, **spec.parameters, **each} for spec, each in zip(specs, added, strict=True)]
    named = written if isinstance(written, dict) else {"name": written}
    if isinstance(policy_of(game, specs[0]), Lookahead) and ("base" in named or specs[0].base is None):
        base = base_of(game, specs[0])
        added[0] = {**added[0], "base": _versioned(game, named.get("base") or base.name, [base])}
    return named | added[0] if added[0] else written
