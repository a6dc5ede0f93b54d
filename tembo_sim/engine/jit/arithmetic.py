"""Users' arithmetic in compiled code: it gives the result that Python would, or it gives up.

numba's own wraps round at 64 bits, cuts a number down to fit where it is stored, and makes NaN where Python raises.
"""

import math
import operator
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

TOO_LARGE = "a whole number here is beyond what compiled code holds: 64 bits, or 0 and up if it is unsigned."
NEGATIVE_POWER = "a whole number is raised to a negative power. Make it a fraction, as in 2.0 ** n."
NEGATIVE_SHIFT = "a shift is by a negative number."
NO_RESULT = "this has no result, or one that is too large, for the numbers that it was given."
INEXACT = "a number here is too large to be exact as a fraction. Keep whole numbers and fractions apart."

COMPENSATES_SUMS = sys.version_info >= (3, 12)
_EXACT = 2.0**53  # every whole number up to here is also a float
_LOWEST = -(2**63)
_WIDE, _WORD, _DOUBLE = ir.IntType(128), ir.IntType(64), ir.DoubleType()
_OVERFLOWING = {operator.add: "add", operator.sub: "sub", operator.mul: "mul"}
_BITWISE = (operator.and_, operator.or_, operator.xor)
_COMPARISONS = (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge)
_DIVISIONS = (operator.floordiv, operator.mod, divmod)
_TO_WHOLE = (int, round, math.floor, math.ceil, math.trunc)


class Value(NamedTuple):
    code: Any  # LLVM's value
    kind: Any  # numba's type
    is_constant: bool = False

    @property
    def is_whole(self) -> bool:
        return isinstance(self.kind, types.Integer | types.Boolean)

    @property
    def is_float(self) -> bool:
        return isinstance(self.kind, types.Float)


def _limits(kind: Any) -> tuple[int, int]:
    if isinstance(kind, types.Boolean):
        return 0, 1
    limits = np.iinfo(kind.name)
    return limits.min, limits.max


def _whole_power(base: int, exponent: int) -> int:
    result = 1
    while exponent:
        result *= base if exponent & 1 else 1
        exponent >>= 1
        base *= base if exponent else 1
    return result


def _rounded(number: float, digits: int) -> float:
    """Python rounds the exact number. Scaling it first can make a tie of what was none, so the error is kept."""
    if not math.isfinite(number):
        return number
    scale = 10.0 ** abs(digits)
    scaled = number * scale if digits >= 0 else number / scale
    if abs(digits) > 22 or max(abs(number), abs(scaled)) >= _EXACT / 2:
        return math.nan
    whole = np.rint(scaled)
    if abs(scaled - whole) == 0.5:
        # Dekker's product: each half has 26 bits, so their products are exact.
        high, upper = (number * 134217729.0, scale * 134217729.0)
        high, upper = high - (high - number), upper - (upper - scale)
        low, lower = number - high, scale - upper
        error = high * upper - scaled + high * lower + low * upper + low * lower
        error = error if digits >= 0 else number - scaled * scale
        whole = scaled + math.copysign(0.5, error) if error else whole
    return whole / scale if digits >= 0 else whole * scale


def _compensated_sum(items: Any, total: float) -> float:
    """Neumaier's method, which Python's `sum` uses from 3.12."""
    lost = 0.0
    for item in items:
        after = total + item
        lost += (total - after) + item if abs(total) >= abs(item) else (item - after) + total
        total = after
    return total + lost if math.isfinite(lost) else total


def _rough_sum(items: Any, total: float) -> float:
    for item in items:
        total += item
    return total


