"""Rewrite the commonest lines of a game's rules into forms that mean the same and run faster."""

import ast
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from tembo_sim.engine.jit.dict_lookups import expression_at


class EndsByNumber(ast.NodeTransformer):
    """`self.end("won")` needs no text in compiled code, which is slow both to compile and to compare."""

    def __init__(self, outcomes: Iterable[str]) -> None:
        self._outcomes = list(outcomes)

    def _numbered(self, node: ast.expr) -> ast.expr | None:
        match node:
            case ast.Constant(str(name)) if name in self._outcomes:
                return ast.copy_location(ast.Constant(self._outcomes.index(name)), node)
            case ast.IfExp(test, one, other) if (yes := self._numbered(one)) and (no := self._numbered(other)):
                return ast.copy_location(ast.IfExp(test, yes, no), node)
        return None

    def visit_Call(self, node: ast.Call) -> ast.AST:
        match node:
            case ast.Call(ast.Attribute(attr="end") as method, [outcome]) if number := self._numbered(outcome):
                method.attr, node.args = "_end_as", [number]
        return self.generic_visit(node)


class OffersWithoutBranches(ast.NodeTransformer):
    """`if test: self.offer(self.play, card)` becomes one call, where each argument is the variable of a loop round it.

    Any other argument might fail, or have no value, when the test is false.
    """

    def __init__(self) -> None:
        self._loop_variables: list[str] = []

    def visit_For(self, node: ast.For) -> ast.AST:
        outer = self._loop_variables
        self._loop_variables = outer + [each.id for each in ast.walk(node.target) if isinstance(each, ast.Name)]
        node.body = list(map(self.visit, node.body))
        self._loop_variables = outer
        return node

    def visit_If(self, node: ast.If) -> ast.AST:
        match node:
            case ast.If(test, [ast.Expr(ast.Call(ast.Attribute(ast.Name(game), "offer"), [move, *values], []))], []):
                names = list(map(ast.unparse, values))
                if names and {*names} <= {*self._loop_variables} and isinstance(move, ast.Attribute):
                    text = f"{game}._offer_if(True if 0 else False, {ast.unparse(move)}, ({', '.join(names)},))"
                    call: Any = expression_at(text, node.body[0])
                    call.args[0].test = test
                    return ast.copy_location(ast.Expr(call), node)
        return self.generic_visit(node)


class RunsWithoutBranches(ast.NodeTransformer):
    """`board[a] == board[b] == board[c]` compares every pair, since to stop early would cost more than it saves.

    If an item that Python would never have read is out of range, the rule is run again in Python, as after any failure.
    """

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        only_reads = not any(isinstance(each, ast.Call | ast.NamedExpr) for each in ast.walk(node))
        if len(node.ops) < 2 or not only_reads or not all(isinstance(each, ast.Eq) for each in node.ops):
            return self.generic_visit(node)
        sides = pairwise(map(ast.unparse, [node.left, *node.comparators]))
        return expression_at(" & ".join(f"(({one}) == ({other}))" for one, other in sides), node)
