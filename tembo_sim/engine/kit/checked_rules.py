"""Users' rules, which can run as plain Python: always, for `print` and a debugger, or to explain a failure.

Compiled code knows neither the line nor the values at which it failed. So the same call is made again in Python, whose
traceback is the message.
"""

import ctypes
import math
import threading
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tembo_sim.engine.core.errors import RuleError, user_traceback
from tembo_sim.engine.core.rules import Rules
from tembo_sim.engine.jit.compiling import Entry, kernel, python_function, strict_kernel
from tembo_sim.engine.jit.memory import call_python, copy_bytes, local_record

Functions = Mapping[str, Callable[..., Any]]

MOST_BYTES = 50_000  # of a state that is copied to a thread's stack, which is small on macOS
_CHANGE_THE_STATE = ("deal", "apply", "play_forced")
_ONLY_COMPILED = (
    "a rule fails when compiled, but not as plain Python. Does it count on `any` or `all` stopping early? "
    "Compiled, they work out every item: write a loop instead."
)
_FAILED = -math.inf
_failures = threading.local()


class _PlainArray(np.ndarray):
    """Gives Python's own numbers, since NumPy's small integers overflow where compiled code would widen them."""

    def __getitem__(self, index: Any) -> Any:
        return _plain(super().__getitem__(_not_negative(index)))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(_not_negative(index), _wrapped(value, self.dtype))

    def __iter__(self) -> Any:
        return map(self.__getitem__, range(len(self)))

    def __repr__(self) -> str:
        return repr(self.tolist())

    __str__ = __repr__


class _PlainRecord(np.record):  # type: ignore[misc]
    def __getattribute__(self, name: str) -> Any:
        is_field = name in np.void.__getattribute__(self, "dtype").names
        return _plain(np.void.__getitem__(self, name)) if is_field else np.void.__getattribute__(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        np.void.__setitem__(self, name, _wrapped(value, self.dtype[name].base))


def _not_negative(index: Any) -> Any:
    if any(isinstance(each, int) and each < 0 for each in (index if isinstance(index, tuple) else [index])):
        raise IndexError(f"the index {index} is negative. An array in a record has no end to count from: use its count")
    return index


def _wrapped(value: Any, dtype: np.dtype) -> Any:
    """Compiled code keeps the low bits of a number that does not fit."""
    return np.array(value).astype(dtype) if isinstance(value, int) else value


def _plain(value: Any) -> Any:
    if isinstance(value, np.void):
        return np.asarray(value).view((_PlainRecord, value.dtype))[()]
    return value.view(_PlainArray) if isinstance(value, np.ndarray) else np.asarray(value).item()


class _PythonFailure(RuleError):
    """Compiled code cannot pass Python's exception on, so it raises this, which finds it again."""

    def __new__(cls) -> Any:
        return _failures.last


def as_rule_error(error: Exception) -> RuleError:
    return error if isinstance(error, RuleError) else RuleError(f"a rule of the game failed:\n{user_traceback(error)}")


def _callback(function: Callable[..., Any], declared: tuple[Any, ...]) -> Any:
    """The function as compiled code can call it, with the address of each record."""

    def record(where: int, dtype: np.dtype) -> Any:
        return np.frombuffer(memoryview((ctypes.c_byte * dtype.itemsize).from_address(where)), dtype)[0]

    def call(*values: int) -> float:
        try:
            given = (v if kind is int else record(v, kind) for v, kind in zip(values, declared, strict=True))
            return float(function(*given) or 0)
        except Exception as error:
            _failures.last = as_rule_error(error)
        except BaseException as error:
            _failures.last = RuleError(f"a rule of the game was stopped by {type(error).__name__}")
        return _FAILED

    return ctypes.CFUNCTYPE(ctypes.c_double, *[ctypes.c_int64] * len(declared))(call)


def _checked(compiled: Any, callback: Any, returns: Any, saved: np.dtype | None) -> Callable[..., Any]:
    """A kernel that takes the rule's arguments as one tuple. `saved` is the state's dtype, if the rule changes it."""
    address, size = ctypes.cast(callback, ctypes.c_void_p).value, 0 if saved is None else saved.itemsize
    copy_dtype = np.dtype([("unused", "i8")]) if saved is None else saved

    @strict_kernel
    def in_python(arguments: Any) -> float:
        result = call_python(address, arguments)
        if result == _FAILED:
            raise _PythonFailure
        return result

    def only_python(arguments: Any) -> Any:
        return in_python(arguments)

    def python_for_effect(arguments: Any) -> None:
        in_python(arguments)

    def compiled_first(arguments: Any) -> Any:
        before = local_record(copy_dtype)
        copy_bytes(before, arguments[1], size)
        try:
            return compiled(*arguments)
        except Exception:
            pass
        copy_bytes(arguments[1], before, size)
        in_python(arguments)
        raise RuleError(_ONLY_COMPILED)

    return strict_kernel(compiled_first if compiled else only_python if returns else python_for_effect)


def _spread(rule: Callable[..., Any], count: int) -> Callable[..., Any]:
    by_count: dict[int, Callable[..., Any]] = {
        2: lambda a, b: rule((a, b)),
        3: lambda a, b, c: rule((a, b, c)),
        4: lambda a, b, c, d: rule((a, b, c, d)),
    }
    return by_count[count]


class CheckedRules(Rules):
    """For each rule that is a user's, `written` has what the user wrote, and `twins` runs that on NumPy's records."""

    def __init__(self, written: Functions, twins: Functions, compiled: bool, **parts: Any) -> None:
        super().__init__(**parts)
        self.compiled, self._callbacks = compiled, []
        for name, twin in twins.items():
            saved = self.state_dtype if compiled and name in _CHANGE_THE_STATE else None
            if saved is not None and saved.itemsize > MOST_BYTES:
                continue
            returns, *declared = getattr(self, name)._declared
            self._callbacks.append(callback := _callback(twin, tuple(declared)))
            rule = _checked(kernel(python_function(parts[name])) if compiled else None, callback, returns, saved)
            setattr(self, name, Entry(_spread(rule, len(declared)), returns, *declared, wraps=written[name]))


def on_plain_records(rule: Callable[..., Any]) -> Callable[..., Any]:
    """The twin of a rule that is written for records."""
    return lambda *given: python_function(rule)(*map(_plain, given))
