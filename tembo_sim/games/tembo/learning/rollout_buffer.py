"""Play training games, keeping what the gradient will need, and pass that gradient back through the move layer."""

import math

from tembo_sim.engine.core.rng import TRAINING_STREAM, deal_key, next_below, next_fraction, substream
from tembo_sim.engine.core.rules import BOUND_RULES, apply_move, deal_game, list_moves, observe_state
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import clear_bytes, copy_bytes, record_at, record_dtype
from tembo_sim.engine.jit.simd import filled, load, store, to_float, where_less
from tembo_sim.games.tembo.bots.features.move import FEATURE_VECTOR
from tembo_sim.games.tembo.bots.features.position import INPUT_COUNT, INPUTS
from tembo_sim.games.tembo.bots.network import FEATURE_ROWS, KINDS, MOVE_UNITS, UNIT, WEIGHTS, find_rows, move_units
from tembo_sim.games.tembo.bots.rewards import reward_for_win
from tembo_sim.games.tembo.bots.skilled import EVALUATOR, WORKSPACE, evaluate_moves
from tembo_sim.games.tembo.rules.state import MAX_MOVES, MOVES, OVER, STATE, STATE_SIZE, TABLES, WON

GAMES_A_BUFFER = 16
_MOST_DECISIONS = 200 * GAMES_A_BUFFER  # later decisions are played but not learned from
_MOST_OPTIONS = 24 * _MOST_DECISIONS
_SCORE_RANGE = 6.0  # a move that scores this far below the best is never tried
_INPUTS_SIZE, _RULES_SIZE = INPUTS.itemsize, BOUND_RULES.itemsize

_OPTION = record_dtype(
    ("units", "f4", (MOVE_UNITS,)), ("rows", FEATURE_VECTOR), ("used", "i8"), ("kind", "i4"), ("chance", "f4")
)

BUFFER = record_dtype(
    ("workspace", WORKSPACE),
    ("evaluator", EVALUATOR),
    *((name, "i8") for name in ("all_rules", "rules_count")),  # an array of BOUND_RULES, one for each set-up
    *((name, "i8") for name in ("seed", "first_game", "rng", "decisions", "option_count", "wins")),
    *((name, "f8") for name in ("reward_shaping", "thrift_share", "persistence", "entropy_bonus", "entropy")),
    ("state", STATE),
    ("seen", STATE),
    ("moves", MOVES),
    ("game_end", "i8", (GAMES_A_BUFFER,)),  # in decisions
    ("reward", "f8", (GAMES_A_BUFFER,)),
    # By decision
    ("inputs", "f4", (_MOST_DECISIONS, INPUT_COUNT)),
    ("output", "f4", (_MOST_DECISIONS, MOVE_UNITS)),
    *((name, "i4", (_MOST_DECISIONS,)) for name in ("options_end", "chosen")),
    *((name, "f4", (_MOST_DECISIONS,)) for name in ("value", "advantage")),
    ("options", _OPTION, (_MOST_OPTIONS,)),
    # Gradients, by decision and of the features' rows
    *((name, "f4", (_MOST_DECISIONS, MOVE_UNITS)) for name in ("by_bias", "by_output")),
    ("by_kind", "f4", (_MOST_DECISIONS, KINDS)),
    ("by_features", "f4", (FEATURE_ROWS, MOVE_UNITS)),
)


@kernel
def _explore(buffer: Record, best: int) -> int:
    """Draw a place on the shortlist by the softmax of the scores, and put the decision in the buffer."""
    workspace, weights = buffer.workspace, record_at(WEIGHTS, buffer.evaluator.weights)
    shortlist, top, decision = workspace.shortlist, workspace.scores[best], buffer.decisions
    if decision == _MOST_DECISIONS or buffer.option_count + MAX_MOVES > _MOST_OPTIONS:
        return best
    first, weight, chosen = buffer.option_count, 0.0, best
    for place in range(shortlist.count):
        if workspace.scores[place] >= top - _SCORE_RANGE:
            option, features = buffer.options[buffer.option_count], shortlist.features[place]
            option.used = find_rows(weights, shortlist.family[place], features, option.rows)
            store(option.units, (), move_units(weights, workspace.move_layer, option.rows, option.used))
            option.kind, option.chance = features.kind, math.exp(workspace.scores[place] - top)
            weight += option.chance
            if next_fraction(buffer) * weight < option.chance:
                chosen, buffer.chosen[decision] = place, buffer.option_count
            buffer.option_count += 1
    for index in range(first, buffer.option_count):
        buffer.options[index].chance /= weight
    copy_bytes(buffer.inputs[decision], workspace.inputs, _INPUTS_SIZE)
    store(buffer.output, decision, to_float(load(workspace.move_layer.output, ())) * (1 / UNIT))
    buffer.options_end[decision] = buffer.option_count
    buffer.decisions += 1
    return chosen


