"""Play an experiment's cells on every core."""

from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, cast

import joblib

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import holds_gil, policy_cautions
from tembo_sim.experiment.execution.backends import Pool, Processes, Threads, distinct_lineups
from tembo_sim.experiment.execution.early_stopping import StoppingRule
from tembo_sim.experiment.execution.progress import Monitor, monitor_for, watched
from tembo_sim.experiment.execution.scheduler import Schedule
from tembo_sim.experiment.execution.stalling import StallWatch
from tembo_sim.experiment.plan.chunks import Chunk
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.saved_bots import edit_cautions
from tembo_sim.experiment.plan.serialisation import is_game_object
from tembo_sim.experiment.storage.row_schema import RowMaker, arrow_schema

if TYPE_CHECKING:
    import polars as pl

_MOST_CAUTIONS = 8


def cautions(experiment: Experiment) -> list[str]:
    """A sentence for each way in which some cell lies outside what its policies were made for.

    One that holds for only some of the variants names them.
    """
    variants_of: dict[str, dict[object, None]] = {}
    for cell in experiment.cells:
        for spec in {spec.label: spec for spec in cell.policies}.values():
            for caution in policy_cautions(experiment.game, cell.setup, spec):
                variants_of.setdefault(caution, {})[cell.labels.get("variant")] = None
    every = {cell.labels.get("variant") for cell in experiment.cells}
    found = edit_cautions(experiment)
    found += [text if set(names) == every else _in_variants(names, text) for text, names in variants_of.items()]
    more = len(found) - _MOST_CAUTIONS
    return [*found[:_MOST_CAUTIONS], *([f"There are {more:,} more cautions like these."] if more > 0 else [])]


def _in_variants(variants: Iterable[object], caution: str) -> str:
    *others, last = (f'"{name}"' for name in variants)
    names = f"{', '.join(others)} and {last}" if others else last
    return f"In {names}, {caution[:1].lower()}{caution[1:]}"


def stopping_rule(experiment: Experiment) -> StoppingRule | None:
    return None if experiment.target_error is None else StoppingRule(experiment, experiment.target_error)


def cores(jobs: int | None) -> int:
    if jobs is not None and (not isinstance(jobs, int) or jobs < 1):
        raise InputError(f"jobs must be a whole number from 1 up, or None for every core, not {jobs!r}")
    return jobs or joblib.cpu_count()


def open_pool(experiment: Experiment, jobs: int | None, scheduler: str | None = None) -> Pool:
    """Compiles what the experiment needs. Close the pool when done."""
    if scheduler is not None:
        from tembo_sim.experiment.execution.dask_backend import Cluster

        return Cluster(experiment, scheduler)
    workers = cores(jobs) if experiment.game.rules.compiled else 1  # so that what the rules print comes in order
    needs_processes = any(holds_gil(experiment.game, cell.policies) for cell in distinct_lineups(experiment).values())
    if not needs_processes:
        return Threads(experiment, workers)
    return Threads(experiment, 1) if workers == 1 or is_game_object(experiment) else Processes(experiment, workers)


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
        watched(monitor, jobs),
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
    apart: bool = False,
) -> "pl.DataFrame":
    """The rows that a run would store, in memory and in key order.

    With `deals`, every cell plays just those, whatever `games` and `target_error` say. For `apart`, see Schedule.
    """
    if deals is not None and (deals.step != 1 or deals.start < 0):
        raise ValueError(f"deals must be consecutive and not negative, not {deals}")
    experiment = replace(experiment, keep_moves=0)
    if deals is None:
        schedule = Schedule(experiment, range(experiment.games), rule=stopping_rule(experiment))
    else:
        schedule = Schedule(experiment, deals, apart=apart)
    chunks: list[Chunk] = []
    play_schedule(experiment, schedule, chunks.append, monitor_for(progress), jobs, scheduler)
    import polars as pl

    chunks.sort(key=lambda chunk: chunk.span)
    rows = RowMaker(experiment)
    return cast(pl.DataFrame, pl.from_arrow(rows.table(chunks).cast(arrow_schema(rows.types))))
