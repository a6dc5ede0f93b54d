"""Single-observer information-set Monte Carlo tree search (after Cowling, Powley and Whitehouse, 2012).

Each simulation deals a hidden part that fits the view, follows the tree, adds one node, and plays on with a quick
policy: to the end or, in a game that keeps a running score, for a few rounds.
"""

import math

from tembo_sim.engine.core.records import BoundRules, Moves, Player
from tembo_sim.engine.core.rng import next_random, substream
from tembo_sim.engine.core.rules import (
    ANY_MOVES,
    BOUND_RULES,
    GAME_OVER,
    IDLE,
    MAX_SEATS,
    Move,
    apply_move,
    drop_idle,
    list_moves,
    sample_state,
    seat_to_move,
    write_result_row,
)
from tembo_sim.engine.core.seat import NO_MOVE, PLAYER, decide, is_stopping, unwatch_if_all_blind
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import Address, address_of, clear_bytes, copy_bytes, record_at, record_dtype
from tembo_sim.engine.search.rollouts import GOAL, worth_to
from tembo_sim.engine.search.tree import NODE, TREE, child_key, find_node, select_move

_MAX_DEPTH = 128
# After n visits the root has tried at most 4 * sqrt(n) moves, or a decision with 1,000 moves would get no further.
# Deeper nodes try at most sqrt(n / 2), since each poor move tried there clouds the value of those that lead to it.
_ROOT_WIDENING, _INNER_NARROWING = 16, 2
_FIRST_VARIANCE = 0.25  # that of a fair coin, counted as one more simulation

# The parts of the scratch space that follow the WORK record. PLAN has the offset of each.
SCRATCH_PARTS = ("state", "seen", "moves", "row", "nodes", "players", "memories", "rollout_scratch")

PLAN = record_dtype(
    *((name, "i8") for name in ("simulations", "capacity", "cooperative")),
    ("exploration", "f8"),
    ("goal", GOAL),
    ("turns", "i8"),  # how often the seat to move may change before the running score is read; 0 to play to the end
    ("score_offset", "i8"),  # of the scores in the game's row
    ("score_is_float", "i8"),
    ("rollout_player", PLAYER),
    ("memory_stride", "i8"),
    *((name, "i8") for name in SCRATCH_PARTS),
)

WORK = record_dtype(
    ("tree", TREE),
    *((name, "i8") for name in ("root", "favourite", "seat", "turns", "depth", "done", "swing_count")),
    *((name, "f8") for name in ("value_total", "square_total")),  # of the searcher's values so far
    ("swing_total", "f8"),  # of how far simulations have moved the lead, which gives points their scale
    ("first_lead", "f8", (MAX_SEATS,)),
    ("value", "f8", (MAX_SEATS,)),
    ("path_node", "i8", (_MAX_DEPTH,)),
    ("path_seat", "i8", (_MAX_DEPTH,)),
)

_WHOLE_SCORES = record_dtype(("of", "i4", (MAX_SEATS,)))
_FLOAT_SCORES = record_dtype(("of", "f8", (MAX_SEATS,)))
_NODE_SIZE, _PLAYER_SIZE, _WORK_SIZE = NODE.itemsize, PLAYER.itemsize, WORK.itemsize


@kernel
def _rollout_player(plan: Record, work: Record, seat: int) -> Record:
    return record_at(PLAYER, address_of(work) + plan.players + seat * _PLAYER_SIZE)


@kernel
def _seat_rollout_players(plan: Record, rules: BoundRules, work: Record, searcher: Player, key: int) -> None:
    for seat in range(rules.seats):
        player = _rollout_player(plan, work, seat)
        copy_bytes(player, plan.rollout_player, _PLAYER_SIZE)
        player.seat, player.rules, player.rng = seat, searcher.rules, substream(key, seat)
        player.scratch = address_of(work) + plan.rollout_scratch
        player.memory = address_of(work) + plan.memories + seat * plan.memory_stride
        # A team keeps a restriction together; opponents are not bound by it.
        player.never = searcher.never if plan.cooperative or seat == searcher.seat else 0
        clear_bytes(player.memory, player.memory_size)


