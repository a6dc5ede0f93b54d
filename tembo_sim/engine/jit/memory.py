"""Memory for compiled code: aligned blocks, working space on the stack, and records and functions by address.

Calling by address lets one compiled loop serve every game and policy. numba passes a record as a pointer, so a function
compiled for a game's own records can be called with their addresses.
"""

import mmap
import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic as numba_intrinsic

from tembo_sim.engine.jit.options import compiled_call
from tembo_sim.engine.jit.records import with_fixed_arrays

intrinsic: Any = numba_intrinsic
Address = int

_BYTE_POINTER = ir.IntType(8).as_pointer()
_INT64 = ir.IntType(64)


def record_dtype(*fields: tuple[Any, ...]) -> np.dtype:
    """An aligned structured dtype from `(name, type)` and `(name, type, shape)`."""
    return np.dtype(list(fields), align=True)


INT32 = record_dtype(("value", "i4"))  # for `record_at`, to reach one number by its address


def lined_dtype(*fields: tuple[Any, ...]) -> np.dtype:
    """A `record_dtype` whose large fields start on a cache line, since a vector that straddles two loads slowly."""
    plain, offsets, size = record_dtype(*fields), [], 0
    formats = [plain[index] for index in range(len(fields))]
    for part in formats:
        offsets.append(size + -size % (_CACHE_LINE if part.itemsize >= _CACHE_LINE else part.alignment))
        size = offsets[-1] + part.itemsize
    layout: Any = {"names": plain.names, "formats": formats, "offsets": offsets, "itemsize": whole_lines(size)}
    return np.dtype(layout, align=True)


def aligned_zeros(count: int, dtype: np.dtype | type) -> np.ndarray:
    """Zeros that start on a cache line and share their last line with nothing, so that threads do not collide."""
    size = count * np.dtype(dtype).itemsize
    raw = np.zeros(size + 128, np.uint8)
    start = -raw.ctypes.data % 64
    return raw[start : start + size].view(dtype)


def untouched_zeros(size: int) -> np.ndarray:
    """Aligned bytes that cost only the pages that get used. Linux's allocator may clear them all, for milliseconds."""
    if sys.platform == "linux" and size >= 2**18:
        return np.frombuffer(mmap.mmap(-1, size, mmap.MAP_PRIVATE), np.uint8)
    return aligned_zeros(size, np.uint8)


def address(array: np.ndarray) -> Address:
    """Where an array's data lies. The caller keeps the array alive for as long as the address is in use."""
    return array.ctypes.data


def _as_integer(context: Any, builder: Any, value: Any, value_type: Any) -> Any:
    if isinstance(value_type, types.Record | types.CPointer):
        return builder.ptrtoint(value, _INT64)
    if isinstance(value_type, types.Array):
        return builder.ptrtoint(context.make_array(value_type)(context, builder, value).data, _INT64)
    return context.cast(builder, value, value_type, types.int64)


@intrinsic
def address_of(typing_context: Any, value: Any) -> Any:
    """The address of a record or of an array's first element."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _as_integer(context, builder, arguments[0], value)

    return types.int64(value), generate


@intrinsic
def record_at(typing_context: Any, dtype: Any, where: Any) -> Any:
    """The record of this dtype at an address."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[1], context.get_value_type(dtype.dtype))

    return with_fixed_arrays(dtype.dtype)(dtype, types.int64), generate


@intrinsic
def as_pointer(typing_context: Any, where: Any) -> Any:
    """An address as `numba.carray` takes it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.inttoptr(arguments[0], context.get_value_type(types.voidptr))

    return types.voidptr(types.int64), generate


@intrinsic
def copy_bytes(typing_context: Any, target: Any, source: Any, size: Any) -> Any:
    """Copy between records, arrays or addresses that do not overlap."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        to, origin, count = (
            _as_integer(context, builder, *pair) for pair in zip(arguments, signature.args, strict=True)
        )
        pointers = builder.inttoptr(to, _BYTE_POINTER), builder.inttoptr(origin, _BYTE_POINTER)
        cgutils.raw_memcpy(builder, *pointers, count, 1)

    return types.none(target, source, size), generate


class _AlsoForPython(type(copy_bytes)):  # type: ignore[misc]
    def __call__(self, *arguments: Any) -> Any:
        return compiled_call(self)(*arguments)


