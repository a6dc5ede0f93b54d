"""Side goals: a rule's prize or penalty counts before the rule fires, by the prospect that it will."""

from tembo_sim.engine.core.records import Moves, State, Tables, View
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes
from tembo_sim.games.tembo.bots.search.lookahead.prospects import change_of_prospect, is_lasting_step, steps_nearer
from tembo_sim.games.tembo.bots.search.lookahead.workspace import NO_MOVE, appraise
from tembo_sim.games.tembo.bots.search.rollouts import roll_out
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.abilities import note_choices
from tembo_sim.games.tembo.rules.conditions import counter_seat
from tembo_sim.games.tembo.rules.firing import count_use, has_uses
from tembo_sim.games.tembo.rules.state import ACTING, BY_RULE, OVER, STATE_SIZE, WON
from tembo_sim.games.tembo.rules.triggers import follow_rule

# A step that a move makes might have been made later anyway, so it counts for less. A win repays a change of plan.
_KEENNESS, _KEENNESS_TO_WIN = 0.5, 1.5
_WARINESS = 0.05  # of a penalty for what comes and goes. More would upset the play more than the penalty does

FATAL = -1.0  # the worth of a move that a rule punishes with the loss of the game
WORSE, NO_BETTER, MORE_STOCK, NEARER_A_PRIZE = range(4)


@kernel
def open_goals(tables: Tables, work: Record) -> None:
    """At each decision, once `quiet` is sampled. It sets `begun` to that position, with its tallies as they began."""
    begun, work.priced, work.fully_priced = work.begun, 0, 0
    copy_bytes(begun, work.quiet, STATE_SIZE)
    begun.turns = begun.round = begun.trees_eaten = begun.builds = begun.placements = 0
    begun.matriarch_actions = begun.doubles = begun.lost_to_lions = 0
    begun.tier = begun.cards_drawn = begun.visited = 0
    for counter in range(tables.counter_count):
        begun.counters[counter, counter_seat(tables, counter, begun.seat)] = tables.counters[counter].start


@kernel
def _fire_now(tables: Tables, work: Record, index: int) -> State:
    state = work.prized
    copy_bytes(state, work.quiet, STATE_SIZE)
    note_choices(state, 0)
    count_use(tables, state, index)
    follow_rule(tables, state, index)
    return state


@kernel
def _own_prize(tables: Tables, view: View, moves: Moves, work: Record, index: int) -> float:
    """What the rule would add to the position's value if it fired now."""
    if not work.priced >> index & 1:
        appraise(tables, view, moves, work)
        state = _fire_now(tables, work, index)
        if state.phase == OVER:
            work.own_prize[index] = (state.outcome == WON) - work.value
        else:
            before = work.value if view.phase == ACTING else roll_out(tables, work.box, work.quiet, NO_MOVE, 0)
            work.own_prize[index] = roll_out(tables, work.box, state, NO_MOVE, 0) - before
        work.priced |= 1 << index
    return work.own_prize[index]


@kernel
def _prize(tables: Tables, view: View, moves: Moves, work: Record, index: int) -> float:
    """With what its firing does for the other goals. Nobody has to use an ability, so that is never a penalty."""
    if not work.fully_priced >> index & 1:
        prize, others = _own_prize(tables, view, moves, work, index), tables.goals & ~(1 << index)
        while others:
            other, others = lowest_bit(others), others & others - 1
            change = change_of_prospect(tables, work, _fire_now(tables, work, index), other)
            prize += change * _own_prize(tables, view, moves, work, other) if change != 0 else 0.0
        work.prize[index] = prize if tables.rules[index].use == words.AUTOMATIC else max(0.0, prize)
        work.fully_priced |= 1 << index
    return work.prize[index]


@kernel
def _keenness(tables: Tables, work: Record, after: State, index: int, prize: float) -> float:
    if prize > 0:
        return _KEENNESS_TO_WIN if tables.endings >> index & 1 else _KEENNESS
    has_fired = after.fired[index] > work.quiet.fired[index]
    return _KEENNESS if has_fired or is_lasting_step(tables, work, after, tables.rules[index]) else _WARINESS


@kernel
def worth_of_progress(tables: Tables, view: View, moves: Moves, work: Record, after: State, goals: int) -> float:
    """What the way from `quiet` to `after` does for these goals, as a chance of winning."""
    if after.phase == OVER and after.outcome == BY_RULE:  # however poor the chance was
        appraise(tables, view, moves, work)
        return FATAL
    worth = 0.0
    while goals:
        index, goals = lowest_bit(goals), goals & goals - 1
        change = change_of_prospect(tables, work, after, index)
        if change != 0:
            prize = _prize(tables, view, moves, work, index)
            worth += change * prize * _keenness(tables, work, after, index, prize)
    return worth


@kernel
def penalties(tables: Tables, view: View, moves: Moves, work: Record, after: State) -> int:
    """A bit for each goal that is a penalty, of those whose prospect changes on the way to `after`."""
    found = 0
    for index in range(tables.rule_count):
        if tables.aims >> index & 1 and change_of_prospect(tables, work, after, index) != 0:
            found |= (_prize(tables, view, moves, work, index) < 0) << index
    return found


@kernel
def leaning(tables: Tables, view: View, moves: Moves, work: Record, after: State) -> int:
    """WORSE if the tallies of `after` are so for any goal, however far off. What an ability needs counts as a stock."""
    goals, result = tables.goals, NO_BETTER
    while goals:
        index, goals = lowest_bit(goals), goals & goals - 1
        rule = tables.rules[index]
        steps = steps_nearer(tables, work, after, rule.condition) + steps_nearer(tables, work, after, rule.price)
        if steps != 0 and has_uses(tables, work.quiet, index):
            is_automatic = rule.use == words.AUTOMATIC
            gain = steps * (_prize(tables, view, moves, work, index) if is_automatic else 1.0)
            if gain < 0:
                return WORSE
            if gain > 0:
                result = max(result, NEARER_A_PRIZE if is_automatic else MORE_STOCK)
    return result
