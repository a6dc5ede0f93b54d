"""Play training games, keeping what the gradient will need."""

import math

from tembo_sim.engine.core.records import BoundRules, Tables
from tembo_sim.engine.core.rng import TRAINING_STREAM, deal_key, next_below, next_fraction, substream
from tembo_sim.engine.core.rules import BOUND_RULES, apply_move, deal_game, list_moves, observe_state
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import clear_bytes, copy_bytes, record_at, record_dtype
from tembo_sim.engine.jit.simd import load, store
from tembo_sim.games.tembo.bots.features.move import FEATURE_VECTOR
from tembo_sim.games.tembo.bots.features.position import INPUT_COUNT, INPUTS
from tembo_sim.games.tembo.bots.network import (
    CRITIC_HEADS,
    FEATURE_ROWS,
    KINDS,
    MOVE_UNITS,
    SCREEN_UNITS,
    WEIGHTS,
    find_rows,
    move_units,
)
from tembo_sim.games.tembo.bots.rewards import reward_for_win
from tembo_sim.games.tembo.bots.skilled import FULL_SCORES, SCORES_AND_INPUTS, WEIGHER, WORKSPACE, evaluate_moves
from tembo_sim.games.tembo.learning.advantages import SURPRISES, note_surprises
from tembo_sim.games.tembo.learning.screen_gradient import teach_screen
from tembo_sim.games.tembo.rules.state import MAX_MOVES, MOVES, OVER, REORIENTING, STATE, STATE_SIZE, TABLES, WON

MOST_GAMES = 128
_MOST_DECISIONS = 160 * MOST_GAMES  # later decisions are played but not learned from
_MOST_OPTIONS = 6 * _MOST_DECISIONS
_SCORE_RANGE = 6.0  # a move that scores this far below the best is never tried
_INPUTS_SIZE, _RULES_SIZE = INPUTS.itemsize, BOUND_RULES.itemsize

_OPTION = record_dtype(
    ("units", "i2", (MOVE_UNITS,)), ("rows", FEATURE_VECTOR), ("used", "i8"), ("kind", "i4"), ("chance", "f4")
)

BUFFER = record_dtype(
    ("workspace", WORKSPACE),
    ("weigher", WEIGHER),
    *((name, "i8") for name in ("all_rules", "rules_count")),  # an array of BOUND_RULES, one for each set-up
    *((name, "i8") for name in ("seed", "first_game", "games", "rng", "decisions", "option_count", "wins", "lessons")),
    *((name, "f8") for name in ("reward_shaping", "thrift_share", "thorough_share", "haste", "persistence")),
    ("entropy_bonus", "f8"),
    ("state", STATE),
    ("seen", STATE),
    ("moves", MOVES),
    ("game_end", "i8", (MOST_GAMES,)),  # in decisions
    *((name, "f8", (MOST_GAMES,)) for name in ("reward", "won")),
    # By decision
    ("inputs", "f4", (_MOST_DECISIONS, INPUT_COUNT)),
    ("output", "i2", (_MOST_DECISIONS, MOVE_UNITS)),
    *((name, "i4", (_MOST_DECISIONS,)) for name in ("options_end", "chosen", "turns")),
    ("surprises", "f4", (_MOST_DECISIONS, SURPRISES)),
    *((name, "f4", (_MOST_DECISIONS, 1 + CRITIC_HEADS)) for name in ("heads", "errors")),  # the value's comes first
    ("advantage", "f4", (_MOST_DECISIONS,)),
    ("options", _OPTION, (_MOST_OPTIONS,)),
    # Gradients, by decision and of the features' rows
    *((name, "f4", (_MOST_DECISIONS, MOVE_UNITS)) for name in ("by_bias", "by_output")),
    ("by_kind", "f4", (_MOST_DECISIONS, KINDS)),
    ("by_features", "f4", (FEATURE_ROWS, MOVE_UNITS)),
    # And the screen's, by lesson: a decision at which every move was scored
    ("lesson_decision", "i4", (_MOST_DECISIONS,)),
    *((name, "f4", (_MOST_DECISIONS, SCREEN_UNITS)) for name in ("by_screen_bias", "by_screen_output")),
    ("by_sketches", "f4", WEIGHTS["sketches"].shape),
    *((name, "f4", (MAX_MOVES,)) for name in ("screen_scores", "targets")),
)
_SKETCHES_SIZE = BUFFER["by_sketches"].itemsize


@kernel
def _explore(buffer: Record, best: int) -> int:
    """Draw a place on the shortlist by the softmax of the scores, and put the decision in the buffer."""
    workspace, weights = buffer.workspace, record_at(WEIGHTS, buffer.weigher.weights)
    shortlist, top, decision = workspace.shortlist, workspace.scores[best], buffer.decisions
    first, weight, chosen = buffer.option_count, 0.0, best
    for place in range(shortlist.described):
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
    store(buffer.output, decision, load(workspace.move_layer.output, ()))
    buffer.options_end[decision] = buffer.option_count
    buffer.decisions += 1
    return chosen


@kernel
def _play_turn(buffer: Record, rules: BoundRules, tables: Tables) -> None:
    state, workspace, decision = buffer.state, buffer.workspace, buffer.decisions
    observe_state(rules, state, state.seat, buffer.seen)
    list_moves(rules, state, buffer.moves)
    is_lesson = next_fraction(buffer) < buffer.thorough_share and state.phase != REORIENTING
    detail = FULL_SCORES if is_lesson else SCORES_AND_INPUTS
    place = evaluate_moves(buffer.weigher, tables, buffer.seen, buffer.moves, workspace, detail)
    has_room = decision < _MOST_DECISIONS and buffer.option_count + MAX_MOVES <= _MOST_OPTIONS
    if has_room:
        if is_lesson:
            teach_screen(buffer, record_at(WEIGHTS, buffer.weigher.weights), place)
        place = _explore(buffer, place)
    move = buffer.moves.code[workspace.shortlist.index[place]]
    apply_move(rules, state, move)
    if has_room:
        buffer.turns[decision] = state.turns - buffer.seen.turns
        note_surprises(tables, buffer, move, workspace.shortlist.features[place], decision)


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
        _play_turn(buffer, rules, tables)
        way = workspace.survey.way
        first_way = first_way or way
    if state.outcome == WON:
        return reward_for_win(tables, state, workspace.thrift != 0)
    return buffer.reward_shaping * max(0.0, 1 - way / max(1, first_way))  # so that a new network has a slope to follow


@kernel
def _fill_buffer(buffer: Record) -> None:
    buffer.decisions = buffer.option_count = buffer.wins = buffer.lessons = 0
    clear_bytes(buffer.by_sketches, _SKETCHES_SIZE)
    for game in range(buffer.games):
        buffer.reward[game] = _play_game(buffer, deal_key(buffer.seed, TRAINING_STREAM, buffer.first_game + game))
        buffer.game_end[game], buffer.won[game] = buffer.decisions, buffer.state.outcome == WON
        buffer.wins += buffer.state.outcome == WON


FILL_BUFFER = Entry(_fill_buffer, None, BUFFER)
