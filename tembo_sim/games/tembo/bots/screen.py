"""The *screen*: a small network that scores each move's sketch, and keeps only the best few for the full features.

It is built like the move layer, and is trained to give the same scores.
"""

import math
from typing import Any

from tembo_sim.engine.jit.compiling import Record, disjoint_kernel, inline_kernel, kernel
from tembo_sim.engine.jit.memory import local_record, record_dtype
from tembo_sim.engine.jit.simd import Vector, count_below, dot, greater, lesser, load, store
from tembo_sim.games.tembo.bots.features.move import LEVELS
from tembo_sim.games.tembo.bots.features.sketch import SKETCH_LANES
from tembo_sim.games.tembo.bots.network import UNIT
from tembo_sim.games.tembo.rules.state import MAX_MOVES

SOFTNESS = 2.0  # the screen learns the move layer's scores divided by this, so that it also ranks the poorer moves
_NEAR = record_dtype(("places", "i2", (MAX_MOVES,)))


@inline_kernel
def screen_units(weights: Record, move_layer: Record, family: int, sketch: Record) -> Vector:
    sums = load(move_layer.screen_bias, ())
    for lane in range(SKETCH_LANES):
        sums = sums + load(weights.sketches, (family, lane, sketch.levels[lane]))
    return greater(sums, 0)


@disjoint_kernel
def score_sketches(weights: Record, move_layer: Record, shortlist: Record, scores: Any) -> float:
    """Returns the best score."""
    for place in range(shortlist.count):
        levels = shortlist.sketches[place].levels
        store(levels, (), lesser(greater(load(levels, ()), 0), LEVELS - 1))
    top = -math.inf
    for place in range(shortlist.count):
        units = screen_units(weights, move_layer, shortlist.family[place], shortlist.sketches[place])
        scores[place] = dot(units, load(move_layer.screen_output, ())) * (SOFTNESS / UNIT**2)
        top = max(top, scores[place])
    return top


@kernel
def _keep_most(near: Any, count: int, most: int, scores: Any, keys: Any) -> None:
    """Keep so many of the near moves: the best, and of equals the first."""
    for index in range(count):
        keys[index] = index - int(scores[near[index]] * UNIT**2) * MAX_MOVES  # exact; the best is least
    for index in range(8):
        keys[count + index] = 2**62
    kept = 0
    for index in range(count):
        better = 0
        for start in range(0, count, 8):
            better += count_below(keys, start, keys[index])
        near[kept] = near[index]
        kept += better < most


@disjoint_kernel
def keep_best(weights: Record, shortlist: Record, scores: Any, top: float) -> None:
    """Bring the moves that score near `top` to the front of the shortlist, in their order."""
    near, count, least = local_record(_NEAR).places, 0, top - weights.screen_margin
    for place in range(shortlist.count):
        near[count] = place
        count += scores[place] >= least
    if count > weights.screen_most:
        _keep_most(near, count, weights.screen_most, scores, shortlist.keys)
        count = weights.screen_most
    for place in range(count):
        other = near[place]
        scores[place], scores[other] = scores[other], scores[place]
        shortlist.index[place], shortlist.index[other] = shortlist.index[other], shortlist.index[place]
        shortlist.family[place], shortlist.family[other] = shortlist.family[other], shortlist.family[place]
        levels = load(shortlist.sketches[place].levels, ())
        store(shortlist.sketches[place].levels, (), load(shortlist.sketches[other].levels, ()))
        store(shortlist.sketches[other].levels, (), levels)
    shortlist.kept = count
