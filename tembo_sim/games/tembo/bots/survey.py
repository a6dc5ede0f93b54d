"""What all the moves of one decision share: where the herd stands, where it is going, and what threatens it."""

from tembo_sim.engine.bits import bit_count, lowest_bit
from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.pointers import record_dtype
from tembo_sim.engine.vectors import lesser, load, store
from tembo_sim.games.tembo.bots.prospects import REACH, SCENE, gather_reach
from tembo_sim.games.tembo.bots.route import ROUTE, stride, trace_route
from tembo_sim.games.tembo.bots.terrain import (
    DESTINATION_GOAL,
    FAR,
    GOAL_LANES,
    MOST_CELLS,
    STEP_COST,
    TERRAIN,
    UNBUILT_COST,
    chart_terrain,
    goal_costs,
    landmark_area,
    list_cells,
    next_goal,
    spot_cell,
    sweep,
)
from tembo_sim.games.tembo.bots.threats import foresee_lions
from tembo_sim.games.tembo.grid import (
    AREAS,
    CELLS,
    COLOUR_COUNT,
    DESTINATION_AREA,
    ROWS,
    SAVANNA_AREAS,
    bit_of,
    card_face,
    row_of,
)
from tembo_sim.games.tembo.limits import MAX_BOARDS, MAX_SAVANNA_CARDS
from tembo_sim.games.tembo.rules.herd import area_at
from tembo_sim.games.tembo.rules.turn import next_seat
from tembo_sim.games.tembo.state import ACTING, MATRIARCH_CARD, RICH, STATE

_HERD_RANGE = 8  # cells round the front in which walks from the herd are measured
_HERD_PASSES = 3
PATCH_LANES = 8

# An unbuilt area, whatever is built on it. The first three are how far it lies off each part of the tour.
SITE = record_dtype(*((name, "i4") for name in ("detour", "onward_detour", "later_detour", "is_beside_herd")))

_HELD_CARD = record_dtype(*((name, "i2") for name in ("shape", "tree", "stride")))

SURVEY = record_dtype(
    ("terrain", TERRAIN),
    ("scene", SCENE),
    ("followers", REACH, (2,)),  # the next seat, and the one after
    ("herd_costs", "i2", (GOAL_LANES,)),  # to each goal
    ("way", "i8"),
    ("front", "i8"),  # the herd's cell with the least way left
    ("tour", "i8", (MAX_BOARDS + 2,)),  # the goals in order, with the Destination repeated
    ("route", ROUTE),
    ("purple_covered", "i8"),  # of goals not yet reached
    ("cards", _HELD_CARD, (MAX_SAVANNA_CARDS,)),  # only those in sight, in a hand
    ("elephants_in", "i2", (AREAS,)),
    *((name, "i8") for name in ("exposed", "exposed_later", "peril", "closing", "struck", "struck_later")),
    ("from_herd", "i2", (CELLS, 1)),  # counting the cell's own cost
    ("measured", "i2", (MOST_CELLS,)),  # the cells in which `from_herd` is not FAR
    ("measured_count", "i8"),
    ("has_measured", "i8"),
    ("sites", SITE, (SAVANNA_AREAS,)),  # of the unbuilt areas
    # Worked out for an area when a build on it is first described
    ("areas_studied", "i8"),
    ("entries", "i2", (SAVANNA_AREAS, 9, PATCH_LANES)),
    # For trying out a turned board
    ("trial", STATE),
    ("trial_terrain", TERRAIN),
)


@kernel
def goal_area(view: Record, goal: int) -> int:
    return DESTINATION_AREA if goal == DESTINATION_GOAL else landmark_area(view, goal)


@kernel
def _locate_herd(tables: Record, view: Record, survey: Record) -> None:
    terrain = survey.terrain
    costs, front = goal_costs(terrain, view.matriarch), view.matriarch + 0
    store(survey.elephants_in, (), 0)
    survey.elephants_in[area_at(tables, front)] = tables.players * tables.lion_toll
    purple = terrain.purple[row_of(front)] >> bit_of(front) & 1
    for index in range(view.herd_count):
        cell = view.herd[index].cell
        costs = lesser(costs, goal_costs(terrain, cell))
        front = cell if terrain.way[cell] <= terrain.way[front] else front
        purple += terrain.purple[row_of(cell)] >> bit_of(cell) & 1
        survey.elephants_in[area_at(tables, cell)] += view.herd[index].elephants
    store(survey.herd_costs, (), costs)
    survey.front, survey.way, survey.purple_covered = front, terrain.way[front], purple
    left = terrain.landmarks_left
    for stop in range(bit_count(left) + 2):
        goal = survey.tour[stop] = next_goal(terrain, costs, left)
        if goal != DESTINATION_GOAL:
            costs = load(terrain.from_landmark, goal)
            left ^= 1 << goal


