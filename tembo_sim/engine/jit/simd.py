"""Fixed-width vectors for compiled code, loaded from the last axis of an array inside a record.

They are LLVM's portable vectors: each lane gets plain integer or IEEE arithmetic, and sums run in a fixed order, so
results are the same on every CPU however wide its registers are. `+`, `-`, `*`, `&`, `|` and `>>` work lane by lane,
and their right side may be a number. Adding integer lanes saturates. Keep widths to powers of two: LLVM takes others
apart.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.extending import lower_builtin, register_model, type_callable

from tembo_sim.engine.jit.memory import intrinsic
from tembo_sim.engine.jit.records import FixedArray, element_pointer

Vector = Any
_INDEX = ir.IntType(32)
_SUM_LANES = 16


class VectorType(types.Type):
    def __init__(self, element: Any, lanes: int) -> None:
        self.element, self.lanes = element, lanes
        self.is_float = isinstance(element, types.Float)
        super().__init__(f"vector({element}, {lanes})")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: VectorType) -> None:
        super().__init__(manager, vector, ir.VectorType(manager.lookup(vector.element).get_value_type(), vector.lanes))


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, len(lanes)), lanes))


def _as_vector(context: Any, builder: Any, value: Any, value_type: Any, vector: VectorType) -> Any:
    if isinstance(value_type, VectorType):
        return value
    number = context.cast(builder, value, value_type, vector.element)
    first = builder.insert_element(ir.Constant(context.get_value_type(vector), None), number, _INDEX(0))
    return _pick(builder, first, [0] * vector.lanes)


def _llvm(builder: Any, name: str, returns: Any, *values: Any) -> Any:
    vector = values[0].type
    signature = ir.FunctionType(returns, [value.type for value in values])
    callee = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{vector.count}{vector.element}")
    return builder.call(callee, values)


def _less(builder: Any, vector: VectorType, left: Any, right: Any) -> Any:
    return (builder.fcmp_ordered if vector.is_float else builder.icmp_signed)("<", left, right)


def _lanewise(combine: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = signature.return_type
        operands = (_as_vector(context, builder, *pair, vector) for pair in zip(arguments, signature.args, strict=True))
        return combine(builder, vector, *operands)

    return generate


def _define_operator(symbol: Any, combine: Callable[..., Any]) -> None:
    type_callable(symbol)(lambda _: lambda left, right: left if isinstance(left, VectorType) else None)
    lower_builtin(symbol, VectorType, types.Any)(_lanewise(combine))


_define_operator(operator.add, lambda b, v, x, y: b.fadd(x, y) if v.is_float else _llvm(b, "sadd.sat", x.type, x, y))
_define_operator(operator.sub, lambda b, v, x, y: b.fsub(x, y) if v.is_float else b.sub(x, y))
_define_operator(operator.mul, lambda b, v, x, y: b.fmul(x, y) if v.is_float else b.mul(x, y))
_define_operator(operator.truediv, lambda b, v, x, y: b.fdiv(x, y))
_define_operator(operator.and_, lambda b, v, x, y: b.and_(x, y))
_define_operator(operator.or_, lambda b, v, x, y: b.or_(x, y))
_define_operator(operator.rshift, lambda b, v, x, y: b.ashr(x, y))


@intrinsic
def shifted_down(typing_context: Any, bits: Any, places: Any) -> Any:
    """`bits >> places`, filling with zeros: for 64-bit lanes most CPUs have this as one instruction, but not `>>`."""
    return bits(bits, places), _lanewise(lambda b, v, x, y: b.lshr(x, y))


@intrinsic
def square_root(typing_context: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = arguments[0].type
        root = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(kind, [kind]), f"llvm.sqrt.v{kind.count}f32"
        )
        return builder.call(root, arguments)

    return vector(vector), generate


@intrinsic
def lesser(typing_context: Any, left: Any, right: Any) -> Any:
    return left(left, right), _lanewise(lambda b, v, x, y: b.select(_less(b, v, x, y), x, y))


@intrinsic
def greater(typing_context: Any, left: Any, right: Any) -> Any:
    return left(left, right), _lanewise(lambda b, v, x, y: b.select(_less(b, v, y, x), x, y))


@intrinsic
def where_less(typing_context: Any, left: Any, right: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes where `left < right`, and `otherwise` in the rest. The last three may be numbers."""
    return left(left, right, then, otherwise), _lanewise(lambda b, v, x, y, p, q: b.select(_less(b, v, x, y), p, q))


