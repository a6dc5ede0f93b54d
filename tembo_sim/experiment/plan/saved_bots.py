"""The `learned` bots that play from a file as it is, and whether they were trained for this experiment."""

from collections.abc import Iterable

from tembo_sim.engine.contract.learned_policy import untaught
from tembo_sim.engine.contract.lessons import read_brain
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.experiment.plan.fingerprints import rules_mark
from tembo_sim.experiment.plan.model import Experiment


def saved_bots(policies: Iterable[PolicySpec]) -> dict[bytes, str]:
    """The label of each, by its weights."""
    specs = [spec.innermost for spec in policies if spec.innermost.name == "learned"]
    return {s.files["weights"]: s.label for s in specs if "weights" in s.files and not s.parameters.get("training")}


def _is_for_other_rules(experiment: Experiment, weights: bytes) -> bool:
    return read_brain(weights).about.get("rules") not in (None, rules_mark(experiment))


def edit_cautions(experiment: Experiment) -> list[str]:
    advice = "so it may play badly, and its trial against search no longer counts. Run `tembo-sim train` again."
    bots = saved_bots(experiment.policies).items()
    stale = [label for weights, label in bots if _is_for_other_rules(experiment, weights)]
    return [f"The game has been edited since the bot {label} was trained, {advice}" for label in stale]


def was_trained_for(experiment: Experiment, weights: bytes) -> bool:
    is_new = any(untaught(weights, cell.setup) for cell in experiment.cells)
    return not (is_new or _is_for_other_rules(experiment, weights))
