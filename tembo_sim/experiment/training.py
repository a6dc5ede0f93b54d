"""Refit a game's learned policy to an experiment's cells."""

from pathlib import Path

import joblib

from tembo_sim.engine.contract.training import Trainer, TrainingProgress
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.compiling import on_compile
from tembo_sim.engine.lineup import policy_of
from tembo_sim.experiment.execution.progress import Monitor, monitor_for
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading.outputs import check_outputs, write_file

_REPORTS = 10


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
    planned, said, has_begun = games or trainer.default_games, 0, False

    def report(now: TrainingProgress) -> None:
        nonlocal said, has_begun
        if not has_begun:  # a monitor counts from its first news, and compiling is over only now
            has_begun = True
            monitor.advance(0, planned)
        monitor.advance(now.games, planned)
        if now.games * _REPORTS // planned > said:
            said = now.games * _REPORTS // planned
            monitor.say(f"After {now.games:,} games it wins {now.win_rate:.1%} of those it trains on.")

    setups, start = [cell.setup for cell in experiment.cells], _starting_weights(experiment, trainer, monitor)
    try:
        with on_compile(monitor.compiling):
            content = trainer.train(setups, planned, experiment.seed, jobs or joblib.cpu_count(), start, report)
    finally:
        monitor.close()
    write_file(path, content)