@kernel
def _play(plan: Record, rules: BoundRules, work: Record, move: Move) -> bool:
    """Play a move in the simulation, and say whether the simulation goes on."""
    state = address_of(work) + plan.state
    apply_move(rules, state, move)
    seat = seat_to_move(rules, state)
    work.turns += seat != work.seat
    work.seat = seat
    return seat != GAME_OVER and (plan.turns == 0 or work.turns < plan.turns)


@kernel
def _quick_move(plan: Record, rules: BoundRules, work: Record) -> Move:
    """The rollout policy's move. It leaves the legal moves listed, less those that are restricted."""
    base = address_of(work)
    moves = record_at(ANY_MOVES, base + plan.moves)
    list_moves(rules, base + plan.state, moves)
    move = decide(rules, base + plan.state, moves, _rollout_player(plan, work, work.seat), base + plan.seen)
    if move == NO_MOVE:
        raise ValueError("the rollout policy chose a move that is not on the list of legal moves")
    return move


@kernel
def _favourite(plan: Record, rules: BoundRules, work: Record) -> Move:
    move = _quick_move(plan, rules, work)
    return NO_MOVE if plan.rollout_player.blind else move


@kernel
def _pass_idle_decisions(plan: Record, rules: BoundRules, work: Record) -> bool:
    """Play past the decisions that change nothing, which get no node. Say whether the simulation goes on."""
    state, moves = address_of(work) + plan.state, record_at(ANY_MOVES, address_of(work) + plan.moves)
    while _rollout_player(plan, work, work.seat).never & IDLE:
        list_moves(rules, state, moves)
        if not drop_idle(rules, state, moves):
            break
        if not _play(plan, rules, work, moves.code[0]):
            return False
    return True


