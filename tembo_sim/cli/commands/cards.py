"""`tembo-sim cards`."""

from tembo_sim.cli import questions
from tembo_sim.cli.options import ExperimentFile, Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, MeasureText, TableFile, Where


def command(
    file: ExperimentFile,
    measure: MeasureText = None,
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """What is each card worth?

    Swap it for typical ones on the same deals.
    """
    from tembo_sim import analysis

    answers, experiment = Answers(table, chart), questions.open_experiment(file, overrides, where)
    found = analysis.card_values(experiment, measure=measure, jobs=jobs, progress=True)
    answers.give("effects", found, analysis.describe_card_values(found))
