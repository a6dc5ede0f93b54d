"""How one set of Tembo's components differs from another, in words and pictures."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.engine.contract.editing import Change, field_changes
from tembo_sim.games.tembo.drawing import sheets
from tembo_sim.games.tembo.setup.components import Card, Components
from tembo_sim.games.tembo.setup.language.descriptions import DESCRIPTIONS
from tembo_sim.games.tembo.setup.language.lexicon import LIONS, PUBLISHED_SYMBOLS
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.rulebook import noun, rulebook_of, title
from tembo_sim.games.tembo.setup.language.sentences import effect_words, sentence
from tembo_sim.games.tembo.setup.settings import TemboSettings

_COSTS = {"matriarch": "matriarch_cost", "double": "double_cost"}
# What a card, a journey or a board now has, by the field that changed.
_FIELDS = {
    "deck": "a place in deck {new} instead of {old}",
    "face": "different spaces",
    "footprint": "a different footprint",
    "symbol": "the symbol {new} instead of {old}",
    "stars": "a star rating of {new} instead of {old}",
    "lioness": "the lioness starting in {new} instead of {old}",
    "lion": "the lion starting in {new} instead of {old}",
    "map": "a different map",
    "landmark": "different landmark spaces",
    "bonuses": "the bonuses {new} instead of {old}",
    "starts": "{new} instead of {old}",
}


def changes(before: Components, after: Components) -> list[Change]:
    return [
        *_card_changes(before, after),
        *_drawn_changes("journey", before.journeys, after.journeys, sheets.journey, (before, after)),
        *_drawn_changes("board", before.boards, after.boards, sheets.board, (before, after)),
        *_event_changes(before, after),
        *_expansion_changes(before, after),
        *_rule_changes(before, after),
        *field_changes("scenario", *(each.model_dump(mode="json")["scenarios"] for each in (before, after))),
    ]


def _drawn_changes(
    kind: str,
    before: Mapping[str, Any],
    after: Mapping[str, Any],
    draw: Callable[[str, Any, Components], Picture],
    sets: tuple[Components, Components],
) -> Iterator[Change]:
    added = [name for name in after if name not in before]
    removed = [name for name in before if name not in after]
    alike: dict[str, list[str]] = {}
    for name in after:
        if name in before and (differences := _differences(before[name], after[name])):
            alike.setdefault(differences, []).append(name)

    def named(names: Sequence[str]) -> str:
        return f"{kind} {names[0]}" if len(names) == 1 else f"{len(names)} {kind}s: {', '.join(names)}"

    if added:
        yield Change(f"Adds {named(added)}.", [draw(name, after[name], sets[1]) for name in added])
    for name in (name for name in added if getattr(after[name], "starts", ())):
        yield Change(f"Journey {name} has {_starts(after[name].starts)}.")
    if removed:
        yield Change(f"Removes {named(removed)}.", [draw(name, before[name], sets[0]) for name in removed])
    for differences, changed in alike.items():
        sides = (before, sets[0], "was"), (after, sets[1], "now")
        both = [(draw(name, side[name], within), when) for name in changed for side, within, when in sides]
        pictures = [replace(one, title=f"{one.title} {when}") for one, when in both]
        yield Change(f"Changes {named(changed)}. {'Each' if changed[1:] else 'It'} has {differences}.", pictures)


def _starts(starts: Sequence[tuple[str, Any]]) -> str:
    each = [f"no {name}" if at is None else f"the {name} starting in area {at[0]},{at[1]}" for name, at in starts]
    return ", ".join(each) or "the usual starting areas"


def _differences(before: Any, after: Any) -> str:
    def words(field: str, value: Any) -> str:
        if field == "starts":
            return _starts(value)
        if field in ("lioness", "lion"):
            return "no area" if value is None else f"area {value[0]},{value[1]}"
        return "'" + "', '".join(value) + "'" if field == "bonuses" else f"'{value}'" if field == "symbol" else value

    return ", and ".join(
        _FIELDS[field].format(old=words(field, getattr(before, field)), new=words(field, new))
        for field, new in after
        if field != "rules" and new != getattr(before, field)
    )


def _card_changes(before: Components, after: Components) -> Iterator[Change]:
    def cards(components: Components) -> dict[str, Card]:
        """A footprint counts by its shape, whatever its name."""
        return {
            str(card.id): card.model_copy(update={"footprint": components.footprints[card.footprint]})
            for card in components.cards
        }

    return _drawn_changes(
        "card",
        cards(before),
        cards(after),
        lambda _, card, within: sheets.card(card, card.footprint, within),
        (before, after),
    )


def _event_changes(before: Components, after: Components) -> Iterator[Change]:
    sides = [rulebook_of(side).tiles for side in (before, after)]
    for name in sides[0] | sides[1]:
        old, new = (name in tiles and effect_words(tiles[name].effects[0]) for tiles in sides)
        if not (old and new):
            has_only_rules = (after if new else before).events[name].effect == "nothing"
            yield Change(
                f"{'Adds' if new else 'Removes'} the Event tile {name}{f': {new or old}' * (not has_only_rules)}."
            )
        elif old != new:
            yield Change(f"Changes the Event tile {name}: {new}. Before, {old}.")


def _expansion_changes(before: Components, after: Components) -> Iterator[Change]:
    for section, describe in DESCRIPTIONS.items():
        sides = [getattr(side, section) for side in (before, after)]
        built_in = {"predators": LIONS, "symbols": PUBLISHED_SYMBOLS}.get(section, ())
        for name in sides[0] | sides[1]:
            usual = describe(name, type((sides[0] | sides[1])[name])()) if name in built_in else None
            old, new = (describe(name, side[name]) if name in side else usual for side in sides)
            if old is None or new is None:
                words = f": {new or old}" if new or old else ""
                yield Change(f"{'Adds' if old is None else 'Removes'} the {noun(section)} {name}{words}.")
            elif old != new:
                yield Change(f"Changes the {noun(section)} {name}: {new}." + f" Before: {old}." * (old != usual))


def _rule_words(rule: Meaning) -> str:
    """Which rule it is, and its sentence."""
    words, written = sentence(rule), rule.written
    if written.effect == "cost" and written.when in _COSTS:
        usual = TemboSettings.model_fields[_COSTS[written.when]].default
        words = words.replace(" energy", f" energy ({usual} in the published game)")
    kind = "house rule" if rule.section == "house_rules" else "rule"
    carrier = "" if rule.section == "house_rules" else f" of {title(rule.section, rule.carrier)}"
    which = f"a {kind}" if written.name is None else f"the {kind} '{written.name}'"
    return f"{which}{carrier}: {words[0].lower()}{words[1:]}"


def _rule_changes(before: Components, after: Components) -> Iterator[Change]:
    old, new = ([*map(_rule_words, rulebook_of(side).rules)] for side in (before, after))
    yield from (Change(f"Adds {rule}") for rule in (Counter(new) - Counter(old)).elements())
    yield from (Change(f"Removes {rule}") for rule in (Counter(old) - Counter(new)).elements())
    if Counter(old) == Counter(new) and old != new:
        yield Change(f"Puts the rules in this order: {'; '.join(rule.split(': ', 1)[1][:-1] for rule in new)}.")
