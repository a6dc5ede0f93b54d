"""A journey as things that can be moved, in place of a drawing (M1, M3)."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Self

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.setup.components import Journey
from tembo_sim.games.tembo.setup.map_checks import SIDES, Point, check_journey, marked, slot_count

FEWEST_BOARDS = 2

End = tuple[Point, Point]  # the two halves of the Start, `S` first, or of the Destination

_LIONS = ("lioness", "lion")


def _pieces(journey: Journey) -> dict[str, Point]:
    placed = {name: getattr(journey, name) for name in _LIONS} | dict(journey.starts)
    return {name: area for name, area in placed.items() if area is not None}


def _piece_fields(like: Journey, pieces: Mapping[str, Point]) -> dict[str, object]:
    starts = tuple((name, pieces.get(name)) for name, _ in like.starts)
    return {name: pieces.get(name) for name in _LIONS} | {"starts": starts}


def moved(point: Point, step: Point) -> Point:
    return point[0] + step[0], point[1] + step[1]


def areas_of(board: Point) -> list[Point]:
    """A board is given by its top left area."""
    return [moved(board, step) for step in ((0, 0), (1, 0), (0, 1), (1, 1))]


def end_beside(board: Point, side: Point) -> End:
    """The two areas along that side of the board, clockwise."""
    x, y = board
    return {
        (0, -1): ((x, y - 1), (x + 1, y - 1)),
        (1, 0): ((x + 2, y), (x + 2, y + 1)),
        (0, 1): ((x + 1, y + 2), (x, y + 2)),
        (-1, 0): ((x - 1, y + 1), (x - 1, y)),
    }[side]


def faces(end: End, board: Point) -> bool:
    return any(set(end) == set(end_beside(board, side)) for side in SIDES)


def neighbours(board: Point) -> Iterator[tuple[Point, Point]]:
    """Where another board would share a side with this one: that side, and the step from this board to it."""
    for x, y in SIDES:
        for slip in (0, -1, 1):
            yield (x, y), (2 * x or slip, 2 * y or slip)


@dataclass(frozen=True)
class Plan:
    """It need not be legal, and may reach past the top or the left of a drawing."""

    boards: tuple[Point, ...]
    start: End
    destination: End
    pieces: Mapping[str, Point]

    @classmethod
    def of(cls, journey: Journey) -> Self:
        rows = journey.map.split()
        boards = tuple(min(marked(rows, str(slot + 1))) for slot in range(slot_count(journey)))
        (start,), (twin,), (near, far) = (sorted(marked(rows, mark)) for mark in "SsD")
        return cls(boards, (start, twin), (near, far), _pieces(journey))

    @property
    def savanna(self) -> list[Point]:
        return [area for board in self.boards for area in areas_of(board)]

    @property
    def starts_clockwise(self) -> bool:
        return any(self.start == end_beside(board, side) for board in self.boards for side in SIDES)

    def carried_by(self, index: int) -> list[str]:
        """The end boards that face this board, and the pieces that stand on it."""
        board, ends = self.boards[index], {"Start": self.start, "Destination": self.destination}
        facing = [name for name, end in ends.items() if faces(end, board)]
        return facing + [name for name, area in self.pieces.items() if area in areas_of(board)]

    def with_board_moved(self, index: int, step: Point) -> Self:
        carried, boards = self.carried_by(index), list(self.boards)
        boards[index] = moved(boards[index], step)
        start, destination = (
            (moved(end[0], step), moved(end[1], step)) if name in carried else end
            for name, end in (("Start", self.start), ("Destination", self.destination))
        )
        pieces = {name: moved(area, step) if name in carried else area for name, area in self.pieces.items()}
        return type(self)(tuple(boards), start, destination, pieces)

    def without_board(self, index: int) -> Self:
        """The last takes its number. The others keep theirs, and so are dealt the same landmarks."""
        boards = list(self.boards)
        boards[index] = boards[-1]
        return replace(self, boards=tuple(boards[:-1]))

    def drawn(self, like: Journey) -> Journey:
        """`like` with this layout. Raises SetupError if the layout is not legal."""
        marks = {area: str(index // 4 + 1) for index, area in enumerate(self.savanna)}
        strays = [name for name, area in self.pieces.items() if area not in marks]
        marks |= dict(zip((*self.start, *self.destination), "SsDD", strict=True))
        if len(marks) < 4 * len(self.boards) + 4:
            raise SetupError("two boards would overlap")
        if strays:
            raise SetupError(f"the {strays[0]} must start on a numbered board")
        columns, rows = (range(min(values), max(values) + 1) for values in zip(*marks, strict=True))
        drawing = "".join("".join(marks.get((x, y), ".") for x in columns) + "\n" for y in rows)
        pieces = {name: moved(area, (-columns[0], -rows[0])) for name, area in self.pieces.items()}
        journey = like.model_copy(update={"map": drawing, **_piece_fields(like, pieces)})
        check_journey(journey)
        return journey

    def journey(self, like: Journey) -> Journey | None:
        """The same without the stars, which rated another layout. None if this one is not legal."""
        try:
            return self.drawn(like).model_copy(update={"stars": 0})
        except SetupError:
            return None
