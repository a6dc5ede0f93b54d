"""Two kinds of compiled function: a `kernel`, called from other compiled code, and an `Entry`, called from outside."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from importlib import import_module
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba import types
from numba.core.compiler_lock import global_compiler_lock

from tembo_sim.engine.core.errors import CompileError, raise_together
from tembo_sim.engine.jit.advice import explain
from tembo_sim.engine.jit.cache import in_package, sources_digest
from tembo_sim.engine.jit.machine_code import Compiled, Request
from tembo_sim.engine.jit.records import record_type

# Only the chosen one is imported, so that a numba which the extension does not fit can still play.
_COMPILER = import_module(f"{__package__}.{'stock' if os.environ.get('TEMBO_SIM_JIT') == 'stock' else 'extension'}")

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # one element of a NumPy structured array; compiled code passes it by reference


class _Watcher(NamedTuple):
    listener: Callable[[], None]
    cores: int | None
    spares: bool


_watchers: list[_Watcher] = []


def kernel(function: Function) -> Function:
    """Compile `function` when compiled code first calls it. Its integer arguments are all 64 bits wide."""
    return cast(Function, _COMPILER.make_kernel(function))


def inline_kernel(function: Function) -> Function:
    """A `kernel` that is always inlined: for hot helpers that take or return vectors, or gain from constants."""
    return cast(Function, _COMPILER.make_kernel(function, inline=True))


def disjoint_kernel(function: Function) -> Function:
    """A `kernel` whose arguments never overlap, so that after writing to one it need not read the others again."""
    return cast(Function, _COMPILER.make_kernel(function, disjoint=True))


def strict_kernel(function: Function) -> Function:
    """A `kernel` that keeps as close to Python as it can: it checks indexes and divisions, and may make lists."""
    return cast(Function, _COMPILER.make_kernel(function, strict=True))


def python_function(function: Callable[..., Any]) -> Callable[..., Any]:
    """The source function of a kernel, to run as plain Python."""
    return getattr(function, "py_func", function)


@contextmanager
def on_compile(
    listener: Callable[[], None] = lambda: None, cores: int | None = 1, *, spares: bool = False
) -> Iterator[None]:
    """Call `listener` before each entry point that is not in the cache starts to compile, in any thread.

    Compiling takes `cores`, or all of them for None. For `spares`, see `compile_together`.
    """
    _watchers.append(watcher := _Watcher(listener, cores, spares))
    try:
        yield
    finally:
        _watchers.remove(watcher)


def _announce() -> None:
    for watcher in _watchers:
        watcher.listener()


def _numba_type(declared: Any) -> Any:
    if isinstance(declared, np.dtype):
        return record_type(declared)
    return {int: types.int64, float: types.float64, None: types.none}.get(declared, declared)


class Entry:
    """A function compiled for one signature on first use, and cached. It runs without the GIL.

    Types are given as `int`, `float`, `None` or a record's dtype. Python calls it with records as `array[i]`; compiled
    code calls it by its `address`. Arguments are not checked, so an Entry stays behind an interface that checks them.
    If the function is a user's, or `wraps` one, a failure to compile is a CompileError.
    """

    def __init__(
        self, function: Callable[..., Any], returns: Any, *arguments: Any, wraps: Callable[..., Any] | None = None
    ) -> None:
        self.function = python_function(function)
        self._declared = (returns, *arguments)
        self._written = python_function(wraps or function)
        self.other_errors: Callable[[], Iterable[CompileError]] = tuple  # to report with its own, if it has one
        self._sources = sources_digest(self.function)  # now, since the files may be edited before the first call
        self._code: Compiled | None = None

    @property
    def _compiled(self) -> Any:
        if self._code is None:
            compile_together(self)
        return self._code

    def _request(self) -> Request:
        returns, *arguments = map(_numba_type, self._declared)
        return Request(self.function, returns(*arguments), self._sources, self._explaining)

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if in_package(self._written):
                raise
            found = list(self.other_errors()) or [explain(error, self._written)]
            raise_together({(each.file, each.line): each for each in found}.values())
            raise

    @property
    def address(self) -> int:
        return self._compiled.address

    @property
    def recipe(self) -> str | None:
        """A hash that changes with anything in its compiled code, or None if there can be none."""
        return self._compiled.recipe

    def compiled(self) -> Callable[..., Any]:
        """Compile now rather than at the first call."""
        return self._compiled.call

    def __call__(self, *arguments: Any) -> Any:
        return self._compiled.call(*arguments)


def compile_together(*entries: Entry, spares: Iterable[Entry] = ()) -> None:
    """Compile these now, which can take several cores where one at a time cannot.

    None may have the `late_address` of another. `spares` are those that an edit could come to need, and are
    compiled only where `on_compile` asks for them.
    """
    watchers = list(_watchers)
    wanted = (*entries, *spares) if any(each.spares for each in watchers) else entries
    if all(entry._code for entry in wanted):
        return
    with global_compiler_lock:
        missing = [entry for entry in dict.fromkeys(wanted) if entry._code is None]
        requests, cores = [entry._request() for entry in missing], watchers[-1].cores if watchers else 1
        with closing(_COMPILER.compile_entries(requests, _announce, cores)) as finished:
            for index, code in finished:
                missing[index]._code = code
