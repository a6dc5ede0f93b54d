"""An ability is used only if paired rollouts clearly prefer it, since choosing the best of noisy values would do harm.

It is tried against the move that the rollouts themselves would play. Against a weak table's own choice, any free
ability would seem to gain, because the rollouts play better after it than the table does.
"""

import math

from tembo_sim.engine.core.records import Moves, Tables, View
from tembo_sim.engine.core.rng import substream
from tembo_sim.engine.core.rules import sample_state
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.bots.features.move import OTHER_MOVE
from tembo_sim.games.tembo.bots.search.lookahead.workspace import A_POINT, appraise
from tembo_sim.games.tembo.bots.search.rollouts import roll_out
from tembo_sim.games.tembo.rules.abilities import rule_of
from tembo_sim.games.tembo.rules.moves import USE, ability_of, kind_of
from tembo_sim.games.tembo.rules.state import OFFERING

_PROMISING, _WORTH_IT = 0.03, 0.02  # an ability's gain: on one quiet draw, and in the rollouts
_HORIZON, _FEWEST_DECKS, _MOST_DECKS = 4, 6, 16
_CONFIDENCE, _CONFIDENCE_IN_AN_OFFER = 1.5, 0.5  # standard errors; an offer will not come again


@kernel
def _sure_gain(tables: Tables, view: View, work: Record, move: int, usual: int) -> float:
    """What `move` gains over `usual` on the same decks, or less than 0 if that is in doubt."""
    box, total, squares = work.box, 0.0, 0.0
    is_offer = view.phase == OFFERING
    confidence = _CONFIDENCE_IN_AN_OFFER if is_offer else _CONFIDENCE
    least = 0.0 if is_offer else _WORTH_IT
    for decks in range(1, _MOST_DECKS + 1):
        sample_state(box.rules, view, substream(work.key, decks), work.world)
        gain = roll_out(tables, box, work.world, move, _HORIZON) - roll_out(tables, box, work.world, usual, _HORIZON)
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
def _best_use(tables: Tables, moves: Moves, work: Record, first: int, usual: int) -> tuple[int, float, int]:
    """Of one ability's moves, which begin at `first`: the best but for `usual`, its value, and where they end."""
    best, top, index = -1, -1.0, first
    while index < moves.count and kind_of(moves.code[index]) == USE:
        move = moves.code[index]
        if ability_of(move) != ability_of(moves.code[first]):
            break
        value = -1.0 if move == usual else roll_out(tables, work.box, work.quiet, move, 1)
        best, top, index = index if value > top else best, max(top, value), index + 1
    return best, top, index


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
    """Shortlist each ability's best use if it is good enough, and return the best move's place."""
    shortlist, scores, is_offer = workspace.shortlist, workspace.scores, view.phase == OFFERING
    top, first = scores[best], 0
    while first < moves.count and kind_of(moves.code[first]) != USE:  # they come last
        first += 1
    if first == moves.count:
        return best
    appraise(tables, view, moves, work)
    usual = work.usual
    base = roll_out(tables, work.box, work.quiet, usual, 1)
    while first < moves.count and kind_of(moves.code[first]) == USE:
        index, value, first = _best_use(tables, moves, work, first, usual)
        gain = (value - base) / work.unit
        if index < 0 or gain < (_PROMISING if confirms and not is_offer else -_PROMISING):
            continue
        if confirms:
            gain = _sure_gain(tables, view, work, moves.code[index], usual)
            if gain < 0 or (gain == 0 and rule_of(tables, moves.code[index]).price.count > 0):
                continue
        place = shortlist.count
        shortlist.index[place], shortlist.family[place], shortlist.count = index, OTHER_MOVE, place + 1
        scores[place] = top + (gain if confirms else min(gain, 0.0) - _PROMISING) / A_POINT
        best = place if scores[place] >= scores[best] else best
    return best
