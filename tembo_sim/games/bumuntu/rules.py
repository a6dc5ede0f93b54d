"""The rules of Bumuntu: the deal, and what each move does."""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.core.rng import Key, shuffle_rank, sort_ranks, substream
from tembo_sim.engine.core.rules import GAME_OVER, Move, Rules
from tembo_sim.engine.core.scoring import win_share
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, local_record, record_dtype
from tembo_sim.games.bumuntu import codes
from tembo_sim.games.bumuntu.animals import opponents
from tembo_sim.games.bumuntu.board import CELLS, holds, steps_to
from tembo_sim.games.bumuntu.codes import move_parts
from tembo_sim.games.bumuntu.columns import ROW, write_row
from tembo_sim.games.bumuntu.moves import legal, tags
from tembo_sim.games.bumuntu.pawns import move_as_animal, move_pawn
from tembo_sim.games.bumuntu.scoring import SCORES, count_scores
from tembo_sim.games.bumuntu.state import (
    ADVANCEMENT,
    ELEPHANT,
    FEEDING,
    FINISHED,
    FLAMINGO,
    FOOD,
    MAX_PLAYERS,
    MOVES,
    MOVING,
    NO_TILE,
    NOWHERE,
    PLAYING,
    SHIFTING,
    SLOTS,
    STATE,
    STATE_SIZE,
    SWAPPING,
    SYMBOL_COUNT,
    TABLES,
    TARANTULA,
    TURN_CAP,
    animal_of,
    symbol_of,
)

_TILES_STREAM, _FAVOR_STREAM = 1, 2
_SHUFFLE = record_dtype(("ranks", "i8", (CELLS,)), ("tiles", "i1", (CELLS,)))


@kernel
def _set_tile(state: State, cell: int, tile: int) -> None:
    state.tile[cell] = tile
    elsewhere = ~(1 << cell)
    state.tiled = state.tiled & elsewhere | int(tile != NO_TILE) << cell
    state.elephants = state.elephants & elsewhere | int(animal_of(tile) == ELEPHANT) << cell
    state.flamingos = state.flamingos & elsewhere | int(animal_of(tile) == FLAMINGO) << cell


@kernel
def lay_out(tables: Tables, state: State) -> None:
    """B2, for a state that has its tiles and markers and nothing else."""
    state.outcome = PLAYING
    for cell in range(CELLS):
        _set_tile(state, cell, state.tile[cell])
        state.advancement_left += state.tile[cell] != NO_TILE and symbol_of(state.tile[cell]) == ADVANCEMENT
    copy_bytes(state.first_favor, state.favor, SLOTS)
    for player in range(MAX_PLAYERS):
        state.pawn[player] = NOWHERE
        state.food[player] = tables.start_food if player < tables.players else 0


@kernel
def deal(tables: Tables, state: State, key: Key) -> None:
    """B1 and B2."""
    shuffle, count = local_record(_SHUFFLE), 0
    tiles_key, favor_key = substream(key, _TILES_STREAM), substream(key, _FAVOR_STREAM)
    for slot in range(SLOTS):
        for symbol in range(SYMBOL_COUNT):
            tile = tables.animals[slot] * SYMBOL_COUNT + symbol
            for copy in range(tables.tile_mix[symbol]):
                shuffle.ranks[count] = shuffle_rank(tiles_key, tile * CELLS + copy, tile)
                count += 1
    sort_ranks(shuffle.ranks, count, shuffle.tiles, 0)
    laid = 0
    for cell in range(CELLS):
        state.tile[cell] = shuffle.tiles[laid] if holds(tables.board, cell) else NO_TILE
        laid += holds(tables.board, cell)
    for slot in range(SLOTS):
        shuffle.ranks[slot] = shuffle_rank(favor_key, tables.animals[slot], tables.animals[slot])
    sort_ranks(shuffle.ranks, SLOTS, state.favor, 0)
    lay_out(tables, state)


@kernel
def seat(tables: Tables, state: State) -> int:
    return state.seat if state.outcome == PLAYING else GAME_OVER


