"""What a journey's map must be for M1 to M5 and L2 to make sense of it."""

from collections.abc import Iterable
from functools import lru_cache

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.rules.limits import MAX_BOARDS, MAX_MAP_SIDE
from tembo_sim.games.tembo.setup.components import Journey

Point = tuple[int, int]

SIDES = ((0, -1), (1, 0), (0, 1), (-1, 0))
SIDES_AND_CORNERS = (*SIDES, (-1, -1), (1, -1), (1, 1), (-1, 1))
_SLOTS = "123456789"


def marked(rows: Iterable[str], marks: str) -> set[Point]:
    return {(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark in marks}


def reached_from(start: set[Point], ground: set[Point], steps: tuple[Point, ...]) -> set[Point]:
    reached = start & ground
    while beyond := {(x + dx, y + dy) for x, y in reached for dx, dy in steps} & ground - reached:
        reached |= beyond
    return reached


def slot_count(journey: Journey) -> int:
    return len(set(journey.map) & set(_SLOTS))


def is_on_savanna(journey: Journey, area: Point) -> bool:
    return area in marked(journey.map.split(), _SLOTS)


@lru_cache(maxsize=256)  # every variant of an experiment has them all checked
def check_journey(journey: Journey) -> None:
    """Raises SetupError, with the field as its key."""
    rows = journey.map.split()
    _check_size_and_marks(rows)
    _check_boards(rows)
    if len(marked(rows, "S")) != 1 or len(marked(rows, "s")) != 1:
        raise _map_error("the map needs one S and one s, the two halves of the Start board")
    if len(marked(rows, "D")) != 2:
        raise _map_error("the map needs two D, the halves of the Destination board")
    _check_end_board(rows, "Ss", "Start")
    _check_end_board(rows, "D", "Destination")
    _check_reach(rows)
    for field, area in (("lioness", journey.lioness), ("lion", journey.lion)):
        if area is not None and not is_on_savanna(journey, area):
            where = "Give the [column, row] of an area of a numbered board, counted from 0."
            raise SetupError(f"the {field} at {list(area)} is off the map's boards. {where}", (field,))


def _map_error(problem: str) -> SetupError:
    return SetupError(problem, ("map",))


def _check_size_and_marks(rows: list[str]) -> None:
    width = max(map(len, rows), default=0)
    if max(width, len(rows)) > MAX_MAP_SIDE:
        raise _map_error(f"the map is {width} x {len(rows)} areas, and the most is {MAX_MAP_SIDE} x {MAX_MAP_SIDE}")
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise _map_error(f"row {number} of the map has {len(row)} areas, not {width}. Write . where there is none.")
        if strange := set(row) - set(_SLOTS + "SsD."):
            raise _map_error(f"row {number} of the map has {min(strange)!r}. Use 1 to {MAX_BOARDS}, S, s, D and a dot.")


def _check_boards(rows: list[str]) -> None:
    slots = "".join(sorted(set("".join(rows)) & set(_SLOTS)))
    if not slots:
        raise _map_error("the map has no board")
    if len(slots) > MAX_BOARDS:
        raise _map_error(f"the map has {len(slots)} boards, and the most is {MAX_BOARDS}")
    if not _SLOTS.startswith(slots):
        raise _map_error(f"the map's boards must be numbered 1 to {len(slots)}, not {', '.join(slots)}")
    for slot in slots:
        x, y = min(marked(rows, slot))
        if marked(rows, slot) != {(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)}:
            raise _map_error(f"board {slot} is not a square of 2 x 2 areas")


def _check_end_board(rows: list[str], marks: str, title: str) -> None:
    """M3"""
    halves = marked(rows, marks)
    grid = {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    beside = [{grid.get((x + dx, y + dy), ".") for x, y in halves} for dx, dy in SIDES]
    faced = sorted(min(found) for found in beside if len(found) == 1 and min(found) in _SLOTS)
    (x, y), second = sorted(halves)
    if not faced or second not in ((x + 1, y), (x, y + 1)):
        raise _map_error(f"the halves of the {title} board must lie side by side along one edge of one board")
    if len(faced) > 1:
        raise _map_error(f"the {title} board lies between boards {faced[0]} and {faced[1]}, and may face only one")


def _check_reach(rows: list[str]) -> None:
    savanna = marked(rows, _SLOTS)
    if cut_off := savanna - reached_from(marked(rows, "1"), savanna, SIDES):
        x, y = min(cut_off)
        raise _map_error(f"a landmark is out of reach: no chain of boards that share a side joins 1 and {rows[y][x]}")
