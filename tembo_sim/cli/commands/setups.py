"""`tembo-sim setups`."""

from typing import Annotated

import typer

from tembo_sim.cli import questions
from tembo_sim.cli.options import ExperimentFile, Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, MeasureText, TableFile, Where


def command(
    file: ExperimentFile,
    candidates: Annotated[int, typer.Option(min=2, max=10_000, help="How many dealt set-ups to screen.")] = 96,
    named: Annotated[int, typer.Option(min=1, help="How many to name at each end.")] = 2,
    measure: MeasureText = None,
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Which set-ups are the best and the worst?

    Screen those that are dealt, and confirm the best and worst on fresh shuffles.
    """
    from tembo_sim import analysis

    answers, experiment = Answers(table, chart), questions.open_experiment(file, overrides, where)
    found = analysis.setups(experiment, candidates=candidates, named=named, measure=measure, jobs=jobs, progress=True)
    answers.give("setups", found, analysis.describe_setups(found))
