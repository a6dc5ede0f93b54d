"""Two kinds of compiled function: a `kernel`, called from other compiled code, and an `Entry`, called from outside."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any, TypeVar, cast

import numpy as np
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher
from numba.core.types.misc import unliteral

from tembo_sim.engine.jit.cache import cache_for, in_package
from tembo_sim.engine.jit.linking import EntryCompiler, KernelCompiler
from tembo_sim.engine.jit.records import record_type

Function = TypeVar("Function", bound=Callable[..., Any])
Record = Any  # one element of a NumPy structured array; compiled code passes it by reference

_compile_listeners: list[Callable[[], None]] = []


def _options(function: Callable[..., Any]) -> dict[str, Any]:
    # The package's kernels never allocate, so they do without reference counts. Users' code may allocate.
    return {"nopython": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": not in_package(function)}


def _widened(argument: Any) -> Any:
    argument = unliteral(argument)
    return types.int64 if isinstance(argument, types.Integer) and argument != types.uint64 else argument


class _Kernel(CPUDispatcher):
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        options |= _options(function) | {"no_cpython_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=KernelCompiler)

    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Otherwise each literal and each width of integer would compile the function once more.
        return super().get_call_template([_widened(a) for a in args], {k: _widened(a) for k, a in kws.items()})

    def __reduce__(self) -> Any:
        # The package's own go by name; a user's is compiled again where it arrives.
        return self.py_func.__qualname__ if in_package(self.py_func) else (kernel, (self.py_func,))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError(f"{self.py_func.__name__} is a kernel: call it from compiled code, or through an Entry")


def kernel(function: Function) -> Function:
    """Compile `function` when compiled code first calls it. Its integer arguments are all 64 bits wide."""
    return cast(Function, _Kernel(function))


def inline_kernel(function: Function) -> Function:
    """A `kernel` that is always inlined: for hot helpers that take or return vectors, or gain from constants."""
    return cast(Function, _Kernel(function, forceinline=True))


def python_function(function: Callable[..., Any]) -> Callable[..., Any]:
    """The source function of a kernel, to run as plain Python."""
    return getattr(function, "py_func", function)


@contextmanager
def on_compile(listener: Callable[[], None]) -> Iterator[None]:
    """Call `listener` before each entry point that is not in the cache starts to compile."""
    _compile_listeners.append(listener)
    try:
        yield
    finally:
        _compile_listeners.remove(listener)


def _numba_type(declared: Any) -> Any:
    if isinstance(declared, np.dtype):
        return record_type(declared)
    return {int: types.int64, float: types.float64, None: types.none}.get(declared, declared)


class Entry:
    """A function compiled for one signature on first use, and cached. It runs without the GIL.

    Types are given as `int`, `float`, `None` or a record's dtype. Python calls it with records as `array[i]`; compiled
    code calls it by its `address`. Arguments are not checked, so an Entry stays behind an interface that checks them.
    """

    def __init__(self, function: Callable[..., Any], returns: Any, *arguments: Any) -> None:
        self.function = python_function(function)
        self._declared = (returns, *arguments)

    @cached_property
    def _compiled(self) -> Any:
        returns, *arguments = map(_numba_type, self._declared)
        signature = returns(*arguments)
        options = _options(self.function) | {"nogil": True}
        dispatcher = CPUDispatcher(self.function, targetoptions=options, pipeline_class=EntryCompiler)
        with global_compiler_lock:
            dispatcher._cache = cache_for(self.function)
            cached = dispatcher._cache.load_overload(signature, dispatcher.targetctx)
            if cached is not None:
                return cached
            for listener in _compile_listeners:
                listener()
            dispatcher.compile(signature)
        return dispatcher.overloads[signature.args]

    @cached_property
    def address(self) -> int:
        return self._compiled.library.get_pointer_to_function(self._compiled.fndesc.llvm_func_name)

    def compiled(self) -> Callable[..., Any]:
        """Compile now rather than at the first call."""
        return self._compiled.entry_point

    def __call__(self, *arguments: Any) -> Any:
        return self._compiled.entry_point(*arguments)
