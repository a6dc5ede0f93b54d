"""The journeys that are one step from another, each with the words for that step."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, product

from tembo_sim.engine.contract.maps import MapChange
from tembo_sim.games.tembo.map_making.plan import End, Plan, end_beside, moved, neighbours
from tembo_sim.games.tembo.setup.components import Journey
from tembo_sim.games.tembo.setup.map_checks import SIDES, Point

Step = tuple[str, str, Plan]  # as a MapChange, but perhaps not legal

_COUNTS = {1: "one {}", 2: "two {}s"}
_SLIDES = [(x, y) for x in range(-2, 3) for y in range(-2, 3) if x or y]
_SIDE_NAMES = dict(zip(SIDES, ("above", "to the right of", "below", "to the left of"), strict=True))


def _slide_words(step: Point) -> str:
    ways = ((step[1], "row", "up", "down"), (step[0], "column", "left", "right"))
    return " and ".join(
        f"{_COUNTS[abs(by)].format(unit)} {back if by < 0 else on}" for by, unit, back, on in ways if by
    )


def _board_moves(plan: Plan) -> Iterator[Step]:
    for index in range(len(plan.boards)):
        along = " and ".join(f"the {name}" for name in plan.carried_by(index))
        for step in _SLIDES:
            words = f"board {index + 1} moves {_slide_words(step)}" + f" with {along}" * bool(along)
            yield "board", words, plan.with_board_moved(index, step)


def _end_moves(plan: Plan) -> Iterator[Step]:
    yield "Start", "the Start's two halves swap", replace(plan, start=plan.start[::-1])
    for (index, board), side in product(enumerate(plan.boards), SIDES):
        end, where = end_beside(board, side), f"{_SIDE_NAMES[side]} board {index + 1}"
        start: End = end if plan.starts_clockwise else end[::-1]
        yield "Start", f"the Start goes {where}", replace(plan, start=start)
        yield "Destination", f"the Destination goes {where}", replace(plan, destination=end)


def _piece_moves(plan: Plan) -> Iterator[Step]:
    for (name, area), step in product(plan.pieces.items(), _SLIDES):
        pieces = {**plan.pieces, name: moved(area, step)}
        yield name, f"the {name} moves {_slide_words(step)}", replace(plan, pieces=pieces)


def _removals(plan: Plan) -> Iterator[Step]:
    last = len(plan.boards)
    for index in range(last):
        renumbered = f" and board {last} takes its number" * (index + 1 < last)
        yield "board", f"board {index + 1} is removed{renumbered}", plan.without_board(index)


def _additions(plan: Plan) -> Iterator[Step]:
    for index, board in enumerate(plan.boards):
        for side, step in neighbours(board):
            slip = _slide_words((step[0] - 2 * side[0], step[1] - 2 * side[1]))
            words = f"a board is added {_SIDE_NAMES[side]} board {index + 1}" + f" and {slip}" * bool(slip)
            yield "board", words, replace(plan, boards=(*plan.boards, moved(board, step)))


def one_step_changes(journey: Journey, sizes: range) -> list[MapChange]:
    """A board or a lion moves by up to two rows and two columns; an end board moves; a board comes or goes."""
    plan = Plan.of(journey)
    steps = chain(_board_moves(plan), _end_moves(plan), _piece_moves(plan), _removals(plan), _additions(plan))
    seen, changes = {plan.journey(journey), None}, []
    for kind, words, changed in steps:
        if len(changed.boards) in sizes and (drawn := changed.journey(journey)) not in seen:
            seen.add(drawn)
            changes.append(MapChange(kind, words, drawn))
    return changes
