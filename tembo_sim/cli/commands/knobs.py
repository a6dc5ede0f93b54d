"""`tembo-sim knobs`."""

from typing import Annotated

import typer

from tembo_sim import analysis
from tembo_sim.cli.questions import MeasureText, Question, Source, Where, question_command


@question_command
def command(
    question: Question,
    source: Source,
    names: Annotated[
        list[str] | None,
        typer.Option("--knob", metavar="NAME", help="A setting to try. May be repeated.  [default: every numeric one]"),
    ] = None,
    measure: MeasureText = None,
    where: Where = None,
) -> None:
    """Which setting changes the result most?

    Measure one step in each numeric setting. For a stored run and no --knob, it reads the settings that were swept
    and plays nothing.
    """
    if source.is_dir() and not names:
        found = analysis.swept_knobs(question.run(source, where), measure=measure)
    else:
        experiment = question.experiment(source, where)
        found = analysis.knobs(experiment, names, measure=measure, jobs=question.jobs, progress=True)
    question.answer("effects", found, analysis.describe_knobs(found))
