"""The two networks: one scores each move that the screen keeps (see screen.py), the other values a position.

The position passes through a hidden layer that sets, for this decision, the bias and the output weights of the layer
that scores moves (the *move layer*). A move adds one row of weights to that bias for each feature that is not 0.
"""

import math
from typing import Any

from tembo_sim.engine.jit.bits import bit_count, lowest_bit, wrapping_add
from tembo_sim.engine.jit.compiling import Record, inline_kernel, kernel
from tembo_sim.engine.jit.memory import address_of, local_record, record_at, record_dtype
from tembo_sim.engine.jit.simd import (
    Vector,
    dot,
    greater,
    lesser,
    load,
    nonzero_lanes,
    store,
    to_whole,
    total,
)
from tembo_sim.games.tembo.bots.features.move import FAMILIES, FEATURE_COUNT, FEATURE_LANES, FEATURE_VECTOR, LEVELS
from tembo_sim.games.tembo.bots.features.position import INPUT_COUNT
from tembo_sim.games.tembo.bots.features.records import Features
from tembo_sim.games.tembo.bots.features.sketch import SKETCH_LANES

POSITION_UNITS = 64
MOVE_UNITS = 128  # version 1 has half as many, and the rest are 0
SCREEN_UNITS = 32
CRITIC_HEADS = 7  # for training alone: see learning/advantages.py
KINDS = 16
VALUE_UNITS, VALUE_TOP_UNITS = 256, 64
UNIT = 1024  # stands for 1.0 in the move layer, which works in 16-bit integers
MOST_WHOLE = 2**15 - 1
FEATURE_ROWS = FAMILIES * FEATURE_COUNT * LEVELS

# Each dense layer has one row more than it has inputs: its bias.
WEIGHTS = record_dtype(
    ("position", "f4", (INPUT_COUNT + 1, POSITION_UNITS)),
    ("to_bias", "f4", (POSITION_UNITS + 1, MOVE_UNITS)),
    ("to_output", "f4", (POSITION_UNITS + 1, MOVE_UNITS)),
    ("to_kind", "f4", (POSITION_UNITS + 1, KINDS)),
    ("features", "i2", (FEATURE_ROWS, MOVE_UNITS)),
    *((name, "f4", (POSITION_UNITS + 1, SCREEN_UNITS)) for name in ("to_screen_bias", "to_screen_output")),
    ("sketches", "i2", (FAMILIES, SKETCH_LANES, LEVELS, SCREEN_UNITS)),
    ("value", "f4", (INPUT_COUNT + 1, VALUE_UNITS)),
    ("value_top", "f4", (VALUE_UNITS + 1, VALUE_TOP_UNITS)),
    ("value_out", "f4", (VALUE_TOP_UNITS,)),
    ("value_bias", "f4", (16,)),  # only the first is used; the rest keep the record in whole cache lines
    *((name, "i2", (FEATURE_LANES,)) for name in ("shift", "lowest", "highest", "zero_row")),  # each feature's levels
    ("version", "i8"),  # of the policy; the first has no screen
    ("screen_margin", "f8"),  # the screen keeps the moves that score within this of its best,
    ("screen_most", "i8"),  # but no more than this many
)

# The move layer's bias and output weights, as the position sets them for one decision.
MOVE_LAYER = record_dtype(
    *((name, "i2", (MOVE_UNITS,)) for name in ("bias", "output")),
    *((name, "i2", (SCREEN_UNITS,)) for name in ("screen_bias", "screen_output")),
    ("kind", "f4", (KINDS,)),
    ("position", "f4", (POSITION_UNITS,)),  # the hidden layer that sets them
)
INPUT_VECTOR = record_dtype(("values", "f4", (INPUT_COUNT,)))
_HIDDEN = record_dtype(("value", "f4", (VALUE_UNITS,)))
_RUN = 64  # inputs that are tested at once; no layer has fewer
_INPUT_RUN = record_dtype(("values", "f4", (_RUN,)))


@inline_kernel
def _dense(weights: Any, values: Any, count: int) -> Vector:
    """About half of a layer's inputs are 0, and skipping them saves time."""
    sums = load(weights, count)
    for start in range(0, count, _RUN):
        first = min(start, count - _RUN)  # the last run may overlap the one before
        run = record_at(_INPUT_RUN, address_of(values) + 4 * first)
        live = nonzero_lanes(load(run.values, ())) & -1 << start - first
        while live:
            index = first + lowest_bit(live)
            sums, live = sums + load(weights, index) * values[index], live & wrapping_add(live, -1)
    return sums


