"""The compiled loop that plays a chunk of games, whatever the game and the policies."""

from tembo_sim.engine.core.records import BoundRules
from tembo_sim.engine.core.rng import GAME_STREAM, deal_key
from tembo_sim.engine.core.rules import (
    ANY_MOVES,
    BOUND_RULES,
    EVERY_SEAT,
    GAME_OVER,
    apply_move,
    deal_game,
    list_moves,
    observe_state,
    sample_state,
    seat_to_move,
    write_result_row,
)
from tembo_sim.engine.core.seat import NO_MOVE, PLAYER, decide, start_player, unwatch_if_all_blind
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import (
    INT32,
    Address,
    call_int,
    clear_bytes,
    copy_bytes,
    read_flag,
    record_at,
    record_dtype,
)

FINISHED, STOPPED, LOG_FULL, ILLEGAL_MOVE = range(4)

# How each game of a match begins.
OPENING = record_dtype(
    ("position", "i8"),  # address of the state to start from; 0 to deal
    ("reshuffle", "i8"),  # whether each deal draws the hidden part of that position afresh
)

# One game of a chunk; `log_end` is where its moves end in the log.
GAME = record_dtype(("deal", "i8"), ("play", "i8"), ("log_end", "i8"))


CHUNK = record_dtype(
    *((name, "i8") for name in ("rules", "opening", "players", "games", "rows", "log", "stop")),  # addresses
    *((name, "i8") for name in ("state", "seen", "moves")),  # addresses of working space
    *((name, "i8") for name in ("seed", "game_count", "row_size", "log_capacity", "games_done")),
    *((name, "i8") for name in ("seat", "deciding")),  # whose policy to blame for an exception, if anyone's
)
_PLAYER_SIZE, _GAME_SIZE = PLAYER.itemsize, GAME.itemsize


@kernel
def open_game(rules: BoundRules, opening: Record, seed: int, deal: int, state: Address, view: Address) -> None:
    """Put a deal's first position in `state`; `view` is working space."""
    key = deal_key(seed, GAME_STREAM, deal)
    if opening.position == 0:
        clear_bytes(state, rules.state_size)
        deal_game(rules, state, key)
    elif opening.reshuffle:
        observe_state(rules, opening.position, EVERY_SEAT, view)
        sample_state(rules, view, key, state)
    else:
        copy_bytes(state, opening.position, rules.state_size)


@kernel
def _play_game(chunk: Record, rules: BoundRules, game: Record) -> int:
    moves = record_at(ANY_MOVES, chunk.moves)
    log, room = chunk.log + 4 * game.log_end, chunk.log_capacity - game.log_end
    game.log_end += call_int(rules.play_forced, (rules.tables, chunk.state, log, room))
    while True:
        seat = seat_to_move(rules, chunk.state)
        if seat == GAME_OVER:
            return FINISHED
        if game.log_end == chunk.log_capacity:
            return LOG_FULL
        list_moves(rules, chunk.state, moves)
        chunk.seat, chunk.deciding = seat, True
        move = decide(rules, chunk.state, moves, record_at(PLAYER, chunk.players + seat * _PLAYER_SIZE), chunk.seen)
        chunk.deciding = False
        if read_flag(chunk.stop):  # after the decision, which a search may have cut short
            return STOPPED
        if move == NO_MOVE:
            return ILLEGAL_MOVE
        record_at(INT32, chunk.log + 4 * game.log_end).value = move
        game.log_end += 1
        apply_move(rules, chunk.state, move)


@kernel
def _play_chunk(chunk: Record) -> int:
    """Play on from `games_done`, and say why play ended."""
    rules = record_at(BOUND_RULES, chunk.rules)
    for index in range(chunk.games_done, chunk.game_count):
        if read_flag(chunk.stop):
            return STOPPED
        game = record_at(GAME, chunk.games + index * _GAME_SIZE)
        game.log_end = record_at(GAME, chunk.games + (index - 1) * _GAME_SIZE).log_end if index > 0 else 0
        open_game(rules, record_at(OPENING, chunk.opening), chunk.seed, game.deal, chunk.state, chunk.seen)
        for seat in range(rules.seats):
            start_player(record_at(PLAYER, chunk.players + seat * _PLAYER_SIZE), chunk.seed, game.deal, game.play)
        unwatch_if_all_blind(rules, chunk.state, chunk.players)
        status = _play_game(chunk, rules, game)
        if status != FINISHED:
            return status
        write_result_row(rules, chunk.state, chunk.rows + index * chunk.row_size)
        chunk.games_done = index + 1
    return FINISHED


OPEN_GAME = Entry(open_game, None, BOUND_RULES, OPENING, int, int, int, int)
PLAY_CHUNK = Entry(_play_chunk, int, CHUNK)
