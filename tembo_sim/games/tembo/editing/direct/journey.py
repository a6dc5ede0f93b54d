"""A journey's boards, end boards and predators as things to drag."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from typing import Any

from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.drawing import maps
from tembo_sim.games.tembo.drawing.pieces import AREA
from tembo_sim.games.tembo.editing.starter import written_fields
from tembo_sim.games.tembo.map_making.plan import End, Plan, end_beside, moved, neighbours
from tembo_sim.games.tembo.rules.limits import MAX_BOARDS
from tembo_sim.games.tembo.setup.components import Components, Journey
from tembo_sim.games.tembo.setup.language.lexicon import LIONS
from tembo_sim.games.tembo.setup.map_checks import SIDES, Point

_SNAPS_WITHIN = 1.6  # areas, from where an end board is dropped to the side of a board


def form(components: Components, name: str) -> dict[str, Any]:
    journey = components.journeys[name]
    things = [
        {"name": title, "box": [side // AREA for side in box], "drawing": drawing}
        | {"can_go": title == "lion" or title.startswith("board "), "can_turn": title == "Start"}
        for title, box, drawing in maps.movable_things(journey, components)
    ]
    return {"unit": AREA, "things": things, "can_add": ["board", *["lion"] * (journey.lion is None)]}


def _middle(end: End) -> tuple[float, float]:
    return (end[0][0] + end[1][0]) / 2, (end[0][1] + end[1][1]) / 2


def _end_dropped(plan: Plan, title: str, step: Point) -> Plan:
    """M3: it turns to lie along the nearest side of a board."""
    field, savanna = title.lower(), set(plan.savanna)
    x, y = _middle(getattr(plan, field))
    sides = [end for pair in product(plan.boards, SIDES) if savanna.isdisjoint(end := end_beside(*pair))]
    distance, nearest = min((math.dist(_middle(end), (x + step[0], y + step[1])), end) for end in sides)
    if distance > _SNAPS_WITHIN:
        raise SetupError(f"the {title} must lie along a free side of a board")
    if title == "Destination":
        return replace(plan, destination=nearest)
    return replace(plan, start=nearest if plan.starts_clockwise else nearest[::-1])


def _with_new_board(plan: Plan, journey: Journey, in_the_box: int) -> Plan:
    """Beside the last board that has room."""
    if len(plan.boards) >= in_the_box:
        more = ", or add a new board to the components in the experiment's file" * (in_the_box < MAX_BOARDS)
        raise SetupError(f"all {in_the_box} boards are on this map already. Drag or remove one of them{more}")
    places = (moved(board, step) for board in reversed(plan.boards) for _, step in neighbours(board))
    plans = (replace(plan, boards=(*plan.boards, place)) for place in places)
    if found := next((each for each in plans if each.journey(journey)), None):
        return found
    raise SetupError("this map has no room for another board")


def _dropped(components: Components, journey: Journey, title: str, step: Point) -> Journey:
    if title.startswith("board "):
        return Plan.of(journey).with_board_moved(int(title.split()[1]) - 1, step).drawn(journey)
    if title in ("Start", "Destination"):
        return _end_dropped(Plan.of(journey), title, step).drawn(journey)
    area = moved(maps.start_places(journey, components)[title], step)
    starts = tuple((dict(journey.starts) | {title: area}).items())
    journey = journey.model_copy(update={title: area} if title in LIONS else {"starts": starts})
    return Plan.of(journey).drawn(journey)


def _changed(components: Components, journey: Journey, gesture: Mapping[str, Any]) -> Journey:
    plan = Plan.of(journey)
    match gesture:
        case {"kind": "move", "thing": str(title), "by": [int(across), int(down)]}:
            return _dropped(components, journey, title, (across, down))
        case {"kind": "turn"}:
            return replace(plan, start=plan.start[::-1]).drawn(journey)
        case {"kind": "add" | "remove" as kind, "thing": "lion"}:
            return journey.model_copy(update={"lion": journey.lioness if kind == "add" else None})
        case {"kind": "add"}:
            return _with_new_board(plan, journey, len(components.boards)).drawn(journey)
        case {"kind": "remove", "thing": str(title)}:
            if not title.startswith("board "):
                raise SetupError("only a board or the lion can be removed here")
            return plan.without_board(int(title.split()[1]) - 1).drawn(journey)
    raise SetupError("a map cannot be changed in that way")


def _differences(before: Journey | None, after: Journey) -> dict[str, Any]:
    old, new = {} if before is None else written_fields(before), written_fields(after)
    return {field: new.get(field) for field in new | old if new.get(field) != old.get(field)}


def section(components: Components, name: str, gesture: Mapping[str, Any]) -> dict[str, Any]:
    before = components.journeys[name]
    return {"journeys": {name: _differences(before, _changed(components, before, gesture))}}


def copied(components: Components, name: str, new_name: str, definition: str | None) -> dict[str, Any]:
    """With a `definition`, the copy has that map instead."""
    if not new_name or spelling.match(new_name, components.journeys):
        raise SetupError("give the copy a name that no journey has yet")
    journey = components.journeys[name] if definition is None else Journey.model_validate_json(definition)
    return {"journeys": {"add": [{"name": new_name} | _differences(None, journey)]}}


def between(before: Components, after: Components) -> dict[str, Any]:
    changed = {name: _differences(before.journeys.get(name), new) for name, new in after.journeys.items()}
    return {name: fields for name, fields in changed.items() if fields}
