"""`expert`: race the best-scored moves against reshuffled decks, dropping each as it falls behind.

Every move meets the same decks, so luck cancels between them. A trial plays on as `skilled` for a few cards, and
follows what the value network says along the way.
"""

import math

from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.player import is_stopping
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

# How the race is run. Values are chances of winning.
TUNING = {
    "score_range": 35.0,  # a move that scores this far below the best is not tried
    "trust": 0.006,  # what a point of score adds to a move's total, which counts for less as trials add up
    "confidence": 1.3,  # standard errors by which a move must trail to be dropped early
    "indifference": 0.002,  # a difference too small to be worth finding
    "usual_variance": 0.08,  # of a difference between two moves in one deck, as a share of value * (1 - value)
    "last_weight": 0.3,  # how much a change of value at the horizon counts; one in the first half counts in full
}
_USUAL_TRIALS = 3  # what `usual_variance` weighs against the trials made

SEARCH = record_dtype(
    ("judge", JUDGE),
    ("rules", BOUND_RULES),  # Tembo's own, even in a campaign
    *((name, "i8") for name in ("simulations", "horizon", "candidates")),
    *((name, "f8") for name in TUNING),
)

_CANDIDATE = record_dtype(
    *((name, "i8") for name in ("index", "number")),  # in the list of legal moves, and in `squares`
    *((name, "f8") for name in ("total", "head_start", "latest")),
)
SEARCH_DESK = record_dtype(
    ("desk", DESK),
    ("rules", BOUND_RULES),
    *((name, STATE) for name in ("world", "state", "seen")),
    ("moves", MOVES),
    ("candidates", _CANDIDATE, (MOST_CANDIDATES + 1,)),  # best first, then a spare
    ("squares", "f8", (MOST_CANDIDATES, MOST_CANDIDATES)),  # sums of the squared differences between two moves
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
            candidate.index, candidate.total, candidate.head_start = desk.shortlist.index[place], total, total
            _rise(work.candidates, count - 1)
    for number in range(count):
        work.candidates[number].number = number
        for other in range(count):
            work.squares[number, other] = 0
    return count


@kernel
def _judge_trial(tables: Record, search: Record, work: Record, never: int) -> int:
    """`skilled`'s move in the trial's position, whose inputs stay on the desk."""
    state, rules = work.state, work.rules
    list_moves(rules, state, work.moves)
    if never:
        drop_restricted(rules, state, work.moves, never)
    seen = state  # the networks never read the deck's order, so only hidden hands need a view
    if not tables.table_talk:
        seen = work.seen
        observe_state(rules, state, state.seat, seen)
    return work.moves.code[work.desk.shortlist.index[judge_moves(search.judge, tables, seen, work.moves, work.desk)]]


@kernel
def _trial(tables: Record, search: Record, work: Record, move: int, never: int) -> float:
    """What comes of a move in the world that was sampled. Fading out the last changes smooths the network's errors."""
    state, weights = work.state, record_at(WEIGHTS, search.judge.weights)
    copy_bytes(state, work.world, STATE_SIZE)
    start, estimate, value, weight = state.cards_drawn + 0, 0.0, 0.0, 1.0
    while True:
        apply_move(work.rules, state, move)
        if state.phase == OVER:
            final = worth_of_win(tables, state, work.desk.thrift != 0) if state.outcome == WON else 0.0
            return estimate + weight * (final - value)
        move = _judge_trial(tables, search, work, never)
        drawn = state.cards_drawn - start
        if 2 * drawn >= search.horizon and state.phase == ACTING:
            latest = value_position(weights, work.desk.inputs)
            estimate, value = estimate + weight * (latest - value), latest
            if drawn >= search.horizon:
                return estimate
            weight = 1 - (1 - search.last_weight) * min(1.0, 2 * (drawn + 1) / search.horizon - 1)


@kernel
def _try_all(tables: Record, view: Record, moves: Record, player: Record, count: int) -> None:
    search, work = record_at(SEARCH, player.parameters), record_at(SEARCH_DESK, player.scratch)
    sample_state(work.rules, view, next_random(player), work.world)
    for place in range(count):
        one = work.candidates[place]
        one.latest = _trial(tables, search, work, moves.code[one.index], player.never)
        one.total += one.latest
        for earlier in range(place):
            other = work.candidates[earlier]
            square = (one.latest - other.latest) * (one.latest - other.latest)
            work.squares[one.number, other.number] += square
            work.squares[other.number, one.number] += square
    for place in range(1, count):
        _rise(work.candidates, place)


@kernel
def _drop_stragglers(search: Record, work: Record, count: int, decks: int, usual: float) -> int:
    leader, kept = work.candidates[0], 1
    for place in range(1, count):
        other = work.candidates[place]
        lead = (leader.total - other.total) / decks
        measured = lead - (leader.head_start - other.head_start) / decks
        spread = max(0.0, work.squares[leader.number, other.number] - decks * measured * measured)
        variance = (spread + _USUAL_TRIALS * usual) / (decks - 1 + _USUAL_TRIALS)
        if lead + search.indifference <= search.confidence * math.sqrt(variance / decks):
            work.candidates[kept] = other
            kept += 1
    return kept


@kernel
def choose_expert(tables: Record, view: Record, moves: Record, player: Record) -> int:
    search, work = record_at(SEARCH, player.parameters), record_at(SEARCH_DESK, player.scratch)
    copy_bytes(work.rules, search.rules, _RULES_SIZE)
    work.rules.tables = address_of(tables)
    count = entered = _pick_candidates(search, work, judge_moves(search.judge, tables, view, moves, work.desk))
    value = value_position(record_at(WEIGHTS, search.judge.weights), work.desk.inputs)
    decks = spent = 0
    while count > 1 and (decks == 0 or spent + count <= search.simulations) and not is_stopping(player):
        _try_all(tables, view, moves, player, count)
        decks, spent = decks + 1, spent + count
        count = _drop_stragglers(search, work, count, decks, search.usual_variance * value * (1 - value))
        # However close the race, the field narrows as the budget runs out.
        count = min(count, max(2, entered - entered * spent // search.simulations))
    return work.candidates[0].index
