"""Let compiled code read a dict that is a constant. Each look-up becomes a function that tries the keys in turn."""

import ast
import inspect
from collections.abc import Callable, Iterator
from enum import Enum
from typing import Any

import numpy as np

from tembo_sim.engine.core.errors import CompileError
from tembo_sim.engine.jit.compiling import strict_kernel

_TAKE_THE_KEYS = ("len", "sorted", "min", "max", "sum", "list", "enumerate", "zip")
_NOT_PLAIN = (
    "a dict can hold numbers, words, tuples, lists and other dicts. Read it as in COSTS[name], or loop over it."
)


def expression_at(text: str, place: ast.AST) -> ast.expr:
    parsed = ast.parse(text, mode="eval").body
    for node in ast.walk(parsed):
        ast.copy_location(node, place)
    return parsed


def value_of(node: ast.expr, known: dict[str, Any]) -> Any:
    """Of a global name, or of what a module holds, such as `np.random`."""
    if isinstance(node, ast.Attribute) and inspect.ismodule(module := value_of(node.value, known)):
        return getattr(module, node.attr, None)
    return known.get(node.id) if isinstance(node, ast.Name) else None


def _written(value: Any, as_list: bool = False) -> str:
    if isinstance(value, tuple | list | range):
        items = "".join(f"{_written(item)}, " for item in value)
        return f"({items})" if not as_list else f"[{items}]" if items else "[0][:0]"
    value = value.item() if isinstance(value, np.generic) else value
    if not isinstance(value, int | float | str | None):
        raise TypeError(_NOT_PLAIN)
    return ast.unparse(ast.Constant(value.value if isinstance(value, Enum) else value))


def _cases(value: Any, keys: list[ast.expr], place: int = 0) -> Iterator[tuple[list[str], Any]]:
    """Each value that the keys can lead to, with the tests for it."""
    if place == len(keys):
        yield [], value
        return
    wanted = keys[place]
    for key, inner in value.items() if type(value) is dict else ():
        if not isinstance(wanted, ast.Constant) or wanted.value == key:
            own = [] if isinstance(wanted, ast.Constant) else [f"key_{place} == {_written(key)}"]
            yield from (([*own, *tests], found) for tests, found in _cases(inner, keys, place + 1))


class DictLookups(ast.NodeTransformer):
    """Whatever other use is made of a dict is left for the compiler to refuse."""

    def __init__(self, file: str, known: dict[str, Any]) -> None:
        self._file, self._known, self._globals = file, known, known

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        own = {each.arg for each in ast.walk(node) if isinstance(each, ast.arg)}
        own |= {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and isinstance(each.ctx, ast.Store)}
        self._globals = {name: value for name, value in self._globals.items() if name not in own}
        return self.generic_visit(node)

    def _path(self, node: ast.expr) -> tuple[dict[Any, Any], list[ast.expr]] | None:
        """If the node stands for a dict: the constant, and the keys that lead from that to it."""
        if type(constant := value_of(node, self._globals)) is dict:
            return constant, []
        if isinstance(node, ast.Subscript) and (outer := self._path(node.value)):
            constant, keys = outer[0], [*outer[1], node.slice]
            found = [value for _, value in _cases(constant, keys)]
            return (constant, keys) if found and all(type(value) is dict for value in found) else None
        return None

    def _lookup(
        self, node: ast.expr, constant: Any, keys: list[ast.expr], part: Callable[[Any], Any], *default: ast.expr
    ) -> ast.expr:
        cases = [(" and ".join(tests), part(value)) for tests, value in _cases(constant, keys)]
        if not cases and not default:
            raise CompileError(f"the dict has no such key: {ast.unparse(node)}", self._file, node.lineno)
        is_ragged = len({len(value) for _, value in cases if isinstance(value, tuple | list | range)}) > 1
        try:
            results = [(test, _written(value, is_ragged)) for test, value in cases]
        except TypeError:
            raise CompileError(_NOT_PLAIN, self._file, node.lineno) from None
        if results and not results[0][0]:
            return expression_at(results[0][1], node)
        names = [f"key_{place}" for place in range(len(keys))] + ["default"] * len(default)
        lines = [f"if {test}: return {result}" for test, result in results]
        lines.append("return default" if default else "raise KeyError('the dict has no such key')")
        tree, made = ast.parse("\n ".join([f"def look_up({', '.join(names)}):", *lines])), {"__name__": "user_dict"}
        for each in ast.walk(tree):
            ast.copy_location(each, node)
        exec(compile(tree, self._file, "exec"), made)
        self._known[name := f"_look_up_{sum(each.startswith('_look_up') for each in self._known)}"] = strict_kernel(
            made["look_up"]
        )  # type: ignore[type-var]
        given = [ast.Constant(0) if isinstance(key, ast.Constant) else self.visit(key) for key in keys]
        return expression_at(f"{name}({', '.join(map(ast.unparse, [*given, *map(self.visit, default)]))})", node)

    def _keys_if_dict(self, node: ast.expr) -> ast.expr:
        return self._lookup(node, *path, tuple) if (path := self._path(node)) else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        if isinstance(node.ctx, ast.Load) and (path := self._path(node.value)):
            return self._lookup(node, path[0], [*path[1], node.slice], lambda value: value)
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Attribute(owner, "get"), [key, *default]) if path := self._path(owner):
                otherwise = default or [ast.Constant(None)]
                return self._lookup(node, path[0], [*path[1], key], lambda value: value, *otherwise)
            case ast.Call(ast.Attribute(owner, "keys" | "values" | "items" as part), []) if path := self._path(owner):
                return self._lookup(node, *path, lambda value: tuple(getattr(value, part)()))
            case ast.Call(ast.Name(name)) if name in _TAKE_THE_KEYS:
                node.args = list(map(self._keys_if_dict, node.args))
        return self.generic_visit(node)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        if isinstance(node.ops[-1], ast.In | ast.NotIn):
            node.comparators[-1] = self._keys_if_dict(node.comparators[-1])
        return self.generic_visit(node)

    def _visit_loop(self, node: ast.For | ast.comprehension) -> ast.AST:
        node.iter = self._keys_if_dict(node.iter)
        return self.generic_visit(node)

    visit_For = visit_comprehension = _visit_loop
