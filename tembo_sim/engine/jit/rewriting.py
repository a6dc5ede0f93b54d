"""Rewrite a user's function into the Python that numba takes, with the same meaning and the same line numbers."""

import ast
import linecache
from types import CodeType, FunctionType
from typing import Any, cast

from tembo_sim.engine.core.errors import CompileError
from tembo_sim.engine.jit.compiling import strict_kernel
from tembo_sim.engine.jit.dict_lookups import DictLookups, expression_at

_TAKE_EVERY_ITEM = ("sum", "min", "max", "sorted", "list", "set")


def _generator_given(call: ast.Call) -> ast.GeneratorExp | None:
    return call.args[0] if call.args and isinstance(call.args[0], ast.GeneratorExp) else None


def _clauses(generator: ast.GeneratorExp, first_test: str = "") -> str:
    return " ".join(
        f"for {ast.unparse(each.target)} in ({ast.unparse(each.iter)}) {first_test} "
        + " ".join(f"if ({ast.unparse(test)})" for test in each.ifs)
        for each in generator.generators
    )


class _Pass(ast.NodeTransformer):
    def __init__(self, file: str, known: dict[str, Any]) -> None:
        self.file, self.known = file, known


class _StopEarly(_Pass):
    """`any` and `all` work out no item after the one that settles them. That matters if an item rolls a die."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name, generator = ast.unparse(node.func), _generator_given(node)
        if name not in ("any", "all") or generator is None:
            return node
        clauses, item = _clauses(generator, "if not _settled"), ast.unparse(generator.elt)
        settles, count = (f"({item})", 1) if name == "any" else (f"not ({item})", 0)
        found = f"[0 for _settled in range(1) {clauses} if {settles} for _settled in range(1, 2)]"
        return expression_at(f"len({found}) == {count}", node)


class _ExtendOneByOne(_Pass):
    """`extend` adds each item before it works out the next, which may depend on the list."""

    def visit_Expr(self, node: ast.Expr) -> ast.Expr:
        match node.value:
            case ast.Call(ast.Attribute(owner, "extend"), [ast.GeneratorExp() as generator]):
                adds = f"_list.append({ast.unparse(generator.elt)})"
                added = f"[0 for _list in ({ast.unparse(owner)},) {_clauses(generator)} if {adds} is not None]"
                node.value = expression_at(added, node.value)
        return node


class _GeneratorsAsLists(_Pass):
    """Only where all the items are taken at once does a list mean the same."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if ast.unparse(node.func) in _TAKE_EVERY_ITEM and (generator := _generator_given(node)):
            node.args[0] = ast.copy_location(ast.ListComp(generator.elt, generator.generators), generator)
        return self.generic_visit(node)

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> None:
        problem = "put this loop in square brackets. In round ones, Python works out each item only when it is needed."
        raise CompileError(problem, self.file, node.lineno)


@strict_kernel
def _item_with_least(pairs: Any) -> Any:
    best = pairs[0]
    for pair in pairs:
        best = pair if pair[0] < best[0] else best
    return best[1]


@strict_kernel
def _item_with_most(pairs: Any) -> Any:
    best = pairs[0]
    for pair in pairs:
        best = pair if pair[0] > best[0] else best
    return best[1]


@strict_kernel
def _items_in_order(pairs: Any, reverse: bool = False) -> Any:
    """Ties keep their order, as in Python."""
    for end in range(1, len(pairs)):
        pair, place = pairs[end], end
        while place > 0 and (pairs[place - 1][0] < pair[0] if reverse else pair[0] < pairs[place - 1][0]):
            pairs[place] = pairs[place - 1]
            place -= 1
        pairs[place] = pair
    return [pair[1] for pair in pairs]


_BY_KEY = {"min": _item_with_least, "max": _item_with_most, "sorted": _items_in_order}


class _KeysAsPairs(_Pass):
    """`max(cards, key=worth)` becomes a search of a list of each card's worth and the card."""

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name, keywords = ast.unparse(node.func), {each.arg: each.value for each in node.keywords}
        if name not in _BY_KEY or "key" not in keywords or not {*keywords} <= {"key", name == "sorted" and "reverse"}:
            return node
        match keywords.pop("key"):
            case ast.Lambda(ast.arguments(args=[ast.arg(item)]), body):
                key = ast.unparse(body)
            case function:
                item, key = "_item", f"({ast.unparse(function)})(_item)"
        if generator := _generator_given(node):
            node.args[0] = ast.ListComp(generator.elt, generator.generators)
        items = ast.unparse(node.args[0] if len(node.args) == 1 else ast.List(node.args, ast.Load()))
        self.known[f"_{name}_by_key"] = _BY_KEY[name]
        rest = "".join(f", {ast.unparse(value)}" for value in keywords.values())
        return expression_at(f"_{name}_by_key([(({key}), {item}) for {item} in ({items})]{rest})", node)


def _first_line(node: ast.FunctionDef) -> int:
    return node.decorator_list[0].lineno if node.decorator_list else node.lineno


def definition_of(function: FunctionType) -> ast.FunctionDef | None:
    """None where there is no source, as at Python's own prompt. The function is then compiled as it is."""
    code = function.__code__
    try:
        nodes = ast.walk(ast.parse("".join(linecache.getlines(code.co_filename))))
    except SyntaxError:  # the file has been edited since it was run
        return None
    namesakes = (node for node in nodes if isinstance(node, ast.FunctionDef) and node.name == code.co_name)
    return next((node for node in namesakes if _first_line(node) == code.co_firstlineno), None)


def _code_of(definition: ast.FunctionDef, file: str) -> CodeType:
    module = compile(ast.Module([definition], []), file, "exec", dont_inherit=True)
    return cast(CodeType, next(each for each in module.co_consts if getattr(each, "co_name", "") == definition.name))


def _words_in(code: CodeType) -> list[Any]:
    """Its names and constants, which unlike its instructions do not depend on the file round it."""
    return [code.co_names, *(_words_in(each) if isinstance(each, CodeType) else each for each in code.co_consts)]


def rewritten(function: FunctionType, known: dict[str, Any], *own_passes: ast.NodeTransformer) -> CodeType:
    """The function's new code, whose helpers are put among the globals in `known`. Raises CompileError."""
    code, definition = function.__code__, definition_of(function)
    if definition is None or code.co_freevars:
        return code
    if _words_in(_code_of(definition, code.co_filename)) != _words_in(code):  # the file was edited after it was run
        return code
    before, file = ast.dump(definition), code.co_filename
    passes = _KeysAsPairs, DictLookups, _StopEarly, _ExtendOneByOne, _GeneratorsAsLists
    for each in (*own_passes, *(kind(file, known) for kind in passes)):
        definition = each.visit(definition)
    if ast.dump(definition) == before:
        return code
    return _code_of(definition, file)
