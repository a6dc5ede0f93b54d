"""Find where the rules insert, take or remove a card in a way that every player can follow.

`deck.insert(0, card)` puts a card underneath, for all to know. In `deck.insert(depth, card)` the depth may be a roll or
a secret, and so the card may be anywhere. A place or a card is open if it is written with no variable in it.
"""

import ast

from tembo_sim.engine.kit.parts.card_lists import OPEN_CALLS


def _is_open(node: ast.expr, variables: set[str]) -> bool:
    """Numbers, constants, lengths, and whatever is read from a public part."""
    match node:
        case ast.Constant():
            return True
        case ast.Name(id=name):
            return name not in variables
        case ast.UnaryOp(operand=operand):
            return _is_open(operand, variables)
        case ast.BinOp(left=left, right=right):
            return _is_open(left, variables) and _is_open(right, variables)
        case ast.Call(func=ast.Name(id="len"), args=[ast.Attribute() | ast.Subscript(value=ast.Attribute())]):
            return True
        case ast.Attribute(value=ast.Name()):
            return True
        case ast.Subscript(value=ast.Attribute(), slice=ast.Constant(value=str())):
            return True
    return False


class OpenCalls(ast.NodeTransformer):
    """Rewrites those calls for the compiler. Plain Python knows them by their `lines`, so a line is all open or not."""

    def __init__(self, definition: ast.FunctionDef) -> None:
        nodes = list(ast.walk(definition))
        variables = {node.arg for node in nodes if isinstance(node, ast.arg)}
        variables |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        calls = [node for node in nodes if isinstance(node, ast.Call) and self._stand_in(node)]
        self.lines = {call.func.end_lineno or 0 for call in calls}
        self.lines -= {call.func.end_lineno for call in calls if not _is_open(call.args[0], variables)}

    @staticmethod
    def _stand_in(call: ast.Call) -> str | None:
        name = f"_{call.func.attr}_openly" if isinstance(call.func, ast.Attribute) else None
        return name if name in OPEN_CALLS and call.args and not call.keywords else None

    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if (
            (name := self._stand_in(node))
            and isinstance(node.func, ast.Attribute)
            and node.func.end_lineno in self.lines
        ):
            node.args = [node.func.value, *node.args]
            node.func = ast.copy_location(ast.Name(name, ast.Load()), node.func)
        return node
