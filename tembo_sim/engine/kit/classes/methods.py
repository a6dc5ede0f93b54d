"""Make a designer's method ready to compile: accept more of Python than numba does, and refuse what would go wrong."""

import ast
import inspect
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FunctionType
from typing import Any

from tembo_sim.engine.core.errors import InputError, raise_together
from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.jit.compiling import python_function, strict_kernel
from tembo_sim.engine.jit.current import is_users_helper, recompile
from tembo_sim.engine.jit.dict_lookups import value_of
from tembo_sim.engine.jit.faithful import is_other_chance
from tembo_sim.engine.jit.options import global_names
from tembo_sim.engine.jit.rewriting import definition_of, rewritten
from tembo_sim.engine.kit.classes.open_calls import OpenCalls
from tembo_sim.engine.kit.classes.shortcuts import EndsByNumber, OffersWithoutBranches, RunsWithoutBranches
from tembo_sim.engine.kit.parts.card_lists import OPEN_CALLS

_OTHER_CHANCE = "all chance must come from the game's own seed: use self.roll(sides) or self.shuffle(part)."


def _slips(definition: ast.FunctionDef, known: dict[str, Any]) -> Iterator[tuple[int, str]]:
    """What would compile, and then play the wrong game in silence."""
    for node in ast.walk(definition):
        if isinstance(node, ast.Name | ast.Attribute) and is_other_chance(value_of(node, known)):
            yield node.lineno, _OTHER_CHANCE
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Attribute):
            yield node.lineno, f"this line does nothing. To call it, write {ast.unparse(node)}()."


class Methods:
    """The `kernels` of one game. A plain function of the same file becomes a kernel too, and a list a tuple.

    Raises InputError for their slips.
    """

    def __init__(self, methods: Mapping[str, FunctionType], outcomes: Iterable[str]) -> None:
        self._kernels, self._ends, self._errors = dict[FunctionType, Any](), EndsByNumber(outcomes), list[InputError]()
        self.names: set[str] = set()  # each attribute and global that they mention
        self.open_lines: set[tuple[str, int]] = set()  # by file
        self.kernels = {name: self._kernel(method) for name, method in methods.items()}
        raise_together(self._errors)

    def _code(self, function: FunctionType, known: dict[str, Any]) -> CodeType:
        code, definition = function.__code__, definition_of(function)
        if definition is None:
            return code
        self._errors += (InputError(problem, code.co_filename, line) for line, problem in _slips(definition, known))
        open_calls = OpenCalls(definition)
        self.open_lines |= {(code.co_filename, line) for line in open_calls.lines if not code.co_freevars}
        try:
            return rewritten(function, known, open_calls, self._ends, OffersWithoutBranches(), RunsWithoutBranches())
        except InputError as error:
            self._errors.append(error)
            return code

    def _kernel(self, function: FunctionType) -> Any:
        if function not in self._kernels:
            known = function.__globals__ | OPEN_CALLS
            code = self._code(function, known)
            twin = FunctionType(code, known, function.__name__, function.__defaults__, function.__closure__)
            self._kernels[function], twin.__kwdefaults__ = strict_kernel(twin), function.__kwdefaults__
            self.names |= global_names(code)
            known |= {name: self._constant(known[name], function) for name in global_names(code) & known.keys()}
        return self._kernels[function]

    def _constant(self, value: Any, reader: FunctionType) -> Any:
        if type(value) in (list, tuple, range):
            return tuple(self._constant(item, reader) for item in value)
        helper = python_function(value)
        if is_users_helper(value):
            kernel = self._kernel(helper)  # type: ignore[arg-type]
            recompile(value)  # for the rules' twins in plain Python, and only after the helpers that it calls
            return kernel
        is_own = inspect.isfunction(helper) and helper.__globals__ is reader.__globals__ and not in_package(helper)
        return self._kernel(helper) if is_own else value  # type: ignore[arg-type]
