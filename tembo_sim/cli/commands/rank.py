"""`tembo-sim rank`."""

from typing import Annotated

import typer

from tembo_sim.cli import questions
from tembo_sim.cli.options import Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, MeasureText, Source, TableFile, Where


def command(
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
    """Are the star ratings right?

    Rank an axis by measured difficulty, for each policy and player count.
    """
    from tembo_sim import analysis

    answers = Answers(table, chart)
    found = analysis.ranking(questions.open_run(source, overrides, where, jobs), of, measure=measure)
    answers.give("ranking", found, analysis.describe_ranking(found))
