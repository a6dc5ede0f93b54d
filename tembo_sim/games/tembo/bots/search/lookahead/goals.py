"""Side goals: a rule's prize or penalty counts before the rule fires, by the *prospect* that it will.

The prospect falls by a constant factor with each step that its condition lacks. For a *tally*, such as the trees eaten,
that factor follows from the pace so far and the cards left. Counters that pay for an ability count in proportion.
"""

from tembo_sim.engine.core.records import Moves, State, Tables, View
from tembo_sim.engine.jit.bits import lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import copy_bytes
from tembo_sim.games.tembo.bots.search.lookahead.workspace import CHOSEN_TRIGGERS, NO_MOVE, appraise
from tembo_sim.games.tembo.bots.search.rollouts import roll_out
from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.abilities import note_choices
from tembo_sim.games.tembo.rules.conditions import TIME, counter_seat, value_of
from tembo_sim.games.tembo.rules.firing import count_use, has_uses
from tembo_sim.games.tembo.rules.state import ACTING, BY_RULE, OVER, STATE_SIZE, WON
from tembo_sim.games.tembo.rules.supply import cards_left
from tembo_sim.games.tembo.rules.triggers import follow_rule

_TALLIES = TIME | 1 << counters.OWN_COUNTER | sum(1 << n for n in range(counters.TREES_EATEN, counters.SPACES))
_ANY_MARGIN = words.LESS | words.EQUAL | words.MORE
_STEP_IN_PLAY = 0.2  # the chance of each step towards a condition that comes and goes, such as the standees'
_CARDS_A_STEP = 12  # the pace of a tally, until the game has shown it
_IN_HAND = 0.6  # a counter is worth this share of what it buys,
_CARDS_TO_SPEND = 10  # or less once fewer cards than these are left
# A step that a move makes might have been made later anyway, so it counts for less. A win repays a change of plan.
_KEENNESS, _KEENNESS_TO_WIN = 0.5, 1.5
_SLIGHT = 0.004  # a smaller prospect is none

FATAL = -1.0  # the worth of a move that a rule punishes with the loss of the game
WORSE, NO_BETTER, MORE_STOCK, NEARER_A_PRIZE = range(4)


@kernel
def open_goals(tables: Tables, work: Record) -> None:
    """At each decision, once `quiet` is sampled. It sets `begun` to that position, with its tallies as they began."""
    begun, work.priced, work.fully_priced = work.begun, 0, 0
    copy_bytes(begun, work.quiet, STATE_SIZE)
    begun.turns = begun.round = begun.trees_eaten = begun.builds = begun.placements = 0
    begun.matriarch_actions = begun.doubles = begun.lost_to_lions = 0
    for counter in range(tables.counter_count):
        begun.counters[counter, counter_seat(tables, counter, begun.seat)] = tables.counters[counter].start


@kernel
def _counters_of(comparison: Record) -> int:
    return 1 << comparison.left.counter | 1 << comparison.right.counter


@kernel
def _margin(tables: Tables, state: State, comparison: Record) -> int:
    return value_of(tables, state, comparison.left) - value_of(tables, state, comparison.right)


@kernel
def _gap(holds_if: int, margin: int) -> int:
    """The steps by which a comparison falls short."""
    if holds_if & (words.LESS if margin < 0 else words.MORE if margin > 0 else words.EQUAL):
        return 0
    return abs(margin) + (holds_if & words.EQUAL == 0)


@kernel
def _gap_of_tally(tables: Tables, work: Record, state: State, comparison: Record) -> tuple[int, int, bool]:
    """The steps until a comparison turns, the steps made towards that, and whether it held at first."""
    first, margin = _margin(tables, work.begun, comparison), _margin(tables, state, comparison)
    held = _gap(comparison.holds_if, first) == 0
    turned = _ANY_MARGIN - comparison.holds_if if held else comparison.holds_if + 0
    gap = 0 if first * margin < 0 else _gap(turned, margin)
    return gap, _gap(turned, first) - gap, held


@kernel
def _power(factor: float, times: int) -> float:
    result = 1.0
    for _ in range(min(times, 99)):
        result *= factor
    return result


@kernel
def _chance(tables: Tables, work: Record, state: State, comparison: Record) -> float:
    if not _counters_of(comparison) & _TALLIES:
        return _power(_STEP_IN_PLAY, _gap(comparison.holds_if, _margin(tables, state, comparison)))
    gap, _, held = _gap_of_tally(tables, work, state, comparison)
    made = max(0, _gap_of_tally(tables, work, work.quiet, comparison)[1])
    to_come = (made + 1) * cards_left(tables, work.quiet) / (work.quiet.cards_drawn + _CARDS_A_STEP)
    chance = _power(to_come / (1 + to_come), gap)
    return 1 - chance if held else chance


