"""Refit a game's learned policy to an experiment's cells."""

from contextlib import closing
from pathlib import Path

from tembo_sim.engine.contract.training import Trainer
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import learners, policy_of
from tembo_sim.experiment.execution.progress import Monitor, monitor_for, watched
from tembo_sim.experiment.plan.fingerprints import rules_mark
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading.outputs import check_outputs, write_file


def _starting_weights(experiment: Experiment, trainer: Trainer, monitor: Monitor) -> bytes:
    """The file that the experiment's policy names, or else the weights that its version ships with."""
    game = experiment.game
    starts = {
        spec.label: spec.files.get(trainer.parameter) or policy.shipped_data()
        for spec in sorted(experiment.policies, key=lambda spec: trainer.parameter not in spec.files)
        if trainer.parameter in (policy := policy_of(game, spec)).file_parameters
    }
    if len(set(starts.values())) > 1:
        monitor.notice(f"The experiment's policies have different weights. Training starts from {next(iter(starts))}.")
    return next(iter(starts.values()), None) or game.policy(trainer.policy).shipped_data()


def train_policy(
    experiment: Experiment,
    path: Path,
    *,
    games: int | None = None,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> None:
    trainer, monitor = experiment.game.trainer, monitor_for(progress)
    assert trainer is not None
    if path.suffix.lower() != trainer.suffix:
        raise InputError(f"the file's name must end in {trainer.suffix}, so that `policy:` knows it", str(path))
    check_outputs(path, overwrite=overwrite)
    named = (
        spec.parameters.get("training") for each in experiment.policies for spec in learners(experiment.game, each)
    )
    planned = games or next(filter(None, named), None)
    setups, start = [cell.setup for cell in experiment.cells], _starting_weights(experiment, trainer, monitor)
    with closing(monitor), watched(monitor, jobs):
        content = trainer.train(setups, planned, experiment.seed, start)
    write_file(path, trainer.marked(content, rules_mark(experiment)))
