"""What an expansion's rules make a move worth. The networks have no features for them, so the move is played on a
sampled state and the position that follows is valued.

A move that fires a rule gains the difference that the rule makes. An ability is used only if paired rollouts clearly
prefer it to the best other move, since choosing the best of several noisy values would do harm.
"""

import math

from tembo_sim.engine.core.rng import next_random, substream
from tembo_sim.engine.core.rules import apply_move, sample_state
from tembo_sim.engine.core.seat import PLAYER
from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, record_at, record_dtype
from tembo_sim.games.tembo.bots.features.move import OTHER_MOVE
from tembo_sim.games.tembo.bots.network import WEIGHTS, value_position
from tembo_sim.games.tembo.bots.search.rollouts import SANDBOX, open_sandbox, roll_out
from tembo_sim.games.tembo.bots.skilled import EVALUATOR, LOOKAHEAD, WORKSPACE
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.abilities import rule_of
from tembo_sim.games.tembo.rules.moves import TOKEN_PLACE, TOKEN_ROTATE, USE, ability_of, kind_of
from tembo_sim.games.tembo.rules.state import MATRIARCH_CARD, MOVES, OFFERING, STATE, STATE_SIZE, TABLES
from tembo_sim.games.tembo.rules.supply import tier_at

# Those that one move fires and another does not. Every landmark has to be visited, whatever it brings.
_CHOSEN_TRIGGERS = sum(
    1 << trigger
    for trigger in (
        *(words.AT_CARD, words.AT_BUILD, words.AT_PLACE, words.AT_COVER, words.AT_TREE),
        *(words.AT_TOKEN, words.AT_MATRIARCH, words.AT_REACH, words.AT_ARRIVE),
    )
)
_SCORE_RANGE = 14.0  # a move that scores this far below the best is left as it is
_KINDS_OF_FIRING = 12
_QUIET_CARDS = 3

# Values are in units of the square root of value * (1 - value), so that they mean the same in a game nearly decided.
_A_POINT = 0.02  # of score
_PROMISING, _WORTH_IT = 0.03, 0.02  # an ability's gain: on one quiet draw, and in the rollouts
_HORIZON, _FEWEST_DECKS, _MOST_DECKS = 4, 6, 16
_CONFIDENCE, _CONFIDENCE_IN_AN_OFFER = 1.5, 0.5  # standard errors; an offer will not come again

LOOKAHEAD_WORKSPACE = record_dtype(
    ("box", SANDBOX),
    *((name, STATE) for name in ("quiet", "world", "muted", "after", "after_muted")),
    ("firings", "i8", (_KINDS_OF_FIRING,)),  # each kind's hash
    ("worth", "f8", (_KINDS_OF_FIRING,)),
    ("kinds", "i8"),
    ("unit", "f8"),
)


@kernel
def _quieten(tables: Record, world: Record) -> None:
    """Bring Savanna cards to the top of a sampled deck, so that one sample is a usual one."""
    first = max(world.cards_drawn, world.cards_seen)
    for place in range(first, world.cards_drawn + _QUIET_CARDS):
        for other in range(place + 1, tables.tier_end[tier_at(tables, place)]):
            if world.deck[other] < MATRIARCH_CARD <= world.deck[place]:
                world.deck[place], world.deck[other] = world.deck[other], world.deck[place]


@kernel
def _hash_of_firings(tables: Record, work: Record, move: int) -> int:
    """0 if the move fires no rule. Moves that fire the same rules to the same effect share a hash."""
    after, muted, fired = work.after, work.after_muted, 0
    copy_bytes(after, work.world, STATE_SIZE)
    apply_move(work.box.rules, after, move)
    for index in range(tables.rule_count):
        times = after.fired[index] - work.world.fired[index]
        fired = substream(fired, index << 16 | times) if times and not tables.rules[index].is_modifier else fired
    if fired == 0:
        return 0
    copy_bytes(muted, work.muted, STATE_SIZE)
    apply_move(work.box.rules, muted, move)
    for change in (after.energy - muted.energy, after.tokens - muted.tokens, after.phase - muted.phase):
        fired = substream(fired, change)
    for seat in range(tables.players):
        fired = substream(fired, after.rested[seat] - muted.rested[seat])
    for lion in range(tables.lions):
        fired = substream(fired, after.lion_stands[lion] - muted.lion_stands[lion])
    return fired


@kernel
def _worth_of_firings(tables: Record, work: Record, move: int) -> float:
    key = _hash_of_firings(tables, work, move)
    if key == 0:
        return 0.0
    for kind in range(work.kinds):
        if work.firings[kind] == key:
            return work.worth[kind]
    gain = roll_out(tables, work.box, work.world, 0, move, 0) - roll_out(tables, work.box, work.muted, 0, move, 0)
    kind = min(work.kinds, _KINDS_OF_FIRING - 1)
    work.firings[kind], work.worth[kind], work.kinds = key, gain / work.unit, kind + 1
    return work.worth[kind]


@kernel
def _spends_token(move: int) -> bool:
    return TOKEN_PLACE <= kind_of(move) <= TOKEN_ROTATE


