"""Our extension of numba's compiler. It only saves time: `stock.py` gives the same games without it.

numba optimises each function together with all that it calls and turns the lot into machine code, so a helper five
calls deep is compiled five times. Our kernels stay as LLVM code until an entry point takes them in, and only then are
they linked with what they call.

Loops in game code run a handful of times, and LLVM's vectoriser makes those slower, so it is off: code that gains from
vectors says so with `simd.py`.

The classes override numba's private methods, and numba would silently ignore one that it had renamed. So a test checks
that each is reached, and pyproject.toml holds numba to one minor version.
"""

import copy
import gc
from collections.abc import Callable
from typing import Any

from llvmlite import binding
from numba.core import codegen
from numba.core.compiler_lock import global_compiler_lock
from numba.core.errors import TypingError
from numba.core.registry import CPUDispatcher

from tembo_sim.engine.jit import cache, faithful
from tembo_sim.engine.jit.machine_code import Compiled, as_compiled, from_bytes, to_bytes
from tembo_sim.engine.jit.options import callable_from_python, global_names, safety_options
from tembo_sim.engine.jit.recipes import Recipe
from tembo_sim.engine.jit.records import widened


class _EntryLibrary(codegen.JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:  # only this module calls them, so each may be fitted to its calls
            if function.linkage == binding.Linkage.linkonce_odr and not function.is_declaration:
                function.linkage = "internal"
        for _ in range(2):  # the second round has the inlined code to work on
            passes, builder = self._codegen._module_pass_manager(loop_vectorize=False)
            passes.run(self._final_module, builder)


class _KernelLibrary(_EntryLibrary):
    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(copy.copy(generator), name)
        self._codegen.set_env = lambda *_: None  # there is no machine code to tell

    def finalize(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """With all that it calls. Most kernels are never asked, since only other kernels call them."""
        own_module = codegen.JITCodeLibrary._get_module_for_linking
        whole = own_module(self).clone()
        for library in reversed(_callees_first(self, {})[:-1]):  # linking drops a function that nothing calls yet
            whole.link_in(own_module(library), preserve=True)
        return whole

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


def _callees_first(library: Any, found: dict[Any, None]) -> list[Any]:
    if isinstance(library, _KernelLibrary):
        for callee in library._linking_libraries:
            if callee not in found:
                _callees_first(callee, found)
    found[library] = None
    return list(found)


class _KernelCompiler(faithful.Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


class _EntryCompiler(faithful.Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _EntryLibrary(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(func)


def _options(function: Callable[..., Any], strict: bool = False) -> dict[str, Any]:
    # The package's kernels never allocate, so they do without reference counts. Users' code may allocate.
    allocates = strict or not cache.in_package(function)
    return {"nopython": True, "no_cfunc_wrapper": True, "_nrt": allocates} | safety_options(function, strict)


class _Kernel(CPUDispatcher):
    def get_call_template(self, args: Any, kws: Any) -> Any:
        try:
            return super().get_call_template([widened(a) for a in args], {k: widened(a) for k, a in kws.items()})
        except TypingError as error:
            # numba keeps the error for the next such call, and each caller adds its own line to it.
            raise copy.copy(error).with_traceback(error.__traceback__) from None

    def __reduce__(self) -> Any:
        # The package's own go by name; a user's is compiled again where it arrives.
        return self.py_func.__qualname__ if cache.in_package(self.py_func) else (make_kernel, (self.py_func,))

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return callable_from_python(self, self.targetoptions["error_model"] == "python")(*args, **kwargs)


def make_kernel(function: Callable[..., Any], inline: bool = False, strict: bool = False) -> Any:
    options = _options(function, strict) | {"no_cpython_wrapper": True, "forceinline": inline}
    prints = "print" in global_names(function.__code__)  # that needs machine code, to be told of Python's objects
    return _Kernel(function, targetoptions=options, pipeline_class=faithful.Compiler if prints else _KernelCompiler)


def _compile(function: Callable[..., Any], signature: Any) -> Any:
    options = _options(function) | {"nogil": True}
    dispatcher = CPUDispatcher(function, targetoptions=options, pipeline_class=_EntryCompiler)
    was_collecting = gc.isenabled()
    gc.disable()  # numba makes millions of objects and keeps most, so collecting only takes time
    try:
        dispatcher.compile(signature)
    finally:
        if was_collecting:
            gc.enable()
    return dispatcher.overloads[signature.args]


def compile_entry(function: Callable[..., Any], signature: Any, sources: str, announce: Callable[[], None]) -> Compiled:
    """From the cache if it is there."""
    with global_compiler_lock:
        recipe = Recipe(function, signature)
        digest, links = recipe.digest, recipe.links
        path = cache.cache_path(function.__name__, sources, digest) if digest else None
        if path and (loaded := from_bytes(cache.read_checked(path), links, digest)):
            return loaded
        announce()
        if path is None:
            return as_compiled(_compile(function, signature))
        with cache.compiling_alone(path):
            if loaded := from_bytes(cache.read_checked(path), links, digest):
                return loaded
            result = _compile(function, signature)
            if content := to_bytes(result, links):
                cache.write_checked(path, content)
            return as_compiled(result, digest if content else None)
