"""How unlike two journeys look. One that is only turned, mirrored or numbered otherwise is the same."""

from functools import lru_cache
from itertools import product

from tembo_sim.games.tembo.map_making.plan import Plan
from tembo_sim.games.tembo.rules.limits import MAX_MAP_SIDE
from tembo_sim.games.tembo.setup.components import Journey

_SLACK = 2  # how many rows and columns from centre on centre the best fit is looked for
_MARGIN = MAX_MAP_SIDE + _SLACK
_SIDE = 2 * _MARGIN + 1
_SHIFTS = [x + _SIDE * y for x, y in product(range(2 * _SLACK + 1), repeat=2)]


@lru_cache(maxsize=4096)
def _bitmaps(journey: Journey) -> list[int]:
    """The map as bits, once for each way to turn and mirror it. Each kind of thing has its own square of bits."""
    plan = Plan.of(journey)
    layers = (plan.savanna, plan.start, plan.destination, list(plan.pieces.values()))
    left, top = (round(sum(values) / len(values)) for values in zip(*plan.savanna, strict=True))
    bitmaps = []
    for across, down, (x_step, y_step) in product((1, -1), (1, -1), ((1, _SIDE), (_SIDE, 1))):
        bits = {
            layer * _SIDE**2 + (_MARGIN + across * (x - left)) * x_step + (_MARGIN + down * (y - top)) * y_step
            for layer, areas in enumerate(layers)
            for x, y in areas
        }
        bitmaps.append(sum(1 << bit for bit in bits))
    return bitmaps


@lru_cache(maxsize=65536)
def distance(one: Journey, other: Journey) -> float:
    """The share of the larger one's areas, end boards and lions that finds no match in the other."""
    fixed, turned = _bitmaps(one)[0] << _SLACK * (_SIDE + 1), _bitmaps(other)
    shared = max((fixed & bitmap << shift).bit_count() for bitmap in turned for shift in _SHIFTS)
    return 1 - shared / max(fixed.bit_count(), turned[0].bit_count())
