"""Find a chain of trades that makes a profit: the team has more of something, and all else is as it was.

No network is asked, since a profit needs no judgement, and the networks would refuse the first step of one that begins
with a payment. The search is breadth first.
"""

from tembo_sim.engine.core.records import Moves, State, Tables
from tembo_sim.engine.core.rules import apply_move
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, local_record
from tembo_sim.games.tembo.bots.search.lookahead.workspace import MOST_TRADES
from tembo_sim.games.tembo.bots.search.rollouts import decline_offers
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.abilities import add_abilities, rule_of
from tembo_sim.games.tembo.rules.idle import difference, words_before
from tembo_sim.games.tembo.rules.moves import TOKEN_ENERGY, TOKEN_REST, USE, encode, kind_of
from tembo_sim.games.tembo.rules.restrictions import tags
from tembo_sim.games.tembo.rules.state import MOVES, STATE_SIZE
from tembo_sim.games.tembo.rules.supply import elephants_of

_ENOUGH_TOKENS = 10  # the networks count no further
_ALL_BUT_RULE_TALLIES = words_before("offers")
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
    if not tables.time_matters:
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
    return difference(spare, before, _ALL_BUT_RULE_TALLIES) == 0


@kernel
def _has_as_much(tables: Tables, state: State, other: State, tokens: int) -> bool:
    """With at least these tokens. A designer's counter may be good or bad, so it must be equal."""
    if state.energy < other.energy or state.tokens < tokens:
        return False
    for seat in range(tables.players):
        if state.rested[seat] < other.rested[seat] or elephants_of(state, seat) < elephants_of(other, seat):
            return False
        for counter in range(tables.counter_count):
            if tables.counters_matter >> counter & 1 and state.counters[counter, seat] != other.counters[counter, seat]:
                return False
    return True


@kernel
def _is_profit(tables: Tables, start: State, state: State) -> bool:
    is_no_worse = _has_as_much(tables, state, start, min(start.tokens, _ENOUGH_TOKENS))
    return is_no_worse and not _has_as_much(tables, start, state, min(state.tokens, _ENOUGH_TOKENS))


@kernel
def _is_new(tables: Tables, work: Record, count: int) -> bool:
    """Whether the position in place `count` is not matched by one that the search has already reached."""
    state = work.traded[count]
    for place in range(count):
        if work.traded[place].seat == state.seat and _has_as_much(tables, work.traded[place], state, state.tokens):
            return False
    return True


@kernel
def _list_trades(tables: Tables, state: State, trades: Moves) -> None:
    count = add_abilities(tables, state, trades, 0)
    if tables.gives_tokens and state.tokens > 0 and not state.terms[words.NO_TOKENS]:  # K1
        trades.code[count], trades.code[count + 1] = encode(TOKEN_ENERGY, 0, 0, 0, 0), encode(TOKEN_REST, 0, 0, 0, 0)
        count += 2
    trades.count = count


@kernel
def _search(tables: Tables, work: Record) -> int:
    """The place in `work.traded` where the shortest chain that makes a profit ends, or 0."""
    box, start, trades, count, place = work.box, work.quiet, local_record(MOVES), 1, 0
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
            if not (_is_new(tables, work, count) and is_trade(tables, start, after, work.after)):
                continue
            work.reached_from[count], work.reached_by[count] = place, move
            if _is_profit(tables, start, after):
                return count
            count += 1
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
        if is_now and _has_as_much(tables, before, now, 0) and _has_as_much(tables, now, before, 0):
            for index in range(moves.count):
                if moves.code[index] == work.reached_by[place]:
                    return index
        place = work.reached_from[place]
    return -1


@kernel
def next_trade(tables: Tables, moves: Moves, work: Record) -> int:
    """The place in `moves` of the next step towards a profit, or -1.

    A chain is followed to its end. After a payment, the shortest way to a profit would often be to take it back.
    """
    index = _next_step(tables, moves, work) if work.quiet.decisions > work.chain_began else -1
    if index < 0:
        work.chain_end, work.chain_began = _search(tables, work), work.quiet.decisions
        index = _next_step(tables, moves, work)
    is_same_card = work.traded_at == work.quiet.cards_drawn + 1
    work.traded_at = work.quiet.cards_drawn + 1 if index >= 0 or is_same_card else 0
    return index
