"""Run an experiment into a folder, carrying on from whatever that folder already holds of it."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.compiling import on_compile
from tembo_sim.experiment.execution.early_stopping import StoppingRule
from tembo_sim.experiment.execution.executor import cautions, open_pool, play_schedule, stopping_rule
from tembo_sim.experiment.execution.progress import Monitor, monitor_for
from tembo_sim.experiment.execution.scheduler import Schedule
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.win_shares import seat_columns
from tembo_sim.experiment.storage.continuation import as_stored
from tembo_sim.experiment.storage.folder import REPORT, holds_run, locked
from tembo_sim.experiment.storage.manifest import Manifest, ManifestWriter, describe_run, read_manifest
from tembo_sim.experiment.storage.parquet_files import Inventory, Part, take_inventory
from tembo_sim.experiment.storage.resume_check import as_played, changes
from tembo_sim.experiment.storage.row_schema import RowMaker
from tembo_sim.experiment.storage.writer import Store

if TYPE_CHECKING:
    from tembo_sim.experiment.results.reader import Results

_MOST_CHANGES_SHOWN = 6


def run_experiment(
    experiment: Experiment,
    out: str | Path,
    jobs: int | None = None,
    *,
    progress: bool | Monitor | None = False,
    scheduler: str | None = None,
    restart: bool = False,
) -> "Results":
    """With `restart`, the games that the folder holds are discarded first."""
    folder, monitor = Path(out), monitor_for(progress)
    if holds_run(folder):
        read_manifest(folder)  # so that not even a lock is put in another program's folder
        if restart:  # nothing is discarded for a run that cannot start
            with on_compile(monitor.compiling):
                open_pool(experiment, jobs, scheduler).close()
    with locked(folder):
        run = _Run(experiment, folder, monitor, restart)
        for notice in (*experiment.notices, *cautions(run.experiment)):
            monitor.notice(notice)
        run.play(jobs, scheduler)
        from tembo_sim.experiment.results.reader import Results

        return Results(folder, run.experiment)


class _Run:
    """A locked folder, checked against the experiment and cleared of all that is not whole."""

    def __init__(self, experiment: Experiment, folder: Path, monitor: Monitor, restart: bool) -> None:
        self._folder = folder
        self._monitor = monitor
        stored = read_manifest(folder) if holds_run(folder) else None
        inventory = take_inventory(folder)
        self._parts = [] if restart else inventory.parts
        stored = as_played(stored, inventory.spans) if stored and self._parts else None
        self.experiment = as_stored(experiment, stored, folder) if stored else experiment
        self._rows = RowMaker(self.experiment, stored["columns"] if stored else None)
        manifest = describe_run(self.experiment, self._rows.types)
        if stored:
            self._refuse_changes(stored, inventory, manifest)
        self._manifest = ManifestWriter(folder, manifest)
        self._clear(inventory, restart)
        spans = [span for part in self._parts for span in part.spans]
        rule = stopping_rule(self.experiment)
        if rule is not None and self._parts:
            _recall(rule, self.experiment, self._parts)
        self._schedule = Schedule(self.experiment, range(experiment.games), spans, rule)
        self._games_stored = self._schedule.games_done

    def _refuse_changes(self, stored: Manifest, inventory: Inventory, wanted: Manifest) -> None:
        found = changes(stored, inventory.spans, wanted, self.experiment)
        if found:
            lines = found[:_MOST_CHANGES_SHOWN] + ["and more"] * (len(found) > _MOST_CHANGES_SHOWN)
            raise InputError(
                "the games here were played differently, and new ones cannot join them:\n"
                + "".join(f"  - {line}\n" for line in lines)
                + "Choose another folder with --out, or discard these games with --restart.",
                str(self._folder),
            )

    def _clear(self, inventory: Inventory, restart: bool) -> None:
        unwanted = [*inventory.damaged, *inventory.leftovers]
        if restart:
            unwanted += [path for part in inventory.parts for path in (part.games, part.moves) if path]
            unwanted.append(self._folder / REPORT)
        else:
            for path in inventory.damaged:
                self._monitor.notice(f"{path} is cut short or damaged, so its games will be played again.")
        for path in inventory.strays:
            self._monitor.notice(
                f"{path} is no part of the run. Move it away, or other programs may misread its folder."
            )
        for path in unwanted:
            path.unlink(missing_ok=True)

    def play(self, jobs: int | None, scheduler: str | None) -> None:
        if self._games_stored:
            news = "playing the rest" if self._schedule.has_work else "there is nothing more to play"
            self._monitor.say(f"{self._folder} already holds {self._games_stored:,} of these games; {news}.")
        next_part = max((part.number for part in self._parts), default=0) + 1
        self._record_progress(0)  # first, since without its manifest the folder would not be known as a run's
        with closing(Store(self._folder, self.experiment, self._rows, next_part, self._record_progress)) as store:
            play_schedule(self.experiment, self._schedule, store.add, self._monitor, jobs, scheduler)

    def _record_progress(self, games: int) -> None:
        self._games_stored += games
        self._manifest.write(self._games_stored, self._schedule.games_planned, self._schedule.settled.copy())


def _recall(rule: StoppingRule, experiment: Experiment, parts: Sequence[Part]) -> None:
    """Give the rule the stored games, as if they had just been played."""
    import polars as pl

    game = experiment.game
    shares = ["won"] if game.cooperative else [f"win_share_{seat}" for seat in range(seat_columns(game))]
    index = pl.col("outcome").cast(pl.Enum([outcome.name for outcome in game.outcomes])).to_physical()
    for part in parts:
        rows = pl.scan_parquet(part.games, glob=False).select(index, pl.col(shares).cast(pl.Float64)).collect()
        outcomes, wins = rows["outcome"].to_numpy(), rows.select(shares).to_numpy()
        ends = np.cumsum([span.games for span in part.spans])
        for span, end in zip(part.spans, ends, strict=True):
            these = slice(end - span.games, end)
            rule.add(span, outcomes[these], wins[these, 0] if game.cooperative else wins[these])
