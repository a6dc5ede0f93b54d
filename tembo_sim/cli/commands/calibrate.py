"""`tembo-sim calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from tembo_sim import analysis
from tembo_sim.cli.options import ExperimentFile, Overwrite
from tembo_sim.cli.output import tell
from tembo_sim.cli.questions import Question, check_new_file, question_command


@question_command
def command(
    question: Question,
    file: ExperimentFile,
    log: Annotated[
        Path, typer.Argument(metavar="LOG", help="Real games as CSV or xlsx: a row has settings and result.")
    ],
    measure: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The result to fit.  [default: won; if competitive, turns]")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The policy file to write.")] = Path("playtesters.yaml"),
    overwrite: Overwrite = False,
) -> None:
    """Make a bot that plays as well as your playtesters.

    Fit its rate of mistakes to a log of real games.
    """
    experiment = question.experiment(file)
    check_new_file(out, overwrite, file, log)
    found = analysis.calibrate(experiment, log, measure=measure, out=out, jobs=question.jobs, progress=True)
    question.answer("calibrate", found, analysis.describe_calibrate(found))
    tell(f"Policy: {out}. Name it in an experiment as `policy: {out.name}`.")
