"""What the players who come next could do with the cards that they hold, in the 7 x 7 cells round a move.

A set of those cells is one integer with a byte a row, so a footprint is tried in every place with a few shifts.
"""

from typing import Any

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, inline_kernel, kernel
from tembo_sim.engine.jit.memory import address_of, copy_bytes, local_record, record_dtype
from tembo_sim.engine.jit.simd import bit_window, filled, lanes_below, load, nonzero_lanes, shifted_down, store
from tembo_sim.games.tembo.bots.features.distances import FAR
from tembo_sim.games.tembo.bots.features.records import Scene, Terrain
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT, ROW_STEP, bit_of, row_of
from tembo_sim.games.tembo.rules.language import RICH, ROUGH_COST
from tembo_sim.games.tembo.rules.legal import turns_freely
from tembo_sim.games.tembo.rules.limits import MAX_HAND
from tembo_sim.games.tembo.rules.placing import rough_price
from tembo_sim.games.tembo.rules.state import MATRIARCH_CARD

RADIUS = 3
INSIDE = 0x007F7F7F7F7F7F7F
_OUTSIDE = 1 << 62  # a place whose way is FAR
MIDDLE = 8 * RADIUS + RADIUS
NO_CARD = -1
_ENERGY_MERIT, _TREE_SPACE_MERIT, _PURPLE_MERIT, _WATER_MERIT = 6, 2, 5, 3

_MOST_FOOTPRINTS = 4 * MAX_HAND
_GROUPS = _MOST_FOOTPRINTS // 8

# One seat's footprints, in every facing that it may use. Eight are tried at once.
REACH = record_dtype(
    ("shifts", "i8", (_GROUPS, 9, 8)),  # the place of each of a footprint's cells, the last repeated to fill
    ("cells", "i8", (_MOST_FOOTPRINTS,)),
    *((name, "i2", (_MOST_FOOTPRINTS,)) for name in ("card", "size", "rough_extra")),
    *((name, "i8") for name in ("count", "largest", "seat", "single_rough")),
)
_PLACEMENTS = record_dtype(("cells", "i8", (49 * (_MOST_FOOTPRINTS + 1),)))
_FITS = record_dtype(("places", "i8", (8,)))

SCENE = record_dtype(
    ("way", "i2", (64,)),
    *((name, "i8") for name in ("corner", "empty", "rough", "near", "purple", "water")),
    *((name, "i8", (COLOUR_COUNT,)) for name in ("trees", "energy")),
    ("food", "i8"),  # the empty spaces of trees that would yield energy
    ("later_food", "i8"),  # and of those whose standee lies down
)


@inline_kernel
def scene_shift(offset: int) -> int:
    return 8 * row_of(offset) + bit_of(offset)


@kernel
def _add_footprint(reach: Record, card: int, shape: Record, rough_price: int) -> None:
    index, cells = reach.count, 0
    for part in range(reach.largest):
        offset = shape.offset[min(part, shape.size - 1)]
        place = reach.shifts[index >> 3, part, index & 7] = scene_shift(offset)
        cells |= 1 << place
    reach.cells[index], reach.card[index] = cells, card
    reach.size[index], reach.rough_extra[index] = shape.size, rough_price - 1
    reach.count = index + 1


@kernel
def gather_reach(tables: Tables, view: View, seat: int, reach: Record) -> None:
    reach.seat, reach.count, reach.largest, reach.single_rough = seat, 0, 0, view.terms[ROUGH_COST]
    for index in range(view.hand_count[seat]):
        card = view.hand[seat, index]
        reach.largest = max(reach.largest, tables.cards[card].shape[0].size if card < MATRIARCH_CARD else 0)
    for index in range(view.hand_count[seat]):
        card = view.hand[seat, index]
        if card >= MATRIARCH_CARD:  # or hidden
            continue
        price = rough_price(tables, view, card)
        reach.single_rough = min(reach.single_rough, price)
        if not turns_freely(tables, view, card):
            _add_footprint(reach, card, tables.cards[card].shape[tables.facing[seat]], price)
            continue
        for facing in range(4):
            if tables.cards[card].shape[facing].first_facing == facing:
                _add_footprint(reach, card, tables.cards[card].shape[facing], price)


