"""Run an experiment into a folder, carrying on from whatever that folder already holds of it."""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import lessons_of
from tembo_sim.experiment.execution.early_stopping import StoppingRule
from tembo_sim.experiment.execution.executor import cautions, open_pool, play_schedule, stopping_rule
from tembo_sim.experiment.execution.progress import Monitor, monitor_for, watched
from tembo_sim.experiment.execution.scheduler import Schedule
from tembo_sim.experiment.plan.errors import RunError
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.serialisation import Encoder
from tembo_sim.experiment.plan.win_shares import seat_columns
from tembo_sim.experiment.storage.continuation import as_stored
from tembo_sim.experiment.storage.folder import (
    MANIFEST,
    REPORT,
    SET_ASIDE,
    holds_run,
    locked,
    set_aside,
    spare_report,
    was_locked,
)
from tembo_sim.experiment.storage.inventory import Inventory, take_inventory
from tembo_sim.experiment.storage.manifest import (
    Manifest,
    ManifestWriter,
    NewerFormat,
    cell_ids,
    describe_run,
    earlier_release,
    read_manifest,
)
from tembo_sim.experiment.storage.parquet_files import Listing, Part, is_renamed_part, list_files
from tembo_sim.experiment.storage.resume_check import as_played, changes
from tembo_sim.experiment.storage.row_schema import RowMaker
from tembo_sim.experiment.storage.whole_files import patiently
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
    """Play the games that the folder lacks. With `restart`, the games that it holds are discarded first."""
    folder, monitor = Path(out), monitor_for(progress)
    stored = _stored_manifest(folder, restart)  # so that not even a lock is put in a folder that is refused
    if stored and not restart and (release := earlier_release(stored)) and list_files(folder).parts:
        raise InputError(
            f"the games here were played by {release}, whose bots and rules differ in places from today's, so new "
            "ones cannot join them. They still open, with `summary`, `report` and `replay`. "
            "Choose another folder with --out, or discard these games with --restart.",
            str(folder),
        )
    if restart and folder.exists():  # nothing is discarded for a run that cannot start
        with watched(monitor, jobs):
            open_pool(experiment, jobs, scheduler).close()
    with locked(folder):
        with watched(monitor, jobs):
            run = _Run(experiment, folder, monitor, restart)
        for notice in (*experiment.notices, *cautions(run.experiment)):
            monitor.notice(notice)
        run.play(jobs, scheduler)
        from tembo_sim.experiment.results.reader import Results

        return Results(folder, run.experiment)


def _stored_manifest(folder: Path, restart: bool) -> Manifest | None:
    """The folder's manifest. None if the folder is free, or holds an unreadable run that is to be restarted."""
    try:
        return read_manifest(folder) if holds_run(folder) else None
    except NewerFormat:
        raise
    except InputError as error:
        if not list_files(folder).parts and not (was_locked(folder) and (folder / MANIFEST).is_file()):
            raise
        if restart:
            return None
        if (folder / MANIFEST).is_file():
            raise
        raise InputError(
            f"the games here have lost their {MANIFEST}. Restore it, or discard them with --restart.", str(folder)
        ) from error


def _inventory(listing: Listing, stored: Manifest | None, folder: Path, restart: bool) -> Inventory:
    """Which files are the run's. On a restart, a damaged manifest gives an empty inventory and no error."""
    try:
        if stored is not None:
            return take_inventory(listing, stored, folder)
    except InputError:
        if not restart:
            raise
    return Inventory([], [], [], [])


