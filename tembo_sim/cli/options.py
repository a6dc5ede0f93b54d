"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DEFAULT_GAME = "tembo"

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
    typer.Option("--jobs", "-j", min=1, metavar="N", help="Cores to use.  [default: every core]"),
]
