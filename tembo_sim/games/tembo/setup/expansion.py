"""The part of the tables that rules and an expansion's components fill (R1 to R8)."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from tembo_sim.engine.core.rng import component_id
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.conditions import OWN_COUNTER, PLAYED_SYMBOL, TIME
from tembo_sim.games.tembo.rules.grid import NEW_TERRAIN, ROW_STEP
from tembo_sim.games.tembo.rules.limits import MAX_HAND, MAX_PLAYERS
from tembo_sim.games.tembo.rules.state import AS_THE_LIONS, DECK_NAMES
from tembo_sim.games.tembo.setup.components import Components, Journey, Predator, published_components
from tembo_sim.games.tembo.setup.goals import ENDINGS, steered_counters
from tembo_sim.games.tembo.setup.journey import area_named
from tembo_sim.games.tembo.setup.language.encoding import bits, changed_terms, effect_record, write_rules
from tembo_sim.games.tembo.setup.language.lexicon import LIONS, lexicon_of, predator_names
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.phrases import Effect
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.language.vocabulary import COUNTERS, Counter, Number
from tembo_sim.games.tembo.setup.ledger import ledger_terms, writes_ledger

_LIMITING_TERMS = set(range(codes.NO_BUILD, codes.TERMS))


def closed_terrains(components: Components) -> int:
    """A bit for each terrain that is impassable whatever happens, and so is no space at all."""
    book = rulebook_of(components)
    changed = changed_terms([*book.rules, *book.tiles.values()])
    return bits(
        NEW_TERRAIN + index
        for index, terrain in enumerate(components.terrains.values())
        if terrain.cost == "impassable" and codes.TERRAIN_COST + index not in changed
    )


def _fill_terms(tables: Any, values: dict[str, Any], components: Components) -> None:
    for name, number in lexicon_of(components).numbers.items():
        (term,) = number.terms
        tables["terms"][term] = values[name] if number.usual is None else number.usual
        tables["lowest_terms"][term], tables["highest_terms"][term] = number.lowest, number.highest
    tables["terms"][codes.LANDMARKS_NEEDED] = tables["slots"]
    for index, terrain in enumerate(components.terrains.values()):
        tables["terms"][codes.TERRAIN_COST + index] = codes.IMPASSABLE if terrain.cost == "impassable" else terrain.cost
        tables["shelters"] |= terrain.shelters << NEW_TERRAIN + index
    tables["closed_terrains"] = closed_terrains(components)


def _fill_predators(tables: Any, journey: Journey, components: Components) -> int:
    """Returns a bit for each predator that this journey has."""
    starts, present = {"lioness": journey.lioness, "lion": journey.lion} | dict(journey.starts), 0
    for index, name in enumerate(predator_names(components)):
        predator = components.predators.get(name, Predator())
        start = starts.get(name, predator.start or "middle")
        traits = (AS_THE_LIONS if trait is None else trait for trait in (predator.speed, predator.takes))
        area = area_named(journey, start or "lioness")
        tables["predators"][index] = (area, *traits, predator.catches, predator.lion_cards)
        present |= (start is not None) << index
        tables["lions_at_start"] |= (start is not None and not predator.waits) << index
    tables["lions"] = present.bit_length()
    return present


def _fill_pieces(tables: Any, journey: Journey, components: Components) -> None:
    tables["piece_count"] = len(components.pieces)
    for index, (name, piece) in enumerate(components.pieces.items()):
        start, cell = dict(journey.starts).get(name, piece.start), tables["start_cell"]
        if start is not None and start != "herd":
            cell = tables["area_cell"][area_named(journey, start)] + ROW_STEP + 1
        tables["pieces"][index] = (cell, start == "herd", piece.follows == "placements")
        tables["pieces_at_start"] |= (start is not None) << index


def _fill_stocks(tables: Any, components: Components) -> None:
    tables["counter_count"], tables["new_kinds"] = len(components.counters), len(components.special_cards)
    for index, counter in enumerate(components.counters.values()):
        tables["counters"][index] = (counter.start, counter.most, counter.per_player)
    for kind, (name, card) in enumerate(components.special_cards.items()):
        tables["new_card_id"][kind] = component_id(name)
        for deck in card.decks:
            tables["new_cards"][DECK_NAMES.index(deck), kind] += card.copies


def hand_sizes(usual: int, rules: Sequence[Meaning]) -> list[int]:
    """R4: by seat, as the modifiers that always hold leave it."""
    sizes = [usual] * MAX_PLAYERS
    for rule in rules:
        if not rule.is_modifier or rule.condition or rule.cards is not None or rule.section == "events":
            continue
        for effect in rule.effects:
            if (
                isinstance(effect.word, Number)
                and effect.word.terms == (codes.HAND_SIZE,)
                and not effect.amount.counter
            ):
                for seat in set(range(MAX_PLAYERS) if rule.seats is None else rule.seats):
                    amount = effect.amount.plus
                    size = {codes.SET: amount, codes.ADD: sizes[seat] + amount}.get(effect.code, sizes[seat] * amount)
                    sizes[seat] = max(1, min(size, MAX_HAND))
    return sizes


def _depends_on_card(rule: Meaning) -> bool:
    """Whether the numbers in force may differ with the card that is played."""
    holds_a_while = rule.is_modifier or bool(rule.until)
    return (rule.is_modifier and bool(rule.cards)) or (holds_a_while and PLAYED_SYMBOL in rule.counters)


def needs_lookahead(rules: Sequence[Meaning]) -> bool:
    return any(not rule.is_modifier or steered_counters(rule) for rule in rules)


def _counters_that_matter(rules: Sequence[Meaning]) -> set[Counter]:
    """The counters that decide whether or how something happens, directly or by way of other counters."""

    def matters(effect: Effect) -> bool:
        changed = COUNTERS["die"] if effect.code == codes.ROLL else effect.word
        return changed in found if isinstance(changed, Counter) else effect.code != codes.NOTHING

    found: set[Counter] = set()
    while True:
        acting = [rule for rule in rules if any(map(matters, rule.all_effects))]
        paid = {price.paying.word for rule in acting for price in rule.prices if isinstance(price.paying.word, Counter)}
        read = paid.union(*(rule.reads for rule in acting))
        if read == found:
            return found
        found = read


def _fill_switches(tables: Any, components: Components, rules: Sequence[Meaning], tiles: Sequence[Meaning]) -> None:
    """Set the flags that let the kernels skip work that this game does not need. Setting one changes no game."""
    published = [tile.effects for tile in rulebook_of(published_components()).tiles.values()]
    every_rule = [*rules, *(tile for tile in tiles if tile.effects not in published)]
    changed, verbs = changed_terms(every_rule), {verb for rule in every_rule for verb in rule.verbs}
    spaces = [
        index for index in range(len(components.terrains)) if not tables["closed_terrains"] >> NEW_TERRAIN + index & 1
    ]
    tables["is_expanded"] = bool(every_rule or components.pieces)
    tables["changes_terms"] = bool(changed)
    tables["limits_moves"] = (
        bool(changed & _LIMITING_TERMS)
        or any(tables["terms"][codes.TERRAIN_COST + index] > 1 for index in spaces)
        or any(_depends_on_card(rule) for rule in every_rule)
    )
    tables["has_other_lions"] = any(
        name not in LIONS or p != Predator(rules=p.rules) for name, p in components.predators.items()
    ) or bool(verbs & {codes.RELEASE, codes.REMOVE} or changed & {codes.LION_SPEED, codes.LIONS_TO_CATCH})


def _fill_for_bots(tables: Any, rules: Sequence[Meaning], tiles: Sequence[Meaning]) -> None:
    def own(counters: Iterable[Counter | None]) -> int:
        return bits(counter.subject for counter in counters if counter and counter.code == OWN_COUNTER)

    mattering = _counters_that_matter([*rules, *tiles])
    tables["counters_matter"], tables["die_matters"] = own(mattering), COUNTERS["die"] in mattering
    tables["counters_in_amounts"] = own(effect.amount.counter for rule in [*rules, *tiles] for effect in rule.effects)
    awaited = {counter for rule in [*rules, *tiles] if not rule.written.ability for counter in rule.reads & mattering}
    tables["ledger_counters"], tables["ledger_terms"] = own(awaited), bits(ledger_terms(rules))
    tables["rules"]["writes_ledger"][: len(rules)] = [writes_ledger(rule, awaited) for rule in rules]
    tables["gives_tokens"] = any(codes.GAIN_TOKEN in rule.verbs for rule in rules)
    tables["needs_lookahead"], steered = needs_lookahead(rules), list(map(steered_counters, rules))
    tables["rules"]["steered"][: len(rules)] = steered
    aims = [index for index, each in enumerate(steered) if each & ~TIME]
    goals, endings = [i for i, each in enumerate(steered) if each], [i for i in aims if rules[i].verbs & ENDINGS]
    masks = np.array([bits(indexes) for indexes in (goals, aims, endings)], np.uint64)
    tables["goals"], tables["aims"], tables["endings"] = masks.view(np.int64)


def fill_expansion(tables: Any, values: dict[str, Any], components: Components) -> None:
    """The tables must have the journey's geometry."""
    book, journey = rulebook_of(components), components.journeys[values["journey"]]
    rules = book.in_play(values["journey"])
    _fill_terms(tables, values, components)
    predators = _fill_predators(tables, journey, components)
    _fill_pieces(tables, journey, components)
    _fill_stocks(tables, components)
    write_rules(tables, rules, components, predators)
    tables["event_count"] = len(book.tiles)
    for index, (name, tile) in enumerate(book.tiles.items()):
        tables["event_tiles"][index] = (component_id(name), effect_record(tile.effects[0], predators))
    _fill_switches(tables, components, rules, list(book.tiles.values()))
    _fill_for_bots(tables, rules, list(book.tiles.values()))
