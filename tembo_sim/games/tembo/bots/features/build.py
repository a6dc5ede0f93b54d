"""Features about a build: the area, the walk across the card, and the bonus."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count
from tembo_sim.engine.jit.compiling import Record, inline_kernel, kernel
from tembo_sim.engine.jit.memory import local_record, record_dtype
from tembo_sim.engine.jit.simd import filled, lesser, load, store, where_less
from tembo_sim.games.tembo.bots.features import next_players
from tembo_sim.games.tembo.bots.features.common import note_card, note_lions, note_next, note_second, note_steps
from tembo_sim.games.tembo.bots.features.distances import FAR, UNBUILT_COST, spot_cell
from tembo_sim.games.tembo.bots.features.herd_distances import walk_to
from tembo_sim.games.tembo.bots.features.move import bounded
from tembo_sim.games.tembo.bots.features.next_players import MIDDLE
from tembo_sim.games.tembo.bots.features.records import Features, Scene, Survey
from tembo_sim.games.tembo.bots.features.survey import PATCH_LANES, known_bonus
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT, ROW_STEP, card_face
from tembo_sim.games.tembo.rules.language import ALL_GAIN, OTHER_GAIN, SOLO_GAIN, STEP_GAIN, TAKE_GAIN, TAKE_LOSS
from tembo_sim.games.tembo.rules.limits import MAX_PLAYERS
from tembo_sim.games.tembo.rules.state import ALL, NEW_BONUS, OTHER, STEP_BONUS, TAKE

# A patch's lanes are walking costs, the cell's own included: from the herd, to the end, and to the next two goals.
_FROM_HERD, _TO_END, _TO_GOAL, _TO_ONWARD = range(4)

# A patch is an area with the ring of cells round it, five to a row.
_PATCH = record_dtype(("walks", "i2", (25, PATCH_LANES)), ("cost", "i8", (9,)))
_EVEN_CROSSING, _ON_ROUTE = 16, 4  # offsets, so that a feature of 0 still means "does not apply"
_NEAR_ROUTE = 24

# An area matters if it is this close to a route and this near the herd, or beside the herd and not far behind.
_CLOSE_TO_ROUTE, _AHEAD_RANGE = 8, 52
_CLOSE_TO_ONWARD_ROUTE, _ONWARD_RANGE = 12, 36
_BESIDE_RANGE = 48


@kernel
def _patch_place(spot: int) -> int:
    return 6 + spot + 2 * (spot // 3)


@kernel
def _study_area(tables: Tables, survey: Survey, area: int) -> None:
    """For each spot, the best walks that reach it from outside the area and did not come through it."""
    terrain, patch = survey.terrain, local_record(_PATCH)
    for line in range(5):
        for column in range(5):
            cell, place = tables.area_cell[area] + (line - 1) * ROW_STEP + column - 1, 5 * line + column
            store(patch.walks, place, FAR)
            patch.walks[place, _FROM_HERD] = walk_to(survey.walks, cell)
            patch.walks[place, _TO_END] = (
                FAR if terrain.way[cell] == FAR else min(FAR, terrain.way[cell] + terrain.cost[cell])
            )
            patch.walks[place, _TO_GOAL] = terrain.to_goal[cell, survey.tour[0]]
            patch.walks[place, _TO_ONWARD] = terrain.to_goal[cell, survey.tour[1]]
    for spot in range(9):
        own = load(patch.walks, _patch_place(spot))
        best = filled(own, FAR)
        for down in range(-1, 2):
            for across in range(-1, 2):
                if not (0 <= spot // 3 + down < 3 and 0 <= spot % 3 + across < 3):
                    best = lesser(best, load(patch.walks, _patch_place(spot) + 5 * down + across))
        store(survey.entries, (area, spot), where_less(own, best, FAR, best))
    survey.areas_studied |= 1 << area


@inline_kernel
def _relax(patch: Record, side: int) -> None:
    for index in range(9):
        spot = index if side < 0 else 8 - index
        place = _patch_place(spot)
        line = place + 5 * side
        around = lesser(load(patch.walks, line - 1), load(patch.walks, line))
        around = lesser(around, lesser(load(patch.walks, line + 1), load(patch.walks, place + side)))
        store(patch.walks, place, lesser(load(patch.walks, place), around + patch.cost[spot]))


@inline_kernel
def _walk_face(survey: Survey, area: int, face: Record, patch: Record) -> None:
    for place in range(25):
        store(patch.walks, place, FAR)
    for spot in range(9):
        patch.cost[spot] = survey.terrain.space_costs[face.terrain[spot]]
        store(patch.walks, _patch_place(spot), load(survey.entries, (area, spot)) + patch.cost[spot])
    _relax(patch, -1)
    _relax(patch, 1)
    _relax(patch, -1)


@kernel
def _note_crossing(tables: Tables, survey: Survey, area: int, face: Record, features: Features) -> int:
    """Returns the way left by the best route across the card. Also stores each spot's way left in the scene."""
    if not survey.areas_studied >> area & 1:
        _study_area(tables, survey, area)
    patch = local_record(_PATCH)
    _walk_face(survey, area, face, patch)
    trees = face.trees[0] | face.trees[1] | face.trees[2] | face.trees[3]
    distance = crossing = onward = tree_distance = tree_crossing = water_distance = FAR
    for spot in range(9):
        place, own = _patch_place(spot), min(patch.cost[spot], UNBUILT_COST)
        walk, way = patch.walks[place, _FROM_HERD], patch.walks[place, _TO_END] - own
        survey.scene.way[MIDDLE - 9 + spot + 5 * (spot // 3)] = way
        distance, crossing = min(distance, walk), min(crossing, walk + way)
        onward = min(onward, patch.walks[place, _TO_GOAL] + patch.walks[place, _TO_ONWARD] - own)
        if trees >> spot & 1:
            tree_distance, tree_crossing = min(tree_distance, walk), min(tree_crossing, walk + way)
        if face.water >> spot & 1:
            water_distance = min(water_distance, walk)
    features.distance, features.water_distance = bounded(distance), bounded(water_distance)
    features.way_gained = bounded(max(0, survey.way - crossing))
    features.crossing = bounded(max(4, crossing - survey.way + _EVEN_CROSSING))
    features.tree_distance = bounded(tree_distance)
    features.tree_detour = bounded(max(4, tree_crossing - survey.way + _EVEN_CROSSING))
    if features.onward_detour <= _ON_ROUTE + _NEAR_ROUTE:
        leg = survey.terrain.from_landmark[survey.tour[0], survey.tour[1]]
        features.onward_crossing = bounded(max(4, onward - leg + _EVEN_CROSSING))
    return min(crossing, survey.way)


@kernel
def _bonus_gain(tables: Tables, view: View, bonus: int, chosen: int, seat: int) -> int:
    """B1: the change in a seat's rested elephants."""
    builds, is_chosen = seat == view.seat, seat == chosen
    if bonus >= NEW_BONUS:
        change = 0
    elif tables.players == 1:
        change = view.terms[SOLO_GAIN]
    elif bonus == ALL:
        change = view.terms[ALL_GAIN]
    elif bonus == OTHER:
        change = view.terms[OTHER_GAIN] * is_chosen
    elif bonus == TAKE:
        change = view.terms[TAKE_GAIN] * builds - view.terms[TAKE_LOSS] * is_chosen
    else:
        change = view.terms[STEP_GAIN] * builds
    return max(-view.rested[seat], min(change, view.tired[seat]))


@kernel
def bonus_outcome(tables: Tables, view: View, survey: Survey, area: int, chosen: int) -> Record:
    bonus = view.bonus[area]
    outcome, known = survey.bonuses[MAX_PLAYERS * bonus + chosen], 1 << MAX_PLAYERS * bonus + chosen
    if not survey.bonuses_known & known:
        survey.bonuses_known |= known
        outcome.team_gain = 0
        for seat in range(tables.players):
            outcome.rested[seat] = view.rested[seat] + _bonus_gain(tables, view, bonus, chosen, seat)
            outcome.team_gain += outcome.rested[seat] - view.rested[seat]
    return outcome


@kernel
def note_bonus(tables: Tables, view: View, survey: Survey, area: int, chosen: int, features: Features) -> None:
    outcome = bonus_outcome(tables, view, survey, area, chosen)
    features.bonus, features.team_gain = 1 + known_bonus(view, area) if tables.players > 1 else 0, outcome.team_gain
    features.rested_after, features.next_rested = outcome.rested[view.seat], outcome.rested[survey.followers[0].seat]
    features.second_rested = outcome.rested[survey.followers[1].seat]


@kernel
def _most_rested(tables: Tables, view: View, bonus: int, seat: int) -> int:
    chosen = seat if bonus == OTHER and seat != view.seat else -1
    return view.rested[seat] + _bonus_gain(tables, view, bonus, chosen, seat)


@kernel
def _lay_in_scene(view: View, face: Record, scene: Scene) -> None:
    scene.empty |= next_players.in_scene(face.spaces)
    scene.rough |= next_players.in_scene(face.rough)
    scene.water |= next_players.in_scene(face.water)
    for colour in range(COLOUR_COUNT):
        scene.trees[colour] |= next_players.in_scene(face.trees[colour])
    next_players.find_food(view, scene, view.standees)


@kernel
def matters_to_walk(tables: Tables, survey: Survey, area: int) -> bool:
    site, distance = survey.sites[area], walk_to(survey.walks, spot_cell(tables, area, 4))
    is_onward = (site.onward_detour <= _CLOSE_TO_ONWARD_ROUTE) & (distance <= _ONWARD_RANGE)
    is_ahead = (site.detour <= _CLOSE_TO_ROUTE) & (distance <= _AHEAD_RANGE)
    return is_ahead | is_onward | (site.is_beside_herd != 0) & (site.detour <= _BESIDE_RANGE)


@kernel
def describe_build(
    tables: Tables, view: View, survey: Survey, card: int, facing: int, area: int, chosen: int, features: Features
) -> None:
    face, scene, site = tables.faces[card_face(card, facing)], survey.scene, survey.sites[area]
    note_card(survey, card, features)
    note_bonus(tables, view, survey, area, chosen, features)
    features.detour = bounded(site.detour)
    features.onward_detour = bounded(_ON_ROUTE + site.onward_detour)
    features.later_detour = bounded(_ON_ROUTE + site.later_detour)
    if not matters_to_walk(tables, survey, area):
        return
    note_lions(survey, area, features)
    features.rough = bit_count(face.rough)
    features.rival_tree = survey.cards[card].colours & survey.route.colours_soon != 0
    if site.is_beside_herd:
        next_players.frame_scene(view, survey.terrain, spot_cell(tables, area, 4), scene)
    way = _note_crossing(tables, survey, area, face, features)
    features.room = bit_count(next_players.in_scene(face.spaces) & scene.near) * site.is_beside_herd
    if features.room > 0:
        _lay_in_scene(view, face, scene)
        note_steps(scene, way, features)
        if view.bonus[area] == STEP_BONUS and tables.players > 1 and features.rested_after > 0:
            way = next_players.cover_in_scene(scene, next_players.best_step(scene, way), way)
        # As if the bonus favoured each follower in turn, so that one description serves every choice of seat.
        bonus, following, second = view.bonus[area], survey.followers[0].seat, survey.followers[1].seat
        chosen = note_next(survey, _most_rested(tables, view, bonus, following), card, way, features)
        note_second(survey, _most_rested(tables, view, bonus, second), card, way, chosen, features)