@kernel
def _credit_firings(tables: Record, moves: Record, work: Record, workspace: Record, best: int) -> int:
    """Add to the scores, and return the best move's place."""
    shortlist, scores, top = workspace.shortlist, workspace.scores, workspace.scores[best]
    copy_bytes(work.world, work.quiet, STATE_SIZE)
    copy_bytes(work.muted, work.quiet, STATE_SIZE)
    work.world.triggers, work.muted.triggers, work.kinds = work.quiet.triggers & _CHOSEN_TRIGGERS, 0, 0
    before = after = -math.inf  # the best action's score
    for place in range(shortlist.count):
        move, score = moves.code[shortlist.index[place]], scores[place]
        if top - score <= _SCORE_RANGE:
            scores[place] += _worth_of_firings(tables, work, move) / _A_POINT
        if not _spends_token(move):
            before, after = max(before, score), max(after, scores[place])
    for place in range(shortlist.count):
        if _spends_token(moves.code[shortlist.index[place]]) and before > -math.inf:  # an action still follows it
            scores[place] += after - before
    for place in range(shortlist.count):
        best = place if scores[place] > scores[best] else best
    return best


@kernel
def _sure_gain(tables: Record, view: Record, player: Record, work: Record, move: int, usual: int) -> float:
    """What `move` gains over `usual` on the same decks, or less than 0 if that is in doubt."""
    box, total, squares = work.box, 0.0, 0.0
    is_offer = view.phase == OFFERING
    confidence = _CONFIDENCE_IN_AN_OFFER if is_offer else _CONFIDENCE
    least = 0.0 if is_offer else _WORTH_IT
    for decks in range(1, _MOST_DECKS + 1):
        sample_state(box.rules, view, next_random(player), work.world)
        gain = roll_out(tables, box, work.world, 0, move, _HORIZON) - roll_out(
            tables, box, work.world, 0, usual, _HORIZON
        )
        total, squares = total + gain / work.unit, squares + (gain / work.unit) * (gain / work.unit)
        mean = total / decks
        if 2 * decks >= _FEWEST_DECKS and mean < least:
            break
        if decks >= _FEWEST_DECKS:
            error = math.sqrt(max(0.0, squares / decks - mean * mean) / (decks - 1))
            if mean - confidence * error >= least:
                return mean
    return -1.0


@kernel
def _best_use(tables: Record, moves: Record, work: Record, first: int, usual: int) -> tuple[int, float, int]:
    """Of one ability's moves, which begin at `first`: the best but for `usual`, its value, and where they end."""
    best, top, index = -1, -1.0, first
    while index < moves.count and kind_of(moves.code[index]) == USE:
        move = moves.code[index]
        if ability_of(move) != ability_of(moves.code[first]):
            break
        value = -1.0 if move == usual else roll_out(tables, work.box, work.quiet, 0, move, 1)
        best, top, index = index if value > top else best, max(top, value), index + 1
    return best, top, index


@kernel
def _add_abilities(
    tables: Record,
    view: Record,
    moves: Record,
    player: Record,
    work: Record,
    workspace: Record,
    best: int,
    confirms: bool,
) -> int:
    """Shortlist each ability's best use if it is good enough, and return the best move's place."""
    shortlist, scores, is_offer = workspace.shortlist, workspace.scores, view.phase == OFFERING
    usual, top, first = moves.code[shortlist.index[best]], scores[best], 0
    while first < moves.count and kind_of(moves.code[first]) != USE:  # they come last
        first += 1
    base = roll_out(tables, work.box, work.quiet, 0, usual, 1) if first < moves.count else 0.0
    while first < moves.count and kind_of(moves.code[first]) == USE:
        index, value, first = _best_use(tables, moves, work, first, usual)
        gain = (value - base) / work.unit
        if index < 0 or gain < (_PROMISING if confirms and not is_offer else -_PROMISING):
            continue
        if confirms:
            gain = _sure_gain(tables, view, player, work, moves.code[index], usual)
            if gain < 0 or (gain == 0 and rule_of(tables, moves.code[index]).price.count > 0):
                continue
        place = shortlist.count
        shortlist.index[place], shortlist.family[place], shortlist.count = index, OTHER_MOVE, place + 1
        scores[place] = top + (gain if confirms else min(gain, 0.0) - _PROMISING) / _A_POINT
        best = place if scores[place] >= scores[best] else best
    return best


@kernel
def _look_ahead(
    tables: Record, view: Record, moves: Record, player: Record, evaluator: Record, workspace: Record, best: int
) -> int:
    plan = record_at(LOOKAHEAD, evaluator.lookahead)
    work = record_at(LOOKAHEAD_WORKSPACE, player.scratch + plan.scratch_offset)
    open_sandbox(work.box, evaluator, plan.rules, tables, player.never)
    work.box.workspace.thrift = workspace.thrift
    value = value_position(record_at(WEIGHTS, evaluator.weights), workspace.inputs)
    work.unit = math.sqrt(max(value * (1 - value), 1e-4))
    sample_state(work.box.rules, view, next_random(player), work.quiet)
    _quieten(tables, work.quiet)
    if view.triggers & _CHOSEN_TRIGGERS and view.phase != OFFERING:
        best = _credit_firings(tables, moves, work, workspace, best)
    return _add_abilities(tables, view, moves, player, work, workspace, best, plan.confirms != 0)


LOOK_AHEAD = Entry(_look_ahead, int, TABLES, STATE, MOVES, PLAYER, EVALUATOR, WORKSPACE, int)