@kernel
def _descend(plan: Record, rules: BoundRules, work: Record, move: Move) -> bool:
    """Follow the tree from the root's `move` until a node has been added, and say whether the simulation goes on."""
    key, moves = work.root, record_at(ANY_MOVES, address_of(work) + plan.moves)
    while True:
        key = child_key(key, work.seat, move)
        node = find_node(work.tree, key)
        work.path_node[work.depth], work.path_seat[work.depth] = address_of(node), work.seat
        work.depth += 1
        node.visits += 1
        if node.visits == 1:
            node.key, node.offered = key, 1
        goes_on = _play(plan, rules, work, move)
        if not goes_on or node.visits == 1 or work.depth == _MAX_DEPTH:
            return goes_on
        if not _pass_idle_decisions(plan, rules, work):
            return False
        favourite = _favourite(plan, rules, work)
        move = select_move(work.tree, key, node.visits // _INNER_NARROWING, work.seat, moves, favourite)


@kernel
def _roll_out(plan: Record, rules: BoundRules, work: Record) -> None:
    while _play(plan, rules, work, _quick_move(plan, rules, work)):
        pass


@kernel
def _score(plan: Record, row: Address, seat: int) -> float:
    if plan.score_is_float:
        return record_at(_FLOAT_SCORES, row + plan.score_offset).of[seat]
    return record_at(_WHOLE_SCORES, row + plan.score_offset).of[seat]


@kernel
def _write_leads(plan: Record, rules: BoundRules, work: Record, leads: Record) -> None:
    """Each seat's running score less the best of the others'."""
    row = address_of(work) + plan.row
    write_result_row(rules, address_of(work) + plan.state, row)
    for seat in range(rules.seats):
        rival = _score(plan, row, (seat + 1) % rules.seats) if rules.seats > 1 else 0.0
        for step in range(2, rules.seats):
            rival = max(rival, _score(plan, row, (seat + step) % rules.seats))
        leads[seat] = _score(plan, row, seat) - rival


@kernel
def _value_by_score(plan: Record, rules: BoundRules, work: Record, searcher: int) -> None:
    """Map each seat's gain in lead into (0, 1), so that a win outranks any gain and a loss any setback."""
    _write_leads(plan, rules, work, work.value)
    work.swing_total += abs(work.value[searcher] - work.first_lead[searcher])
    work.swing_count += 1
    scale = work.swing_total / work.swing_count
    for seat in range(rules.seats):
        gain = work.value[seat] - work.first_lead[seat]
        work.value[seat] = 0.5 if gain == 0 else 0.5 + 0.5 * gain / (abs(gain) + 2 * scale)


@kernel
def _scale_exploration(plan: Record, work: Record, value: float) -> None:
    """Explore in proportion to the spread of the values, so that one constant suits wins and scores alike."""
    work.done += 1
    work.value_total += value
    work.square_total += value * value
    spread = work.square_total - work.value_total * work.value_total / work.done
    work.tree.exploration = plan.exploration * math.sqrt((spread + _FIRST_VARIANCE) / work.done)


@kernel
def _simulate(plan: Record, rules: BoundRules, work: Record, view: Address, moves: Moves, searcher: Player) -> None:
    state, seat = address_of(work) + plan.state, searcher.seat
    move = select_move(work.tree, work.root, _ROOT_WIDENING * work.done, seat, moves, work.favourite)
    # The n-th simulation of every first move meets the same chance, so that luck cancels between the moves.
    chance = substream(~work.root, find_node(work.tree, child_key(work.root, seat, move)).visits)
    sample_state(rules, view, chance, state)
    _seat_rollout_players(plan, rules, work, searcher, ~chance)
    unwatch_if_all_blind(rules, state, address_of(work) + plan.players)
    work.seat, work.turns, work.depth = seat, 0, 0
    if _descend(plan, rules, work, move):
        _roll_out(plan, rules, work)
    if work.seat == GAME_OVER:
        for each in range(rules.seats):
            worth = worth_to(plan.goal, rules, state, address_of(work) + plan.row, each)
            work.value[each] = work.value_total / max(work.done, 1) if math.isnan(worth) else worth
    else:
        _value_by_score(plan, rules, work, seat)
    for depth in range(work.depth):
        record_at(NODE, work.path_node[depth]).total += work.value[work.path_seat[depth]]
    _scale_exploration(plan, work, work.value[seat])


@kernel
def _standing(plan: Record, work: Record, seat: int, move: Move) -> float:
    """A first move's visits, with its mean result to settle ties. A score is squeezed to lie within half a visit."""
    node = find_node(work.tree, child_key(work.root, seat, move))
    scale = node.visits + (abs(node.total) if plan.goal.sign else 0.0)
    return 0.0 if node.visits == 0 else node.visits + 0.5 * node.total / scale


@kernel
def _begin(plan: Record, rules: BoundRules, work: Record, view: Address, searcher: Player) -> None:
    clear_bytes(work, _WORK_SIZE)
    work.tree.nodes, work.tree.capacity = address_of(work) + plan.nodes, plan.capacity
    clear_bytes(work.tree.nodes, plan.capacity * _NODE_SIZE)
    work.root, work.seat = next_random(searcher), searcher.seat
    sample_state(rules, view, work.root, address_of(work) + plan.state)
    _seat_rollout_players(plan, rules, work, searcher, next_random(searcher))
    work.favourite = _favourite(plan, rules, work)
    if plan.turns > 0:
        _write_leads(plan, rules, work, work.first_lead)


@kernel
def choose_by_search(tables: Address, view: Address, moves: Moves, player: Player) -> int:
    plan, rules = record_at(PLAN, player.parameters), record_at(BOUND_RULES, player.rules)
    work = record_at(WORK, player.scratch)
    _begin(plan, rules, work, view, player)
    for _ in range(plan.simulations):
        if is_stopping(player):
            break
        _simulate(plan, rules, work, view, moves, player)
    best, best_standing = 0, 0.0
    for index in range(moves.count):
        standing = _standing(plan, work, player.seat, moves.code[index])
        if standing > best_standing:
            best, best_standing = index, standing
    return best
