"""numba types that let users' rules read as ordinary Python: a record with methods, and lists that lie inside it.

The methods are kernels, which whoever makes a type supplies. Nothing here allocates or counts references.
"""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.errors import TypingError
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import lower_builtin, lower_getattr_generic, lower_setattr_generic, overload, register_model

from tembo_sim.engine.jit.advice import advice, no_such
from tembo_sim.engine.jit.memory import intrinsic
from tembo_sim.engine.jit.records import AssignsAnything, LiesInARecord, record_type, widened

Kernel = Callable[..., Any]

_DECLARE_IT = " To add a part, declare it in the class, as in name = kit.Number()."

# What a list is. The first three point into the record, where a list of lists has one count and one flag a row.
# They are not plain addresses, since LLVM can mistake an offset of 0 for the pointer and the address for the offset.
LIST_MEMBERS = dict.fromkeys(("_items", "_count", "_hidden"), types.CPointer(types.int32))
LIST_MEMBERS |= dict.fromkeys(("_room", "_rows"), types.int64)


class _WithMethods(LiesInARecord):
    methods: Mapping[str, Kernel]


class ListType(_WithMethods, types.IterableType):
    """`row` is the type of each item, if they are lists. `name` is what messages call it."""

    def __init__(self, name: str, methods: Mapping[str, Kernel], row: "ListType | None" = None) -> None:
        self.methods, self.row, self.dtype = methods, row, row or types.int64
        super().__init__(name)

    @property
    def iterator_type(self) -> Any:
        return _ListIterator(self)


class _ListIterator(types.SimpleIteratorType):
    def __init__(self, over: ListType) -> None:
        self.over = over
        super().__init__(f"iter({over})", over.dtype)


@dataclass(frozen=True)
class ListField:
    """For each of LIST_MEMBERS, the name of the field that it points to or is read from, or else a number."""

    type: ListType
    members: tuple[str | int, ...]


class ObjectType(_WithMethods, AssignsAnything):
    """A record whose `numbers` and `lists` are attributes. `setters` has a kernel for each that can be assigned.

    A number's setter is given the value and returns what to store; a list's is given the list and the value.
    """

    def __init__(
        self,
        name: str,
        record: np.dtype,
        numbers: tuple[str, ...],
        lists: Mapping[str, ListField],
        setters: Mapping[str, Kernel],
        methods: Mapping[str, Kernel],
    ) -> None:
        self.record, self.numbers, self.lists = record_type(record), numbers, lists
        self.setters, self.methods = setters, methods
        super().__init__(f"{name}#{id(self):x}")


register_model(ObjectType)(models.OpaqueModel)


@register_model(ListType)
class _ListModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, list(LIST_MEMBERS.items()))


@register_model(_ListIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("over", kind.over), ("index", types.EphemeralPointer(types.int64))])


def cast_to(kind: ObjectType) -> Any:
    """A function for compiled code, which gives a record as this type."""

    def cast(typing_context: Any, record: Any) -> Any:
        return kind(record), lambda context, builder, _, given: builder.bitcast(given[0], cgutils.voidptr_t)

    return intrinsic(cast)


