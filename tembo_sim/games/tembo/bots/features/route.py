"""One best route from the front of the herd to the Destination, followed cell by cell to see what lies along it."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, inline_kernel, kernel
from tembo_sim.engine.jit.memory import record_dtype
from tembo_sim.engine.jit.simd import load, nonzero_lanes
from tembo_sim.games.tembo.bots.features.distances import DESTINATION_GOAL, FAR, STEP_COST, UNBUILT_COST
from tembo_sim.games.tembo.bots.features.records import Survey, Terrain
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT, ROW_STEP, bit_of, row_of
from tembo_sim.games.tembo.rules.herd import area_at
from tembo_sim.games.tembo.rules.language import RICH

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


@inline_kernel
def _rate_step(terrain: Terrain, cell: int, goal: int, index: int) -> int:
    """The best step has the least rating, whose low byte is its offset."""
    return terrain.to_goal[cell + _NEIGHBOURS[index], goal] << 12 | index << 8 | _NEIGHBOURS[index] + 128


@kernel
def _step_towards(terrain: Terrain, cell: int, goal: int) -> int:
    """Most of a route is that of the decision before, so the terrain keeps each step with its goal until it changes."""
    if terrain.step[cell] >> 8 != 1 + goal:
        straight = diagonal = FAR << 13  # apart, so that the CPU can work on both at once
        for index in range(4):
            straight = min(straight, _rate_step(terrain, cell, goal, index))
            diagonal = min(diagonal, _rate_step(terrain, cell, goal, 4 + index))
        terrain.step[cell] = 1 + goal << 8 | min(straight, diagonal) & 255
    return cell + (terrain.step[cell] & 255) - 128


@kernel
def _note_trees(tables: Tables, view: View, route: Record) -> None:
    areas, soon, food = route.passed & ~view.unbuilt, 0, 0
    while areas:
        area = lowest_bit(areas)
        areas &= areas - 1
        colours = nonzero_lanes(load(tables.faces[view.face[area]].trees, ()) & ~view.covered[area])
        soon |= colours * (route.passed_soon >> area & 1)
        for colour in range(COLOUR_COUNT):
            food += ((colours & view.standees_in_play) >> colour & 1) * view.terms[RICH + colour]
    route.colours_soon, route.food = soon, food


@kernel
def trace_route(tables: Tables, view: View, survey: Survey) -> None:
    route, terrain, cell = survey.route, survey.terrain, survey.front
    steps = stop = open_steps = rough = route.rough_soon = 0
    route.next = route.soon = route.later = cell
    route.areas[0] = area_at(tables, cell)
    passed = route.passed_soon = 1 << area_at(tables, cell)
    goal = survey.tour[0]
    while steps < _MOST_STEPS and terrain.to_goal[cell, goal] < FAR:
        if terrain.to_goal[cell, goal] == terrain.cost[cell]:
            if goal == DESTINATION_GOAL:
                break
            stop, goal = stop + 1, survey.tour[stop + 1]
            continue
        cell = _step_towards(terrain, cell, goal)
        steps += 1
        area = route.areas[steps] = area_at(tables, cell)
        passed |= 1 << area
        open_steps += passed & view.unbuilt == 0
        rough += STEP_COST < terrain.cost[cell] < UNBUILT_COST
        if steps <= _LATER:
            route.passed_soon, route.rough_soon, route.later = passed, rough, cell
            route.next = cell if steps <= _NEXT else route.next
            route.soon = cell if steps <= _SOON else route.soon
    route.steps, route.open_steps, route.rough, route.passed = steps, open_steps, rough, passed
    route.builds = bit_count(route.passed & view.unbuilt)
    route.builds_soon = bit_count(route.passed_soon & view.unbuilt)
    _note_trees(tables, view, route)
    start = route.soon if steps > _SOON + 1 else survey.front
    route.across, route.down = abs(bit_of(route.later) - bit_of(start)), abs(row_of(route.later) - row_of(start))
