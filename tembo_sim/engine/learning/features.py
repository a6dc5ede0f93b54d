"""Turn a slot's value, or a change to it, into features."""

import math

from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import record_at
from tembo_sim.engine.learning.records import (
    BRAIN,
    CATEGORY,
    FEATURES,
    FLAG,
    IDS,
    MOST_NEW_IDS,
    NONE,
    NUMBER,
    WHOLES,
    Work,
)

# A number has an id for each small whole value, for each knot of a square-root scale on either side of 0, and one for
# that root itself.
_SMALL, _KNOTS = 12, 19
_FIRST_KNOT = 2 * _SMALL
_ROOT = _FIRST_KNOT + 2 * _KNOTS
_KNOTS_A_ROOT = 0.7
_LAST_CATEGORY = IDS[CATEGORY] - 1


@kernel
def _turn_on(work: Work, feature: int, weight: float) -> None:
    row = record_at(WHOLES, record_at(BRAIN, work.brain).row_of).at[feature]
    if row == 0:
        if work.new_ids and work.new_id_count < MOST_NEW_IDS:
            record_at(WHOLES, work.new_ids).at[work.new_id_count] = feature
            work.new_id_count += 1
    elif work.features_count < work.feature_limit:
        entry = record_at(FEATURES, work.features).at[work.features_count]
        entry.row, entry.weight = row, weight
        work.features_count += 1


@kernel
def _add_number(work: Work, first: int, value: float, weight: float) -> None:
    size = abs(value)
    if size < _SMALL and value == int(value):
        _turn_on(work, first + _SMALL + int(value), 0.7 * weight)
        if value == 0:
            return
    root = min(math.sqrt(size) * _KNOTS_A_ROOT, _KNOTS - 1.001)
    knot, side = int(root), first + _FIRST_KNOT + _KNOTS * (value < 0)
    _turn_on(work, side + knot, weight * (1 + knot - root))
    _turn_on(work, side + knot + 1, weight * (root - knot))
    _turn_on(work, first + _ROOT, weight * 0.3 * (root if value > 0 else -root))


@kernel
def _add_in_style(work: Work, first: int, style: int, value: float, weight: float) -> None:
    if first == NONE:
        return
    if style == NUMBER:
        _add_number(work, first, value, weight)
    elif style == FLAG:
        _turn_on(work, first, weight * value)
    else:
        _turn_on(work, first + (int(value) & _LAST_CATEGORY), weight)


@kernel
def add_value(work: Work, slot: Record, value: float, sign: float) -> None:
    if value != 0 or slot.counts_zero:
        _add_in_style(work, slot.own, slot.style, value, sign * slot.weight)
        _add_in_style(work, slot.shared, slot.style, value, sign * slot.weight)


@kernel
def add_change(work: Work, slot: Record, old: float, new: float) -> None:
    add_value(work, slot, new, 1.0)
    if not slot.is_of_a_move:
        add_value(work, slot, old, -1.0)
        _add_in_style(work, slot.change, NUMBER, new - old, 1.0)
        _add_in_style(work, slot.shared_change, NUMBER, abs(new - old), 1.0)
