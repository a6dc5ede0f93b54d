"""`tembo-sim pacing`."""

from typing import Annotated

import typer

from tembo_sim import analysis
from tembo_sim.cli.questions import Question, Source, Where, question_command

Sample = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="Games of each cell to follow.  [default: 2,000, or fewer for many cells]"),
]


@question_command
def command(question: Question, source: Source, where: Where = None, sample: Sample = None) -> None:
    """Is it exciting?

    Say when games are decided, how often they turn or end narrowly, and how often the choice of move matters.
    """
    from tembo_sim.cli.pacing_text import pacing_text

    run = question.run(source, where)
    found = analysis.pacing(run, sample=sample, jobs=question.jobs, progress=True)
    curves = analysis.pacing_curves(run, sample=sample, jobs=question.jobs, progress=True)
    print(pacing_text(found), flush=True)
    question.save("pacing", found, charted=curves)
