"""`tembo-sim luck`, `ladder` and `setups`: how much of a result is the deal, and how much the play."""

from contextlib import suppress
from typing import Annotated

import typer

from tembo_sim.cli import questions
from tembo_sim.cli.options import ExperimentFile, Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, MeasureText, Rungs, SearchGames, Source, TableFile, Where


def luck(
    source: Source,
    measure: MeasureText = None,
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Skill or luck? Split the variance between deal and play. The experiment needs `plays:` above 1."""
    from tembo_sim import analysis

    answers, run = Answers(table, chart), questions.open_run(source, overrides, where, jobs)
    found = analysis.luck(run, measure=measure)
    answers.give("luck", found, analysis.describe_luck(found))
    with suppress(analysis.CannotAnswer):
        gains = analysis.skill_gain(run)
        answers.give("skill", gains, analysis.describe_skill_gain(gains))


def ladder(
    source: Source,
    rungs: Rungs = None,
    search_games: SearchGames = 200,
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """What does skill gain? Play each rung of the ladder on the same deals.

    For a stored run and no --rung, it reads the policies that were played.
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


def setups(
    file: ExperimentFile,
    candidates: Annotated[int, typer.Option(min=2, max=10_000, help="How many dealt set-ups to screen.")] = 96,
    named: Annotated[int, typer.Option(min=1, help="How many to name at each end.")] = 2,
    measure: MeasureText = None,
    where: Where = None,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Which set-ups are best and worst? Screen those that are dealt, and confirm on fresh shuffles."""
    from tembo_sim import analysis

    answers, experiment = Answers(table, chart), questions.open_experiment(file, overrides, where)
    found = analysis.setups(experiment, candidates=candidates, named=named, measure=measure, jobs=jobs, progress=True)
    answers.give("setups", found, analysis.describe_setups(found))


def register(app: typer.Typer) -> None:
    for command in (luck, ladder, setups):
        app.command()(command)
