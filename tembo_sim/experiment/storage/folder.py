"""A results folder: whose it is, who may write in it, and how a file gets there whole or not at all."""

import os
import shutil
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.errors import RunError
from tembo_sim.experiment.reading.outputs import holds_users_work
from tembo_sim.experiment.storage.whole_files import patiently, replace_file

MANIFEST, GAMES, MOVES, REPORT = "run.json", "games", "moves", "report.html"
_WORK = ".work"  # the lock, and files that are still being written
SET_ASIDE = "set-aside"
USUAL_NAME = "experiment"  # of the file that `init` writes
NOT_CONTENT = {_WORK, SET_ASIDE, ".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore"}


def default_folder(experiment_file: Path) -> Path:
    """`init` gives the file of every study the same name, so those results stay in the study's own folder."""
    is_from_init = experiment_file.stem.casefold() == USUAL_NAME
    return Path(experiment_file.parent if is_from_init else "", "results", experiment_file.stem)


def chosen_folder(experiment_file: Path, out: str | os.PathLike[str] | None) -> Path:
    if out is not None:
        return Path(out).expanduser()
    folder, nearby = default_folder(experiment_file), default_folder(Path(experiment_file.name))
    if (nearby / MANIFEST).exists() and not (folder / MANIFEST).exists():
        advice = f"If the run in {nearby} is this study's, go on with it by --out {nearby}, or move it there."
        warnings.warn(f"this study's results go in its own folder, {folder}. {advice}", stacklevel=1)
    return folder


def holds_run(folder: Path) -> bool:
    """False for a folder that is free to use. One that holds something else is refused."""
    if (folder / MANIFEST).is_file():
        return True
    if folder.exists() and not folder.is_dir():
        raise InputError("this is a file, not a folder. Choose another place with --out.", str(folder))
    content = sorted(path.name for path in folder.glob("*") if path.name not in NOT_CONTENT)
    if content:
        raise InputError(
            f"this folder holds something other than a run ('{content[0]}'), and is left alone. "
            "Choose a new or empty one with --out.",
            str(folder),
        )
    return False


def was_locked(folder: Path) -> bool:
    """Whether a run has ever written here."""
    return (folder / _WORK / "lock").is_file()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system frees the lock when its holder dies, so a killed run leaves none behind."""
    staging = folder / _WORK / "staging"
    lock = FileLock(folder / _WORK / "lock", timeout=0)
    try:
        staging.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError("another run is writing here. Wait for it, or choose another --out.", str(folder)) from None
    except (PermissionError, NotADirectoryError) as error:
        raise InputError(f"cannot write here ({error.strerror}). Choose another --out.", str(folder)) from error
    try:
        staging.mkdir(exist_ok=True)
        yield
    finally:
        shutil.rmtree(staging, ignore_errors=True)
        lock.release()


def write_whole(folder: Path, name: str | Path, content: bytes | memoryview, *, sync: bool = False) -> None:
    """Put a file in a locked folder. With `sync`, it is whole even after a power cut."""
    try:
        replace_file(folder / name, content, folder / _WORK / "staging", sync=sync)
    except OSError as error:
        raise RunError(f"Cannot write to {folder}: {error.strerror or error}.") from error


def set_aside(folder: Path, path: Path) -> Path:
    """Move a file to where no reader of the run meets it. Nothing there is overwritten."""
    target = folder / SET_ASIDE / path.relative_to(folder)
    while target.exists():
        target = target.with_name(f"{target.name}.again")
    target.parent.mkdir(parents=True, exist_ok=True)
    patiently(lambda: path.rename(target))
    return target


def spare_report(folder: Path) -> None:
    """A run's report has no other place to go, so one that may hold the user's work is set aside and not refused."""
    report = folder / REPORT
    if holds_users_work(report):
        doubt = "has been edited, or tembo-sim has no record of writing it on this computer"
        warnings.warn(f"{report} {doubt}. It is kept as {set_aside(folder, report)}.", stacklevel=1)
