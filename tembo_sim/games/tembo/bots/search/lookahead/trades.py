"""A *trade* changes only the team's stocks, and whose turn it is.

It makes a profit if it loses nothing, and leaves more of some stock or comes nearer to a side goal.
"""

from tembo_sim.engine.core.records import Moves, State, Tables, View
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes
from tembo_sim.games.tembo.bots.search.lookahead.goals import MORE_STOCK, NEARER_A_PRIZE, NO_BETTER, WORSE, leaning
from tembo_sim.games.tembo.bots.search.rollouts import play_and_decline
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.idle import is_same_position
from tembo_sim.games.tembo.rules.state import OVER, STATE_SIZE, WON
from tembo_sim.games.tembo.rules.supply import elephants_of

_ENOUGH_TOKENS = 10  # the networks count no further
_EVERY_FACE, _MOST_ROLLS = 0b1111110, 99
_OFTEN = 1 << words.AT_TURN | 1 << words.AT_TURN_END | 1 << words.AT_ROUND


@kernel
def is_scarce(rule: Record) -> bool:
    """Whether a use that is spent now may be missed later."""
    return rule.uses != words.UNLIMITED and not rule.per & _OFTEN


@kernel
def is_certain(before: State, after: State) -> bool:
    return after.rolls == before.rolls and after.cards_drawn == before.cards_drawn


@kernel
def is_sure_win(before: State, after: State) -> bool:
    return after.phase == OVER and after.outcome == WON and is_certain(before, after)


@kernel
def is_trade(tables: Tables, before: State, after: State, spare: State) -> bool:
    """Whether only the stocks differ, and whose turn it is."""
    copy_bytes(spare, after, STATE_SIZE)
    spare.energy, spare.tokens, spare.decisions = before.energy, before.tokens, before.decisions
    spare.seat, spare.held_back, spare.may_rotate = before.seat, before.held_back, before.may_rotate
    spare.chosen_seat, spare.chosen_thing = before.chosen_seat, before.chosen_thing
    spare.chosen_card, spare.their_card = before.chosen_card, before.their_card
    spare.turns, spare.round = before.turns, before.round
    if not tables.die_matters:
        spare.die, spare.rolls = before.die, before.rolls
    for use in range(len(spare.tokens_spent)):
        spare.tokens_spent[use] = before.tokens_spent[use]
    for term in range(words.TERMS if spare.seat != after.seat else 0):
        spare.terms[term] = before.terms[term]
    for seat in range(tables.players):
        spare.rested[seat], spare.tired[seat] = before.rested[seat], before.tired[seat]
        for counter in range(tables.counter_count):
            spare.counters[counter, seat] = before.counters[counter, seat]
    return is_same_position(spare, before)


@kernel
def has_as_much(tables: Tables, state: State, other: State, tokens: int, counters: int) -> bool:
    """With at least these tokens. A designer's counter may be good or bad, so those with these bits must be equal."""
    if state.energy < other.energy or state.tokens < tokens:
        return False
    for seat in range(tables.players):
        if state.rested[seat] < other.rested[seat] or elephants_of(state, seat) < elephants_of(other, seat):
            return False
        for counter in range(tables.counter_count):
            if counters >> counter & 1 and state.counters[counter, seat] != other.counters[counter, seat]:
                return False
    return True


@kernel
def profit_of_trade(tables: Tables, view: View, moves: Moves, work: Record, state: State) -> int:
    """What a trade from `quiet` gains if it loses nothing: MORE_STOCK, NEARER_A_PRIZE, or else less than either."""
    start, tokens, counters = work.quiet, min(work.quiet.tokens, _ENOUGH_TOKENS), tables.counters_matter
    if not has_as_much(tables, state, start, tokens, counters & tables.counters_in_amounts):
        return WORSE
    lean = leaning(tables, view, moves, work, state)
    if lean != NO_BETTER or not has_as_much(tables, state, start, tokens, counters):
        return lean
    return NO_BETTER if has_as_much(tables, start, state, min(state.tokens, _ENOUGH_TOKENS), 0) else MORE_STOCK


@kernel
def profit_of_gamble(tables: Tables, view: View, moves: Moves, work: Record, move: int, after: State) -> int:
    """The most that a move from `quiet` may gain by a roll of the die, or WORSE if any face loses something."""
    start, faces, best = work.quiet, 0, NO_BETTER
    for key in range(_MOST_ROLLS):
        copy_bytes(after, start, STATE_SIZE)
        after.dice = key
        play_and_decline(work.box, after, move)
        faces |= 1 << after.die
        after.dice, after.rolls, after.die = start.dice, start.rolls, start.die
        gain = NEARER_A_PRIZE if is_sure_win(start, after) else WORSE
        if is_trade(tables, start, after, work.after):
            gain = profit_of_trade(tables, view, moves, work, after)
        if gain == WORSE:
            return WORSE
        best = max(best, gain)
        if faces == _EVERY_FACE:
            break
    return best
