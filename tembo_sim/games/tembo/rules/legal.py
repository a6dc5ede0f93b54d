"""The legal moves of a position. Each `_add_...` takes the length of the list and returns its new length."""

from tembo_sim.engine.core.records import Moves, State, Tables
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import Record, disjoint_kernel, inline_kernel, kernel
from tembo_sim.engine.jit.memory import address_of, copy_bytes, local_record, record_at, record_dtype
from tembo_sim.engine.jit.simd import copy_eight, eight_from, load, nonzero_lanes, store
from tembo_sim.games.tembo.rules import moves as codes
from tembo_sim.games.tembo.rules.abilities import add_abilities, list_offer
from tembo_sim.games.tembo.rules.grid import ROW_STEP, bit_of, row_of
from tembo_sim.games.tembo.rules.herd import has_room, is_rough
from tembo_sim.games.tembo.rules.language import FREE_ROTATION, NO_ROTATE
from tembo_sim.games.tembo.rules.limits import MAX_PLAYERS
from tembo_sim.games.tembo.rules.move_limits import keep_allowed, widen_reach
from tembo_sim.games.tembo.rules.moves import encode
from tembo_sim.games.tembo.rules.placing import rough_price
from tembo_sim.games.tembo.rules.state import (
    ACTING,
    DOUBLING,
    MATRIARCH_CARD,
    NO_CARD,
    OFFERING,
    OTHER,
    REORIENTING,
    ROTATE,
    STATE,
    STATE_SIZE,
    STEPPING,
    TAKE,
)
from tembo_sim.games.tembo.rules.supply import placeable
from tembo_sim.games.tembo.rules.terms import update_terms

_EIGHT_ROWS = record_dtype(("rows", "i8", (8,)))
_OTHER_SEATS = record_dtype(("codes", "i4", (MAX_PLAYERS - 1,)))


@kernel
def turns_freely(tables: Tables, state: State, card: int) -> bool:
    """T3, tokens aside."""
    has_symbol = tables.cards[card].symbols & ROTATE != 0 and not state.terms[NO_ROTATE]
    return has_symbol or state.terms[FREE_ROTATION] != 0


@kernel
def _add(moves: Moves, count: int, move: int) -> int:
    moves.code[count] = move
    return count + 1


@kernel
def _add_again(moves: Moves, count: int, start: int, length: int, difference: int) -> int:
    """Repeat a stretch of the list for another card, facing or kind."""
    for index in range(0, length, 8):  # what runs over the end is overwritten or never read
        copy_eight(moves.code, count + index, start + index, difference)
    return count + length


@kernel
def _add_spaces(state: State, moves: Moves, count: int, move: int, rough_too: bool) -> int:
    """P1: `move` on each empty space adjacent to the herd."""
    for row in range(state.near_top, state.near_bottom + 1):
        spaces = state.empty[row] & state.near[row] & (-1 if rough_too else ~state.rough[row])
        while spaces:
            count = _add(moves, count, move + row * ROW_STEP + lowest_bit(spaces))
            spaces &= spaces - 1
    return count


@kernel
def _add_footprints(state: State, moves: Moves, count: int, move: int, shape: Record, rough_allowed: int) -> int:
    """P1, P2: `move` wherever the shape fits and touches the herd, on at most `rough_allowed` rough spaces."""
    top = max(0, state.near_top - shape.height + 1)
    while top <= state.near_bottom:  # eight rows at a time
        fits = eight_from(state.empty, top) | -1
        touches = fits & 0
        for index in range(shape.size):
            row, shift = top + row_of(shape.offset[index]), bit_of(shape.offset[index])
            fits = fits & eight_from(state.empty, row) >> shift
            touches = touches | eight_from(state.near, row) >> shift
        found = local_record(_EIGHT_ROWS)
        store(found.rows, (), fits & touches)
        lines = nonzero_lanes(fits & touches)
        while lines:
            line = lowest_bit(lines)
            corner = (top + line) * ROW_STEP + lowest_bit(found.rows[line])
            found.rows[line] &= found.rows[line] - 1
            lines ^= (found.rows[line] == 0) << line
            rough = 0
            for index in range(shape.size):
                rough += is_rough(state, corner + shape.offset[index])
            moves.code[count] = move + corner
            count += rough <= rough_allowed
        top += 8
    return count


