"""Where compiled code is kept between runs, and what makes it stale.

numba's own cache notices edits only in a function's own file, so a callee edited elsewhere would run as old code. It
also loads a damaged file, which crashes the process. Here a folder is named after all the package's sources that the
code could come from, and a file after the function's recipe (`recipes.py`). Each file starts with its checksum.
"""

import hashlib
import os
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core.registry import cpu_target

from tembo_sim.version import __version__

PACKAGE = "tembo_sim"
_CHECKSUM_SIZE = hashlib.sha256().digest_size
_LONGEST_WAIT = 120  # seconds, for another process that is compiling the same function: it may have been suspended


def in_package(function: Callable[..., Any]) -> bool:
    return str(function.__module__).partition(".")[0] == PACKAGE


@cache
def _package_digest(package: str) -> str:
    folder, digest = Path(str(resources.files(package))), hashlib.sha256()
    for path in sorted(folder.rglob("*.py")):
        digest.update(path.relative_to(folder).as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def sources_digest(function: Callable[..., Any]) -> str:
    """A hash of the engine's folder and the function's game's, which are all that the import rules let it call."""
    parts = str(function.__module__).split(".")
    game = [".".join(parts[:3])] if parts[:2] == [PACKAGE, "games"] else []
    return "".join(map(_package_digest, [f"{PACKAGE}.engine", *game]))


@cache
def cache_root() -> Path | None:
    """The cache folder or, after one warning, None if it cannot be written."""
    root = Path(os.environ.get("TEMBO_SIM_CACHE") or platformdirs.user_cache_dir("tembo-sim"))
    try:
        root.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=root).close()
    except OSError:
        warnings.warn(
            f"Cannot write to {root}, so every run compiles afresh. Set TEMBO_SIM_CACHE to a writable folder.",
            stacklevel=1,
        )
        return None
    return root


def _short_hash(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:24]


def cache_path(name: str, sources: str, *key: object) -> Path | None:
    if (root := cache_root()) is None:
        return None
    config, cpu = numba.config, cpu_target.target_context.codegen().magic_tuple()
    versions = __version__, numba.__version__, np.__version__, sys.version_info[:2], getattr(sys, "abiflags", "")
    folder = _short_hash(sources, versions, cpu, config.BOUNDSCHECK, int(config.OPT), config.DEBUGINFO_DEFAULT)
    return root / folder / f"{name.strip('<>')}-{_short_hash(*key)}.bin"


def read_checked(path: Path) -> bytes | None:
    """None if the file is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, content = stored[:_CHECKSUM_SIZE], stored[_CHECKSUM_SIZE:]
    return content if hashlib.sha256(content).digest() == checksum else None


def write_checked(path: Path, content: bytes) -> None:
    """A reader that meets the file half written finds the checksum wrong, so it is written in place."""
    with suppress(OSError):  # a full disk costs the next run its start, not this run its result
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(hashlib.sha256(content).digest() + content)


@contextmanager
def compiling_alone(*paths: Path) -> Iterator[None]:
    """Wait for any other process that is compiling one of these files, so that the work is done once."""
    from filelock import FileLock

    deadline = time.monotonic() + _LONGEST_WAIT
    with ExitStack() as held:
        for path in sorted(set(paths)):  # in one order, so that two processes never wait for each other
            with suppress(OSError, NotImplementedError):  # without the lock, both compile
                path.parent.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(path.with_suffix(".lock"), timeout=max(0, deadline - time.monotonic())))
        yield
