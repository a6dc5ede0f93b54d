"""Pick out the moves that are worth scoring, and describe them without repeating work."""

from tembo_sim.engine.core.records import Moves, Tables, View
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import Record, disjoint_kernel, kernel
from tembo_sim.engine.jit.memory import local_record, record_dtype
from tembo_sim.engine.jit.simd import store
from tembo_sim.games.tembo.bots.features.build import matters_to_walk, note_bonus
from tembo_sim.games.tembo.bots.features.common import note_card
from tembo_sim.games.tembo.bots.features.describe import describe_move
from tembo_sim.games.tembo.bots.features.distances import FAR, STEP_COST, spot_cell
from tembo_sim.games.tembo.bots.features.hands import NO_HELD_CARD
from tembo_sim.games.tembo.bots.features.herd_distances import walk_to
from tembo_sim.games.tembo.bots.features.move import BUILDING, FEATURES, PLACING
from tembo_sim.games.tembo.bots.features.records import Survey
from tembo_sim.games.tembo.bots.features.sketch import SKETCH, earlier_single
from tembo_sim.games.tembo.bots.features.survey import BONUS_KINDS
from tembo_sim.games.tembo.rules import moves as codes
from tembo_sim.games.tembo.rules.grid import CELLS, TREE, WATER, bit_of, row_of
from tembo_sim.games.tembo.rules.herd import area_at
from tembo_sim.games.tembo.rules.moves import card_of, differ_only_in_seat, how_of, kind_of, seat_of, where_of
from tembo_sim.games.tembo.rules.state import MAX_MOVES, NEW_BONUS, OFFERING

_PLACING_LAG, _CALLING_LAG = STEP_COST, 2 * STEP_COST  # how far behind the front a space with no prize may lie
_LION_IS_CLOSE = 8

SHORTLIST = record_dtype(
    ("features", FEATURES, (MAX_MOVES,)),
    ("sketches", SKETCH, (MAX_MOVES,)),
    ("keys", "i8", (MAX_MOVES + 8,)),  # by which the screen ranks the moves; read eight at a time
    ("index", "i4", (MAX_MOVES,)),  # in the list of legal moves
    ("family", "i4", (MAX_MOVES,)),
    ("single", "i4", (CELLS,)),  # where a card's single placement on the cell was last put; may be stale
    ("count", "i8"),
    ("kept", "i8"),  # the first so many are those that the screen kept
    ("described", "i8"),  # and the first so many have features
)
_SPARES = record_dtype(("best", "i8", (BONUS_KINDS,)))  # by bonus, the rating of its most remote area


@kernel
def _building_sites(tables: Tables, view: View, survey: Survey) -> tuple[int, int]:
    """The areas near the route, and for each bonus the most remote area, where a build only collects the bonus.

    It avoids branching on an area, since the CPU could not predict that.
    """
    spares = local_record(_SPARES)
    store(spares.best, (), -1)
    useful, areas = 0, view.unbuilt
    while areas:
        area = lowest_bit(areas)
        areas &= areas - 1
        site, middle, matters = survey.sites[area], spot_cell(tables, area, 4), matters_to_walk(tables, survey, area)
        is_far_ahead = (walk_to(survey.walks, middle) == FAR) & (survey.terrain.way[middle] < survey.way)
        remoteness = max(0, min(site.detour, site.onward_detour, site.later_detour)) * (not is_far_ahead)
        bonus = view.bonus[area] * ((tables.players > 1) | (view.bonus[area] >= NEW_BONUS))
        useful |= matters << area
        rating = remoteness << 6 | 63 - area
        spares.best[bonus] = max(spares.best[bonus], -1 if matters else rating)
    spare = 0
    for bonus in range(BONUS_KINDS):
        spare |= (spares.best[bonus] >= 0) << 63 - (spares.best[bonus] & 63)
    return useful, spare


@kernel
def _is_worth_covering(view: View, survey: Survey, cell: int, lag: int) -> bool:
    """Whether a space keeps up with the front, leads on to the goal after the next, or has a prize."""
    terrain, onward = survey.terrain, survey.tour[1]
    edible = (view.standees << TREE | 1 << WATER | survey.prize_terrains) >> terrain.kind[cell] & 1
    leads_on = terrain.to_goal[cell, onward] - terrain.cost[cell] < survey.herd_costs[onward]
    is_purple = terrain.purple[row_of(cell)] >> bit_of(cell) & 1
    return (terrain.way[cell] <= survey.way + lag) | leads_on | (edible | is_purple != 0)


