"""`tembo-sim ladder`."""

from tembo_sim.cli import questions
from tembo_sim.cli.options import Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, Rungs, SearchGames, Source, TableFile, Where


def command(
    source: Source,
    rungs: Rungs = None,
    search_games: SearchGames = 200,
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """How much does better play gain?

    Play each rung of the ladder on the same deals. For a stored run and no --rung, it reads the policies that were
    played.
    """
    from tembo_sim import analysis

    answers = Answers(table, chart)
    if source.is_dir() and not rungs:
        found = analysis.skill_gain(questions.open_run(source, overrides, where, jobs))
    else:
        experiment = questions.open_experiment(source, overrides, where)
        found = analysis.ladder(
            experiment, rungs=questions.read_rungs(rungs), search_games=search_games, jobs=jobs, progress=True
        )
    answers.give("skill", found, analysis.describe_ladder(found))
