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
from tembo_sim.games.tembo.bots.features.move import OTHER_MOVE
from tembo_sim.games.tembo.bots.search.lookahead.trades import is_scarce, is_trade, next_trade
from tembo_sim.games.tembo.bots.search.lookahead.workspace import A_POINT, appraise
from tembo_sim.games.tembo.bots.search.rollouts import roll_out
from tembo_sim.games.tembo.rules.abilities import rule_of
from tembo_sim.games.tembo.rules.language import TERMS
from tembo_sim.games.tembo.rules.moves import USE, ability_of, kind_of
from tembo_sim.games.tembo.rules.state import ACTING, OFFERING, STATE_SIZE
from tembo_sim.games.tembo.rules.supply import cards_left

_PROMISING, _WORTH_IT = 0.03, 0.02  # an ability's gain: on one quiet draw, and in the rollouts
_HORIZON, _FEWEST_DECKS, _MOST_DECKS = 4, 6, 16
_CONFIDENCE, _CONFIDENCE_IN_AN_OFFER = 1.5, 0.5  # standard errors; an offer will not come again
_RESERVE = 0.6  # the gain that a single use waits for while the whole deck is to come
_PLAIN_GAIN = 0.15  # one that needs no rollouts, if it owes nothing to chance
_TRADE_LEAD, _TRADE_LEAD_IN_A_SEARCH = 2.5, 25.0  # of score; the second leaves no rival, since rollouts make no trades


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
def _best_use(tables: Tables, moves: Moves, work: Record, first: int, horizon: int) -> tuple[int, float, int]:
    """Of one ability's moves, which begin at `first`: the best but for the usual one, its value, and where they end."""
    best, top, index = -1, -1.0, first
    while index < moves.count and kind_of(moves.code[index]) == USE:
        move = moves.code[index]
        if ability_of(move) != ability_of(moves.code[first]):
            break
        value = -1.0 if move == work.usual else roll_out(tables, work.box, work.quiet, move, horizon)
        best, top, index = index if value > top else best, max(top, value), index + 1
    return best, top, index


@kernel
def _shows_at_once(before: State, after: State) -> bool:
    """Whether the next position shows all that a move has done, and chance had no part in it."""
    for term in range(TERMS):
        if after.terms[term] != before.terms[term]:
            return False
    is_certain = after.rolls == before.rolls and after.cards_drawn == before.cards_drawn
    keeps_order = after.extra_turns == before.extra_turns and after.skipped_turns == before.skipped_turns
    return is_certain and keeps_order and after.turns == before.turns and before.phase == ACTING


@kernel
def _reserve(tables: Tables, view: View, work: Record, move: int) -> float:
    """The least gain for which to make a use, whose result is in `work.world`.

    For a limited use it falls as the deck runs down. A stock, such as energy, keeps, so there is no reason to wait.
    """
    rule = rule_of(tables, move)
    if view.phase != OFFERING and is_trade(tables, work.quiet, work.world, work.after):
        return math.inf if work.traded_at and not is_scarce(rule) else 0.0  # the next chain would only undo it
    if view.phase == OFFERING or not is_scarce(rule):
        return 0.0
    uses = rule.uses - view.used[tables.abilities[ability_of(move)], view.seat * rule.per_player]
    cards = cards_left(tables, view)
    return _RESERVE * cards / (cards + view.cards_drawn) / uses


@kernel
def _shortlist(workspace: Record, index: int, score: float, best: int) -> int:
    shortlist, place = workspace.shortlist, workspace.shortlist.count
    shortlist.index[place], shortlist.family[place], shortlist.count = index, OTHER_MOVE, place + 1
    workspace.scores[place] = score
    return place if score >= workspace.scores[best] else best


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
    index = next_trade(tables, moves, work) if view.phase == ACTING else -1
    if index >= 0:
        return _shortlist(workspace, index, top + (_TRADE_LEAD if confirms else _TRADE_LEAD_IN_A_SEARCH), best)
    while first < moves.count and kind_of(moves.code[first]) != USE:  # they come last
        first += 1
    base = -1.0  # the value of the usual move, once it is needed
    while first < moves.count and kind_of(moves.code[first]) == USE:
        appraise(tables, view, moves, work)
        copy_bytes(work.world, work.quiet, STATE_SIZE)
        apply_move(work.box.rules, work.world, moves.code[first])
        is_plain, reserve = _shows_at_once(work.quiet, work.world), _reserve(tables, view, work, moves.code[first])
        if base < 0 and not is_plain:
            base = roll_out(tables, work.box, work.quiet, work.usual, 1)
        index, value, first = _best_use(tables, moves, work, first, 0 if is_plain else 1)
        gain = (value - (work.value if is_plain else base)) / work.unit
        if index < 0 or gain < reserve + (_PROMISING if confirms and not is_offer else -_PROMISING):
            continue
        if confirms and not (is_plain and gain >= _PLAIN_GAIN):
            gain = _sure_gain(tables, view, work, moves.code[index], work.usual)
            if gain < 0 or (gain == 0 and rule_of(tables, moves.code[index]).price.count > 0):
                continue
        best = _shortlist(workspace, index, top + (gain if confirms else min(gain, 0.0) - _PROMISING) / A_POINT, best)
    return best
