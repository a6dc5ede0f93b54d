"""A hash of a game or policy that was made in a notebook or a script, and so has no file to hash."""

import hashlib
import sys
from collections.abc import Iterator, Mapping
from functools import partial
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.jit.options import global_names

_BOOKKEEPING = {"__dict__", "__weakref__", "__firstlineno__", "__slotnames__", "__module__", "_abc_impl"}


def is_installed(thing: Any) -> bool:
    """Whether a module, class or function comes from a library, whose name then stands for it."""
    module = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
    top = str(module).partition(".")[0]
    path = getattr(sys.modules.get(top), "__file__", None) or ""
    return top != "__main__" and (top in sys.stdlib_module_names or top == "tembo_sim" or "-packages" in path)


def _contents(thing: Any) -> Any:
    """What a value that is not plain data depends on."""
    if isinstance(thing, CodeType):
        return thing.co_code, thing.co_consts, thing.co_names
    if isinstance(thing, type | FunctionType) and is_installed(thing):
        # This package's files may move in an upgrade, which must not change a user's policy.
        return "tembo_sim" if in_package(thing) else thing.__module__, thing.__qualname__
    if isinstance(thing, FunctionType):
        names = global_names(thing.__code__)
        used = {name: thing.__globals__[name] for name in names & set(thing.__globals__)}
        modules = [each for each in used.values() if isinstance(each, ModuleType) and not is_installed(each)]
        used |= {f"{each.__name__}.{name}": vars(each)[name] for each in modules for name in names & set(vars(each))}
        cells = [cell.cell_contents for cell in thing.__closure__ or ()]
        return thing.__code__, thing.__defaults__, thing.__kwdefaults__, cells, used
    if isinstance(thing, type):
        return thing.__bases__, {name: value for name, value in vars(thing).items() if name not in _BOOKKEEPING}
    if isinstance(thing, ModuleType):
        return thing.__name__
    if isinstance(thing, partial):
        return thing.func, thing.args, thing.keywords
    if isinstance(thing, MethodType):
        return thing.__func__, thing.__self__
    for wrapped in ("py_func", "__func__", "fget"):  # numba's functions, static and class methods, properties
        if isinstance(getattr(thing, wrapped, None), FunctionType):
            return getattr(thing, wrapped)
    try:
        return type(thing), thing.__reduce_ex__(2)[1:3]
    except Exception:  # what does not pickle, such as a lock, counts by its type
        return type(thing)


def _parts(thing: Any, met: dict[int, Any]) -> Iterator[bytes]:
    if thing is None or isinstance(thing, str | bytes | int | float | np.generic):
        yield repr(thing).encode()
    elif isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
        yield repr((thing.dtype, thing.shape)).encode() + thing.tobytes()
    elif isinstance(thing, tuple):
        yield b"(%d" % len(thing)
        for item in thing:
            yield from _parts(item, met)
    elif id(thing) not in met:
        met[id(thing)] = thing  # held, so that its id is not used again
        if isinstance(thing, Mapping):
            yield from _parts(tuple(sorted(thing.items(), key=lambda item: repr(item[0]))), met)
        elif isinstance(thing, set | frozenset):
            yield from _parts(tuple(sorted(thing, key=repr)), met)
        else:
            yield from _parts(tuple(thing) if isinstance(thing, list) else _contents(thing), met)


def object_digest(thing: Any) -> bytes:
    """Changes with the object's attributes, its code and the globals that the code names; not with the process."""
    digest = hashlib.sha256()
    for part in _parts(thing, {}):
        digest.update(part + b"\0")
    return digest.digest()
