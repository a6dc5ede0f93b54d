"""`tembo-sim run`."""

from pathlib import Path
from typing import Annotated

import typer

from tembo_sim.cli.options import ExperimentFile, Jobs, Overrides
from tembo_sim.cli.output import tell, tell_notices
from tembo_sim.cli.stopping import requests_to_stop_as_interrupt
from tembo_sim.engine.core.errors import PolicyError
from tembo_sim.experiment.plan.errors import RunError

INTERRUPTED = 130
_MOST_CELLS_PRINTED = 200

Out = Annotated[
    Path | None,
    typer.Option(
        "--out",
        metavar="DIR",
        help="Where the results go.  [default: results/<the file's name>; for experiment.yaml, beside that file]",
    ),
]
Scheduler = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play on the dask cluster with this scheduler, not on this machine."),
]
Restart = Annotated[bool, typer.Option("--restart", help="Discard the games that the folder holds, and start again.")]
Report = Annotated[bool, typer.Option(help="End by writing report.html.")]


def command(
    experiment: ExperimentFile,
    out: Out = None,
    jobs: Jobs = None,
    overrides: Overrides = None,
    scheduler: Scheduler = None,
    restart: Restart = False,
    report: Report = True,
) -> None:
    """Play an experiment, and store one row a game.

    Run it again to finish an interrupted run, or after raising `games` or adding values to a sweep: only what is
    missing is played.
    """
    from tembo_sim.experiment.reading import read_experiment
    from tembo_sim.experiment.reading.files import given_file
    from tembo_sim.experiment.runner import run_experiment
    from tembo_sim.experiment.storage.folder import GAMES, chosen_folder

    checked = read_experiment(experiment, overrides)
    folder = chosen_folder(given_file(experiment), out)

    def what_stays() -> str:
        again = "Run the command again without --restart" if restart else "Run the same command again"
        stored = any((folder / GAMES).glob("*.parquet"))
        return f"The finished games are in {folder}. {again} to go on." if stored else "No games were stored."

    try:
        with requests_to_stop_as_interrupt():
            results = run_experiment(checked, folder, jobs, progress=True, scheduler=scheduler, restart=restart)
    except KeyboardInterrupt:
        tell(f"Stopped. {what_stays()}")
        raise typer.Exit(INTERRUPTED) from None
    except RunError as error:
        raise RunError(f"{error} {what_stays()}") from error
    except PolicyError as error:
        if not any((folder / GAMES).glob("*.parquet")):
            raise
        mended = "A mended policy is a different one, so give it another --out, or use --restart."
        raise PolicyError(f"{error}\nThe finished games are in {folder}. {mended}") from error

    from tembo_sim.analysis.core.bot_strength import run_strengths
    from tembo_sim.analysis.core.formatting import wrapped
    from tembo_sim.analysis.core.rule_counts import rule_counts, rule_notes
    from tembo_sim.cli.summary_text import summary_text

    bots = run_strengths(results)
    first, last = ([wrapped(bot.words) for bot in bots if bot.is_weak == is_weak] for is_weak in (True, False))
    print(*first, summary_text(results, _MOST_CELLS_PRINTED), *last, sep="\n\n", flush=True)
    tell_notices(rule_notes(rule_counts(results)))
    tell(f"Games: {folder / GAMES}")
    if report:
        from tembo_sim.report import write_report

        tell(f"Report: {write_report(results)}")
