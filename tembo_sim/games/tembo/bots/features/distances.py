"""Walking costs over the map as it is built, and the *way left*: the cheapest tour of the landmarks to the Destination.

All of it follows from the faces on the map, so it is worked out again only when one of them changes.
"""

from typing import Any

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, inline_kernel, kernel
from tembo_sim.engine.jit.memory import address_of, lined_dtype, record_at, record_dtype
from tembo_sim.engine.jit.simd import Vector, filled, least, lesser, load, nonzero_lanes, store
from tembo_sim.games.tembo.bots.features.records import Terrain
from tembo_sim.games.tembo.rules.grid import (
    AREAS,
    CELLS,
    COLOUR_COUNT,
    DESTINATION_AREA,
    DESTINATION_FACE,
    NEW_TERRAIN,
    NO_SPACE,
    ROUGH,
    ROW_STEP,
    ROWS,
    SAVANNA_AREAS,
    WATER,
    bit_of,
    row_of,
)
from tembo_sim.games.tembo.rules.language import LANDMARKS_NEEDED, ROUGH_COST, TERMS, TERRAIN_COST
from tembo_sim.games.tembo.rules.limits import MAX_BOARDS, MAX_TERRAINS
from tembo_sim.games.tembo.rules.placing import destination_is_open, space_price

STEP_COST = 4  # of an open space. Water costs one less, and rough terrain one more for each extra elephant.
UNBUILT_COST = 8
FAR = 2**15 - 1  # where sums of costs saturate
NO_WALK = 2**7 - 1  # the same, in a byte
DESTINATION_GOAL = MAX_BOARDS  # a *goal* is a slot's landmark, or this
GOAL_LANES = 16
WHOLE_AREA = 511
_MOST_PRICE = 40  # of a space that is impassable for now

# The last two are its cost, or FAR if the cell on that side is not walkable.
_WALKABLE = record_dtype(*((name, "i2") for name in ("cell", "cost", "from_left", "from_right")))

_FACES = record_dtype(("face", "i2", (SAVANNA_AREAS,)))  # the part of a state's faces that builds change

TERRAIN = lined_dtype(
    ("to_goal", "i2", (CELLS, GOAL_LANES)),  # counting the cell's own cost
    ("from_landmark", "i2", (MAX_BOARDS, GOAL_LANES)),
    ("ahead", "i2", (2**MAX_BOARDS, GOAL_LANES)),  # by landmarks left: the way left from each goal that could be next
    ("cost", "i2", (CELLS,)),
    ("space_costs", "i2", (32,)),  # by terrain; a whole cache line
    ("byte_cost", "i1", (CELLS,)),
    ("way", "i2", (CELLS,)),  # the way left from the cell, without its own cost
    *((name, "i8", (ROWS,)) for name in ("walkable", "spaces", "water", "purple", "prizes")),
    ("trees", record_dtype(("rows", "i8", (ROWS,))), (COLOUR_COUNT,)),
    ("cells", _WALKABLE, (9 * AREAS,)),  # the walkable ones, in reading order
    ("cell_count", "i8"),
    ("landmarks_left", "i8"),  # a bit for each slot
    ("spare", "i8"),  # landmarks that need not be visited
    # The position that all this was worked out for, to tell when it is out of date
    *((name, "i8") for name in ("tables", "prices")),
    ("face", "i2", (SAVANNA_AREAS,)),
)


@kernel
def spot_cell(tables: Tables, area: int, spot: int) -> int:
    line = spot * 11 >> 5  # spot // 3
    return tables.area_cell[area] + line * (ROW_STEP - 3) + spot


@kernel
def _space_cost(tables: Tables, view: View, terrain: int) -> int:
    if terrain >= NEW_TERRAIN:
        price = min(space_price(view, terrain, 1), _MOST_PRICE)
        return FAR if tables.closed_terrains >> terrain & 1 else STEP_COST + price - 1
    cost = STEP_COST - (terrain == WATER) + (terrain == ROUGH) * (view.terms[ROUGH_COST] - 1)
    return FAR if terrain == NO_SPACE else cost


@inline_kernel
def _pass(terrain: Terrain, step: int) -> bool:
    """Relax each cell, in reading order (`step` 1) or against it (-1), from the four before it. True if any fell."""
    field, count, last = terrain.to_goal, terrain.cell_count, filled(load(terrain.to_goal, 0), FAR)
    fall = filled(last, 0)
    for index in range(count):
        stop = terrain.cells[index if step > 0 else count - 1 - index]
        line, before = stop.cell - step * ROW_STEP, load(field, stop.cell)
        around = lesser(lesser(load(field, line - 1), load(field, line)), load(field, line + 1))
        # Its neighbour in the row is at hand, which is much quicker than reading back what was just stored.
        last = lesser(lesser(before, around + stop.cost), last + (stop.from_left if step > 0 else stop.from_right))
        store(field, stop.cell, last)
        fall = fall | before - last
    return nonzero_lanes(fall) != 0


