"""The *prospect* that a rule will fire. It falls by a constant factor with each step that its condition lacks.

For a *tally*, such as the trees eaten, that factor follows from the pace so far and the cards left. Counters that pay
for an ability count in proportion.
"""

from tembo_sim.engine.core.records import State, Tables
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.games.tembo.bots.search.lookahead.workspace import CHOSEN_TRIGGERS
from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules import language as words
from tembo_sim.games.tembo.rules.conditions import TIME, value_of
from tembo_sim.games.tembo.rules.firing import has_uses
from tembo_sim.games.tembo.rules.state import OVER, TIERS
from tembo_sim.games.tembo.rules.supply import cards_left

_TALLIES = TIME | 1 << counters.OWN_COUNTER | sum(1 << n for n in range(counters.TREES_EATEN, counters.SPACES))
_ANY_MARGIN = words.LESS | words.EQUAL | words.MORE
_STEP_IN_PLAY = 0.2  # the chance of each step towards a condition that comes and goes, such as the standees'
_CARDS_A_STEP = 12  # the pace of a tally, until the game has shown it
_IN_HAND = 0.6  # a counter is worth this share of what it buys,
_CARDS_TO_SPEND = 10  # or less once fewer cards than these are left
_SLIGHT = 0.004  # a smaller prospect is none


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
def _is_past(tables: Tables, work: Record, comparison: Record) -> bool:
    """Whether it is false and time only makes it more so, as `turn <= 3` is on the fourth."""
    first, margin = _margin(tables, work.begun, comparison), _margin(tables, work.quiet, comparison)
    gap = _gap(comparison.holds_if, margin)
    return gap > 0 and (gap > _gap(comparison.holds_if, first) or first * margin < 0)


@kernel
def _cards_to_go(tables: Tables, state: State, rule: Record) -> int:
    """Until its last chance to fire, or -1 if that has passed."""
    if rule.when != 1 << words.AT_DECK:
        return cards_left(tables, state)
    cards = -1
    for tier in range(state.tier + 1, TIERS):
        cards = max(0, tables.tier_end[tier - 1] - state.cards_drawn) if rule.subjects >> tier & 1 else cards
    return cards


@kernel
def _chance(tables: Tables, work: Record, state: State, comparison: Record, cards: int) -> float:
    if not _counters_of(comparison) & _TALLIES:
        return _power(_STEP_IN_PLAY, _gap(comparison.holds_if, _margin(tables, state, comparison)))
    gap, _, held = _gap_of_tally(tables, work, state, comparison)
    made = max(0, _gap_of_tally(tables, work, work.quiet, comparison)[1])
    to_come = (made + 1) * cards / (work.quiet.cards_drawn + _CARDS_A_STEP)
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
def _prospect(tables: Tables, work: Record, state: State, index: int, is_lasting: bool) -> float:
    """For the seat that is deciding. For a step that lasts, what it cannot steer is taken to come true if it can.

    A step in what comes and goes, such as energy, counts only while the rest of the condition holds.
    """
    rule, seat = tables.rules[index], state.seat
    cards = _cards_to_go(tables, work.quiet, rule)
    if cards < 0:
        return 0.0
    state.seat, chance, group = work.quiet.seat, 1.0, 1.0
    for part in range(rule.condition.count):
        comparison = rule.condition.comparisons[part]
        steered = _counters_of(comparison) & rule.steered & ~TIME
        may_yet_hold = is_lasting and not _counters_of(comparison) >> counters.PLAYERS & 1
        if steered & ~_TALLIES or (steered and may_yet_hold):
            own = _chance(tables, work, state, comparison, cards)
        elif may_yet_hold:
            own = 0.0 if _is_past(tables, work, comparison) else 1.0
        else:
            own = 0.0 if _gap(comparison.holds_if, _margin(tables, work.quiet, comparison)) else 1.0
        chance, group = (chance, max(group, own)) if comparison.is_alternative else (chance * group, own)
    prospect = chance * group * _uses_paid_for(tables, work, state, index) * has_uses(tables, state, index)
    state.seat = seat
    return prospect if prospect >= _SLIGHT else 0.0


@kernel
def _moves_tally(tables: Tables, work: Record, after: State, condition: Record) -> bool:
    found, seat = False, after.seat
    after.seat = work.quiet.seat
    for part in range(condition.count):
        comparison = condition.comparisons[part]
        if _counters_of(comparison) & _TALLIES & ~TIME:
            found |= _margin(tables, after, comparison) != _margin(tables, work.quiet, comparison)
    after.seat = seat
    return found


@kernel
def is_lasting_step(tables: Tables, work: Record, after: State, rule: Record) -> bool:
    return _moves_tally(tables, work, after, rule.condition) or _moves_tally(tables, work, after, rule.price)


@kernel
def change_of_prospect(tables: Tables, work: Record, after: State, index: int) -> float:
    """In a rule's prospect since `quiet`. A firing adds 1, unless it is one that firings.py counts."""
    rule, has_fired = tables.rules[index], after.fired[index] > work.quiet.fired[index]
    if after.phase == OVER:
        return 1.0 if has_fired and tables.endings >> index & 1 else 0.0
    is_counted = has_fired and rule.when != 0 and rule.when & CHOSEN_TRIGGERS == 0
    lasts = is_lasting_step(tables, work, after, rule)
    now = _prospect(tables, work, work.quiet, index, lasts)
    return is_counted + _prospect(tables, work, after, index, lasts) - now


@kernel
def steps_nearer(tables: Tables, work: Record, after: State, condition: Record) -> int:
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
