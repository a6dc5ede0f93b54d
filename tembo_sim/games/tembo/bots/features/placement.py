"""Features about covering spaces, with elephants or with the Matriarch."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import local_record, record_dtype
from tembo_sim.engine.jit.simd import bit_window, least, lesser, load, store
from tembo_sim.games.tembo.bots.features.common import note_lions, note_next, note_rested, note_second, note_steps
from tembo_sim.games.tembo.bots.features.distances import DESTINATION_GOAL, GOAL_LANES, goal_costs
from tembo_sim.games.tembo.bots.features.move import DOUBLE_KIND, bounded
from tembo_sim.games.tembo.bots.features.next_players import (
    INSIDE,
    MIDDLE,
    NO_CARD,
    cell_in,
    find_food,
    frame_scene,
    place_in,
    spread,
)
from tembo_sim.games.tembo.bots.features.predators import peril_with_pieces
from tembo_sim.games.tembo.bots.features.records import Features, Survey
from tembo_sim.games.tembo.bots.features.survey import elephants_among
from tembo_sim.games.tembo.bots.features.threats import foresee_lions, refuge_in
from tembo_sim.games.tembo.rules.grid import (
    DESTINATION_AREA,
    NEW_TERRAIN,
    PURPLE,
    TREE,
    WATER,
    area_of,
    bit_of,
    row_of,
    spot_of,
)
from tembo_sim.games.tembo.rules.herd import area_at, is_rough, terrain_at
from tembo_sim.games.tembo.rules.language import (
    AT_DOUBLE,
    AT_MATRIARCH,
    CAUGHT_ON_ENTRY,
    LION_TOLL,
    MAX_ENERGY,
    RICH,
    WATER_GAIN,
)
from tembo_sim.games.tembo.rules.lions import would_be_caught
from tembo_sim.games.tembo.rules.moves import SINGLE
from tembo_sim.games.tembo.rules.placing import destination_is_open, front_of, space_price
from tembo_sim.games.tembo.rules.state import DOUBLING
from tembo_sim.games.tembo.rules.triggers import matriarch_price

WALKS_INTO_LIONS = 4
_COSTS = record_dtype(("to_goal", "i2", (GOAL_LANES,)))


@kernel
def _bare_after(tables: Tables, view: View, area: int, shape: Record, corner: int, vacated: int) -> int:
    """An area's spots that nothing would cover once the shape is placed and the cell `vacated` (or 0) is left."""
    bare = ~view.covered[area] | (area_at(tables, vacated) == area) << spot_of(tables.site[vacated])
    for index in range(shape.size):
        site = tables.site[corner + shape.offset[index]]
        bare &= ~((area_of(site) == area) << spot_of(site))
    return bare


@kernel
def _is_still_a_goal(view: View, area: int) -> bool:
    return area >= DESTINATION_AREA or not (view.visited >> (area >> 2) & 1 or destination_is_open(view))


@kernel
def note_yield(
    tables: Tables, view: View, shape: Record, corner: int, vacated: int, features: Features
) -> tuple[int, int]:
    """P4: what a placement would yield. Returns the standees that would then stand, and the goals reached."""
    standees, reached, energy = view.standees + 0, 0, 0
    for index in range(shape.size):
        site = tables.site[corner + shape.offset[index]]
        area = area_of(site)
        face = tables.faces[view.face[area]]
        terrain = face.terrain[spot_of(site)]
        if terrain == WATER:
            features.team_gain = min(features.team_gain + view.terms[WATER_GAIN], view.tired[view.seat])
            features.water = 1 + features.team_gain
        elif TREE <= terrain < NEW_TERRAIN:
            colour = terrain - TREE
            if not view.standees >> colour & 1:
                features.wasted += 1
            elif face.trees[colour] & _bare_after(tables, view, area, shape, corner, vacated):
                features.half_tree += view.terms[RICH + colour]
            elif standees >> colour & 1:
                standees ^= 1 << colour
                energy += view.terms[RICH + colour]
        elif terrain == PURPLE and _is_still_a_goal(view, area):
            bare = bit_count(face.purple & _bare_after(tables, view, area, shape, corner, vacated))
            if area >= DESTINATION_AREA:
                twin = tables.faces[view.face[area ^ 1]]
                bare += bit_count(twin.purple & _bare_after(tables, view, area ^ 1, shape, corner, vacated))
            features.purple += 1
            features.purple_left = 1 + bare
            reached |= (bare == 0) << (area >> 2)
    features.energy = min(energy, view.terms[MAX_ENERGY] - view.energy)
    features.wasted += energy - features.energy
    return standees, reached


