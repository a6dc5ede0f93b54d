"""When to spend a limited use. It waits for a gain, its *reserve*, that depends on how much its worth varies."""

import math

from tembo_sim.engine.core.records import State, Tables, View
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import address_of, same_bytes
from tembo_sim.games.tembo.bots.features.records import Survey
from tembo_sim.games.tembo.bots.search.lookahead.trades import is_scarce, is_trade
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.abilities import rule_of
from tembo_sim.games.tembo.rules.moves import ability_of
from tembo_sim.games.tembo.rules.state import OFFERING, STATE
from tembo_sim.games.tembo.rules.supply import cards_left

_USUAL, _FOR_PREDATORS = 0.2, 0.6  # the reserve of a single use, while the whole deck is to come
_LEAST_IN_SAFETY = 0.15  # moving a predator seldom gains more while there is less peril, and fewer elephants exposed,
_PERIL, _EXPOSED = 2, 6  # than these
_SMALLEST_HAND = 2  # that the networks have met. They do not see how bad a smaller one is
_OF_PREDATORS = 1 << words.AT_WAKE | 1 << words.AT_CHASE
_RARE = words.AT_SETUP, words.AT_DECK, words.AT_SPECIAL, words.AT_EVENT, words.AT_DOUBLE, words.AT_REACH, words.AT_TAKEN
_RECURRING = ~sum(1 << trigger for trigger in _RARE)  # the triggers of offers that can be expected to come again
_TERMS_SIZE = STATE["lasting_terms"].itemsize


@kernel
def _moves_predators(rule: Record) -> bool:
    found = False
    for part in range(rule.effect_count):
        found |= words.WAKE <= rule.effects[part].verb <= words.RELEASE
    return found


@kernel
def _is_for_good(before: State, after: State) -> bool:
    keeps_terms = same_bytes(address_of(before.lasting_terms), address_of(after.lasting_terms), _TERMS_SIZE)
    return not keeps_terms or after.lions_in_play != before.lions_in_play


@kernel
def reserve_of(tables: Tables, view: View, survey: Survey, work: Record, move: int) -> float:
    """The least gain for which to make a use, whose result is in `work.world`. It falls as the deck runs down.

    There is no reason to wait with a stock, such as energy, which keeps, or with a change that lasts.
    """
    rule, size = rule_of(tables, move), work.world.lasting_terms[view.seat, words.HAND_SIZE]
    if size < min(_SMALLEST_HAND, view.lasting_terms[view.seat, words.HAND_SIZE]):
        return math.inf
    if view.phase == OFFERING and not (is_scarce(rule) and rule.when & _RECURRING):
        return 0.0
    if is_trade(tables, work.quiet, work.world, work.after):
        return math.inf if work.traded_at and not is_scarce(rule) else 0.0  # the next trade would only undo it
    if not is_scarce(rule) or _is_for_good(work.quiet, work.world):
        return 0.0
    uses = rule.uses - view.used[tables.abilities[ability_of(move)], view.seat * rule.per_player]
    cards = cards_left(tables, view)
    share = cards / (cards + view.cards_drawn) / uses
    if rule.when & _OF_PREDATORS or (rule.when >> words.AT_DRAW & rule.subjects >> words.DREW_LION & 1):
        return _FOR_PREDATORS * share
    if not _moves_predators(rule):
        return _USUAL * share
    is_safe = survey.peril < _PERIL and survey.exposed + survey.exposed_later < _EXPOSED
    return math.inf if is_safe and _FOR_PREDATORS * share > _LEAST_IN_SAFETY else _FOR_PREDATORS * share
