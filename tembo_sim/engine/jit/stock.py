"""Compiling with stock numba alone, under TEMBO_SIM_JIT=stock. It is slow to compile and caches nothing."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from typing import Any

import numba
from numba import types
from numba.extending import intrinsic, overload

from tembo_sim.engine.jit.faithful import Compiler
from tembo_sim.engine.jit.machine_code import Compiled, Request
from tembo_sim.engine.jit.options import callable_from_python, safety_options
from tembo_sim.engine.jit.records import widened


@intrinsic
def _widen(typing_context: Any, values: Any) -> Any:
    wide = types.BaseTuple.from_types([widened(value) for value in values])
    return wide(values), lambda context, builder, _, given: context.cast(builder, given[0], values, wide)


def make_kernel(
    function: Callable[..., Any], inline: bool = False, strict: bool = False, disjoint: bool = False
) -> Any:
    @wraps(function)
    def kernel(*arguments: Any, **keywords: Any) -> Any:
        return callable_from_python(kernel, strict)(*arguments, **keywords)

    def with_wide_arguments(*arguments: Any) -> Any:
        return kernel(*_widen(arguments))

    options = safety_options(function, strict) | {"forceinline": inline, "pipeline_class": Compiler}

    @overload(kernel, jit_options=options, strict=False)
    def implementation(*arguments: Any, **keywords: Any) -> Any:
        given = (*arguments, *keywords.values())
        return function if all(widened(argument) == argument for argument in given) else with_wide_arguments

    vars(kernel)["py_func"] = function  # as on the functions that numba makes
    return kernel


def compile_entries(
    requests: Sequence[Request], announce: Callable[[], None], cores: int | None
) -> Iterator[tuple[int, Compiled]]:
    for index, (function, signature, _, explaining) in enumerate(requests):
        announce()
        with explaining():
            compiled = numba.njit(signature, nogil=True, pipeline_class=Compiler, **safety_options(function))(function)
        result = compiled.overloads[signature.args]
        yield index, Compiled(result.library.get_pointer_to_function(result.fndesc.llvm_func_name), result.entry_point)
