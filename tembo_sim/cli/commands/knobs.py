"""`tembo-sim knobs`."""

from typing import Annotated

import typer

from tembo_sim.cli import questions
from tembo_sim.cli.options import Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, MeasureText, Source, TableFile, Where


def command(
    source: Source,
    names: Annotated[
        list[str] | None,
        typer.Option("--knob", metavar="NAME", help="A setting to try. May be repeated.  [default: every numeric one]"),
    ] = None,
    measure: MeasureText = None,
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Which setting changes the result most?

    Measure one step in each numeric setting. For a stored run and no --knob, it reads the settings that were swept
    and plays nothing.
    """
    from tembo_sim import analysis

    answers = Answers(table, chart)
    if source.is_dir() and not names:
        found = analysis.swept_knobs(questions.open_run(source, overrides, where, jobs), measure=measure)
    else:
        experiment = questions.open_experiment(source, overrides, where)
        found = analysis.knobs(experiment, names, measure=measure, jobs=jobs, progress=True)
    answers.give("effects", found, analysis.describe_knobs(found))