@kernel
def spread(cells: int) -> int:
    """The cells and those adjacent to them."""
    cells = (cells | cells << 1 | cells >> 1) & INSIDE
    return (cells | cells << 8 | cells >> 8) & INSIDE


@kernel
def in_scene(spots: int) -> int:
    """An area's spots, in a scene that is centred on it."""
    return (spots & 7 | (spots & 56) << 5 | (spots & 448) << 10) << MIDDLE - 9


@kernel
def place_in(scene: Scene, cell: int) -> int:
    """A cell's bit, for a cell that lies in the scene."""
    return scene_shift(cell - scene.corner)


@kernel
def cell_in(scene: Scene, place: int) -> int:
    return scene.corner + (place >> 3) * ROW_STEP + (place & 7)


@kernel
def frame_scene(view: View, terrain: Terrain, middle: int, scene: Scene) -> None:
    """Fill the scene with the map round a cell as it is now. Call `find_food` after making any changes to it."""
    top, left = row_of(middle) - RADIUS, bit_of(middle) - RADIUS
    corner = scene.corner = top * ROW_STEP + left
    scene.empty = bit_window(view.empty, top, left) & INSIDE
    scene.rough = bit_window(view.rough, top, left)
    scene.near = bit_window(view.near, top, left) & INSIDE
    scene.purple = bit_window(terrain.purple, top, left)
    scene.water = bit_window(terrain.water, top, left)
    for colour in range(COLOUR_COUNT):
        scene.trees[colour] = bit_window(terrain.trees[colour].rows, top, left)
    _copy_window(scene.way, terrain.way, corner)
    scene.way[lowest_bit(_OUTSIDE)] = FAR


@inline_kernel
def _copy_window(target: Any, source: Any, corner: int) -> None:
    for line in range(2 * RADIUS + 1):
        copy_bytes(address_of(target) + 16 * line, address_of(source) + 2 * (corner + line * ROW_STEP), 16)


@kernel
def find_food(view: View, scene: Scene, standees: int) -> None:
    food = every = 0
    for colour in range(COLOUR_COUNT):
        every |= scene.trees[colour] * (view.standees_in_play >> colour & 1)
        yields = (standees >> colour & 1) * (view.terms[RICH + colour] > 0)
        scene.trees[colour] &= scene.empty * yields
        scene.energy[colour] = view.terms[RICH + colour]
        food |= scene.trees[colour]
    scene.food, scene.later_food = food, every & scene.empty & ~food


@inline_kernel
def best_way(scene: Scene, cells: int) -> int:
    way = FAR
    while True:
        for _ in range(3):  # most sets have no more, and a fixed count spares a branch
            way = min(way, scene.way[lowest_bit(cells | _OUTSIDE)])
            cells &= cells - 1
        if cells == 0:
            return way


@inline_kernel
def cells_within(scene: Scene, way: int) -> int:
    """The scene's cells that have no more than this much way left."""
    return lanes_below(load(scene.way, ()), min(way, FAR - 1) + 1) & INSIDE


@kernel
def cover_in_scene(scene: Scene, cells: int, way: int) -> int:
    """Cover these cells, and return the way left afterwards."""
    scene.empty &= ~cells
    scene.near |= spread(cells)
    scene.food &= ~cells
    return min(way, best_way(scene, cells))


@inline_kernel
def _energy_under(scene: Scene, cells: int) -> int:
    """The energy from the trees that covering these cells would complete."""
    eaten, energy = scene.food & cells & ~spread(scene.food & ~cells), 0
    for colour in range(COLOUR_COUNT):
        energy += scene.energy[colour] * (scene.trees[colour] & eaten != 0)
    return energy


@kernel
def _merit(scene: Scene, cells: int, way_gained: int, energy: int) -> int:
    """A rough worth of one placement, in the units of way."""
    prizes = _PURPLE_MERIT * bit_count(cells & scene.purple) + _WATER_MERIT * bit_count(cells & scene.water)
    return max(0, way_gained) + _ENERGY_MERIT * energy + _TREE_SPACE_MERIT * bit_count(cells & scene.food) + prizes


