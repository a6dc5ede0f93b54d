"""A hash of all that the compiler would put into a function, by which its machine code is known in the cache.

It follows the function's code, closure and globals into whatever they reach, so it covers a user's imports, constants
and data, wherever those came from. A function that reaches anything of an unknown kind is never cached.
"""

import dis
import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import is_dataclass
from enum import Enum, EnumType
from types import CodeType, FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

import numba
import numpy as np
from numba.core import dispatcher, extending, types

from tembo_sim.engine.jit import endless
from tembo_sim.engine.jit.cache import in_package, sources_digest
from tembo_sim.engine.jit.links import Link
from tembo_sim.engine.jit.records import LiesInARecord
from tembo_sim.engine.jit.words import WordType

_PLAIN = (type(None), type(...), bool, int, float, complex, str, bytes, range)
_COMPILERS_OWN = ("builtins", "math", "cmath", "operator", "_operator", "itertools", "heapq", "numpy", "numba")
_CODE_PARTS = ("co_code", "co_consts", "co_names", "co_varnames", "co_freevars", "co_exceptiontable", "co_argcount")
_CODE_PLACE = ("co_qualname", "co_filename", "co_firstlineno", "co_linetable")  # messages that name a line are built in

# numba keeps a helper as it first compiled it, even if a global has changed since.
_when_first_met: WeakKeyDictionary[Any, str | None] = WeakKeyDictionary()


class _UnknownError(Exception):
    pass


def _globals_read(code: CodeType, known: dict[str, Any]) -> Iterator[Any]:
    """The value of each global that the code reads, or of the attribute that it reads from a module."""
    value = None
    for step in (each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"):
        if isinstance(value, ModuleType) and step.opname in ("LOAD_ATTR", "LOAD_METHOD"):
            value = getattr(value, step.argval, None)
            continue
        if value is not None:
            yield value
        value = None
        if step.opname == "LOAD_GLOBAL":
            yield step.argval in known
            value = known.get(step.argval, print if step.argval == "print" else None)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _globals_read(inner, known)


def _extends_numba(function: FunctionType) -> bool:
    """Its file may have changed how anything compiles."""
    extensions = extending.overload, extending.overload_method, extending.lower_builtin, numba.extending
    return any(value is each for value in function.__globals__.values() for each in extensions)


class Recipe:
    """`digest` is None if the function cannot be cached. `links` are in an order that is the same in every process."""

    def __init__(self, function: Any, signature: Any) -> None:
        self.links, self._met, self.digest = list[Link](), dict[int, tuple[Any, str]](), None
        with suppress(_UnknownError, ValueError):  # the second is for a cell of a closure that is still empty
            limits = endless.MOST_ROUNDS, endless.MOST_SECONDS
            self.digest = self._hash((self._function(function), str(signature), limits))

    def _hash(self, thing: Any) -> str:
        if type(thing) in _PLAIN:
            return repr(thing)
        if id(thing) not in self._met:
            self._met[id(thing)] = (
                thing,
                f"back to {getattr(thing, '__qualname__', len(self._met))}",
            )  # held, so that its id is not used again
            text = repr([type(thing).__name__, *map(self._hash, self._parts(thing))])
            self._met[id(thing)] = thing, hashlib.sha256(text.encode()).hexdigest()
        return self._met[id(thing)][1]

    def _function(self, function: Any) -> tuple[Any, ...]:
        if not isinstance(function, FunctionType) or (not in_package(function) and _extends_numba(function)):
            raise _UnknownError
        code, cells = function.__code__, [cell.cell_contents for cell in function.__closure__ or ()]
        read = sources_digest(function) if in_package(function) else list(_globals_read(code, function.__globals__))
        return code, read, cells, function.__defaults__, function.__kwdefaults__

    def _helper(self, helper: Any) -> tuple[Any, ...]:
        digest = self._hash(self._function(helper.py_func))
        is_users = not in_package(helper.py_func)
        if is_users and _when_first_met.setdefault(helper, None if helper.overloads else digest) != digest:
            _when_first_met[helper] = None
            raise _UnknownError
        return digest, helper.targetoptions, helper.locals, helper._compiler.pipeline_class

    def _parts(self, thing: Any) -> Any:
        match thing:
            case tuple() | list():
                return getattr(thing, "_fields", None), *thing
            case dict():
                return thing.items()
            case frozenset():
                return sorted(thing, key=repr)
            case np.ndarray() | np.generic() if not thing.dtype.hasobject:
                return thing.dtype, thing.shape, thing.strides, hashlib.sha256(thing.tobytes()).digest()
            case np.dtype():
                return repr(thing), thing.itemsize
            case EnumType():
                return issubclass(thing, int), [(name, getattr(thing, name).value) for name in thing.__members__]
            case Enum():
                return type(thing), thing.name
            case CodeType():
                return [getattr(thing, name) for name in (*_CODE_PARTS, *_CODE_PLACE)]
            case dispatcher.Dispatcher():
                return self._helper(thing)
            case extending._Intrinsic():
                return [thing._defn]
            case Link():
                self.links.append(thing)
                return [len(self.links)]
            case LiesInARecord() | WordType():
                return [item for item in vars(thing).items() if item[0] not in ("name", "_code")]
            case types.Number() | types.Boolean() | types.Record():
                return [thing.name]
            case FunctionType() if in_package(thing):
                return self._function(thing)
        return _as_named(thing)


def _as_named(thing: Any) -> Any:
    """A function or class whose meaning is fixed by the versions of this package and of its libraries."""
    if is_dataclass(thing) and in_package(type(thing)):
        return vars(thing).items()
    is_numpys = isinstance(thing, np.ufunc) and getattr(np, thing.__name__, None) is thing
    home = "numpy" if is_numpys else str(getattr(thing, "__module__", None))
    is_known = home.partition(".")[0] in _COMPILERS_OWN or (isinstance(thing, type) and home.startswith("tembo_sim."))
    if not (is_known and hasattr(thing, "__name__")) or thing is print:  # `print` needs objects of this process
        raise _UnknownError
    return home, thing.__name__
