"""The screen learns by cross-entropy to score the moves as the move layer does."""

import math
from typing import Any

from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.simd import filled, load, store, to_float, where_less
from tembo_sim.games.tembo.bots.features.sketch import SKETCH_LANES
from tembo_sim.games.tembo.bots.network import UNIT
from tembo_sim.games.tembo.bots.screen import SOFTNESS, score_sketches, screen_units


@kernel
def _soften(scores: Any, count: int, top: float, chances: Any) -> None:
    total = 0.0
    for place in range(count):
        chances[place] = math.exp((scores[place] - top) / SOFTNESS)
        total += chances[place]
    for place in range(count):
        chances[place] /= total


@kernel
def teach_screen(buffer: Record, weights: Record, best: int) -> None:
    """Add a lesson from the decision in the workspace, all of whose moves have their full scores."""
    workspace, chances, targets = buffer.workspace, buffer.screen_scores, buffer.targets
    shortlist, layer = workspace.shortlist, workspace.move_layer
    _soften(chances, shortlist.count, score_sketches(weights, layer, shortlist, chances), chances)
    _soften(workspace.scores, shortlist.count, workspace.scores[best], targets)
    output = to_float(load(layer.screen_output, ())) * (1 / UNIT)
    by_bias = by_output = filled(output, 0)
    # Even the least push is passed back. Unless they sum to 0, the biases drift until the 16-bit units overflow.
    for place in range(shortlist.count):
        push, family, sketch = targets[place] - chances[place], shortlist.family[place], shortlist.sketches[place]
        units = to_float(screen_units(weights, layer, family, sketch)) * (1 / UNIT)
        by_sums = where_less(filled(units, 0), units, output * push, 0)
        by_bias, by_output = by_bias + by_sums, by_output + units * push
        for lane in range(SKETCH_LANES):
            row = family, lane, sketch.levels[lane]
            store(buffer.by_sketches, row, load(buffer.by_sketches, row) + by_sums)
    store(buffer.by_screen_bias, buffer.lessons, by_bias)
    store(buffer.by_screen_output, buffer.lessons, by_output)
    buffer.lesson_decision[buffer.lessons] = buffer.decisions
    buffer.lessons += 1