class _Run:
    """A locked folder, checked against the experiment and cleared of all that is not whole."""

    def __init__(self, experiment: Experiment, folder: Path, monitor: Monitor, restart: bool) -> None:
        self._folder = folder
        self._monitor = monitor
        stored, listing = _stored_manifest(folder, restart), list_files(folder)
        inventory = _inventory(listing, stored, folder, restart)
        if stored is None and (folder / MANIFEST).exists():
            monitor.notice(f"{MANIFEST} could not be read, and is now {set_aside(folder, folder / MANIFEST)}.")
        self._parts = [] if restart else inventory.parts
        stored = as_played(stored, inventory.spans) if stored and self._parts else None
        self.experiment = as_stored(experiment, stored, folder) if stored else experiment
        self._rows = RowMaker(self.experiment, stored["columns"] if stored else None)
        manifest = describe_run(self.experiment, self._rows.types)
        if stored:
            self._refuse_changes(stored, inventory, manifest)
        kept_ids = stored["cell_ids"][: len(stored["experiment"]["cells"])] if stored else []
        self._cell_ids = cell_ids(len(self.experiment.cells), kept_ids)
        if lessons_of(self.experiment.game, self.experiment.policies):  # only now, since this may train
            manifest["experiment"] = Encoder(self.experiment).encode(with_bots=True)
        self._manifest = ManifestWriter(folder, manifest | {"cell_ids": self._cell_ids})
        self._next_part = 1 + max((part.number for part in listing.parts if not restart), default=0)
        spans = [span for part in self._parts for span in part.spans]
        rule = stopping_rule(self.experiment)
        if rule is not None and self._parts:
            _recall(rule, self.experiment, self._parts)
        self._schedule = Schedule(self.experiment, range(experiment.games), spans, rule, in_rounds=True)
        self._games_stored = self._schedule.games_done
        self._write_manifest()  # before any change, so that a run that cannot write it loses nothing
        self._clear(listing, inventory, restart)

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

    def _clear(self, listing: Listing, inventory: Inventory, restart: bool) -> None:
        """Delete damaged parts and, on a restart, the run's own. Set aside the parts of other runs."""
        notice, unwanted = self._monitor.notice, list(listing.damaged)
        if restart:
            spare_report(self._folder)
            sound = {*listing.moves, *(part.games for part in listing.parts)}
            unwanted += [*sound.difference(inventory.foreign, inventory.unused), self._folder / REPORT]
        else:
            for path in listing.damaged:
                notice(f"{path} is cut short or damaged, so its games will be played again.")
            for text in inventory.missing_notices():
                notice(text)
        foreign = list(inventory.foreign)
        for path in listing.others:
            if is_renamed_part(path):
                foreign.append(path)
            else:
                notice(f"{path} is no part of the run. Move it away, or other programs may misread its folder.")
        for path in foreign:
            notice(f"{path} belongs to another run, or repeats this one's games. It is moved to {SET_ASIDE}/.")
        for path in (*foreign, *inventory.unused):
            set_aside(self._folder, path)
        for path in unwanted:
            patiently(partial(path.unlink, missing_ok=True))

    def play(self, jobs: int | None, scheduler: str | None) -> None:
        if self._games_stored:
            news = "playing the rest" if self._schedule.has_work else "there is nothing more to play"
            self._monitor.say(f"{self._folder} already holds {self._games_stored:,} of these games; {news}.")
        store = Store(self._folder, self.experiment, self._rows, self._cell_ids, self._next_part, self._record_progress)
        with closing(store):
            play_schedule(self.experiment, self._schedule, store.add, self._monitor, jobs, scheduler)
        if self._unrecorded:
            self._record_progress(0)
        if self._unrecorded:
            self._monitor.notice(
                f"Every game is stored, but {MANIFEST} is behind. {self._unrecorded} "
                "Close any program that has it open, and run the same command again."
            )

    def _write_manifest(self) -> None:
        self._manifest.write(self._games_stored, self._schedule.games_planned, self._schedule.settled.copy())
        self._unrecorded: RunError | None = None

    def _record_progress(self, games: int) -> None:
        """The parts say what has been played, so the run can go on without this."""
        self._games_stored += games
        try:
            self._write_manifest()
        except RunError as error:
            self._unrecorded = error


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
