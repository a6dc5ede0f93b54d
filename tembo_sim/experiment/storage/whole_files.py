"""Write a file whole or not at all, with patience for other programs that have it open."""

import contextlib
import os
import shutil
import time
from collections.abc import Callable
from pathlib import Path

_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6, 1.0)  # seconds


def patiently(change: Callable[[], object]) -> None:
    """Windows cannot replace or delete a file while it is open, as in a virus scanner or a sync client."""
    for pause in _PAUSES:
        try:
            change()
            return
        except PermissionError:
            time.sleep(pause)
    change()


def replace_file(path: Path, content: bytes | memoryview, staging: Path | None = None, *, sync: bool = False) -> None:
    """Write a file in `staging` (by default its own folder), then move it into place.

    With `sync`, it is whole even after a power cut.
    """
    staged = (staging or path.parent) / f".{path.name}.{os.getpid()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with staged.open("wb") as file:
            file.write(content)
            if sync:
                file.flush()
                os.fsync(file.fileno())
        with contextlib.suppress(OSError):  # there may be no file yet
            shutil.copymode(path, staged)
        patiently(lambda: staged.replace(path))
    finally:
        with contextlib.suppress(OSError):
            staged.unlink()
