"""Find a chain of trades that makes a profit: the team has more of something, and all else is as it was.

To come nearer to a side goal at no cost is a profit too. The networks do not judge a chain, since they would refuse the
first step of one that begins with a payment. They only say when the team has enough. The search is breadth first.
"""

from tembo_sim.engine.core.records import Moves, State, Tables, View
from tembo_sim.engine.core.rules import apply_move
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, local_record
from tembo_sim.games.tembo.bots.search.lookahead.goals import MORE_STOCK, NEARER_A_PRIZE, NO_BETTER, WORSE, leaning
from tembo_sim.games.tembo.bots.search.lookahead.workspace import MOST_TRADES, appraise
from tembo_sim.games.tembo.bots.search.rollouts import decline_offers
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.abilities import add_abilities, rule_of
from tembo_sim.games.tembo.rules.idle import is_same_position
from tembo_sim.games.tembo.rules.moves import TOKEN_ENERGY, TOKEN_REST, USE, encode, kind_of
from tembo_sim.games.tembo.rules.restrictions import tags
from tembo_sim.games.tembo.rules.state import MOVES, OVER, STATE_SIZE, WON
from tembo_sim.games.tembo.rules.supply import elephants_of

_ENOUGH_TOKENS = 10  # the networks count no further
_SAFE_ENOUGH = 0.95  # a chance of winning at which more stocks can wait
_SHORT_SEARCH = 6  # positions, after which it asks whether they can
_SATED = -1
_OFTEN = 1 << words.AT_TURN | 1 << words.AT_TURN_END | 1 << words.AT_ROUND


@kernel
def is_scarce(rule: Record) -> bool:
    """Whether a use that is spent now may be missed later."""
    return rule.uses != words.UNLIMITED and not rule.per & _OFTEN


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
def _has_as_much(tables: Tables, state: State, other: State, tokens: int, counters: int) -> bool:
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
def _profit(tables: Tables, view: View, moves: Moves, work: Record, state: State) -> int:
    """What a trade from `quiet` gains if it loses nothing: MORE_STOCK, NEARER_A_PRIZE, or else less than either."""
    start, tokens, counters = work.quiet, min(work.quiet.tokens, _ENOUGH_TOKENS), tables.counters_matter
    if not _has_as_much(tables, state, start, tokens, counters & tables.counters_in_amounts):
        return WORSE
    lean = leaning(tables, view, moves, work, state)
    if lean != NO_BETTER or not _has_as_much(tables, state, start, tokens, counters):
        return lean
    return NO_BETTER if _has_as_much(tables, start, state, min(state.tokens, _ENOUGH_TOKENS), 0) else MORE_STOCK


@kernel
def _is_new(tables: Tables, work: Record, count: int) -> bool:
    """Whether the position in place `count` is not matched by one that the search has already reached."""
    state = work.traded[count]
    for place in range(count):
        other = work.traded[place]
        if other.seat == state.seat and _has_as_much(tables, other, state, state.tokens, tables.counters_matter):
            return False
    return True


@kernel
def is_certain(before: State, after: State) -> bool:
    return after.rolls == before.rolls and after.cards_drawn == before.cards_drawn


@kernel
def _list_trades(tables: Tables, state: State, trades: Moves) -> None:
    count = add_abilities(tables, state, trades, 0)
    if tables.gives_tokens and state.tokens > 0 and not state.terms[words.NO_TOKENS]:  # K1
        trades.code[count], trades.code[count + 1] = encode(TOKEN_ENERGY, 0, 0, 0, 0), encode(TOKEN_REST, 0, 0, 0, 0)
        count += 2
    trades.count = count


@kernel
def _search(tables: Tables, view: View, moves: Moves, work: Record) -> int:
    """The place in `work.traded` where the shortest chain that makes a profit ends, or else 0 or _SATED."""
    box, start, trades, count, place = work.box, work.quiet, local_record(MOVES), 1, 0
    if not (tables.ability_count or tables.gives_tokens):
        return 0
    copy_bytes(work.traded[0], start, STATE_SIZE)
    while place < count:
        before = work.traded[place]
        _list_trades(tables, before, trades)
        for index in range(trades.count):
            move, after = trades.code[index], work.traded[count]
            if kind_of(move) == USE and is_scarce(rule_of(tables, move)):
                continue
            if box.never and tags(tables, before, move) & box.never:
                continue
            copy_bytes(after, before, STATE_SIZE)
            apply_move(box.rules, after, move)
            decline_offers(box, after)
            work.reached_from[count], work.reached_by[count] = place, move
            if after.phase == OVER and after.outcome == WON and is_certain(start, after):
                return count
            if not is_trade(tables, start, after, work.after):
                continue
            profit = _profit(tables, view, moves, work, after)
            if profit == MORE_STOCK or (profit != NEARER_A_PRIZE and count == _SHORT_SEARCH):
                appraise(tables, view, moves, work)
                if work.value >= _SAFE_ENOUGH:
                    return _SATED
            if profit >= MORE_STOCK:
                return count
            count += _is_new(tables, work, count)
            if count == MOST_TRADES:
                return 0
        place += 1
    return 0


@kernel
def _next_step(tables: Tables, moves: Moves, work: Record) -> int:
    """The place in `moves` of the next step of the latest chain, or -1 if the game is not on that chain."""
    now, place = work.quiet, work.chain_end
    while place > 0:
        before = work.traded[work.reached_from[place]]
        is_now = before.turns == now.turns and before.cards_drawn == now.cards_drawn and before.tokens == now.tokens
        is_now = is_now and _has_as_much(tables, before, now, 0, tables.counters_matter)
        if is_now and _has_as_much(tables, now, before, 0, 0):
            for index in range(moves.count):
                if moves.code[index] == work.reached_by[place]:
                    return index
        place = work.reached_from[place]
    return -1


@kernel
def next_trade(tables: Tables, view: View, moves: Moves, work: Record) -> int:
    """The place in `moves` of the next step towards a profit, or -1.

    A chain is followed to its end. After a payment, the shortest way to a profit would often be to take it back.
    """
    index = _next_step(tables, moves, work)
    if index < 0:
        work.chain_end = _search(tables, view, moves, work)
        index = _next_step(tables, moves, work)
    has_traded = index >= 0 or work.chain_end == _SATED or work.traded_at == work.quiet.cards_drawn + 1
    work.traded_at = work.quiet.cards_drawn + 1 if has_traded else 0
    return index
