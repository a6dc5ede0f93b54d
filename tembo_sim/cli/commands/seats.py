"""`tembo-sim seats`."""

from typing import Annotated

import typer

from tembo_sim import analysis
from tembo_sim.cli.questions import Question, Source, Where, question_command


@question_command
def command(
    question: Question,
    source: Source,
    tolerance: Annotated[str, typer.Option(metavar="GAP", help="How far from an even share is still fair.")] = "2%",
    where: Where = None,
) -> None:
    """Does every seat have a fair chance?

    Give each seat's share of the wins, or the score that it plays for, and the game's length, best score and margin.
    """
    from tembo_sim.experiment.reading import read_number

    within = read_number(tolerance, "--tolerance")
    question.will_also_answer("spreads")
    run = question.run(source, where)
    shares, lengths = analysis.seats(run, tolerance=within), analysis.spreads(run)
    question.answer("seats", shares, analysis.describe_seats(shares))
    question.answer("spreads", lengths, analysis.describe_spreads(lengths))
