"""Play the base policy's move, unless paired rollouts clearly show a better one.

The best of many noisy means is mostly the luckiest. So the other moves first race one another, by successive halving
(Karnin, Koren and Somekh, 2013), and the last one left must then beat the base's move in samples that played no part in
choosing it.
"""

import math

from tembo_sim.engine.core.records import BoundRules, Moves, Player
from tembo_sim.engine.core.rng import next_below, next_random, substream
from tembo_sim.engine.core.rules import ANY_MOVES, BOUND_RULES, Move
from tembo_sim.engine.core.seat import NO_MOVE, PLAYER, decide, is_stopping
from tembo_sim.engine.core.weakness import SCORES
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import Address, address_of, call_void, clear_bytes, copy_bytes, record_at, record_dtype
from tembo_sim.engine.search.rollouts import ROLLOUT, SANDBOX, is_clear_gain, try_moves

MOST_RIVALS = 63
_SAMPLES_TO_GIVE_UP = 16

# The parts of the scratch space that follow the WORK record. PLAN has the offset of each.
_FOR_THE_SANDBOX = ("players", "world", "state", "seen", "moves", "row", "memories")
_FOR_THE_BASE = ("base_scratch", "scores", "scorer_scratch")

PLAN = record_dtype(
    *((name, "i8") for name in ("simulations", "most_rivals", "cooperative", "memory_stride")),
    ("least_gain", "f8"),
    ("box", SANDBOX),  # with its goal and its estimate
    ("base", PLAYER),
    ("scorer", PLAYER),  # `choose` is the base's scorer, or 0 if it has none
    *((name, "i8") for name in (*_FOR_THE_SANDBOX, *_FOR_THE_BASE)),
)

WORK = record_dtype(
    ("box", SANDBOX),
    ("deciding", PLAYER),
    ("rollouts", ROLLOUT, (MOST_RIVALS + 1,)),  # the base's move, and then its rivals
    ("gain", "f8", (MOST_RIVALS + 1,)),  # the total of each one's results
    ("key", "i8"),
    ("samples", "i8"),
)
_PLAYER_SIZE, _BOX_SIZE = PLAYER.itemsize, SANDBOX.itemsize


@kernel
def _seat_like(seated: Record, model: Record, player: Player, seat: int, scratch: Address) -> None:
    copy_bytes(seated, model, _PLAYER_SIZE)
    seated.seat, seated.rules, seated.stop, seated.scratch = seat, player.rules, player.stop, scratch


@kernel
def _open_sandbox(plan: Record, rules: BoundRules, work: Record, player: Player) -> None:
    start, box = address_of(work), work.box
    copy_bytes(box, plan.box, _BOX_SIZE)
    box.rules, box.players = player.rules, start + plan.players
    box.world, box.state, box.seen = start + plan.world, start + plan.state, start + plan.seen
    box.moves, box.row = start + plan.moves, start + plan.row
    for seat in range(rules.seats):
        seated = record_at(PLAYER, box.players + seat * _PLAYER_SIZE)
        _seat_like(seated, plan.base, player, seat, start + plan.base_scratch)
        seated.memory = start + plan.memories + seat * plan.memory_stride
        # A team keeps a restriction together; opponents are not bound by it.
        seated.never |= player.never if plan.cooperative or seat == player.seat else 0


@kernel
def _base_move(plan: Record, rules: BoundRules, work: Record, view: Address, moves: Moves, player: Player) -> Move:
    base, listed = work.deciding, record_at(ANY_MOVES, work.box.moves)
    _seat_like(base, plan.base, player, player.seat, address_of(work) + plan.base_scratch)
    base.memory, base.rng = player.memory, next_random(player)
    copy_bytes(listed, moves, 4 + 4 * moves.count)
    base.blind = True  # so that it gets this view as it is: a game need not be able to `observe` a view
    move = decide(rules, view, listed, base, view)
    if move == NO_MOVE:
        raise ValueError("the base policy chose a move that is not on the list of legal moves")
    return move


