"""An entry point's machine code, as the cache stores it and as a process loads it."""

import ctypes
import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding
from numba import _dynfunc
from numba.core import codegen, environment
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

from tembo_sim.engine.jit import endless
from tembo_sim.engine.jit.backend import Emitted
from tembo_sim.engine.jit.links import Link

_ENVIRONMENT = "_ZN08NumbaEnv"  # how the names begin of numba's slots for a function's Python objects
_ADDRESS = "numba.dynamic.globals"  # and of the addresses that it has compiled in

_loaded: list[Any] = []  # for good, since other compiled code may hold an address in any of them


class Request(NamedTuple):
    """What an entry point asks of a compiler."""

    function: Callable[..., Any]
    signature: Any
    sources: str  # their digest
    explaining: Callable[[], AbstractContextManager[None]]  # turns numba's errors into the user's


class Compiled(NamedTuple):
    address: int
    call: Callable[..., Any]
    recipe: str | None = None  # its digest, if it can be cached


class Stored(NamedTuple):
    code: bytes
    function: str
    wrapper: str  # through which Python calls it
    environments: list[str]
    needs: list[str]  # symbols
    links: list[str]  # the symbol of each of the recipe's


def to_stored(emitted: Emitted, names: tuple[str, str], links: Sequence[Link]) -> tuple[Stored, dict[str, Any] | None]:
    """With the Python objects of each environment, or with None if the code uses nothing of this process."""
    code, variables, needs = emitted
    slots = {name: environment.lookup_environment(name) for name in variables if name.startswith(_ENVIRONMENT)}
    has_objects = any(getattr(each, "consts", None) for each in slots.values())
    has_addresses = any(name.startswith(_ADDRESS) for name in variables)
    stored = Stored(code, *names, list(slots), needs, [each.symbol for each in links])
    return stored, slots if has_objects or has_addresses else None


@cache
def _giving_up() -> ctypes.c_void_p:
    """Where two helpers call each other, one calls this, which raises. A rule is then called again in Python."""
    rtsys.initialize(cpu_target.target_context)
    return ctypes.c_void_p(rtsys.library.get_pointer_to_function("nrt_unresolved_abort"))


def _supply_symbols(stored: Stored, links: Sequence[Link]) -> bool:
    """Return whether each is there. LLVM would end the process at one that is not."""
    found = {name: link.find() for name, link in zip(stored.links, links, strict=True) if name in stored.needs}
    for name, where in found.items():
        binding.add_symbol(name, where)
    if any(name.startswith("NRT_") for name in stored.needs):
        rtsys.initialize(cpu_target.target_context)
    for name in (name for name in stored.needs if name.startswith(codegen.RuntimeLinker.PREFIX)):
        binding.add_symbol(name, ctypes.addressof(_giving_up()))
    if not all(map(binding.address_of_symbol, stored.needs)):
        cpu_target.target_context.refresh()  # it is slow, and adds those of numba's sets and dicts
    if endless.CLOCK_SYMBOL in stored.needs:
        endless.start_clock()
    return all(map(binding.address_of_symbol, stored.needs))


def load(stored: Stored, links: Sequence[Link], recipe: str | None, slots: dict[str, Any]) -> Compiled | None:
    """It is loaded apart from all other code, since two processes may give one name to different functions."""
    if not _supply_symbols(stored, links):
        return None
    generator, objects = codegen.JITCPUCodegen("cached"), environment.Environment({})
    library, engine = generator.create_library("cached"), generator._engine
    library.enable_object_caching()
    library._set_compiled_object(stored.code)
    library._finalize_final_module()
    for name in stored.environments:
        ctypes.c_void_p.from_address(engine.get_global_value_address(name)).value = id(slots.get(name) or objects)
    _loaded.append((library, objects, slots))
    wrapper = engine.get_function_address(stored.wrapper)
    call = _dynfunc.make_function(sys.modules[__name__], "cached", "", wrapper, objects, None)
    return Compiled(engine.get_function_address(stored.function), call, recipe)
