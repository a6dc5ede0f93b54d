"""The networks' inputs about the walk that is left, what lies along it, and the lions."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.simd import load, nonzero_lanes
from tembo_sim.games.tembo.bots.features.distances import landmarks_due
from tembo_sim.games.tembo.bots.features.position_supply import tree_energy
from tembo_sim.games.tembo.bots.features.predators import watched_count, watched_lion
from tembo_sim.games.tembo.bots.features.records import Survey
from tembo_sim.games.tembo.bots.features.survey import goal_area, known_bonus
from tembo_sim.games.tembo.bots.features.threats import foresee_march, refuge_in
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT
from tembo_sim.games.tembo.rules.herd import area_at
from tembo_sim.games.tembo.rules.limits import PUBLISHED_PLAYERS
from tembo_sim.games.tembo.rules.placing import bare_purple
from tembo_sim.games.tembo.rules.state import MATRIARCH_CARD, STEP_BONUS, UNREACHABLE
from tembo_sim.games.tembo.rules.supply import next_seat

_BLOCKED = 1500  # a way this long has no route at all
_WAY_A_TURN = 9  # about what a turn covers, building included


@kernel
def write_walk(tables: Tables, view: View, survey: Survey, turns: int, out: Record) -> None:
    terrain, goal, onward = survey.terrain, survey.tour[0], survey.tour[1]
    way = min(survey.way, _BLOCKED)
    purple = 2 - survey.purple_covered
    landmarks = landmarks_due(terrain, terrain.landmarks_left)
    for stop in range(landmarks):
        purple += bit_count(tables.faces[view.face[goal_area(view, survey.tour[stop])]].purple)
    needed = way / _WAY_A_TURN + purple / 3
    out.way, out.blocked, out.near_end = min(way, 500) / 150, way == _BLOCKED, max(0, 8 - needed) / 4
    out.slack = max(-2.0, min((turns - needed) / 6, 3.0))
    out.short_of_time = max(-1.0, min((needed - turns) / 2, 1.0))
    out.pace = min(2 * needed / (turns + 2), 4.0)
    out.landmarks, out.purple, out.homeward = landmarks / 3, purple / 10, goal == onward
    out.goal_distance, out.at_goal = min(survey.herd_costs[goal], 90) / 30, survey.herd_costs[goal] <= 8
    out.onward_distance = min(survey.herd_costs[onward], 150) / 50
    out.goal_purple = bit_count(bare_purple(tables, view, goal_area(view, goal))) / 3
    out.purple_covered = survey.purple_covered / 2
    out.matriarch_lag = min(terrain.way[view.matriarch] - survey.way, 120) / 40
    out.unbuilt = bit_count(view.unbuilt) / 10
    route = survey.route
    out.steps, out.builds, out.builds_soon = route.steps / 25, route.builds / 6, route.builds_soon / 2
    out.open_steps, out.rough_soon = min(route.open_steps, 12) / 4, route.rough_soon / 2
    out.turns_spare = max(-2.0, min((turns - route.builds - route.steps / 2 - purple / 3) / 5, 3.0))


@kernel
def _food_in(view: View, colours: int) -> float:
    energy = 0
    for colour in range(COLOUR_COUNT):
        energy += tree_energy(view, colour) * (colours >> colour & 1)
    return energy / 2


@kernel
def write_supplies(tables: Tables, view: View, survey: Survey, out: Record) -> None:
    route, held, seat = survey.route, 0, view.seat + 0
    for place in range(tables.players):
        for index in range(view.hand_count[seat]):
            if view.hand[seat, index] < MATRIARCH_CARD:
                held |= survey.cards[view.hand[seat, index]].colours
                if place < PUBLISHED_PLAYERS:
                    out.fits[place] = max(out.fits[place], survey.cards[view.hand[seat, index]].fit)
        seat = next_seat(tables, seat)
    out.hand_food, out.hand_food_later = _food_in(view, held & view.standees), _food_in(view, held & ~view.standees)
    out.food_soon = _food_in(view, route.colours_soon & view.standees)
    out.food_soon_later = _food_in(view, route.colours_soon & ~view.standees)
    out.route_food, out.rough = min(route.food, 12) / 3, min(route.rough, 12) / 3
    sites = view.unbuilt if tables.players > 1 else 0
    areas, steps = sites & route.passed_soon, sites & ~nonzero_lanes(load(view.bonus, ()) - STEP_BONUS)
    while areas:
        out.bonuses_soon[known_bonus(view, lowest_bit(areas))] += 1
        areas &= areas - 1
    out.route_step_bonuses = bit_count(steps & route.passed) / 2
    for _ in range(bit_count(steps)):  # one division would round differently, and change the games
        out.step_bonuses += 1 / 3
    out.onward_purple = bit_count(bare_purple(tables, view, goal_area(view, survey.tour[1]))) / 3


@kernel
def _nearer_lion(tables: Tables, view: View, survey: Survey) -> int:
    her_area = area_at(tables, view.matriarch)
    return int(survey.nearness[1, her_area] > survey.nearness[0, her_area])


@kernel
def write_lions(tables: Tables, view: View, survey: Survey, out: Record) -> None:
    her_area = area_at(tables, view.matriarch)
    nearer = _nearer_lion(tables, view, survey)
    for rank in range(watched_count(view)):
        lion, watched = rank ^ nearer, watched_lion(tables, view, rank ^ nearer)
        out.by_matriarch[rank] = survey.nearness[lion, her_area] / 8
        out.on_matriarch[rank] = max(0, 2 - tables.area_distance[view.lion_area[watched], her_area]) / 2
        out.by_front[rank] = survey.nearness[lion, area_at(tables, survey.front)] / 8
        out.by_goal[rank] = survey.nearness[lion, goal_area(view, survey.tour[0])] / 8
        out.by_onward[rank] = survey.nearness[lion, goal_area(view, survey.tour[1])] / 8
        out.lions_soon += survey.nearness[lion, area_at(tables, survey.route.soon)] / 12
        out.lions_later += survey.nearness[lion, area_at(tables, survey.route.later)] / 12
        out.stands[rank] = view.lion_stands[watched]
    out.one_lion = watched_count(view) < 2
    if watched_count(view) == 2:
        one, other = watched_lion(tables, view, 0), watched_lion(tables, view, 1)
        apart = tables.area_distance[view.lion_area[one], view.lion_area[other]]
        out.lions_apart, out.lions_together = min(apart, 6) / 3, apart == 0
    out.exposed, out.exposed_later = min(survey.exposed, 16) / 5, min(survey.exposed_later, 16) / 5
    out.closing = survey.closing / 8
    for level in range(3):
        out.peril[level] = survey.peril > level
    out.expected_loss, out.expected_catch = out.exposed * out.lion_odds, out.peril[2] * out.lion_odds


@kernel
def write_march(tables: Tables, view: View, survey: Survey, lions: int, turns: int, out: Record) -> None:
    route = survey.route
    soon, later, hemmed = foresee_march(tables, view, route, lions, turns)
    out.chases_soon, out.chases_later, out.hemmed = soon / 2, later / 2, hemmed / 2
    refuge = refuge_in(tables, view, survey, area_at(tables, survey.front))
    out.front_peril, out.front_closing = refuge.peril / 2, refuge.closing / 8
    nearer = _nearer_lion(tables, view, survey)
    for rank in range(watched_count(view)):
        area = view.lion_area[watched_lion(tables, view, rank ^ nearer)]
        closest = UNREACHABLE << 8  # the distance, and in the low byte the step
        for step in range(0, route.steps + 1, 2):
            closest = min(closest, tables.area_distance[area, route.areas[step]] << 8 | step)
        out.lion_ahead[rank], out.lion_off_route[rank] = min(closest & 255, 24) / 10, min(closest >> 8, 4) / 2
