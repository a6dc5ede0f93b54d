"""Write the files that a user asks for: whole, or not at all."""

import os
from collections.abc import Sequence
from pathlib import Path

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.storage.whole_files import replace_file


def checked_suffix(path: str | os.PathLike[str], suffixes: Sequence[str], what: str) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise InputError(f"{what} is saved as {' or '.join(suffixes)}: give the file such an ending", str(path))
    return suffix


def write_file(path: str | os.PathLike[str], content: bytes) -> Path:
    path = Path(path)
    try:
        replace_file(path, content)
    except OSError as error:
        raise InputError(f"cannot write this file ({error.strerror or error})", str(path)) from error
    return path
