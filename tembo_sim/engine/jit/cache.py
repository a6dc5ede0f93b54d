"""Where compiled code is kept between runs, and what makes it stale.

numba's own cache notices edits only in a function's own file, so a callee edited elsewhere would run as old code. Here
the folder is named after every module of the package that the function's module imports, and the compiler's settings.
"""

import hashlib
import os
import re
import sys
import tempfile
import warnings
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import caching, config

PACKAGE = "tembo_sim"
_PACKAGE_PARENT = Path(__file__).parents[3]
_IMPORT = re.compile(rf"^from ({PACKAGE}[\w.]*) import (\([^)]*\)|.*)|^import ({PACKAGE}[\w.]*)", re.MULTILINE)


def in_package(function: Callable[..., Any]) -> bool:
    return str(function.__module__).partition(".")[0] == PACKAGE


@cache
def _source(module: str) -> str | None:
    path = _PACKAGE_PARENT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text(encoding="utf-8") if path.is_file() else None


@cache
def _imports(module: str) -> list[str]:
    found = []
    for parent, names, plain in _IMPORT.findall(_source(module) or ""):
        found += [plain] if plain else [parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    return [name for name in found if _source(name) is not None]


@cache
def source_digest(module: str) -> str:
    """A hash of `module` and of all that it imports from this package at its top level, however indirectly."""
    reached, waiting = set(), [module, f"{PACKAGE}.engine.jit.compiling"]
    while waiting:
        name = waiting.pop()
        if name not in reached:
            reached.add(name)
            waiting += _imports(name)
    return hashlib.sha256(repr([(name, _source(name)) for name in sorted(reached)]).encode()).hexdigest()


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


def _compiler_settings() -> tuple[object, ...]:
    flags = config.BOUNDSCHECK, int(config.OPT), config.CPU_NAME, config.CPU_FEATURES, config.DEBUGINFO_DEFAULT
    return numba.__version__, np.__version__, sys.version_info[:2], flags


class _Locator(caching._CacheLocator):
    def __init__(self, folder: Path, py_file: str) -> None:
        self._folder = folder
        self._py_file = py_file

    def get_cache_path(self) -> str:
        return str(self._folder)

    def get_source_stamp(self) -> str:
        return self._folder.name

    def get_disambiguator(self) -> str:
        return "0"

    @classmethod
    def from_function(cls, py_func: Callable[..., Any], py_file: str) -> "_Locator | None":
        root = cache_root()
        key = hashlib.sha256(repr((source_digest(py_func.__module__), _compiler_settings())).encode()).hexdigest()
        return None if root is None else cls(root / key[:24], py_file)


class _CacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = (_Locator,)


class _KernelCache(caching.FunctionCache):
    _impl_class = _CacheImpl

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # The base class first imports numba's whole library of implementations, which loading does not need.
        try:
            return self._load_overload(sig, target_context)
        except Exception:  # a damaged file is compiled again and replaced
            self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError:  # a full disk costs the next run its start, not this run its result
            return


def cache_for(function: Callable[..., Any]) -> Any:
    """The cache of one entry point. Users' code has none: its constants may come from anywhere."""
    return _KernelCache(function) if in_package(function) and cache_root() else caching.NullCache()
