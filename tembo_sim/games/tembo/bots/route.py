"""One best route from the front of the herd to the Destination, followed cell by cell to see what lies along it."""

from tembo_sim.engine.bits import bit_count
from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.pointers import record_dtype
from tembo_sim.games.tembo.bots.terrain import DESTINATION_GOAL, FAR, STEP_COST, UNBUILT_COST
from tembo_sim.games.tembo.grid import ROW_STEP, bit_of, row_of
from tembo_sim.games.tembo.rules.herd import area_at
from tembo_sim.games.tembo.rules.legal import turns_freely

_MOST_STEPS = 120
_SOON, _LATER = 4, 10  # steps: the stretch on which a card that is kept now is likely to be played
_NEIGHBOURS = (-ROW_STEP, 1, ROW_STEP, -1, 1 - ROW_STEP, 1 + ROW_STEP, ROW_STEP - 1, -ROW_STEP - 1)  # straight first

ROUTE = record_dtype(
    *((name, "i8") for name in ("steps", "builds", "builds_soon", "open_steps", "rough_soon")),
    *((name, "i8") for name in ("soon", "later", "across", "down")),  # two cells, and the distance between them
)


@kernel
def _step_towards(terrain: Record, cell: int, goal: int) -> int:
    best = FAR << 12
    for index in range(8):
        best = min(best, terrain.to_goal[cell + _NEIGHBOURS[index], goal] << 3 | index)
    return cell + _NEIGHBOURS[best & 7]


@kernel
def trace_route(tables: Record, view: Record, survey: Record) -> None:
    route, terrain, cell = survey.route, survey.terrain, survey.front
    steps = stop = unbuilt = unbuilt_soon = open_steps = rough = 0
    route.soon = route.later = cell
    while steps < _MOST_STEPS and terrain.to_goal[cell, survey.tour[stop]] < FAR:
        if terrain.to_goal[cell, survey.tour[stop]] == terrain.cost[cell]:
            if survey.tour[stop] == DESTINATION_GOAL:
                break
            stop += 1
            continue
        cell = _step_towards(terrain, cell, survey.tour[stop])
        steps += 1
        unbuilt |= view.unbuilt & 1 << area_at(tables, cell)
        open_steps += unbuilt == 0
        if steps <= _LATER:
            unbuilt_soon, route.later = unbuilt, cell
            route.soon = cell if steps <= _SOON else route.soon
            rough += STEP_COST < terrain.cost[cell] < UNBUILT_COST
    route.steps, route.open_steps, route.rough_soon = steps, open_steps, rough
    route.builds, route.builds_soon = bit_count(unbuilt), bit_count(unbuilt_soon)
    start = route.soon if steps > _SOON + 1 else survey.front
    route.across, route.down = abs(bit_of(route.later) - bit_of(start)), abs(row_of(route.later) - row_of(start))


@kernel
def stride(tables: Record, view: Record, route: Record, seat: int, card: int) -> int:
    """How far a card's footprint would carry the herd along that stretch, in quarters of a step."""
    shape = tables.cards[card].shape[tables.facing[seat]]
    height, width = shape.height + 0, tables.cards[card].shape[tables.facing[seat] + 1 & 3].height + 0
    if turns_freely(tables, view, card):
        return 4 * max(height, width)
    return 4 * (width * route.across + height * route.down) // max(1, route.across + route.down)