@kernel
def _is_worth_placing(tables: Tables, view: View, survey: Survey, move: int) -> bool:
    if kind_of(move) != codes.PLACE or how_of(move) == codes.SINGLE:
        return _is_worth_covering(view, survey, where_of(move), _PLACING_LAG)
    shape, worth = tables.cards[card_of(move)].shape[how_of(move)], False
    for index in range(shape.size):
        worth |= _is_worth_covering(view, survey, where_of(move) + shape.offset[index], _PLACING_LAG)
    return worth


@kernel
def _is_worth_calling(tables: Tables, view: View, survey: Survey, cell: int) -> bool:
    front = area_at(tables, survey.front)
    may_flee = min(survey.nearness[0, front], survey.nearness[1, front]) >= _LION_IS_CLOSE
    return may_flee or cell == view.matriarch or _is_worth_covering(view, survey, cell, _CALLING_LAG)


@kernel
def _reuse(tables: Tables, view: View, survey: Survey, moves: Moves, place: int, shortlist: Record) -> bool:
    """Fill a place on the shortlist from an earlier move that differs only in its seat or card, if any."""
    move = moves.code[shortlist.index[place]]
    cell = where_of(move)
    if kind_of(move) == codes.BUILD:
        if place == 0 or not differ_only_in_seat(moves.code[shortlist.index[place - 1]], move):
            return False
        shortlist.features[place], shortlist.family[place] = shortlist.features[place - 1], BUILDING
        note_bonus(tables, view, survey, cell, seat_of(move), shortlist.features[place])
        return True
    earlier = earlier_single(view, moves, shortlist, place) if tables.players > 2 else -1
    if earlier < 0:
        return False
    shortlist.features[place], shortlist.family[place] = shortlist.features[earlier], PLACING
    features = shortlist.features[place]
    features.kind = 1 + kind_of(move)
    note_card(survey, card_of(move) if kind_of(move) == codes.PLACE else NO_HELD_CARD, features)
    return True


@disjoint_kernel
def describe_listed(tables: Tables, view: View, survey: Survey, moves: Moves, shortlist: Record) -> None:
    for place in range(shortlist.described):
        if not _reuse(tables, view, survey, moves, place, shortlist):
            move = moves.code[shortlist.index[place]]
            shortlist.family[place] = describe_move(tables, view, survey, move, shortlist.features[place])


@disjoint_kernel
def shortlist_moves(tables: Tables, view: View, survey: Survey, moves: Moves, shortlist: Record) -> None:
    """List the moves worth scoring.

    It skips placements behind the herd that gain nothing. Of the areas far from the route, it keeps one for each bonus.
    """
    useful = spare = 0
    if kind_of(moves.code[0]) == codes.BUILD:  # builds come first
        useful, spare = _building_sites(tables, view, survey)
    count, builds, facing = 0, 0, tables.facing[view.seat]
    while builds < moves.count and kind_of(moves.code[builds]) == codes.BUILD:
        move, shortlist.index[count] = moves.code[builds], builds
        count += (useful | spare if how_of(move) == facing else useful) >> where_of(move) & 1
        builds += 1
    actions = count
    for index in range(builds, moves.count):
        move, kind, keep = moves.code[index], kind_of(moves.code[index]), True
        if kind in (codes.PLACE, codes.STEP, codes.TOKEN_PLACE):
            keep = _is_worth_placing(tables, view, survey, move)
        elif kind == codes.MATRIARCH:
            keep = _is_worth_calling(tables, view, survey, where_of(move))
        elif kind == codes.USE:  # only the look-ahead can tell, but one answer to an offer must be here
            keep = view.phase == OFFERING and index == moves.count - 1
        shortlist.index[count] = index
        count += keep
        actions += keep & (kind in (codes.PLACE, codes.STEP))
    if not actions:  # then even a placement that leads nowhere may be the least harm
        for index in range(moves.count):
            shortlist.index[count] = index
            count += kind_of(moves.code[index]) in (codes.PLACE, codes.STEP)
    if count == 0:  # a rule has barred all that were worth scoring
        shortlist.index[0], count = 0, 1
    shortlist.count = shortlist.kept = shortlist.described = count