@kernel
def _rate_cards(tables: Record, view: Record, survey: Record) -> None:
    for seat in range(tables.players):
        for index in range(view.hand_count[seat]):
            card = view.hand[seat, index]
            if card >= MATRIARCH_CARD:  # or hidden
                continue
            held, face = survey.cards[card], tables.faces[card_face(card, 0)]
            held.shape = 3 * (tables.cards[card].shape[0].size - 1) + tables.cards[card].symbol
            held.stride, held.tree = stride(tables, view, survey.route, seat, card), 0
            for colour in range(COLOUR_COUNT):
                has_tree = (face.trees[colour] != 0) & view.standees_in_play >> colour
                held.tree = max(held.tree, has_tree * (2 * view.terms[RICH + colour] + (view.standees >> colour & 1)))


@kernel
def _measure_from_herd(view: Record, survey: Record) -> None:
    if not survey.has_measured:
        survey.has_measured = True
        for cell in range(CELLS):
            survey.from_herd[cell, 0] = FAR
    for index in range(survey.measured_count):
        survey.from_herd[survey.measured[index], 0] = FAR
    row, bit = row_of(survey.front), bit_of(survey.front)
    top, end = max(0, row - _HERD_RANGE), min(ROWS, row + _HERD_RANGE + 1)
    columns = (2 << bit + _HERD_RANGE) - (1 << max(0, bit - _HERD_RANGE))
    terrain = survey.terrain
    survey.measured_count = list_cells(terrain.walkable, top, end, columns, survey.measured)
    for index in range(survey.measured_count):
        cell = survey.measured[index]
        is_covered = (terrain.spaces[row_of(cell)] & ~view.empty[row_of(cell)]) >> bit_of(cell) & 1
        survey.from_herd[cell, 0] = 0 if is_covered | (cell == view.matriarch) else FAR
    sweep(survey.from_herd, terrain.cost, survey.measured, survey.measured_count, _HERD_PASSES)


@kernel
def _leg_detour(survey: Record, cell: int, stop: int) -> int:
    """How far an unbuilt cell lies off the walk from one stop of the tour to the next."""
    start, end, terrain = survey.tour[stop], survey.tour[stop + 1], survey.terrain
    through = terrain.to_goal[cell, start] + terrain.to_goal[cell, end] - UNBUILT_COST - STEP_COST
    return max(0, through - terrain.from_landmark[start, end])


@kernel
def _assess_sites(tables: Record, view: Record, survey: Record) -> None:
    areas, legs = view.unbuilt, bit_count(survey.terrain.landmarks_left)
    while areas:
        area = lowest_bit(areas)
        areas &= areas - 1
        site, middle = survey.sites[area], spot_cell(tables, area, 4)
        row, bit = row_of(middle), bit_of(middle)
        site.is_beside_herd = (view.near[row - 1] | view.near[row] | view.near[row + 1]) >> bit - 1 & 7 != 0
        detour = later = FAR
        for spot in range(9):
            cell = spot_cell(tables, area, spot)
            detour = min(detour, survey.from_herd[cell, 0] + survey.terrain.way[cell] - survey.way)
        for stop in range(1, legs):
            later = min(later, _leg_detour(survey, middle, stop))
        site.detour, site.later_detour = detour, later
        site.onward_detour = _leg_detour(survey, middle, 0) if legs else FAR


@kernel
def elephants_among(survey: Record, areas: int) -> int:
    """What lions would take from these areas."""
    count = 0
    while areas:
        count += survey.elephants_in[lowest_bit(areas)]
        areas &= areas - 1
    return count


@kernel
def survey_position(tables: Record, view: Record, survey: Record) -> None:
    """`survey` is zeroed or was used before; either way the result depends on the view alone."""
    chart_terrain(tables, view, survey.terrain)
    _locate_herd(tables, view, survey)
    trace_route(tables, view, survey)
    _rate_cards(tables, view, survey)
    if view.phase == ACTING:  # only builds need it
        _measure_from_herd(view, survey)
        _assess_sites(tables, view, survey)
    seat = view.seat + 0
    for follower in range(2):
        seat = next_seat(tables, seat)
        gather_reach(tables, view, seat, survey.followers[follower])
    first, second, peril, closing = foresee_lions(tables, view, view.herd_areas, area_at(tables, view.matriarch))
    survey.peril, survey.closing = peril, closing
    survey.struck, survey.struck_later = first, second
    survey.exposed, survey.exposed_later = elephants_among(survey, first), elephants_among(survey, second)
    survey.areas_studied = 0
