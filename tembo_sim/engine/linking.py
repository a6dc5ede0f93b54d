"""A compiler pipeline for kernels that only other compiled code calls.

numba optimises each function together with all that it calls and turns the lot into machine code, so a helper five
calls deep is compiled five times. These kernels stay as LLVM code until an entry point takes them in.
"""

import copy
from typing import Any

from numba.core import codegen, compiler


class _UnfinishedLibrary(codegen.JITCodeLibrary):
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
        self.state.library = _UnfinishedLibrary(self.state.targetctx.codegen(), func.__qualname__)
        return super().compile_extra(func)
