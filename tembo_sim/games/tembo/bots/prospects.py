"""What the players who come next could do with the cards that they hold, in the 7 x 7 cells round a move.

A set of those cells is one integer with a byte a row, so a footprint is tried in every place with a few shifts.
"""

from typing import Any

from tembo_sim.engine.bits import bit_count, lowest_bit
from tembo_sim.engine.compiling import Record, inline_kernel, kernel
from tembo_sim.engine.pointers import address_of, copy_bytes, record_dtype
from tembo_sim.engine.vectors import bit_window, keep_lanes, least, load
from tembo_sim.games.tembo.bots.terrain import FAR
from tembo_sim.games.tembo.grid import COLOUR_COUNT, ROW_STEP, bit_of, row_of
from tembo_sim.games.tembo.limits import MAX_HAND
from tembo_sim.games.tembo.rules.legal import turns_freely
from tembo_sim.games.tembo.rules.placing import rough_price
from tembo_sim.games.tembo.state import MATRIARCH_CARD, RICH, ROUGH_COST

RADIUS = 3
INSIDE = 0x007F7F7F7F7F7F7F
MIDDLE = 8 * RADIUS + RADIUS
NO_CARD = -1

_FOOTPRINT = record_dtype(("cells", "i8"), ("card", "i2"), ("size", "i2"), ("rough_extra", "i2"))

# One seat's footprints, in every facing that it may use.
REACH = record_dtype(
    ("count", "i8"), ("seat", "i8"), ("single_rough", "i8"), ("footprints", _FOOTPRINT, (4 * MAX_HAND,))
)

SCENE = record_dtype(
    ("way", "i2", (64,)),
    *((name, "i8") for name in ("corner", "empty", "rough", "near", "purple", "water")),
    ("trees", "i8", (COLOUR_COUNT,)),
    ("food", "i8"),  # the empty spaces of trees that would yield energy
)


@kernel
def gather_reach(tables: Record, view: Record, seat: int, reach: Record) -> None:
    reach.seat, reach.count, reach.single_rough = seat, 0, view.terms[ROUGH_COST]
    for index in range(view.hand_count[seat]):
        card = view.hand[seat, index]
        if card >= MATRIARCH_CARD:  # or hidden
            continue
        price = rough_price(tables, view, card)
        reach.single_rough = min(reach.single_rough, price)
        for facing in range(4):
            shape = tables.cards[card].shape[facing]
            is_new = shape.first_facing == facing if turns_freely(tables, view, card) else facing == tables.facing[seat]
            if is_new:
                footprint = reach.footprints[reach.count]
                footprint.card, footprint.size, footprint.rough_extra = card, shape.size, price - 1
                footprint.cells = 0
                for part in range(shape.size):
                    footprint.cells |= 1 << 8 * row_of(shape.offset[part]) + bit_of(shape.offset[part])
                reach.count += 1


@kernel
def spread(cells: int) -> int:
    """The cells and those adjacent to them."""
    cells = (cells | cells << 1 | cells >> 1) & INSIDE
    return (cells | cells << 8 | cells >> 8) & INSIDE


@kernel
def place_in(scene: Record, cell: int) -> int:
    """A cell's bit, for a cell that lies in the scene."""
    return 8 * row_of(cell - scene.corner) + bit_of(cell - scene.corner)


@kernel
def cell_in(scene: Record, place: int) -> int:
    return scene.corner + (place >> 3) * ROW_STEP + (place & 7)


@kernel
def frame_scene(view: Record, terrain: Record, middle: int, scene: Record) -> None:
    """The map round a cell, as it is now. `find_food` comes after any changes to it."""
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


@inline_kernel
def _copy_window(target: Any, source: Any, corner: int) -> None:
    for line in range(2 * RADIUS + 1):
        copy_bytes(address_of(target) + 16 * line, address_of(source) + 2 * (corner + line * ROW_STEP), 16)


@kernel
def find_food(view: Record, scene: Record, standees: int) -> None:
    food = 0
    for colour in range(COLOUR_COUNT):
        yields = (standees >> colour & 1) * (view.terms[RICH + colour] > 0)
        scene.trees[colour] &= scene.empty * yields
        food |= scene.trees[colour]
    scene.food = food


@inline_kernel
def best_way(scene: Record, cells: int) -> int:
    return least(keep_lanes(load(scene.way, ()), cells, FAR))


@kernel
def _energy_under(view: Record, scene: Record, cells: int) -> int:
    """From the trees that these cells would leave with no empty space."""
    energy = 0
    for colour in range(COLOUR_COUNT):
        eaten = scene.trees[colour] & cells
        if eaten != 0 and spread(eaten) & scene.trees[colour] & ~cells == 0:
            energy += view.terms[RICH + colour]
    return energy


@kernel
def prospect(view: Record, scene: Record, reach: Record, elephants: int, played: int) -> tuple[int, int, int]:
    """The least way left, the most energy and the most purple spaces that one placement could bring, each by itself.

    `played` is a card that will have left the hand. Purple spaces count two each, and seven more for the last one.
    """
    if elephants <= 0:
        return FAR, 0, 0
    singles = scene.empty & scene.near & (-1 if elephants >= reach.single_rough else ~scene.rough)
    covered, purple, energy = singles, int(singles & scene.purple != 0), 0
    food = singles & scene.food
    while food:
        energy = max(energy, _energy_under(view, scene, food & -food))
        food &= food - 1
    for index in range(reach.count):
        footprint = reach.footprints[index]
        fits, touches, parts = -1, 0, footprint.cells
        while parts:
            fits &= scene.empty >> lowest_bit(parts)
            touches |= scene.near >> lowest_bit(parts)
            parts &= parts - 1
        fits &= touches * (footprint.card != played)
        while fits:
            cells = footprint.cells << lowest_bit(fits)
            fits &= fits - 1
            cells *= footprint.size + footprint.rough_extra * bit_count(cells & scene.rough) <= elephants
            covered |= cells
            purple = max(purple, bit_count(cells & scene.purple))
            if bit_count(cells & scene.food) > 1:
                energy = max(energy, _energy_under(view, scene, cells))
    finishes = purple > 0 and purple == bit_count(scene.purple & scene.empty)
    return best_way(scene, covered), energy, 2 * purple + 7 * finishes
