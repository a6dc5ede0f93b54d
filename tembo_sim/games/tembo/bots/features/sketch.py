"""A move's *sketch*: sixteen rough numbers that cost little, by which the screen picks the moves to describe in full.

Each is a level from 0 to 15, and mostly stands for the feature of the same name in move.py.
"""

from tembo_sim.engine.core.records import Moves, Tables, View
from tembo_sim.engine.jit.bits import bit_count
from tembo_sim.engine.jit.compiling import Record, disjoint_kernel, inline_kernel, kernel
from tembo_sim.engine.jit.memory import address_of, copy_bytes, local_record, record_at, record_dtype
from tembo_sim.engine.jit.simd import eight_from, filled, lanes_below, least, lesser, load, store, where_set
from tembo_sim.games.tembo.bots.features.build import bonus_outcome
from tembo_sim.games.tembo.bots.features.distances import FAR, spot_cell
from tembo_sim.games.tembo.bots.features.hands import NO_HELD_CARD
from tembo_sim.games.tembo.bots.features.herd_distances import walk_to
from tembo_sim.games.tembo.bots.features.move import BUILDING, CALLING, OTHER_MOVE, PLACING
from tembo_sim.games.tembo.bots.features.placement import note_yield
from tembo_sim.games.tembo.bots.features.records import Survey, Terrain
from tembo_sim.games.tembo.bots.features.survey import known_bonus
from tembo_sim.games.tembo.bots.features.threats import refuge_in
from tembo_sim.games.tembo.rules import moves as codes
from tembo_sim.games.tembo.rules.grid import ROW_STEP, SAVANNA_AREAS, bit_of, card_face, row_of
from tembo_sim.games.tembo.rules.herd import area_at, is_rough
from tembo_sim.games.tembo.rules.language import CAUGHT_ON_ENTRY
from tembo_sim.games.tembo.rules.limits import MAX_PLAYERS
from tembo_sim.games.tembo.rules.lions import would_be_caught
from tembo_sim.games.tembo.rules.moves import card_of, encode, how_of, kind_of, seat_of, where_of, without_place
from tembo_sim.games.tembo.rules.placing import rough_price
from tembo_sim.games.tembo.rules.supply import next_seat

SKETCH_LANES = 16
_OF_THE_CARD = ("card_tree", "card_stride", "card_shape", "card_fit")
_OF_THE_SPACES = ("kind", "way_gained", "detour", "onward_gained", "step_gain", "purple", "energy", "water")
_PLACING_LANES = (*_OF_THE_SPACES, "rested_after", "lion_near", "spaces", "exposed", *_OF_THE_CARD)
_CALLING_LANES = (
    *(*_OF_THE_SPACES, "rested_after", "lion_near", "refuge_closing", "peril"),
    *("exposed", "energy_after", "spaces", "is_caught"),
)
# `crossing` counts the gaps and rough spaces on the route, and `tree_detour` says where the card's tree would lie.
_BUILDING_LANES = (
    *("bonus", "team_gain", "rested_after", "next_rested", "detour", "onward_detour", "distance", "lion_near"),
    *("room", "way_gained", "crossing", "tree_detour", *_OF_THE_CARD),
)
LANES_BY_FAMILY = (_PLACING_LANES, _BUILDING_LANES, _CALLING_LANES, _PLACING_LANES)
SKETCH = record_dtype(("levels", "i2", (SKETCH_LANES,)))
_PLACING, _BUILDING, _CALLING, _ = (record_dtype(*((name, "i2") for name in lanes)) for lanes in LANES_BY_FAMILY)

_YIELD = record_dtype(
    *((name, "i2") for name in ("team_gain", "water", "wasted", "half_tree", "purple", "purple_left", "energy"))
)
# What the builds on one area share: sets of its spots, and for each seat that a bonus can choose, the first such build.
_SITE = record_dtype(
    ("first_place", "i2", (MAX_PLAYERS,)), *((name, "i8") for name in ("touched", "entries", "on_route", "seats_known"))
)
_SITES = record_dtype(("sites", _SITE, (SAVANNA_AREAS,)))
_CARD_SIZE = 2 * len(_OF_THE_CARD)
_CARD_OFFSET = SKETCH.itemsize - _CARD_SIZE
_SITE_SIZE = 2 * _BUILDING_LANES.index("room")  # of the lanes that do not depend on the card
_NEARLY_BEST = 2  # of way


@inline_kernel
def _sketch_card(survey: Survey, card: int, out: Record) -> None:
    copy_bytes(address_of(out) + _CARD_OFFSET, survey.cards[card], _CARD_SIZE)


