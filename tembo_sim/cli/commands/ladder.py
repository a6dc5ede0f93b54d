"""`tembo-sim ladder`."""

from tembo_sim import analysis
from tembo_sim.cli.questions import Question, Rungs, SearchGames, Source, Where, question_command, read_rungs


@question_command
def command(
    question: Question, source: Source, rungs: Rungs = None, search_games: SearchGames = 200, where: Where = None
) -> None:
    """How much does better play gain?

    Play each rung of the ladder on the same deals. For a stored run and no --rung, it reads the policies that were
    played.
    """
    if source.is_dir() and not rungs:
        found = analysis.skill_gain(question.run(source, where))
    else:
        experiment = question.experiment(source, where)
        found = analysis.ladder(
            experiment, rungs=read_rungs(rungs), search_games=search_games, jobs=question.jobs, progress=True
        )
    question.answer("skill", found, analysis.describe_ladder(found))
