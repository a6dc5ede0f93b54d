"""`tembo-sim calibrate`."""

from pathlib import Path
from typing import Annotated

import typer

from tembo_sim import analysis
from tembo_sim.cli.options import ExperimentFile, Overwrite
from tembo_sim.cli.output import tell
from tembo_sim.cli.questions import Question, check_new_file, question_command
from tembo_sim.engine.core.errors import InputError


def _mapping(text: str) -> tuple[str, str]:
    header, _, name = (part.strip() for part in text.rpartition("="))
    if not header or not name:
        raise InputError(f'--column takes a header and a name, as in "Map=journey" or "Map=ignore", not \'{text}\'.')
    return header, name


@question_command
def command(
    question: Question,
    file: ExperimentFile,
    log: Annotated[
        Path,
        typer.Argument(metavar="LOG", help="Real games: CSV or xlsx with a row for each, or game records as JSON."),
    ],
    more: Annotated[list[Path] | None, typer.Argument(metavar="[MORE]...", help="Further logs or records.")] = None,
    measure: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Fit only this result.  [default: all that the log gives]")
    ] = None,
    dial: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Fit only this dial, such as mistakes. Repeat it for several."),
    ] = None,
    sheet: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A sheet of the log to read. Repeat it for several.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADER=NAME", help='Read a column under another name, or not at all: "Map=ignore".'),
    ] = None,
    skip_rows: Annotated[
        list[str] | None, typer.Option(metavar="ROWS", help="Rows of the log to leave out, such as 5 or 5..24.")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The policy file to write.")] = Path("playtesters.yaml"),
    overwrite: Overwrite = False,
) -> None:
    """Make a bot that plays like your playtesters.

    Fit its kinds of weakness to the results, or the recorded moves, of real games.
    """
    from tembo_sim.cli.answer_text import answer_text
    from tembo_sim.experiment.reading.outputs import spare

    logs = [log, *(more or ())]
    spare(logs)
    experiment = question.experiment(file)
    check_new_file(out, overwrite)
    found = analysis.calibrate(
        experiment,
        logs,
        measure=measure,
        dials=dial or (),
        sheet=sheet or (),
        columns=dict(map(_mapping, column or ())),
        skip_rows=skip_rows or (),
        out=out,
        jobs=question.jobs,
        progress=True,
    )
    question.answer("calibrate", found, analysis.describe_calibrate(found), printed=False)
    if found["games"][0]:
        checks = analysis.calibration_checks(found)
        by_setup = found.select("setup", *checks.columns).drop("verdict")
        for table in [checks] * (checks.height > 1) + [by_setup] * (checks.height == 1 or by_setup.height > 1):
            print(answer_text("", table).removeprefix("\n"), flush=True)
    tell(f"Policy: {out}. Name it in an experiment as `policy: {out.name}`.")
