"""One best route from the front of the herd to the Destination, followed cell by cell to see what lies along it."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.games.tembo.bots.features.distances import DESTINATION_GOAL, FAR, STEP_COST, UNBUILT_COST
from tembo_sim.games.tembo.bots.features.records import Survey, Terrain
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT, ROW_STEP, bit_of, row_of
from tembo_sim.games.tembo.rules.herd import area_at
from tembo_sim.games.tembo.rules.language import RICH
from tembo_sim.games.tembo.rules.legal import turns_freely

_MOST_STEPS = 120
_NEXT = 2  # steps to the middle of the square in which walks from the herd are measured
_SOON, _LATER = 4, 10  # steps: the stretch on which a card that is kept now is likely to be played
_NEIGHBOURS = (-ROW_STEP, 1, ROW_STEP, -1, 1 - ROW_STEP, 1 + ROW_STEP, ROW_STEP - 1, -ROW_STEP - 1)  # straight first

ROUTE = record_dtype(
    *((name, "i8") for name in ("steps", "builds", "builds_soon", "open_steps", "rough_soon")),
    *((name, "i8") for name in ("next", "soon", "later")),  # cells
    *((name, "i8") for name in ("across", "down")),  # the offset from `soon` to `later`
    *((name, "i8") for name in ("passed", "passed_soon", "rough")),  # two sets of areas, and rough steps
    *((name, "i8") for name in ("colours_soon", "food")),  # of the trees on the cards passed
    ("areas", "i1", (_MOST_STEPS + 8,)),  # by step, from the front
)


@kernel
def _step_towards(terrain: Terrain, cell: int, goal: int) -> int:
    best = FAR << 12
    for index in range(8):
        best = min(best, terrain.to_goal[cell + _NEIGHBOURS[index], goal] << 3 | index)
    return cell + _NEIGHBOURS[best & 7]


@kernel
def _note_trees(tables: Tables, view: View, route: Record) -> None:
    areas, route.colours_soon, route.food = route.passed & ~view.unbuilt, 0, 0
    while areas:
        area = lowest_bit(areas)
        areas &= areas - 1
        for colour in range(COLOUR_COUNT):
            has_tree = tables.faces[view.face[area]].trees[colour] & ~view.covered[area] != 0
            route.colours_soon |= (has_tree & route.passed_soon >> area) << colour
            route.food += (has_tree & view.standees_in_play >> colour) * view.terms[RICH + colour]


@kernel
def trace_route(tables: Tables, view: View, survey: Survey) -> None:
    route, terrain, cell = survey.route, survey.terrain, survey.front
    steps = stop = open_steps = rough = route.rough_soon = 0
    route.next = route.soon = route.later = cell
    route.areas[0] = area_at(tables, cell)
    route.passed = route.passed_soon = 1 << area_at(tables, cell)
    while steps < _MOST_STEPS and terrain.to_goal[cell, survey.tour[stop]] < FAR:
        if terrain.to_goal[cell, survey.tour[stop]] == terrain.cost[cell]:
            if survey.tour[stop] == DESTINATION_GOAL:
                break
            stop += 1
            continue
        cell = _step_towards(terrain, cell, survey.tour[stop])
        steps += 1
        route.areas[steps] = area_at(tables, cell)
        route.passed |= 1 << area_at(tables, cell)
        open_steps += route.passed & view.unbuilt == 0
        rough += STEP_COST < terrain.cost[cell] < UNBUILT_COST
        if steps <= _LATER:
            route.passed_soon, route.rough_soon, route.later = route.passed, rough, cell
            route.next = cell if steps <= _NEXT else route.next
            route.soon = cell if steps <= _SOON else route.soon
    route.steps, route.open_steps, route.rough = steps, open_steps, rough
    route.builds = bit_count(route.passed & view.unbuilt)
    route.builds_soon = bit_count(route.passed_soon & view.unbuilt)
    _note_trees(tables, view, route)
    start = route.soon if steps > _SOON + 1 else survey.front
    route.across, route.down = abs(bit_of(route.later) - bit_of(start)), abs(row_of(route.later) - row_of(start))


@kernel
def stride(tables: Tables, view: View, route: Record, seat: int, card: int) -> int:
    """How far a card's footprint would carry the herd from `soon` towards `later`, in quarters of a step."""
    shape = tables.cards[card].shape[tables.facing[seat]]
    height, width = shape.height + 0, tables.cards[card].shape[tables.facing[seat] + 1 & 3].height + 0
    if turns_freely(tables, view, card):
        return 4 * max(height, width)
    return 4 * (width * route.across + height * route.down) // max(1, route.across + route.down)
