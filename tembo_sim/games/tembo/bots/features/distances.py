"""Walking costs over the map as it is built, and the *way left*: the cheapest tour of the landmarks to the Destination.

All of it follows from the faces on the map, so it is brought up to date only when one of them changes.
"""

from typing import Any

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count, highest_bit, lowest_bit
from tembo_sim.engine.jit.compiling import Record, inline_kernel, kernel
from tembo_sim.engine.jit.memory import address_of, lined_dtype, record_at, record_dtype
from tembo_sim.engine.jit.simd import Vector, filled, least, lesser, load, nonzero_lanes, store, where_set
from tembo_sim.games.tembo.bots.features.records import Terrain
from tembo_sim.games.tembo.rules.grid import (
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
_EVERY_GOAL = (1 << GOAL_LANES) - 1
_MOST_PRICE = 40  # of a space that is impassable for now
# The cells round an area, from its top left cell.
_RING = tuple(y * ROW_STEP + x for y in range(-1, 4) for x in range(-1, 4) if not (0 <= x < 3 and 0 <= y < 3))

_FACES = record_dtype(("face", "i2", (SAVANNA_AREAS,)))  # the part of a state's faces that builds change

TERRAIN = lined_dtype(
    ("to_goal", "i2", (CELLS, GOAL_LANES)),  # counting the cell's own cost
    ("from_landmark", "i2", (MAX_BOARDS, GOAL_LANES)),
    ("ahead", "i2", (2**MAX_BOARDS, GOAL_LANES)),  # by landmarks left: the way left from each goal that could be next
    ("cost", "i2", (CELLS,)),
    ("space_costs", "i2", (32,)),  # by terrain; a whole cache line
    ("byte_cost", "i1", (CELLS,)),
    ("kind", "i1", (CELLS,)),  # of terrain, on a space
    ("way", "i2", (CELLS,)),  # the way left from the cell, without its own cost
    ("step", "i2", (CELLS,)),  # the last step that a route took from the cell, or 0: see route.py
    *((name, "i8", (ROWS,)) for name in ("walkable", "spaces", "water", "purple", "prizes")),
    ("trees", record_dtype(("rows", "i8", (ROWS,))), (COLOUR_COUNT,)),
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
def _relax_row(terrain: Terrain, row: int, step: int) -> bool:
    """Relax each cell, in reading order (`step` 1) or against it (-1), from the four before it. True if any fell."""
    field, left, right = terrain.to_goal, lowest_bit(terrain.walkable[row]), highest_bit(terrain.walkable[row])
    cell, back = row * ROW_STEP + (left if step > 0 else right), step * ROW_STEP
    behind, abreast = load(field, cell - back - step), load(field, cell - back)
    last, fall = filled(behind, FAR), filled(behind, 0)
    for _ in range(left, right + 1, 3):
        for _ in range(3):  # unrolled; a cell past the end is not walkable, and stays FAR
            before, ahead = load(field, cell), load(field, cell - back + step)
            last = lesser(before, lesser(lesser(lesser(behind, abreast), ahead), last) + terrain.cost[cell])
            store(field, cell, last)
            fall, behind, abreast, cell = fall | before - last, abreast, ahead, cell + step
    return nonzero_lanes(fall) != 0


@inline_kernel
def _pass(terrain: Terrain, rows: int, step: int) -> int:
    """Relax a set of rows downwards (`step` 1) or upwards (-1), and go on while costs fall. Returns where they fell."""
    row, fallen = lowest_bit(rows) if step > 0 else highest_bit(rows), 0
    while rows:
        fell = _relax_row(terrain, row, step)
        rows, fallen, row = rows & ~(1 << row) | fell << row + step, fallen | fell << row, row + step
    return fallen


@kernel
def _sweep(terrain: Terrain, rows: int) -> None:
    """Spread the costs to each goal from a set of rows, down and up in turn until none falls."""
    upwards = rows
    while rows:
        fallen = _pass(terrain, rows, 1)
        fallen = _pass(terrain, upwards | fallen | fallen >> 1, -1)
        rows, upwards = fallen | fallen << 1, 0


@kernel
def _broken_goals(terrain: Terrain, corner: int) -> int:
    """The goals to which a cell round an area still has the cost of a walk that no longer exists."""
    field, broken = terrain.to_goal, 0
    for index in range(16):
        cell = corner + _RING[index]
        own = load(field, cell)
        nearest = lesser(load(field, cell - 1), load(field, cell + 1))
        for across in range(-1, 2):
            above, below = load(field, cell + across - ROW_STEP), load(field, cell + across + ROW_STEP)
            nearest = lesser(nearest, lesser(above, below))
        elsewhere = nonzero_lanes(own - terrain.cost[cell])  # the goals that are not this cell itself
        broken |= nonzero_lanes(nearest + terrain.cost[cell] - own) & elsewhere
    return broken


@kernel
def _forget(terrain: Terrain, goals: int) -> int:
    """Clear the costs to a set of goals. Returns the rows that the map has."""
    rows = 0
    for row in range(ROWS):
        bits = terrain.walkable[row]
        rows |= (bits != 0) << row
        while bits:
            cell = row * ROW_STEP + lowest_bit(bits)
            store(terrain.to_goal, cell, where_set(~goals, load(terrain.to_goal, cell), FAR))
            bits &= bits - 1
    return rows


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
    for row in range(ROWS):
        bits = terrain.walkable[row] if terrain.tables else -1
        while bits:
            _set_cost(terrain, row * ROW_STEP + lowest_bit(bits), FAR)
            bits ^= 1 << lowest_bit(bits)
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
        terrain.kind[spot_cell(tables, area, spot)] = face.terrain[spot]
    trees = face.trees[0] | face.trees[1] | face.trees[2] | face.trees[3]
    _mark(terrain.prizes, corner, face.water | face.purple | trees)
    if area < DESTINATION_AREA:
        _mark(terrain.spaces, corner, face.spaces)
        _mark(terrain.water, corner, face.water)
        _mark(terrain.purple, corner, 0)
        for colour in range(COLOUR_COUNT):
            _mark(terrain.trees[colour].rows, corner, face.trees[colour])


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
        slots, ways = subset if landmarks_due(terrain, subset) else 0, filled(load(terrain.ahead, 0), FAR)
        ways = where_set(~(1 << DESTINATION_GOAL), ways, FAR if slots else 0)
        while slots:
            slot = lowest_bit(slots)
            slots &= slots - 1
            onward = load(terrain.from_landmark, slot) + load(terrain.ahead, subset ^ 1 << slot)
            ways = where_set(~(1 << slot), ways, least(onward))
        store(terrain.ahead, subset, ways)
        subset = subset - left & left


@kernel
def _chart_walks(tables: Tables, view: View, terrain: Terrain, goals: int) -> None:
    """Work out the costs to a set of goals afresh."""
    rows = _forget(terrain, goals)
    for slot in range(tables.slots):
        if terrain.landmarks_left >> slot & 1:
            _seed_goal(tables, view, terrain, landmark_area(view, slot), slot)
    for half in range(2):
        _seed_goal(tables, view, terrain, DESTINATION_AREA + half, DESTINATION_GOAL)
    _sweep(terrain, rows)


@kernel
def _mend_walks(tables: Tables, view: View, terrain: Terrain, changed: int) -> int:
    """Mend the costs after these areas have changed. Returns the goals whose costs must be worked out afresh.

    One build seldom makes a walk longer, so the old costs need only fall. A cost is then right if it follows from a
    neighbour's, and only the cells round the area can have lost the neighbour that theirs followed from.
    """
    area = lowest_bit(changed)
    if bit_count(changed) != 1 or area == landmark_area(view, area >> 2):
        return _EVERY_GOAL
    corner = tables.area_cell[area]
    _sweep(terrain, 0b11111 << row_of(corner) - 1)
    return _broken_goals(terrain, corner)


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
    for row in range(ROWS):
        bits = terrain.walkable[row]
        while bits:
            cell = row * ROW_STEP + lowest_bit(bits)
            terrain.way[cell], terrain.step[cell] = least(goal_costs(terrain, cell) + ahead), 0
            bits &= bits - 1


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
    visited, goals, areas = terrain.landmarks_left & ~left, left & ~terrain.landmarks_left, changed
    terrain.landmarks_left = left
    store(terrain.face, (), faces)
    while areas:
        _chart_area(tables, view, terrain, lowest_bit(areas))
        areas &= areas - 1
    if visited:  # so that no time goes on mending their costs
        _forget(terrain, visited)
    if changed:
        goals |= _mend_walks(tables, view, terrain, changed)
    if goals:
        _chart_walks(tables, view, terrain, goals)
    if changed or goals:
        _plan_tours(tables, view, terrain)
    _chart_way(tables, view, terrain)


@inline_kernel
def next_goal(terrain: Terrain, costs: Vector, landmarks_left: int) -> int:
    """The first goal of the best tour, from a place with these costs to each."""
    ways = costs + load(terrain.ahead, landmarks_left)
    allowed = landmarks_left if landmarks_due(terrain, landmarks_left) else 1 << DESTINATION_GOAL
    return lowest_bit(~nonzero_lanes(ways - least(ways)) & allowed)