@intrinsic
def row_of(typing_context: Any, rows: Any, index: Any) -> Any:
    """A row of a list of lists. The index is not checked."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (items, count, hidden, room, length), row = cgutils.unpack_tuple(builder, arguments[0], 5), arguments[1]
        moved = builder.gep(items, [builder.mul(row, room)]), builder.gep(count, [row]), builder.gep(hidden, [row])
        return cgutils.pack_struct(builder, [*moved, room, length])

    return rows.row(rows, types.int64), generate


def method_name(kind: Any) -> str | None:
    """The name of the method that a value of this type is, as in `self.play` without brackets."""
    return kind.typing_key[1] if isinstance(kind, types.BoundFunction) and isinstance(kind.this, ObjectType) else None


def _signature(typing_context: Any, function: Kernel, arguments: Any, keywords: Any) -> Any:
    arguments, keywords = tuple(map(widened, arguments)), {name: widened(kind) for name, kind in keywords.items()}
    return typing_context.resolve_function_type(typing_context.resolve_value_type(function), arguments, keywords)


def _call(context: Any, builder: Any, function: Kernel, kinds: Any, values: Any) -> tuple[Any, Any]:
    """What the kernel returns, and the type of that."""
    signature = _signature(context.typing_context, function, tuple(kinds), {})
    values = [context.cast(builder, *each) for each in zip(values, kinds, signature.args, strict=True)]
    return _call_as(context, builder, function, signature, values), signature.return_type


def _call_as(context: Any, builder: Any, function: Kernel, signature: Any, values: Any) -> Any:
    return context.get_function(context.typing_context.resolve_value_type(function), signature)(builder, values)


@cache
def _method_template(name: str) -> type:
    class Method(AbstractTemplate):
        key = _WithMethods, name

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return _signature(self.context, self.this.methods[name], (self.this, *arguments), keywords).as_method()

    @lower_builtin(Method.key, _WithMethods, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call_as(context, builder, signature.args[0].methods[name], signature, values)

    return Method


def _widest(number: Any) -> Any:
    return types.int64 if isinstance(number, types.Integer) else number


@infer_getattr
class _Attributes(AttributeTemplate):
    key = _WithMethods

    def generic_resolve(self, kind: Any, name: str) -> Any:
        if name in kind.methods:
            return types.BoundFunction(_method_template(name), kind)
        if isinstance(kind, ListType):
            if name in LIST_MEMBERS:
                return LIST_MEMBERS[name]
            raise no_such(name, kind.name, kind.methods)
        if name in kind.lists:
            return kind.lists[name].type
        if name in kind.numbers:
            return _widest(kind.record.typeof(name))
        if name in ("outcome", "won"):
            raise TypingError(advice('to end the game write self.end("name"), with one of its outcomes.'))
        raise no_such(name, "the game", [*kind.numbers, *kind.lists, *kind.methods], _DECLARE_IT)


@lower_getattr_generic(ListType)
def _get_member(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    return builder.extract_value(value, list(LIST_MEMBERS).index(name))


def _field(context: Any, builder: Any, kind: ObjectType, value: Any, name: str) -> Any:
    stored = context.get_data_type(getattr(kind.record.typeof(name), "dtype", kind.record.typeof(name)))
    return builder.bitcast(builder.gep(value, [cgutils.intp_t(kind.record.offset(name))]), stored.as_pointer())


@lower_getattr_generic(ObjectType)
def _get_attribute(context: Any, builder: Any, kind: Any, value: Any, name: str) -> Any:
    def member(declared: Any, given: str | int) -> Any:
        if isinstance(given, int):
            return cgutils.intp_t(given)
        return (_get_attribute if declared == types.int64 else _field)(context, builder, kind, value, given)

    if name in kind.lists:
        return cgutils.pack_struct(builder, list(map(member, LIST_MEMBERS.values(), kind.lists[name].members)))
    stored = kind.record.typeof(name)
    number = context.unpack_value(builder, stored, _field(context, builder, kind, value, name))
    return context.cast(builder, number, stored, _widest(stored))


@lower_setattr_generic(ObjectType)
def _set_attribute(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    (kind, given), (target, value) = signature.args, values
    if name not in kind.setters:
        raise TypingError(advice(f"'{name}' cannot change during a game. Keep a copy of it in a kit.Number."))
    if name in kind.lists:
        part = _get_attribute(context, builder, kind, target, name)
        _call(context, builder, kind.setters[name], (kind.lists[name].type, given), (part, value))
    else:
        number = context.cast(builder, *_call(context, builder, kind.setters[name], [given], [value]), types.int64)
        number = context.cast(builder, number, types.int64, kind.record.typeof(name))
        builder.store(number, _field(context, builder, kind, target, name))


def _define_operator(function: Any, method_for: Callable[[Any], str]) -> None:
    @infer_global(function)
    class Operator(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            if arguments and isinstance(arguments[0], ListType) and method_for(arguments) in arguments[0].methods:
                return _signature(self.context, arguments[0].methods[method_for(arguments)], arguments, keywords)
            return None

    @lower_builtin(function, ListType, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call_as(context, builder, signature.args[0].methods[method_for(signature.args)], signature, values)


def _if_sliced(sliced: str, otherwise: str) -> Callable[[Any], str]:
    return lambda arguments: sliced if isinstance(arguments[1], types.SliceType) else otherwise


_define_operator(len, lambda _: "__len__")
_define_operator(bool, lambda _: "__bool__")
_define_operator(operator.not_, lambda _: "__not__")
_define_operator(operator.contains, lambda _: "__contains__")
_define_operator(operator.getitem, _if_sliced("__getslice__", "__getitem__"))
_define_operator(operator.setitem, _if_sliced("__setslice__", "__setitem__"))


@lower_builtin("getiter", ListType)
def _start_iterating(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    iterator.over, iterator.index = values[0], cgutils.alloca_once_value(builder, cgutils.intp_t(0))
    return iterator._getvalue()


@lower_builtin("iternext", _ListIterator)
@iternext_impl(RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    """As in Python, the length is read again at each step."""
    kind, iterator = signature.args[0].over, context.make_helper(builder, signature.args[0], values[0])
    index = builder.load(iterator.index)
    length, _ = _call(context, builder, kind.methods["__len__"], [kind], [iterator.over])
    has_more = builder.icmp_signed("<", index, length)
    result.set_valid(has_more)
    with builder.if_then(has_more):
        result.yield_(_call(context, builder, kind.methods["_item"], [kind, types.int64], [iterator.over, index])[0])
        builder.store(cgutils.increment_index(builder, index), iterator.index)


def _any(items: Any) -> bool:
    for item in items:  # noqa: SIM110 (this is `any`)
        if item:
            return True
    return False


def _all(items: Any) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def _sum(items: Any, start: Any = 0) -> Any:
    for item in items:
        start += item
    return start


# numba has no `any` or `all`, and its `sum` takes only its own kinds of list.
overload(sum, strict=False)(lambda items, start=0: _sum if isinstance(items, ListType) else None)
overload(any, strict=False)(lambda items: _any if isinstance(items, types.IterableType) else None)
overload(all, strict=False)(lambda items: _all if isinstance(items, types.IterableType) else None)
