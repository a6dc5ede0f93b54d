"""An entry point's machine code, as the cache stores it and as a process loads it."""

import ctypes
import pickle
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from llvmlite import binding
from numba import _dynfunc
from numba.core import codegen, environment
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from tembo_sim.engine.jit import endless
from tembo_sim.engine.jit.links import Link

_ENVIRONMENT = "_ZN08NumbaEnv"  # how the names begin of numba's slots for a function's Python objects

_loaded: list[Any] = []  # for good, since other compiled code may hold an address in any of them


class Compiled(NamedTuple):
    address: int
    call: Callable[..., Any]
    recipe: str | None = None  # its digest, if it can be cached


class _Stored(NamedTuple):
    code: bytes
    function: str
    wrapper: str  # through which Python calls it
    environments: list[str]
    needs: list[str]  # symbols
    links: list[str]  # the symbol of each of the recipe's


def as_compiled(result: Any, recipe: str | None = None) -> Compiled:
    """From numba's CompileResult."""
    return Compiled(result.library.get_pointer_to_function(result.fndesc.llvm_func_name), result.entry_point, recipe)


def to_bytes(result: Any, links: Sequence[Link]) -> bytes | None:
    """None if the code uses addresses or objects of this process."""
    module = result.library._final_module
    symbols = [*module.functions, *module.global_variables]
    slots = [each.name for each in symbols if each.name.startswith(_ENVIRONMENT)]
    has_objects = any(getattr(environment.lookup_environment(name), "consts", None) for name in slots)
    if result.library.has_dynamic_globals or result.lifted or has_objects:
        return None
    needs = [each.name for each in symbols if each.is_declaration and not each.name.startswith("llvm.")]
    names = result.fndesc.llvm_func_name, result.fndesc.llvm_cpython_wrapper_name
    return pickle.dumps((result.library._get_compiled_object(), *names, slots, needs, [each.symbol for each in links]))


def _supply_symbols(stored: _Stored, links: Sequence[Link]) -> bool:
    """Return whether each is there. LLVM would end the process at one that is not."""
    found = {name: link.find() for name, link in zip(stored.links, links, strict=True) if name in stored.needs}
    for name, where in found.items():
        binding.add_symbol(name, where)
    if any(name.startswith("NRT_") for name in stored.needs):
        rtsys.initialize(cpu_target.target_context)
    if not all(map(binding.address_of_symbol, stored.needs)):
        cpu_target.target_context.refresh()  # it is slow, and adds those of numba's sets and dicts
    if endless.CLOCK_SYMBOL in stored.needs:
        endless.start_clock()
    return all(map(binding.address_of_symbol, stored.needs))


def from_bytes(content: bytes | None, links: Sequence[Link], recipe: str | None) -> Compiled | None:
    """It is loaded apart from all other code, since two processes may give one name to different functions."""
    stored = _Stored(*pickle.loads(content)) if content else None
    if stored is None or not _supply_symbols(stored, links):
        return None
    generator, objects = codegen.JITCPUCodegen("cached"), environment.Environment({})
    library, engine = generator.create_library("cached"), generator._engine
    library.enable_object_caching()
    library._set_compiled_object(stored.code)
    library._finalize_final_module()
    for name in stored.environments:
        ctypes.c_void_p.from_address(engine.get_global_value_address(name)).value = id(objects)
    _loaded.append((library, objects))
    wrapper = engine.get_function_address(stored.wrapper)
    call = _dynfunc.make_function(sys.modules[__name__], "cached", "", wrapper, objects, None)
    return Compiled(engine.get_function_address(stored.function), call, recipe)
