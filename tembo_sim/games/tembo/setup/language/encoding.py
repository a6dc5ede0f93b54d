"""Write rules as the records that the kernels read."""

from collections.abc import Iterable, Sequence
from typing import Any

from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.limits import MAX_PLAYERS
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.phrases import Amount, Condition, Effect
from tembo_sim.games.tembo.setup.language.vocabulary import COMPARISONS, Counter, Number, Trigger

_EVERY_SEAT = (1 << MAX_PLAYERS) - 1
_USES = {None: codes.AUTOMATIC, "free": codes.FREE, "action": codes.ACTION}


def bits(places: Iterable[int]) -> int:
    return sum(1 << place for place in set(places))


def _trigger_bits(triggers: Iterable[Trigger]) -> int:
    return bits(trigger.code for trigger in triggers)


def _amount(amount: Amount) -> tuple[int, ...]:
    counter = (amount.counter.code, amount.counter.subject) if amount.counter else (0, 0)
    return *counter, amount.times, amount.divisor, amount.plus


def _write_condition(record: Any, condition: Condition) -> None:
    for group in condition:
        for place, one in enumerate(group):
            written = _amount(one.left), _amount(one.right), COMPARISONS[one.sign], place > 0
            record["comparisons"][record["count"]] = written
            record["count"] += 1


def effect_record(effect: Effect, predators: int, *, is_personal: bool = False) -> tuple[Any, ...]:
    """An EFFECT. `predators` has a bit for each that this journey has."""
    word, target = effect.word, effect.target.code if effect.target else codes.ACTIVE
    if isinstance(word, Number):
        return bits(word.terms), effect.code, codes.ACTIVE if is_personal else _EVERY_SEAT, 0, _amount(effect.amount)
    if codes.WAKE <= effect.code <= codes.REMOVE and target > 0:
        target &= predators
    return 0, effect.code, target, word.subject if isinstance(word, Counter) else 0, _amount(effect.amount)


def _write_cards(record: Any, rule: Meaning, components: Components) -> None:
    record["is_about_cards"] = rule.cards is not None
    for index, card in enumerate(components.cards if rule.cards else ()):
        record["cards"].view("u8")[index >> 6] |= (card.id in (rule.cards or ())) << (index & 63)


def _write_rule(record: Any, rule: Meaning, components: Components, predators: int) -> None:
    written, is_personal = rule.written, rule.seats is not None
    record["when"], record["until"], record["per"] = map(_trigger_bits, (rule.triggers, rule.until, rule.per))
    record["subjects"] = 0 if rule.subjects else -1
    for subject in rule.subjects:
        record["subjects"] |= subject.code
    _write_cards(record, rule, components)
    record["tile"] = list(components.events).index(str(rule.carrier)) if rule.section == "events" else codes.NO_TILE
    record["seats"] = _EVERY_SEAT if rule.seats is None else bits(rule.seats)
    record["is_personal"], record["is_modifier"] = is_personal, rule.is_modifier
    record["uses"], record["every"] = written.uses or codes.UNLIMITED, written.every or 1
    record["per_player"], record["use"], record["chooses"] = rule.per_player, _USES[written.ability], rule.chooses
    _write_condition(record["condition"], rule.condition)
    _write_condition(record["price"], tuple((price.needs,) for price in rule.prices if price.needs))
    record["pays_tokens"] = sum(p.paying.amount.plus for p in rule.prices if p.paying.code == codes.LOSE_TOKEN)
    record["effect_count"] = len(rule.all_effects)
    for part, effect in enumerate(rule.all_effects):
        record["effects"][part] = effect_record(effect, predators, is_personal=is_personal)
        if effect.code in (codes.GIVE_CARD, codes.TAKE_CARD):
            record["partner"] = record["effects"][part]["target"]


def _deeds(rule: Meaning) -> list[tuple[int, int, int]]:
    effects = (effect for effect in rule.all_effects if effect.code != codes.NOTHING)
    return sorted((effect.code, effect.target.code if effect.target else 0, effect.amount.plus) for effect in effects)


def write_rules(tables: Any, rules: Sequence[Meaning], components: Components, predators: int) -> None:
    tables["rule_count"] = len(rules)
    for index, rule in enumerate(rules):
        record = tables["rules"][index]
        _write_rule(record, rule, components, predators)
        tables["triggers"] |= record["when"] | record["until"] | record["per"]
        record["ability"] = tables["ability_count"] if rule.needs_decision else codes.NO_ABILITY
        if rule.needs_decision:
            tables["abilities"][tables["ability_count"]] = index
            tables["ability_count"] += 1
    # Moves are listed by what they do, so that the order of the rules in a file does not steer a bot's random picks.
    deeds = [_deeds(rule) for rule in rules if rule.needs_decision]
    tables["listed_abilities"][: len(deeds)] = sorted(range(len(deeds)), key=deeds.__getitem__)


def changed_terms(rules: Iterable[Meaning]) -> set[int]:
    words = (effect.word for rule in rules for effect in rule.effects)
    return {term for word in words if isinstance(word, Number) for term in word.terms}
