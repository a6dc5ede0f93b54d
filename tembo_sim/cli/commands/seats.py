"""`tembo-sim seats`."""

from typing import Annotated

import typer

from tembo_sim.cli import questions
from tembo_sim.cli.options import Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, Source, TableFile, Where


def command(
    source: Source,
    tolerance: Annotated[str, typer.Option(metavar="GAP", help="How far from an even share is still fair.")] = "2%",
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Does every seat have a fair chance?

    Give each seat's share of the wins in a competitive game, and the game's length, top score and margin.
    """
    from tembo_sim import analysis
    from tembo_sim.experiment.reading import read_number

    answers, within = Answers(table, chart), read_number(tolerance, "--tolerance")
    run = questions.open_run(source, overrides, where, jobs)
    shares, lengths = analysis.seats(run, tolerance=within), analysis.spreads(run)
    answers.give("seats", shares, analysis.describe_seats(shares))
    answers.give("spreads", lengths, analysis.describe_spreads(lengths))
