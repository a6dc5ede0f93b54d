"""`tembo-sim effects`."""

from contextlib import suppress
from typing import Annotated

import typer

from tembo_sim.cli import questions
from tembo_sim.cli.options import Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, MeasureText, Sample, Source, TableFile, Where


def command(
    source: Source,
    measure: MeasureText = None,
    where: Where = None,
    deals: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Read up to this many deals, over all cells together.")
    ] = None,
    sample: Sample = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Which parts of the deal swing the game?

    Measure the effect of each thing that the deal decides, and count how each component is used.
    """
    from tembo_sim import analysis

    answers, run = Answers(table, chart), questions.open_run(source, overrides, where, jobs)
    found = analysis.component_effects(run, measure=measure, deals=deals)
    answers.give("effects", found, analysis.describe_component_effects(found))
    with suppress(analysis.CannotAnswer):
        used = analysis.usage(run, sample=sample)
        answers.give("usage", used, analysis.describe_usage(used), printed=False)
