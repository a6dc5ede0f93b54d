"""Adam (Kingma and Ba, 2015), on only those rows of weights that a batch has touched."""

import math
from typing import Any

from tembo_sim.engine.jit.compiling import Entry, Record, kernel
from tembo_sim.engine.jit.memory import record_at, record_dtype
from tembo_sim.engine.jit.simd import Vector, filled, load, square_root, store
from tembo_sim.engine.learning.records import FIRST_FEATURE_ROW, MOST_ROWS, ROWS, TRUST_ROW, VALUE_ROW
from tembo_sim.engine.learning.shard import SHARD, SHARDS

_MEAN_MEMORY, _SQUARE_MEMORY, _FLOOR = 0.8, 0.995, 1e-2
_DENSE_SHARE, _HEAD_SHARE, _TRUST_SHARE = 0.3, 0.1, 2.0  # of the rate, for the rows that every decision moves
_ROWS_A_RUN = 64  # that one thread takes together, so that two do not write to one cache line

ADAM = record_dtype(
    *((name, "i8") for name in ("weights", "means", "squares")),  # addresses
    ("shards", "i8", (SHARDS,)),
    ("rows", "i8"),
    ("rate", "f8"),
    *((name, "f8", (MOST_ROWS,)) for name in ("mean_start", "square_start")),  # what is left of their first zeros
)


@kernel
def _step(weights: Any, means: Any, squares: Any, slope: Vector, rate: float) -> None:
    """The tiny numbers keep the moments from becoming subnormal, which is very slow."""
    mean = load(means, ()) * _MEAN_MEMORY + slope * (1 - _MEAN_MEMORY)
    square = load(squares, ()) * _SQUARE_MEMORY + slope * slope * (1 - _SQUARE_MEMORY) + 1e-20
    store(weights, (), load(weights, ()) + mean * rate / (square_root(square) + _FLOOR))
    store(means, (), (mean + 1e-9) - 1e-9)
    store(squares, (), square)


@kernel
def _rate(adam: Record, row: int) -> float:
    adam.mean_start[row] *= _MEAN_MEMORY
    adam.square_start[row] *= _SQUARE_MEMORY
    rate = adam.rate * math.sqrt(1 - adam.square_start[row]) / (1 - adam.mean_start[row])
    if row == TRUST_ROW:
        return rate * _TRUST_SHARE
    return rate if row >= FIRST_FEATURE_ROW else rate * (_HEAD_SHARE if row >= VALUE_ROW else _DENSE_SHARE)


@kernel
def _step_row(adam: Record, row: int) -> None:
    weights, is_touched = record_at(ROWS, adam.weights).at[row], False
    trunk, branch = filled(load(weights.trunk, ()), 0.0), filled(load(weights.branch, ()), 0.0)
    for number in range(SHARDS):
        shard = record_at(SHARD, adam.shards[number])
        if shard.is_touched[row]:
            gradient, shard.is_touched[row], is_touched = record_at(ROWS, shard.gradients).at[row], False, True
            trunk, branch = trunk + load(gradient.trunk, ()), branch + load(gradient.branch, ())
            store(gradient.trunk, (), 0.0)
            store(gradient.branch, (), 0.0)
    if is_touched:
        means, squares = record_at(ROWS, adam.means).at[row], record_at(ROWS, adam.squares).at[row]
        rate = _rate(adam, row)
        _step(weights.trunk, means.trunk, squares.trunk, trunk, rate)
        _step(weights.branch, means.branch, squares.branch, branch, rate)


def _step_part(adam: Record, parts: int, part: int) -> None:
    for start in range(part * _ROWS_A_RUN, adam.rows, parts * _ROWS_A_RUN):
        for row in range(start, min(start + _ROWS_A_RUN, adam.rows)):
            _step_row(adam, row)


STEP_PART = Entry(_step_part, None, ADAM, int, int)
