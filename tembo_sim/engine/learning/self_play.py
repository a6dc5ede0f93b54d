"""Play a shard's training games, and learn from each."""

from tembo_sim.engine.core.records import BoundRules, Moves
from tembo_sim.engine.core.rng import TRAINING_STREAM, deal_key, next_random, substream
from tembo_sim.engine.core.rules import (
    ANY_MOVES,
    BOUND_RULES,
    GAME_OVER,
    MAX_SEATS,
    apply_move,
    deal_game,
    list_moves,
    observe_state,
    seat_result,
    seat_to_move,
)
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import clear_bytes, record_at
from tembo_sim.engine.learning.gradients import learn, learner_of
from tembo_sim.engine.learning.network import draw_move, sum_after, weigh_moves
from tembo_sim.engine.learning.records import BRAIN, DECISIONS, OPTIONS, READER, WORK, Work, list_of
from tembo_sim.engine.learning.shard import MATCH, SHARD, SHARDS, TOTALS, Shard
from tembo_sim.engine.search.rollouts import worth_to

_MATCHES, _READER_SIZE, _TOTALS_SIZE = list_of(MATCH), READER.itemsize, TOTALS.itemsize
_LONGEST_GAME = 20_000  # moves, after which a training game is given up
_DOUBT_EVERY = 64  # decisions, at which it checks that the moves that it takes to be certain still are
_EFFORT_OF_A_MOVE, _EFFORT_OF_A_DECISION = 10, 150  # in features, which each take about as long as another


@kernel
def _learn_from_part(shard: Shard, work: Work) -> None:
    """Of a game that has not ended. Each learner's last decision is taken to be as good as it looked."""
    for number in range(work.decisions_count):
        decision = record_at(DECISIONS, work.decisions).at[number]
        learner = learner_of(shard, decision.seat)
        shard.target[learner] = shard.value_target[learner] = decision.value
        shard.win_target[learner] = decision.win
    learn(shard, work)


@kernel
def _last_progress(shard: Shard, work: Work, learner: int) -> float:
    for number in range(work.decisions_count - 1, -1, -1):
        decision = record_at(DECISIONS, work.decisions).at[number]
        if learner_of(shard, decision.seat) == learner:
            return record_at(OPTIONS, work.options).at[decision.chosen].progress
    return shard.first_progress[learner]


@kernel
def _learn_from_ending(shard: Shard, work: Work, rules: BoundRules) -> None:
    brain, goal = record_at(BRAIN, work.brain), record_at(READER, work.reader).goal
    for seat in range(1 if shard.cooperative else rules.seats):
        result, progress = worth_to(goal, rules, shard.state, work.row, seat), _last_progress(shard, work, seat)
        result = result if result == result else 0.0
        if shard.is_begun[seat]:
            shard.score_range = max(shard.score_range, abs(result - goal.sign * shard.first_score[seat]))
            shard.progress_range = max(shard.progress_range, abs(progress - shard.first_progress[seat]))
        reward = result * (abs(brain.score_worth) if goal.sign else 1.0) + brain.progress_worth * progress
        shard.target[seat] = shard.value_target[seat] = reward
        shard.win_target[seat] = seat_result(rules, shard.state, seat)
    shard.totals.wins += shard.win_target[0]
    learn(shard, work)


@kernel
def _is_full(shard: Shard, work: Work) -> bool:
    is_full = work.features_count > shard.features_room or work.changes_count > shard.changes_room
    is_full |= work.links_count > shard.links_room or work.options_count > shard.options_room
    return is_full or work.decisions_count > shard.decisions_room


@kernel
def _decide(shard: Shard, work: Work, match: Record, seat: int, moves: Moves) -> int:
    observe_state(record_at(BOUND_RULES, match.rules), shard.state, seat, shard.seen)
    work.reader, work.seat, work.key = match.readers + seat * _READER_SIZE, seat, next_random(shard)
    work.doubts = work.key % _DOUBT_EVERY == 0
    features, trials = work.features_count, work.trials
    decision = weigh_moves(work, shard.seen, moves)
    index, learner = draw_move(work, decision, 1.0, shard), learner_of(shard, seat)
    sum_after(work, decision, record_at(OPTIONS, work.options).at[decision.chosen])
    if not shard.is_begun[learner]:
        shard.is_begun[learner] = True
        shard.first_score[learner], shard.first_progress[learner] = decision.score, decision.progress
    shard.totals.effort += _EFFORT_OF_A_DECISION + work.features_count - features
    shard.totals.effort += (work.trials - trials) * record_at(READER, work.reader).trial_effort
    return index


@kernel
def _play_game(shard: Shard, work: Work, game: int) -> None:
    match = record_at(_MATCHES, shard.matches).at[(game // SHARDS + game % SHARDS) % shard.match_count]
    rules, moves = record_at(BOUND_RULES, match.rules), record_at(ANY_MOVES, shard.moves)
    key = deal_key(shard.seed, TRAINING_STREAM, game)  # not the stream of a run's deals
    work.rules, work.reader, shard.rng = match.rules, match.readers, substream(key, 1)
    clear_bytes(shard.is_begun, MAX_SEATS)
    clear_bytes(shard.state, rules.state_size)
    deal_game(rules, shard.state, substream(key, 0))
    shard.totals.games += 1
    for _ in range(_LONGEST_GAME):
        seat = seat_to_move(rules, shard.state)
        if seat == GAME_OVER:
            _learn_from_ending(shard, work, rules)
            return
        if _is_full(shard, work):
            _learn_from_part(shard, work)
        list_moves(rules, shard.state, moves)
        apply_move(rules, shard.state, moves.code[_decide(shard, work, match, seat, moves) if moves.count > 1 else 0])
        shard.totals.effort += _EFFORT_OF_A_MOVE
    _learn_from_part(shard, work)


def _play_shard(shard: Shard) -> None:
    work = record_at(WORK, shard.work)
    clear_bytes(shard.totals, _TOTALS_SIZE)
    while shard.totals.decisions + shard.totals.games < shard.quota:
        _play_game(shard, work, shard.next_game)
        shard.next_game += SHARDS


PLAY_SHARD = Entry(_play_shard, None, SHARD)
