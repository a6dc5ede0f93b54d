"""Our extension of numba's compiler. It only saves time: `stock.py` gives the same games without it.

numba optimises each function together with all that it calls and turns the lot into machine code, so a helper five
calls deep is compiled five times. Our kernels stay as LLVM code until an entry point takes them in, and only then are
they linked with what they call, by `backend.py`.

The classes override numba's private methods, and numba would silently ignore one that it had renamed. So a test checks
that each is reached, and pyproject.toml holds numba to one minor version.
"""

import copy
import pickle
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any

from numba.core import codegen, config
from numba.core.errors import TypingError
from numba.core.registry import CPUDispatcher

from tembo_sim.engine.jit import backend, cache, faithful, shortcuts
from tembo_sim.engine.jit.machine_code import Compiled, Request, Stored, load, to_stored
from tembo_sim.engine.jit.options import callable_from_python, global_names, safety_options
from tembo_sim.engine.jit.recipes import Recipe
from tembo_sim.engine.jit.records import widened


class _KernelLibrary(codegen.JITCodeLibrary):
    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(copy.copy(generator), name)
        self._codegen.set_env = lambda *_: None  # there is no machine code to tell

    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def finalize(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """With all that it calls. Only a function that stock numba compiles asks for this."""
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


def _bitcode(library: Any) -> bytes:
    module = library._final_module if isinstance(library, _KernelLibrary) else library._get_module_for_linking()
    return module.as_bitcode()


class _KernelCompiler(faithful.Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)

    def define_pipelines(self) -> list[Any]:
        [steps], needless = super().define_pipelines(), shortcuts.needless_passes(self.state)
        steps.passes[:] = [each for each in steps.passes if each[0] not in needless]
        steps.finalize()
        return [steps]


class _DisjointCompiler(_KernelCompiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.flags.noalias = True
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


def make_kernel(
    function: Callable[..., Any], inline: bool = False, strict: bool = False, disjoint: bool = False
) -> Any:
    options = _options(function, strict) | {"no_cpython_wrapper": True, "forceinline": inline}
    prints = "print" in global_names(function.__code__)  # that needs machine code, to be told of Python's objects
    compiler = _DisjointCompiler if disjoint else _KernelCompiler
    return _Kernel(function, targetoptions=options, pipeline_class=faithful.Compiler if prints else compiler)


class _Build:
    """One entry point on its way from the cache, or from its source."""

    def __init__(self, index: int, request: Request) -> None:
        self.index, self._request = index, request
        with request.explaining():
            self._recipe = Recipe(request.function, request.signature)
        digest = self._recipe.digest
        self.path = cache.cache_path(request.function.__name__, request.sources, digest) if digest else None

    def from_cache(self) -> Compiled | None:
        content = cache.read_checked(self.path) if self.path else None
        return load(Stored(*pickle.loads(content)), self._recipe.links, self._recipe.digest, {}) if content else None

    def translate(self) -> backend.Source:
        """numba's part of the work, from Python to LLVM code."""
        function, signature, _, explaining = self._request
        options = _options(function) | {"nogil": True}
        dispatcher = CPUDispatcher(function, targetoptions=options, pipeline_class=_KernelCompiler)
        with explaining():
            dispatcher.compile(signature)
        self._result = result = dispatcher.overloads[signature.args]
        self._names = result.fndesc.llvm_func_name, result.fndesc.llvm_cpython_wrapper_name
        machine_options = {"opt": int(config.OPT)}
        result.library.codegen._customize_tm_options(machine_options)
        libraries = reversed(_callees_first(result.library, {}))
        return [_bitcode(each) for each in libraries], self._names, machine_options

    def finish(self, emitted: backend.Emitted) -> Compiled:
        stored, slots = to_stored(emitted, self._names, self._recipe.links)
        digest = self._recipe.digest if slots is None and not self._result.lifted else None
        if digest and self.path:
            cache.write_checked(self.path, pickle.dumps(tuple(stored)))
        with self._request.explaining():
            if compiled := load(stored, self._recipe.links, digest, slots or {}):
                return compiled
            raise TypingError("it calls a function that has no machine code")


def compile_entries(
    requests: Sequence[Request], announce: Callable[[], None], cores: int | None
) -> Iterator[tuple[int, Compiled]]:
    """Each one's index and code, as it becomes ready. It comes from the cache if it is there."""
    missing = [_Build(index, request) for index, request in enumerate(requests)]

    def cached() -> Iterator[tuple[int, Compiled]]:
        for build in list(missing):
            if compiled := build.from_cache():
                missing.remove(build)
                yield build.index, compiled

    def sources() -> Iterator[tuple[_Build, backend.Source]]:
        for build in missing:
            if build is not missing[0]:
                announce()
            yield build, build.translate()

    yield from cached()
    if not missing:
        return
    from joblib import cpu_count

    announce()
    with cache.compiling_alone(*(build.path for build in missing if build.path)), shortcuts.taking_shortcuts():
        yield from cached()
        with closing(backend.emit_all(sources(), min(cores or cpu_count(), len(missing)) - 1)) as finished:
            yield from ((build.index, build.finish(emitted)) for build, emitted in finished)
