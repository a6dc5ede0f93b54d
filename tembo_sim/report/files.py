"""Write the files that a user asks for: whole, or not at all."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.storage.whole_files import replace_file


def checked_suffix(path: str | os.PathLike[str], suffixes: Sequence[str], what: str) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise InputError(f"{what} is saved as {' or '.join(suffixes)}: give the file such an ending", str(path))
    return suffix


def _cannot_write(path: Path, error: OSError) -> InputError:
    # Windows gives the same error for a file that a program holds open as for one that is read-only.
    held = isinstance(error, PermissionError) and os.path.isfile(path)  # noqa: PTH113 (Path's may raise)
    advice = "If it is open in Excel or another program, close it. Or name" if held else "Name"
    return InputError(f"cannot write this file ({error.strerror or error}). {advice} another file.", str(path))


def check_writable(path: Path) -> None:
    """Find out before any games are played, and change nothing."""
    try:
        if path.exists():
            path.open("ab").close()
        tempfile.TemporaryFile(dir=next(folder for folder in path.absolute().parents if folder.exists())).close()
    except OSError as error:
        raise _cannot_write(path, error) from error


def write_file(path: str | os.PathLike[str], content: bytes) -> Path:
    path = Path(path)
    try:
        replace_file(path, content)
    except OSError as error:
        raise _cannot_write(path, error) from error
    return path
