"""numba's type for a record, with arrays inside it that index as C arrays do.

numba tests every signed index for being negative, which slows each access, stops loops from vectorising and takes long
to compile. An array inside one of our records has a fixed shape and no negative indices: the bounds-check pass refuses
them like any other overrun.
"""

import operator
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.extending import NativeValue, lower_builtin, lower_getattr_generic, register_model, unbox


class LiesInARecord(types.Type):
    """A type of `objects.py`, which Python cannot be handed."""


class AssignsAnything(LiesInARecord):
    """Its attributes take values as they come. numba would first convert each to the attribute's own type."""


class FixedArray(types.NestedArray):
    def __init__(self, dtype: Any, shape: tuple[int, ...]) -> None:
        super().__init__(dtype, shape)
        self.name = f"fixed({dtype}, {shape})"

    @property
    def key(self) -> Any:
        return self.dtype, self.shape


class FixedRecord(types.Record):
    def __repr__(self) -> str:
        return self.name  # numba asks for it at each call that it types, and would spell out every field again

    def can_convert_to(self, typing_context: Any, other: Any) -> None:
        """numba would take a record for any other that it begins with, and warn of it."""


register_model(FixedArray)(models.NestedArrayModel)
register_model(FixedRecord)(models.RecordModel)


@unbox(FixedRecord)
def _address_of_record(record_type: Any, record: Any, python: Any) -> NativeValue:
    """numba would also ask for the buffer's format, and NumPy takes longer to spell that out than a move takes."""
    builder, buffer, whole = python.builder, python.pyapi.alloca_buffer(), ir.IntType(32)
    kind = ir.FunctionType(whole, [record.type, buffer.type, whole])
    get_buffer = cgutils.get_or_insert_function(builder.module, kind, "PyObject_GetBuffer")
    has_failed = cgutils.is_not_null(builder, builder.call(get_buffer, [record, buffer, whole(0)]))
    data = builder.load(builder.bitcast(buffer, python.context.get_value_type(record_type).as_pointer()))
    return NativeValue(data, is_error=has_failed, cleanup=lambda: python.pyapi.release_buffer(buffer))


@cache
def record_type(dtype: np.dtype) -> Any:
    return with_fixed_arrays(numba.from_dtype(dtype))


def with_fixed_arrays(member: Any) -> Any:
    if isinstance(member, types.NestedArray):
        return FixedArray(with_fixed_arrays(member.dtype), member.shape)
    if not isinstance(member, types.Record):
        return member
    fields = [(name, {"type": with_fixed_arrays(f.type), "offset": f.offset}) for name, f in member.fields.items()]
    return FixedRecord(fields, member.size, member.aligned)


def widened(argument: Any) -> Any:
    """The type in which a kernel takes an argument. Each literal and width of integer would compile it once more."""
    argument = types.unliteral(argument)
    return types.int64 if isinstance(argument, types.Integer) and argument != types.uint64 else argument


@lower_getattr_generic(FixedRecord)
def _get_field(context: Any, builder: Any, record_type: Any, record: Any, name: str) -> Any:
    """An array is a constant with its address put in. numba would build it field by field, which is slow to compile."""
    from numba.np import arrayobj

    field = record_type.typeof(name)
    if not isinstance(field, FixedArray):
        return arrayobj.record_getattr(context, builder, record_type, record, name)
    context.sentry_record_alignment(record_type, name)
    model, whole = context.data_model_manager[field], context.get_value_type(field)
    known = {"nitems": field.nitems, "itemsize": field.size, "shape": field.shape, "strides": field.strides}
    array = whole([kind(known.get(part)) for part, kind in zip(model._fields, whole.elements, strict=True)])
    data = cgutils.get_record_member(builder, record, record_type.offset(name), context.get_data_type(field.dtype))
    return builder.insert_value(array, data, model.get_field_position("data"))


def element_pointer(context: Any, builder: Any, array_type: Any, array: Any, index_type: Any, index: Any) -> Any:
    """The address of the first element under an integer index or a tuple of them."""
    is_tuple = isinstance(index_type, types.BaseTuple)
    given = zip(cgutils.unpack_tuple(builder, index), index_type, strict=True) if is_tuple else [(index, index_type)]
    indices = [context.cast(builder, value, value_type, types.intp) for value, value_type in given]
    offset = cgutils.intp_t(0)
    for axis, length in enumerate(array_type.shape):
        offset = builder.mul(offset, cgutils.intp_t(length), flags=["nsw"])
        if axis < len(indices):
            if context.enable_boundscheck:
                cgutils.do_boundscheck(context, builder, indices[axis], cgutils.intp_t(length), axis)
            offset = builder.add(offset, indices[axis], flags=["nsw"])
    return builder.gep(context.data_model_manager[array_type].get(builder, array, "data"), [offset], inbounds=True)


def _names_one_element(array_type: Any, index_type: Any) -> bool:
    index_types = list(index_type) if isinstance(index_type, types.BaseTuple) else [index_type]
    return len(index_types) == array_type.ndim and all(isinstance(each, types.Integer) for each in index_types)


@lower_builtin(operator.getitem, FixedArray, types.Integer)
@lower_builtin(operator.getitem, FixedArray, types.BaseTuple)
def _get_element(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    from numba.np import arrayobj  # slow to import, and of no use to a run that finds its code in the cache

    array_type, index_type = signature.args
    if not _names_one_element(array_type, index_type):
        general = (
            arrayobj.getitem_array_tuple if isinstance(index_type, types.BaseTuple) else arrayobj.getitem_arraynd_intp
        )
        return general(context, builder, signature, arguments)
    pointer = element_pointer(context, builder, array_type, arguments[0], index_type, arguments[1])
    return arrayobj.load_item(context, builder, array_type, pointer)


@lower_builtin(operator.setitem, FixedArray, types.Any, types.Any)
def _set_element(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    from numba.np import arrayobj

    array_type, index_type, value_type = signature.args
    if not _names_one_element(array_type, index_type):
        return arrayobj.setitem_array(context, builder, signature, arguments)
    pointer = element_pointer(context, builder, array_type, arguments[0], index_type, arguments[1])
    value = context.cast(builder, arguments[2], value_type, array_type.dtype)
    return arrayobj.store_item(context, builder, array_type, value, pointer)
