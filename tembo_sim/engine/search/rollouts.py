"""Paired rollouts: play on after each of several moves, against the same samples of what the player cannot see."""

import math

from tembo_sim.engine.core.columns import NULL
from tembo_sim.engine.core.records import BoundRules
from tembo_sim.engine.core.rng import Key, substream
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
from tembo_sim.engine.core.seat import NO_MOVE, PLAYER, decide, is_stopping, unwatch_if_all_blind
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import INT32, Address, call_float, clear_bytes, copy_bytes, record_at, record_dtype

OWN_MOVE = NO_MOVE  # among the moves to try: whatever the policy itself would play
_CLEARLY_BETTER = 2.0  # standard errors of the paired difference, by which a move must beat the policy's own
PLAY_ON = -1.0  # what a policy's `estimate` returns until a rollout has gone far enough

# What a rollout is worth. With a `sign` of 0, the seat's share of the win. Otherwise the row's field at `offset` (and
# `stride` more for each seat), or whether that equals `outcome` if this is not negative; NaN for a null.
GOAL = record_dtype(*((name, "i8") for name in ("sign", "offset", "stride", "is_float", "outcome")))

SANDBOX = record_dtype(
    *((name, "i8") for name in ("rules", "players", "estimate")),  # addresses; `estimate` is 0 to play to the end
    *((name, "i8") for name in ("world", "state", "seen", "moves", "row")),  # addresses of working space
    ("goal", GOAL),
)
Sandbox = Record  # a SANDBOX
_FLOAT = record_dtype(("value", "f8"))

# One move in one sample. `move` may start as OWN_MOVE, and ends as the move that was played.
ROLLOUT = record_dtype(("move", "i8"), ("result", "f8"))
_PLAYER_SIZE, _ROLLOUT_SIZE = PLAYER.itemsize, ROLLOUT.itemsize


@kernel
def is_clear_gain(total: float, squares: float) -> bool:
    """Whether a move clearly beats another, from the sum of its leads in paired rollouts and the sum of their squares.

    The error is measured about zero, so that a few samples that happen to agree are never enough.
    """
    return total > _CLEARLY_BETTER * math.sqrt(squares)


@kernel
def _player(box: Sandbox, seat: int) -> Record:
    return record_at(PLAYER, box.players + seat * _PLAYER_SIZE)


@kernel
def restart(box: Sandbox, rules: BoundRules, key: Key) -> None:
    copy_bytes(box.state, box.world, rules.state_size)
    for seat in range(rules.seats):
        player = _player(box, seat)
        player.rng = substream(key, seat)
        clear_bytes(player.memory, player.memory_size)


@kernel
def policy_move(box: Sandbox, rules: BoundRules, seat: int) -> Move:
    moves = record_at(ANY_MOVES, box.moves)
    list_moves(rules, box.state, moves)
    move = decide(rules, box.state, moves, _player(box, seat), box.seen)
    if move == NO_MOVE:
        raise ValueError("the policy chose a move that is not on the list of legal moves")
    return move


@kernel
def worth_of_row(goal: Record, row: Address, seat: int) -> float:
    field = row + goal.offset + seat * goal.stride
    if goal.is_float:
        return goal.sign * record_at(_FLOAT, field).value
    value = record_at(INT32, field).value
    return math.nan if value == NULL else float(goal.sign * (value if goal.outcome < 0 else value == goal.outcome))


@kernel
def worth_to(goal: Record, rules: BoundRules, state: Address, row: Address, seat: int) -> float:
    """What a finished game is worth to a seat. `row` is working space."""
    if goal.sign == 0 or seat_to_move(rules, state) != GAME_OVER:  # a rollout that was stopped has no row
        return seat_result(rules, state, seat)
    write_result_row(rules, state, row)
    return worth_of_row(goal, row, seat)


@kernel
def _play_on(box: Sandbox, rules: BoundRules, view: Address, whose: int) -> float:
    while True:
        seat = seat_to_move(rules, box.state)
        if seat == GAME_OVER or is_stopping(_player(box, 0)):
            return worth_to(box.goal, rules, box.state, box.row, whose)
        if box.estimate:
            observe_state(rules, box.state, seat, box.seen)
            chance = call_float(box.estimate, (rules.tables, box.seen, view, box.moves, _player(box, seat)))
            if chance != PLAY_ON:
                return chance
        apply_move(rules, box.state, policy_move(box, rules, seat))


@kernel
def try_moves(box: Sandbox, view: Address, whose: int, key: Key, rollouts: Address, count: int) -> None:
    """Fill `count` ROLLOUT records with seat `whose`'s results in one sample of the view."""
    rules = record_at(BOUND_RULES, box.rules)
    sample_state(rules, view, substream(key, 0), box.world)
    if not box.estimate:
        unwatch_if_all_blind(rules, box.world, box.players)
    for index in range(count):
        rollout = record_at(ROLLOUT, rollouts + index * _ROLLOUT_SIZE)
        if rollout.move == OWN_MOVE:
            restart(box, rules, substream(key, 1))
            rollout.move = policy_move(box, rules, seat_to_move(rules, box.state))
        first = 0
        while record_at(ROLLOUT, rollouts + first * _ROLLOUT_SIZE).move != rollout.move:
            first += 1
        if first < index:
            rollout.result = record_at(ROLLOUT, rollouts + first * _ROLLOUT_SIZE).result
        else:
            restart(box, rules, substream(key, 2))
            apply_move(rules, box.state, rollout.move)
            rollout.result = _play_on(box, rules, view, whose)


@kernel
def _try_in_samples(
    box: Sandbox, view: Address, whose: int, key: Key, samples: int, rollouts: Address, count: int
) -> None:
    for sample in range(samples):
        if is_stopping(_player(box, 0)):
            return
        try_moves(box, view, whose, substream(key, sample), rollouts + sample * count * _ROLLOUT_SIZE, count)


WORTH_OF_ROW = Entry(worth_of_row, float, GOAL, int, int)
TRY_IN_SAMPLES = Entry(_try_in_samples, None, SANDBOX, int, int, int, int, int, int)
