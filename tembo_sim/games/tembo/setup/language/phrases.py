"""The parts of a rule, once its phrases have been read."""

from dataclasses import dataclass, replace

from tembo_sim.games.tembo.setup.language.lexicon import Thing
from tembo_sim.games.tembo.setup.language.vocabulary import Counter, Number, Verb


@dataclass(frozen=True)
class Amount:
    """counter * times / divisor + plus, with the quotient rounded towards 0."""

    plus: int = 0
    counter: Counter | None = None
    times: int = 1
    divisor: int = 1

    def negated(self) -> "Amount":
        return replace(self, plus=-self.plus, times=-self.times)


@dataclass(frozen=True)
class Comparison:
    left: Amount
    sign: str
    right: Amount


Condition = tuple[tuple[Comparison, ...], ...]  # each group must hold, and does if any of its comparisons does


@dataclass(frozen=True)
class Effect:
    """A verb, or a change to a number or to a counter."""

    word: Verb | Number | Counter
    code: int
    amount: Amount = Amount()
    target: Thing | None = None

    @property
    def changes_number(self) -> bool:
        return isinstance(self.word, Number)


@dataclass(frozen=True)
class Price:
    says: str
    needs: Comparison | None
    paying: Effect
