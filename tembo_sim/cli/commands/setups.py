"""`tembo-sim setups`."""

from typing import Annotated

import typer

from tembo_sim import analysis
from tembo_sim.cli.options import ExperimentFile
from tembo_sim.cli.questions import MeasureText, Question, Where, question_command


@question_command
def command(
    question: Question,
    file: ExperimentFile,
    candidates: Annotated[int, typer.Option(min=2, max=10_000, help="How many dealt set-ups to screen.")] = 96,
    named: Annotated[int, typer.Option(min=1, help="How many to name at each end.")] = 2,
    measure: MeasureText = None,
    where: Where = None,
) -> None:
    """Which set-ups are the best and the worst?

    Screen those that are dealt, and confirm the best and worst on fresh shuffles.
    """
    experiment = question.experiment(file, where)
    found = analysis.setups(
        experiment, candidates=candidates, named=named, measure=measure, jobs=question.jobs, progress=True
    )
    question.answer("setups", found, analysis.describe_setups(found))
