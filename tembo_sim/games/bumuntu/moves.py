"""The options at each of Bumuntu's decisions, in the order that the rules list them."""

from tembo_sim.engine.core.records import Moves, State, Tables
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.bumuntu import codes
from tembo_sim.games.bumuntu.animals import animal_ends, opponents, pulled_to
from tembo_sim.games.bumuntu.board import direction_to, holds, neighbours, within_walk, without_first
from tembo_sim.games.bumuntu.codes import make_move, move_parts
from tembo_sim.games.bumuntu.state import CROCODILE, FEEDING, LION, MOVING, NOWHERE, PLACING, SHIFTING, SLOTS, animal_of

# In the order of the bits that `tags` sets.
RESTRICTIONS = {
    "food": "spends food chips",
    "shift": "shifts a tile with the Tarantula",
    "swap": "swaps two favor markers",
}
_NEXT_CELL, _NEXT_DETAIL = 1 << 8, 1  # what adds one to that part of a move's code


@kernel
def _offer(moves: Moves, move: Move) -> None:
    moves.code[moves.count] = move
    moves.count += 1


@kernel
def _offer_each(moves: Moves, first: Move, stride: int, cells: int) -> None:
    """Add the move `first + stride * cell` for each of the cells."""
    count = moves.count
    while cells != 0:
        moves.code[count] = first + stride * lowest_bit(cells)
        count += 1
        cells = without_first(cells)
    moves.count = count


@kernel
def _offer_animal_moves(tables: Tables, state: State, origin: int, free: int, moves: Moves) -> None:
    ends, animal = animal_ends(tables, state, origin), animal_of(state.tile[origin])
    while ends != 0:
        cell = lowest_bit(ends)
        ends = without_first(ends)
        if animal == LION:  # B11
            for seat in range(tables.players):
                if pulled_to(tables, state, seat, direction_to(origin, cell), cell) != NOWHERE:
                    _offer(moves, make_move(codes.ANIMAL, cell, 1 + seat))
        elif animal == CROCODILE and not holds(free, cell):  # B12
            _offer_each(moves, make_move(codes.ANIMAL, cell, 1), _NEXT_DETAIL, neighbours(1 << cell) & free)
        else:
            _offer(moves, make_move(codes.ANIMAL, cell, 0))


@kernel
def _offer_shifts(tables: Tables, state: State, moves: Moves) -> None:
    """B10."""
    open_cells = tables.board & ~state.occupied & ~(1 << state.origin)
    sources = open_cells & state.tiled
    while sources != 0:
        _offer_each(moves, make_move(codes.SHIFT, lowest_bit(sources), 1), _NEXT_DETAIL, open_cells & ~state.tiled)
        sources = without_first(sources)


@kernel
def legal(tables: Tables, state: State, moves: Moves) -> None:
    moves.count = 0
    if state.decision == PLACING:  # B3
        _offer_each(moves, make_move(codes.PLACE, 0, 0), _NEXT_CELL, tables.outer_ring & ~state.occupied)
        return
    here, free = state.pawn[state.seat], tables.board & ~opponents(state)
    if state.decision == FEEDING:  # B4
        _offer(moves, make_move(codes.FEED, here, 0))
        affordable = within_walk(here, free, state.food[state.seat]) & ~(1 << here)
        _offer_each(moves, make_move(codes.FEED, 0, 0), _NEXT_CELL, affordable)
    elif state.decision == MOVING:  # B5
        _offer_each(moves, make_move(codes.STEP, 0, 0), _NEXT_CELL, neighbours(1 << here) & free)
        _offer_animal_moves(tables, state, here, free, moves)
        if moves.count == 0:  # B6
            _offer(moves, make_move(codes.PASS, 0, 0))
    else:
        _offer(moves, make_move(codes.DECLINE, 0, 0))
        if state.decision == SHIFTING:
            _offer_shifts(tables, state, moves)
        else:  # B18
            for slot in range(1, SLOTS):
                _offer(moves, make_move(codes.SWAP, 0, slot))


@kernel
def tags(tables: Tables, state: State, move: Move) -> int:
    kind, cell, _ = move_parts(move)
    walks = kind == codes.FEED and cell != state.pawn[state.seat]
    return walks + 2 * (kind == codes.SHIFT) + 4 * (kind == codes.SWAP)
