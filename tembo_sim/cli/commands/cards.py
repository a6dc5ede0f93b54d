"""`tembo-sim cards`."""

from tembo_sim import analysis
from tembo_sim.cli.options import ExperimentFile
from tembo_sim.cli.questions import MeasureText, Question, Where, question_command


@question_command
def command(question: Question, file: ExperimentFile, measure: MeasureText = None, where: Where = None) -> None:
    """What is each card worth?

    Swap it for typical ones on the same deals. In a game of your own, remove it or keep it from one seat.
    """
    experiment = question.experiment(file, where)
    found = analysis.card_values(experiment, measure=measure, jobs=question.jobs, progress=True)
    question.answer("effects", found, analysis.describe_card_values(found))
