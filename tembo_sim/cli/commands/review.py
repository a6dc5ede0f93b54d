"""`tembo-sim review`."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tembo_sim import analysis, report
from tembo_sim.cli import games
from tembo_sim.cli.games import Form, Format, Limit, Out, Where
from tembo_sim.cli.options import Jobs
from tembo_sim.cli.output import tell
from tembo_sim.cli.questions import TableFile, read_rungs
from tembo_sim.engine.core.errors import InputError

if TYPE_CHECKING:
    import polars as pl

    from tembo_sim.experiment.results.replay import Replay

Source = Annotated[
    Path, typer.Argument(metavar="SOURCE", help="The folder that a run wrote, or a file of game records.")
]
Policy = Annotated[
    str | None,
    typer.Option(
        "--policy",
        metavar="POLICY",
        help="Who plays on, as a file would write it.  [default: the strongest that does not search]",
    ),
]
Rollouts = Annotated[
    int | None,
    typer.Option(metavar="N", help="Games played on after each move; four times as many halve the errors."),
]
Experiment = Annotated[
    Path | None,
    typer.Option(
        "--experiment",
        metavar="FILE",
        help="For records of your own game, or that give no components: their experiment, or its results.",
    ),
]


def _texts(reviews: Iterable[tuple["Replay", "pl.DataFrame"]], form: Format) -> Iterator[str]:
    import json

    from tembo_sim.cli.review_text import review_text

    if form is Format.html:
        replays, tables = zip(*reviews, strict=True)
        yield report.replay_page(replays, reviews=tables)
        return
    for number, (replay, table) in enumerate(reviews):
        if form is Format.json:
            found = {"game": replay.title, "finding": analysis.describe_review(table), "decisions": table.to_dicts()}
            yield json.dumps(found, separators=(",", ":"))
        else:
            yield "\n" * (number > 0) + review_text(replay, table)


def command(
    source: Source,
    where: Where = None,
    limit: Limit = 1,
    form: Form = None,
    out: Out = None,
    table: TableFile = None,
    policy: Policy = None,
    rollouts: Rollouts = None,
    experiment: Experiment = None,
    jobs: Jobs = None,
) -> None:
    """Which move lost it?

    Give the chance of winning before each decision, what the move cost, the best one found, and the luck of the draw.
    """
    import polars as pl

    from tembo_sim.experiment.execution.progress import ProgressBar
    from tembo_sim.experiment.reading.outputs import check_outputs, checked_suffix

    if table is not None:
        checked_suffix(table, (".csv", ".xlsx"), "a table")
    if not source.is_dir():
        replays, found = games.recorded_games(source, experiment, where, limit)
    elif experiment is None:
        replays, found = games.stored_games(source, where, limit)
    else:
        raise InputError("--experiment goes with a file of records. A results folder has its own.", str(source))
    (plays_on,) = read_rungs([policy] if policy else None) or [None]
    check_outputs(out, table)
    form, monitor, tables = games.chosen_format(form, out), ProgressBar(), []

    def reviews() -> Iterator[tuple["Replay", "pl.DataFrame"]]:
        for replay in replays:
            judged = analysis.review(replay, policy=plays_on, rollouts=rollouts, jobs=jobs, progress=monitor)
            tables.append(judged.select(pl.lit(replay.title).alias("game"), pl.all()))
            yield replay, judged

    games.show_games(_texts(reviews(), form), form, out, limit, found)
    if table is not None:
        tell(f"Table: {report.save_table(pl.concat(tables, how='diagonal'), table)}")
