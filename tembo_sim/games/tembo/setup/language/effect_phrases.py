"""Read the fields that say what a rule does: `effect` and `pay`."""

import re
from collections.abc import Mapping
from dataclasses import replace

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.limits import MAX_COUNT
from tembo_sim.games.tembo.setup.language.lexicon import Lexicon, Thing, Words, key_of
from tembo_sim.games.tembo.setup.language.phrases import Amount, Comparison, Effect, Price
from tembo_sim.games.tembo.setup.language.reader import SEPARATORS, SWITCH_WORDS, Reader, check_count
from tembo_sim.games.tembo.setup.language.vocabulary import (
    CAN_TAKE_ALL,
    COUNTERS,
    VERBS,
    Counter,
    Number,
    Verb,
)

_NEED_A_NUMBER = {
    codes.REST: "rest active 2",
    codes.TIRE: "tire everyone 1",
    codes.COST: "cost 2",
    codes.SET_ENERGY: "energy = 2",
}


def verb_effect(name: str, amount: Amount, target: Thing | None = None) -> Effect:
    return Effect(VERBS[name], VERBS[name].code, amount, target)


def _verb(reader: Reader, verb: Verb, bare_amount: int | None) -> Effect:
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
        return Effect(verb, verb.code, reader.amount({"all": MAX_COUNT} if verb.code in CAN_TAKE_ALL else {}), target)
    if bare_amount is None and verb.code in _NEED_A_NUMBER:
        raise SetupError(f"its number is missing at the end, as in `{_NEED_A_NUMBER[verb.code]}`")
    return Effect(verb, verb.code, Amount(1 if bare_amount is None else bare_amount), target)


def _words_for(word: Number | Counter) -> Mapping[str, int]:
    """The words that stand for numbers when this number or counter is set to them."""
    if isinstance(word, Counter):
        return SWITCH_WORDS if word.code == counters.OWN_COUNTER else {}
    if word.terms[0] >= codes.TERRAIN_COST:
        return {"impassable": codes.IMPASSABLE}
    return SWITCH_WORDS if word.says_if_off else {"all": word.highest} if word.usual == word.highest else {}


def _set_number(number: Number, amount: Amount, field: str = "effect") -> Effect:
    if amount.counter is None and not number.lowest <= amount.plus <= number.highest:
        subject = "a switch" if number.says_if_off else number.says
        raise SetupError(f"{subject} must be {number.lowest} to {number.highest}, not {amount.plus}", (field,))
    return Effect(number, codes.SET, amount)


def _change(reader: Reader, word: Number | Counter) -> Effect:
    """R4: `= amount`, `+ amount`, `- amount` or `* amount`."""
    sign = reader.skip("=", "+", "-", "*")
    if isinstance(word, Number) and word.says_if_off:
        if sign not in (None, "="):
            raise SetupError("a switch can only be set, with `= true` or `= false`")
        amount = reader.amount(SWITCH_WORDS) if sign else Amount(1)
        if amount.counter:
            raise SetupError("a switch is set with `= true` or `= false`. Put the counter under `if`.")
        return _set_number(word, amount)
    if sign is None:
        raise SetupError(f"say how {word.says} changes, as in `= 2`, `+ 1`, `- 1` or `* 2`")
    if sign != "=":
        reader.skip("=")
    amount = reader.amount(_words_for(word) if sign == "=" else {})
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


def _effect(reader: Reader, bare_amount: int | None) -> Effect:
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
    if bare_amount is not None:
        return _set_number(number, Amount(bare_amount), "amount")
    return _set_number(number, reader.amount())


def read_effects(text: str, amount: int, lexicon: Lexicon) -> tuple[Effect, ...]:
    """R3. `amount` is that of an effect that is one word."""
    reader = Reader(text, lexicon)
    word = lexicon.effects.by_key.get(key_of(reader.left))
    is_bare = isinstance(word, str) or (isinstance(word, Verb) and word.takes_amount)
    if not 0 <= amount <= MAX_COUNT:
        raise SetupError(f"the amount must be 0 to {MAX_COUNT}, not {amount}", ("amount",))
    if not is_bare and amount != 1:
        raise SetupError(f"{text} takes no amount. A longer effect holds its own numbers, as in `rest 2`.", ("amount",))
    hint = "An effect is its word, its target and its number, as in `rest active 2`. Part several with commas."
    effects = reader.parts(lambda: _effect(reader, amount if is_bare else None), *SEPARATORS, hint=hint)
    check_count(len(effects), "effects")
    return tuple(effects)


def _price(reader: Reader) -> Price:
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
        says = f"spend {count} " + unit.says.removeprefix("the player's ")
        return Price(says, at_least(unit), Effect(unit, codes.ADD_COUNTER, amount.negated()))
    off_the_map = at_least(COUNTERS["elephants"], Amount(count, COUNTERS["on_map"]))
    says, needs, verb = {
        "token": (f"spend {count} token{plural}", at_least(COUNTERS["tokens"]), "lose_token"),
        "energy": (
            f"spend {count} energy (never the last)",
            at_least(COUNTERS["energy"], Amount(count + 1)),
            "lose_energy",
        ),
        "rested": (f"tire {count} elephant{plural}", at_least(COUNTERS["rested"]), "tire"),
        "elephant": (f"give up {count} elephant{plural}", off_the_map, "lose_elephant"),
        "card": ("discard a Savanna card", None, "discard"),
    }[unit]
    return Price(says, needs, verb_effect(verb, amount, active if VERBS[verb].targets else None))


def read_prices(text: str, lexicon: Lexicon) -> tuple[Price, ...]:
    """R5."""
    reader = Reader(text, lexicon)
    prices = reader.parts(lambda: _price(reader), *SEPARATORS, "+", hint="A price is as in `2 tokens, 1 energy`.")
    if len({price.paying.word for price in prices}) < len(prices):
        raise SetupError("it names one thing twice. Give the total.")
    check_count(len(prices), "prices")
    return tuple(prices)
