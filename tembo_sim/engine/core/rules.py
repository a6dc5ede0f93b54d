"""The compiled half of the Game contract: a game's rule functions, and the calls that reach them by address."""

from collections.abc import Callable
from typing import Any

import numpy as np

from tembo_sim.engine.core.records import BoundRules, Moves, State, Tables
from tembo_sim.engine.jit.compiling import Entry, compile_together, kernel
from tembo_sim.engine.jit.memory import Address, call_float, call_int, call_void, record_dtype

GAME_OVER = -1  # the seat to move in a finished game
EVERY_SEAT = -1  # to `observe` as this seat is to see what all the seats together can see
MAX_SEATS = 8
UNWATCHED = -1  # see `Rules.watch_offset`
IDLE = 1 << 62  # the tag of a move that would change nothing. See `Game.has_idle_moves`.
# From this bit up to IDLE, `never` may hold a number, such as a card's. `tags` gets it in the same bits of a move.
ASKED_SHIFT = 40

Move = int  # a game's own code for a move, 0 to 2**31 - 1. Codes are stored, so a released one keeps its meaning.


def moves_dtype(capacity: int) -> np.dtype:
    """A list of moves: `count` of them, in `code`."""
    return record_dtype(("count", "i4"), ("code", "i4", (capacity,)))


ANY_MOVES = moves_dtype(2**20)  # how code that serves every game sees a list, whatever its real capacity

_FUNCTIONS = ("deal", "seat", "legal", "apply", "observe", "sample", "result", "write_row", "tags", "play_forced")

# A game bound to its tables, as compiled code holds it.
BOUND_RULES = record_dtype(
    ("tables", "i8"),
    ("seats", "i8"),
    ("state_size", "i8"),
    ("moves_size", "i8"),
    ("watch_offset", "i8"),
    *((name, "i8") for name in _FUNCTIONS),
)


def no_tags(tables: Tables, state: State, move: Move) -> int:
    return 0


def nothing_forced(tables: Tables, state: State, log: Address, room: int) -> int:
    return 0


class Rules:
    """A game's record layouts and rule functions. Each function's first argument is its tables, which none changes.

    deal(tables, state, key)             set up a game in a zeroed state; all chance, later dice too, comes from `key`
    seat(tables, state) -> int           who decides now, or GAME_OVER
    legal(tables, state, moves)          fill `moves` with at least one move; works on that seat's view too
    apply(tables, state, move)           play a legal move, and all that follows it up to the next decision
    observe(tables, state, seat, view)   copy the state with all that `seat` may not know blanked, generators included
    sample(tables, view, key, state)     a full state that could lie behind the view, drawn at random from `key`
    result(tables, state, seat) -> float the seat's share of the win in a finished game, 0 to 1; 0 if nobody won
    write_row(tables, state, row)        fill the game's columns from a finished game
    tags(tables, state, move) -> int     optional: bit n is set if the move falls under the game's n-th restriction,
                                         and IDLE if it would change nothing
    play_forced(tables, state, log, room) -> int
                                         optional, for speed: play the opening moves that leave no choice, at most
                                         `room` of them, write their codes (int32) at `log` and return their number
    """

    watch_offset = 0  # if not 0, where a state has an int32 that is set to UNWATCHED once no seat will look at it again
    compiled = True  # False for a user's rules that run as plain Python
    digest = b""  # of a user's rules and all that they read

    def __init__(
        self,
        *,
        tables: np.dtype,
        state: np.dtype,
        moves: np.dtype,
        row: np.dtype,
        deal: Callable[..., Any],
        seat: Callable[..., Any],
        legal: Callable[..., Any],
        apply: Callable[..., Any],
        observe: Callable[..., Any],
        sample: Callable[..., Any],
        result: Callable[..., Any],
        write_row: Callable[..., Any],
        tags: Callable[..., Any] = no_tags,
        play_forced: Callable[..., Any] = nothing_forced,
    ) -> None:
        self.tables_dtype, self.state_dtype, self.moves_dtype, self.row_dtype = tables, state, moves, row
        self.deal = Entry(deal, None, tables, state, int)
        self.seat = Entry(seat, int, tables, state)
        self.legal = Entry(legal, None, tables, state, moves)
        self.apply = Entry(apply, None, tables, state, int)
        self.observe = Entry(observe, None, tables, state, int, state)
        self.sample = Entry(sample, None, tables, state, int, state)
        self.result = Entry(result, float, tables, state, int)
        self.write_row = Entry(write_row, None, tables, state, row)
        self.tags = Entry(tags, int, tables, state, int)
        self.play_forced = Entry(play_forced, int, tables, state, int, int)

    def with_current_globals(self) -> "Rules":
        """Compiled code holds the values that its globals had, and a notebook may have changed those of a user's."""
        return self

    @property
    def entries(self) -> list[Entry]:
        return [getattr(self, name) for name in _FUNCTIONS]

    def bind(self, tables: Address, seats: int) -> np.ndarray:
        """One BOUND_RULES record. This is what compiles the game, or loads it from the cache."""
        compile_together(*self.entries)
        sizes = self.state_dtype.itemsize, self.moves_dtype.itemsize, self.watch_offset
        return np.array([(tables, seats, *sizes, *(entry.address for entry in self.entries))], BOUND_RULES)


