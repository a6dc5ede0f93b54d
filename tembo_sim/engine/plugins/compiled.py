"""Users' compiled policies: a numba function over the features, which plays in the same loop as a built-in one."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, overload

import numba
import numpy as np

from tembo_sim.engine.batch.observer import Observer
from tembo_sim.engine.contract.policy import CompiledPolicy, any_game_choose_entry
from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.jit.compiling import Entry, Record, kernel, python_function
from tembo_sim.engine.jit.current import fresh_copy, globals_digest
from tembo_sim.engine.jit.faithful import Compiler
from tembo_sim.engine.jit.memory import address, as_pointer, record_dtype, whole_lines
from tembo_sim.engine.plugins.arguments import reads_content
from tembo_sim.engine.plugins.compiled_loop import ME_FIELDS, USER_FUNCTION, choose_by_features

_CHOOSE_BY_FEATURES = any_game_choose_entry(choose_by_features)
_FIELD_TYPES = {bool: "?", int: "i8", float: "f8"}


@dataclass(frozen=True)
class CompiledFunction:
    """What `compiled_policy` makes of a function. It holds no compiled code, so it pickles."""

    function: Callable[..., Any]
    defaults: Mapping[str, bool | int | float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(inspect.signature(self.function).parameters) != 3:
            raise TypeError(f"{self.function.__name__} must take three arguments: (position, moves, me)")
        for name, value in self.defaults.items():
            if type(value) not in _FIELD_TYPES or name in dict(ME_FIELDS):
                raise TypeError(f"'{name}' cannot be a parameter: give a number or a bool, under a name of its own")

    @property
    def __name__(self) -> str:
        return self.function.__name__


@overload
def compiled_policy(function: Callable[..., Any], /) -> CompiledFunction: ...
@overload
def compiled_policy(**defaults: bool | int | float) -> Callable[[Callable[..., Any]], CompiledFunction]: ...
def compiled_policy(function: Callable[..., Any] | None = None, /, **defaults: Any) -> Any:
    """Make a policy of `function(position, moves, me)`, which numba compiles and which returns an index into `moves`.

    `position` and each `moves[i]` are records of the game's features. `me` has `seat` and a field for each keyword
    here, which an experiment may set. It starts afresh in each game, so a field that is written serves as memory.
    """
    if function is None:
        return lambda function: CompiledFunction(python_function(function), defaults)
    return CompiledFunction(python_function(function), defaults)


@lru_cache(maxsize=64)
def _entry(
    function: Callable[..., Any], _globals: bytes, as_view: Any, position: np.dtype, move: np.dtype, me: np.dtype
) -> Entry:
    checked = numba.njit(fresh_copy(function), boundscheck=True, pipeline_class=Compiler)

    def call(position: Any, rows: int, count: int, me: Any) -> int:
        return checked(as_view(position), numba.carray(as_pointer(rows), count, move), me)

    call.__module__ = "user_policy"  # outside the package, so it may allocate
    return Entry(call, int, position, int, int, me, wraps=function)


@kernel
def _unchanged(position: Record) -> Record:
    return position


@lru_cache(maxsize=64)
def _reads(function: Callable[..., Any]) -> tuple[bool, bool]:
    """Whether it needs the position's features, and the moves'."""
    return reads_content(function, 0), reads_content(function, 1)


def build_compiled(policy: CompiledFunction, observer: Observer, values: Mapping[str, Any]) -> CompiledPolicy:
    """Compile the function for this game. Raises CompileError."""
    fields = ((name, _FIELD_TYPES[type(default)]) for name, default in policy.defaults.items())
    first_me = np.zeros(1, record_dtype(*ME_FIELDS, *fields))
    for name, default in policy.defaults.items():
        first_me[name] = values.get(name, default)
    dtypes = observer.position_dtype, observer.move_dtype, first_me.dtype
    as_view = observer.views._as_compiled_view or _unchanged
    entry = _entry(policy.function, globals_digest(policy.function), as_view, *dtypes)
    position_offset = whole_lines(observer.workspace_size)
    rows_offset = position_offset + whole_lines(observer.position_dtype.itemsize)
    addresses = entry.address, address(observer.bound), address(first_me)
    most_moves = observer.match.game.rules.moves_dtype["code"].shape[0]
    reads = _reads(policy.function)
    return CompiledPolicy(
        _CHOOSE_BY_FEATURES,
        np.array([(*addresses, position_offset, rows_offset, *reads)], USER_FUNCTION),
        memory_size=first_me.itemsize,
        scratch_size=rows_offset + most_moves * observer.move_dtype.itemsize,
        blind=not any(reads),
        refers_to=(entry, observer, first_me),
    )


@lru_cache(maxsize=64)
def _current_entry(entry: Entry, _globals: bytes) -> Entry:
    return Entry(fresh_copy(entry.function), *entry._declared)


def with_current_globals(policy: CompiledPolicy) -> CompiledPolicy:
    """Compile a user's `choose_entry` policy again if the globals that it reads have changed."""
    function = policy.choose.function
    if in_package(function):
        return policy
    return replace(policy, choose=_current_entry(policy.choose, globals_digest(function)))
