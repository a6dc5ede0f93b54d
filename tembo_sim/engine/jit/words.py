"""A numba type for a word from a known list. It is a number in compiled code, and a misspelt one does not compile."""

import operator
from typing import Any

from numba.core import cgutils, types
from numba.core.datamodel import models
from numba.core.errors import TypingError
from numba.core.imputils import lower_cast
from numba.core.rewrites import Rewrite, register_rewrite
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, register_model

from tembo_sim.engine.core.errors import suggest
from tembo_sim.engine.core.spelling import fold
from tembo_sim.engine.jit.advice import advice
from tembo_sim.engine.jit.memory import intrinsic

NOT_A_WORD = (
    "a number is never equal to a word. A card or a place is a number: find its name with self.cards.name[card], or "
    'its number with self.cards["Name"]. A column that has any cell but a whole number holds words.'
)


def no_such_word(text: str, vocabulary: tuple[str, ...]) -> str:
    return f"no table of this game has the word {text!r}. {suggest(text, filter(None, vocabulary))}"


def is_text(kind: Any) -> bool:
    return isinstance(types.unliteral(kind), types.UnicodeType)


class WordType(types.Type):
    def __init__(self, vocabulary: tuple[str, ...]) -> None:
        self.vocabulary = vocabulary
        super().__init__("a word")

    @property
    def key(self) -> Any:
        return self.vocabulary

    def can_convert_from(self, typing_context: Any, other: Any) -> Any:
        return Conversion.safe if is_text(other) else None


@register_model(WordType)
class _WordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, cgutils.intp_t)


def as_word(kind: WordType) -> Any:
    """A function for compiled code, which gives the word with a number."""
    return intrinsic(lambda typing_context, number: (kind(types.int64), lambda context, builder, _, given: given[0]))


@lower_cast(types.StringLiteral, WordType)
def _from_literal(context: Any, builder: Any, literal: Any, kind: WordType, value: Any) -> Any:
    folded = [fold(word) for word in kind.vocabulary]
    if fold(literal.literal_value) not in folded:
        raise TypingError(advice(no_such_word(literal.literal_value, kind.vocabulary)))
    return cgutils.intp_t(folded.index(fold(literal.literal_value)))


@lower_cast(types.UnicodeType, WordType)
def _from_text(context: Any, builder: Any, text_type: Any, kind: WordType, value: Any) -> Any:
    vocabulary = kind.vocabulary

    def find(text: str) -> int:
        for number, word in enumerate(vocabulary):
            if word == text:
                return number
        raise ValueError("no table of the game has this word, in this spelling")

    return context.compile_internal(builder, find, types.int64(text_type), [value])


def _define_comparison(function: Any, symbol: str) -> None:
    @infer_global(function)
    class Comparison(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            word = next((each for each in arguments if isinstance(each, WordType)), None)
            has_a_number = any(isinstance(each, types.Number | types.Boolean) for each in arguments)
            if has_a_number and word:
                raise TypingError(advice(NOT_A_WORD))
            return (
                types.boolean(word, word) if word and all(each == word or is_text(each) for each in arguments) else None
            )

    lower_builtin(function, WordType, WordType)(lambda context, builder, _, given: builder.icmp_signed(symbol, *given))


_define_comparison(operator.eq, "==")
_define_comparison(operator.ne, "!=")


@register_rewrite("after-inference")
class _RefuseNumberAgainstText(Rewrite):
    """`card == "Smithy"` would compile, and never be true."""

    def match(self, code: Any, block: Any, kinds: Any, signatures: Any) -> bool:
        for test in () if code.func_id.modname.startswith("numba") else block.find_exprs("binop"):
            left, right = kinds[test.lhs.name], kinds[test.rhs.name]
            if test.fn is operator.contains:
                left = left[0] if isinstance(left, types.BaseTuple) and len(left) else getattr(left, "dtype", None)
            elif test.fn not in (operator.eq, operator.ne):
                continue
            if any(isinstance(one, types.Number) and is_text(other) for one, other in ((left, right), (right, left))):
                raise TypingError(advice(NOT_A_WORD), test.loc)
        return False


@infer_global(operator.contains)
class _WordInTuple(AbstractTemplate):
    prefer_literal = True

    def generic(self, arguments: Any, keywords: Any) -> Any:
        items, word = arguments
        fits = isinstance(items, types.BaseTuple) and isinstance(word, WordType)
        return types.boolean(items, word) if fits and all(each == word or is_text(each) for each in items) else None


@lower_builtin(operator.contains, types.BaseTuple, WordType)
@lower_builtin(operator.contains, types.UniTuple, WordType)
def _is_among(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    (items, word), found = signature.args, cgutils.false_bit
    for kind, item in zip(items, cgutils.unpack_tuple(builder, given[0], len(items)), strict=True):
        found = builder.or_(found, builder.icmp_signed("==", context.cast(builder, item, kind, word), given[1]))
    return found
