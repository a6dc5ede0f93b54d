"""Refuse each component that makes no sense, or that the records have no room for."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from tembo_sim.engine.core.errors import SetupError, raise_together, suggest
from tembo_sim.games.tembo.rules import limits
from tembo_sim.games.tembo.setup.components import Board, Card, Components, Journey, Scenario
from tembo_sim.games.tembo.setup.expansion_checks import (
    NEW_SECTION_CHECKS,
    check_range,
    check_starts,
    check_totals,
    name_mistakes,
)
from tembo_sim.games.tembo.setup.language.lexicon import bonus_names, symbol_names
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of, title
from tembo_sim.games.tembo.setup.map_checks import SIDES_AND_CORNERS, check_journey, marked, reached_from

MAX_CARD_ID = 9999
MAX_NAME_LENGTH = 40
MAX_AMOUNT = 12
MAX_STARS = 5

TREES = {"G": "green", "R": "red", "N": "brown", "B": "blue"}
TERRAIN = "owx"
_CAPACITIES = {
    "cards": limits.MAX_SAVANNA_CARDS,
    "footprints": limits.MAX_SAVANNA_CARDS,
    "boards": limits.MAX_BOARDS,
    "journeys": 100,
    "events": limits.MAX_EVENTS,
    "house_rules": limits.MAX_RULES,
    "roles": limits.MAX_RULES,
    "terrains": limits.MAX_TERRAINS,
    "symbols": limits.MAX_SYMBOLS,
    "bonuses": limits.MAX_BONUSES,
    "special_cards": limits.MAX_NEW_CARD_KINDS,
    "predators": limits.MAX_PREDATORS,
    "pieces": limits.MAX_PIECES,
    "counters": limits.MAX_COUNTERS,
    "scenarios": 100,
}


def check_count(section: str, count: int) -> None:
    if count > _CAPACITIES[section]:
        things = section.replace("_", " ")
        raise SetupError(f"{count} {things} are too many: the most is {_CAPACITIES[section]}", (section,))


def check_components(components: Components) -> None:
    raise_together(component_mistakes(components))


def component_mistakes(components: Components) -> list[SetupError]:
    """Each has the keys (section, name, field), as far as they are known. For a component's rule, the field is
    followed by the rule's place and the rule's own field.
    """
    try:
        _check_counts(components)
    except SetupError as error:
        return [error]
    seen, mistakes = set(), []
    for section, name, component, check in _each_component(components):
        try:
            if (section, name) in seen:
                raise SetupError("two cards have this id", ("id",))
            seen.add((section, name))
            _check_name(name)
            check(component)
        except SetupError as error:
            mistakes.append(SetupError(f"{title(section, name)}: {error.problem}", (section, name, *error.keys)))
    return mistakes + (name_mistakes(components) or list(rulebook_of(components).mistakes))


def _check_counts(components: Components) -> None:
    for section in _CAPACITIES:
        check_count(section, len(getattr(components, section)))
    for section in ("boards", "journeys"):
        if not getattr(components, section):
            raise SetupError(f"there are no {section} left to play with", (section,))
    check_totals(components)


def _each_component(components: Components) -> Iterator[tuple[str, str | int, Any, Callable[[Any], None]]]:
    named: dict[str, Callable[[Any], None]] = {
        "footprints": _check_footprint,
        "boards": partial(_check_board, components),
        "journeys": partial(_check_journey, components),
        "events": lambda _: None,
        "scenarios": _check_scenario,
    }
    for section, check in named.items():
        for name, component in getattr(components, section).items():
            yield section, name, component, check
    for section, check_new in NEW_SECTION_CHECKS.items():
        for name, component in getattr(components, section).items():
            yield section, name, component, partial(check_new, components, name)
    for card in components.cards:
        yield "cards", card.id, card, partial(_check_card, components)


def _check_name(name: str | int) -> None:
    if not (str(name).isprintable() and 0 < len(str(name)) <= MAX_NAME_LENGTH):
        raise SetupError(f"a name must be 1 to {MAX_NAME_LENGTH} printable characters")


def _check_footprint(drawing: str) -> None:
    rows = drawing.split("/")
    if set(drawing) - set("#./") or "#" not in drawing:
        raise SetupError(f"'{drawing}' must be drawn with # for each elephant, a dot for a gap and / between rows")
    if len(set(map(len, rows))) > 1:
        raise SetupError(f"the rows of '{drawing}' differ in length. Write a dot for each gap.")
    if max(len(rows), len(rows[0])) > 3:
        raise SetupError(f"'{drawing}' is {len(rows[0])} x {len(rows)}, and the most is 3 x 3")
    if not all("#" in edge for edge in (rows[0], rows[-1], [row[0] for row in rows], [row[-1] for row in rows])):
        raise SetupError(f"'{drawing}' has an empty row or column at its edge")


def _face_rows(face: str, field: str, marks: str) -> list[str]:
    rows = face.split("/")
    if [len(row) for row in rows] != [3, 3, 3]:
        raise SetupError(f"the {field} '{face}' is not 3 x 3. Write three rows, as in '.o./xBB/wx.'.", (field,))
    if strange := set("".join(rows)) - {".", *marks}:
        raise SetupError(f"the {field} '{face}' has {min(strange)!r}. Use {', '.join(marks)} and a dot.", (field,))
    return rows


def _check_card(components: Components, card: Card) -> None:
    check_range(card, "id", 0, MAX_CARD_ID)
    marks = TERRAIN + "".join(TREES) + "".join(terrain.mark for terrain in components.terrains.values())
    if not marked(_face_rows(card.face, "face", marks), marks):
        raise SetupError("the face has no space", ("face",))
    for mark, colour in TREES.items():
        if (count := card.face.count(mark)) not in (0, 2):
            raise SetupError(f"a tree is two spaces, but '{card.face}' has {count} {colour} ({mark})", ("face",))
    if card.footprint not in components.footprints:
        hint = suggest(card.footprint, components.footprints)
        raise SetupError(f"there is no footprint '{card.footprint}'. {hint}", ("footprint",))
    for symbol in card.symbols:
        if symbol not in (known := symbol_names(components)):
            raise SetupError(f"there is no symbol '{symbol}'. {suggest(symbol, ['none', *known])}", ("symbol",))
        if card.symbols.count(symbol) > 1:
            raise SetupError(f"it has the symbol '{symbol}' twice, which would count only once", ("symbol",))


def _check_board(components: Components, board: Board) -> None:
    for bonus in board.bonuses:
        if bonus not in (known := bonus_names(components)):
            raise SetupError(f"there is no bonus '{bonus}'. {suggest(bonus, known)}", ("bonuses",))
    terrains = components.terrains.values()
    rows = _face_rows(board.landmark, "landmark", TERRAIN + "L" + "".join(terrain.mark for terrain in terrains))
    passable = TERRAIN + "L" + "".join(terrain.mark for terrain in terrains if terrain.cost != "impassable")
    purple = marked(rows, "L")
    if not purple:
        raise SetupError("the landmark has no purple space (L)", ("landmark",))
    # Its other two sides may lie on the edge of the map.
    inner_sides = {(x, y) for x in range(3) for y in range(3) if 2 in (x, y)}
    if not purple <= reached_from(inner_sides, marked(rows, passable), SIDES_AND_CORNERS):
        problem = "the landmark is out of reach: spaces must lead to each L from its right column or bottom row"
        raise SetupError(problem, ("landmark",))


def _check_journey(components: Components, journey: Journey) -> None:
    check_range(journey, "stars", 0, MAX_STARS)
    check_journey(journey)
    check_starts(components, journey)


def _check_scenario(scenario: Scenario) -> None:
    check_range(scenario, "energy", 0, MAX_AMOUNT)
    check_range(scenario, "elephants", 0, MAX_AMOUNT)
    if both := set(scenario.removed_trees) & set(scenario.lying_trees):
        raise SetupError(f"the {min(both)} standee cannot be both removed and lying", ("lying_trees",))
