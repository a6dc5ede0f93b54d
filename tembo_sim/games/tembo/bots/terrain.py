"""Walking costs over the map as it is built, and the *way left*: the cheapest tour of the landmarks to the Destination.

All of it follows from the faces on the map, so it is worked out again only when one of them changes.
"""

from typing import Any

from tembo_sim.engine.bits import lowest_bit
from tembo_sim.engine.compiling import Record, inline_kernel, kernel
from tembo_sim.engine.pointers import address_of, record_dtype
from tembo_sim.engine.vectors import Vector, filled, least, lesser, load, nonzero_lanes, store
from tembo_sim.games.tembo.grid import (
    AREAS,
    CELLS,
    COLOUR_COUNT,
    DESTINATION_AREA,
    DESTINATION_FACE,
    NO_SPACE,
    ROUGH,
    ROW_STEP,
    ROWS,
    SAVANNA_AREAS,
    WATER,
    bit_of,
    row_of,
)
from tembo_sim.games.tembo.limits import MAX_BOARDS
from tembo_sim.games.tembo.state import ROUGH_COST

STEP_COST = 4  # of an open space. Water costs one less, and rough terrain one more for each extra elephant.
UNBUILT_COST = 8
FAR = 2**15 - 1  # where sums of costs saturate
DESTINATION_GOAL = MAX_BOARDS  # a *goal* is a slot's landmark, or this
GOAL_LANES = 16
WHOLE_AREA = 511
MOST_CELLS = 9 * AREAS

TERRAIN = record_dtype(
    ("to_goal", "i2", (CELLS, GOAL_LANES)),  # counting the cell's own cost
    ("from_landmark", "i2", (MAX_BOARDS, GOAL_LANES)),
    ("ahead", "i2", (2**MAX_BOARDS, GOAL_LANES)),  # by landmarks left: the way left from each goal that could be next
    ("cost", "i2", (CELLS,)),
    ("way", "i2", (CELLS,)),  # left to one who stands on the cell
    *((name, "i8", (ROWS,)) for name in ("walkable", "spaces", "water", "purple")),
    ("trees", record_dtype(("rows", "i8", (ROWS,))), (COLOUR_COUNT,)),
    ("cells", "i2", (MOST_CELLS,)),  # the walkable ones, in reading order
    ("cell_count", "i8"),
    ("landmarks_left", "i8"),  # a bit for each slot
    # What it was worked out for
    *((name, "i8") for name in ("tables", "visited", "rough_cost")),
    ("face", "i2", (AREAS,)),
)


@kernel
def spot_cell(tables: Record, area: int, spot: int) -> int:
    line = spot * 11 >> 5  # spot // 3
    return tables.area_cell[area] + line * (ROW_STEP - 3) + spot


@kernel
def space_cost(view: Record, terrain: int) -> int:
    cost = STEP_COST - (terrain == WATER) + (terrain == ROUGH) * (view.terms[ROUGH_COST] - 1)
    return FAR if terrain == NO_SPACE else cost


@inline_kernel
def _pass(field: Any, cost: Any, cells: Any, count: int, step: int) -> bool:
    """Relax each cell, in reading order (`step` 1) or against it (-1), from the four before it. True if any fell."""
    last_cell, last = 0, filled(load(field, 0), FAR)
    fall = filled(last, 0)
    for index in range(count):
        cell = cells[index if step > 0 else count - 1 - index]
        line, before = cell - step * ROW_STEP, load(field, cell)
        around = lesser(lesser(load(field, line - 1), load(field, line)), load(field, line + 1))
        # Its neighbour in the row is at hand, which is much quicker than reading back what was just stored.
        beside = last + (cost[cell] if cell == last_cell + step else FAR)
        last_cell, last = cell, lesser(lesser(before, around + cost[cell]), beside)
        store(field, cell, last)
        fall = fall | before - last
    return nonzero_lanes(fall) != 0


@kernel
def sweep(field: Any, cost: Any, cells: Any, count: int, most_passes: int) -> None:
    """Spread the costs in `field` over `cells`, which are in reading order, down and up in turn until none falls."""
    for number in range(most_passes):
        fell = _pass(field, cost, cells, count, -1) if number & 1 else _pass(field, cost, cells, count, 1)
        if number > 0 and not fell:
            return


@kernel
def _mark(rows: Any, corner: int, spots: int) -> None:
    for line in range(3):
        rows[row_of(corner) + line] |= (spots >> 3 * line & 7) << bit_of(corner)


@kernel
def _forget(terrain: Record) -> None:
    if terrain.tables == 0:
        for cell in range(CELLS):
            store(terrain.to_goal, cell, FAR)
            terrain.way[cell] = FAR
    for index in range(terrain.cell_count):
        store(terrain.to_goal, terrain.cells[index], FAR)
        terrain.way[terrain.cells[index]] = FAR
    for row in range(ROWS):
        terrain.walkable[row] = terrain.spaces[row] = terrain.water[row] = terrain.purple[row] = 0
        for colour in range(COLOUR_COUNT):
            terrain.trees[colour].rows[row] = 0


