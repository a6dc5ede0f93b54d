"""Make a designer's method ready to compile: accept more of Python than numba does, and refuse what would go wrong."""

import ast
import inspect
import linecache
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.jit.compiling import python_function, strict_kernel
from tembo_sim.engine.jit.current import is_users_helper, recompile
from tembo_sim.engine.jit.faithful import NO_KEYS, is_other_chance
from tembo_sim.engine.jit.options import global_names
from tembo_sim.engine.kit.card_lists import OPEN_CALLS
from tembo_sim.engine.kit.open_calls import OpenCalls
from tembo_sim.engine.kit.rewriting import rewritten

_OTHER_CHANCE = "all chance must come from the game's own seed: use self.roll(sides) or self.shuffle(part)."


def _first_line(node: ast.FunctionDef) -> int:
    return node.decorator_list[0].lineno if node.decorator_list else node.lineno


def _definition(function: FunctionType) -> ast.FunctionDef | None:
    """None where there is no source, as at Python's own prompt. The function is then compiled as it is."""
    code = function.__code__
    nodes = ast.walk(ast.parse("".join(linecache.getlines(code.co_filename))))
    namesakes = (node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == code.co_name)
    return next((node for node in namesakes if _first_line(node) == code.co_firstlineno), None)


def _value_of(node: ast.expr, known: dict[str, Any]) -> Any:
    """Of a global name, or of what a module holds, such as `np.random`."""
    if isinstance(node, ast.Attribute) and inspect.ismodule(module := _value_of(node.value, known)):
        return getattr(module, node.attr, None)
    return known.get(node.id) if isinstance(node, ast.Name) else None


def _slips(definition: ast.FunctionDef, known: dict[str, Any]) -> Iterator[tuple[int, str]]:
    """What would compile, and then play the wrong game in silence."""
    for node in ast.walk(definition):
        if isinstance(node, ast.Name | ast.Attribute) and is_other_chance(_value_of(node, known)):
            yield node.lineno, _OTHER_CHANCE
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Attribute):
            yield node.lineno, f"this line does nothing. To call it, write {ast.unparse(node)}()."
        elif isinstance(node, ast.keyword) and node.arg == "key":  # numba's sort does not keep ties in order
            yield node.lineno, NO_KEYS


class Methods:
    """The kernels of one game. A plain function of the same file becomes a kernel too, and a list a tuple."""

    def __init__(self) -> None:
        self._kernels: dict[FunctionType, Any] = {}
        self.names: set[str] = set()  # each attribute and global that they mention
        self.open_lines: set[tuple[str, int]] = set()  # by file

    def kernel(self, function: FunctionType) -> Any:
        """Raises InputError for a slip."""
        if function not in self._kernels:
            code, definition, known = function.__code__, _definition(function), function.__globals__ | OPEN_CALLS
            for line, problem in _slips(definition, known) if definition else ():
                raise InputError(problem, code.co_filename, line)
            if definition and not code.co_freevars:
                open_calls = OpenCalls(definition)
                self.open_lines |= {(code.co_filename, line) for line in open_calls.lines}
                code = rewritten(definition, code, open_calls)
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
            kernel = self.kernel(helper)  # type: ignore[arg-type]
            recompile(value)  # for the rules' twins in plain Python, and only after the helpers that it calls
            return kernel
        is_own = inspect.isfunction(helper) and helper.__globals__ is reader.__globals__ and not in_package(helper)
        return self.kernel(helper) if is_own else value  # type: ignore[arg-type]