@kernel
def _next_seat(tables: Tables, state: State) -> None:
    state.seat = state.seat + 1 if state.seat + 1 < tables.players else 0


@kernel
def _end_turn(tables: Tables, state: State, collected: bool) -> None:
    state.turns += 1
    state.barren_turns = 0 if collected else state.barren_turns + 1
    if collected and state.advancement_left == 0:  # B19
        state.outcome = FINISHED
    elif state.turns >= tables.turn_cap:  # B23
        state.outcome = TURN_CAP
    else:
        _next_seat(tables, state)
        state.decision = FEEDING


@kernel
def _collect(tables: Tables, state: State) -> None:
    """B17 and B18."""
    animal, symbol = animal_of(state.tile[state.origin]), symbol_of(state.tile[state.origin])
    _set_tile(state, state.origin, NO_TILE)
    state.held_animals[animal, state.seat] += 1
    state.held_symbols[symbol, state.seat] += 1
    if symbol == FOOD:
        state.food[state.seat] += tables.food_per_tile
    if symbol == ADVANCEMENT:
        state.advancement_left -= 1
        state.decision = SWAPPING
    else:
        _end_turn(tables, state, True)


@kernel
def food_cost(tables: Tables, state: State, cell: int) -> int:
    """B4, for a cell on offer."""
    return steps_to(state.pawn[state.seat], tables.board & ~opponents(state), 1 << cell)


@kernel
def _place(tables: Tables, state: State, cell: int) -> None:
    """B3."""
    state.pawn[state.seat] = cell
    state.occupied |= 1 << cell
    _next_seat(tables, state)
    if state.seat == 0:
        state.decision = FEEDING


@kernel
def _feed(tables: Tables, state: State, cell: int) -> None:
    cost = food_cost(tables, state, cell)
    state.food[state.seat] -= cost
    state.food_spent[state.seat] += cost
    move_pawn(state, state.seat, cell)
    state.decision = MOVING


@kernel
def apply(tables: Tables, state: State, move: Move) -> None:
    kind, cell, detail = move_parts(move)
    if kind == codes.FEED:
        _feed(tables, state, cell)
    elif kind == codes.STEP:  # B5
        move_pawn(state, state.seat, cell)
        state.plain_steps += 1
        _end_turn(tables, state, False)
    elif kind == codes.ANIMAL:
        move_as_animal(tables, state, cell, detail)
        if animal_of(state.tile[state.origin]) == TARANTULA:
            state.decision = SHIFTING
        else:
            _collect(tables, state)
    elif kind == codes.PLACE:
        _place(tables, state, cell)
    elif kind == codes.PASS:  # B6
        state.passes += 1
        _end_turn(tables, state, False)
    elif state.decision == SHIFTING:  # B10
        if kind == codes.SHIFT:
            _set_tile(state, detail - 1, state.tile[cell])
            _set_tile(state, cell, NO_TILE)
        _collect(tables, state)
    else:  # B18
        if kind == codes.SWAP:
            state.favor[detail - 1], state.favor[detail] = state.favor[detail], state.favor[detail - 1]
            state.swaps[state.seat] += 1
        _end_turn(tables, state, True)


@kernel
def copy_state(tables: Tables, source: Record, seat_or_key: int, target: Record) -> None:
    """Both `observe` and `sample`, since nothing is hidden."""
    copy_bytes(target, source, STATE_SIZE)


@kernel
def result(tables: Tables, state: State, seat: int) -> float:
    """B22."""
    scores = local_record(SCORES)
    count_scores(tables, state, scores)
    return win_share(scores.total, tables.players, seat) if state.outcome == FINISHED else 0.0


RULES = Rules(
    tables=TABLES,
    state=STATE,
    moves=MOVES,
    row=ROW,
    deal=deal,
    seat=seat,
    legal=legal,
    apply=apply,
    observe=copy_state,
    sample=copy_state,
    result=result,
    write_row=write_row,
    tags=tags,
)
LAY_OUT = Entry(lay_out, None, TABLES, STATE)
COUNT_SCORES = Entry(count_scores, None, TABLES, STATE, SCORES)