@inline_kernel
def _in_units(values: Vector) -> Vector:
    return to_whole(greater(lesser(values * UNIT, MOST_WHOLE), -MOST_WHOLE))


@kernel
def read_position(weights: Record, inputs: Record, layer: Record) -> None:
    values = record_at(INPUT_VECTOR, address_of(inputs)).values
    store(layer.position, (), greater(_dense(weights.position, values, INPUT_COUNT), 0))


@inline_kernel
def _from_position(weights: Any, layer: Record) -> Vector:
    return _dense(weights, layer.position, POSITION_UNITS)


@kernel
def condition_screen(weights: Record, layer: Record) -> None:
    store(layer.screen_bias, (), _in_units(_from_position(weights.to_screen_bias, layer)))
    store(layer.screen_output, (), _in_units(_from_position(weights.to_screen_output, layer)))


@kernel
def condition_move_layer(weights: Record, layer: Record) -> None:
    store(layer.bias, (), _in_units(_from_position(weights.to_bias, layer)))
    store(layer.output, (), _in_units(_from_position(weights.to_output, layer)))
    store(layer.kind, (), _from_position(weights.to_kind, layer))


@inline_kernel
def find_rows(weights: Record, family: int, features: Features, rows: Record) -> int:
    """Put each feature's row of weights in `rows`, and return a bit for each feature that has one."""
    levels = load(record_at(FEATURE_VECTOR, address_of(features)).lanes, ()) >> load(weights.shift, ())
    levels = lesser(greater(levels, load(weights.lowest, ())), load(weights.highest, ()))
    store(rows.lanes, (), levels + load(weights.zero_row, ()) + family * FEATURE_COUNT * LEVELS)
    return nonzero_lanes(levels)


@inline_kernel
def _sum_rows(weights: Record, move_layer: Record, rows: Record, used: int) -> Vector:
    sums = load(move_layer.bias, ())
    while used:
        sums = sums + load(weights.features, rows.lanes[lowest_bit(used)])
        used &= used - 1
    return sums


@inline_kernel
def move_units(weights: Record, move_layer: Record, rows: Record, used: int) -> Vector:
    return greater(_sum_rows(weights, move_layer, rows, used), 0)


@inline_kernel
def score_moves(weights: Record, move_layer: Record, shortlist: Record, scores: Any) -> int:
    """Score the described moves and return the best one's place. A move like the previous one reuses its sums."""
    rows, last = local_record(FEATURE_VECTOR), local_record(FEATURE_VECTOR)
    store(last.lanes, (), -1)
    sums, best, top = load(move_layer.bias, ()), 0, -math.inf
    for place in range(shortlist.described):
        features = shortlist.features[place]
        used = find_rows(weights, shortlist.family[place], features, rows)
        changed = nonzero_lanes(load(rows.lanes, ()) - load(last.lanes, ())) & (1 << FEATURE_COUNT) - 1
        if 2 * bit_count(changed) >= bit_count(used):
            sums, changed = _sum_rows(weights, move_layer, rows, used), 0
        while changed:
            feature = lowest_bit(changed)
            sums = sums - load(weights.features, last.lanes[feature]) + load(weights.features, rows.lanes[feature])
            changed &= changed - 1
        store(last.lanes, (), load(rows.lanes, ()))
        scores[place] = dot(greater(sums, 0), load(move_layer.output, ())) / UNIT**2 + move_layer.kind[features.kind]
        best, top = place if scores[place] > top else best, max(top, scores[place])
    return best


@kernel
def value_position(weights: Record, inputs: Record) -> float:
    """Estimate the chance that `skilled` wins from this position."""
    units, values = local_record(_HIDDEN).value, record_at(INPUT_VECTOR, address_of(inputs)).values
    store(units, (), greater(_dense(weights.value, values, INPUT_COUNT), 0))
    top = greater(_dense(weights.value_top, units, VALUE_UNITS), 0)
    raw = float(total(top * load(weights.value_out, ())) + weights.value_bias[0])
    return 0.5 + 0.5 * raw / math.sqrt(1.0 + raw * raw)  # a sigmoid with no `exp`, which differs between CPUs
