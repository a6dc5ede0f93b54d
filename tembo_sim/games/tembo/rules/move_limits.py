"""R4, R8: the published moves that an expansion's terms and terrain allow."""

from tembo_sim.engine.core.records import Moves, State, Tables
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.rules import language as terms
from tembo_sim.games.tembo.rules import moves as codes
from tembo_sim.games.tembo.rules.grid import ROW_STEP, ROWS
from tembo_sim.games.tembo.rules.herd import cells_to_herd, has_room, steps_to_herd, terrain_at
from tembo_sim.games.tembo.rules.moves import card_of, encode, how_of, kind_of, where_of
from tembo_sim.games.tembo.rules.placing import rough_price, space_price
from tembo_sim.games.tembo.rules.supply import placeable


@kernel
def widen_reach(state: State) -> None:
    """Let `near` hold every cell that a placement may touch. Only for a copy of the state that lists moves."""
    for _ in range(max(state.terms[terms.HERD_REACH], state.terms[terms.MATRIARCH_REACH]) - 1):
        state.near_top, state.near_bottom, above = state.near_top - 1, state.near_bottom + 1, 0
        for row in range(state.near_top, state.near_bottom + 1):
            around = above | state.near[row] | state.near[row + 1]
            above, state.near[row] = state.near[row], around | around << 1 | around >> 1


@kernel
def _may_cover(tables: Tables, state: State, shape: Record, corner: int, rough_cost: int) -> bool:
    price, touches = 0, False
    for index in range(shape.size):
        cell = corner + shape.offset[index]
        price += space_price(state, terrain_at(tables, state, cell), rough_cost)
        touches |= cells_to_herd(state, cell) <= state.terms[terms.HERD_REACH]
    return touches and price <= placeable(state)


@kernel
def _is_allowed(tables: Tables, state: State, move: int) -> bool:
    kind, card, where = kind_of(move), card_of(move), where_of(move)
    if kind == codes.BUILD:
        return not state.terms[terms.NO_BUILD] and steps_to_herd(tables, state, where) <= state.terms[terms.BUILD_RANGE]
    if kind == codes.PLACE:
        shapes = tables.cards[card].shape
        is_single = how_of(move) == codes.SINGLE and shapes[0].size > 1
        if state.terms[terms.NO_PLACE] or (is_single and state.terms[terms.NO_SINGLES]):
            return False
        return _may_cover(tables, state, shapes[how_of(move)], where, rough_price(tables, state, card))
    if kind == codes.MATRIARCH:
        is_passable = space_price(state, terrain_at(tables, state, where), 1) < terms.IMPASSABLE
        return where == state.matriarch or (
            is_passable and cells_to_herd(state, where) <= state.terms[terms.MATRIARCH_REACH]
        )
    if kind != codes.STEP and state.terms[terms.NO_TOKENS]:
        return False
    return kind > codes.TOKEN_PLACE or _may_cover(tables, state, tables.cards[0].shape[codes.SINGLE], where, 1)


@kernel
def keep_allowed(tables: Tables, state: State, moves: Moves, start: int, end: int) -> int:
    """Drop the moves from `start` on that a rule forbids. Returns the list's new length."""
    kept = start
    for index in range(start, end):
        moves.code[kept] = moves.code[index]
        kept += _is_allowed(tables, state, moves.code[index])
    return kept


@kernel
def can_step(tables: Tables, state: State) -> bool:
    if not tables.limits_moves:
        return placeable(state) > 0 and has_room(state)
    for row in range(ROWS):
        spaces = state.empty[row]
        while spaces:
            if _is_allowed(tables, state, encode(codes.STEP, 0, row * ROW_STEP + lowest_bit(spaces), 0, 0)):
                return True
            spaces &= spaces - 1
    return False
