"""`tembo-sim effects`."""

from contextlib import suppress
from typing import Annotated

import typer

from tembo_sim import analysis
from tembo_sim.cli.questions import MeasureText, Question, Sample, Source, Where, question_command


@question_command
def command(
    question: Question,
    source: Source,
    measure: MeasureText = None,
    where: Where = None,
    deals: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Read up to this many deals, over all cells together.")
    ] = None,
    sample: Sample = None,
) -> None:
    """Which parts of the deal swing the game?

    Measure the effect of each thing that the deal decides, and count how each component is used.
    """
    question.will_also_answer("usage")
    run = question.run(source, where)
    found = analysis.component_effects(run, measure=measure, deals=deals)
    question.answer("effects", found, analysis.describe_component_effects(found))
    with suppress(analysis.CannotAnswer):
        used = analysis.usage(run, sample=sample)
        question.answer("usage", used, analysis.describe_usage(used), printed=False)
