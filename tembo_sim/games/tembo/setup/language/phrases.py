"""Read one field of a rule. Each reader takes its text, and raises SetupError with the choices if it is mistaken."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from tembo_sim.engine.core.errors import SetupError, suggest
from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.limits import MAX_COUNT, MAX_PARTS
from tembo_sim.games.tembo.setup.language.lexicon import Lexicon, Thing, Words, tokens
from tembo_sim.games.tembo.setup.language.vocabulary import (
    COMPARISON_WORDS,
    COUNTERS,
    TRIGGERS,
    VERBS,
    Counter,
    Number,
    Trigger,
    Verb,
)

MAX_PHRASE_LENGTH = 400
Meaning = TypeVar("Meaning")

_TRIGGERS = Words("trigger", TRIGGERS, aliases={"game": "setup", "end of turn": "turn_end"})
_SIGNS = Words(
    "comparison",
    {sign: sign for sign in COMPARISON_WORDS},
    aliases={"==": "=", "is": "="}
    | {f"{verb}{words}": sign for sign, words in COMPARISON_WORDS.items() if words for verb in ("", "is ")},
)
_NAMED_AMOUNTS = Words(
    "amount",
    dict.fromkeys(("true", "on", "yes"), 1),
    dict.fromkeys(("false", "off", "no"), 0),
    dict.fromkeys(("all", "impassable"), MAX_COUNT),
    {"support": 0, "I": 1, "II": 2, "III": 3},
)
_SEPARATORS = (",", ";", "and", "then")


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


class _Reader:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        if len(text) > MAX_PHRASE_LENGTH:
            raise SetupError(f"it has {len(text)} characters, and the most is {MAX_PHRASE_LENGTH}")
        self.left, self.lexicon = tokens(text.strip().removesuffix(".")), lexicon

    def skip(self, *signs: str) -> str | None:
        return self.left.pop(0) if self.left and self.left[0] in signs else None

    def find(self, words: Words[Meaning]) -> Meaning | None:
        """The longest name that the rest of the phrase begins with."""
        for length in range(len(self.left), 0, -1):
            if (key := "".join(self.left[:length])) in words.by_key:
                del self.left[:length]
                return words.by_key[key]
        return None

    def unknown(self, noun: str, names: list[str]) -> SetupError:
        end = next((at for at, token in enumerate(self.left) if at and not token.isalpha()), len(self.left))
        typed = " ".join(self.left[:end])
        choices = suggest(typed.replace(" ", "_"), names) if names else "None has been defined."
        return SetupError(f"there is no {noun} '{typed}'. {choices}" if typed else f"the {noun} is missing. {choices}")

    def take(self, words: Words[Meaning]) -> Meaning:
        meaning = self.find(words)
        if meaning is None:
            raise self.unknown(words.noun, words.names)
        return meaning

    def number(self) -> int | None:
        if not (self.left and self.left[0].isascii() and self.left[0].isdigit()):
            return None
        if (number := int(self.left.pop(0))) > MAX_COUNT:
            raise SetupError(f"{number} is too large: the most is {MAX_COUNT}")
        if self.left[:1] == ["."]:
            raise SetupError("numbers must be whole")
        return number

    def required_number(self, least: int = 0) -> int:
        number = self.number()
        if number is None or number < least:
            raise SetupError(f"a number from {least} to {MAX_COUNT} is missing in its arithmetic")
        return number

    def at_end_of_part(self) -> bool:
        return not self.left or self.left[0] in _SEPARATORS

    def is_at_amount(self) -> bool:
        keys = {"".join(self.left[:length]) for length in range(1, len(self.left) + 1)}
        return not self.left[0].isalpha() or bool(keys & self.lexicon.counters.by_key.keys())

    def parts(self, read: Callable[[], Meaning], *separators: str) -> list[Meaning]:
        """The whole phrase, as a list."""
        found = [read()]
        while self.left:
            if not self.skip(*separators):
                raise SetupError(f"'{' '.join(self.left)}' is left over at its end")
            while self.skip(*separators):
                pass
            found.append(read())
        return found

    def amount(self) -> Amount:
        """R2: a number, or `[n *] counter [* n] [/ n] [+ n]`."""
        times = self.number()
        if times is not None and not self.skip("*"):
            return Amount(times)
        counter = self.find(self.lexicon.counters)
        if counter is None and times is None and (named := self.find(_NAMED_AMOUNTS)) is not None:
            return Amount(named)
        counter = counter or self.take(self.lexicon.counters)
        if times is None:
            times = self.required_number() if self.skip("*") else 1
        divisor = self.required_number(1) if self.skip("/") else 1
        sign = self.skip("+", "-")
        plus = self.required_number() * (1 if sign == "+" else -1) if sign else 0
        return Amount(plus, counter, times, divisor)


def _check_count(count: int, things: str) -> None:
    if count > MAX_PARTS:
        raise SetupError(f"{count} {things} are too many for one rule: the most is {MAX_PARTS}")


def read_when(text: str, lexicon: Lexicon) -> tuple[tuple[Trigger, ...], tuple[Thing, ...]]:
    """R1: some triggers, or one trigger and its subjects."""
    reader = _Reader(text, lexicon)
    first = reader.take(_TRIGGERS)
    if first.subjects and reader.left and reader.left[0] not in ("or", ","):
        return (first,), tuple(reader.parts(lambda: reader.take(lexicon.things[first.subjects]), "or", ","))
    reader = _Reader(text, lexicon)
    return tuple(reader.parts(lambda: reader.take(_TRIGGERS), "or", ",")), ()


def read_periods(text: str, lexicon: Lexicon) -> tuple[bool, tuple[Trigger, ...]]:
    """`per` or `until`: whether it names the player, and its triggers."""
    reader = _Reader(text, lexicon)
    found = reader.parts(lambda: reader.skip("player") or reader.take(_TRIGGERS), "or", "and", ",", "per")
    return "player" in found, tuple(trigger for trigger in found if isinstance(trigger, Trigger))


def _comparison(reader: _Reader) -> Comparison:
    if reader.skip("not", "no"):
        return Comparison(Amount(0, reader.take(reader.lexicon.counters)), "=", Amount())
    left, sign = reader.amount(), reader.find(_SIGNS)
    if sign is None and not (reader.at_end_of_part() or reader.left[0] in ("or", ")")):
        raise reader.unknown("comparison", _SIGNS.names)
    comparison = Comparison(left, ">", Amount()) if sign is None else Comparison(left, sign, reader.amount())
    if left.counter is None and comparison.right.counter is None:
        raise SetupError(f"it names no counter. {suggest('', reader.lexicon.counters.names)}")
    return comparison


def read_condition(text: str, lexicon: Lexicon) -> Condition:
    """R2."""
    reader, has_bare_or = _Reader(text, lexicon), False
    mixed = "to mix `and` with `or`, put each `or` in brackets, as in `(energy < 3 or tokens = 0) and deck = III`"

    def group() -> tuple[Comparison, ...]:
        nonlocal has_bare_or
        is_bracketed, found = reader.skip("("), [_comparison(reader)]
        while reader.skip("or"):
            found.append(_comparison(reader))
        if is_bracketed and (not reader.skip(")") or reader.skip("or")):
            raise SetupError(mixed)
        has_bare_or |= len(found) > 1 and not is_bracketed
        return tuple(found)

    groups = reader.parts(group, "and", ",")
    if has_bare_or and len(groups) > 1:
        raise SetupError(mixed)
    _check_count(sum(map(len, groups)), "comparisons")
    return tuple(groups)


def verb_effect(name: str, amount: Amount, target: Thing | None = None) -> Effect:
    return Effect(VERBS[name], VERBS[name].code, amount, target)


def _verb(reader: _Reader, verb: Verb, bare_amount: int | None) -> Effect:
    things, target = reader.lexicon.things, None
    if verb.code == codes.REMOVE and (piece := reader.find(things["pieces"])):
        return verb_effect("remove_piece", Amount(), piece)
    if verb.targets:
        words = things[verb.targets]
        reader.skip("to", "from")
        target = reader.find(words)
        if target is None:
            must_name = not verb.usual_target or not (reader.at_end_of_part() or reader.is_at_amount())
            target = reader.take(words) if must_name else words[verb.usual_target]
    if not verb.takes_amount:
        return Effect(verb, verb.code, target=target)
    if not reader.at_end_of_part():
        return Effect(verb, verb.code, reader.amount(), target)
    if bare_amount is None and verb.code in (codes.REST, codes.TIRE, codes.COST, codes.SET_ENERGY):
        raise SetupError(f"'{verb.says.format(who='a player', n='...', s='s')}' needs its number, after the effect")
    return Effect(verb, verb.code, Amount(1 if bare_amount is None else bare_amount), target)


def _set_number(number: Number, amount: Amount) -> Effect:
    if amount.counter is None and not number.lowest <= amount.plus <= number.highest:
        raise SetupError(f"the amount must be {number.lowest} to {number.highest}, not {amount.plus}")
    return Effect(number, codes.SET, amount)


def _change(reader: _Reader, word: Number | Counter) -> Effect:
    """R4: `= amount`, `+ amount`, `- amount` or `* amount`."""
    sign = reader.skip("=", "+", "-", "*")
    if isinstance(word, Number) and word.says_if_off:
        if sign not in (None, "="):
            raise SetupError("a switch can only be set, with `= true` or `= false`")
        amount = reader.amount() if sign else Amount(1)
        if amount.counter:
            raise SetupError("a switch is set with `= true` or `= false`. Put the counter under `if`.")
        return _set_number(word, amount)
    if sign is None:
        raise SetupError(f"say how {word.says} changes, as in `= 2`, `+ 1`, `- 1` or `* 2`")
    if sign in "+-":
        reader.skip("=")
    amount = reader.amount()
    if sign == "*" and amount.counter and (amount.plus or amount.divisor > 1):
        raise SetupError("after `*` comes one number or one counter")
    if sign == "-":  # the sign belongs to the first term only
        amount = replace(amount, times=-amount.times) if amount.counter else amount.negated()
    if word in (COUNTERS["energy"], COUNTERS["tokens"]):
        return _change_stock("energy" if word == COUNTERS["energy"] else "token", sign, amount)
    code = {"=": codes.SET, "*": codes.MULTIPLY}.get(sign, codes.ADD)
    if isinstance(word, Counter):
        return Effect(word, code + codes.SET_COUNTER, amount)
    return _set_number(word, amount) if code == codes.SET else Effect(word, code, amount)


def _change_stock(stock: str, sign: str, amount: Amount) -> Effect:
    name = {"+": "gain", "-": "lose", "=": "set"}.get(sign)
    if f"{name}_{stock}" not in VERBS:
        raise SetupError(f"use gain_{stock} or lose_{stock} for that")
    return verb_effect(f"{name}_{stock}", amount.negated() if sign == "-" else amount)


def _effect(reader: _Reader, bare_amount: int | None) -> Effect:
    if re.fullmatch(r"(gain|lose) \d+ (energy|tokens?)", " ".join(reader.left[:3])):
        reader.left[1:3] = reader.left[2], reader.left[1]
    word = reader.take(reader.lexicon.effects)
    if isinstance(word, Verb):
        return _verb(reader, word, bare_amount)
    if not isinstance(word, str):
        return _change(reader, word)
    number = reader.lexicon.numbers[word]
    if reader.left[:1] in (["="], ["+"], ["-"], ["*"]):
        return _change(reader, number)
    is_bare = reader.at_end_of_part() and bare_amount is not None
    return _set_number(number, Amount(bare_amount or 0) if is_bare else reader.amount())


def read_effects(text: str, amount: int, lexicon: Lexicon) -> tuple[Effect, ...]:
    """R3. `amount` is that of an effect that is one word."""
    reader = _Reader(text, lexicon)
    word = lexicon.effects.by_key.get("".join(reader.left))
    is_bare = isinstance(word, str) or (isinstance(word, Verb) and word.takes_amount)
    effects = reader.parts(lambda: _effect(reader, amount if is_bare else None), *_SEPARATORS)
    if not is_bare and amount != 1:
        raise SetupError(f"{text} takes no amount. A longer effect holds its own numbers, as in `rest 2`.", ("amount",))
    if not 0 <= amount <= MAX_COUNT:
        raise SetupError(f"the amount must be 0 to {MAX_COUNT}, not {amount}", ("amount",))
    _check_count(len(effects), "effects")
    return tuple(effects)


@dataclass(frozen=True)
class Price:
    says: str
    needs: Comparison | None
    paying: Effect


def _price(reader: _Reader) -> Price:
    count, lexicon = reader.number(), reader.lexicon
    count = 1 if count is None else count
    own = {
        name: word for name in lexicon.counters.names if (word := lexicon.counters[name]).code == counters.OWN_COUNTER
    }
    units = {unit: unit for unit in ("token", "energy", "rested", "elephant", "card")}
    aliases = {"tokens": "token", "elephants": "elephant", "rested elephant": "rested", "rested elephants": "rested"}
    unit = reader.take(Words[str | Counter]("thing to pay", units, own, aliases=aliases | {"cards": "card"}))
    if count == 0 or (unit == "card" and count > 1):
        raise SetupError("a price is at least 1, and at most one card")
    amount, plural, active = Amount(count), "s" * (count > 1), lexicon.things["players"]["active"]

    def at_least(counter: Counter, least: Amount = amount) -> Comparison:
        return Comparison(Amount(0, counter), ">=", least)

    if isinstance(unit, Counter):
        says = f"spend {count} {unit.says.removeprefix('the player' + chr(39) + 's ')}"
        return Price(says, at_least(unit), Effect(unit, codes.ADD_COUNTER, amount.negated()))
    off_the_map = at_least(COUNTERS["elephants"], Amount(count, COUNTERS["on_map"]))
    says, needs, verb = {
        "token": (f"spend {count} token{plural}", at_least(COUNTERS["tokens"]), "lose_token"),
        "energy": (f"spend {count} energy", at_least(COUNTERS["energy"], Amount(count + 1)), "lose_energy"),
        "rested": (f"tire {count} elephant{plural}", at_least(COUNTERS["rested"]), "tire"),
        "elephant": (f"give up {count} elephant{plural}", off_the_map, "lose_elephant"),
        "card": ("discard a Savanna card", None, "discard"),
    }[unit]
    return Price(says, needs, verb_effect(verb, amount, active if VERBS[verb].targets else None))


def read_prices(text: str, lexicon: Lexicon) -> tuple[Price, ...]:
    """R5."""
    reader = _Reader(text, lexicon)
    prices = reader.parts(lambda: _price(reader), *_SEPARATORS, "+")
    if len({price.paying.word for price in prices}) < len(prices):
        raise SetupError("it names one thing twice. Give the total.")
    _check_count(len(prices), "prices")
    return tuple(prices)
