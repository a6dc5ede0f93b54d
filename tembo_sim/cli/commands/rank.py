"""`tembo-sim rank`."""

from typing import Annotated

import typer

from tembo_sim import analysis
from tembo_sim.cli.questions import MeasureText, Question, Source, Where, question_command


@question_command
def command(
    question: Question,
    source: Source,
    of: Annotated[
        str | None, typer.Option(metavar="AXIS", help="What to rank, such as players.  [default: what has stars]")
    ] = None,
    measure: MeasureText = None,
    where: Where = None,
) -> None:
    """Are the star ratings right?

    Rank an axis by measured difficulty, for each policy and player count.
    """
    found = analysis.ranking(question.run(source, where), of, measure=measure)
    question.answer("ranking", found, analysis.describe_ranking(found))