@kernel
def _play_game(buffer: Record, key: int) -> float:
    buffer.rng = substream(key, 0)
    rules = record_at(BOUND_RULES, buffer.all_rules + _RULES_SIZE * next_below(buffer, buffer.rules_count))
    tables, state, workspace = record_at(TABLES, rules.tables), buffer.state, buffer.workspace
    workspace.thrift = next_fraction(buffer) < buffer.thrift_share
    clear_bytes(state, STATE_SIZE)
    deal_game(rules, state, substream(key, 1))
    first_way = way = 0
    while state.phase != OVER:
        observe_state(rules, state, state.seat, buffer.seen)
        list_moves(rules, state, buffer.moves)
        place = _explore(buffer, evaluate_moves(buffer.evaluator, tables, buffer.seen, buffer.moves, workspace))
        way = workspace.survey.way
        first_way = first_way or way
        apply_move(rules, state, buffer.moves.code[workspace.shortlist.index[place]])
    if state.outcome == WON:
        buffer.wins += 1
        return reward_for_win(tables, state, workspace.thrift != 0)
    return buffer.reward_shaping * max(0.0, 1 - way / max(1, first_way))  # so that a new network has a slope to follow


@kernel
def _fill_buffer(buffer: Record) -> None:
    buffer.decisions = buffer.option_count = buffer.wins = 0
    for game in range(GAMES_A_BUFFER):
        buffer.reward[game] = _play_game(buffer, deal_key(buffer.seed, TRAINING_STREAM, buffer.first_game + game))
        buffer.game_end[game] = buffer.decisions


@kernel
def _estimate_advantages(buffer: Record) -> None:
    """Generalised advantage estimation (Schulman et al., 2016), undiscounted, with `persistence` as its lambda."""
    start = 0
    for game in range(GAMES_A_BUFFER):
        later = buffer.reward[game]
        for decision in range(buffer.game_end[game] - 1, start - 1, -1):
            buffer.advantage[decision] = later - buffer.value[decision]
            later = buffer.value[decision] + buffer.persistence * buffer.advantage[decision]
        start = buffer.game_end[game]


@kernel
def _pass_back(buffer: Record, decision: int, first: int) -> None:
    """The gradient of advantage times log chance, plus the entropy bonus."""
    entropy = 0.0
    for index in range(first, buffer.options_end[decision]):
        entropy -= buffer.options[index].chance * math.log(buffer.options[index].chance)
    buffer.entropy += entropy
    output = load(buffer.output, decision)
    by_bias = by_output = filled(output, 0)
    store(buffer.by_kind, decision, 0)
    for index in range(first, buffer.options_end[decision]):
        option = buffer.options[index]
        push = buffer.advantage[decision] * ((index == buffer.chosen[decision]) - option.chance)
        push -= buffer.entropy_bonus * option.chance * (math.log(option.chance) + entropy)
        units = load(option.units, ())
        by_sums = where_less(filled(units, 0), units, output * push, 0)
        by_bias, by_output = by_bias + by_sums, by_output + units * push
        buffer.by_kind[decision, option.kind] += push
        used = option.used
        while used:
            row = option.rows.lanes[lowest_bit(used)]
            store(buffer.by_features, row, load(buffer.by_features, row) + by_sums)
            used &= used - 1
    store(buffer.by_bias, decision, by_bias)
    store(buffer.by_output, decision, by_output)


@kernel
def _learn_from_buffer(buffer: Record) -> None:
    """Work out the advantages and the move layer's gradients. The caller must fill in `value` first."""
    _estimate_advantages(buffer)
    clear_bytes(buffer.by_features, 4 * FEATURE_ROWS * MOVE_UNITS)
    buffer.entropy = 0.0
    for decision in range(buffer.decisions):
        _pass_back(buffer, decision, buffer.options_end[decision - 1] if decision else 0)


FILL_BUFFER = Entry(_fill_buffer, None, BUFFER)
LEARN_FROM_BUFFER = Entry(_learn_from_buffer, None, BUFFER)
