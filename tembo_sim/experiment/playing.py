"""Play an experiment's cells on every core."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from tembo_sim.engine.compiling import on_compile
from tembo_sim.engine.lineup import policy_cautions
from tembo_sim.experiment.chunks import Chunk
from tembo_sim.experiment.plan import Experiment
from tembo_sim.experiment.pools import open_pool
from tembo_sim.experiment.progress import Monitor, monitor_for
from tembo_sim.experiment.rows import RowMaker, arrow_schema
from tembo_sim.experiment.schedule import Schedule
from tembo_sim.experiment.stalling import StallWatch
from tembo_sim.experiment.stopping import StoppingRule

if TYPE_CHECKING:
    import polars as pl

_MOST_CAUTIONS = 8


def cautions(experiment: Experiment) -> list[str]:
    """A sentence for each way in which some cell lies outside what its policies were made for."""
    found = dict.fromkeys(
        caution
        for cell in experiment.cells
        for spec in {spec.label: spec for spec in cell.policies}.values()
        for caution in policy_cautions(experiment.game, cell.setup, spec)
    )
    more = len(found) - _MOST_CAUTIONS
    return [*list(found)[:_MOST_CAUTIONS], *([f"There are {more:,} more cautions like these."] if more > 0 else [])]


def stopping_rule(experiment: Experiment) -> StoppingRule | None:
    return None if experiment.target_error is None else StoppingRule(experiment, experiment.target_error)


def play_schedule(
    experiment: Experiment,
    schedule: Schedule,
    receive: Callable[[Chunk], None],
    monitor: Monitor,
    jobs: int | None,
    scheduler: str | None = None,
) -> None:
    """Hand each chunk to `receive` as it finishes. However this ends, the workers have stopped."""
    if not schedule.has_work:
        return
    watch = StallWatch(experiment)
    with (
        on_compile(monitor.compiling),
        closing(monitor),
        closing(open_pool(experiment, jobs, scheduler)) as pool,
        closing(pool.play(schedule)) as chunks,
    ):
        monitor.advance(schedule.games_done, schedule.games_planned)
        for chunk in chunks:
            receive(chunk)
            if news := watch.news(chunk):
                monitor.say(news)
            monitor.advance(schedule.games_done, schedule.games_planned)


def play_experiment(
    experiment: Experiment,
    *,
    deals: range | None = None,
    jobs: int | None = None,
    progress: bool | Monitor | None = False,
    scheduler: str | None = None,
) -> "pl.DataFrame":
    """The rows that a run would store, in memory and in key order.

    With `deals`, every cell plays just those, whatever `games` and `target_error` say.
    """
    if deals is not None and (deals.step != 1 or deals.start < 0):
        raise ValueError(f"deals must be consecutive and not negative, not {deals}")
    experiment = replace(experiment, keep_moves=0)
    if deals is None:
        schedule = Schedule(experiment, range(experiment.games), rule=stopping_rule(experiment))
    else:
        schedule = Schedule(experiment, deals)
    chunks: list[Chunk] = []
    play_schedule(experiment, schedule, chunks.append, monitor_for(progress), jobs, scheduler)
    import polars as pl

    chunks.sort(key=lambda chunk: chunk.span)
    rows = RowMaker(experiment)
    return cast(pl.DataFrame, pl.from_arrow(rows.table(chunks).cast(arrow_schema(rows.types))))