@kernel
def _sweep(terrain: Terrain) -> None:
    """Spread the costs to each goal over the cells, down and up in turn until none falls."""
    _pass(terrain, 1)
    while _pass(terrain, -1) and _pass(terrain, 1):
        pass


@kernel
def _mark(rows: Any, corner: int, spots: int) -> None:
    for line in range(3):
        row = row_of(corner) + line
        rows[row] = rows[row] & ~(7 << bit_of(corner)) | (spots >> 3 * line & 7) << bit_of(corner)


@kernel
def _set_cost(terrain: Terrain, cell: int, cost: int) -> None:
    terrain.cost[cell], terrain.byte_cost[cell], terrain.way[cell] = cost, min(cost, NO_WALK), FAR
    store(terrain.to_goal, cell, FAR)


@kernel
def _start_afresh(tables: Tables, view: View, terrain: Terrain) -> None:
    for kind in range(NEW_TERRAIN + MAX_TERRAINS):
        terrain.space_costs[kind] = _space_cost(tables, view, kind)
    for index in range(terrain.cell_count if terrain.tables else CELLS):
        _set_cost(terrain, terrain.cells[index].cell if terrain.tables else index, FAR)
    for row in range(ROWS):
        terrain.walkable[row] = terrain.spaces[row] = terrain.water[row] = terrain.purple[row] = 0
        terrain.prizes[row] = 0
        for colour in range(COLOUR_COUNT):
            terrain.trees[colour].rows[row] = 0
    terrain.walkable[row_of(tables.start_cell)] = 1 << bit_of(tables.start_cell)
    _set_cost(terrain, tables.start_cell, STEP_COST)


@kernel
def _face_of(tables: Tables, view: View, area: int) -> Record:
    """An area's face. The Destination's cells count as walkable from the start, before they are spaces (M4)."""
    return tables.faces[DESTINATION_FACE + area - DESTINATION_AREA if area >= DESTINATION_AREA else view.face[area]]


@kernel
def _chart_area(tables: Tables, view: View, terrain: Terrain, area: int) -> None:
    corner, face, is_unbuilt = tables.area_cell[area], _face_of(tables, view, area), view.unbuilt >> area & 1
    _mark(terrain.walkable, corner, WHOLE_AREA if is_unbuilt else face.spaces)
    for spot in range(9):
        cost = UNBUILT_COST if is_unbuilt else terrain.space_costs[face.terrain[spot]]
        _set_cost(terrain, spot_cell(tables, area, spot), cost)
    trees = face.trees[0] | face.trees[1] | face.trees[2] | face.trees[3]
    _mark(terrain.prizes, corner, face.water | face.purple | trees)
    if area < DESTINATION_AREA:
        _mark(terrain.spaces, corner, face.spaces)
        _mark(terrain.water, corner, face.water)
        _mark(terrain.purple, corner, 0)
        for colour in range(COLOUR_COUNT):
            _mark(terrain.trees[colour].rows, corner, face.trees[colour])


@kernel
def _list_cells(terrain: Terrain) -> None:
    count = 0
    for row in range(ROWS):
        bits = walkable = terrain.walkable[row]
        while bits:
            stop, bit = terrain.cells[count], lowest_bit(bits)
            stop.cell, stop.cost = row * ROW_STEP + bit, terrain.cost[row * ROW_STEP + bit]
            stop.from_left = stop.cost if walkable >> bit - 1 & 1 else FAR
            stop.from_right = stop.cost if walkable >> bit + 1 & 1 else FAR
            store(terrain.to_goal, stop.cell, FAR)
            bits &= bits - 1
            count += 1
    terrain.cell_count = count


@kernel
def _seed_goal(tables: Tables, view: View, terrain: Terrain, area: int, goal: int) -> None:
    spots = _face_of(tables, view, area).purple
    while spots:
        cell = spot_cell(tables, area, lowest_bit(spots))
        terrain.to_goal[cell, goal] = terrain.cost[cell]
        spots &= spots - 1


@inline_kernel
def goal_costs(terrain: Terrain, cell: int) -> Vector:
    """The walking cost from a space to each goal, without the cost of the space itself."""
    return load(terrain.to_goal, cell) - terrain.cost[cell]


@kernel
def landmark_area(view: View, slot: int) -> int:
    return 4 * slot + view.board_turns[slot]


@kernel
def landmarks_due(terrain: Terrain, landmarks_left: int) -> int:
    return max(0, bit_count(landmarks_left) - terrain.spare)