@inline_kernel
def _nearer_lion(survey: Survey, area: int) -> int:
    return max(survey.nearness[0, area], survey.nearness[1, area])


@inline_kernel
def _way_after_a_step(view: View, terrain: Terrain, cell: int) -> int:
    ways = filled(eight_from(terrain.way, cell), FAR)
    for down in range(-1, 2):
        left = cell + down * ROW_STEP - 1
        beside = view.empty[row_of(left)] >> bit_of(left) & (0b111 if down else 0b101)
        ways = lesser(ways, where_set(beside, eight_from(terrain.way, left), FAR))
    return least(ways)


@inline_kernel
def _sketch_cover(
    tables: Tables, view: View, survey: Survey, shape: Record, corner: int, vacated: int, price: int, out: Record
) -> None:
    terrain, goal = survey.terrain, survey.tour[1]
    best, onward, elephants, exposed, has_prize = FAR << 12 | corner + shape.offset[0], FAR, 0, 0, 0
    for index in range(shape.size):
        cell = corner + shape.offset[index]
        best, onward = min(best, terrain.way[cell] << 12 | cell), min(onward, terrain.to_goal[cell, goal])
        cost = 1 + (price - 1) * is_rough(view, cell)
        elephants, exposed = elephants + cost, exposed + cost * (survey.struck >> area_at(tables, cell) & 1)
        has_prize |= terrain.prizes[row_of(cell)] >> bit_of(cell)
    tip, way = best & 4095, best >> 12
    out.spaces, out.exposed, out.lion_near = shape.size, exposed, _nearer_lion(survey, area_at(tables, tip))
    out.way_gained, out.detour = survey.way - way + 1 >> 1, way - survey.way + 3 >> 2
    out.onward_gained = (survey.herd_costs[goal] - onward >> 1) + 6
    out.step_gain = (min(way, survey.way) - _way_after_a_step(view, terrain, tip) >> 1) + 8
    out.rested_after = view.rested[view.seat] - elephants
    if has_prize & 1:
        gains = local_record(_YIELD)
        gains.team_gain = gains.water = gains.wasted = gains.half_tree = gains.purple = gains.purple_left = 0
        note_yield(tables, view, shape, corner, vacated, gains)
        out.purple = gains.purple + 8 * (gains.purple_left == 1)
        out.energy, out.water = 3 * gains.energy + min(gains.half_tree, 2), gains.water
        out.rested_after += gains.team_gain


@inline_kernel
def _sketch_flight(tables: Tables, view: View, survey: Survey, cell: int, out: Record) -> None:
    refuge, moves = refuge_in(tables, view, survey, area_at(tables, cell)), cell != view.matriarch
    out.refuge_closing, out.peril, out.exposed = refuge.closing, refuge.peril, refuge.is_struck
    out.is_caught = moves and view.terms[CAUGHT_ON_ENTRY] != 0 and would_be_caught(tables, view, cell)
    out.spaces, out.energy_after = moves, view.energy + out.energy // 3


@kernel
def _study_site(tables: Tables, view: View, survey: Survey, area: int, site: Record) -> None:
    """Sets of spots: those beside the herd, the furthest of those, and those on the best route across."""
    corner, touched, ways = tables.area_cell[area], 0, survey.terrain.way
    at_entries = filled(eight_from(ways, corner), FAR)
    for line in range(3):
        beside = view.near[row_of(corner) + line] >> bit_of(corner) & 7
        touched |= beside << 3 * line
        at_entries = lesser(at_entries, where_set(beside, eight_from(ways, corner + line * ROW_STEP), FAR))
    entries, on_route, longest = 0, 0, survey.way + survey.sites[area].detour + _NEARLY_BEST
    for line in range(3):
        behind = eight_from(ways, corner + line * ROW_STEP) - least(at_entries)
        entries |= (lanes_below(behind, _NEARLY_BEST + 1) & 7) << 3 * line
    for spot in range(9):
        cell = spot_cell(tables, area, spot)
        on_route |= (walk_to(survey.walks, cell) + ways[cell] <= longest) << spot
    site.touched, site.entries, site.on_route, site.seats_known = touched, entries & touched, on_route, 0


@kernel
def _sketch_site(tables: Tables, view: View, survey: Survey, area: int, chosen: int, out: Record) -> None:
    after = bonus_outcome(tables, view, survey, area, chosen)
    out.bonus, out.team_gain = 1 + known_bonus(view, area) if tables.players > 1 else 0, after.team_gain + 3
    out.rested_after, out.next_rested = after.rested[view.seat], after.rested[next_seat(tables, view.seat)]
    out.detour, out.onward_detour = survey.sites[area].detour + 3 >> 2, survey.sites[area].onward_detour + 3 >> 2
    out.distance = walk_to(survey.walks, spot_cell(tables, area, 4)) >> 2
    out.lion_near = _nearer_lion(survey, area)


