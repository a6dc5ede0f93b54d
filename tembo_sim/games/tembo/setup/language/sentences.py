"""A rule read back in English."""

import re
from collections.abc import Iterator, Sequence

from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.limits import MAX_COUNT, MAX_PLAYERS
from tembo_sim.games.tembo.rules.state import DECK_NAMES, TIERS
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.phrases import Amount, Comparison, Condition, Effect
from tembo_sim.games.tembo.setup.language.vocabulary import (
    CAN_TAKE_ALL,
    COMPARISON_WORDS,
    COMPARISONS,
    Counter,
    Number,
    Trigger,
    Verb,
)

_TIMES = {1: "once", 2: "twice"}
_TURNS = (codes.AT_TURN, codes.AT_TURN_END)
_ORDINALS = {2: "second", 3: "third", 4: "fourth", 5: "fifth"}


def listed(parts: Sequence[str], word: str = "and") -> str:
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
            right = DECK_NAMES[number] if number else "the support deck"
    return " ".join(filter(None, (_amount(one.left), "is", COMPARISON_WORDS[one.sign], right)))


def _condition(condition: Condition) -> str:
    groups = [("either " if len(group) > 1 else "") + " or ".join(map(_comparison, group)) for group in condition]
    return (", and " if any(len(group) > 1 for group in condition) else " and ").join(groups)


def _verb(effect: Effect, verb: Verb) -> str:
    amount, target = effect.amount, effect.target
    says = re.sub(r"(\w+)\|(\w+)", r"\2" if target and target.is_plural else r"\1", verb.says)
    number = "X" if amount.counter else "all" if amount.plus == MAX_COUNT and verb.code in CAN_TAKE_ALL else amount.plus
    words = says.format(who=target.says if target else "", n=number, s="s" * (number != 1))
    words = re.sub(r"(top|next) 1 card", r"\1 card", words)
    kept = f", kept from 0 to {MAX_COUNT}" * (amount.times != 1 or amount.plus < 0)
    return f"{words} (X is {_amount(amount)}{kept})" if amount.counter else words


def _is_landmarks(word: Number | Counter) -> bool:
    """M4: no journey needs more landmarks than it has."""
    return isinstance(word, Number) and codes.LANDMARKS_NEEDED in word.terms


def _limits(effect: Effect, word: Number | Counter) -> str:
    """R4: the ends of its range at which this change may stop. A counter's usual ends, 0 and 99, are left unsaid."""
    amount = effect.amount
    lowest, highest = (word.lowest, word.highest) if isinstance(word, Number) else (0, word.most)
    if amount.counter:
        signs = [amount.times, amount.plus] if effect.code in (codes.ADD, codes.ADD_COUNTER) else [1, -1]
    else:
        signs = [amount.plus - 1 if effect.code in (codes.MULTIPLY, codes.MULTIPLY_COUNTER) else amount.plus]
    ends = []
    if min(signs) < 0 and isinstance(word, Number):
        ends.append(f"at least {lowest}")
    if max(signs) > 0 and highest < MAX_COUNT:
        ends.append(f"at most {'all of them' if _is_landmarks(word) else highest}")
    return f" ({'but' if effect.code in (codes.SET, codes.SET_COUNTER) else 'to'} {listed(ends)})" if ends else ""


def _change(effect: Effect, word: Number | Counter) -> str:
    amount, is_number = effect.amount, isinstance(word, Number)
    if isinstance(word, Number) and word.says_if_off:
        return word.says if amount.plus else word.says_if_off
    if effect.code in (codes.SET, codes.SET_COUNTER):
        if isinstance(word, Number) and word.terms[0] >= codes.TERRAIN_COST and amount == Amount(codes.IMPASSABLE):
            return f"{word.says.removeprefix('the cost of ')} is impassable"
        if isinstance(word, Number) and amount == Amount(word.highest) and word.usual == word.highest:
            return f"{word.says} is {'lifted' if word.highest == MAX_COUNT else 'all of them'}"
        if isinstance(word, Counter) and not amount.counter and amount.plus > word.most:
            return f"{word.says} becomes {word.most} (its limit, although the rule says {amount.plus})"
        limits = _limits(effect, word) if amount.counter or _is_landmarks(word) else ""
        return f"{word.says} {'is' if is_number else 'becomes'} {_amount(amount)}{limits}"
    if effect.code in (codes.MULTIPLY, codes.MULTIPLY_COUNTER):
        return f"{word.says} is multiplied by {_amount(amount)}{_limits(effect, word)}"
    falls = amount.times < 0
    how = ("is lowered", "is raised") if is_number else ("falls", "rises")
    return f"{word.says} {how[not falls]} by {_amount(amount.negated() if falls else amount)}{_limits(effect, word)}"


def effect_words(effect: Effect) -> str:
    word = effect.word
    return _with_articles(_verb(effect, word) if isinstance(word, Verb) else _change(effect, word))


def _period(trigger: Trigger, rule: Meaning) -> str:
    if trigger.code == codes.AT_TURN_END:
        return f"the end of the {'next ' * (trigger in rule.triggers)}turn"
    return "the game ends" if trigger.code == codes.AT_SETUP else f"the next {trigger.noun}"


