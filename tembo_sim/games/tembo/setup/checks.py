"""Refuse a set-up that cannot be played, before it reaches a kernel."""

from collections import Counter
from typing import Any

from tembo_sim.engine.core.errors import SetupError, raise_together, suggest
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.setup.component_checks import check_components
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.map_checks import is_on_savanna, slot_count
from tembo_sim.games.tembo.setup.memoising import once_per_components

_PUBLISHED_STARTING_CARDS = 12


@once_per_components
def _check_components(components: Components) -> None:
    try:
        check_components(components)
    except SetupError as error:
        raise_together(SetupError(mistake.problem) for mistake in error.mistakes)


def check_setup(setup: Setup) -> None:
    """Raises SetupError. Its key, if it has one, is the setting that the components cannot serve."""
    components, numbers = setup.components, setup.settings.resolved()
    _check_components(components)
    _check_map(components, numbers)
    _check_cards(components, numbers)
    _check_expansion(components, numbers)
    if numbers["events"]:
        check_event_stack(components, numbers)


def _check_map(components: Components, numbers: dict[str, Any]) -> None:
    """S1"""
    journey = numbers["journey"]
    if journey not in components.journeys:
        raise SetupError(f"there is no journey '{journey}'. {suggest(journey, components.journeys)}", ("journey",))
    slots = slot_count(components.journeys[journey])
    if slots > len(components.boards):
        problem = f"journey {journey} needs {slots} different boards, and there are only {len(components.boards)}"
        raise SetupError(problem, ("journey",))
    if numbers["layout"] is not None:
        _check_layout(numbers["layout"], components, slots)


def _check_expansion(components: Components, numbers: dict[str, Any]) -> None:
    name, book = numbers["journey"], rulebook_of(components)
    journey = components.journeys[name]
    for section in ("predators", "pieces"):
        for piece, component in getattr(components, section).items():
            start = dict(journey.starts).get(piece, component.start)
            if isinstance(start, tuple) and not is_on_savanna(journey, start):
                problem = f"the {piece} at {list(start)} is off the boards of journey {name}"
                raise SetupError(f"{problem}. Give it an area under that journey's `starts`.", ("journey",))
    for rule in [*book.in_play(name), *book.tiles.values()]:
        if rule.reads_hands and not numbers["table_talk"] and numbers["players"] > 1:  # R9
            raise SetupError(f"the rule '{rule.name}' shows what a hand holds, so it needs table_talk", ("table_talk",))


def _check_layout(layout: list[Any], components: Components, slots: int) -> None:
    keys = ("layout",)
    if len(layout) != slots:
        raise SetupError(f"layout has {len(layout)} boards, but the journey has {slots} slots", keys)
    names = [name for name, _ in layout]
    for name, quarter_turns in layout:
        if name not in components.boards:
            raise SetupError(f"layout: there is no board '{name}'. {suggest(name, components.boards)}", keys)
        if names.count(name) > 1:
            raise SetupError(f"layout: board {name} is in two slots", keys)
        if not 0 <= quarter_turns <= 3:
            raise SetupError(f"layout: board {name} must have 0 to 3 quarter turns, not {quarter_turns}", keys)


def _check_cards(components: Components, numbers: dict[str, Any]) -> None:
    """S5"""
    have, players = Counter(card.deck for card in components.cards), numbers["players"]
    needed = players * min(numbers["hand_size"], _PUBLISHED_STARTING_CARDS // players)
    if have["starting"] < needed:
        problem = f"too few cards to deal: players = {players} needs {needed} starting cards, not {have['starting']}"
        hint = "" if have["starting"] else ". A list or file under `cards` replaces them all; `add` keeps the others."
        raise SetupError(problem + hint, ("players",))
    if have["support"] < numbers["support_cards"]:
        problem = f"too few cards to deal: {numbers['support_cards']} support cards, of only {have['support']}"
        raise SetupError(problem, ("support" if numbers["support"] == numbers["support_cards"] else "support_cards",))


def check_event_stack(components: Components, numbers: dict[str, Any]) -> None:
    """V1: two tiles to start with, and one for each Matriarch action that the deck allows."""
    needed = 2 + sum(numbers[f"matriarch_cards_{deck}"] for deck in (1, 2, 3))
    if len(components.events) < needed:
        problem = f"too few Event tiles: a game may reveal {needed}, and there are only {len(components.events)}"
        raise SetupError(problem, ("events",))