@kernel
def _plan_tours(tables: Tables, view: View, terrain: Terrain) -> None:
    """The cheapest tour of each subset of the landmarks left, by Held and Karp's recurrence."""
    left = terrain.landmarks_left
    for slot in range(tables.slots):
        area, costs = landmark_area(view, slot), filled(load(terrain.ahead, 0), FAR)
        spots = tables.faces[view.face[area]].purple * (left >> slot & 1)
        while spots:
            costs = lesser(costs, goal_costs(terrain, spot_cell(tables, area, lowest_bit(spots))))
            spots &= spots - 1
        store(terrain.from_landmark, slot, costs)
    store(terrain.ahead, 0, FAR)
    terrain.ahead[0, DESTINATION_GOAL] = 0
    subset = left & -left
    while subset:
        store(terrain.ahead, subset, FAR)
        slots = subset if landmarks_due(terrain, subset) else 0
        terrain.ahead[subset, DESTINATION_GOAL] = FAR if slots else 0
        while slots:
            slot = lowest_bit(slots)
            slots &= slots - 1
            onward = load(terrain.from_landmark, slot) + load(terrain.ahead, subset ^ 1 << slot)
            terrain.ahead[subset, slot] = least(onward)
        subset = subset - left & left


@kernel
def _chart_walks(tables: Tables, view: View, terrain: Terrain) -> None:
    _list_cells(terrain)
    for slot in range(tables.slots):
        if terrain.landmarks_left >> slot & 1:
            _seed_goal(tables, view, terrain, landmark_area(view, slot), slot)
    for half in range(2):
        _seed_goal(tables, view, terrain, DESTINATION_AREA + half, DESTINATION_GOAL)
    _sweep(terrain)
    _plan_tours(tables, view, terrain)


@kernel
def _chart_way(tables: Tables, view: View, terrain: Terrain) -> None:
    left = terrain.landmarks_left
    for slot in range(tables.slots):
        area = landmark_area(view, slot)
        _mark(terrain.purple, tables.area_cell[area], _face_of(tables, view, area).purple * (left >> slot & 1))
    for area in range(DESTINATION_AREA, DESTINATION_AREA + 2):  # M4
        _mark(terrain.spaces, tables.area_cell[area], _face_of(tables, view, area).spaces * (left == 0))
        _mark(terrain.purple, tables.area_cell[area], _face_of(tables, view, area).purple * (left == 0))
    ahead = load(terrain.ahead, left)
    for index in range(terrain.cell_count):
        stop = terrain.cells[index]
        terrain.way[stop.cell] = least(load(terrain.to_goal, stop.cell) - stop.cost + ahead)


@kernel
def _prices(tables: Tables, view: View) -> int:
    prices = view.terms[ROUGH_COST] + 0
    if tables.limits_moves:
        for term in range(TERRAIN_COST, TERMS):
            prices = prices << 8 | view.terms[term]
    return prices


@kernel
def chart_terrain(tables: Tables, view: View, terrain: Terrain) -> None:
    """Bring `terrain` up to date. It must be all zeros, or the result of an earlier call."""
    faces, left = load(record_at(_FACES, address_of(view.face)).face, ()), (1 << tables.slots) - 1 & ~view.visited
    changed = nonzero_lanes(load(terrain.face, ()) - faces)
    left, spare = 0 if destination_is_open(view) else left, max(0, tables.slots - view.terms[LANDMARKS_NEEDED])
    if terrain.tables != address_of(tables) or terrain.prices != _prices(tables, view) or terrain.spare != spare:
        _start_afresh(tables, view, terrain)
        terrain.tables, terrain.prices, terrain.spare = address_of(tables), _prices(tables, view), spare
        changed = (1 << 4 * tables.slots) - 1 | 3 << DESTINATION_AREA
    if changed == 0 and left == terrain.landmarks_left:
        return
    walks_hold = changed == 0 and left & ~terrain.landmarks_left == 0  # a visit only takes a goal away
    terrain.landmarks_left = left
    store(terrain.face, (), faces)
    while changed:
        _chart_area(tables, view, terrain, lowest_bit(changed))
        changed &= changed - 1
    if not walks_hold:
        _chart_walks(tables, view, terrain)
    _chart_way(tables, view, terrain)


@inline_kernel
def next_goal(terrain: Terrain, costs: Vector, landmarks_left: int) -> int:
    """The first goal of the best tour, from a place with these costs to each."""
    ways = costs + load(terrain.ahead, landmarks_left)
    allowed = landmarks_left if landmarks_due(terrain, landmarks_left) else 1 << DESTINATION_GOAL
    return lowest_bit(~nonzero_lanes(ways - least(ways)) & allowed)
