"""`tembo-sim luck`."""

from contextlib import suppress

from tembo_sim import analysis
from tembo_sim.cli.questions import MeasureText, Question, Source, Where, question_command


@question_command
def command(question: Question, source: Source, measure: MeasureText = None, where: Where = None) -> None:
    """How much of the result is the luck of the deal?

    Split the variance between deal and play. The experiment needs `plays:` above 1.
    """
    question.will_also_answer("skill")
    run = question.run(source, where)
    found = analysis.luck(run, measure=measure)
    question.answer("luck", found, analysis.describe_luck(found))
    with suppress(analysis.CannotAnswer):
        gains = analysis.skill_gain(run)
        question.answer("skill", gains, analysis.describe_skill_gain(gains))