@intrinsic
def where_set(typing_context: Any, bits: Any, then: Any, otherwise: Any) -> Any:
    """`then` in the lanes whose bits are set, and `otherwise`, which may be a number, in the rest."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = builder.trunc(arguments[0], ir.IntType(then.lanes))
        chosen = builder.bitcast(mask, ir.VectorType(ir.IntType(1), then.lanes))
        return builder.select(chosen, arguments[1], _as_vector(context, builder, arguments[2], otherwise, then))

    return then(types.int64, then, otherwise), generate


@intrinsic
def filled(typing_context: Any, like: Any, number: Any) -> Any:
    """A vector of the type of `like`, with `number` in every lane."""
    return like(like, number), _lanewise(lambda builder, vector, _, value: value)


def _row_pointer(context: Any, builder: Any, signature: Any, arguments: Any, vector: VectorType) -> Any:
    pointer = element_pointer(context, builder, signature.args[0], arguments[0], signature.args[1], arguments[1])
    return builder.bitcast(pointer, context.get_value_type(vector).as_pointer())


@intrinsic
def load(typing_context: Any, array: Any, index: Any) -> Any:
    """`array[index]`, a row of the last axis. The index is a number or a tuple; `()` for a flat array."""
    vector = VectorType(array.dtype, array.shape[-1])

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_row_pointer(context, builder, signature, arguments, vector), align=1)

    return vector(array, index), generate


@intrinsic
def store(typing_context: Any, array: Any, index: Any, value: Any) -> Any:
    """`array[index] = value`, which is a vector or a number."""
    vector = VectorType(array.dtype, array.shape[-1])
    if isinstance(value, VectorType) and value != vector:
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row = _as_vector(context, builder, arguments[2], value, vector)
        builder.store(row, _row_pointer(context, builder, signature, arguments, vector), align=1)

    return types.none(array, index, value), generate


@intrinsic
def least(typing_context: Any, vector: Any) -> Any:
    """The smallest of some integer lanes, none of which is negative."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        smallest = _llvm(builder, "vector.reduce.umin", arguments[0].type.element, arguments[0])
        return builder.zext(smallest, ir.IntType(64))

    return types.int64(vector), generate


@intrinsic
def lanes_below(typing_context: Any, vector: Any, limit: Any) -> Any:
    """A bit for each lane, of at most 64, that is less than a number."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        mask = _less(builder, vector, arguments[0], _as_vector(context, builder, arguments[1], limit, vector))
        return builder.zext(builder.bitcast(mask, ir.IntType(vector.lanes)), ir.IntType(64))

    return types.int64(vector, limit), generate


@intrinsic
def nonzero_lanes(typing_context: Any, vector: Any) -> Any:
    """A bit for each lane, of at most 64, that is not zero."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        compare = builder.fcmp_ordered if vector.is_float else builder.icmp_signed
        mask = compare("!=", arguments[0], ir.Constant(arguments[0].type, None))
        return builder.zext(builder.bitcast(mask, ir.IntType(vector.lanes)), ir.IntType(64))

    return types.int64(vector), generate


@intrinsic
def total(typing_context: Any, vector: Any) -> Any:
    """The sum of float lanes, whose number is a multiple of 16."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        starts = range(0, vector.lanes, _SUM_LANES)
        running, *rest = (_pick(builder, arguments[0], list(range(start, start + _SUM_LANES))) for start in starts)
        for part in rest:
            running = builder.fadd(running, part)
        while (half := running.type.count // 2) > 0:
            low, high = list(range(half)), list(range(half, 2 * half))
            running = builder.fadd(_pick(builder, running, low), _pick(builder, running, high))
        return builder.extract_element(running, _INDEX(0))

    return vector.element(vector), generate


@intrinsic
def dot(typing_context: Any, left: Any, right: Any) -> Any:
    """The sum of the products of 16-bit lanes, modulo 2**32."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        products = builder.mul(*(builder.sext(each, ir.VectorType(_INDEX, left.lanes)) for each in arguments))
        return builder.sext(_llvm(builder, "vector.reduce.add", _INDEX, products), ir.IntType(64))

    return types.int64(left, right), generate


