"""What the rules that components carry add to the results: a column each, and perhaps an outcome or a caution."""

from collections.abc import Collection, Iterator

from tembo_sim.engine.contract.base_game import AddedRule, Outcome
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.rules.language import GAIN_ENERGY, LOSE_GAME, MAX_ENERGY, REST, SET_ENERGY, WAKE
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.rulebook import column_name, rulebook_of
from tembo_sim.games.tembo.setup.language.sentences import sentence
from tembo_sim.games.tembo.setup.language.vocabulary import Number
from tembo_sim.games.tembo.setup.memoising import once_per_components
from tembo_sim.games.tembo.setup.profits import profit_cautions

LOST_BY_RULE = Outcome("by_rule", "a rule ended the game")


@once_per_components
def _described(components: Components) -> list[AddedRule]:
    return [
        AddedRule(column_name(rule), rule.name, sentence(rule), rule.section == "house_rules" and not rule.written.name)
        for rule in rulebook_of(components).rules
    ]


def rules_on(components: Components, journeys: Collection[str]) -> list[AddedRule]:
    """The added rules that hold on these journeys. For one journey, the order is that of `Rulebook.in_play`."""
    pairs = zip(rulebook_of(components).rules, _described(components), strict=True)
    return [added for rule, added in pairs if rule.section != "journeys" or rule.carrier in journeys]


@once_per_components
def _journeys_lost_by_rule(components: Components) -> set[str]:
    book = rulebook_of(components)
    fatal = [rule for rule in (*book.rules, *book.tiles.values()) if LOSE_GAME in rule.verbs]
    everywhere = any(rule.section != "journeys" for rule in fatal)
    return set(components.journeys) if everywhere else {str(rule.carrier) for rule in fatal}


def can_lose_by_rule(components: Components, journeys: Collection[str]) -> bool:
    return not _journeys_lost_by_rule(components).isdisjoint(journeys)


def adds_moves(components: Components) -> bool:
    return any(rule.needs_decision for rule in rulebook_of(components).rules)


def rule_cautions(setup: Setup) -> list[str]:
    return [*_absent_seats(setup), *_energy_past_its_limit(setup), *profit_cautions(setup)]


def _energy_past_its_limit(setup: Setup) -> Iterator[str]:
    """S3. The limit is a setting, so a rule's own sentence cannot give the number."""
    book, limit = rulebook_of(setup.components), setup.settings.max_energy
    effects = [(f'rule "{rule.name}"', effect) for rule in book.rules for effect in rule.effects]
    effects += [(f"{name} tile", effect) for name, tile in book.tiles.items() for effect in tile.effects]
    can_move = any(isinstance(effect.word, Number) and MAX_ENERGY in effect.word.terms for _, effect in effects)
    for name, effect in effects:
        if effect.code in (SET_ENERGY, GAIN_ENERGY) and not effect.amount.counter and effect.amount.plus > limit:
            unless = ", unless a rule has changed that limit" * can_move
            yield f"The {name} gives {effect.amount.plus} energy, but energy stops at {limit} (max_energy){unless}."


def _absent_seats(setup: Setup) -> list[str]:
    """No refusal, since a sweep over `players` may well leave a role without its seat."""
    players, cautions = setup.settings.players, []
    for rule in rulebook_of(setup.components).rules:
        named = [e.target.code for e in rule.effects if e.target and REST <= e.code < WAKE and e.target.code > 0]
        named += [sum(1 << seat for seat in set(rule.seats))] if rule.seats else []
        if any(seats % (1 << players) == 0 for seats in named):
            absent = f"names a seat that a {players}-player game does not have, and does nothing for it"
            cautions.append(f'The rule "{rule.name}" {absent}. Seats are counted from 0.')
    return cautions
