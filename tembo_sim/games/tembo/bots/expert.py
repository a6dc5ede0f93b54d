"""`expert`: try the best-scored moves against reshuffled decks, and keep halving the field (Karnin et al., 2013).

Every move meets the same decks, so luck cancels between them. A trial plays on as `skilled` for a few cards and then
asks the value network.
"""

from tembo_sim.engine.bits import highest_bit
from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.pointers import address_of, copy_bytes, record_at, record_dtype
from tembo_sim.engine.rules import (
    BOUND_RULES,
    apply_move,
    drop_restricted,
    list_moves,
    observe_state,
    sample_state,
)
from tembo_sim.engine.streams import next_random
from tembo_sim.games.tembo.bots.network import WEIGHTS, value_position
from tembo_sim.games.tembo.bots.skilled import DESK, JUDGE, judge_moves
from tembo_sim.games.tembo.bots.worth import worth_of_win
from tembo_sim.games.tembo.state import ACTING, MOVES, OVER, STATE, STATE_SIZE, WON

MOST_CANDIDATES = 32
_RULES_SIZE = BOUND_RULES.itemsize

SEARCH = record_dtype(
    ("judge", JUDGE),
    ("rules", BOUND_RULES),  # Tembo's own, even in a campaign
    *((name, "i8") for name in ("simulations", "horizon", "candidates")),
    ("score_range", "f8"),  # a move that scores this far below the best is not tried
    ("trust", "f8"),  # what a point of score is worth, as a sum over trials: it counts for less as they add up
)

_CANDIDATE = record_dtype(("index", "i8"), ("total", "f8"))
SEARCH_DESK = record_dtype(
    ("desk", DESK),
    ("rules", BOUND_RULES),
    *((name, STATE) for name in ("world", "state", "seen")),
    ("moves", MOVES),
    ("candidates", _CANDIDATE, (MOST_CANDIDATES + 1,)),  # best first
)


@kernel
def _rise(candidates: Record, place: int) -> None:
    """Move the candidate at `place` up past those with a lower total."""
    spare = MOST_CANDIDATES
    while place > 0 and candidates[place].total > candidates[place - 1].total:
        candidates[spare] = candidates[place]
        candidates[place] = candidates[place - 1]
        candidates[place - 1] = candidates[spare]
        place -= 1


@kernel
def _pick_candidates(search: Record, work: Record, best: int) -> int:
    desk, count = work.desk, 0
    most = min(search.candidates, max(2, search.simulations // 4))
    for place in range(desk.shortlist.count):
        behind = desk.scores[best] - desk.scores[place]
        total = -search.trust * behind
        if behind <= search.score_range and (count < most or total > work.candidates[count - 1].total):
            count = min(count + 1, most)
            candidate = work.candidates[count - 1]
            candidate.index, candidate.total = desk.shortlist.index[place], total
            _rise(work.candidates, count - 1)
    return count


@kernel
def _trial(tables: Record, search: Record, work: Record, move: int, never: int) -> float:
    """What comes of a move in the world that was sampled."""
    state, desk, rules = work.state, work.desk, work.rules
    copy_bytes(state, work.world, STATE_SIZE)
    horizon = state.cards_drawn + search.horizon
    while True:
        apply_move(rules, state, move)
        if state.phase == OVER:
            return worth_of_win(tables, state, desk.thrift != 0) if state.outcome == WON else 0.0
        list_moves(rules, state, work.moves)
        if never:
            drop_restricted(rules, state, work.moves, never)
        seen = state  # the networks never read the deck's order, so only hidden hands need a view
        if not tables.table_talk:
            seen = work.seen
            observe_state(rules, state, state.seat, seen)
        best = judge_moves(search.judge, tables, seen, work.moves, desk)
        if state.cards_drawn >= horizon and state.phase == ACTING:
            return value_position(record_at(WEIGHTS, search.judge.weights), desk.inputs)
        move = work.moves.code[desk.shortlist.index[best]]


@kernel
def choose_expert(tables: Record, view: Record, moves: Record, player: Record) -> int:
    search, work = record_at(SEARCH, player.parameters), record_at(SEARCH_DESK, player.scratch)
    copy_bytes(work.rules, search.rules, _RULES_SIZE)
    work.rules.tables = address_of(tables)
    count = _pick_candidates(search, work, judge_moves(search.judge, tables, view, moves, work.desk))
    trials_a_round = search.simulations // (1 + highest_bit(min(search.candidates, search.simulations) - 1 | 1))
    while count > 1:
        for _ in range(max(1, trials_a_round // count)):
            sample_state(work.rules, view, next_random(player), work.world)
            for place in range(count):
                candidate = work.candidates[place]
                candidate.total += _trial(tables, search, work, moves.code[candidate.index], player.never)
        for place in range(1, count):
            _rise(work.candidates, place)
        count = (count + 1) // 2
    return work.candidates[0].index
