"""Users' rules, which can run as plain Python: always, for `print` and a debugger, or where compiled code fails.

Compiled code gives up on whatever it cannot do as Python does. So the same call is made again in Python. If that works,
the game goes on from its result, and if not, its traceback is the message.
"""

import ctypes
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from tembo_sim.engine.core.errors import RuleError, user_traceback
from tembo_sim.engine.core.rules import Rules
from tembo_sim.engine.jit import endless
from tembo_sim.engine.jit.compiling import Entry, kernel, python_function, strict_kernel
from tembo_sim.engine.jit.giving_up import take_reason
from tembo_sim.engine.jit.links import late_address
from tembo_sim.engine.jit.memory import call_python, copy_bytes, local_record

Functions = Mapping[str, Callable[..., Any]]

MOST_BYTES = 50_000  # of a state that is copied to a thread's stack, which is small on macOS
_ADDS_TO = {"deal": 1, "apply": 1, "play_forced": 1, "write_row": 2}  # the argument to put back before a second try
_noted: set[tuple[Any, ...]] = set()


class _PlainArray(np.ndarray):
    """Gives Python's own numbers, since NumPy's small integers overflow where compiled code would widen them."""

    def __getitem__(self, index: Any) -> Any:
        return _plain(super().__getitem__(_not_negative(index)))

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(_not_negative(index), _fitting(value, self.dtype))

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
        np.void.__setitem__(self, name, _fitting(value, self.dtype[name].base))


def _not_negative(index: Any) -> Any:
    if any(isinstance(each, int) and each < 0 for each in (index if isinstance(index, tuple) else [index])):
        raise IndexError(f"the index {index} is negative. An array in a record has no end to count from: use its count")
    return index


def _fitting(value: Any, dtype: np.dtype) -> Any:
    if isinstance(value, int | float) and dtype.kind in "iu":
        limits = np.iinfo(dtype)
        if not limits.min <= int(value) <= limits.max:
            raise OverflowError(f"{value:,} does not fit its field, which holds {limits.min:,} to {limits.max:,}")
    return value


def _plain(value: Any) -> Any:
    if isinstance(value, np.void):
        return np.asarray(value).view((_PlainRecord, value.dtype))[()]
    return value.view(_PlainArray) if isinstance(value, np.ndarray) else np.asarray(value).item()


def as_rule_error(error: Exception) -> RuleError:
    if isinstance(error, endless.EndlessLoopError):
        return RuleError(*error.described())
    return error if isinstance(error, RuleError) else RuleError(f"a rule of the game failed:\n{user_traceback(error)}")


def in_plain_python(rule: Callable[..., Any], *arguments: Any) -> Any:
    with np.errstate(over="raise"):  # numbers from a NumPy array would wrap round
        return endless.call_within(endless.MOST_SECONDS, rule, *arguments)


def _second_try(twin: Callable[..., Any] | None) -> Callable[..., Any]:
    """What follows a failure of the compiled rule. There is no twin if the state was too large to be kept."""

    def rule(*arguments: Any) -> Any:
        reason = take_reason()
        if isinstance(reason, endless.EndlessLoopError):
            raise reason.with_traceback(None)
        if twin is None:
            raise RuleError(str(reason or "a rule of the game failed. To see its line, give the Rules compiled=False."))
        result = twin(*arguments)
        if reason is not None and reason.args not in _noted:
            _noted.add(reason.args)
            warnings.warn(f"{reason} The results are right, but come from plain Python, which is slow.", stacklevel=1)
        return result

    return rule


def _callback(function: Callable[..., Any], declared: tuple[Any, ...]) -> Any:
    """The function as compiled code can call it, with the address of each record."""

    def record(where: int, dtype: np.dtype) -> Any:
        return np.frombuffer(memoryview((ctypes.c_byte * dtype.itemsize).from_address(where)), dtype)[0]

    def call(*values: int) -> float:
        try:
            given = (v if kind is int else record(v, kind) for v, kind in zip(values, declared, strict=True))
            return float(in_plain_python(function, *given) or 0)
        except Exception as error:
            raise as_rule_error(error) from None
        except SystemExit:
            raise RuleError("a rule of the game was stopped by SystemExit") from None

    return call


def _checked(compiled: Any, callback: Any, returns: Any, place: int, saved: np.dtype | None) -> Callable[..., Any]:
    """A kernel that takes the rule's arguments as one tuple. `saved` is the dtype of the one at `place`, to be kept."""
    address, size = late_address(lambda: id(callback)), 0 if saved is None else saved.itemsize
    copy_dtype = np.dtype([("unused", "i8")]) if saved is None else saved

    @strict_kernel
    def in_python(arguments: Any) -> float:
        return call_python(address(), arguments)

    def for_effect(arguments: Any) -> None:
        in_python(arguments)

    by_result = {None: strict_kernel(for_effect), int: strict_kernel(lambda arguments: int(in_python(arguments)))}
    only_python = by_result.get(returns, in_python)

    def compiled_first(arguments: Any) -> Any:
        before = local_record(copy_dtype)
        copy_bytes(before, arguments[place], size)
        try:
            return compiled(*arguments)
        except Exception:
            pass
        copy_bytes(arguments[place], before, size)
        return only_python(arguments)

    return strict_kernel(compiled_first) if compiled else only_python


def _spread(rule: Callable[..., Any], count: int) -> Callable[..., Any]:
    by_count: dict[int, Callable[..., Any]] = {
        2: lambda a, b: rule((a, b)),
        3: lambda a, b, c: rule((a, b, c)),
        4: lambda a, b, c, d: rule((a, b, c, d)),
    }
    return by_count[count]


class CheckedRules(Rules):
    """For each rule that is a user's, `written` has what the user wrote, and `twins` runs that on NumPy's records.

    `kept` is the first part of the state, if a rule that fails can have changed no more.
    """

    def __init__(
        self, written: Functions, twins: Functions, compiled: bool, kept: np.dtype | None = None, **parts: Any
    ) -> None:
        super().__init__(**parts)
        self.compiled, self._callbacks = compiled, []
        for name, twin in twins.items():
            returns, *declared = getattr(self, name)._declared
            place = _ADDS_TO.get(name, 0)
            changed = declared[place] if kept is None or declared[place] != self.state_dtype else kept
            is_too_large = place > 0 and changed.itemsize > MOST_BYTES
            saved = changed if place and not is_too_large else None
            in_python = _second_try(None if is_too_large else twin) if compiled else twin
            self._callbacks.append(callback := _callback(in_python, tuple(declared)))
            rule = _checked(kernel(getattr(self, name).function) if compiled else None, callback, returns, place, saved)
            setattr(self, name, Entry(_spread(rule, len(declared)), returns, *declared, wraps=written[name]))


def on_plain_records(rule: Callable[..., Any]) -> Callable[..., Any]:
    """The twin of a rule that is written for records."""
    return lambda *given: python_function(rule)(*map(_plain, given))
