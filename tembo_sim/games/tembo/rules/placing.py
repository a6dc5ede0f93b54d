"""P2 to P4: putting elephants on the map, and what that yields."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules import language as terms
from tembo_sim.games.tembo.rules.grid import (
    BLANK_FACE,
    DESTINATION_AREA,
    DESTINATION_FACE,
    NEW_TERRAIN,
    PURPLE,
    ROUGH,
    TREE,
    WATER,
)
from tembo_sim.games.tembo.rules.herd import area_at, cells_apart, lay_face, put_elephants, terrain_at
from tembo_sim.games.tembo.rules.language import AT_ARRIVE, AT_COVER, AT_LANDMARK, AT_REACH, AT_TREE
from tembo_sim.games.tembo.rules.state import OVER, PAW, WON
from tembo_sim.games.tembo.rules.supply import end_game, gain, gain_energy
from tembo_sim.games.tembo.rules.terms import update_terms
from tembo_sim.games.tembo.rules.triggers import fire


@kernel
def rough_price(tables: Tables, state: State, card: int) -> int:
    """P3: the elephants that a rough space takes with this card."""
    has_paw = tables.cards[card].symbols & PAW and not state.terms[terms.NO_PAW]
    return 1 if state.terms[terms.IGNORE_ROUGH] else state.terms[terms.PAW_COST if has_paw else terms.ROUGH_COST]


@kernel
def space_price(state: State, terrain: int, rough_cost: int) -> int:
    if terrain >= NEW_TERRAIN:
        return state.terms[terms.TERRAIN_COST + terrain - NEW_TERRAIN]
    return rough_cost if terrain == ROUGH else 1


@kernel
def destination_is_open(state: State) -> bool:
    return state.face[DESTINATION_AREA] != BLANK_FACE


@kernel
def open_destination_if_due(tables: Tables, state: State) -> None:
    """M4. It then stays open."""
    needed = min(tables.slots, state.terms[terms.LANDMARKS_NEEDED])
    if bit_count(state.visited) >= needed and not destination_is_open(state):
        for half in range(2):
            lay_face(tables, state, DESTINATION_AREA + half, DESTINATION_FACE + half)


@kernel
def bare_purple(tables: Tables, state: State, area: int) -> int:
    """The purple spots of an area that nothing covers."""
    return tables.faces[state.face[area]].purple & ~state.covered[area]


@kernel
def _reap_space(tables: Tables, state: State, cell: int) -> bool:
    """P4.1 to P4.3, which do not affect one another, so spaces can be taken in turn. True if the herd has arrived."""
    area, terrain = area_at(tables, cell), terrain_at(tables, state, cell)
    if terrain == WATER:  # P4.1
        state.held_back += gain(state, state.seat, state.terms[terms.WATER_GAIN])
    elif TREE <= terrain < NEW_TERRAIN:  # P4.2
        colour = terrain - TREE
        if tables.faces[state.face[area]].trees[colour] & ~state.covered[area] == 0 and state.standees >> colour & 1:
            state.standees &= ~(1 << colour)
            state.trees_eaten += 1
            gain_energy(state, state.terms[terms.RICH + colour])
    elif terrain == PURPLE and bare_purple(tables, state, area) == 0:
        if area >= DESTINATION_AREA:
            return bare_purple(tables, state, area ^ 1) == 0
        if not state.visited >> (area >> 2) & 1:  # P4.3
            state.visit_turn[bit_count(state.visited)] = state.turns
            state.visited |= 1 << (area >> 2)
            open_destination_if_due(tables, state)
    return False


@kernel
def front_of(state: State, shape: Record, corner: int) -> int:
    """R8: a placement's front is its space that is farthest from the Matriarch."""
    front = corner + shape.offset[0]
    for index in range(shape.size):
        cell = corner + shape.offset[index]
        front = cell if cells_apart(cell, state.matriarch) > cells_apart(front, state.matriarch) else front
    return front


@kernel
def _note_placement(tables: Tables, state: State, shape: Record, corner: int) -> None:
    front = front_of(state, shape, corner)
    state.spaces, state.here = shape.size, area_at(tables, front)
    for piece in range(tables.piece_count):
        if state.pieces_led >> piece & 1 and (tables.pieces[piece].follows_placements or front == state.matriarch):
            state.piece_cell[piece] = front


@kernel
def _fire_yield_rules(tables: Tables, state: State, shape: Record, corner: int, eaten: int, visited: int) -> None:
    areas = 0
    for index in range(shape.size):
        areas |= 1 << area_at(tables, corner + shape.offset[index])
        fire(tables, state, AT_COVER, terrain_at(tables, state, corner + shape.offset[index]))
    while eaten:
        fire(tables, state, AT_TREE, lowest_bit(eaten))
        eaten &= eaten - 1
    while visited:
        fire(tables, state, AT_LANDMARK, state.board[lowest_bit(visited)])
        visited &= visited - 1
    for piece in range(tables.piece_count):
        waits = (state.pieces_in_play & ~state.pieces_led) >> piece & 1
        if waits and areas >> area_at(tables, state.piece_cell[piece]) & 1:
            fire(tables, state, AT_REACH, piece)


@kernel
def reap(tables: Tables, state: State, shape: Record, corner: int) -> None:
    """P4, for a shape that has just been covered."""
    if tables.is_expanded:
        _note_placement(tables, state, shape, corner)
        update_terms(tables, state)
    standees, visited, has_arrived = state.standees, state.visited, False
    for index in range(shape.size):
        has_arrived |= _reap_space(tables, state, corner + shape.offset[index])
    if has_arrived:  # P4.4
        fire(tables, state, AT_ARRIVE, 0)
        if state.phase != OVER:
            end_game(state, WON)
    elif tables.is_expanded:
        _fire_yield_rules(tables, state, shape, corner, standees & ~state.standees, state.visited & ~visited)


@kernel
def place(tables: Tables, state: State, shape: Record, corner: int, rough_cost: int) -> None:
    """Cover a shape's spaces from its top left `corner`, all before any of them yields."""
    for index in range(shape.size):
        cell = corner + shape.offset[index]
        put_elephants(tables, state, cell, space_price(state, terrain_at(tables, state, cell), rough_cost))
    reap(tables, state, shape, corner)
