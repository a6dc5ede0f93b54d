"""Play training games, keeping what the gradient will need, and pass that gradient back through the move layer."""

import math

from tembo_sim.engine.bits import lowest_bit
from tembo_sim.engine.compiling import Entry, Record, kernel
from tembo_sim.engine.pointers import clear_bytes, copy_bytes, record_at, record_dtype
from tembo_sim.engine.rules import BOUND_RULES, apply_move, deal_game, list_moves, observe_state
from tembo_sim.engine.streams import TRAINING_STREAM, deal_key, next_below, next_fraction, substream
from tembo_sim.engine.vectors import filled, load, store, to_float, where_less
from tembo_sim.games.tembo.bots.facts import FACT_VECTOR
from tembo_sim.games.tembo.bots.inputs import INPUT_COUNT, INPUTS
from tembo_sim.games.tembo.bots.network import FACT_ROWS, KINDS, MOVE_UNITS, UNIT, WEIGHTS, find_rows, move_units
from tembo_sim.games.tembo.bots.skilled import DESK, JUDGE, judge_moves
from tembo_sim.games.tembo.bots.worth import worth_of_win
from tembo_sim.games.tembo.state import MAX_MOVES, MOVES, OVER, STATE, STATE_SIZE, TABLES, WON

GAMES_A_TAPE = 16
_MOST_DECISIONS = 200 * GAMES_A_TAPE  # later decisions are played but not learned from
_MOST_OPTIONS = 24 * _MOST_DECISIONS
_SCORE_RANGE = 6.0  # a move that scores this far below the best is never tried
_INPUTS_SIZE, _RULES_SIZE = INPUTS.itemsize, BOUND_RULES.itemsize

_OPTION = record_dtype(
    ("units", "f4", (MOVE_UNITS,)), ("rows", FACT_VECTOR), ("used", "i8"), ("kind", "i4"), ("chance", "f4")
)

TAPE = record_dtype(
    ("desk", DESK),
    ("judge", JUDGE),
    *((name, "i8") for name in ("all_rules", "rules_count")),  # an array of BOUND_RULES, one for each set-up
    *((name, "i8") for name in ("seed", "first_game", "rng", "decisions", "option_count", "wins")),
    *((name, "f8") for name in ("consolation", "thrift_share", "persistence", "entropy_bonus", "entropy")),
    ("state", STATE),
    ("seen", STATE),
    ("moves", MOVES),
    ("game_end", "i8", (GAMES_A_TAPE,)),  # in decisions
    ("reward", "f8", (GAMES_A_TAPE,)),
    # By decision
    ("inputs", "f4", (_MOST_DECISIONS, INPUT_COUNT)),
    ("output", "f4", (_MOST_DECISIONS, MOVE_UNITS)),
    *((name, "i4", (_MOST_DECISIONS,)) for name in ("options_end", "chosen")),
    *((name, "f4", (_MOST_DECISIONS,)) for name in ("value", "advantage")),
    ("options", _OPTION, (_MOST_OPTIONS,)),
    # Gradients, by decision and of the facts' rows
    *((name, "f4", (_MOST_DECISIONS, MOVE_UNITS)) for name in ("by_bias", "by_output")),
    ("by_kind", "f4", (_MOST_DECISIONS, KINDS)),
    ("by_facts", "f4", (FACT_ROWS, MOVE_UNITS)),
)


@kernel
def _explore(tape: Record, best: int) -> int:
    """Draw a place on the shortlist by the softmax of the scores, and put the decision on the tape."""
    desk, weights = tape.desk, record_at(WEIGHTS, tape.judge.weights)
    shortlist, top, decision = desk.shortlist, desk.scores[best], tape.decisions
    if decision == _MOST_DECISIONS or tape.option_count + MAX_MOVES > _MOST_OPTIONS:
        return best
    first, weight, chosen = tape.option_count, 0.0, best
    for place in range(shortlist.count):
        if desk.scores[place] >= top - _SCORE_RANGE:
            option, facts = tape.options[tape.option_count], shortlist.facts[place]
            option.used = find_rows(weights, shortlist.family[place], facts, option.rows)
            store(option.units, (), move_units(weights, desk.stance, option.rows, option.used))
            option.kind, option.chance = facts.kind, math.exp(desk.scores[place] - top)
            weight += option.chance
            if next_fraction(tape) * weight < option.chance:
                chosen, tape.chosen[decision] = place, tape.option_count
            tape.option_count += 1
    for index in range(first, tape.option_count):
        tape.options[index].chance /= weight
    copy_bytes(tape.inputs[decision], desk.inputs, _INPUTS_SIZE)
    store(tape.output, decision, to_float(load(desk.stance.output, ())) * (1 / UNIT))
    tape.options_end[decision] = tape.option_count
    tape.decisions += 1
    return chosen