@kernel
def _pick_rivals(plan: Record, rules: BoundRules, work: Record, view: Address, player: Player) -> int:
    """Pick the moves to try, and return their number. They are the base's best scored, or else random ones."""
    moves, scores = record_at(ANY_MOVES, work.box.moves), record_at(SCORES, address_of(work) + plan.scores)
    by_score = plan.scorer.choose != 0 and moves.count > plan.most_rivals + 1
    if by_score:
        scorer = work.deciding
        _seat_like(scorer, plan.scorer, player, player.seat, address_of(work) + plan.scorer_scratch)
        scorer.memory, scorer.rng, scores.overlooked = address_of(work) + plan.memories, next_random(player), 0
        clear_bytes(scorer.memory, scorer.memory_size)
        call_void(scorer.choose, (rules.tables, view, moves, scorer, scores))
    rivals, left = 0, moves.count
    while left > 0 and rivals < plan.most_rivals:
        pick = next_below(player, left)
        if by_score:
            for index in range(left):
                pick = index if scores.score[index] > scores.score[pick] else pick
        if moves.code[pick] != work.rollouts[0].move:
            rivals += 1
            work.rollouts[rivals].move, work.gain[rivals] = moves.code[pick], 0.0
        left -= 1
        moves.code[pick], scores.score[pick] = moves.code[left], scores.score[left]
    return rivals


@kernel
def _sample(work: Record, view: Address, seat: int, first: int, count: int) -> None:
    work.samples += 1
    try_moves(work.box, view, seat, substream(work.key, work.samples), address_of(work.rollouts[first]), count)


@kernel
def _race(work: Record, view: Address, player: Player, rivals: int, budget: int) -> None:
    """Leave the most promising rival first."""
    rounds = 0
    while 1 << rounds < rivals:
        rounds += 1
    while rivals > 1:
        for _ in range(max(1, budget // (rounds * rivals))):
            if is_stopping(player):
                return
            _sample(work, view, player.seat, 1, rivals)
            total = 0.0
            for rival in range(1, rivals + 1):
                total += work.rollouts[rival].result
            if math.isnan(total):  # a rival has no result in this sample, so it counts for none of them
                continue
            for rival in range(1, rivals + 1):
                work.gain[rival] += work.rollouts[rival].result
        for end in range(2, rivals + 1):  # a stable sort, so the base's scores settle ties
            move, gain, place = work.rollouts[end].move, work.gain[end], end
            while place > 1 and work.gain[place - 1] < gain:
                work.rollouts[place].move, work.gain[place] = work.rollouts[place - 1].move, work.gain[place - 1]
                place -= 1
            work.rollouts[place].move, work.gain[place] = move, gain
        rivals = (rivals + 1) // 2


@kernel
def _rival_is_better(work: Record, view: Address, player: Player, samples: int, least_gain: float) -> bool:
    total = squares = 0.0
    for done in range(samples):
        is_behind = done >= _SAMPLES_TO_GIVE_UP and total < -math.sqrt(squares)
        if is_behind or is_stopping(player):
            return False
        _sample(work, view, player.seat, 0, 2)
        lead = work.rollouts[1].result - work.rollouts[0].result
        if not math.isnan(lead):
            total, squares = total + lead, squares + lead * lead
    return is_clear_gain(total, squares) and total > least_gain * samples


@kernel
def choose_by_lookahead(tables: Address, view: Address, moves: Moves, player: Player) -> int:
    plan, rules = record_at(PLAN, player.parameters), record_at(BOUND_RULES, player.rules)
    work = record_at(WORK, player.scratch)
    _open_sandbox(plan, rules, work, player)
    move = work.rollouts[0].move = _base_move(plan, rules, work, view, moves, player)
    rivals = _pick_rivals(plan, rules, work, view, player)
    work.key, work.samples = next_random(player), 0
    _race(work, view, player, rivals, plan.simulations // 2)
    if rivals > 0 and _rival_is_better(work, view, player, max(1, plan.simulations // 4), plan.least_gain):
        move = work.rollouts[1].move
    index = 0
    while moves.code[index] != move:
        index += 1
    return index
