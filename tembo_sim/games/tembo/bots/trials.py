"""One trial of a move: play on in a sampled world for a few cards, and follow what the value network says."""

from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.pointers import copy_bytes, record_at, record_dtype
from tembo_sim.engine.rules import BOUND_RULES, apply_move, drop_restricted, list_moves, observe_state
from tembo_sim.games.tembo.bots.lessons import LESSONS, UNKNOWN, find_lesson, path_after, place_taught
from tembo_sim.games.tembo.bots.network import WEIGHTS, value_position
from tembo_sim.games.tembo.bots.skilled import DESK, JUDGE, judge_moves
from tembo_sim.games.tembo.bots.worth import worth_of_win
from tembo_sim.games.tembo.state import ACTING, MOVES, OVER, STATE, STATE_SIZE, WON

_LAST_WEIGHT = 0.3  # how much a change of value at the horizon counts; one in the first half counts in full

# Where trials are played.
SANDBOX = record_dtype(
    ("desk", DESK),
    ("judge", JUDGE),
    ("rules", BOUND_RULES),  # Tembo's own, even in a campaign
    ("never", "i8"),
    ("lessons", LESSONS),
    *((name, STATE) for name in ("state", "seen")),
    ("moves", MOVES),
)


@kernel
def list_allowed(box: Record, state: Record, moves: Record) -> None:
    list_moves(box.rules, state, moves)
    if box.never:
        drop_restricted(box.rules, state, moves, box.never)


@kernel
def next_move(tables: Record, box: Record, state: Record, lesson: int) -> int:
    """`skilled`'s move or the lesson's. The position's inputs stay on the desk."""
    list_allowed(box, state, box.moves)
    seen = state  # the networks never read the deck's order, so only hidden hands need a view
    if not tables.table_talk:
        seen = box.seen
        observe_state(box.rules, state, state.seat, seen)
    place = judge_moves(box.judge, tables, seen, box.moves, box.desk)
    if lesson != UNKNOWN:
        place = place_taught(box.lessons.known[lesson], box.desk, box.moves, place)
    return box.moves.code[box.desk.shortlist.index[place]]


@kernel
def try_move(tables: Record, box: Record, world: Record, path: int, move: int, horizon: int) -> float:
    """About the chance of winning. Fading out the last changes of value smooths the network's errors."""
    state, weights = box.state, record_at(WEIGHTS, box.judge.weights)
    copy_bytes(state, world, STATE_SIZE)
    estimate, value, weight, lesson = 0.0, 0.0, 1.0, 0
    while True:
        apply_move(box.rules, state, move)
        if state.phase == OVER:
            final = worth_of_win(tables, state, box.desk.thrift != 0) if state.outcome == WON else 0.0
            return estimate + weight * (final - value)
        if lesson != UNKNOWN:
            path = path_after(path, move, state)
            lesson = find_lesson(box.lessons, path)
        move = next_move(tables, box, state, lesson)
        drawn = state.cards_drawn - world.cards_drawn
        if 2 * drawn >= horizon and state.phase == ACTING:
            latest = value_position(weights, box.desk.inputs)
            estimate, value = estimate + weight * (latest - value), latest
            if drawn >= horizon:
                return estimate
            weight = 1 - (1 - _LAST_WEIGHT) * min(1.0, 2 * (drawn + 1) / horizon - 1)