@kernel
def _note_way(survey: Survey, costs: Record, reached: int, features: Features) -> int:
    """Returns the way left for a herd with these costs to each goal."""
    terrain = survey.terrain
    ways = load(costs.to_goal, ()) + load(terrain.ahead, terrain.landmarks_left & ~reached)
    goal, onward = survey.tour[0], survey.tour[1]
    features.way_gained = bounded(survey.way - least(ways))
    features.onward_gained = bounded(survey.herd_costs[onward] - costs.to_goal[onward])
    features.goal_distance = bounded(costs.to_goal[onward if reached >> goal & 1 else goal])
    return least(ways)


@kernel
def _head_on(survey: Survey, reached: int) -> None:
    """Work out each cell's way left in the scene again, without the landmarks that the move visits."""
    terrain, scene = survey.terrain, survey.scene
    ahead, places = load(terrain.ahead, terrain.landmarks_left & ~reached), scene.empty
    while places:
        scene.way[lowest_bit(places)] = least(goal_costs(terrain, cell_in(scene, lowest_bit(places))) + ahead)
        places &= places - 1


@kernel
def _note_exposure(
    tables: Tables, view: View, survey: Survey, shape: Record, corner: int, price: int, areas: int, features: Features
) -> None:
    first, second, peril, closing = survey.struck, survey.struck_later, survey.lion_peril, survey.closing
    exposed = later = 0
    if areas != view.herd_areas:
        first, second, peril, closing = foresee_lions(tables, view, areas, area_at(tables, view.matriarch))
        exposed = elephants_among(survey, first) - survey.exposed
        later = elephants_among(survey, second) - survey.exposed_later
    for index in range(shape.size):
        cell = corner + shape.offset[index]
        elephants = 1 + (price - 1) * is_rough(view, cell)
        exposed += elephants * (first >> area_at(tables, cell) & 1)
        later += elephants * (second >> area_at(tables, cell) & 1)
    if tables.piece_count or tables.shelters:
        peril = peril_with_pieces(tables, view, view.matriarch, front_of(view, shape, corner), first, second, peril)
    features.exposed, features.exposed_later, features.peril = exposed, later, peril
    features.closing = closing - survey.closing