@kernel
def _play_game(tape: Record, key: int) -> float:
    tape.rng = substream(key, 0)
    rules = record_at(BOUND_RULES, tape.all_rules + _RULES_SIZE * next_below(tape, tape.rules_count))
    tables, state, desk = record_at(TABLES, rules.tables), tape.state, tape.desk
    desk.thrift = next_fraction(tape) < tape.thrift_share
    clear_bytes(state, STATE_SIZE)
    deal_game(rules, state, substream(key, 1))
    first_way = way = 0
    while state.phase != OVER:
        observe_state(rules, state, state.seat, tape.seen)
        list_moves(rules, state, tape.moves)
        place = _explore(tape, judge_moves(tape.judge, tables, tape.seen, tape.moves, desk))
        way = desk.survey.way
        first_way = first_way or way
        apply_move(rules, state, tape.moves.code[desk.shortlist.index[place]])
    if state.outcome == WON:
        tape.wins += 1
        return worth_of_win(tables, state, desk.thrift != 0)
    return tape.consolation * max(0.0, 1 - way / max(1, first_way))  # so that a new network has something to climb


@kernel
def _play_tape(tape: Record) -> None:
    tape.decisions = tape.option_count = tape.wins = 0
    for game in range(GAMES_A_TAPE):
        tape.reward[game] = _play_game(tape, deal_key(tape.seed, TRAINING_STREAM, tape.first_game + game))
        tape.game_end[game] = tape.decisions


@kernel
def _estimate_advantages(tape: Record) -> None:
    """Generalised advantage estimation (Schulman et al., 2016), undiscounted, with `persistence` as its lambda."""
    start = 0
    for game in range(GAMES_A_TAPE):
        later = tape.reward[game]
        for decision in range(tape.game_end[game] - 1, start - 1, -1):
            tape.advantage[decision] = later - tape.value[decision]
            later = tape.value[decision] + tape.persistence * tape.advantage[decision]
        start = tape.game_end[game]


@kernel
def _pass_back(tape: Record, decision: int, first: int) -> None:
    """The gradient of advantage times log chance, plus the entropy bonus."""
    entropy = 0.0
    for index in range(first, tape.options_end[decision]):
        entropy -= tape.options[index].chance * math.log(tape.options[index].chance)
    tape.entropy += entropy
    output = load(tape.output, decision)
    by_bias = by_output = filled(output, 0)
    store(tape.by_kind, decision, 0)
    for index in range(first, tape.options_end[decision]):
        option = tape.options[index]
        push = tape.advantage[decision] * ((index == tape.chosen[decision]) - option.chance)
        push -= tape.entropy_bonus * option.chance * (math.log(option.chance) + entropy)
        units = load(option.units, ())
        by_sums = where_less(filled(units, 0), units, output * push, 0)
        by_bias, by_output = by_bias + by_sums, by_output + units * push
        tape.by_kind[decision, option.kind] += push
        used = option.used
        while used:
            row = option.rows.lanes[lowest_bit(used)]
            store(tape.by_facts, row, load(tape.by_facts, row) + by_sums)
            used &= used - 1
    store(tape.by_bias, decision, by_bias)
    store(tape.by_output, decision, by_output)


@kernel
def _learn_from_tape(tape: Record) -> None:
    """Once `value` is filled in."""
    _estimate_advantages(tape)
    clear_bytes(tape.by_facts, 4 * FACT_ROWS * MOVE_UNITS)
    tape.entropy = 0.0
    for decision in range(tape.decisions):
        _pass_back(tape, decision, tape.options_end[decision - 1] if decision else 0)


PLAY_TAPE = Entry(_play_tape, None, TAPE)
LEARN_FROM_TAPE = Entry(_learn_from_tape, None, TAPE)
