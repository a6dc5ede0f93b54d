"""The constants that a user's file makes as it loads, and whether another process would make the same."""

import ast
import datetime
import os
import random
import re
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, MappingProxyType, SimpleNamespace
from typing import Any

import numpy as np

from tembo_sim.engine.contract.policy import short_hash
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.options import global_names
from tembo_sim.engine.plugins.chance import borrowed_generators

_TRIALS, _SECONDS_FOR_TRIALS = 24, 1.0
_SIMPLE = (str, bytes, int, float, range, np.generic, datetime.date)
_SUSPECT = re.compile(r"\w*(random|rng|shuffle|sample|secrets|uuid|time|getpid)\w*|hash|(frozen)?set|keys", re.I)
_CLOCKS = {"time", "time_ns", "monotonic", "monotonic_ns", "perf_counter", "perf_counter_ns", "now", "today", "utcnow"}


def _parts(value: Any, module: str, met: dict[int, Any]) -> Iterator[str]:
    """Yield a value's data as text, without code, libraries' objects or paths, which differ between machines."""
    if value is None or isinstance(value, _SIMPLE):
        yield "" if isinstance(value, str) and os.path.isabs(value) else repr(value)  # noqa: PTH117
    elif isinstance(value, np.ndarray) and not value.dtype.hasobject:
        yield f"{value.shape}{short_hash(value.tobytes())}"
    elif isinstance(value, set | frozenset):
        yield from sorted("".join(_parts(item, module, dict(met))) for item in value)
    elif isinstance(value, tuple) or id(value) not in met:  # Python may or may not share equal tuples
        met[id(value)] = value  # held, so that its id is not used again
        for item in _members(value, module):
            yield from _parts(item, module, met)
        yield ";"


def _members(value: Any, module: str) -> Iterable[Any]:
    home = str(getattr(value if isinstance(value, type | FunctionType) else type(value), "__module__", ""))
    if isinstance(value, dict | MappingProxyType):
        return list(value.items())
    if isinstance(value, list | tuple | deque | np.ndarray):
        return np.ravel(value) if isinstance(value, np.ndarray) else value
    if home.startswith(("pandas.", "polars.")) and hasattr(type(value), "to_numpy"):
        return [value.to_numpy()]
    if isinstance(value, partial):
        return value.args, value.keywords
    if isinstance(value, FunctionType):
        cells = (cell.cell_contents for cell in value.__closure__ or () if cell != CellType())
        return (value.__defaults__, value.__kwdefaults__, *cells) if home == module else ()
    if home == module or (home.startswith("tembo_sim.engine.kit") and not isinstance(value, type)):
        names = getattr(value, "__dict__", None) or getattr(value, "__slots__", ())
        return [getattr(value, name, None) for name in names if not name.startswith("__")]
    if isinstance(value, SimpleNamespace):
        return [vars(value)]
    is_wrapper = home.startswith(("numba", "pydantic", "tembo_sim"))  # of a function, a setting or a compiled policy
    return [getattr(value, name, None) for name in ("py_func", "default", "defaults") if is_wrapper]


def constants_of(namespace: Mapping[str, Any], code: CodeType) -> dict[str, str]:
    """A hash of each global of a file that has just loaded. Plain data counts only if a function names it."""
    named = set().union(*(global_names(inner) for inner in code.co_consts if isinstance(inner, CodeType)))
    return {
        name: short_hash("\0".join(_parts(value, namespace["__name__"], {})).encode())
        for name, value in namespace.items()
        if not name.startswith("__") and (name in named or not isinstance(value, (*_SIMPLE, list, tuple, dict)))
    }


def _has_fixed_hash(value: Any) -> bool:
    return all(map(_has_fixed_hash, value)) if isinstance(value, tuple) else isinstance(value, int | float | np.number)


def _reordered(trial: int, value: Any) -> Any:
    """Python orders a set of text anew in each process. This copy of a set does so in each trial."""
    if type(value) not in (set, frozenset) or (value and all(map(_has_fixed_hash, value))):
        return value

    class Reordered(type(value)):  # type: ignore[misc]
        def __iter__(self) -> Iterator[Any]:
            members = list(super().__iter__())
            if not all(map(_has_fixed_hash, members)):
                members.sort(key=repr, reverse=trial % 2 == 0)
            return iter(members)

        def pop(self) -> Any:
            self.remove(first := next(iter(self)))
            return first

    return Reordered(value)