@kernel
def describe_placement(
    tables: Tables, view: View, survey: Survey, card: int, how: int, corner: int, price: int, features: Features
) -> None:
    """`card` may be NO_CARD; `price` is what a rough space takes."""
    terrain, scene, shape = survey.terrain, survey.scene, tables.cards[max(card, 0)].shape[how]
    costs, tip, areas = load(survey.herd_costs, ()), corner + shape.offset[0], view.herd_areas
    for index in range(shape.size):
        cell = corner + shape.offset[index]
        costs = lesser(costs, goal_costs(terrain, cell))
        tip = cell if terrain.way[cell] < terrain.way[tip] else tip
        areas |= 1 << area_at(tables, cell)
        features.rough += is_rough(view, cell)
    standees, reached = note_yield(tables, view, shape, corner, 0, features)
    herd = local_record(_COSTS)
    store(herd.to_goal, (), costs)
    way = _note_way(survey, herd, reached, features)
    features.spaces = shape.size
    features.elephants = shape.size + (price - 1) * features.rough
    if tables.limits_moves:
        for index in range(shape.size):
            features.elephants += space_price(view, terrain_at(tables, view, corner + shape.offset[index]), 1) - 1
    features.detour = bounded(max(0, terrain.way[tip] - survey.way))
    note_rested(view, survey, view.rested[view.seat] - features.elephants + features.team_gain, features)
    note_lions(survey, area_at(tables, tip), features)
    _note_exposure(tables, view, survey, shape, corner, price, areas, features)
    refuge = refuge_in(tables, view, survey, area_at(tables, tip))
    features.refuge_peril, features.refuge_closing = refuge.peril, refuge.closing

    frame_scene(view, terrain, tip, scene)
    placed = 0
    for index in range(shape.size):
        placed |= 1 << place_in(scene, corner + shape.offset[index])
    scene.empty &= ~placed
    scene.near |= spread(placed)
    features.room = bit_count(spread(placed) & scene.empty)
    if reached:
        _head_on(survey, reached)
    find_food(view, scene, standees)
    note_steps(scene, way, features)
    note_next(survey, features.next_rested, card, way, features)
    if features.detour == 0 and features.room > 0:
        note_second(survey, features.second_rested, card, way, 0, features)


@kernel
def describe_call(tables: Tables, view: View, survey: Survey, cell: int, features: Features) -> None:
    """The Matriarch goes to `cell`, or stays on it, and the herd goes home."""
    terrain, scene, area = survey.terrain, survey.scene, area_at(tables, cell)
    moves, is_double = cell != view.matriarch, view.phase == DOUBLING
    reached = 0
    if moves:
        _, reached = note_yield(tables, view, tables.cards[0].shape[SINGLE], cell, view.matriarch, features)
    herd = local_record(_COSTS)
    store(herd.to_goal, (), goal_costs(terrain, cell))
    way = _note_way(survey, herd, reached, features)
    features.kind = DOUBLE_KIND if is_double else features.kind
    features.spaces = moves
    features.detour = bounded(max(0, way - survey.way))
    if not reached:
        features.purple = (terrain.purple[row_of(cell)] >> bit_of(cell) & 1) - survey.purple_covered
    price = matriarch_price(tables, view, AT_DOUBLE if is_double else AT_MATRIARCH)
    survives = view.energy + features.energy > price or reached >> DESTINATION_GOAL & 1
    features.energy_after = max(3, 2 + view.energy + features.energy - price) if survives else 1
    note_rested(view, survey, view.rested[view.seat] + features.team_gain, features)
    note_lions(survey, area, features)
    refuge, toll = refuge_in(tables, view, survey, area), tables.players * view.terms[LION_TOLL]
    features.exposed, features.exposed_later = toll * refuge.is_struck - survey.exposed, toll * refuge.is_struck_later
    is_caught = moves and view.terms[CAUGHT_ON_ENTRY] and would_be_caught(tables, view, cell)
    first, second = refuge.is_struck << area, refuge.is_struck_later << area
    peril = peril_with_pieces(tables, view, cell, cell, first, second, refuge.peril)
    features.peril = WALKS_INTO_LIONS if is_caught else peril
    features.closing, features.refuge_closing = refuge.closing - survey.closing, refuge.closing

    frame_scene(view, terrain, cell, scene)
    scene.empty = bit_window(terrain.spaces, row_of(scene.corner), bit_of(scene.corner)) & INSIDE & ~(1 << MIDDLE)
    scene.near = spread(1 << MIDDLE)
    features.room = bit_count(scene.near & scene.empty)
    if reached:
        scene.purple = 0
        _head_on(survey, reached)
    find_food(view, scene, view.standees_in_play)
    note_steps(scene, way, features)
    chosen = note_next(survey, features.next_rested, NO_CARD, way, features)
    note_second(survey, features.second_rested, NO_CARD, way, chosen, features)
