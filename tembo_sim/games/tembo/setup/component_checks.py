"""Refuse each component that makes no sense, or that the records have no room for."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from tembo_sim.engine.core.errors import SetupError, suggest
from tembo_sim.games.tembo.rules import limits
from tembo_sim.games.tembo.setup.components import Board, Card, Components, Event, HouseRule, Journey, Scenario
from tembo_sim.games.tembo.setup.map_checks import SIDES_AND_CORNERS, check_journey, marked, reached_from

MAX_CARD_ID = 9999
MAX_NAME_LENGTH = 40
MAX_AMOUNT = 12
MAX_USES = 99
MAX_STARS = 5

TREES = {"G": "green", "R": "red", "N": "brown", "B": "blue"}
TERRAIN = "owx"
WITHOUT_AMOUNT = ("lay_", "raise_", "wake_", "calm_", "no_")  # how the names of such effects begin
_AMOUNT_RANGES = {"water": (0, 8), "rough": (1, 4)}  # those of the settings that they stand in for
_CAPACITIES = {
    "cards": limits.MAX_SAVANNA_CARDS,
    "footprints": limits.MAX_SAVANNA_CARDS,
    "boards": limits.MAX_BOARDS,
    "journeys": 100,
    "events": limits.MAX_EVENTS,
    "house_rules": limits.MAX_HOUSE_RULES,
    "scenarios": 100,
}


def title(section: str, name: str | int) -> str:
    """How a message names a component. House rules have only their place in the list."""
    return f"house rule {int(name) + 1}" if section == "house_rules" else f"{section[:-1]} {name}"


def check_count(section: str, count: int) -> None:
    if count > _CAPACITIES[section]:
        things = section.replace("_", " ")
        raise SetupError(f"{count} {things} are too many: the most is {_CAPACITIES[section]}", (section,))


def check_components(components: Components) -> None:
    """Raises SetupError with the keys (section, name, field), as far as they are known."""
    for section in _CAPACITIES:
        check_count(section, len(getattr(components, section)))
    for section in ("boards", "journeys"):
        if not getattr(components, section):
            raise SetupError(f"there are no {section} left to play with", (section,))
    seen = set()
    for section, name, component, check in _each_component(components):
        try:
            if (section, name) in seen:
                raise SetupError("two cards have this id", ("id",))
            seen.add((section, name))
            _check_name(name)
            check(component)
        except SetupError as error:
            raise SetupError(f"{title(section, name)}: {error.problem}", (section, name, *error.keys)) from None


def _each_component(components: Components) -> Iterator[tuple[str, str | int, Any, Callable[[Any], None]]]:
    named: dict[str, Callable[[Any], None]] = {
        "footprints": _check_footprint,
        "boards": _check_board,
        "journeys": _check_journey,
        "events": _check_effect,
        "scenarios": _check_scenario,
    }
    for section, check in named.items():
        for name, component in getattr(components, section).items():
            yield section, name, component, check
    for card in components.cards:
        yield "cards", card.id, card, partial(_check_card, components)
    for index, rule in enumerate(components.house_rules):
        yield "house_rules", index, rule, partial(_check_house_rule, components)


def _check_name(name: str | int) -> None:
    if not (str(name).isprintable() and 0 < len(str(name)) <= MAX_NAME_LENGTH):
        raise SetupError(f"a name must be 1 to {MAX_NAME_LENGTH} printable characters")


def _check_range(component: Any, field: str, least: int, most: int) -> None:
    value = getattr(component, field)
    if value is not None and not least <= value <= most:
        raise SetupError(f"{field} must be {least} to {most}, not {value}", (field,))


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
    _check_range(card, "id", 0, MAX_CARD_ID)
    marks = TERRAIN + "".join(TREES)
    if not marked(_face_rows(card.face, "face", marks), marks):
        raise SetupError("the face has no space", ("face",))
    for mark, colour in TREES.items():
        if (count := card.face.count(mark)) not in (0, 2):
            raise SetupError(f"a tree is two spaces, but '{card.face}' has {count} {colour} ({mark})", ("face",))
    if card.footprint not in components.footprints:
        hint = suggest(card.footprint, components.footprints)
        raise SetupError(f"there is no footprint '{card.footprint}'. {hint}", ("footprint",))


def _check_board(board: Board) -> None:
    rows = _face_rows(board.landmark, "landmark", TERRAIN + "L")
    purple = marked(rows, "L")
    if not purple:
        raise SetupError("the landmark has no purple space (L)", ("landmark",))
    # Its other two sides may lie on the edge of the map.
    inner_sides = {(x, y) for x in range(3) for y in range(3) if 2 in (x, y)}
    if not purple <= reached_from(inner_sides, marked(rows, TERRAIN + "L"), SIDES_AND_CORNERS):
        problem = "the landmark is out of reach: spaces must lead to each L from its right column or bottom row"
        raise SetupError(problem, ("landmark",))


def _check_journey(journey: Journey) -> None:
    _check_range(journey, "stars", 0, MAX_STARS)
    check_journey(journey)


def _check_effect(source: Event | HouseRule) -> None:
    if source.effect.startswith(WITHOUT_AMOUNT) and source.amount != 1:
        raise SetupError(f"{source.effect} takes no amount", ("amount",))
    _check_range(source, "amount", *_AMOUNT_RANGES.get(source.effect, (0, MAX_AMOUNT)))


def _check_house_rule(components: Components, rule: HouseRule) -> None:
    _check_effect(rule)
    _check_range(rule, "uses", 1, MAX_USES)
    if rule.effect == "cost" and rule.when not in ("matriarch", "double"):
        raise SetupError("the effect `cost` goes only with `when: matriarch` or `when: double`", ("effect",))
    if rule.when == "chase" and rule.effect.startswith("wake_"):
        raise SetupError("a chase cannot wake a lion, since one chase could lead to another", ("effect",))
    if (rule.when == "card") != (rule.card is not None):
        raise SetupError("`when: card` and `card: <its id>` go together", ("when",))
    if rule.card is not None and all(card.id != rule.card for card in components.cards):
        raise SetupError(f"there is no card {rule.card}", ("card",))


def _check_scenario(scenario: Scenario) -> None:
    _check_range(scenario, "energy", 0, MAX_AMOUNT)
    _check_range(scenario, "elephants", 0, MAX_AMOUNT)
    if both := set(scenario.removed_trees) & set(scenario.lying_trees):
        raise SetupError(f"the {min(both)} standee cannot be both removed and lying", ("lying_trees",))