@disjoint_kernel
def _add_footprints_of(tables: Tables, state: State, moves: Moves, count: int, card: int) -> int:
    elephants, price = placeable(state), rough_price(tables, state, card)
    shapes, facings = tables.cards[card].shape, _facings(tables, state, card)
    spare = elephants - shapes[0].size
    if shapes[0].size == 1 or spare < 0:
        return count
    rough_allowed = spare // (price - 1) if price > 1 else shapes[0].size  # P3
    distinct = 0
    for facing in range(4):
        distinct |= (facings >> facing & 1) << shapes[facing].first_facing
    while distinct:
        facing = lowest_bit(distinct)
        distinct &= distinct - 1
        move = encode(codes.PLACE, card, 0, facing, 0)
        count = _add_footprints(state, moves, count, move, shapes[facing], rough_allowed)
    return count


@kernel
def _add_build_sites(tables: Tables, state: State, moves: Moves, count: int, move: int) -> int:
    """B1: `move` on each unbuilt area, once for each seat that its bonus may choose."""
    areas, seat, others = state.unbuilt, state.seat, tables.players - 1
    choices, choosing = local_record(_OTHER_SEATS), (1 << OTHER | 1 << TAKE) * (others > 0)
    for other in range(MAX_PLAYERS - 1):
        choices.codes[other] = encode(0, 0, 0, 0, other + (other >= seat))
    seats = load(choices.codes, ())
    while areas:
        area = lowest_bit(areas)
        areas &= areas - 1
        chooses = choosing >> state.bonus[area] & 1
        # All are written and some counted, which spares a branch that no predictor can learn.
        store(record_at(_OTHER_SEATS, address_of(moves.code) + 4 * count).codes, (), (seats & -chooses) | move + area)
        count += 1 + (others - 1) * chooses
    return count


@kernel
def _facings(tables: Tables, state: State, card: int) -> int:
    """T3, as a bit for each facing."""
    return 15 if state.may_rotate or turns_freely(tables, state, card) else 1 << tables.facing[state.seat]


@inline_kernel
def _add_builds(tables: Tables, state: State, moves: Moves, count: int) -> int:
    start, sites, first = count, 0, 0
    for index in range(state.hand_count[state.seat]):
        card = state.hand[state.seat, index]
        facings = 0 if card == MATRIARCH_CARD else _facings(tables, state, card)
        while facings:
            move = encode(codes.BUILD, card, 0, lowest_bit(facings), 0)
            facings &= facings - 1
            if count == start:
                count = _add_build_sites(tables, state, moves, start, move)
                first, sites = move, count - start
            else:
                count = _add_again(moves, count, start, sites, move - first)
    return count


@kernel
def _add_matriarch_moves(state: State, moves: Moves, count: int) -> int:
    """A1.1."""
    count = _add(moves, count, encode(codes.MATRIARCH, 0, state.matriarch, 0, 0))
    return _add_spaces(state, moves, count, encode(codes.MATRIARCH, 0, 0, 0, 0), True)


@kernel
def _add_token_moves(state: State, moves: Moves, count: int) -> int:
    """K1."""
    count = _add(moves, count, encode(codes.TOKEN_ENERGY, 0, 0, 0, 0))
    count = _add(moves, count, encode(codes.TOKEN_REST, 0, 0, 0, 0))
    if not state.may_rotate:
        count = _add(moves, count, encode(codes.TOKEN_ROTATE, 0, 0, 0, 0))
    if placeable(state) > 0:
        count = _add_spaces(state, moves, count, encode(codes.TOKEN_PLACE, 0, 0, 0, 0), True)
    return count


