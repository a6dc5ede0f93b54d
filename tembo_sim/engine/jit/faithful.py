"""The compiler of users' functions. What it makes does as Python would, or gives up with the line, and always ends.

It works on numba's own form of a function, so it needs no source, and it knows the types. The package's functions are
compiled as they are.
"""

import operator
import random
from collections.abc import Iterator
from functools import cached_property, partial
from types import FunctionType
from typing import Any

import numpy as np
from llvmlite.ir import MDValue
from numba.core import cgutils, compiler, ir, ir_utils, lowering, typed_passes, types, untyped_passes
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.errors import TypingError
from numba.core.unsafe import eh
from numba.np.ufunc.dufunc import DUFunc

from tembo_sim.engine.jit import endless
from tembo_sim.engine.jit.advice import advice
from tembo_sim.engine.jit.arithmetic import Arithmetic, Value
from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.jit.digest import is_installed
from tembo_sim.engine.jit.giving_up import NotAsPythonError, Reason, give_up
from tembo_sim.engine.jit.links import symbol_address

_NO_KEYS = "`key=` is not allowed here. Write sorted(items, key=...) in a function of a file, or else compare pairs."
_NO_ORDER = "a set has no order that compiled code shares with Python. Put sorted(...) round it."
_OTHER_CHANCE = (
    "compiled code cannot seed `random` or `numpy.random`, so no two runs would play the same games. In a bot, call "
    "next_below(me, n) or next_fraction(me), from policykit. In a rule, call kit.next_below(state, n)."
)
_UNCHECKED = (
    "this helper could give other results than Python's. Write it with loops, and put only @kit.kernel above it."
)
_IN_ANY_ORDER = (len, sorted, min, max, sum, any, all, bool, set)
_NEEDS_NUMBERS = (
    *(operator.add, operator.sub, operator.mul, operator.pow, operator.lshift, operator.rshift),
    *(operator.neg, operator.invert, abs, pow, round),
)
_MUST_BE_SET = "$must_be_set:"
_MOST_UNROLLED = 1500  # of numba's statements
_ROUNDS_A_LOOK = 256  # between two looks at the limits


def is_other_chance(value: Any) -> bool:
    """Whether it is Python's or NumPy's random numbers: the module, a generator, or a function of either."""
    generators = random.Random, np.random.RandomState, np.random.Generator
    is_numpys = str(getattr(value, "__module__", "")).startswith("numpy.random")
    return (
        value is random or value is np.random or is_numpys or isinstance(getattr(value, "__self__", value), generators)
    )


def _is_unchecked_helper(callee: Any) -> bool:
    """Whether it is a user's function that numba compiles without the checks here."""
    if isinstance(callee, types.Dispatcher):
        helper = callee.dispatcher
        return not is_installed(helper.py_func) and not issubclass(helper._compiler.pipeline_class, Compiler)
    function = callee.typing_key if isinstance(callee, types.Function) else None
    written = function._dispatcher.py_func if isinstance(function, DUFunc) else function
    return isinstance(written, FunctionType) and not is_installed(written) and not hasattr(written, "py_func")


def _reads(statement: Any) -> list[str]:
    read = statement.value if isinstance(statement, ir.Assign) else statement
    variables = [read] if isinstance(read, ir.Var) else read.list_vars() if isinstance(read, ir.Inst) else []
    return [each.name for each in variables if not each.is_temp and not isinstance(statement, ir.Del)]


def _doubtful_reads(blocks: dict[int, Any]) -> Iterator[tuple[Any, str]]:
    """Each statement that reads a variable which some path to it has not set, with the variable's name."""
    sets = {label: {each.target.name for each in block.find_insts(ir.Assign)} for label, block in blocks.items()}
    unset = {label: set[str]() for label in blocks} | {min(blocks): set[str]().union(*sets.values())}
    waiting = [min(blocks)]
    for label in waiting:
        for target in blocks[label].terminator.get_targets():
            if new := unset[label] - sets[label] - unset[target]:
                unset[target] |= new
                waiting.append(target)
    for label, block in blocks.items():
        for statement in block.body:
            yield from ((statement, name) for name in _reads(statement) if name in unset[label])
            if isinstance(statement, ir.Assign):
                unset[label].discard(statement.target.name)


