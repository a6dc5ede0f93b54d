"""`tembo-sim losses`."""

from contextlib import suppress

from tembo_sim.cli import questions
from tembo_sim.cli.options import Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, Sample, Source, TableFile, Where


def command(
    source: Source,
    where: Where = None,
    sample: Sample = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Why did we lose?

    Give the causes and what lay behind them, the course of won and lost games, and where they ended.
    """
    from tembo_sim import analysis

    answers, run = Answers(table, chart), questions.open_run(source, overrides, where, jobs)
    found = analysis.losses(run)
    answers.give("losses", found, analysis.describe_losses(found))
    with suppress(analysis.CannotAnswer):
        course = analysis.timeline(run, sample=sample)
        answers.give("timeline", course, analysis.describe_timeline(course), printed=False)
    with suppress(analysis.CannotAnswer):
        marks = analysis.places(run, sample=sample)
        answers.give("places", marks, analysis.describe_places(marks), printed=False)