@kernel
def _uses_paid_for(tables: Tables, work: Record, state: State, index: int) -> float:
    """By the designer's counters, in fractions too. It is 1 if the rule takes none."""
    rule, uses = tables.rules[index], -1.0
    for part in range(rule.price.count):
        price = rule.price.comparisons[part]
        if price.left.counter == counters.OWN_COUNTER:
            paid_for = value_of(tables, state, price.left) / max(1, price.right.plus)
            uses = paid_for if uses < 0 else min(uses, paid_for)
    if uses < 0:
        return 1.0
    if rule.uses != words.UNLIMITED and not rule.per:
        uses = min(uses, rule.uses - state.used[index, state.seat * rule.per_player])
    return uses * _IN_HAND * min(1.0, cards_left(tables, work.quiet) / _CARDS_TO_SPEND)


@kernel
def _prospect(tables: Tables, work: Record, state: State, index: int) -> float:
    """For the seat that is deciding. What it cannot steer is taken to come true."""
    rule, seat = tables.rules[index], state.seat
    state.seat, chance, group = work.quiet.seat, 1.0, 1.0
    for part in range(rule.condition.count):
        comparison = rule.condition.comparisons[part]
        own = _chance(tables, work, state, comparison) if _counters_of(comparison) & rule.steered & ~TIME else 1.0
        chance, group = (chance, max(group, own)) if comparison.is_alternative else (chance * group, own)
    prospect = chance * group * _uses_paid_for(tables, work, state, index) * has_uses(tables, state, index)
    state.seat = seat
    return prospect if prospect >= _SLIGHT else 0.0


@kernel
def _change(tables: Tables, work: Record, after: State, index: int) -> float:
    """In a rule's prospect since `quiet`. A firing adds 1, unless it is one that firings.py counts."""
    rule, has_fired = tables.rules[index], after.fired[index] > work.quiet.fired[index]
    if after.phase == OVER:
        return 1.0 if has_fired and tables.endings >> index & 1 else 0.0
    is_counted = has_fired and rule.when != 0 and rule.when & CHOSEN_TRIGGERS == 0
    return is_counted + _prospect(tables, work, after, index) - _prospect(tables, work, work.quiet, index)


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
            change = _change(tables, work, _fire_now(tables, work, index), other)
            prize += change * _own_prize(tables, view, moves, work, other) if change != 0 else 0.0
        work.prize[index] = prize if tables.rules[index].use == words.AUTOMATIC else max(0.0, prize)
        work.fully_priced |= 1 << index
    return work.prize[index]


@kernel
def worth_of_progress(tables: Tables, view: View, moves: Moves, work: Record, after: State, goals: int) -> float:
    """What the way from `quiet` to `after` does for these goals, as a chance of winning."""
    if after.phase == OVER and after.outcome == BY_RULE:  # however poor the chance was
        appraise(tables, view, moves, work)
        return FATAL
    worth = 0.0
    while goals:
        index, goals = lowest_bit(goals), goals & goals - 1
        change = _change(tables, work, after, index)
        if change != 0:
            prize = _prize(tables, view, moves, work, index)
            worth += change * prize * (_KEENNESS_TO_WIN if prize > 0 and tables.endings >> index & 1 else _KEENNESS)
    return worth


@kernel
def _steps_nearer(tables: Tables, work: Record, after: State, condition: Record) -> int:
    """By its tallies, since `quiet`."""
    steps, seat = 0, after.seat
    after.seat = work.quiet.seat
    for part in range(condition.count):
        comparison = condition.comparisons[part]
        if _counters_of(comparison) & _TALLIES:
            gap, _, held = _gap_of_tally(tables, work, work.quiet, comparison)
            steps += (gap - _gap_of_tally(tables, work, after, comparison)[0]) * (-1 if held else 1)
    after.seat = seat
    return steps


@kernel
def leaning(tables: Tables, view: View, moves: Moves, work: Record, after: State) -> int:
    """WORSE if the tallies of `after` are so for any goal, however far off. What an ability needs counts as a stock."""
    goals, result = tables.goals, NO_BETTER
    while goals:
        index, goals = lowest_bit(goals), goals & goals - 1
        rule = tables.rules[index]
        steps = _steps_nearer(tables, work, after, rule.condition) + _steps_nearer(tables, work, after, rule.price)
        if steps != 0 and has_uses(tables, work.quiet, index):
            is_automatic = rule.use == words.AUTOMATIC
            gain = steps * (_prize(tables, view, moves, work, index) if is_automatic else 1.0)
            if gain < 0:
                return WORSE
            if gain > 0:
                result = max(result, NEARER_A_PRIZE if is_automatic else MORE_STOCK)
    return result