@inline_kernel
def _furthest(scene: Scene, cells: int) -> int:
    """The one of these cells that has the least way left to go, as a set of bits. Empty if there is none."""
    best, rest = FAR << 6, cells
    while True:
        for _ in range(4):
            place = lowest_bit(rest | _OUTSIDE)
            best, rest = min(best, scene.way[place] << 6 | place), rest & rest - 1
        if rest == 0:
            return cells & 1 << (best & 63)


@inline_kernel
def _prizes(scene: Scene) -> int:
    return scene.food | scene.purple | scene.water


@kernel
def best_step(scene: Scene, way: int) -> int:
    """The single space of most merit, as a set; empty if there is none."""
    singles, best_merit, best = scene.empty & scene.near, -1, 0
    singles &= _furthest(scene, singles) | _prizes(scene)
    while singles:
        cell = singles & -singles
        singles ^= cell
        merit = _merit(scene, cell, way - scene.way[lowest_bit(cell)], _energy_under(scene, cell))
        best_merit, best = max(best_merit, merit), cell if merit > best_merit else best
    return best


@inline_kernel
def _find_fits(scene: Scene, reach: Record, group: int, wanted: int, fits: Record) -> int:
    """Where each of eight footprints would lie on empty spaces, touch the herd and cover a wanted space.

    Returns the footprints that fit somewhere.
    """
    shifts = load(reach.shifts, (group, 0))
    empty, near, worthy = filled(shifts, scene.empty), filled(shifts, scene.near), filled(shifts, wanted)
    places, touches, gains = shifted_down(empty, shifts), shifted_down(near, shifts), shifted_down(worthy, shifts)
    for part in range(1, reach.largest):
        shifts = load(reach.shifts, (group, part))
        places = places & shifted_down(empty, shifts)
        touches, gains = touches | shifted_down(near, shifts), gains | shifted_down(worthy, shifts)
    store(fits.places, (), places & touches & gains)
    return nonzero_lanes(places & touches & gains) & (1 << reach.count - 8 * group) - 1


@inline_kernel
def _list_placements(scene: Scene, reach: Record, elephants: int, played: int, way: int, found: Record) -> int:
    """List the placements that gain way or cover a prize. Of single spaces with no prize, list only the furthest."""
    singles = scene.empty & scene.near & (-1 if elephants >= reach.single_rough else ~scene.rough)
    ahead = cells_within(scene, way - 1)
    singles &= _furthest(scene, singles & ahead) | _prizes(scene)
    count = bit_count(singles)
    for index in range(count):
        found.cells[index] = singles & -singles
        singles &= singles - 1
    fits = local_record(_FITS)
    for group in range(reach.count + 7 >> 3):
        lanes = _find_fits(scene, reach, group, ahead | _prizes(scene), fits)
        while lanes:
            lane = lowest_bit(lanes)
            index, places = 8 * group + lane, fits.places[lane]
            fits.places[lane] = places & places - 1
            lanes ^= (places & places - 1 == 0) << lane
            cells = found.cells[count] = reach.cells[index] << lowest_bit(places)
            price = reach.size[index] + reach.rough_extra[index] * bit_count(cells & scene.rough)
            count += (price <= elephants) & (reach.card[index] != played)
    return count


@kernel
def prospect(scene: Scene, reach: Record, elephants: int, played: int, way: int) -> tuple[int, int, int, int, int]:
    """What one placement could bring to a herd with this much `way` left. `played` is a card that will be gone.

    Returns the least way left, the most energy and the most purple, each perhaps from a different placement; then the
    merit and the cells of the best placement overall. Purple spaces count two each, and seven more for the last one.
    """
    least_way, most_energy, purple, best_merit, best_cells = FAR, 0, 0, 0, 0
    found = local_record(_PLACEMENTS)
    if elephants > 0:
        for index in range(_list_placements(scene, reach, elephants, played, way, found)):
            cells = found.cells[index]
            reached, energy = best_way(scene, cells), _energy_under(scene, cells)
            merit = _merit(scene, cells, way - reached, energy)
            least_way, most_energy = min(least_way, reached), max(most_energy, energy)
            purple = max(purple, bit_count(cells & scene.purple))
            best_merit, best_cells = max(best_merit, merit), cells if merit > best_merit else best_cells
    finishes = purple > 0 and purple == bit_count(scene.purple & scene.empty)
    return least_way, most_energy, 2 * purple + 7 * finishes, best_merit, best_cells
