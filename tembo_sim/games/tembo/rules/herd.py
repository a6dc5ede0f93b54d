"""What lies on the map: faces, and the herd that covers their spaces."""

from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules.grid import START_AREA, area_of, bit_of, row_of, spot_of

EVERY_AREA, NO_AREA = -1, -2


@kernel
def lay_face(tables: Record, state: Record, area: int, face: int) -> None:
    """Put a face on an area that holds none of the herd, in place of any other."""
    state.face[area] = face
    row, bit = row_of(tables.area_cell[area]), bit_of(tables.area_cell[area])
    spaces, rough = tables.faces[face].spaces, tables.faces[face].rough
    for line in range(3):
        state.empty[row + line] = state.empty[row + line] & ~(7 << bit) | (spaces >> 3 * line & 7) << bit
        state.rough[row + line] = state.rough[row + line] & ~(7 << bit) | (rough >> 3 * line & 7) << bit


@kernel
def area_at(tables: Record, cell: int) -> int:
    return area_of(tables.site[cell])


@kernel
def is_rough(state: Record, cell: int) -> int:
    return state.rough[row_of(cell)] >> bit_of(cell) & 1


@kernel
def cover(tables: Record, state: Record, cell: int) -> None:
    row, bit, site = row_of(cell), bit_of(cell), tables.site[cell]
    state.empty[row] &= ~(1 << bit)
    state.covered[area_of(site)] |= 1 << spot_of(site)
    state.herd_areas |= 1 << area_of(site)
    for line in range(row - 1, row + 2):
        state.near[line] |= 7 << bit - 1
    state.near_top = min(state.near_top, row - 1)
    state.near_bottom = max(state.near_bottom, row + 1)


@kernel
def uncover(tables: Record, state: Record, cell: int) -> None:
    """Free a cell. `near` and `herd_areas` are out of date until `remove_elephants` has run."""
    site = tables.site[cell]
    state.covered[area_of(site)] &= ~(1 << spot_of(site))
    if area_of(site) != START_AREA:  # M3
        state.empty[row_of(cell)] |= 1 << bit_of(cell)


@kernel
def put_elephants(tables: Record, state: Record, cell: int, elephants: int) -> None:
    member = state.herd[state.herd_count]
    member.cell, member.seat, member.elephants = cell, state.seat, elephants
    state.herd_count += 1
    state.rested[state.seat] -= elephants
    state.on_map[state.seat] += elephants
    cover(tables, state, cell)


@kernel
def remove_elephants(tables: Record, state: Record, area: int) -> int:
    """Take the elephants off one area, EVERY_AREA or NO_AREA, and return their number. Brings `near` up to date."""
    for row in range(state.near_top, state.near_bottom + 1):
        state.near[row] = 0
    state.herd_areas = 0
    state.near_top = state.near_bottom = row_of(state.matriarch)
    cover(tables, state, state.matriarch)
    removed = kept = 0
    for index in range(state.herd_count):
        member = state.herd[index]
        if area in (EVERY_AREA, area_at(tables, member.cell)):
            uncover(tables, state, member.cell)
            state.on_map[member.seat] -= member.elephants
            removed += member.elephants
        else:
            cover(tables, state, member.cell)
            state.herd[kept] = member
            kept += 1
    state.herd_count = kept
    return removed


@kernel
def has_room(state: Record) -> bool:
    """Whether any empty space is adjacent to the herd."""
    room = 0
    for row in range(state.near_top, state.near_bottom + 1):
        room |= state.empty[row] & state.near[row]
    return room != 0
