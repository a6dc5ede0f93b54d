"""A rule read back in English."""

import re
from collections.abc import Sequence

from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.limits import MAX_COUNT, MAX_PLAYERS
from tembo_sim.games.tembo.rules.state import DECK_NAMES, TIERS
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.phrases import Amount, Comparison, Condition, Effect
from tembo_sim.games.tembo.setup.language.vocabulary import (
    COMPARISON_WORDS,
    COMPARISONS,
    Counter,
    Number,
    Trigger,
    Verb,
)

_TIMES = {1: "once", 2: "twice"}


def _listed(parts: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}" if len(parts) > 1 else "".join(parts)


def _with_articles(text: str) -> str:
    return re.sub(r"\b([aA]) (?='?[aeiouAEIOU])(?!un[ia]|use|one)", r"\1n ", text)


def _amount(amount: Amount) -> str:
    if amount.counter is None:
        return str(amount.plus)
    counter = amount.counter
    words = f"1 if {counter.says} (else 0)" if counter.says_if_zero else counter.says
    words = words if amount.times == 1 else f"{amount.times} times {words}"
    words += f" divided by {amount.divisor} (rounded down)" if amount.divisor > 1 else ""
    return words + (f" {'plus' if amount.plus > 0 else 'minus'} {abs(amount.plus)}" if amount.plus else "")


def _comparison(one: Comparison) -> str:
    counter, right = one.left.counter, _amount(one.right)
    if counter and one.left == Amount(0, counter) and one.right.counter is None:
        number = one.right.plus
        holds = [COMPARISONS[one.sign] & (1 << (value > number) + (value >= number)) != 0 for value in (0, 1)]
        if counter.says_if_zero and holds[0] != holds[1]:
            return counter.says if holds[1] else counter.says_if_zero
        if counter.code == counters.DECK and number < TIERS:
            right = DECK_NAMES[number]
    return " ".join(filter(None, (_amount(one.left), "is", COMPARISON_WORDS[one.sign], right)))


def _condition(condition: Condition) -> str:
    groups = [("either " if len(group) > 1 else "") + " or ".join(map(_comparison, group)) for group in condition]
    return (", and " if any(len(group) > 1 for group in condition) else " and ").join(groups)


def _verb(effect: Effect, verb: Verb) -> str:
    amount, target = effect.amount, effect.target
    says = re.sub(r"(\w+)\|(\w+)", r"\2" if target and target.is_plural else r"\1", verb.says)
    number = "X" if amount.counter else "all" if amount.plus == MAX_COUNT else amount.plus
    words = says.format(who=target.says if target else "", n=number, s="s" * (number != 1))
    return f"{words} (X is {_amount(amount)})" if amount.counter else words


def _change(effect: Effect, word: Number | Counter) -> str:
    amount, is_number = effect.amount, isinstance(word, Number)
    if isinstance(word, Number) and word.says_if_off:
        return word.says if amount.plus else word.says_if_off
    if effect.code in (codes.SET, codes.SET_COUNTER):
        if isinstance(word, Number) and word.terms[0] >= codes.TERRAIN_COST and amount == Amount(codes.IMPASSABLE):
            return f"{word.says.removeprefix('the cost of ')} is impassable"
        return f"{word.says} {'is' if is_number else 'becomes'} {_amount(amount)}"
    if effect.code in (codes.MULTIPLY, codes.MULTIPLY_COUNTER):
        return f"{word.says} is multiplied by {_amount(amount)}"
    falls = amount.times < 0
    how = ("is lowered", "is raised") if is_number else ("falls", "rises")
    return f"{word.says} {how[not falls]} by {_amount(amount.negated() if falls else amount)}"


def effect_words(effect: Effect) -> str:
    word = effect.word
    return _with_articles(_verb(effect, word) if isinstance(word, Verb) else _change(effect, word))


def _period(trigger: Trigger) -> str:
    return "the end of the turn" if trigger.code == codes.AT_TURN_END else f"the next {trigger.noun}"


def effects_words(rule: Meaning) -> str:
    """What it does, without when or for whom."""
    lasts = f" until {_listed([*map(_period, rule.until)], 'or')}" if rule.until else " from then on"
    lasts = "" if rule.is_modifier else (" for that player" if rule.seats is not None else "") + lasts
    return _listed([effect_words(effect) + lasts * effect.changes_number for effect in rule.effects])


def _cards(rule: Meaning) -> str | None:
    if rule.section == "symbols":
        return f"a {rule.carrier} card"
    return f"card {rule.cards[0]}" if rule.cards else None


def _occasion(rule: Meaning) -> str:
    card, subjects = _cards(rule), _listed([subject.says for subject in rule.subjects], "or")
    clauses = []
    for trigger in rule.triggers:
        subject = subjects or trigger.any_subject.format(any_card=card or "a card")
        clause = trigger.says.format(subject, card=card or "a card").removesuffix(" on any area")
        if card and trigger.code > codes.AT_PLACE:
            clause += f" with {card}" if trigger.code <= codes.AT_LANDMARK else f" while the player holds {card}"
        clauses.append(clause)
    every = rule.written.every or 1
    return _listed(clauses, "or") + (f" (one time in every {every})" if every > 1 else "")


def _scope(rule: Meaning) -> list[str]:
    scope = []
    if rule.section == "journeys":
        scope.append(f"on journey {rule.carrier}")
    if rule.section == "events" and codes.AT_EVENT not in rule.trigger_codes:
        scope.append(f"while the {rule.carrier} tile is showing")
    if rule.seats is not None and len(set(rule.seats)) == MAX_PLAYERS:
        scope.append("for each player")
    elif rule.seats is not None:
        seats = f"seat{'s' * (len(rule.seats) > 1)} {_listed([*map(str, rule.seats)])}" if rule.seats else "no seat"
        scope.append(f"for the {rule.carrier} ({seats})" if rule.section == "roles" else f"for {seats}")
    if not rule.triggers and (card := _cards(rule)):
        scope.append(f"while {card} is played" if rule.is_modifier else f"with {card} in hand")
    return scope


def _limit(rule: Meaning) -> str:
    if rule.written.uses is None:
        return ""
    period = _listed([f"per {trigger.noun}" for trigger in rule.per], "or") or "a game"
    times = _TIMES.get(rule.written.uses, f"{rule.written.uses} times")
    return f", at most {times} {period}{' for each player' * rule.per_player}"


def price_words(rule: Meaning) -> str:
    return _listed([price.says for price in rule.prices])


def sentence(rule: Meaning) -> str:
    """Its carrier is named where that limits it, but its own name is not."""
    openers, body, ability = _scope(rule), effects_words(rule), rule.written.ability
    if rule.triggers:
        openers.append(_occasion(rule))
    if rule.condition:
        openers.append(f"{'while' if rule.is_modifier else 'if'} {_condition(rule.condition)}")
    if ability and not rule.triggers:
        openers.append("as the turn's action" if ability == "action" else "before the turn's action")
    if ability:
        body = f"the player may {price_words(rule) or 'choose this'}{_limit(rule)}: {body}"
    text = _with_articles(", ".join([*openers, body]) + ("" if ability else _limit(rule)))
    return f"{text[0].upper()}{text[1:]}."