def _elsewhere(trial: int, function: Any) -> Any:
    """The function as it would answer in another process, at another time."""
    if not isinstance(function, type | BuiltinFunctionType):
        return function
    if function is hash:
        return lambda value: hash(value) + trial * (not _has_fixed_hash(value))
    if function is os.getpid or (function.__name__ in _CLOCKS and function.__module__ == "time"):
        return lambda: function() + trial * 90_061  # a day, an hour, a minute and a second
    if function.__name__ in _CLOCKS and function.__qualname__.startswith("date"):
        return lambda *given, **named: function(*given, **named) + trial * datetime.timedelta(seconds=90_061)
    if function in (set, frozenset) or isinstance(getattr(function, "__self__", None), set | frozenset):
        return lambda *given: _reordered(trial, function(*given))
    return function


class _AsElsewhere(ast.NodeTransformer):
    """Passes each function that is called through `_elsewhere`, and whatever may be a new set through `_reordered`."""

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.FunctionDef) and any("jit" in ast.unparse(each) for each in node.decorator_list):
            return node  # numba may compile it at once
        self.generic_visit(node)
        if isinstance(node, ast.Call):
            node.func = ast.Call(ast.Name("__elsewhere__", ast.Load()), [node.func], [])
        of_sets = isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr | ast.BitAnd | ast.BitXor | ast.Sub)
        if isinstance(node, ast.expr) and (of_sets or isinstance(node, ast.Set | ast.SetComp)):
            return ast.Call(ast.Name("__reordered__", ast.Load()), [node], [])
        return node


def _may_vary(tree: ast.AST) -> bool:
    words = (getattr(node, field, None) for node in ast.walk(tree) for field in ("id", "attr", "name", "module"))
    has_sets = any(isinstance(node, ast.Set | ast.SetComp) for node in ast.walk(tree))
    return has_sets or any(_SUSPECT.fullmatch(word) for word in words if word)


def _line_of(tree: ast.Module, name: str) -> int | None:
    nodes = (node for node in ast.walk(tree) if name in (getattr(node, "id", None), getattr(node, "name", None)))
    return min((getattr(node, "lineno", 1) for node in nodes), default=None)


def check_constants(
    text: str, file: str, constants: Mapping[str, str], load: Callable[[CodeType, dict[str, Any]], Mapping[str, str]]
) -> None:
    """Raise InputError if a constant changes with other random numbers, clocks and orders of sets.

    `load` runs some code with some extra globals, and gives its constants.
    """
    if not _may_vary(tree := ast.parse(text)):
        return
    code = compile(ast.fix_missing_locations(_AsElsewhere().visit(tree)), file, "exec", dont_inherit=True)
    deadline = time.process_time() + _SECONDS_FOR_TRIALS
    with borrowed_generators():
        for trial in range(1, _TRIALS + 1):  # several, since a choice between two comes out the same half the time
            random.seed(trial)
            np.random.seed(trial)
            extras = {"__elsewhere__": partial(_elsewhere, trial), "__reordered__": partial(_reordered, trial)}
            try:
                again = load(code, extras | {"print": lambda *_, **__: None})
            except Exception:  # fingerprints have the constants too, so two kinds of game still cannot be pooled
                return
            for name in (name for name in constants if again.get(name, constants[name]) != constants[name]):
                raise InputError(
                    f"{name} comes out differently each time that this file is loaded, so no two runs would play the "
                    "same game. Keep it free of chance and the time, and write sorted(...) around a set of text. To "
                    "shuffle for each game, declare a kit.Deck, which is shuffled before `setup`, or call "
                    "self.shuffle(...) or self.roll(...) in `setup`. A policy may use `random` while it chooses.",
                    file,
                    _line_of(ast.parse(text), name),
                )
            if trial > 1 and time.process_time() > deadline:
                return
