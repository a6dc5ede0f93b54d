"""`tembo-sim losses`."""

from contextlib import suppress
from typing import Annotated

import typer

from tembo_sim import analysis
from tembo_sim.cli.output import tell
from tembo_sim.cli.questions import Question, Sample, Source, Where, question_command

Review = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Review N of the losses, to say what share were down to choices. Try 50."),
]


@question_command
def command(
    question: Question, source: Source, where: Where = None, sample: Sample = None, review: Review = None
) -> None:
    """Why did we lose?

    Give the causes and what lay behind them, the course of won and lost games, and where they ended.
    """
    question.will_also_answer("timeline", "places")
    run = question.run(source, where)
    found = analysis.losses(run, review=review, jobs=question.jobs, progress=True)
    question.answer("losses", found, analysis.describe_losses(found))
    with suppress(analysis.CannotAnswer):
        course = analysis.timeline(run, sample=sample)
        question.answer("timeline", course, analysis.describe_timeline(course), printed=False)
    with suppress(analysis.CannotAnswer):
        marks = analysis.places(run, sample=sample)
        question.answer("places", marks, analysis.describe_places(marks), printed=False)
    if review is None and run.experiment.game.has_decisions:
        tell("To see what share of the losses were down to choices, add --review 50.")
