"""Compile users' functions with their globals as they are now.

numba freezes the globals that a function reads when it first compiles it, and a notebook may change them afterwards.
"""

import copy
import dis
from collections.abc import Callable, Iterator
from functools import update_wrapper
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import is_jitted

from tembo_sim.engine.jit.compiling import kernel, python_function
from tembo_sim.engine.jit.digest import is_installed, object_digest
from tembo_sim.engine.jit.faithful import Compiler
from tembo_sim.engine.jit.options import global_names
from tembo_sim.engine.jit.rewriting import rewritten


def is_users_helper(value: Any) -> bool:
    return isinstance(getattr(value, "py_func", None), FunctionType) and not is_installed(value.py_func)


def _is_users_module(value: Any) -> bool:
    return isinstance(value, ModuleType) and not is_installed(value)


def _values_read(function: Callable[..., Any], met: set[Any]) -> Iterator[Any]:
    """Yield a function's code, and the values that it and its helpers read from outside themselves."""
    names = sorted(global_names(function.__code__))
    waiting = [function.__globals__[name] for name in names if name in function.__globals__]
    waiting += [cell.cell_contents for cell in function.__closure__ or ()]
    modules = set()
    yield function.__code__, function.__defaults__
    for value in waiting:
        if _is_users_module(value) and value not in modules:
            modules.add(value)
            waiting += [vars(value)[name] for name in names if name in vars(value)]
        elif is_users_helper(value) and value not in met:
            met.add(value)
            yield from _values_read(value.py_func, met)
        else:
            yield value


def globals_digest(function: Callable[..., Any]) -> bytes:
    """Changes with anything that numba would freeze into the function."""
    return object_digest(tuple(_values_read(function, set())))


def fields_written(function: Callable[..., Any]) -> set[str]:
    """The names of the attributes to which it or a helper assigns."""
    read = _values_read(function, set())
    codes = [each[0] for each in read if type(each) is tuple and each and isinstance(each[0], CodeType)]
    for code in codes:
        codes += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    return {step.argval for code in codes for step in dis.get_instructions(code) if step.opname == "STORE_ATTR"}


def _is_njit(helper: Any) -> bool:
    return is_jitted(helper) and not helper.targetoptions.get("no_cpython_wrapper")


def recompile(helper: Any) -> None:
    """Python runs a kernel as it is written, but an `@njit` helper as it was compiled."""
    if _is_njit(helper):
        helper.recompile()


def fresh_copy(function: Callable[..., Any], twins: dict[Any, Any] | None = None) -> Callable[..., Any]:
    """The function with its own copy of what it reads, in which no helper has been compiled yet.

    Copies that are given the same `twins` share their helpers.
    """
    helpers = {} if twins is None else twins

    def copied(value: Any, names: set[str], modules: frozenset[ModuleType] = frozenset()) -> Any:
        if _is_users_module(value) and value not in modules:
            twin = ModuleType(value.__name__)
            vars(twin).update({n: copied(v, names, modules | {value}) for n, v in vars(value).items() if n in names})
            return twin
        if is_users_helper(value):
            if value not in helpers:
                plain = _with_own_globals(value.py_func)
                helpers[value] = _compiled_like(value, plain)  # before its own helpers, since it may be one of them
                fill(plain)
                _keep_signatures(value, helpers[value])
            return helpers[value]
        if type(value) in (list, range):
            return tuple(copied(item, names, modules) for item in value)
        return copy.copy(value) if isinstance(value, np.ndarray) else value  # numba reads a large array in place

    def fill(plain: Callable[..., Any]) -> None:
        names = global_names(plain.__code__)
        plain.__globals__.update(
            {name: copied(plain.__globals__[name], names) for name in names & {*plain.__globals__}}
        )
        for cell in plain.__closure__ or ():
            cell.cell_contents = copied(cell.cell_contents, names)

    fresh = _with_own_globals(python_function(function))
    fill(fresh)
    return fresh


def _with_own_globals(function: Any) -> Callable[..., Any]:
    cells = tuple(CellType(cell.cell_contents) for cell in function.__closure__ or ())
    known = dict(function.__globals__)
    twin = FunctionType(rewritten(function, known), known, None, function.__defaults__, cells)
    return update_wrapper(twin, function)


def _compiled_like(helper: Any, function: Callable[..., Any]) -> Any:
    if not _is_njit(helper):
        return kernel(function)
    return numba.jit(
        function, locals=helper.locals, pipeline_class=Compiler, **helper.targetoptions | {"boundscheck": True}
    )


def _keep_signatures(helper: Any, twin: Any) -> None:
    """Types that the user declared, as in `@njit("i8(f8)")`, convert the arguments and the result."""
    if is_jitted(helper) and not helper._can_compile:
        for signature in helper.nopython_signatures:
            twin.compile(signature)
        twin.disable_compile()
