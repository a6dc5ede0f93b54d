"""Refit a game's learned policy to an experiment's cells."""

import os
from pathlib import Path

import joblib

from tembo_sim.engine.contract.training import Trainer, TrainingProgress
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.compiling import on_compile
from tembo_sim.engine.lineup import policy_of
from tembo_sim.experiment.execution.progress import Monitor, monitor_for
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.storage.whole_files import replace_file

_REPORTS = 10


def _check_target(path: Path, suffix: str, overwrite: bool) -> None:
    if path.suffix.lower() != suffix:
        raise InputError(f"the file's name must end in {suffix}, so that `policy:` knows it", str(path))
    if path.is_dir() or (path.exists() and not overwrite):
        raise InputError("this is there already: name another with --out, or add --overwrite", str(path))
    if not os.access(path.parent, os.W_OK) or not path.parent.is_dir():
        raise InputError("its folder is missing or cannot be written to", str(path))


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
    _check_target(path, trainer.suffix, overwrite)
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
    try:
        replace_file(path, content)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", str(path)) from error
