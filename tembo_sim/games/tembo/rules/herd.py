"""What lies on the map: faces, and the herd that covers their spaces."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembo.rules.grid import START_AREA, area_of, bit_of, row_of, spot_of
from tembo_sim.games.tembo.rules.state import UNREACHABLE


@kernel
def lay_face(tables: Tables, state: State, area: int, face: int) -> None:
    """Put a face on an area that holds none of the herd, in place of any other."""
    state.face[area] = face
    row, bit = row_of(tables.area_cell[area]), bit_of(tables.area_cell[area])
    spaces, rough = tables.faces[face].spaces, tables.faces[face].rough
    for line in range(3):
        state.empty[row + line] = state.empty[row + line] & ~(7 << bit) | (spaces >> 3 * line & 7) << bit
        state.rough[row + line] = state.rough[row + line] & ~(7 << bit) | (rough >> 3 * line & 7) << bit


@kernel
def area_at(tables: Tables, cell: int) -> int:
    return area_of(tables.site[cell])


@kernel
def terrain_at(tables: Tables, state: State, cell: int) -> int:
    site = tables.site[cell]
    return tables.faces[state.face[area_of(site)]].terrain[spot_of(site)]


@kernel
def is_sheltered(tables: Tables, state: State, cell: int) -> bool:
    return tables.shelters != 0 and tables.shelters >> terrain_at(tables, state, cell) & 1 != 0


@kernel
def cells_apart(cell: int, other: int) -> int:
    return max(abs(row_of(cell) - row_of(other)), abs(bit_of(cell) - bit_of(other)))


@kernel
def cells_to_herd(state: State, cell: int) -> int:
    nearest = cells_apart(cell, state.matriarch)
    for index in range(state.herd_count):
        nearest = min(nearest, cells_apart(cell, state.herd[index].cell))
    return nearest


@kernel
def steps_to_herd(tables: Tables, state: State, area: int) -> int:
    """L2's distance, from an area of the savanna."""
    nearest, areas = UNREACHABLE, state.herd_areas
    while areas:
        nearest = min(nearest, tables.area_distance[area, lowest_bit(areas)])
        areas &= areas - 1
    return nearest


@kernel
def is_rough(state: State, cell: int) -> int:
    return state.rough[row_of(cell)] >> bit_of(cell) & 1


@kernel
def cover(tables: Tables, state: State, cell: int) -> None:
    row, bit, site = row_of(cell), bit_of(cell), tables.site[cell]
    state.empty[row] &= ~(1 << bit)
    state.covered[area_of(site)] |= 1 << spot_of(site)
    state.herd_areas |= 1 << area_of(site)
    for line in range(row - 1, row + 2):
        state.near[line] |= 7 << bit - 1
    state.near_top = min(state.near_top, row - 1)
    state.near_bottom = max(state.near_bottom, row + 1)


@kernel
def uncover(tables: Tables, state: State, cell: int) -> None:
    """Free a cell. `near` and `herd_areas` are out of date until `regroup` has run."""
    site = tables.site[cell]
    state.covered[area_of(site)] &= ~(1 << spot_of(site))
    if area_of(site) != START_AREA:  # M3
        state.empty[row_of(cell)] |= 1 << bit_of(cell)


@kernel
def put_elephants(tables: Tables, state: State, cell: int, elephants: int) -> None:
    member = state.herd[state.herd_count]
    member.cell, member.seat, member.elephants = cell, state.seat, elephants
    state.herd_count += 1
    state.rested[state.seat] -= elephants
    state.on_map[state.seat] += elephants
    cover(tables, state, cell)


@kernel
def regroup(tables: Tables, state: State) -> None:
    """Free the spaces that have no elephant left, and bring `near` up to date."""
    for row in range(state.near_top, state.near_bottom + 1):
        state.near[row] = 0
    state.herd_areas = 0
    state.near_top = state.near_bottom = row_of(state.matriarch)
    cover(tables, state, state.matriarch)
    kept = 0
    for index in range(state.herd_count):
        member = state.herd[index]
        if member.elephants == 0:
            uncover(tables, state, member.cell)
        else:
            cover(tables, state, member.cell)
            state.herd[kept] = member
            kept += 1
    state.herd_count = kept


@kernel
def take_elephants(tables: Tables, state: State, area: int, most: int) -> int:
    """L3: take elephants off an area, the earliest placed first, and return their number."""
    taken = 0
    for index in range(state.herd_count):
        member = state.herd[index]
        if area_at(tables, member.cell) == area and not is_sheltered(tables, state, member.cell):
            count = min(member.elephants, most - taken)
            member.elephants -= count
            state.on_map[member.seat] -= count
            taken += count
    if taken:
        regroup(tables, state)
    return taken


@kernel
def recall_herd(tables: Tables, state: State, rested: bool) -> None:
    """A1.2. The pieces that travel with the herd go to the Matriarch."""
    for seat in range(tables.players):
        (state.rested if rested else state.tired)[seat] += state.on_map[seat]
        state.on_map[seat] = 0
    for index in range(state.herd_count):
        uncover(tables, state, state.herd[index].cell)
    state.herd_count = 0
    regroup(tables, state)
    for piece in range(tables.piece_count):
        if state.pieces_led >> piece & 1:
            state.piece_cell[piece] = state.matriarch


@kernel
def has_room(state: State) -> bool:
    """Whether any empty space is adjacent to the herd."""
    room = 0
    for row in range(state.near_top, state.near_bottom + 1):
        room |= state.empty[row] & state.near[row]
    return room != 0