class Arithmetic:
    """Generates the code. `require(holds, problem)` generates a test that gives up if it fails."""

    def __init__(self, context: Any, builder: Any, require: Callable[[Any, str], None]) -> None:
        self._context, self._builder, self._require = context, builder, require

    def _as(self, value: Value, kind: Any) -> Any:
        return self._context.cast(self._builder, value.code, value.kind, kind)

    def _wide(self, value: Value) -> Any:
        return (self._builder.sext if _limits(value.kind)[0] else self._builder.zext)(value.code, _WIDE)

    def _call(self, name: str, returns: Any, *values: Any) -> Any:
        kind = ir.FunctionType(returns, [value.type for value in values])
        function = cgutils.get_or_insert_function(self._builder.module, kind, name)
        if not name.startswith("llvm."):
            function.attributes.add("nobuiltin")
        return self._builder.call(function, values)

    def _compiled(self, function: Callable[..., Any], returns: Any, *values: Value) -> Any:
        signature = returns(*(value.kind for value in values))
        return self._context.compile_internal(self._builder, function, signature, [value.code for value in values])

    def _float(self, value: Value) -> Value:
        return Value(self._as(value, types.float64), types.float64)

    def _is_below(self, value: Value, limit: float) -> Any:
        size = self._call("llvm.fabs.f64", _DOUBLE, self._float(value).code)
        return self._builder.fcmp_ordered("<", size, _DOUBLE(limit))

    def _is_exact_as_float(self, value: Value) -> Any:
        name = f"llvm.fpto{'s' if _limits(value.kind)[0] else 'u'}i.sat.i64.f64"
        back = self._call(name, _WORD, self._float(value).code)
        return self._builder.icmp_signed("==", back, self._as(value, types.int64))

    def require_fit(self, value: Value, kind: Any, problem: str | None = None, may_cut: bool = False) -> None:
        """The value must stay the same as this type. With `may_cut` it may lose what NumPy would drop in silence."""
        builder, kind = self._builder, types.unliteral(kind)
        if not (value.is_whole or value.is_float) or value.kind == kind:
            return
        if isinstance(kind, types.Float) and value.is_whole and not (may_cut or value.is_constant):
            self._require(self._is_exact_as_float(value), INEXACT)
        if not isinstance(kind, types.Integer if may_cut else types.Integer | types.Boolean):
            return
        least, most = _limits(kind)
        problem = (
            problem or f"a number does not fit where it goes, which holds whole numbers from {least:,} to {most:,}."
        )
        if value.is_float:
            number = self._float(value).code
            cut = self._call("llvm.trunc.f64", _DOUBLE, number)
            fits = builder.and_(*map(builder.fcmp_ordered, (">=", "<"), (cut, cut), map(_DOUBLE, (least, most + 1.0))))
            self._require(fits if may_cut else builder.and_(fits, builder.fcmp_ordered("==", cut, number)), problem)
        elif not least <= _limits(value.kind)[0] <= _limits(value.kind)[1] <= most:
            self._narrowed(self._wide(value), kind, problem)

    def _narrowed(self, wide: Any, kind: Any, problem: str = TOO_LARGE) -> Any:
        builder, (least, most) = self._builder, _limits(kind)
        self._require(builder.icmp_unsigned("<=", builder.sub(wide, _WIDE(least)), _WIDE(most - least)), problem)
        return builder.trunc(wide, self._context.get_value_type(kind))

    def result(self, function: Any, given: Sequence[Value], kind: Any, numbas: Callable[[], Any]) -> Any:
        """What the operator or function gives, as `kind`. `numbas` generates numba's own code for it."""
        function = operator.pow if function is pow else function
        if function is sum:
            return self._sum(given, kind, numbas)
        if not given or not all(value.is_whole or value.is_float for value in given):
            return numbas()
        if function in _COMPARISONS:
            self._check_comparison(*given)
        elif function is round and len(given) == 2:
            digits = Value(self._as(given[1], types.int64), types.int64)
            rounded = Value(self._compiled(_rounded, types.float64, self._float(given[0]), digits), types.float64)
            self._check_result(rounded, given[:1], INEXACT)
            return self._as(rounded, kind)
        elif function in _TO_WHOLE:
            if not given[0].is_constant and (given[0].is_float or function is not int):
                self._require(self._is_below(given[0], _EXACT), INEXACT)
            self.require_fit(given[0], kind, TOO_LARGE, may_cut=True)
        elif function in (operator.pow, math.pow) and kind == types.float64:
            # numba multiplies, and LLVM picks other functions. Either can change the last digit.
            power = self._call("pow", _DOUBLE, *(self._float(value).code for value in given))
            return self._check_result(Value(power, kind), given, NO_RESULT)
        elif function is operator.pow or getattr(function, "__module__", None) == "math":
            if isinstance(kind, types.Float):
                return self._check_result(Value(numbas(), kind), given, NO_RESULT)
        elif function in _DIVISIONS and given[0].is_float:
            # It may be a whole number in Python, since a variable that is a fraction on any path is one on all.
            self._require(self._is_below(given[0], _EXACT), INEXACT)
        elif function in (min, max):
            for value in given:
                self.require_fit(value, kind)
        whole = getattr(kind, "dtype", kind)  # `divmod` gives a pair
        if isinstance(whole, types.Integer) and all(value.is_whole for value in given):
            return self._whole_result(function, given, types.unliteral(whole), numbas)
        return numbas()

    def _check_comparison(self, left: Value, right: Value) -> None:
        """numba compares as floats if either is one, or if only one is signed."""
        if (left.is_float or right.is_float or types.uint64 in (left.kind, right.kind)) and left.kind != right.kind:
            differ = self._builder.fcmp_unordered("!=", self._float(left).code, self._float(right).code)
            for value in (left, right):
                if value.is_whole:
                    self._require(self._builder.or_(differ, self._is_exact_as_float(value)), INEXACT)

    def _check_result(self, result: Value, given: Sequence[Value], problem: str) -> Any:
        builder = self._builder
        is_sound = self._is_below(result, math.inf)
        is_a_number = builder.fcmp_ordered("ord", result.code, result.code)
        for value in given:
            number = self._float(value).code
            was_endless = builder.and_(is_a_number, builder.not_(self._is_below(value, math.inf)))
            is_sound = builder.or_(is_sound, builder.or_(was_endless, builder.fcmp_unordered("uno", number, number)))
        self._require(is_sound, problem)
        return result.code

    def _whole_result(self, function: Any, given: Sequence[Value], kind: Any, numbas: Callable[[], Any]) -> Any:
        builder, word = self._builder, types.int64 if kind.signed else types.uint64
        if function in (*_OVERFLOWING, *_DIVISIONS, operator.pow, operator.lshift, operator.rshift):
            for value in given:
                self.require_fit(value, word, TOO_LARGE)
        left, right = (self._as(value, word) for value in (given[0], given[-1]))
        compare, shift_down = (
            (builder.icmp_signed, builder.ashr) if kind.signed else (builder.icmp_unsigned, builder.lshr)
        )
        if function in _OVERFLOWING:
            pair = getattr(builder, f"{'s' if kind.signed else 'u'}{_OVERFLOWING[function]}_with_overflow")(left, right)
            self._require(builder.not_(builder.extract_value(pair, 1)), TOO_LARGE)
            result = builder.extract_value(pair, 0)
        elif function in (operator.lshift, operator.rshift):
            self._require(compare(">=", right, _WORD(0)), NEGATIVE_SHIFT)
            is_near = compare("<", right, _WORD(64))
            places = builder.select(is_near, right, _WORD(63))
            if function is operator.lshift:
                result = builder.select(is_near, builder.shl(left, places), _WORD(0))
                self._require(compare("==", shift_down(result, places), left), TOO_LARGE)
            else:
                result = builder.select(
                    is_near, shift_down(left, places), shift_down(shift_down(left, places), _WORD(1))
                )
        elif function is operator.pow:
            self._require(compare(">=", right, _WORD(0)), NEGATIVE_POWER)
            self._require(self._is_small_power(*given), TOO_LARGE)
            result = self._compiled(_whole_power, types.int64, Value(left, types.int64), Value(right, types.int64))
        elif function in (operator.neg, operator.invert, abs):
            wide = self._wide(given[0])
            changed = builder.not_(wide) if function is operator.invert else builder.neg(wide)
            if function is abs:
                changed = builder.select(builder.icmp_signed("<", wide, _WIDE(0)), changed, wide)
            return self._narrowed(changed, kind)
        elif function in _BITWISE and types.uint64 in (given[0].kind, given[1].kind):
            return self._narrowed(getattr(builder, function.__name__)(*map(self._wide, given)), kind)
        else:
            if function in _DIVISIONS and kind.signed:
                self._require(
                    builder.or_(compare("!=", left, _WORD(_LOWEST)), compare("!=", right, _WORD(-1))), TOO_LARGE
                )
            return numbas()
        return self._narrowed(self._wide(Value(result, word)), kind)

    def _is_small_power(self, base: Value, exponent: Value) -> Any:
        size = self._call("llvm.pow.f64", _DOUBLE, self._float(base).code, self._float(exponent).code)
        return self._is_below(Value(size, types.float64), 2.0**63)

    def _sum(self, given: Sequence[Value], kind: Any, numbas: Callable[[], Any]) -> Any:
        items = given[0]
        if not isinstance(items.kind, types.List | types.UniTuple) or isinstance(items.kind.dtype, types.Boolean):
            return numbas()
        start = self._float(given[1]) if len(given) > 1 else Value(_DOUBLE(0), types.float64)
        if kind == items.kind.dtype == types.float64 and COMPENSATES_SUMS:
            return self._compiled(_compensated_sum, kind, items, start)
        if isinstance(kind, types.Integer):
            rough = Value(self._compiled(_rough_sum, types.float64, items, start), types.float64)
            self._require(self._is_below(rough, 2.0**63 - 2.0**32), TOO_LARGE)  # with room for its rounding
        return numbas()
