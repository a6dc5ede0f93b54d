"""Work that numba repeats, or that the package's kernels do not need. Leaving it out changes no result."""

import gc
import operator
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import CodeType
from typing import Any

from numba.core import event, postproc, transforms, typed_passes, types, untyped_passes
from numba.extending import lower_builtin

from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.jit.records import FixedArray

_FOR_INNER_FUNCTIONS_AND_ALLOCATIONS = (
    untyped_passes.InlineClosureLikes,
    typed_passes.NopythonRewrites,  # fuses expressions on whole arrays
    typed_passes.IRLegalization,  # frees each variable after its last use
)
_FOR_INSPECTION = (typed_passes.AnnotateTypes,)
_YOUNG_GARBAGE_ONLY = 100_000, 10**9, 10**9  # numba makes millions of objects, and keeps those that grow old

_resolve_call = types.functions.BaseFunction.get_call_type
_find_lifetimes = postproc.PostProcessor.run
_operations: dict[tuple[Any, ...], Any] = {}


def needless_passes(state: Any) -> tuple[type, ...]:
    """The passes of numba's that have nothing to do in the function that is being compiled."""
    has_inner = any(isinstance(each, CodeType) for each in state.func_id.code.co_consts)
    return _FOR_INSPECTION + (() if state.flags.nrt or has_inner else _FOR_INNER_FUNCTIONS_AND_ALLOCATIONS)


def _kind(argument: Any) -> Any:
    """All that decides the type of an operation on it, or None if that is not simple."""
    if isinstance(argument, types.IntegerLiteral):
        return "literal", argument.literal_type
    if type(argument) in (types.Tuple, types.UniTuple):
        return argument if all(type(each) is types.Integer for each in argument) else None
    return argument if type(argument) in (types.Integer, types.Float, types.Boolean, FixedArray) else None


def _in_line(comparison: Any) -> Any:
    """`min` or `max` of two numbers, with numba's own code. It would compile a function for each mixture of types."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        from numba.cpython.builtins import do_minmax

        return do_minmax(context, builder, signature.args, arguments, comparison)

    return lower_builtin(generate, types.VarArg(types.Number))(generate)


_EXTREMES = {min: _in_line(operator.lt), max: _in_line(operator.gt)}


def _resolve_call_once(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    """numba tries dozens of templates for each `a + b` or `a[i]`, and does so several times."""
    if function.typing_key in _EXTREMES and len(arguments) == 2 and not keywords:
        plain = tuple(map(types.unliteral, arguments))
        if all(type(each) in (types.Integer, types.Float) for each in plain):
            function._impl_keys[plain] = _EXTREMES[function.typing_key]
            return context.unify_types(*plain)(*plain)
    kinds = tuple(map(_kind, arguments))
    if keywords or None in kinds or getattr(function.typing_key, "__module__", None) != "_operator":
        return _resolve_call(function, context, arguments, keywords)
    key = (function, *kinds)
    if key in _operations:
        signature = _operations[key]
        function._impl_keys[signature.args] = function.typing_key
        return signature
    signature = _resolve_call(function, context, arguments, keywords)
    is_built_in = function.get_impl_key(signature) is function.typing_key  # an overload depends on the caller's options
    if is_built_in and not any(isinstance(each, types.Literal) for each in (*signature.args, signature.return_type)):
        _operations[key] = signature
    return signature


def _find_lifetimes_lazily(processor: Any, emit_dels: bool = False, extend_lifetimes: bool = False) -> None:
    """numba works out where each variable is alive after most passes, and seldom reads the answer."""
    code = processor.func_ir
    if emit_dels or code.is_generator or not in_package(code.func_id.func):
        _find_lifetimes(processor, emit_dels, extend_lifetimes)
    else:
        code.blocks, code.generator_info = transforms.canonicalize_cfg(code.blocks), None
        code.variable_lifetime = postproc.VariableLifetime(code.blocks)


REPLACEMENTS = (
    (types.functions.BaseFunction, "get_call_type", _resolve_call_once),
    (postproc.PostProcessor, "run", _find_lifetimes_lazily),
    (event, "broadcast", lambda _: None),  # for timers, at every pass and every call of LLVM
)


@contextmanager
def taking_shortcuts() -> Iterator[None]:
    """Hold numba's compiler lock for this, so that nobody else's code is compiled with them."""
    with ExitStack() as restore:
        for owner, name, replacement in REPLACEMENTS:
            restore.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, replacement)
        restore.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(*_YOUNG_GARBAGE_ONLY)
        yield
