"""Find a chain of trades that makes a profit, by a breadth-first search, and follow it.

The networks do not judge a chain, since they would refuse the first step of one that begins with a payment. They only
say when the team has enough.
"""

from tembo_sim.engine.core.records import Moves, State, Tables, View
from tembo_sim.engine.core.rng import substream
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes, local_record
from tembo_sim.games.tembo.bots.search.lookahead.goals import MORE_STOCK, NEARER_A_PRIZE
from tembo_sim.games.tembo.bots.search.lookahead.trades import (
    has_as_much,
    is_scarce,
    is_sure_win,
    is_trade,
    profit_of_gamble,
    profit_of_trade,
)
from tembo_sim.games.tembo.bots.search.lookahead.workspace import MOST_TRADES, STOCKS_REMEMBERED, appraise
from tembo_sim.games.tembo.bots.search.rollouts import play_and_decline
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.abilities import add_abilities, rule_of
from tembo_sim.games.tembo.rules.conditions import counter_seat
from tembo_sim.games.tembo.rules.moves import TOKEN_ENERGY, TOKEN_REST, USE, encode, kind_of
from tembo_sim.games.tembo.rules.restrictions import tags
from tembo_sim.games.tembo.rules.state import MOVES, STATE_SIZE

_SAFE_ENOUGH = 0.95  # a chance of winning at which more stocks can wait
_SHORT_SEARCH = 6  # positions, after which it asks whether they can
_SATED = -1


@kernel
def _has_its_uses(tables: Tables, state: State, other: State) -> bool:
    """A new turn may have renewed some."""
    for ability in range(tables.ability_count):
        index = tables.abilities[ability]
        seat = state.seat * tables.rules[index].per_player
        if state.used[index, seat] > other.used[index, seat]:
            return False
    return True


@kernel
def _is_new(tables: Tables, work: Record, count: int) -> bool:
    """Whether the position in place `count` is not matched by one that the search has already reached."""
    state = work.traded[count]
    for place in range(count):
        other = work.traded[place]
        is_alike = other.seat == state.seat and _has_its_uses(tables, other, state)
        if is_alike and has_as_much(tables, other, state, state.tokens, tables.counters_matter):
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
            play_and_decline(box, after, move)
            work.reached_from[count], work.reached_by[count] = place, move
            is_gamble = place == 0 and tables.die_matters and after.rolls != start.rolls
            if is_gamble:
                profit = profit_of_gamble(tables, view, moves, work, move, after)
            elif is_sure_win(start, after):
                profit = NEARER_A_PRIZE
            elif is_trade(tables, start, after, work.after):
                profit = profit_of_trade(tables, view, moves, work, after)
            else:
                continue
            if profit == MORE_STOCK or (profit != NEARER_A_PRIZE and count == _SHORT_SEARCH):
                appraise(tables, view, moves, work)
                if work.value >= _SAFE_ENOUGH:
                    return _SATED
            if profit >= MORE_STOCK:
                return count
            count += not is_gamble and _is_new(tables, work, count)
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
        is_now = is_now and has_as_much(tables, before, now, 0, tables.counters_matter)
        if is_now and has_as_much(tables, now, before, 0, 0):
            for index in range(moves.count):
                if moves.code[index] == work.reached_by[place]:
                    return index
        place = work.reached_from[place]
    return -1


@kernel
def _has_come_round(tables: Tables, work: Record) -> bool:
    """Whether an earlier decision of this turn had the same stocks, as when a token is bought and then spent again."""
    now, key = work.quiet, 0
    for stock in (now.energy, now.tokens, now.rested[now.seat], now.herd_count, now.may_rotate, now.turns):
        key = substream(key, stock)
    for counter in range(tables.counter_count):
        if tables.counters_matter >> counter & 1:
            key = substream(key, now.counters[counter, counter_seat(tables, counter, now.seat)])
    for place in range(min(work.stock_count, STOCKS_REMEMBERED)):
        if work.stocks[place] == key:
            return work.stocked_at[place] != now.decisions
    place = work.stock_count % STOCKS_REMEMBERED
    work.stocks[place], work.stocked_at[place], work.stock_count = key, now.decisions, work.stock_count + 1
    return False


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
    has_traded |= _has_come_round(tables, work)
    work.traded_at = work.quiet.cards_drawn + 1 if has_traded else 0
    return index
