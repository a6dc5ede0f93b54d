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
from numba.core.compiler_lock import global_compiler_lock
from numba.core.datamodel import models
from numba.core.errors import TypingError
from numba.core.imputils import RefType, iternext_impl
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import lower_builtin, lower_getattr_generic, lower_setattr_generic, overload, register_model

from tembo_sim.engine.jit.advice import advice, no_such
from tembo_sim.engine.jit.memory import intrinsic
from tembo_sim.engine.jit.records import AssignsAnything, LiesInARecord, record_type, widened
from tembo_sim.engine.jit.words import WordType, is_text

Kernel = Callable[..., Any]

_DECLARE_IT = " To add a part, declare it in the class, as in name = kit.Number()."

# What a list is. The first four point into the record, where a list of lists has one count and one flag a row.
# They are not plain addresses, since LLVM can mistake an offset of 0 for the pointer and the address for the offset.
LIST_MEMBERS = dict.fromkeys(("_items", "_count", "_hidden", "_owner"), types.CPointer(types.int32))
LIST_MEMBERS |= dict.fromkeys(("_room", "_rows"), types.int64)


class _WithMethods(LiesInARecord):
    methods: Mapping[str, Kernel]
    word: WordType | None = None  # what its methods take in place of text


class ListType(_WithMethods, types.IterableType):
    """`row` is the type of each item, if they are lists. `name` is what messages call it."""

    def __init__(
        self, name: str, methods: Mapping[str, Kernel], row: "ListType | None" = None, word: WordType | None = None
    ) -> None:
        self.methods, self.row, self.word, self.dtype = methods, row, word, word or row or types.int64
        super().__init__(name)

    @property
    def key(self) -> Any:
        return self.name, self.word

    @property
    def iterator_type(self) -> Any:
        return _ListIterator(self)


class _ListIterator(types.SimpleIteratorType):
    def __init__(self, over: ListType) -> None:
        self.over = over
        super().__init__(f"iter({over})", over.dtype)

    @property
    def key(self) -> Any:
        return self.over


@dataclass(frozen=True)
class ListField:
    """For each of LIST_MEMBERS, the name of the field that it points to or is read from, or else a number."""

    type: ListType
    members: tuple[str | int, ...]


@dataclass(frozen=True)
class LinkField:
    """An object that lies so many bytes after the address in a field."""

    type: "ObjectType"
    field: str
    offset: int


class ObjectType(_WithMethods, AssignsAnything):
    """A record whose `numbers`, `lists` and `links` are attributes. Those that can be assigned have `setters`.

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
        links: Mapping[str, LinkField] | None = None,
        word: WordType | None = None,
    ) -> None:
        self.links, self.word, self.called = links or {}, word, "the table" if word else "the game"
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
        (items, count, hidden, owner, room, length), row = cgutils.unpack_tuple(builder, arguments[0], 6), arguments[1]
        moved = builder.gep(items, [builder.mul(row, room)]), builder.gep(count, [row]), builder.gep(hidden, [row])
        return cgutils.pack_struct(builder, [*moved, owner, room, length])

    return rows.row(rows, types.int64), generate


def method_name(kind: Any) -> str | None:
    """The name of the method that a value of this type is, as in `self.play` without brackets."""
    return kind.typing_key[1] if isinstance(kind, types.BoundFunction) and isinstance(kind.this, ObjectType) else None


def _signature(typing_context: Any, function: Kernel, arguments: Any, keywords: Any) -> Any:
    word = getattr(arguments[0], "word", None)
    arguments = tuple(word if word and is_text(each) else widened(each) for each in arguments)
    keywords = {name: widened(kind) for name, kind in keywords.items()}
    return typing_context.resolve_function_type(typing_context.resolve_value_type(function), arguments, keywords)


def check_method(kind: ObjectType, name: str, count: int) -> None:
    """Raise the compiler's error, if it has one, for a method that takes so many whole numbers."""
    with global_compiler_lock:
        _signature(cpu_target.typing_context, kind.methods[name], (kind, *[types.int64] * count), {})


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
        if name in kind.links:
            return kind.links[name].type
        if name in kind.numbers:
            return _widest(kind.record.typeof(name))
        if name in ("outcome", "won"):
            raise TypingError(advice('to end the game write self.end("name"), with one of its outcomes.'))
        known = [*kind.numbers, *kind.lists, *kind.links, *kind.methods]
        raise no_such(name, kind.called, known, "" if kind.word else _DECLARE_IT)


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
        if declared == types.int64:
            return _get_attribute(context, builder, kind, value, given)
        return builder.bitcast(_field(context, builder, kind, value, given), context.get_value_type(declared))

    if name in kind.lists:
        return cgutils.pack_struct(builder, list(map(member, LIST_MEMBERS.values(), kind.lists[name].members)))
    if link := kind.links.get(name):
        start = builder.inttoptr(_get_attribute(context, builder, kind, value, link.field), cgutils.voidptr_t)
        return builder.gep(start, [cgutils.intp_t(link.offset)])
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
            if arguments and isinstance(arguments[0], _WithMethods) and method_for(arguments) in arguments[0].methods:
                return _signature(self.context, arguments[0].methods[method_for(arguments)], arguments, keywords)
            return None

    @lower_builtin(function, _WithMethods, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call_as(context, builder, signature.args[0].methods[method_for(signature.args)], signature, values)


def method_or(name: str, otherwise: Kernel) -> Callable[..., Any]:
    """A function, for Python and compiled code, that calls its first argument's method if it has one of this name."""

    def function(part: Any, *arguments: Any) -> Any:
        return getattr(part, name)(*arguments) if hasattr(part, name) else otherwise(part, *arguments)

    def chosen(kind: Any) -> Kernel:
        return kind.methods.get(name, otherwise) if isinstance(kind, ListType) else otherwise

    class Call(AbstractTemplate):
        key = staticmethod(function)

        def generic(self, arguments: Any, keywords: Any) -> Any:
            return _signature(self.context, chosen(arguments[0]), arguments, keywords)

    @lower_builtin(function, types.VarArg(types.Any))
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _call_as(context, builder, chosen(signature.args[0]), signature, values)

    infer_global(function, types.Function(Call))
    return function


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