@kernel
def _sketch_builds(tables: Tables, view: View, survey: Survey, moves: Moves, shortlist: Record) -> int:
    """Returns how many there are. They come first, in runs that lay one card one way."""
    sites, count, laid = local_record(_SITES).sites, shortlist.count, -1
    known = spaces = water = rough = trees = 0
    for place in range(count):
        move = moves.code[shortlist.index[place]]
        if without_place(move) != laid:
            if kind_of(move) != codes.BUILD:
                return place
            laid, face = without_place(move), tables.faces[card_face(card_of(move), how_of(move))]
            spaces, water, rough = face.spaces + 0, face.water + 0, face.rough + 0
            trees = face.trees[0] | face.trees[1] | face.trees[2] | face.trees[3]
        area, chosen = where_of(move), seat_of(move)
        site, out = sites[area], record_at(_BUILDING, address_of(shortlist.sketches[place]))
        if not known >> area & 1:
            known |= 1 << area
            _study_site(tables, view, survey, area, site)
        if site.seats_known >> chosen & 1:
            copy_bytes(out, shortlist.sketches[site.first_place[chosen]], _SITE_SIZE)
        else:
            site.seats_known, site.first_place[chosen] = site.seats_known | 1 << chosen, place
            _sketch_site(tables, view, survey, area, chosen, out)
        out.room = bit_count(spaces & site.touched)
        out.way_gained = min(bit_count(spaces & site.entries), 3) + 4 * (water & site.touched != 0)
        out.crossing = 2 * bit_count(site.on_route & ~spaces) + bit_count(site.on_route & rough)
        out.tree_detour = min(bit_count(trees & site.touched), 2) + 3 * min(bit_count(trees & site.on_route), 2)
        _sketch_card(survey, card_of(move), out)
        shortlist.family[place] = BUILDING
    return count


@kernel
def earlier_single(view: View, moves: Moves, shortlist: Record, place: int) -> int:
    """The place on the shortlist of an earlier single placement that differs only in its card, or -1."""
    move = moves.code[shortlist.index[place]]
    kind, cell = kind_of(move), where_of(move)
    is_single = kind == codes.TOKEN_PLACE or (kind == codes.PLACE and how_of(move) == codes.SINGLE)
    if not is_single or is_rough(view, cell):
        return -1
    earlier, shortlist.single[cell] = shortlist.single[cell], place
    twin = moves.code[shortlist.index[earlier]] if earlier < place else 0
    return earlier if twin == encode(codes.PLACE, card_of(twin), cell, codes.SINGLE, 0) else -1


@disjoint_kernel
def sketch_moves(tables: Tables, view: View, survey: Survey, moves: Moves, shortlist: Record) -> None:
    """Fill in each listed move's family and sketch. The screen holds the levels to their range."""
    for place in range(_sketch_builds(tables, view, survey, moves, shortlist), shortlist.count):
        move, sketch = moves.code[shortlist.index[place]], shortlist.sketches[place]
        kind, cell, out = kind_of(move), where_of(move), record_at(_PLACING, address_of(sketch))
        is_call, plays_card = kind == codes.MATRIARCH, kind == codes.PLACE
        earlier = earlier_single(view, moves, shortlist, place)
        if earlier >= 0:
            store(sketch.levels, (), load(shortlist.sketches[earlier].levels, ()))
        else:
            store(sketch.levels, (), 0)
            if kind <= codes.TOKEN_PLACE:
                shape = tables.cards[card_of(move)].shape[how_of(move) if plays_card else codes.SINGLE]
                price = rough_price(tables, view, card_of(move)) if plays_card else 1
                _sketch_cover(tables, view, survey, shape, cell, view.matriarch * is_call, price, out)
        out.kind = kind
        _sketch_card(survey, card_of(move) if plays_card else NO_HELD_CARD, out)
        if is_call:
            _sketch_flight(tables, view, survey, cell, record_at(_CALLING, address_of(sketch)))
        shortlist.family[place] = CALLING if is_call else PLACING if kind <= codes.TOKEN_PLACE else OTHER_MOVE


@kernel
def sketched_energy(shortlist: Record, place: int) -> int:
    """The energy that the move at this place gains from trees, by its sketch."""
    if shortlist.family[place] == BUILDING:
        return 0
    return record_at(_PLACING, address_of(shortlist.sketches[place])).energy // 3
