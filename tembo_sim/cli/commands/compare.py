"""`tembo-sim compare`."""

from pathlib import Path
from typing import Annotated

import typer

from tembo_sim import analysis
from tembo_sim.cli import questions
from tembo_sim.engine.core.errors import InputError

_FEW = 3  # candidates, which are printed in full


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
    weaknesses: Annotated[
        bool | None,
        typer.Option(
            "--weaknesses/--no-weaknesses",
            help="With --robust: also try equally weak tables of different kinds.  [default: unless --rung is given]",
            show_default=False,
        ),
    ] = None,
    plausible: Annotated[
        bool | None,
        typer.Option(
            "--plausible/--no-plausible",
            help="Also play a calibrated policy's plausible tables.  [default: for files, but not for stored runs]",
            show_default=False,
        ),
    ] = None,
) -> None:
    """Did my change matter?

    Compare two runs, or cells with a baseline, deal by deal.
    """
    if not robust and (rungs or retrain or weaknesses):
        raise InputError("--rung, --retrain and --weaknesses go with --robust.")
    if robust and plausible:
        raise InputError("--robust puts its own policies in the seats, so it has no plausible tables. Choose one.")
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
            weaknesses=weaknesses,
            jobs=question.jobs,
            progress=True,
        )
        question.answer("compare", found, analysis.describe_robust_compare(found))
    else:
        run, *others = question.runs(sources, where)
        found = analysis.compare(
            run,
            next(iter(others), None),
            baseline=chosen,
            measure=measure,
            plausible=not any(path.is_dir() for path in sources) if plausible is None else plausible,
            jobs=question.jobs,
            progress=True,
        )
        from tembo_sim.analysis.comparing.compare import rules_of_candidates
        from tembo_sim.cli.answer_text import ranking_text

        rules, are_many = (
            rules_of_candidates(run, next(iter(others), None), chosen),
            found["candidate"].n_unique() > _FEW,
        )
        ranking = ranking_text(found, rules) if are_many or any(rules.values()) else ""
        question.answer("compare", found, analysis.describe_compare(found), printed=not are_many, below=ranking)
