"""`tembo-sim rank`, `losses` and `seats`: what the games of one run say."""

from contextlib import suppress
from typing import Annotated

import typer

from tembo_sim.cli import questions
from tembo_sim.cli.options import Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, MeasureText, Sample, Source, TableFile, Where


def rank(
    source: Source,
    of: Annotated[
        str | None, typer.Option(metavar="AXIS", help="What to rank, such as players.  [default: what has stars]")
    ] = None,
    measure: MeasureText = None,
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Are the star ratings right? Rank an axis by measured difficulty, for each policy and player count."""
    from tembo_sim import analysis

    answers = Answers(table, chart)
    found = analysis.ranking(questions.open_run(source, overrides, where, jobs), of, measure=measure)
    answers.give("ranking", found, analysis.describe_ranking(found))


def losses(
    source: Source,
    where: Where = None,
    sample: Sample = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Why did we lose? The causes and what lay behind them, the course of won and lost games, and where they ended."""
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


def seats(
    source: Source,
    tolerance: Annotated[str, typer.Option(metavar="GAP", help="How far from an even share is still fair.")] = "2%",
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Is a competitive game fair? Each seat's share of the wins, and the game's length, top score and margin."""
    from tembo_sim import analysis
    from tembo_sim.experiment.reading import read_number

    answers, within = Answers(table, chart), read_number(tolerance, "--tolerance")
    run = questions.open_run(source, overrides, where, jobs)
    shares, lengths = analysis.seats(run, tolerance=within), analysis.spreads(run)
    answers.give("seats", shares, analysis.describe_seats(shares))
    answers.give("spreads", lengths, analysis.describe_spreads(lengths))


def register(app: typer.Typer) -> None:
    for command in (rank, losses, seats):
        app.command()(command)
