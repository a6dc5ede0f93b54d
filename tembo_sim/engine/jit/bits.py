"""Bit counting for compiled code, on 64-bit integers."""

from typing import Any

from llvmlite import ir
from numba.core import types

from tembo_sim.engine.jit.memory import intrinsic

_ZERO_IS_DEFINED = ir.Constant(ir.IntType(1), 0)


@intrinsic
def bit_count(typing_context: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, arguments: builder.ctpop(arguments[0])


@intrinsic
def lowest_bit(typing_context: Any, bits: Any) -> Any:
    """The position of the lowest set bit; 64 if there is none."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], _ZERO_IS_DEFINED)

    return types.int64(types.int64), generate


@intrinsic
def highest_bit(typing_context: Any, bits: Any) -> Any:
    """The position of the highest set bit; -1 if there is none."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.sub(arguments[0].type(63), builder.ctlz(arguments[0], _ZERO_IS_DEFINED))

    return types.int64(types.int64), generate


@intrinsic
def shift_right(typing_context: Any, bits: Any, places: Any) -> Any:
    """`bits >> places`, filling with zeros rather than with the sign."""
    return types.int64(types.int64, types.int64), lambda context, builder, signature, pair: builder.lshr(*pair)


@intrinsic
def wrapping_add(typing_context: Any, left: Any, right: Any) -> Any:
    """A sum modulo 2**64. numba's own signed arithmetic lets the optimiser assume that it never overflows."""
    return types.int64(types.int64, types.int64), lambda context, builder, signature, pair: builder.add(*pair)


@intrinsic
def wrapping_multiply(typing_context: Any, left: Any, right: Any) -> Any:
    """A product modulo 2**64."""
    return types.int64(types.int64, types.int64), lambda context, builder, signature, pair: builder.mul(*pair)
