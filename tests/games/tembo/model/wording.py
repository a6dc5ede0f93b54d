"""Parsed rules, put back into the words of docs/reference/rule-language.md, so the model needs no codes."""

from dataclasses import dataclass
from functools import lru_cache

from tembo_sim.games.tembo.rules import language
from tembo_sim.games.tembo.setup.language.lexicon import lexicon_of
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.language.vocabulary import TRIGGERS, Number, Verb

_SIGNS = {language.SET: "=", language.ADD: "+", language.MULTIPLY: "*"}
_SIGNS |= {language.SET_COUNTER: "=", language.ADD_COUNTER: "+", language.MULTIPLY_COUNTER: "*"}
_TRIGGER_NAMES = {trigger: name for name, trigger in TRIGGERS.items()}


@dataclass
class Amount:
    counter: str | None
    times: int
    divisor: int
    plus: int


@dataclass
class Effect:
    kind: str  # "verb", "number" or "counter"
    word: str
    sign: str | None  # a verb has none
    target: str | None
    amount: Amount


class Rule:
    """Its fields are as they are written, but for those that are phrases."""

    def __init__(self, meaning, lexicon):
        self._lexicon, written = lexicon, meaning.written
        self.name, self.section, self.carrier = meaning.name, meaning.section, meaning.carrier
        self.ability, self.uses, self.every = written.ability, written.uses, written.every or 1
        self.seats, self.cards, self.per_player = meaning.seats, meaning.cards, meaning.per_player
        self.fields = written.model_dump(exclude_defaults=True).keys()
        self.when, self.per, self.until = (
            {_TRIGGER_NAMES[trigger] for trigger in triggers}
            for triggers in (meaning.triggers, meaning.per, meaning.until)
        )
        self.subjects = {_name(lexicon.things[meaning.triggers[0].subjects], thing) for thing in meaning.subjects}
        self.condition = [
            [(self._amount(one.left), one.sign, self._amount(one.right)) for one in group]
            for group in meaning.condition
        ]
        self.prices = [self._effect(price.paying) for price in meaning.prices]
        self.effects = self.prices + [self._effect(effect) for effect in meaning.effects]
        self.verbs = {effect.word for effect in self.effects if effect.kind == "verb"}
        self.tokens_paid = sum(price.amount.plus for price in self.prices if price.word == "lose_token")

    def __repr__(self):
        return self.name

    @property
    def is_modifier(self):
        return not self.when and not self.ability

    @property
    def needs_decision(self):
        has_choice = any(effect.target in ("chosen", "another") for effect in self.effects)
        return bool(self.ability or has_choice or self.verbs & {"discard", "give_card", "take_card"})

    def is_about(self, card):
        return self.cards is None or card in self.cards

    def _amount(self, amount):
        counter = amount.counter and _name(self._lexicon.counters, amount.counter)
        return Amount(counter, amount.times, amount.divisor, amount.plus)

    def _effect(self, effect):
        word, lexicon = effect.word, self._lexicon
        kind = "verb" if isinstance(word, Verb) else "number" if isinstance(word, Number) else "counter"
        target = effect.target and _name(lexicon.things[word.targets], effect.target)
        return Effect(kind, _name(lexicon.effects, word), _SIGNS.get(effect.code), target, self._amount(effect.amount))


def _name(words, meaning):
    return _names(words)[meaning]


@lru_cache(maxsize=64)
def _names(words):
    return {words[name]: name for name in reversed(words.names)}


def read_rules(components, journey):
    """The rules in their order (R7), each tile's own effect, and each number's range."""
    book, lexicon = rulebook_of(components), lexicon_of(components)
    rules = [Rule(meaning, lexicon) for meaning in book.in_play(journey)]
    tiles = {name: Rule(meaning, lexicon).effects[0] for name, meaning in book.tiles.items()}
    return rules, tiles, {name: (number.lowest, number.highest) for name, number in lexicon.numbers.items()}
