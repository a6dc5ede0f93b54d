"""`tembo-sim luck`."""

from contextlib import suppress

from tembo_sim.cli import questions
from tembo_sim.cli.options import Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, MeasureText, Source, TableFile, Where


def command(
    source: Source,
    measure: MeasureText = None,
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """How much of the result is the luck of the deal?

    Split the variance between deal and play. The experiment needs `plays:` above 1.
    """
    from tembo_sim import analysis

    answers, run = Answers(table, chart), questions.open_run(source, overrides, where, jobs)
    found = analysis.luck(run, measure=measure)
    answers.give("luck", found, analysis.describe_luck(found))
    with suppress(analysis.CannotAnswer):
        gains = analysis.skill_gain(run)
        answers.give("skill", gains, analysis.describe_skill_gain(gains))
