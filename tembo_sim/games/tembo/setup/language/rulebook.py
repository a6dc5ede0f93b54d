"""All the rules that a set of components carries, in the order in which they fire."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules import limits
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT
from tembo_sim.games.tembo.setup.components import Components, Event, Rule
from tembo_sim.games.tembo.setup.language.lexicon import Lexicon, lexicon_of
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.rule_checks import checked_rule
from tembo_sim.games.tembo.setup.memoising import once_per_components

MAX_RULE_NAME_LENGTH = 40
_CARRIERS = ("journeys", "roles", "terrains", "bonuses", "special_cards", "predators", "pieces", "symbols")
_WAYS = {
    codes.A_CARD: limits.MAX_HAND,
    codes.THEIR_CARD: limits.MAX_HAND,
    codes.A_PLAYER | codes.ANOTHER_PLAYER: limits.MAX_PLAYERS,
    codes.A_PREDATOR | codes.A_COLOUR: max(limits.MAX_PREDATORS, COLOUR_COUNT),
}


@dataclass(frozen=True)
class Rulebook:
    """It can be played only if there are no mistakes. Their keys lead to a field of the components."""

    rules: tuple[Meaning, ...]
    tiles: dict[str, Meaning]  # each Event tile's own effect
    mistakes: tuple[SetupError, ...]

    def in_play(self, journey: str) -> list[Meaning]:
        """A rule's place in this list is its number in the tables and in a state."""
        return [rule for rule in self.rules if rule.section != "journeys" or rule.carrier == journey]


def noun(section: str) -> str:
    return "bonus" if section == "bonuses" else section[:-1].replace("_", " ")


def title(section: str, name: str | int) -> str:
    """How a message names a component. A house rule with no name has only its place in the list."""
    return f"{noun(section)} {name + 1 if section == 'house_rules' and isinstance(name, int) else name}"


def column_name(rule: Meaning) -> str:
    return "fired_" + re.sub(r"\W+", "_", rule.name.casefold()).strip("_")


def _carriers(components: Components) -> Iterator[tuple[str, str | int, Any]]:
    for section in _CARRIERS:
        yield from ((section, name, carrier) for name, carrier in getattr(components, section).items())
    yield from (("cards", card.id, card) for card in components.cards)
    yield from (("events", name, event) for name, event in components.events.items())


def _bare(components: Components, rule: Rule, section: str, carrier: str | int, name: str) -> Meaning:
    seats = tuple(range(limits.MAX_PLAYERS)) if rule.seats == "each" else rule.seats
    cards: tuple[int, ...] | None = None if rule.card is None else (rule.card,)
    if section == "roles":
        seats = components.roles[str(carrier)].seats
    elif section == "cards":
        cards = (int(carrier),)
    elif section == "symbols":
        cards = tuple(card.id for card in components.cards if carrier in card.symbols)
    return Meaning(rule, section, carrier, rule.name or name, seats=seats, cards=cards)


def _written_rules(components: Components) -> Iterator[tuple[Meaning, str, tuple[str | int, ...]]]:
    """Yield every rule of the components, with its title and the keys that lead to it."""
    for place, rule in enumerate(components.house_rules):
        name = title("house_rules", place)
        yield _bare(components, rule, "house_rules", place, name), name, ("house_rules", place)
    for section, carrier, component in _carriers(components):
        for place, rule in enumerate(component.rules):
            number = f" rule {place + 1}" if len(component.rules) > 1 else ""
            is_plain = section in ("cards", "journeys") or not str(carrier)[:1].isalpha()
            name = (title(section, carrier) if is_plain else str(carrier)) + number
            keys = (section, carrier, "rules", place)
            yield _bare(components, rule, section, carrier, name), title(section, carrier) + number, keys


@lru_cache(maxsize=256)
def _read_tile(name: str, event: Event, lexicon: Lexicon) -> tuple[Meaning, list[SetupError]]:
    rule = Rule(effect=event.effect, amount=event.amount)
    tile, mistakes = checked_rule(Meaning(rule, "events", name, name, is_tile=True), lexicon)
    if not mistakes and (len(tile.effects) > 1 or tile.needs_decision):
        problem = "a tile's own effect is one effect with no choice. Write the rest under its `rules`."
        mistakes = [SetupError(problem, ("effect",))]
    return tile, mistakes


def _ways(rule: Meaning) -> int:
    ways = 1
    for choice, most in _WAYS.items():
        ways *= most if rule.chooses & choice else 1
    return ways


def _excess(rules: list[Meaning]) -> str | None:
    abilities = [rule for rule in rules if rule.needs_decision]
    counts = (
        (len(rules), limits.MAX_RULES, "rules in one game"),
        (len(abilities), limits.MAX_ABILITIES, "rules that need a decision"),
        (sum(map(_ways, abilities)), limits.MAX_ABILITY_MOVES, "ways to use abilities"),
    )
    return next(
        (f"{count} {what} are too many: the most is {most}" for count, most, what in counts if count > most), None
    )


def _name_mistakes(components: Components, rule: Meaning, seen: Counter[str]) -> Iterator[SetupError]:
    name = rule.written.name
    if name is not None and not (name.isprintable() and len(name) <= MAX_RULE_NAME_LENGTH and re.search(r"\w", name)):
        yield SetupError(f"a name must be 1 to {MAX_RULE_NAME_LENGTH} printable characters", ("name",))
    elif name is not None and seen[column_name(rule)] > 1:
        yield SetupError(f"two rules are named '{name}'", ("name",))
    if rule.written.card is not None and all(card.id != rule.written.card for card in components.cards):
        yield SetupError(f"there is no card {rule.written.card}", ("card",))


def _placed(error: SetupError, heading: str, keys: tuple[str | int, ...]) -> SetupError:
    begins_with_field = re.match(r"\w+: ", error.problem)
    return type(error)(f"{heading}{',' if begins_with_field else ':'} {error.problem}", (*keys, *error.keys))


@once_per_components
def rulebook_of(components: Components) -> Rulebook:
    lexicon, rules, tiles, mistakes = lexicon_of(components), [], {}, []
    for name, event in components.events.items():
        tiles[name], found = _read_tile(name, event, lexicon)
        mistakes += [_placed(error, title("events", name), ("events", name)) for error in found]
    seen: Counter[str] = Counter()
    all_keys = []
    for bare, heading, keys in _written_rules(components):
        rule, found = checked_rule(bare, lexicon)
        while rule.written.name is None and seen[column_name(rule)]:  # as with a symbol and a terrain of one name
            rule = replace(rule, name=f"{heading} {seen.total() + 1}" if rule.name == heading else heading)
        seen[column_name(rule)] += 1
        found += _name_mistakes(components, rule, seen)
        mistakes += [_placed(error, heading, keys) for error in found]
        rules.append(rule)
        all_keys.append(keys)
    book = Rulebook(tuple(rules), tiles, tuple(mistakes))
    excess = next(filter(None, (_excess(book.in_play(journey)) for journey in components.journeys)), None)
    return replace(book, mistakes=(*mistakes, SetupError(excess, all_keys[-1]))) if excess else book
