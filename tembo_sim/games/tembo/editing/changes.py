"""How one set of Tembo's components differs from another, in words and pictures."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.engine.contract.editing import Change, field_changes
from tembo_sim.games.tembo.drawing import sheets
from tembo_sim.games.tembo.setup.components import Card, Components, Event, Rule
from tembo_sim.games.tembo.setup.settings import TemboSettings

_TRIGGERS = {
    "setup": "at the start",
    "build": "when a card is built",
    "landmark": "when a landmark is visited",
    "matriarch": "at a Matriarch action",
    "double": "at a double",
    "chase": "after a chase that takes an elephant",
    "card": "when card {card} is played",
}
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
}


def changes(before: Components, after: Components) -> list[Change]:
    return [
        *_card_changes(before, after),
        *_drawn_changes("journey", before.journeys, after.journeys, sheets.journey),
        *_drawn_changes("board", before.boards, after.boards, sheets.board),
        *_house_rule_changes(before.house_rules, after.house_rules),
        *_event_changes(before.events, after.events),
        *field_changes("scenario", *(each.model_dump(mode="json")["scenarios"] for each in (before, after))),
    ]


def _drawn_changes(
    noun: str, before: Mapping[str, Any], after: Mapping[str, Any], draw: Callable[[str, Any], Picture]
) -> Iterator[Change]:
    added = [name for name in after if name not in before]
    removed = [name for name in before if name not in after]
    alike: dict[str, list[str]] = {}
    for name in after:
        if name in before and before[name] != after[name]:
            alike.setdefault(_differences(before[name], after[name]), []).append(name)

    def named(names: Sequence[str]) -> str:
        return f"{noun} {names[0]}" if len(names) == 1 else f"{len(names)} {noun}s: {', '.join(names)}"

    if added:
        yield Change(f"Adds {named(added)}.", [draw(name, after[name]) for name in added])
    if removed:
        yield Change(f"Removes {named(removed)}.", [draw(name, before[name]) for name in removed])
    for differences, changed in alike.items():
        both = [(draw(name, side[name]), when) for name in changed for side, when in ((before, "was"), (after, "now"))]
        pictures = [replace(one, title=f"{one.title} {when}") for one, when in both]
        yield Change(f"Changes {named(changed)}. {'Each' if changed[1:] else 'It'} has {differences}.", pictures)


def _differences(before: Any, after: Any) -> str:
    def words(field: str, value: Any) -> str:
        if field in ("lioness", "lion"):
            return "no area" if value is None else f"area {value[0]},{value[1]}"
        return "'" + "', '".join(value) + "'" if field == "bonuses" else f"'{value}'" if field == "symbol" else value

    return ", and ".join(
        _FIELDS[field].format(old=words(field, getattr(before, field)), new=words(field, new))
        for field, new in after
        if new != getattr(before, field)
    )


def _card_changes(before: Components, after: Components) -> Iterator[Change]:
    def cards(components: Components) -> dict[str, Card]:
        """A footprint counts by its shape, whatever its name."""
        return {
            str(card.id): card.model_copy(update={"footprint": components.footprints[card.footprint]})
            for card in components.cards
        }

    return _drawn_changes("card", cards(before), cards(after), lambda _, card: sheets.card(card, card.footprint))


def _house_rule(rule: Rule) -> str:
    limit = {None: "", 1: ", once a game"}.get(rule.uses, f", up to {rule.uses} times a game")
    effect = rule.effect
    if rule.effect == "cost" and rule.when in _COSTS:
        effect += f" ({TemboSettings.model_fields[_COSTS[rule.when]].default} in the published game)"
    return f"{_TRIGGERS[str(rule.when)].format(card=rule.card)}, {effect}{limit}"


def _house_rule_changes(before: Sequence[Rule], after: Sequence[Rule]) -> Iterator[Change]:
    old, new = Counter(before), Counter(after)
    yield from (Change(f"Adds a house rule: {_house_rule(rule)}.") for rule in (new - old).elements())
    yield from (Change(f"Removes a house rule: {_house_rule(rule)}.") for rule in (old - new).elements())
    if old == new and before != after:
        yield Change(f"Puts the house rules in this order: {'; '.join(map(_house_rule, after))}.")


def _event_changes(before: Mapping[str, Event], after: Mapping[str, Event]) -> Iterator[Change]:
    for name in {**before, **after}:
        old, new = (name in side and side[name].effect for side in (before, after))
        if not (old and new):
            yield Change(f"{'Adds' if new else 'Removes'} the Event tile {name}: {new or old}.")
        elif old != new:
            yield Change(f"Changes the Event tile {name}: {new}. Before, {old}.")
