"""Refuse each of an expansion's new components (R8) that makes no sense."""

import re
from collections.abc import Callable
from typing import Any

from tembo_sim.engine.core.errors import SetupError, suggest
from tembo_sim.games.tembo.rules import limits
from tembo_sim.games.tembo.rules.grid import TERRAIN_LETTERS
from tembo_sim.games.tembo.setup.components import (
    Carrier,
    Components,
    Counter,
    Journey,
    Predator,
    Role,
    SpecialCard,
    Terrain,
)
from tembo_sim.games.tembo.setup.language.lexicon import LIONS, lexicon_of, predator_names, tokens
from tembo_sim.games.tembo.setup.language.rulebook import title
from tembo_sim.games.tembo.setup.map_checks import is_on_savanna

NEW_MARKS = "".join(mark for mark in "abcdefghijklmnopqrstuvwxyz~^*" if mark not in TERRAIN_LETTERS.lower())
MAX_TERRAIN_COST = MAX_SPEED = 4
_NAME = re.compile(r"[^\W\d_](?:[\w ]|(?<=[^\W\d])-(?=[^\W\d]))*")
_GRAMMAR = ("and", "or", "then", "not", "no", "none", "is", "to", "from")
_COLOUR = re.compile(r"#[0-9a-fA-F]{3}(?:[0-9a-fA-F]{3})?")


def check_range(component: Any, field: str, least: int, most: int) -> None:
    value = getattr(component, field)
    if isinstance(value, int) and not least <= value <= most:
        raise SetupError(f"{field} must be {least} to {most}, not {value}", (field,))


def check_totals(components: Components) -> None:
    if len(predator_names(components)) > limits.MAX_PREDATORS:
        raise SetupError(f"the most is {limits.MAX_PREDATORS} predators, with the two lions", ("predators",))
    count = sum(len(card.decks) * card.copies for card in components.special_cards.values())
    if count > limits.MAX_NEW_CARDS:
        raise SetupError(f"{count} special cards are too many: the most is {limits.MAX_NEW_CARDS}", ("special_cards",))


def check_starts(components: Components, journey: Journey) -> None:
    known = [*predator_names(components)[len(LIONS) :], *components.pieces]
    for name, area in journey.starts:
        if name not in known:
            raise SetupError(f"there is no new predator or piece '{name}'. {suggest(name, known)}", ("starts",))
        if area is not None and not is_on_savanna(journey, area):
            raise SetupError(f"the {name} at {list(area)} is off the map's boards", ("starts",))


def _check_role(components: Components, name: str, role: Role) -> None:
    if not set(role.seats) <= set(range(limits.MAX_PLAYERS)):
        raise SetupError(f"seats are counted from 0 to {limits.MAX_PLAYERS - 1}", ("seats",))


def _check_terrain(components: Components, name: str, terrain: Terrain) -> None:
    others = [other.mark for other_name, other in components.terrains.items() if other_name != name]
    if len(terrain.mark) != 1 or terrain.mark not in NEW_MARKS or terrain.mark in others:
        free = " ".join(mark for mark in NEW_MARKS if mark not in others)
        raise SetupError(f"the mark '{terrain.mark}' is taken, or is no mark. Choose from: {free}", ("mark",))
    check_range(terrain, "cost", 1, MAX_TERRAIN_COST)
    if terrain.colour is not None and not _COLOUR.fullmatch(terrain.colour):
        raise SetupError(f"write the colour as in '#3a7bd5', not '{terrain.colour}'", ("colour",))


def _check_special_card(components: Components, name: str, card: SpecialCard) -> None:
    check_range(card, "copies", 0, limits.MAX_NEW_CARDS)
    if not card.decks:
        raise SetupError("name the decks that it goes into: I, II or III", ("decks",))


def _check_predator(components: Components, name: str, predator: Predator) -> None:
    check_range(predator, "speed", 0, MAX_SPEED)
    check_range(predator, "takes", 0, limits.MAX_COUNT)
    if name in LIONS and predator.start is not None:
        raise SetupError(f"each journey says where its {name} starts", ("start",))


def _check_piece(components: Components, name: str, piece: Carrier) -> None:
    if tokens(name) in map(tokens, predator_names(components)):
        raise SetupError("a predator has this name")


def _check_counter(components: Components, name: str, counter: Counter) -> None:
    check_range(counter, "most", 1, limits.MAX_COUNT)
    check_range(counter, "start", 0, counter.most)


NEW_SECTION_CHECKS: dict[str, Callable[[Components, str, Any], None]] = {
    "roles": _check_role,
    "terrains": _check_terrain,
    "symbols": lambda *_: None,
    "bonuses": lambda *_: None,
    "special_cards": _check_special_card,
    "predators": _check_predator,
    "pieces": _check_piece,
    "counters": _check_counter,
}


def name_mistakes(components: Components) -> list[SetupError]:
    """The names that a rule could not use. Rules can be read only if there are none."""
    named = [(section, name) for section in NEW_SECTION_CHECKS for name in getattr(components, section)]
    problem = "a name begins with a letter, has only letters, digits and spaces, and is no word such as 'and' or 'not'"
    mistakes = [
        SetupError(f"{title(section, name)}: {problem}", (section, name))
        for section, name in named
        if not _NAME.fullmatch(name) or tokens(name)[0] in _GRAMMAR
    ]
    try:
        lexicon_of(components)
    except SetupError as error:
        word = str(error.keys[0]) if error.keys else ""
        culprits = [keys for keys in named if "".join(tokens(keys[1])) in "".join(tokens(word))]
        mistakes.append(SetupError(error.problem, max(culprits, key=lambda keys: len(keys[1]), default=())))
    return mistakes
