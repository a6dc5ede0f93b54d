"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from tembo_sim.engine.core.training_news import WATCHER

DEFAULT_GAME = "tembo"


def _train_on(jobs: int | None) -> int | None:
    """Any command that seats `learned` may train it. `main` puts the watcher back when the command ends."""
    WATCHER.set((WATCHER.get()[0], jobs))
    return jobs


ExperimentFile = Annotated[Path, typer.Argument(metavar="EXPERIMENT", help="An experiment file (YAML).")]
ResultsFolder = Annotated[Path, typer.Argument(metavar="DIR", help="The folder that a run wrote.")]
Overrides = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="Override a setting or a key of the file, as in --set support=3 or --set games=500. May be repeated.",
    ),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an earlier output of that name.")]
Jobs = Annotated[
    int | None,
    typer.Option("--jobs", "-j", min=1, metavar="N", callback=_train_on, help="Cores to use.  [default: every core]"),
]
