"""Take words, numbers and amounts from the front of a phrase. A mistake raises SetupError, with the choices."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from tembo_sim.engine.core.errors import SetupError, suggest
from tembo_sim.games.tembo.rules.limits import MAX_COUNT, MAX_PARTS
from tembo_sim.games.tembo.setup.language.lexicon import Lexicon, Words, key_of, tokens
from tembo_sim.games.tembo.setup.language.phrases import Amount

MAX_PHRASE_LENGTH = 400
SEPARATORS = (",", ";", "and", "then")
SWITCH_WORDS = dict.fromkeys(("true", "on", "yes"), 1) | dict.fromkeys(("false", "off", "no"), 0)
Meaning = TypeVar("Meaning")

_ARITHMETIC = "An amount has at most one counter, as in `2 * landmarks / 3 + 1`."


class Reader:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        if len(text) > MAX_PHRASE_LENGTH:
            raise SetupError(f"it has {len(text)} characters, and the most is {MAX_PHRASE_LENGTH}")
        self.left, self.lexicon = tokens(text.strip().removesuffix(".")), lexicon

    def skip(self, *signs: str) -> str | None:
        return self.left.pop(0) if self.left and self.left[0] in signs else None

    def find(self, words: Words[Meaning]) -> Meaning | None:
        """The longest name that the rest of the phrase begins with."""
        for length in range(len(self.left), 0, -1):
            if (key := key_of(self.left[:length])) in words.by_key:
                del self.left[:length]
                return words.by_key[key]
        return None

    def unknown(self, noun: str, names: list[str]) -> SetupError:
        end = next((at for at, token in enumerate(self.left) if at and not token.isalpha()), len(self.left))
        end = next((at for at, token in enumerate(self.left[:end]) if at and token in (*SEPARATORS, "or", "is")), end)
        typed = " ".join(self.left[:end])
        begun = [name for name in names if tokens(name)[0] == typed]
        choices = suggest("", begun) if begun else suggest(typed.replace(" ", "_"), names)
        choices = choices if names else "None has been defined."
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
            raise SetupError(f"a number from {least} to {MAX_COUNT} must follow the sign. {_ARITHMETIC}")
        return number

    def at_end_of_part(self) -> bool:
        return not self.left or self.left[0] in SEPARATORS

    def is_at_amount(self) -> bool:
        keys = {key_of(self.left[:length]) for length in range(1, len(self.left) + 1)}
        return not self.left[0].isalpha() or bool(keys & self.lexicon.counters.by_key.keys())

    def parts(self, read: Callable[[], Meaning], *separators: str, hint: str = "") -> list[Meaning]:
        """The whole phrase, as a list."""
        found = [read()]
        while self.left:
            if not self.skip(*separators):
                hint = _ARITHMETIC if self.left[0] in ("+", "-", "*", "/") else hint
                raise SetupError(f"'{' '.join(self.left)}' is left over at its end. {hint}".strip())
            while self.skip(*separators):
                pass
            found.append(read())
        return found

    def amount(self, named: Mapping[str, int] | None = None) -> Amount:
        """R2: a number, one of the words that stand for a number here, or `[n *] counter [* n] [/ n] [+ n]`."""
        times = self.number()
        if times is not None and not self.skip("*"):
            return Amount(times)
        counter = self.find(self.lexicon.counters)
        if counter is None and times is None:
            if named and (word := self.skip(*named)):
                return Amount(named[word])
            if self.left[:1] == ["-"]:
                raise SetupError("an amount cannot be negative. Use the opposite effect, such as gain_ for lose_.")
            if not self.left or not self.left[0].isalpha():
                raise SetupError(f"a whole number from 0 to {MAX_COUNT}, or a counter, is missing")
        counter = counter or self.take(self.lexicon.counters)
        if times is None:
            times = self.required_number() if self.skip("*") else 1
        divisor = self.required_number(1) if self.skip("/") else 1
        sign = self.skip("+", "-")
        plus = self.required_number() * (1 if sign == "+" else -1) if sign else 0
        return Amount(plus, counter, times, divisor)


def check_count(count: int, things: str) -> None:
    if count > MAX_PARTS:
        raise SetupError(f"{count} {things} are too many for one rule: the most is {MAX_PARTS}")