@register_pass(mutates_CFG=False, analysis_only=False)
class _MarkUnsetVariables(FunctionPass):
    """numba reads such a variable as 0. So it gets a flag, which `_Lowering` tests before each doubtful read."""

    _name = "tembo_sim_mark_unset_variables"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        first, doubtful = blocks[min(blocks)], list(_doubtful_reads(blocks))
        flags = {name: first.scope.redefine(f"$is_set:{name}", first.loc) for _, name in doubtful}
        if doubtful:
            for block in blocks.values():
                body = [
                    ir.Assign(ir.Const(False, first.loc), flag, first.loc) for flag in flags.values() if block is first
                ]
                for statement in block.body:
                    place = statement.loc
                    for name in (name for reader, name in doubtful if reader is statement):
                        body.append(ir.Assign(flags[name], first.scope.redefine(f"{_MUST_BE_SET}{name}", place), place))
                    body.append(statement)
                    if isinstance(statement, ir.Assign) and statement.target.name in flags:
                        body.append(ir.Assign(ir.Const(True, place), flags[statement.target.name], place))
                block.body = body
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return bool(doubtful)


class _Lowering(lowering.Lower):
    """Adds the checks while numba turns each statement into LLVM's code."""

    def _give_up_unless(self, holds: Any, reason: Reason) -> None:
        with cgutils.if_unlikely(self.builder, self.builder.not_(holds)):
            give_up(self.context, self.builder, reason)

    def _require(self, holds: Any, problem: str) -> None:
        self._give_up_unless(holds, NotAsPythonError(self.loc.filename, self.loc.line, problem))

    def _refuse_if(self, is_wrong: object, problem: str) -> None:
        if is_wrong:
            raise TypingError(advice(problem), self.loc)

    @cached_property
    def _arithmetic(self) -> Arithmetic:
        return Arithmetic(self.context, self.builder, self._require)

    def _value(self, variable: Any) -> Value:
        kind, code = self.typeof(variable.name), self.loadvar(variable.name)
        plain = types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)
        if not isinstance(plain, types.Number | types.Boolean):
            return Value(code, kind)
        origin = ir_utils.guard(ir_utils.get_definition, self.func_ir, variable)
        is_constant = isinstance(kind, types.Literal) or isinstance(origin, ir.Const | ir.Global | ir.FreeVar)
        if isinstance(kind, types.Optional):  # None fits anywhere, and numba itself refuses to reckon with it
            maybe = self.context.make_helper(self.builder, kind, code)
            return Value(self.builder.select(maybe.valid, maybe.data, maybe.data.type(0)), plain)
        return Value(self.context.cast(self.builder, code, kind, plain), plain, is_constant)

    def _result(self, function: Any, variables: Any, kind: Any, numbas: Any) -> Any:
        for variable in variables:
            if isinstance(optional := self.typeof(variable.name), types.Optional) and function in _NEEDS_NUMBERS:
                self.context.cast(self.builder, self.loadvar(variable.name), optional, optional.type)  # raises for None
        return self._arithmetic.result(function, [self._value(each) for each in variables], kind, numbas)

    @cached_property
    def _loop_starts(self) -> list[Any]:
        return [self.blocks[label] for label in compute_cfg_from_blocks(self.blocks).loops()]

    @cached_property
    def _rounds_and_deadline(self) -> tuple[Any, Any]:
        endless.start_clock()
        with self.builder.goto_entry_block():
            starts = self.context.get_constant(types.int64, 0), self.context.get_constant(types.float64, 0.0)
            return cgutils.alloca_once_value(self.builder, starts[0]), cgutils.alloca_once_value(
                self.builder, starts[1]
            )

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        if any(block is start for start in self._loop_starts):
            self._count_round(block.terminator.loc)

    def _rounds_of(self, start: Any) -> int | None:
        """For the first block of a loop over a tuple, or over `range` of a number that is written out."""
        origin = partial(ir_utils.guard, ir_utils.get_definition, self.func_ir)
        for step in start.find_exprs("iternext"):
            if isinstance(kind := self.typeof(step.value.name), types.UniTupleIter):
                return kind.container.count
            call = origin(getattr(origin(step.value), "value", None))
            if isinstance(kind, types.RangeIteratorType) and len(getattr(call, "args", ())) == 1:
                is_range = getattr(origin(call.func), "value", None) is range
                return getattr(self.typeof(call.args[0].name), "literal_value", None) if is_range else None
        return None

    @cached_property
    def _to_unroll(self) -> dict[Any, Any]:
        """A hint for each block that goes round a small innermost loop. Written out, it has constants to work with."""
        hints, loops, module = dict[Any, Any](), compute_cfg_from_blocks(self.blocks).loops(), self.builder.module
        for start, loop in loops.items():
            blocks, rounds = [self.blocks[label] for label in loop.body], self._rounds_of(self.blocks[start]) or 0
            if 0 < rounds * sum(len(each.body) for each in blocks) <= _MOST_UNROLLED and len(loop.body & {*loops}) == 1:
                wish = module.add_metadata(["llvm.loop.unroll.full"])
                hint = MDValue(module, [], str(len(module.metadata)))
                hint.operands = hint, wish
                hints |= {block: hint for block in blocks if start in block.terminator.get_targets()}
        return hints

    def post_block(self, block: Any) -> None:
        super().post_block(block)
        jump = self.builder.block.terminator
        if block in self._to_unroll:
            jump.set_metadata("llvm.loop", self._to_unroll[block])
        if isinstance(block.terminator, ir.Branch) and not any(block is start for start in self._loop_starts):
            jump.set_metadata("unpredictable", self.builder.module.add_metadata([]))  # it depends on the position

    def _count_round(self, place: Any) -> None:
        builder, (counter, deadline) = self.builder, self._rounds_and_deadline
        rounds = cgutils.increment_index(builder, builder.load(counter))
        builder.store(rounds, counter)
        with cgutils.if_unlikely(builder, cgutils.is_null(builder, builder.urem(rounds, rounds.type(_ROUNDS_A_LOOK)))):
            clock = builder.inttoptr(symbol_address(builder, endless.CLOCK_SYMBOL), deadline.type)
            now = builder.load_atomic(clock, "monotonic", 8)
            with builder.if_then(builder.icmp_signed("==", rounds, rounds.type(_ROUNDS_A_LOOK))):
                builder.store(builder.fadd(now, now.type(endless.MOST_SECONDS)), deadline)
            limits = {
                f"{endless.MOST_ROUNDS:,} rounds": builder.icmp_signed("<=", rounds, rounds.type(endless.MOST_ROUNDS)),
                f"{endless.MOST_SECONDS:g} seconds": builder.fcmp_ordered("<=", now, builder.load(deadline)),
            }
            for limit, is_within in limits.items():
                self._give_up_unless(is_within, endless.EndlessLoopError(place.filename, place.line, limit))

    def lower_inst(self, statement: Any) -> None:
        if isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Var):
            if statement.target.name.startswith(_MUST_BE_SET):
                name = statement.target.name.removeprefix(_MUST_BE_SET).partition(".")[0]
                self._require(self._value(statement.value).code, f"'{name}' is read before it has been given a value.")
            self._check_conversion(statement.value, self.typeof(statement.target.name))
        elif isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Global):
            # It would catch the giving up, and play on with a wrong result.
            self._refuse_if(statement.value.value is eh.exception_check, "`try` is not allowed. Test with `if` first.")
        elif isinstance(statement, ir.Return):
            self._check_conversion(statement.value, self.fndesc.restype)
        elif isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
            owner = self.typeof(statement.target.name)
            if isinstance(owner, types.Record):
                field = statement.attr if isinstance(statement, ir.SetAttr) else statement.index
                self._check_fit(statement.value, owner.typeof(field) if field in owner.fields else None, may_cut=True)
            elif isinstance(owner, types.Array | types.List | types.DictType):
                item = owner.value_type if isinstance(owner, types.DictType) else owner.dtype
                self._refuse_narrower_list(owner, statement.value)
                self._check_fit(statement.value, item, may_cut=isinstance(owner, types.Array))
        super().lower_inst(statement)

    def _check_fit(self, variable: Any, kind: Any, may_cut: bool = False) -> None:
        if isinstance(kind, types.Number | types.Boolean) and self.typeof(variable.name) != kind:
            self._arithmetic.require_fit(self._value(variable), kind, may_cut=may_cut)

    def _check_conversion(self, variable: Any, kind: Any) -> None:
        """A fraction becomes a whole number here only where a signature has asked for that."""
        self._check_fit(variable, kind, may_cut=isinstance(kind, types.Integer))

    def _refuse_narrower_list(self, owner: Any, added: Any) -> None:
        items = self.typeof(added.name)
        if isinstance(owner, types.List) and isinstance(owner.dtype, types.Number | types.Boolean):
            widest = self.context.typing_context.unify_pairs(owner.dtype, getattr(items, "dtype", owner.dtype))
            self._refuse_if(widest != owner.dtype, "both lists must hold one kind of number. Write 0.0 for a fraction.")

    def _is_a(self, variable: Any, kind: Any) -> bool:
        return isinstance(self.typeof(variable.name), kind)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        if expression.op in ("getiter", "exhaust_iter"):
            self._refuse_if(self._is_a(expression.value, types.Set), _NO_ORDER)
        elif expression.op == "cast":
            self._check_conversion(expression.value, kind)
        elif expression.op in ("build_list", "build_set"):
            for item in expression.items:
                self._check_fit(item, kind.dtype)
        elif expression.op == "unary" and expression.fn is not operator.not_:
            is_switch = expression.fn is operator.invert and self._is_a(expression.value, types.Boolean)
            self._refuse_if(is_switch, "~ makes -2 of True, and -1 of False. Write `not` in its place.")
            return self._result(expression.fn, [expression.value], kind, partial(super().lower_expr, kind, expression))
        return super().lower_expr(kind, expression)

    def lower_binop(self, kind: Any, expression: Any, operation: Any) -> Any:
        left, right = expression.lhs, expression.rhs
        if operation in (operator.is_, operator.is_not):
            are_numbers = all(self._is_a(each, types.Number | types.Boolean) for each in (left, right))
            are_switches = all(self._is_a(each, types.Boolean) for each in (left, right))
            self._refuse_if(are_numbers and not are_switches, "compare numbers with == or !=, and not with `is`.")
        elif operation is operator.iadd:
            self._refuse_narrower_list(self.typeof(left.name), right)
        elif operation is operator.contains and self._is_a(left, types.List | types.Set):
            self._check_fit(right, self.fndesc.calltypes[expression].args[1])
        function = expression.immutable_fn if expression.op == "inplace_binop" else operation
        return self._result(function, [left, right], kind, partial(super().lower_binop, kind, expression, operation))

    def lower_call(self, kind: Any, expression: Any) -> Any:
        callee, numbas = self.typeof(expression.func.name), partial(super().lower_call, kind, expression)
        function = callee.typing_key if isinstance(callee, types.Function | types.BoundFunction) else None
        owner = callee.this if isinstance(callee, types.BoundFunction) else None
        self._refuse_if(is_other_chance(function), _OTHER_CHANCE)
        self._refuse_if(_is_unchecked_helper(callee), _UNCHECKED)
        is_sorting = function is sorted or isinstance(owner, types.List)
        self._refuse_if(is_sorting and "key" in dict(expression.kws), _NO_KEYS)  # numba's sort does not keep ties
        if isinstance(owner, types.Set):
            self._refuse_if(not expression.args and kind == owner.dtype, _NO_ORDER)  # this is `pop`
        elif function not in _IN_ANY_ORDER and not hasattr(function, "py_func") and function is not None:
            self._refuse_if(any(self._is_a(each, types.Set) for each in expression.args), _NO_ORDER)
        if function is range or isinstance(owner, types.List | types.Set):
            for variable, taken in zip(expression.args, self.fndesc.calltypes[expression].args, strict=False):
                self._check_fit(variable, taken)
        if getattr(function, "__module__", None) not in ("builtins", "math") or expression.vararg:
            return numbas()
        return self._result(function, [*expression.args, *dict(expression.kws).values()], kind, numbas)


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerWithChecks(typed_passes.NativeLowering):
    _name = "tembo_sim_lower_with_checks"
    lowering_class = _Lowering


class Compiler(compiler.Compiler):
    def define_pipelines(self) -> list[Any]:
        [steps] = super().define_pipelines()
        if not in_package(self.state.func_id.func):
            steps.add_pass_after(_MarkUnsetVariables, untyped_passes.InlineClosureLikes)
            checked = {typed_passes.NativeLowering: _LowerWithChecks}
            steps.passes[:] = [(checked.get(step, step), words) for step, words in steps.passes]
            steps.finalize()
        return [steps]
