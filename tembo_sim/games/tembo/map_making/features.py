"""Numbers that go with how a journey plays, from which a search learns to guess at those it has not played."""

from functools import cache, lru_cache
from itertools import permutations

import numpy as np

from tembo_sim.games.tembo.map_making.plan import Plan, areas_of, faces
from tembo_sim.games.tembo.setup.components import Journey
from tembo_sim.games.tembo.setup.map_checks import Point

_FAR = 99.0


@cache
def _orders(boards: int) -> np.ndarray:
    return np.array(list(permutations(range(boards))))


@lru_cache(maxsize=1024)
def _ground(boards: tuple[Point, ...]) -> tuple[np.ndarray, np.ndarray, int]:
    """The steps between areas (L2), the shortest walk by every board from one to another, and the areas that touch."""
    count, areas = len(boards), np.array([area for board in boards for area in areas_of(board)])
    gaps = np.abs(areas[:, None] - areas)
    steps = np.where(gaps.sum(axis=2) <= 1, gaps.sum(axis=2), _FAR)
    for via in range(len(steps)):
        steps = np.minimum(steps, steps[:, via, None] + steps[via])
    between, orders = steps.reshape(count, 4, count, 4).mean(axis=(1, 3)), _orders(count)
    walks = np.full((count, count), _FAR)
    np.minimum.at(walks, (orders[:, 0], orders[:, -1]), between[orders[:, :-1], orders[:, 1:]].sum(axis=1))
    return steps, walks, int((gaps.max(axis=2) == 1).sum())


def features(journey: Journey) -> list[float]:
    plan = Plan.of(journey)
    (steps, walks, touching), savanna, count = _ground(plan.boards), plan.savanna, len(plan.boards)
    first, last = (
        next(slot for slot, board in enumerate(plan.boards) if faces(end, board))
        for end in (plan.start, plan.destination)
    )

    def steps_from(half: Point, slot: int) -> np.ndarray:
        nearest = min(areas_of(plan.boards[slot]), key=lambda area: abs(area[0] - half[0]) + abs(area[1] - half[1]))
        return steps[savanna.index(nearest)]

    behind, ahead = (
        steps_from(plan.start[0], first),
        np.mean([steps_from(half, last) for half in plan.destination], axis=0),
    )
    direct = np.min(behind + ahead)
    detour, sides = behind + ahead - direct, (steps == 1).sum(axis=1)
    walk = np.min(behind.reshape(count, 4).mean(axis=1)[:, None] + walks + ahead.reshape(count, 4).mean(axis=1))
    neighbours = (steps == 1).reshape(count, 4, count, 4).any(axis=(1, 3)).sum(axis=1) - 1
    dead_ends = sum(neighbours[slot] == 1 for slot in range(count) if slot not in (first, last))
    found = [count, walk, direct, detour.mean(), detour.max(), dead_ends, behind.mean(), ahead.mean()]
    found += [steps.mean(), steps.max(), sides.sum(), touching]
    lions = [savanna.index(area) for area in plan.pieces.values()]
    found += [steps[np.ix_(lions, lions)].max(), np.ptp(behind[lions])]
    for by_area in (behind, 1 / (1 + behind), ahead, detour, steps.mean(axis=1), sides):
        found += [by_area[lions].min(), by_area[lions].max()]
    return list(map(float, found))
