"""P2 to P4: putting elephants on the map, and what that yields."""

from tembo_sim.engine.jit.bits import bit_count
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules.grid import DESTINATION_AREA, DESTINATION_FACE, PURPLE, TREE, WATER, area_of, spot_of
from tembo_sim.games.tembo.rules.herd import is_rough, lay_face, put_elephants
from tembo_sim.games.tembo.rules.state import AT_LANDMARK, NO_PAW, PAW, RICH, ROUGH_COST, WATER_GAIN, WON
from tembo_sim.games.tembo.rules.supply import end_game, gain, gain_energy
from tembo_sim.games.tembo.rules.triggers import fire_house_rules


@kernel
def rough_price(tables: Record, state: Record, card: int) -> int:
    """P3: the elephants that a rough space takes with this card."""
    has_paw = tables.cards[card].symbol == PAW and not state.terms[NO_PAW]
    return tables.paw_cost if has_paw else state.terms[ROUGH_COST]


@kernel
def all_visited(tables: Record, state: Record) -> bool:
    return state.visited == (1 << tables.slots) - 1


@kernel
def bare_purple(tables: Record, state: Record, area: int) -> int:
    """The purple spots of an area that nothing covers."""
    return tables.faces[state.face[area]].purple & ~state.covered[area]


@kernel
def _visit(tables: Record, state: Record, slot: int) -> None:
    state.visit_turn[bit_count(state.visited)] = state.turns
    state.visited |= 1 << slot
    if all_visited(tables, state):  # M4
        for half in range(2):
            lay_face(tables, state, DESTINATION_AREA + half, DESTINATION_FACE + half)


@kernel
def reap(tables: Record, state: Record, cell: int) -> None:
    """P4 for one newly covered space. Its four parts do not affect one another, so spaces can be taken in turn."""
    area = area_of(tables.site[cell])
    face = tables.faces[state.face[area]]
    terrain = face.terrain[spot_of(tables.site[cell])]
    if terrain == WATER:  # P4.1
        state.held_back += gain(state, state.seat, state.terms[WATER_GAIN])
    elif terrain >= TREE:  # P4.2
        colour = terrain - TREE
        if face.trees[colour] & ~state.covered[area] == 0 and state.standees >> colour & 1:
            state.standees &= ~(1 << colour)
            state.trees_eaten += 1
            gain_energy(tables, state, state.terms[RICH + colour])
    elif terrain == PURPLE and bare_purple(tables, state, area) == 0:
        if area < DESTINATION_AREA:
            if not state.visited >> (area >> 2) & 1:  # P4.3
                _visit(tables, state, area >> 2)
        elif bare_purple(tables, state, area ^ 1) == 0:  # P4.4
            end_game(state, WON)


@kernel
def fire_landmark_rules(tables: Record, state: Record, visited_before: int) -> None:
    for _ in range(bit_count(state.visited ^ visited_before)):
        fire_house_rules(tables, state, AT_LANDMARK, 0)


@kernel
def place(tables: Record, state: Record, shape: Record, corner: int, rough_cost: int) -> None:
    """Cover a shape's spaces from its top left `corner`, all before any of them yields."""
    visited = state.visited
    for index in range(shape.size):
        cell = corner + shape.offset[index]
        put_elephants(tables, state, cell, rough_cost if is_rough(state, cell) else 1)
    for index in range(shape.size):
        reap(tables, state, corner + shape.offset[index])
    fire_landmark_rules(tables, state, visited)
