"""An ability is used only if it is clearly better, since choosing the best of noisy values would do harm.

It is tried against the move that the rollouts themselves would play. Against a weak table's own choice, any free
ability would seem to gain, because the rollouts play better after it than the table does.
"""

import math

from tembo_sim.engine.core.records import Moves, State, Tables, View
from tembo_sim.engine.core.rng import substream
from tembo_sim.engine.core.rules import apply_move, sample_state
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes
from tembo_sim.games.tembo.bots.search.lookahead.aftermath import worth_of_aftermath
from tembo_sim.games.tembo.bots.search.lookahead.goals import penalties, worth_of_progress
from tembo_sim.games.tembo.bots.search.lookahead.reserves import reserve_of
from tembo_sim.games.tembo.bots.search.lookahead.trades import is_certain
from tembo_sim.games.tembo.bots.search.lookahead.workspace import (
    A_POINT,
    add_to_shortlist,
    appraise,
    has_same_terms,
    standard_error,
)
from tembo_sim.games.tembo.bots.search.rollouts import has_odd_hand, roll_out
from tembo_sim.games.tembo.rules.abilities import rule_of
from tembo_sim.games.tembo.rules.moves import USE, ability_of, kind_of
from tembo_sim.games.tembo.rules.state import ACTING, OFFERING, STATE_SIZE

_PROMISING, _WORTH_IT = 0.03, 0.02  # an ability's gain: on one quiet draw, and in the rollouts
_HORIZON, _FEWEST_DECKS, _MOST_DECKS = 4, 6, 16
_CONFIDENCE, _CONFIDENCE_IN_AN_OFFER = 1.5, 0.5  # standard errors; an offer will not come again
_PLAIN_GAIN = 0.15  # one that needs no rollouts, if it owes nothing to chance
_TRADE_LEAD = 2.5  # of score


@kernel
def _sure_gain(tables: Tables, view: View, work: Record, move: int, progress: float) -> float:
    """What `move` gains over the usual one on the same decks, or less than 0 if that is in doubt."""
    box, total, squares = work.box, 0.0, 0.0
    is_offer = view.phase == OFFERING
    confidence = _CONFIDENCE_IN_AN_OFFER if is_offer else _CONFIDENCE
    least = 0.0 if is_offer else _WORTH_IT
    for decks in range(1, _MOST_DECKS + 1):
        sample_state(box.rules, view, substream(work.key, decks), work.world)
        gain = progress + roll_out(tables, box, work.world, move, _HORIZON)
        gain -= roll_out(tables, box, work.world, work.usual, _HORIZON)
        total, squares = total + gain / work.unit, squares + (gain / work.unit) * (gain / work.unit)
        mean = total / decks
        if 2 * decks >= _FEWEST_DECKS and mean < least:
            break
        if decks >= _FEWEST_DECKS and mean - confidence * standard_error(total, squares, decks) >= least:
            return mean
    return -1.0


@kernel
def _end_of_uses(moves: Moves, first: int) -> int:
    """Of the ability whose moves begin at `first`."""
    end = first
    while end < moves.count and kind_of(moves.code[end]) == USE:
        if ability_of(moves.code[end]) != ability_of(moves.code[first]):
            break
        end += 1
    return end


@kernel
def _best_use(tables: Tables, moves: Moves, work: Record, first: int, end: int, horizon: int) -> tuple[int, float]:
    """The best of these moves but for the usual one, and its value."""
    best, top = -1, -1.0
    for index in range(first, end):
        move = moves.code[index]
        value = -1.0 if move == work.usual else roll_out(tables, work.box, work.quiet, move, horizon)
        best, top = index if value > top else best, max(top, value)
    return best, top


@kernel
def _shows_at_once(tables: Tables, before: State, after: State) -> bool:
    """Whether the next position shows all that a move has done, and chance had no part in it."""
    if not has_same_terms(before, after) or has_odd_hand(tables, before, after):
        return False
    keeps_order = after.extra_turns == before.extra_turns and after.skipped_turns == before.skipped_turns
    return is_certain(before, after) and keeps_order and after.turns == before.turns and before.phase == ACTING


@kernel
def add_abilities(
    tables: Tables,
    view: View,
    moves: Moves,
    work: Record,
    workspace: Record,
    best: int,
    confirms: bool,
) -> int:
    """Shortlist a trade, or else each ability's best use if it is good enough. Return the best move's place."""
    top, first, is_offer = workspace.scores[best], 0, view.phase == OFFERING
    if work.trade >= 0:
        return add_to_shortlist(workspace, work.trade, top + _TRADE_LEAD, 0.0, best)
    while first < moves.count and kind_of(moves.code[first]) != USE:  # they come last
        first += 1
    base = -1.0  # the value of the usual move, once it is needed
    while first < moves.count and kind_of(moves.code[first]) == USE:
        start, first = first, _end_of_uses(moves, first)
        copy_bytes(work.world, work.quiet, STATE_SIZE)
        apply_move(work.box.rules, work.world, moves.code[start])
        reserve = reserve_of(tables, view, workspace.survey, work, moves.code[start])
        if reserve == math.inf:
            continue
        appraise(tables, view, moves, work)
        if reserve * work.unit > 1 - work.value:
            continue
        is_plain = _shows_at_once(tables, work.quiet, work.world)
        others = tables.aims & ~(1 << tables.abilities[ability_of(moves.code[start])])
        if rule_of(tables, moves.code[start]).writes_ledger:  # its aftermath shows which of them would really come
            others &= ~penalties(tables, view, moves, work, work.world)
        progress = worth_of_progress(tables, view, moves, work, work.world, others)
        if base < 0 and not is_plain:
            base = roll_out(tables, work.box, work.quiet, work.usual, 1)
        index, value = _best_use(tables, moves, work, start, first, 0 if is_plain else 1)
        gain = (value + progress - (work.value if is_plain else base)) / work.unit
        least = reserve + (_PROMISING if confirms and not is_offer else -_PROMISING)
        if index >= 0 and rule_of(tables, moves.code[index]).writes_ledger:
            later = worth_of_aftermath(tables, view, work, moves.code[index], (least - gain) * work.unit)
            progress, gain = progress + later, gain + later / work.unit
        if index < 0 or gain < least:
            continue
        if confirms and not (is_plain and gain >= _PLAIN_GAIN):
            gain = _sure_gain(tables, view, work, moves.code[index], progress)
            if gain < 0 or (gain == 0 and rule_of(tables, moves.code[index]).price.count > 0):
                continue
        score = top + (gain if confirms else min(gain, 0.0) - _PROMISING) / A_POINT
        best = add_to_shortlist(workspace, index, score, progress, best)
    return best