# The same functions on BOUND_RULES. States, views and lists are records or their addresses.


@kernel
def deal_game(rules: BoundRules, state: Any, key: int) -> None:
    call_void(rules.deal, (rules.tables, state, key))


@kernel
def seat_to_move(rules: BoundRules, state: Any) -> int:
    return call_int(rules.seat, (rules.tables, state))


@kernel
def list_moves(rules: BoundRules, state: Any, moves: Any) -> None:
    call_void(rules.legal, (rules.tables, state, moves))


@kernel
def apply_move(rules: BoundRules, state: Any, move: Move) -> None:
    call_void(rules.apply, (rules.tables, state, move))


@kernel
def observe_state(rules: BoundRules, state: Any, seat: int, view: Any) -> None:
    call_void(rules.observe, (rules.tables, state, seat, view))


@kernel
def sample_state(rules: BoundRules, view: Any, key: int, state: Any) -> None:
    call_void(rules.sample, (rules.tables, view, key, state))


@kernel
def seat_result(rules: BoundRules, state: Any, seat: int) -> float:
    return call_float(rules.result, (rules.tables, state, seat))


@kernel
def write_result_row(rules: BoundRules, state: Any, row: Any) -> None:
    call_void(rules.write_row, (rules.tables, state, row))


@kernel
def _drop_tagged(rules: BoundRules, state: Any, moves: Moves, tags: int) -> bool:
    """If every move has one of these tags, leave the list as it is and return True."""
    kept, asked = 0, (tags & ~IDLE) >> ASKED_SHIFT << ASKED_SHIFT
    for index in range(moves.count):
        if call_int(rules.tags, (rules.tables, state, moves.code[index] | asked)) & tags == 0:
            moves.code[kept] = moves.code[index]
            kept += 1
    if kept > 0:
        moves.count = kept
    return kept == 0


@kernel
def drop_idle(rules: BoundRules, state: Any, moves: Moves) -> bool:
    """Take the IDLE moves off the list. If all are idle, there is nothing to decide: keep the last, and return True."""
    all_idle = _drop_tagged(rules, state, moves, IDLE)
    if all_idle:
        moves.code[0], moves.count = moves.code[moves.count - 1], 1
    return all_idle


@kernel
def drop_restricted(rules: BoundRules, state: Any, moves: Moves, never: int) -> None:
    """Take the moves with a tag in `never` off the list, unless that would leave none."""
    if never & IDLE:  # first, so that an idle move is never a way round a restriction
        drop_idle(rules, state, moves)
    if never & ~IDLE:
        _drop_tagged(rules, state, moves, never & ~IDLE)
