"""Write the files that a user asks for: whole or not at all, and never over an input or the user's own work.

A file is replaced only if it is an earlier output, unchanged. Each output leaves a receipt in the cache: an empty file,
named after the output's name and content. So a folder can be moved or copied, and a lost receipt leads to a refusal.
"""

import hashlib
import os
import tempfile
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.cache import cache_root
from tembo_sim.experiment.reading.files import files_read, located_file, stamp_of, stamping
from tembo_sim.experiment.storage.whole_files import replace_file


@contextmanager
def sparing_inputs() -> Iterator[None]:
    """No file that is read meanwhile is replaced meanwhile, even if it is an earlier output."""
    with stamping(files_read()):
        yield


def spare(value: Any) -> None:
    """Count as read each Path in this value, and each file that an experiment's document names."""
    if isinstance(value, Mapping | list | tuple):
        for item in value.values() if isinstance(value, Mapping) else value:
            spare(item)
    elif isinstance(value, Path):
        files_read().setdefault(value, stamp_of(value))
    elif isinstance(value, str):
        spare(located_file(value))


def _is_input(path: Path) -> bool:
    return any(os.path.exists(read) and path.samefile(read) for read in files_read())  # noqa: PTH110 (Path's may raise)


def _target(path: Path) -> Path:
    """Where the content would go, past any links."""
    return Path(os.path.realpath(path))


def _receipt(path: Path, content: bytes) -> Path | None:
    name = os.fsencode(unicodedata.normalize("NFC", _target(path).name).casefold())
    root = cache_root()
    return root and root / "outputs" / hashlib.sha256(name + hashlib.sha256(content).digest()).hexdigest()


def holds_users_work(path: Path) -> bool:
    """Whether replacing it could lose something. An empty file holds nothing."""
    if not path.is_file():
        return path.exists()
    content = path.read_bytes()
    receipt = _receipt(path, content)
    return bool(content) and not (receipt and receipt.exists())


def checked_suffix(path: str | os.PathLike[str], suffixes: Sequence[str], what: str) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise InputError(f"{what} is saved as {' or '.join(suffixes)}: give the file such an ending", str(path))
    return suffix


@contextmanager
def _failure_explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # Windows gives the same error for a file that a program holds open as for one that is read-only.
        held = isinstance(error, PermissionError) and os.path.isfile(path)  # noqa: PTH113 (Path's may raise)
        advice = "If it is open in Excel or another program, close it. Or name" if held else "Name"
        problem = f"cannot write this file ({error.strerror or error}). {advice} another file."
        raise InputError(problem, str(path)) from error


def check_outputs(*paths: str | os.PathLike[str] | None, overwrite: bool = True) -> None:
    """Refuse now, before any games are played, what `write_file` would refuse. It changes nothing.

    Without `overwrite`, even an earlier output is refused.
    """
    theirs, earlier = [], []
    for path in (Path(path) for path in paths if path is not None):
        with _failure_explained(path):
            target = _target(path)
            if target.is_file() and _is_input(target):
                raise InputError("this is one of the inputs, so it is left alone. Name another file.", str(path))
            if target.is_file() or target.is_dir():
                target.open("ab").close()
                earlier.append(str(path))
            tempfile.TemporaryFile(dir=next(folder for folder in target.parents if folder.exists())).close()
            if holds_users_work(target):
                theirs.append(str(path))
    if theirs:
        others = f" The same goes for {', '.join(theirs[1:])}." if theirs[1:] else ""
        raise InputError(
            "this file has been edited, or tembo-sim has no record of writing it on this computer, so it is left "
            f"alone. Name another file, or move or delete this one.{others}",
            theirs[0],
        )
    if earlier and not overwrite:
        raise InputError("this file exists. Name another with --out, or replace it with --overwrite.", earlier[0])


def write_file(path: str | os.PathLike[str], content: bytes) -> Path:
    path = Path(path)
    check_outputs(path)
    if receipt := _receipt(path, content):
        with suppress(OSError):  # the output matters more than the means to replace it
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.touch()
    with _failure_explained(path):
        replace_file(_target(path), content)
    return path
