"""`tembo-sim compare`."""

from pathlib import Path
from typing import Annotated

import typer

from tembo_sim.cli import questions
from tembo_sim.cli.options import Jobs, Overrides
from tembo_sim.cli.questions import Answers, ChartFile, MeasureText, Rungs, SearchGames, Source, TableFile, Where
from tembo_sim.engine.core.errors import InputError


def command(
    source: Source,
    other: Annotated[Path | None, typer.Argument(metavar="[OTHER]", help="A second one, to compare with it.")] = None,
    baseline: Annotated[
        list[str] | None,
        typer.Option(metavar="AXIS=VALUE", help="The cells to compare the others with.  [default: the first variant]"),
    ] = None,
    measure: MeasureText = None,
    where: Where = None,
    robust: Annotated[bool, typer.Option("--robust", help="Play the comparison again on several rungs.")] = False,
    rungs: Rungs = None,
    retrain: Annotated[
        int, typer.Option(min=0, metavar="GAMES", help="With --robust: also retrain the bot this long on each side.")
    ] = 0,
    search_games: SearchGames = 200,
    overrides: Overrides = None,
    jobs: Jobs = None,
    table: TableFile = None,
    chart: ChartFile = None,
) -> None:
    """Did my change matter?

    Compare two runs, or cells with a baseline, deal by deal.
    """
    from tembo_sim import analysis

    if not robust and (rungs or retrain):
        raise InputError("--rung and --retrain go with --robust.")
    answers, chosen = Answers(table, chart), questions.read_where(baseline, "--baseline")
    sources = [source] if other is None else [source, other]
    if robust:
        first, *second = (questions.open_experiment(path, overrides, where) for path in sources)
        found = analysis.robust_compare(
            first,
            next(iter(second), None),
            baseline=chosen,
            measure=measure,
            rungs=questions.read_rungs(rungs),
            retrain=retrain,
            search_games=search_games,
            jobs=jobs,
            progress=True,
        )
        answers.give("compare", found, analysis.describe_robust_compare(found))
    else:
        run, *others = (questions.open_run(path, overrides, where, jobs) for path in sources)
        found = analysis.compare(run, next(iter(others), None), baseline=chosen, measure=measure)
        answers.give("compare", found, analysis.describe_compare(found))
