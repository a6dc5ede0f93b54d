"""Random legal journeys, from tight clusters of boards to long trails."""

import math
from random import Random

from tembo_sim.games.tembo.map_making.plan import FEWEST_BOARDS, End, Plan, areas_of, end_beside, moved, neighbours
from tembo_sim.games.tembo.rules.limits import MAX_BOARDS
from tembo_sim.games.tembo.setup.components import Journey
from tembo_sim.games.tembo.setup.map_checks import SIDES, Point

_DESTINATIONS_TRIED = 3  # the furthest from the Start is taken, so that most journeys lead somewhere


def _boards(count: int, generator: Random) -> tuple[Point, ...]:
    boards, trailing = [(0, 0)], generator.random()
    while len(boards) < count:
        beside = boards[-1] if generator.random() < trailing else generator.choice(boards)
        new = moved(beside, generator.choice(list(neighbours(beside)))[1])
        if all(abs(new[0] - x) > 1 or abs(new[1] - y) > 1 for x, y in boards):
            boards.append(new)
    return tuple(boards)


def _ends(boards: tuple[Point, ...], generator: Random) -> tuple[End, End]:
    savanna = {area for board in boards for area in areas_of(board)}
    free = [end for board in boards for side in SIDES if savanna.isdisjoint(end := end_beside(board, side))]
    start, *others = generator.sample(free, 1 + _DESTINATIONS_TRIED)
    destination = max(others, key=lambda end: math.dist(end[0], start[0]))
    return generator.choice([start, start[::-1]]), destination


def random_journey(like: Journey, boards: int, generator: Random) -> Journey:
    """`like` with a new layout of so many boards, and its lions placed anew."""
    if not FEWEST_BOARDS <= boards <= MAX_BOARDS:
        raise ValueError(f"a random journey has {FEWEST_BOARDS} to {MAX_BOARDS} boards, not {boards}")
    pieces = Plan.of(like).pieces
    while True:
        laid = _boards(boards, generator)
        placed = {name: generator.choice(areas_of(generator.choice(laid))) for name in pieces}
        if journey := Plan(laid, *_ends(laid, generator), placed).journey(like):
            return journey
