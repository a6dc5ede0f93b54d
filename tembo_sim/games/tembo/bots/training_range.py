"""What a set of weights was trained on, and where a set-up goes beyond it."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.rules.conditions import OWN_COUNTER
from tembo_sim.games.tembo.rules.language import AT_SETUP, COST, PEEK, WAKE
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.map_checks import slot_count
from tembo_sim.games.tembo.setup.memoising import once_per_components

WAKING_RULES = "rules that wake a predator"
_FIRING_RULES = "house rules that fire during play"
_NEW_COMPONENTS = {"new terrain": "terrains", "other predators": "predators", "pieces": "pieces"}
_ADVICE = "so it may play below its usual level. `tembo-sim train` can refit it."


@once_per_components
def _card_measures(components: Components) -> dict[str, list[int]]:
    cards, rules = components.cards, rulebook_of(components).rules
    return {
        "Savanna cards": [len(cards)],
        "spaces on a card": [9 - card.face.count(".") for card in cards],
        "trees on a card": [sum(card.face.count(colour) for colour in "GRNB") // 2 for card in cards],
        "water spaces on a card": [card.face.count("w") for card in cards],
        "spaces in a footprint": [components.footprints[card.footprint].count("#") for card in cards],
        "purple spaces on a landmark": [board.landmark.count("L") for board in components.boards.values()],
        # The networks' inputs show rules that change a cost or the set-up. Of others they show only what has happened.
        _FIRING_RULES: [sum(COST not in rule.verbs and rule.trigger_codes != {AT_SETUP} for rule in rules)],
        WAKING_RULES: [sum(WAKE in rule.verbs for rule in rules)],
        **{name: [len(getattr(components, section))] for name, section in _NEW_COMPONENTS.items()},
    }


def _measures(setup: Setup) -> Iterator[tuple[str, int]]:
    """The numbers and switches of a set-up that are compared with those met in training."""
    components, values = setup.components, setup.settings.resolved()
    yield from ((name, int(value)) for name, value in values.items() if isinstance(value, int) and name != "elephants")
    yield f"elephants with players = {values['players']}", values["elephants"]
    if "journey" in values:
        yield "boards on the map", slot_count(components.journeys[values["journey"]])
    for name, counts in _card_measures(components).items():
        yield from ((name, min(counts)), (name, max(counts)))


def experience(setups: Iterable[Setup], earlier: dict[str, Any] | None = None) -> dict[str, Any]:
    """The least and the most of each measure, over these set-ups and any `earlier` experience."""
    ranges = dict((earlier or {}).get("ranges", {}))
    for setup in setups:
        for name, value in _measures(setup):
            low, high = ranges.get(name, (value, value))
            ranges[name] = [min(low, value), max(high, value)]
    return {"ranges": ranges}


def unfamiliar(setup: Setup, training: dict[str, Any], subject: str = "The bot") -> list[str]:
    ranges, cautions = dict.fromkeys(_NEW_COMPONENTS, (0, 0)) | training["ranges"], []  # older files lack those
    for name, value in _measures(setup):
        low, high = ranges.get(name, (value, value))
        if not low <= value <= high:
            cautions.append(f"{subject} was not trained with {_beyond(setup, name, value, low, high)}, {_ADVICE}")
    return list(dict.fromkeys(cautions))


def knows_numbers(setup: Setup, training: dict[str, Any]) -> bool:
    """Whether the settings, the map and the cards are within the training's range, whatever an expansion adds."""
    unlimited = dict.fromkeys((_FIRING_RULES, WAKING_RULES, *_NEW_COMPONENTS), (0, math.inf))
    return not unfamiliar(setup, {"ranges": training["ranges"] | unlimited})


def unseen(setup: Setup) -> list[str]:
    """What the networks have no input for, however they are trained."""
    rules = rulebook_of(setup.components).rules
    earned = {effect.word for rule in rules if not rule.written.ability for effect in rule.effects}
    # What an ability's counters do to the automatic rules is measured: see search/lookahead/aftermath.py.
    sizes = [(effect.amount.counter, rule.written.ability) for rule in rules for effect in rule.effects]
    counters = {counter.code for counter, ability in sizes if counter and (ability or counter in earned)}
    things = ["cards shown by `peek`"] * any(PEEK in rule.verbs for rule in rules)
    things += ["counters of your own that set the size of an effect"] * (OWN_COUNTER in counters)
    return [f"The bot heeds {thing} only in its short rollouts, so it will understate their worth." for thing in things]


def _beyond(setup: Setup, name: str, value: int, low: int, high: int) -> str:
    """Say how a value lies outside the range. Only the range's end is named, so that a sweep gets one caution."""
    if isinstance(getattr(setup.settings, name, None), bool):
        return f"{name} {'on' if value else 'off'}"
    if hasattr(setup.settings, name):
        return f"{name} above {high}" if value > high else f"{name} below {low}"
    things = re.sub(r"with players = (\d)", r"each in a \1-player game", name)
    return f"fewer than {low} {things}" if value < low else f"more than {high} {things}" if high else things
