"""Addresses that hold only in this process. Compiled code has a name in place of each, so that it can be cached."""

import uuid
from collections.abc import Callable
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, types
from numba.extending import intrinsic

_WORD = ir.IntType(64)


def symbol_address(builder: Any, name: str) -> Any:
    """Generate the code for an address, which is filled in by its name when the machine code is loaded."""
    symbol = builder.module.globals.get(name) or cgutils.add_global_variable(
        builder.module, ir.ArrayType(_WORD, 0), name
    )
    return builder.ptrtoint(symbol, _WORD)


class Link:
    def __init__(self, find: Callable[[], int]) -> None:
        self.find, self.symbol = find, f"tembo_sim.link.{uuid.uuid4().hex}"


def late_address(find: Callable[[], int]) -> Any:
    """A function for compiled code, which gives an address. `find` is called when that code is compiled or loaded.

    To be cached, the code must have the function in a closure, where `recipes.py` comes across it.
    """
    link = Link(find)

    def where(typing_context: Any) -> Any:
        binding.add_symbol(link.symbol, link.find())
        return types.int64(), lambda context, builder, *_: symbol_address(builder, link.symbol)

    return intrinsic(where)