@kernel
def _chart_area(tables: Record, view: Record, terrain: Record, area: int) -> None:
    corner = tables.area_cell[area]
    if view.unbuilt >> area & 1:
        _mark(terrain.walkable, corner, WHOLE_AREA)
        for spot in range(9):
            terrain.cost[spot_cell(tables, area, spot)] = UNBUILT_COST
        return
    is_destination = area >= DESTINATION_AREA
    face = tables.faces[DESTINATION_FACE + area - DESTINATION_AREA if is_destination else view.face[area]]
    goal = DESTINATION_GOAL if is_destination else area >> 2
    purple = 0 if view.visited >> goal & 1 else face.purple
    _mark(terrain.walkable, corner, face.spaces)
    for spot in range(9):
        cell = spot_cell(tables, area, spot)
        terrain.cost[cell] = space_cost(view, face.terrain[spot])
        if purple >> spot & 1:
            terrain.to_goal[cell, goal] = terrain.cost[cell]
    if not is_destination or terrain.landmarks_left == 0:  # M4
        _mark(terrain.spaces, corner, face.spaces)
        _mark(terrain.water, corner, face.water)
        _mark(terrain.purple, corner, purple)
        for colour in range(COLOUR_COUNT):
            _mark(terrain.trees[colour].rows, corner, face.trees[colour])


@inline_kernel
def goal_costs(terrain: Record, cell: int) -> Vector:
    """To each goal, for one who stands on a space."""
    return load(terrain.to_goal, cell) - terrain.cost[cell]


@kernel
def landmark_area(view: Record, slot: int) -> int:
    return 4 * slot + view.board_turns[slot]


@kernel
def _plan_tours(tables: Record, view: Record, terrain: Record) -> None:
    """Held and Karp's recurrence, over the subsets of the landmarks left."""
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
        slots = subset
        while slots:
            slot = lowest_bit(slots)
            slots &= slots - 1
            onward = load(terrain.from_landmark, slot) + load(terrain.ahead, subset ^ 1 << slot)
            terrain.ahead[subset, slot] = least(onward)
        subset = subset - left & left


@kernel
def _is_current(tables: Record, view: Record, terrain: Record) -> bool:
    same_faces = nonzero_lanes(load(terrain.face, ()) - load(view.face, ())) == 0
    same_rules = terrain.tables == address_of(tables) and terrain.rough_cost == view.terms[ROUGH_COST]
    return same_faces and same_rules and terrain.visited == view.visited


@kernel
def chart_terrain(tables: Record, view: Record, terrain: Record) -> None:
    """Bring `terrain`, which is zeroed or was charted before, up to date."""
    if _is_current(tables, view, terrain):
        return
    _forget(terrain)
    terrain.tables, terrain.visited, terrain.rough_cost = address_of(tables), view.visited, view.terms[ROUGH_COST]
    store(terrain.face, (), load(view.face, ()))
    terrain.landmarks_left = (1 << tables.slots) - 1 & ~view.visited
    for index in range(4 * tables.slots + 2):
        _chart_area(tables, view, terrain, index if index < 4 * tables.slots else SAVANNA_AREAS + (index & 1))
    terrain.walkable[row_of(tables.start_cell)] |= 1 << bit_of(tables.start_cell)
    terrain.cost[tables.start_cell] = STEP_COST
    terrain.cell_count = list_cells(terrain.walkable, 0, ROWS, -1, terrain.cells)
    sweep(terrain.to_goal, terrain.cost, terrain.cells, terrain.cell_count, MOST_CELLS)
    _plan_tours(tables, view, terrain)
    ahead = load(terrain.ahead, terrain.landmarks_left)
    for index in range(terrain.cell_count):
        terrain.way[terrain.cells[index]] = least(goal_costs(terrain, terrain.cells[index]) + ahead)


@kernel
def list_cells(rows: Any, top: int, end: int, columns: int, cells: Any) -> int:
    count = 0
    for row in range(top, end):
        bits = rows[row] & columns
        while bits:
            cells[count] = row * ROW_STEP + lowest_bit(bits)
            bits &= bits - 1
            count += 1
    return count


@inline_kernel
def next_goal(terrain: Record, costs: Vector, landmarks_left: int) -> int:
    """The first goal of the best tour, from a place with these costs to each."""
    ways = costs + load(terrain.ahead, landmarks_left)
    allowed = landmarks_left if landmarks_left else 1 << DESTINATION_GOAL
    return lowest_bit(~nonzero_lanes(ways - least(ways)) & allowed)
