"""Rewrite a designer's function into the Python that numba takes, with the same meaning and the same line numbers."""

import ast
from types import CodeType
from typing import cast

from tembo_sim.engine.core.errors import CompileError

_TAKE_EVERY_ITEM = ("sum", "min", "max", "sorted", "list", "set")


def _expression(text: str, place: ast.expr) -> ast.expr:
    parsed = ast.parse(text, mode="eval").body
    for node in ast.walk(parsed):
        ast.copy_location(node, place)
    return parsed


def _generator_given(call: ast.Call) -> ast.GeneratorExp | None:
    return call.args[0] if call.args and isinstance(call.args[0], ast.GeneratorExp) else None


def _clauses(generator: ast.GeneratorExp, first_test: str = "") -> str:
    return " ".join(
        f"for {ast.unparse(each.target)} in ({ast.unparse(each.iter)}) {first_test} "
        + " ".join(f"if ({ast.unparse(test)})" for test in each.ifs)
        for each in generator.generators
    )


class _Pass(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self.file = file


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
        return _expression(f"len({found}) == {count}", node)


class _ExtendOneByOne(_Pass):
    """`extend` adds each item before it works out the next, which may depend on the list."""

    def visit_Expr(self, node: ast.Expr) -> ast.Expr:
        match node.value:
            case ast.Call(ast.Attribute(owner, "extend"), [ast.GeneratorExp() as generator]):
                adds = f"_list.append({ast.unparse(generator.elt)})"
                added = f"[0 for _list in ({ast.unparse(owner)},) {_clauses(generator)} if {adds} is not None]"
                node.value = _expression(added, node.value)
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


PASSES = (_StopEarly, _ExtendOneByOne, _GeneratorsAsLists)


def rewritten(definition: ast.FunctionDef, code: CodeType, first_pass: ast.NodeTransformer) -> CodeType:
    """The function's new code, or the same if no pass changes it. Raises CompileError."""
    before = ast.dump(definition)
    for each in (first_pass, *(kind(code.co_filename) for kind in PASSES)):
        definition = each.visit(definition)
    if ast.dump(definition) == before:
        return code
    module = compile(ast.Module([definition], []), code.co_filename, "exec", dont_inherit=True)
    return cast(CodeType, next(each for each in module.co_consts if getattr(each, "co_name", None) == code.co_name))