@inline_kernel
def _add_other_actions(tables: Tables, state: State, moves: Moves, count: int) -> int:
    can_place = placeable(state) > 0 and has_room(state)
    start, singles, first, had_rough = 0, -1, 0, False  # of the last card whose single spaces were worked out
    for index in range(state.hand_count[state.seat]):
        card = state.hand[state.seat, index]
        if card == MATRIARCH_CARD:
            count = _add_matriarch_moves(state, moves, count)
        elif can_place:
            move = encode(codes.PLACE, card, 0, codes.SINGLE, 0)
            rough_too = placeable(state) >= rough_price(tables, state, card)
            if singles >= 0 and rough_too == had_rough:
                count = _add_again(moves, count, start, singles, move - first)
            else:
                start, count = count, _add_spaces(state, moves, count, move, rough_too)
                singles, first, had_rough = count - start, move, rough_too
            count = _add_footprints_of(tables, state, moves, count, card)
    return count


@kernel
def _copy_for_listing(tables: Tables, state: State, card: int, copy: Record) -> None:
    """Copy the state, with the terms and the reach that would be in force if this card (or NO_CARD) were played."""
    copy_bytes(copy, state, STATE_SIZE)
    if NO_CARD < card < MATRIARCH_CARD:
        copy.card = card
        update_terms(tables, copy)
    widen_reach(copy)


@kernel
def _list_limited_actions(tables: Tables, state: State, moves: Moves) -> int:
    """R4: a card's own modifiers change what it can do, so each card is listed as if it were the whole hand."""
    copy, count, seat = local_record(STATE), 0, state.seat
    for is_build in range(1, -1, -1):
        for index in range(state.hand_count[seat]):
            _copy_for_listing(tables, state, state.hand[seat, index], copy)
            copy.hand[seat, 0], copy.hand_count[seat] = state.hand[seat, index], 1
            end = (
                _add_builds(tables, copy, moves, count) if is_build else _add_other_actions(tables, copy, moves, count)
            )
            count = keep_allowed(tables, copy, moves, count, end)
    return count


@disjoint_kernel
def _list_actions(tables: Tables, state: State, moves: Moves) -> int:
    """T1."""
    if tables.limits_moves:
        count = _list_limited_actions(tables, state, moves)
    else:
        count = _add_other_actions(tables, state, moves, _add_builds(tables, state, moves, 0))
    if count == 0:  # T4
        for index in range(state.hand_count[state.seat]):
            count = _add(moves, count, encode(codes.DISCARD, state.hand[state.seat, index], 0, 0, 0))
    return count


@inline_kernel
def _add_single_moves(state: State, moves: Moves, count: int) -> int:
    """The moves that play no card from the hand, in a step, a double or a turn."""
    if state.phase == STEPPING:
        return _add_spaces(state, moves, count, encode(codes.STEP, 0, 0, 0, 0), True)
    if state.phase == DOUBLING:  # D3
        return _add_matriarch_moves(state, moves, count)
    return _add_token_moves(state, moves, count) if state.tokens > 0 else count


@kernel
def _list_orientations(tables: Tables, state: State, moves: Moves) -> int:
    """S4."""
    count = _add(moves, 0, encode(codes.KEEP, 0, 0, 0, 0))
    for slot in range(tables.slots):
        for turns in range(4):
            if turns != state.board_turns[slot]:
                count = _add(moves, count, encode(codes.ORIENT, 0, slot, turns, 0))
    return count


@kernel
def legal(tables: Tables, state: State, moves: Moves) -> None:
    if state.phase == OFFERING:
        moves.count = list_offer(tables, state, moves)
        return
    if state.phase == REORIENTING:
        moves.count = _list_orientations(tables, state, moves)
        return
    count = _list_actions(tables, state, moves) if state.phase == ACTING else 0
    if tables.limits_moves:
        copy = local_record(STATE)
        _copy_for_listing(tables, state, NO_CARD, copy)
        count = keep_allowed(tables, copy, moves, count, _add_single_moves(copy, moves, count))
    else:
        count = _add_single_moves(state, moves, count)
    if state.phase == DOUBLING and state.lifelines > 0:
        count = _add(moves, count, encode(codes.LIFELINE, 0, 0, 0, 0))
    moves.count = add_abilities(tables, state, moves, count) if state.phase == ACTING else count
