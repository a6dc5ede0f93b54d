"""How the package's code, users' code and strict kernels are each compiled, and called from Python."""

from collections.abc import Callable
from functools import cache
from types import CodeType
from typing import Any

import numba

from tembo_sim.engine.jit.cache import in_package


def global_names(code: CodeType) -> set[str]:
    inner = (global_names(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)


def safety_options(function: Callable[..., Any], strict: bool = False) -> dict[str, Any]:
    """Users' code and strict code check each index and division, as Python does."""
    if strict or not in_package(function):
        return {"boundscheck": True, "error_model": "python"}
    return {"error_model": "numpy"}


@cache
def compiled_call(function: Any) -> Callable[..., Any]:
    return numba.njit(lambda *arguments: function(*arguments))


def callable_from_python(kernel: Any, strict: bool) -> Callable[..., Any]:
    """For rules that run as plain Python. The package's kernels rely on 64-bit integers, so they stay compiled."""
    return kernel.py_func if strict or not in_package(kernel.py_func) else compiled_call(kernel)
