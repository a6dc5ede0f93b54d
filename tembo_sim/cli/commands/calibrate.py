"""`tembo-sim calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from tembo_sim.cli import questions
from tembo_sim.cli.options import ExperimentFile, Jobs, Overrides, Overwrite
from tembo_sim.cli.output import tell
from tembo_sim.cli.questions import Answers, ChartFile, TableFile


def command(
    file: ExperimentFile,
    log: Annotated[
        Path, typer.Argument(metavar="LOG", help="Real games as CSV or xlsx: a row has settings and result.")
    ],
    measure: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The result to fit.  [default: won; if competitive, turns]")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The policy file to write.")] = Path("playtesters.yaml"),
    overwrite: Overwrite = False,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Make a bot that plays as well as your playtesters.

    Fit its rate of mistakes to a log of real games.
    """
    from tembo_sim import analysis

    answers, experiment = Answers(table, chart), questions.open_experiment(file, overrides)
    questions.check_new_file(out, overwrite, file, log)
    found = analysis.calibrate(experiment, log, measure=measure, out=out, jobs=jobs, progress=True)
    answers.give("calibrate", found, analysis.describe_calibrate(found))
    tell(f"Policy: {out}. Name it in an experiment as `policy: {out.name}`.")
