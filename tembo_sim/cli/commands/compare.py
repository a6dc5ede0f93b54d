"""`tembo-sim compare`."""

from pathlib import Path
from typing import Annotated

import typer

from tembo_sim import analysis
from tembo_sim.cli import questions
from tembo_sim.engine.core.errors import InputError


@questions.question_command
def command(
    question: questions.Question,
    source: questions.Source,
    other: Annotated[Path | None, typer.Argument(metavar="[OTHER]", help="A second one, to compare with it.")] = None,
    baseline: Annotated[
        list[str] | None,
        typer.Option(metavar="AXIS=VALUE", help="The cells to compare the others with.  [default: the first variant]"),
    ] = None,
    measure: questions.MeasureText = None,
    where: questions.Where = None,
    robust: Annotated[bool, typer.Option("--robust", help="Play the comparison again on several rungs.")] = False,
    rungs: questions.Rungs = None,
    retrain: Annotated[
        int, typer.Option(min=0, metavar="GAMES", help="With --robust: also retrain the bot this long on each side.")
    ] = 0,
    search_games: questions.SearchGames = 200,
) -> None:
    """Did my change matter?

    Compare two runs, or cells with a baseline, deal by deal.
    """
    if not robust and (rungs or retrain):
        raise InputError("--rung and --retrain go with --robust.")
    chosen = questions.read_where(baseline, "--baseline")
    sources = [source] if other is None else [source, other]
    if robust:
        first, *second = (question.experiment(path, where) for path in sources)
        found = analysis.robust_compare(
            first,
            next(iter(second), None),
            baseline=chosen,
            measure=measure,
            rungs=questions.read_rungs(rungs),
            retrain=retrain,
            search_games=search_games,
            jobs=question.jobs,
            progress=True,
        )
        question.answer("compare", found, analysis.describe_robust_compare(found))
    else:
        run, *others = (question.run(path, where) for path in sources)
        found = analysis.compare(run, next(iter(others), None), baseline=chosen, measure=measure)
        question.answer("compare", found, analysis.describe_compare(found))