copy_bytes.__class__ = _AlsoForPython  # users' rules call it, and may run as plain Python


@intrinsic
def clear_bytes(typing_context: Any, target: Any, size: Any) -> Any:
    """Zero the first `size` bytes of a record, an array or what lies at an address."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        to, count = (_as_integer(context, builder, *pair) for pair in zip(arguments, signature.args, strict=True))
        cgutils.memset(builder, builder.inttoptr(to, _BYTE_POINTER), count, 0)

    return types.none(target, size), generate


@intrinsic
def same_bytes(typing_context: Any, one: Any, other: Any, size: Any) -> Any:
    """Whether so many bytes at two addresses are the same."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(ir.IntType(32), [_BYTE_POINTER, _BYTE_POINTER, _INT64])
        pointers = (builder.inttoptr(where, _BYTE_POINTER) for where in arguments[:2])
        order = builder.call(cgutils.get_or_insert_function(builder.module, kind, "memcmp"), [*pointers, arguments[2]])
        return builder.icmp_signed("==", order, order.type(0))

    return types.boolean(types.int64, types.int64, types.int64), generate


def _caller(returns: Any) -> Any:
    def call(typing_context: Any, function: Any, values: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            given = zip(cgutils.unpack_tuple(builder, arguments[1]), values, strict=True)
            integers = [_as_integer(context, builder, *pair) for pair in given]
            integer_types = [types.int64] * len(integers)
            function_type = context.call_conv.get_function_type(returns, integer_types)
            callee = builder.inttoptr(arguments[0], function_type.as_pointer())
            status, value = context.call_conv.call_function(builder, callee, returns, integer_types, integers)
            with cgutils.if_unlikely(builder, status.is_error):
                context.call_conv.return_status_propagate(builder, status)
            return value

        return returns(types.int64, values), generate

    return intrinsic(call)


# `call_int(entry_address, (a, b))` calls an Entry that takes records and integers. Its exceptions pass through.
call_int = _caller(types.int64)
call_float = _caller(types.float64)
call_void = _caller(types.none)


@intrinsic
def call_python(typing_context: Any, callback: Any, values: Any) -> Any:
    """Call the Python function with this `id`, which takes records' addresses and integers, and returns a float.

    Its exceptions pass through. A ctypes callback would drop one that came before its `try`, as Ctrl-C can.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        given = zip(cgutils.unpack_tuple(builder, arguments[1]), values, strict=True)
        python = context.get_python_api(builder)
        gil = python.gil_ensure()
        integers = [python.long_from_longlong(_as_integer(context, builder, *pair)) for pair in given]
        returned = python.call_function_objargs(builder.inttoptr(arguments[0], python.pyobj), integers)
        for integer in integers:
            python.decref(integer)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, returned)):
            python.gil_release(gil)
            context.call_conv.return_exc(builder)
        result = python.float_as_double(returned)
        python.decref(returned)
        python.gil_release(gil)
        return result

    return types.float64(types.int64, values), generate


@intrinsic
def read_flag(typing_context: Any, where: Any) -> Any:
    """The byte at an address, read afresh each time because another thread may set it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flag = builder.load_atomic(builder.inttoptr(arguments[0], _BYTE_POINTER), "monotonic", 1)
        return builder.icmp_unsigned("!=", flag, flag.type(0))

    return types.boolean(types.int64), generate


@intrinsic
def local_record(typing_context: Any, dtype: Any) -> Any:
    """A record of this dtype on the stack, not initialised. It dies with the kernel that asks, so never return it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = ir.ArrayType(ir.IntType(64), -(-dtype.dtype.size // 8))
        with builder.goto_entry_block():
            space = builder.alloca(words)
        space.align = 64
        return builder.bitcast(space, context.get_value_type(dtype.dtype))

    return with_fixed_arrays(dtype.dtype)(dtype), generate


_CACHE_LINE = 64


def whole_lines(size: int) -> int:
    """A size rounded up, so that what follows it starts on a cache line."""
    return -(-size // _CACHE_LINE) * _CACHE_LINE


def lay_out(plan: np.ndarray, start: int, sizes: Mapping[str, int]) -> int:
    """Write each part's offset to the plan's field of that name, and give the size of the whole."""
    end = whole_lines(start)
    for part, size in sizes.items():
        plan[part], end = end, end + whole_lines(size)
    return end
