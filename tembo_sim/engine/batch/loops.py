"""The compiled loops over a batch of games that advance together."""

from tembo_sim.engine.core.game_loop import FINISHED, ILLEGAL_MOVE, LOG_FULL, OPENING, STOPPED, open_game
from tembo_sim.engine.core.records import BoundRules, Moves, Player
from tembo_sim.engine.core.rng import deal_key, next_random, substream
from tembo_sim.engine.core.rules import (
    ANY_MOVES,
    BOUND_RULES,
    GAME_OVER,
    Move,
    apply_move,
    list_moves,
    observe_state,
    sample_state,
    seat_result,
    seat_to_move,
    write_result_row,
)
from tembo_sim.engine.core.seat import NO_MOVE, PLAYER, decide, start_player
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import Address, address_of, copy_bytes, read_flag, record_at, record_dtype

CODES_FULL = ILLEGAL_MOVE + 1
_REDEAL_STREAM, _BATCH_STREAM = 101, 102  # random streams, numbered apart from those in core/rng.py

# One game of a batch. `seat`, `count` and `key` describe the decision at which it waits, and `move` answers it.
SLOT = record_dtype(*((name, "i8") for name in ("deal", "play", "seat", "count", "key", "move")))
LOGGED = record_dtype(("slot", "i4"), ("code", "i4"))

BATCH = record_dtype(
    *((name, "i8") for name in ("rules", "opening", "slots", "states", "views", "moves", "codes")),  # addresses
    *((name, "i8") for name in ("size", "stride", "codes_used", "codes_capacity", "next_slot")),
    # With policies seated: their PLAYER records by game and seat, and a bit for each seat that Python answers for.
    *((name, "i8") for name in ("players", "asked_seats", "stop", "log", "log_used", "log_capacity", "deciding")),
)
_FRACTION = record_dtype(("value", "f8"))
_SLOT_SIZE, _LOGGED_SIZE, _PLAYER_SIZE = SLOT.itemsize, LOGGED.itemsize, PLAYER.itemsize


@kernel
def ask_python(tables: Address, view: Address, moves: Moves, player: Player) -> int:
    """The `choose` of a seat that Python answers for. Choosing nothing is what makes its game wait."""
    return -1


@kernel
def _slot(batch: Record, index: int) -> Record:
    return record_at(SLOT, batch.slots + index * _SLOT_SIZE)


@kernel
def _player(batch: Record, rules: BoundRules, index: int, seat: int) -> Record:
    return record_at(PLAYER, batch.players + (index * rules.seats + seat) * _PLAYER_SIZE)


@kernel
def _open(batch: Record, seed: int) -> None:
    rules, opening = record_at(BOUND_RULES, batch.rules), record_at(OPENING, batch.opening)
    for index in range(batch.size):
        slot, offset = _slot(batch, index), index * batch.stride
        open_game(rules, opening, seed, slot.deal, batch.states + offset, batch.views + offset)
        slot.move, slot.key = NO_MOVE, deal_key(seed, _BATCH_STREAM, slot.deal)
        if batch.players != 0:
            for seat in range(rules.seats):
                start_player(_player(batch, rules, index, seat), seed, slot.deal, slot.play)


@kernel
def _play(batch: Record, rules: BoundRules, index: int, move: Move) -> None:
    if batch.players != 0:
        logged = record_at(LOGGED, batch.log + batch.log_used * _LOGGED_SIZE)
        logged.slot, logged.code = index, move
        batch.log_used += 1
    apply_move(rules, batch.states + index * batch.stride, move)


@kernel
def _wait(batch: Record, slot: Record, moves: Moves) -> None:
    copy_bytes(batch.codes + 4 * batch.codes_used, address_of(moves) + 4, 4 * moves.count)
    slot.count = moves.count
    batch.codes_used += moves.count


@kernel
def _advance_game(batch: Record, rules: BoundRules, index: int) -> int:
    slot, moves = _slot(batch, index), record_at(ANY_MOVES, batch.moves)
    state, view = batch.states + index * batch.stride, batch.views + index * batch.stride
    slot.count = 0
    while True:
        if batch.players != 0 and batch.log_used == batch.log_capacity:
            return LOG_FULL
        if slot.move != NO_MOVE:
            _play(batch, rules, index, slot.move)
            slot.move, slot.key = NO_MOVE, slot.key + 1
        slot.seat = seat_to_move(rules, state)
        if slot.seat == GAME_OVER:
            return FINISHED
        list_moves(rules, state, moves)
        if batch.codes_used + moves.count > batch.codes_capacity:
            return CODES_FULL
        if batch.players == 0:
            observe_state(rules, state, slot.seat, view)
            break
        if read_flag(batch.stop):
            return STOPPED
        player = _player(batch, rules, index, slot.seat)
        batch.deciding = True
        slot.move = decide(rules, state, moves, player, view)
        batch.deciding = False
        if slot.move == NO_MOVE:
            if (batch.asked_seats >> slot.seat) & 1 == 0:
                return ILLEGAL_MOVE
            slot.key = next_random(player)
            break
    _wait(batch, slot, moves)
    return FINISHED


@kernel
def _advance(batch: Record) -> int:
    """From `next_slot` on: play each game's `move`, and go on until it ends or waits for Python."""
    rules = record_at(BOUND_RULES, batch.rules)
    while batch.next_slot < batch.size:
        status = _advance_game(batch, rules, batch.next_slot)
        if status != FINISHED:
            return status
        batch.next_slot += 1
    return FINISHED


@kernel
def _redeal(batch: Record, seed: int) -> None:
    rules = record_at(BOUND_RULES, batch.rules)
    for index in range(batch.size):
        if _slot(batch, index).seat != GAME_OVER:
            offset, key = index * batch.stride, deal_key(seed, _REDEAL_STREAM, index)
            sample_state(rules, batch.views + offset, key, batch.states + offset)
            _slot(batch, index).key = substream(key, _BATCH_STREAM)  # or copies of a game would make the same choices


@kernel
def _write_results(batch: Record, results: Address) -> None:
    rules = record_at(BOUND_RULES, batch.rules)
    for index in range(batch.size):
        if _slot(batch, index).seat == GAME_OVER:
            for seat in range(rules.seats):
                share = seat_result(rules, batch.states + index * batch.stride, seat)
                record_at(_FRACTION, results + 8 * (index * rules.seats + seat)).value = share


@kernel
def _write_rows(batch: Record, rows: Address, row_size: int) -> None:
    rules = record_at(BOUND_RULES, batch.rules)
    for index in range(batch.size):
        if _slot(batch, index).seat == GAME_OVER:
            write_result_row(rules, batch.states + index * batch.stride, rows + index * row_size)


OPEN = Entry(_open, None, BATCH, int)
ADVANCE = Entry(_advance, int, BATCH)
REDEAL = Entry(_redeal, None, BATCH, int)
WRITE_RESULTS = Entry(_write_results, None, BATCH, int)
WRITE_ROWS = Entry(_write_rows, None, BATCH, int, int)
