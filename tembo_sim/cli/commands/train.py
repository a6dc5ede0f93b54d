"""`tembo-sim train`."""

from pathlib import Path
from typing import Annotated

import typer

from tembo_sim.cli.options import ExperimentFile, Jobs, Overrides, Overwrite
from tembo_sim.cli.output import tell, tell_notices
from tembo_sim.report.files import check_writable


def command(
    experiment_file: ExperimentFile,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The file to write.  [default: beside the experiment, under its name]"),
    ] = None,
    games: Annotated[int | None, typer.Option(min=1, help="Training games.  [default: the game's own number]")] = None,
    overwrite: Overwrite = False,
    overrides: Overrides = None,
    jobs: Jobs = None,
) -> None:
    """Train the bot on your own version of the game.

    Refit the learned policy to an experiment's cells, and write a file that `policy:` accepts.
    """
    from tembo_sim.experiment.reading import read_experiment
    from tembo_sim.experiment.training import train_policy, trainer_of

    experiment = read_experiment(experiment_file, overrides or ())
    tell_notices(experiment.notices)
    path = out or experiment_file.with_suffix(trainer_of(experiment).suffix)
    check_writable(path)
    train_policy(experiment, path, games=games, jobs=jobs, overwrite=overwrite, progress=True)
    tell(f"Wrote {path}. To play with it, put `policy: {path.name}` in an experiment beside it.")
