"""`tembo-sim losses`."""

from contextlib import suppress

from tembo_sim import analysis
from tembo_sim.cli.questions import Question, Sample, Source, Where, question_command


@question_command
def command(question: Question, source: Source, where: Where = None, sample: Sample = None) -> None:
    """Why did we lose?

    Give the causes and what lay behind them, the course of won and lost games, and where they ended.
    """
    run = question.run(source, where)
    found = analysis.losses(run)
    question.answer("losses", found, analysis.describe_losses(found))
    with suppress(analysis.CannotAnswer):
        course = analysis.timeline(run, sample=sample)
        question.answer("timeline", course, analysis.describe_timeline(course), printed=False)
    with suppress(analysis.CannotAnswer):
        marks = analysis.places(run, sample=sample)
        question.answer("places", marks, analysis.describe_places(marks), printed=False)
