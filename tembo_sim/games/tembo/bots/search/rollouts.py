"""One rollout of a move: play on with a sampled deck for a few cards, then ask the value network for the result."""

from tembo_sim.engine.core.records import BoundRules, State, Tables
from tembo_sim.engine.core.rules import BOUND_RULES, IDLE, apply_move, drop_restricted, list_moves, observe_state
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import address_of, copy_bytes, record_at, record_dtype
from tembo_sim.games.tembo.bots.network import WEIGHTS, value_position
from tembo_sim.games.tembo.bots.rewards import reward_for_win
from tembo_sim.games.tembo.bots.skilled import SCORES, SCORES_AND_INPUTS, WEIGHER, WORKSPACE, evaluate_moves
from tembo_sim.games.tembo.rules.abilities import rule_of
from tembo_sim.games.tembo.rules.language import HAND_SIZE, TERMS
from tembo_sim.games.tembo.rules.moves import USE, kind_of
from tembo_sim.games.tembo.rules.state import ACTING, MOVES, OFFERING, OVER, STATE, STATE_SIZE, WON
from tembo_sim.games.tembo.rules.terms import update_terms

_LAST_WEIGHT = 0.3  # how much a change of value at the horizon counts; one in the first half counts in full

# Where rollouts are played.
SANDBOX = record_dtype(
    ("workspace", WORKSPACE),
    ("weigher", WEIGHER),
    ("rules", BOUND_RULES),  # Tembo's own, even in a campaign
    ("never", "i8"),
    *((name, STATE) for name in ("state", "seen")),
    ("moves", MOVES),
)

_RULES_SIZE, _WEIGHER_SIZE = BOUND_RULES.itemsize, WEIGHER.itemsize


@kernel
def open_sandbox(box: Record, weigher: Record, rules: BoundRules, tables: Tables, never: int) -> None:
    copy_bytes(box.weigher, weigher, _WEIGHER_SIZE)
    copy_bytes(box.rules, rules, _RULES_SIZE)
    box.rules.tables, box.never = address_of(tables), never & ~IDLE  # rollouts use no abilities, idle or not


@kernel
def play_and_decline(box: Record, state: State, move: int) -> None:
    """Decline the offers that follow. Where a choice cannot be declined, take the last answer, as a rollout would."""
    apply_move(box.rules, state, move)
    while state.phase == OFFERING:
        list_moves(box.rules, state, box.moves)
        apply_move(box.rules, state, box.moves.code[box.moves.count - 1])


@kernel
def skilled_move(tables: Tables, box: Record, state: State, detail: int) -> int:
    list_moves(box.rules, state, box.moves)
    if box.never:
        drop_restricted(box.rules, state, box.moves, box.never)
    seen = state  # the networks never read the deck's order, so only hidden hands need a view
    if not tables.table_talk:
        seen = box.seen
        observe_state(box.rules, state, state.seat, seen)
    place = evaluate_moves(box.weigher, tables, seen, box.moves, box.workspace, detail)
    return box.moves.code[box.workspace.shortlist.index[place]]


@kernel
def value_now(tables: Tables, box: Record, state: State) -> float:
    if state.phase == OVER:
        return reward_for_win(tables, state, box.workspace.thrift != 0) if state.outcome == WON else 0.0
    skilled_move(tables, box, state, SCORES_AND_INPUTS)
    return value_position(record_at(WEIGHTS, box.weigher.weights), box.workspace.inputs)


@kernel
def has_odd_hand(tables: Tables, before: State, after: State) -> bool:
    """Whether a rule has left a hand short or over. The deck has yet to pay for that, which the networks do not see."""
    found = False
    for seat in range(tables.players):
        found |= before.hand_count[seat] != after.hand_count[seat] != after.terms[HAND_SIZE]
    return found


@kernel
def copy_ledger(tables: Tables, target: State, source: State) -> bool:
    """Returns whether the two differed. setup/ledger.py says what a ledger holds."""
    differs = False
    for seat in range(tables.players):
        for counter in range(tables.counter_count):
            if tables.ledger_counters >> counter & 1:
                differs |= target.counters[counter, seat] != source.counters[counter, seat]
                target.counters[counter, seat] = source.counters[counter, seat]
        for term in range(TERMS):
            if tables.ledger_terms >> term & 1:
                differs |= target.lasting_terms[seat, term] != source.lasting_terms[seat, term]
                target.lasting_terms[seat, term] = source.lasting_terms[seat, term]
    for index in range(tables.rule_count):
        if tables.rules[index].writes_ledger:
            differs |= target.in_force_for[index] != source.in_force_for[index]
            target.in_force_for[index] = source.in_force_for[index]
    update_terms(tables, target)
    return differs


@kernel
def roll_out(tables: Tables, box: Record, world: State, move: int, horizon: int) -> float:
    """Estimate the chance of winning after `move`.

    The position is valued at each turn of the horizon's second half. Later changes in that value count for less, which
    smooths the network's errors. An odd hand puts that off for up to a round.
    """
    state, weights = box.state, record_at(WEIGHTS, box.weigher.weights)
    copy_bytes(state, world, STATE_SIZE)
    estimate, value, weight = 0.0, 0.0, 1.0
    apply_move(box.rules, state, move)
    if kind_of(move) == USE and rule_of(tables, move).writes_ledger:  # lookahead/aftermath.py values that
        copy_ledger(tables, state, world)
    while True:
        if state.phase == OVER:
            return estimate + weight * (value_now(tables, box, state) - value)
        drawn = state.cards_drawn - world.cards_drawn
        is_valued = 2 * drawn >= horizon and state.phase == ACTING
        if is_valued and state.turns - world.turns <= tables.players:
            is_valued = not has_odd_hand(tables, world, state)
        move = skilled_move(tables, box, state, SCORES_AND_INPUTS if is_valued else SCORES)
        if is_valued:
            latest = value_position(weights, box.workspace.inputs)
            estimate, value = estimate + weight * (latest - value), latest
            if drawn >= horizon:
                return estimate
            weight = 1 - (1 - _LAST_WEIGHT) * min(1.0, 2 * (drawn + 1) / horizon - 1)
        apply_move(box.rules, state, move)