def _in_context(rule: Meaning, effects: Sequence[Effect]) -> Iterator[str]:
    """A rule chooses one player and one predator or standee, so a second mention means the same one."""
    chosen = set()
    for effect in effects:
        words, target = effect_words(effect), effect.target
        if target and target.chooses:
            words = words.replace(target.says, f"that {target.says.split()[-1]}") if target in chosen else words
            chosen.add(target)
        yield _own_card(rule, words) if effect.code in (codes.DISCARD, codes.GIVE_CARD) else words


def _own_card(rule: Meaning, words: str) -> str:
    """R8: a card's ability that discards or gives a card does so with that very card."""
    is_held = rule.is_for_other_draws or all(code > codes.AT_LANDMARK for code in rule.trigger_codes)
    return words.replace("a Savanna card", "that card") if rule.cards is not None and is_held else words


def effects_words(rule: Meaning) -> str:
    """What it does, without when or for whom."""
    lasts = f" until {listed([_period(one, rule) for one in rule.until], 'or')}" if rule.until else " from then on"
    lasts = "" if rule.is_modifier else (" on that player's turns" if rule.seats is not None else "") + lasts
    each = zip(_in_context(rule, rule.effects), rule.effects, strict=True)
    return listed([words + lasts * effect.changes_number for words, effect in each])


def _cards(rule: Meaning) -> str | None:
    if rule.section == "symbols":
        return f"a {rule.carrier} card"
    return f"card {rule.cards[0]}" if rule.cards else None


def _occasion(rule: Meaning) -> str:
    card, subjects = _cards(rule), listed([subject.says for subject in rule.subjects], "or")
    clauses = []
    for trigger in rule.triggers:
        subject = subjects or trigger.any_subject.format(any_card=card or "a card")
        clause = trigger.says.format(subject, card=card or "a card").removesuffix(" on any area")
        if card and rule.is_for_other_draws:
            clause += f" while the player holds {card}"
        elif card and trigger.code > codes.AT_PLACE:
            clause += f" with {card}" if trigger.code <= codes.AT_LANDMARK else f" while the player holds {card}"
        clauses.append(clause)
    return listed(clauses, "or")


def _seats(rule: Meaning) -> list[str]:
    if rule.seats is None:
        return []
    is_at_setup, is_role = rule.trigger_codes == {codes.AT_SETUP}, rule.section == "roles"
    seats = f"seat{'s' * (len(rule.seats) > 1)} {listed([*map(str, rule.seats)])}" if rule.seats else "no seat"
    if len(set(rule.seats)) == MAX_PLAYERS and not is_role:
        return ["for each player"] * (codes.AT_SETUP in rule.trigger_codes)
    who = f"the {rule.carrier} ({seats})" if is_role else seats
    return [
        f"for {'each of ' * (len(rule.seats) > 1 and not is_role)}{who}" if is_at_setup else f"on the turns of {who}"
    ]


def _scope(rule: Meaning) -> list[str]:
    scope = []
    if rule.section == "journeys":
        scope.append(f"on journey {rule.carrier}")
    is_own_tile = [subject.says for subject in rule.subjects] == [f"the {rule.carrier} tile"]
    if rule.section == "events" and not is_own_tile:
        scope.append(f"while the {rule.carrier} tile is showing")
    scope += _seats(rule)
    if not rule.triggers and (card := _cards(rule)):
        scope.append(f"while {card} is played" if rule.is_modifier else f"with {card} in hand")
    return scope


def _limit(rule: Meaning) -> str:
    if rule.written.uses is None:
        return ""
    period = listed([f"per {trigger.noun}" for trigger in rule.per], "or") or "a game"
    times = _TIMES.get(rule.written.uses, f"{rule.written.uses} times")
    is_one_player = (rule.seats is not None and len(rule.seats) < 2) or any(one.code in _TURNS for one in rule.per)
    is_shared = rule.written.ability is not None and not is_one_player
    return f"at most {times} {period}{' for each player' if rule.per_player else ' for the whole team' * is_shared}"


def price_words(rule: Meaning) -> str:
    return listed([_own_card(rule, price.says) for price in rule.prices])


def sentence(rule: Meaning) -> str:
    """A rule in words. It names the component that carries the rule, where that limits it, but not the rule."""
    openers, body, ability, every = _scope(rule), effects_words(rule), rule.written.ability, rule.written.every or 1
    if rule.triggers:
        openers.append(_occasion(rule))
    elif ability:
        openers.append("as the turn's action" if ability == "action" else "before the turn's action")
    if rule.condition:
        openers.append(f"{'while' if rule.is_modifier and not openers else 'if'} {_condition(rule.condition)}")
    if every > 1:
        openers.append(f"every {_ORDINALS[every]} time" if every in _ORDINALS else f"once in every {every} times")
    if ability:
        body = f"the player may {price_words(rule) or 'use this ability'}: {body}"
    parts = [*openers, _limit(rule), body] if ability else [*openers, body, _limit(rule)]
    text = _with_articles(", ".join(filter(None, parts)))
    return f"{text[0].upper()}{text[1:]}."
