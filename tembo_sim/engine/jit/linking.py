"""How kernels and entry points go through LLVM.

numba optimises each function together with all that it calls and turns the lot into machine code, so a helper five
calls deep is compiled five times. Our kernels stay as LLVM code until an entry point takes them in.

Loops in game code run a handful of times, and LLVM's vectoriser makes those slower, so it is off: code that gains from
vectors says so with `engine.jit.simd`.
"""

import copy
from typing import Any

from numba.core import codegen, compiler


class _EntryLibrary(codegen.JITCodeLibrary):
    def _optimize_functions(self, ll_module: Any) -> None:
        ll_module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        for _ in range(2):  # the second round has the inlined code to work on
            passes, builder = self._codegen._module_pass_manager(loop_vectorize=False)
            passes.run(self._final_module, builder)


class _KernelLibrary(_EntryLibrary):
    def __init__(self, generator: Any, name: str) -> None:
        super().__init__(copy.copy(generator), name)
        self._codegen.set_env = lambda *_: None  # there is no machine code to tell

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class KernelCompiler(compiler.Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)


class EntryCompiler(compiler.Compiler):
    def compile_extra(self, func: Any) -> Any:
        self.state.library = _EntryLibrary(self.state.targetctx.codegen(), func.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(func)
