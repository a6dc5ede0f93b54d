"""How one set of Tembo's components differs from another, in words and pictures."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.engine.contract.editing import Change, field_changes
from tembo_sim.games.tembo.drawing import sheets
from tembo_sim.games.tembo.setup.components import Card, Components, Event, HouseRule

_COLOURS = ("green", "red", "brown", "blue")
_TRIGGERS = {
    "setup": "at the start",
    "build": "when a card is built",
    "landmark": "when a landmark is visited",
    "matriarch": "at a Matriarch action",
    "double": "at a double",
    "chase": "after a chase that takes an elephant",
    "card": "when card {card} is played",
}
_EFFECTS = {
    **{f"lay_{colour}": f"the {colour} standee lies down" for colour in _COLOURS},
    "raise_trees": "every standee stands up",
    "tire": "each player tires {n} elephant{s}",
    "rest": "each player rests {n} elephant{s}",
    "lose_token": "the team loses {n} token{s}",
    "gain_token": "the team gains {n} token{s}",
    "lose_elephant": "each player gives up {n} elephant{s}",
    "wake_lioness": "the lioness is activated",
    "wake_lion": "the lion is activated",
    "calm_lions": "both lions lie down",
    "gain_energy": "the team gains {n} energy",
    "lose_energy": "the team loses {n} energy",
    **{f"rich_{colour}": f"a {colour} tree gives {{n}} energy from then on" for colour in _COLOURS},
    "water": "water gives {n} elephant{s} from then on",
    "rough": "a rough space takes {n} elephant{s} from then on",
    "no_paw": "the paw symbol does nothing from then on",
    "no_rotate": "the rotate symbol does nothing from then on",
    "cost": "the cost is {n} energy",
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
    changed = [name for name in after if name in before and before[name] != after[name]]

    def named(names: Sequence[str]) -> str:
        return f"{noun} {names[0]}" if len(names) == 1 else f"{len(names)} {noun}s: {', '.join(names)}"

    if added:
        yield Change(f"Adds {named(added)}.", [draw(name, after[name]) for name in added])
    if removed:
        yield Change(f"Removes {named(removed)}.", [draw(name, before[name]) for name in removed])
    if changed:
        both = [(draw(name, side[name]), when) for name in changed for side, when in ((before, "was"), (after, "now"))]
        yield Change(f"Changes {named(changed)}.", [replace(one, title=f"{one.title} {when}") for one, when in both])


def _card_changes(before: Components, after: Components) -> Iterator[Change]:
    def cards(components: Components) -> dict[str, tuple[Card, str]]:
        """A footprint counts by its shape, whatever its name."""
        return {
            str(card.id): (card.model_copy(update={"footprint": ""}), components.footprints[card.footprint])
            for card in components.cards
        }

    return _drawn_changes("card", cards(before), cards(after), lambda _, shaped: sheets.card(*shaped))


def _effect(source: Event | HouseRule) -> str:
    return _EFFECTS[source.effect].format(n=source.amount, s="" if source.amount == 1 else "s")


def _house_rule(rule: HouseRule) -> str:
    limit = {None: "", 1: ", once a game"}.get(rule.uses, f", up to {rule.uses} times a game")
    return f"{_TRIGGERS[rule.when].format(card=rule.card)}, {_effect(rule)}{limit}"


def _house_rule_changes(before: Sequence[HouseRule], after: Sequence[HouseRule]) -> Iterator[Change]:
    old, new = Counter(before), Counter(after)
    yield from (Change(f"Adds a house rule: {_house_rule(rule)}.") for rule in (new - old).elements())
    yield from (Change(f"Removes a house rule: {_house_rule(rule)}.") for rule in (old - new).elements())
    if old == new and before != after:
        yield Change(f"Puts the house rules in this order: {'; '.join(map(_house_rule, after))}.")


def _event_changes(before: Mapping[str, Event], after: Mapping[str, Event]) -> Iterator[Change]:
    for name in {**before, **after}:
        # A tile's lasting effect ends when the tile is covered.
        old, new = (name in side and _effect(side[name]).removesuffix(" from then on") for side in (before, after))
        if not (old and new):
            yield Change(f"{'Adds' if new else 'Removes'} the Event tile {name}: {new or old}.")
        elif old != new:
            yield Change(f"Changes the Event tile {name}: {new}. Before, {old}.")