@intrinsic
def to_whole(typing_context: Any, vector: Any) -> Any:
    """Float or 8-bit lanes as 16-bit integers. Floats are cut towards 0, and must be in range."""
    whole = VectorType(types.int16, vector.lanes)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return (builder.fptosi if vector.is_float else builder.sext)(arguments[0], context.get_value_type(whole))

    return whole(vector), generate


@intrinsic
def to_float(typing_context: Any, vector: Any) -> Any:
    real = VectorType(types.float32, vector.lanes)
    return real(vector), lambda context, builder, _, given: builder.sitofp(given[0], context.get_value_type(real))


@intrinsic
def least_around(typing_context: Any, vector: Any) -> Any:
    """For lanes that are a square's rows end to end, the least of each and its eight neighbours."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values, lanes = arguments[0], range(vector.lanes)
        for step in (math.isqrt(vector.lanes), 1):
            ends = (list(lanes[:step]) + list(lanes[:-step]), list(lanes[step:]) + list(lanes[-step:]))
            for beside in [_pick(builder, values, order) for order in ends]:
                values = _llvm(builder, "smin", values.type, values, beside)
        return values

    return vector(vector), generate


def _run_pointer(context: Any, builder: Any, array_type: Any, array: Any, start: Any, lanes: int) -> Any:
    if isinstance(array_type, FixedArray):
        element_pointer(context, builder, array_type, array, types.int64, builder.add(start, start.type(lanes - 1)))
    first = builder.gep(context.make_array(array_type)(context, builder, array).data, [start])
    return builder.bitcast(first, context.get_value_type(VectorType(array_type.dtype, lanes)).as_pointer())


@intrinsic
def eight_from(typing_context: Any, array: Any, start: Any) -> Any:
    """`array[start : start + 8]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_run_pointer(context, builder, array, arguments[0], arguments[1], 8), align=1)

    return VectorType(array.dtype, 8)(array, types.int64), generate


@intrinsic
def copy_eight(typing_context: Any, array: Any, target: Any, source: Any, added: Any) -> Any:
    """`array[target : target + 8] = array[source : source + 8] + added`, for integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        to, origin = (_run_pointer(context, builder, array, arguments[0], start, 8) for start in arguments[1:3])
        addend = _as_vector(context, builder, arguments[3], added, VectorType(array.dtype, 8))
        builder.store(builder.add(builder.load(origin, align=1), addend), to, align=1)

    return types.none(array, types.int64, types.int64, added), generate


@intrinsic
def count_below(typing_context: Any, array: Any, start: Any, limit: Any) -> Any:
    """How many of the integers `array[start : start + 8]` are less than `limit`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = builder.load(_run_pointer(context, builder, array, arguments[0], arguments[1], 8), align=1)
        limits = _as_vector(context, builder, arguments[2], limit, VectorType(array.dtype, 8))
        mask = builder.bitcast(builder.icmp_signed("<", values, limits), ir.IntType(8))
        return builder.ctpop(builder.zext(mask, ir.IntType(64)))

    return types.int64(array, types.int64, limit), generate


@intrinsic
def bit_window(typing_context: Any, rows: Any, top: Any, left: Any) -> Any:
    """Eight bits from `left` up in each of `rows[top : top + 8]`, as one integer with a byte a row."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        values = builder.load(_run_pointer(context, builder, rows, arguments[0], arguments[1], 8), align=1)
        shifted = builder.lshr(
            values, _as_vector(context, builder, arguments[2], types.int64, VectorType(types.int64, 8))
        )
        return builder.bitcast(builder.trunc(shifted, ir.VectorType(ir.IntType(8), 8)), ir.IntType(64))

    return types.int64(rows, types.int64, types.int64), generate
