"""What all the moves of one decision share: where the herd stands, where it is going, and what threatens it."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import disjoint_kernel, kernel
from tembo_sim.engine.jit.memory import lined_dtype, record_dtype
from tembo_sim.engine.jit.simd import lesser, load, store
from tembo_sim.games.tembo.bots.features import distances
from tembo_sim.games.tembo.bots.features.distances import (
    DESTINATION_GOAL,
    FAR,
    GOAL_LANES,
    STEP_COST,
    TERRAIN,
    UNBUILT_COST,
)
from tembo_sim.games.tembo.bots.features.expansion import prize_terrains
from tembo_sim.games.tembo.bots.features.hands import HELD_CARD, rate_cards
from tembo_sim.games.tembo.bots.features.herd_distances import HERD_WALKS, is_in_range, measure_walks, walk_to
from tembo_sim.games.tembo.bots.features.next_players import REACH, SCENE, gather_reach
from tembo_sim.games.tembo.bots.features.predators import peril_with_pieces
from tembo_sim.games.tembo.bots.features.records import Survey
from tembo_sim.games.tembo.bots.features.route import ROUTE, trace_route
from tembo_sim.games.tembo.bots.features.threats import REFUGE, check_refuges, foresee_lions, rate_nearness
from tembo_sim.games.tembo.rules.grid import AREAS, DESTINATION_AREA, SAVANNA_AREAS, bit_of, row_of
from tembo_sim.games.tembo.rules.herd import area_at
from tembo_sim.games.tembo.rules.language import LION_TOLL
from tembo_sim.games.tembo.rules.limits import MAX_BOARDS, MAX_BONUSES, MAX_PLAYERS, MAX_SAVANNA_CARDS
from tembo_sim.games.tembo.rules.state import ACTING, ALL, NEW_BONUS, STATE
from tembo_sim.games.tembo.rules.supply import next_seat

PATCH_LANES = 8
BONUS_KINDS = NEW_BONUS + MAX_BONUSES

# An unbuilt area, whatever is built on it. The first three are how far it lies off each part of the tour.
SITE = record_dtype(*((name, "i4") for name in ("detour", "onward_detour", "later_detour", "is_beside_herd")))

_AFTER_BONUS = record_dtype(("rested", "i2", (MAX_PLAYERS,)), ("team_gain", "i2"))

SURVEY = lined_dtype(
    ("terrain", TERRAIN),
    ("scene", SCENE),
    ("followers", REACH, (2,)),  # the next seat, and the one after
    ("herd_costs", "i2", (GOAL_LANES,)),  # to each goal
    ("way", "i8"),
    ("front", "i8"),  # the herd's cell with the least way left
    ("tour", "i8", (MAX_BOARDS + 2,)),  # the goals in order, with the Destination repeated
    ("route", ROUTE),
    ("purple_covered", "i8"),  # of goals not yet reached
    ("cards", HELD_CARD, (MAX_SAVANNA_CARDS + 1,)),  # only those in sight, in a hand
    ("elephants_in", "i2", (AREAS,)),
    *(
        (name, "i8")
        for name in ("exposed", "exposed_later", "peril", "lion_peril", "closing", "struck", "struck_later")
    ),
    ("prize_terrains", "i8"),
    ("nearness", "i1", (2, AREAS)),  # of each of the lions that the networks watch
    ("walks", HERD_WALKS),
    ("sites", SITE, (SAVANNA_AREAS,)),  # of the unbuilt areas
    # Worked out for an area when a build on it is first described
    ("areas_studied", "i8"),
    ("entries", "i2", (SAVANNA_AREAS, 9, PATCH_LANES)),
    # Worked out for an area when a move first ends in it, and kept while the lions stay as they are
    ("refuges_case", "i8"),
    ("refuges_known", "i8"),
    ("refuges", REFUGE, (AREAS,)),
    # Worked out for a bonus and the seat that it chooses when a build first has them
    ("bonuses_known", "i8"),
    ("bonuses", _AFTER_BONUS, (BONUS_KINDS * MAX_PLAYERS,)),
    # For trying out a turned board
    ("turned", STATE),
    ("turned_terrain", TERRAIN),
)


@kernel
def goal_area(view: View, goal: int) -> int:
    return DESTINATION_AREA if goal == DESTINATION_GOAL else distances.landmark_area(view, goal)


@kernel
def known_bonus(view: View, area: int) -> int:
    """The networks take a new bonus for `all`, and are told that it rests no elephant."""
    return view.bonus[area] if view.bonus[area] < NEW_BONUS else ALL


@kernel
def _locate_herd(tables: Tables, view: View, survey: Survey) -> None:
    terrain = survey.terrain
    costs, front = distances.goal_costs(terrain, view.matriarch), view.matriarch + 0
    store(survey.elephants_in, (), 0)
    survey.elephants_in[area_at(tables, front)] = tables.players * view.terms[LION_TOLL]
    purple = terrain.purple[row_of(front)] >> bit_of(front) & 1
    for index in range(view.herd_count):
        cell = view.herd[index].cell
        costs = lesser(costs, distances.goal_costs(terrain, cell))
        front = cell if terrain.way[cell] <= terrain.way[front] else front
        purple += terrain.purple[row_of(cell)] >> bit_of(cell) & 1
        survey.elephants_in[area_at(tables, cell)] += view.herd[index].elephants
    store(survey.herd_costs, (), costs)
    survey.front, survey.way, survey.purple_covered = front, terrain.way[front], purple
    left = terrain.landmarks_left
    for stop in range(distances.landmarks_due(terrain, left) + 2):
        goal = survey.tour[stop] = distances.next_goal(terrain, costs, left)
        if goal != DESTINATION_GOAL:
            costs = load(terrain.from_landmark, goal)
            left ^= 1 << goal


@kernel
def _leg_detour(survey: Survey, cell: int, stop: int) -> int:
    """How far an unbuilt cell lies off the walk from one stop of the tour to the next."""
    start, end, terrain = survey.tour[stop], survey.tour[stop + 1], survey.terrain
    through = terrain.to_goal[cell, start] + terrain.to_goal[cell, end] - UNBUILT_COST - STEP_COST
    return max(0, through - terrain.from_landmark[start, end])


@kernel
def _assess_sites(tables: Tables, view: View, survey: Survey) -> None:
    areas, legs = view.unbuilt, distances.landmarks_due(survey.terrain, survey.terrain.landmarks_left)
    while areas:
        area = lowest_bit(areas)
        areas &= areas - 1
        site, middle = survey.sites[area], distances.spot_cell(tables, area, 4)
        row, bit = row_of(middle), bit_of(middle)
        site.is_beside_herd = (view.near[row - 1] | view.near[row] | view.near[row + 1]) >> bit - 1 & 7 != 0
        detour = later = FAR
        if is_in_range(survey.walks, middle):
            for spot in range(9):
                cell = distances.spot_cell(tables, area, spot)
                detour = min(detour, walk_to(survey.walks, cell) + survey.terrain.way[cell] - survey.way)
        for stop in range(1, legs):
            later = min(later, _leg_detour(survey, middle, stop))
        site.detour, site.later_detour = detour, later
        site.onward_detour = _leg_detour(survey, middle, 0) if legs else FAR


@kernel
def elephants_among(survey: Survey, areas: int) -> int:
    """What lions would take from these areas."""
    count = 0
    while areas:
        count += survey.elephants_in[lowest_bit(areas)]
        areas &= areas - 1
    return count


@disjoint_kernel
def survey_herd(tables: Tables, view: View, survey: Survey) -> None:
    """`survey` is zeroed or was used before; either way the result depends on the view alone."""
    distances.chart_terrain(tables, view, survey.terrain)
    _locate_herd(tables, view, survey)
    trace_route(tables, view, survey)
    rate_cards(tables, view, survey)
    if view.phase == ACTING:  # only builds need it
        measure_walks(view, survey.terrain, survey.route.next, survey.walks)
        _assess_sites(tables, view, survey)
    rate_nearness(tables, view, survey)
    survey.prize_terrains = prize_terrains(tables, view)
    first, second, peril, closing = foresee_lions(tables, view, view.herd_areas, area_at(tables, view.matriarch))
    survey.lion_peril, survey.closing = peril, closing
    survey.peril = peril_with_pieces(tables, view, view.matriarch, 0, first, second, peril)
    survey.struck, survey.struck_later = first, second
    survey.exposed, survey.exposed_later = elephants_among(survey, first), elephants_among(survey, second)
    survey.areas_studied = survey.bonuses_known = 0
    check_refuges(tables, view, survey)


@disjoint_kernel
def survey_followers(tables: Tables, view: View, survey: Survey) -> None:
    """The rest of the survey, which only the full features need."""
    seat = view.seat + 0
    for follower in range(2):
        seat = next_seat(tables, seat)
        gather_reach(tables, view, seat, survey.followers[follower])


@kernel
def survey_position(tables: Tables, view: View, survey: Survey) -> None:
    survey_herd(tables, view, survey)
    survey_followers(tables, view, survey)
