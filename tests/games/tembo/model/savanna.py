"""The map (M1 to M6). Cells are (x, y) and areas (column, row), with y and row growing southwards."""

from collections import deque
from functools import cache

CLOCKWISE = [(0, -1), (1, 0), (0, 1), (-1, 0)]
CORNERS_CLOCKWISE = [(0, 0), (1, 0), (1, 1), (0, 1)]


def plus(a, b):
    return a[0] + b[0], a[1] + b[1]


def area_of(cell):
    return cell[0] // 3, cell[1] // 3


def cells_of(area):
    return [(3 * area[0] + x, 3 * area[1] + y) for y in range(3) for x in range(3)]


def within(reach, cell):
    return [plus(cell, (x, y)) for x in range(-reach, reach + 1) for y in range(-reach, reach + 1)]


def cells_apart(a, b):
    return max(abs(a[0] - b[0]), abs(a[1] - b[1]))


def turned(drawing, quarter_turns):
    """M6: the marks of a face or footprint by (x, y), after turning it clockwise."""
    rows = drawing.split("/")
    for _ in range(quarter_turns):
        rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
    return {(x, y): mark for y, row in enumerate(rows) for x, mark in enumerate(row) if mark != "."}


class Savanna:
    def __init__(self, journey, boards, layout):
        self.journey, self.steps_to, rows = journey, cache(self._steps_to), journey.map.split()
        self.marks = {(column, row): mark for row, line in enumerate(rows) for column, mark in enumerate(line)}
        self.areas = {area for area, mark in self.marks.items() if mark.isdigit()}
        self.spaces = {}
        self.bonuses = {}  # of the areas that have no card yet
        self.landmarks = []  # each a set of purple spaces
        for slot, (name, quarter_turns) in enumerate(layout, 1):
            self._lay_board(str(slot), boards[name], quarter_turns)

        start, destination = self._marked("Ss"), self._marked("D")
        forward, back = self._direction_faced(start), self._direction_faced(destination)
        self.faced = {half: plus(half, forward) for half in start} | {half: plus(half, back) for half in destination}
        self.spot = self._side(self._marked("S"), forward)[1]  # M3
        self.destination = self._side(destination, back)[1:5]  # M4
        first = CLOCKWISE.index(forward)
        self.compass = CLOCKWISE[first:] + CLOCKWISE[:first]  # M5

    def _marked(self, marks):
        return sorted(area for area, mark in self.marks.items() if mark in marks)

    def _lay_board(self, slot, board, quarter_turns):
        """M2"""
        top_left = self._marked(slot)[0]
        top_right, bottom_left, bottom_right = board.bonuses
        for index, bonus in enumerate([None, top_right, bottom_right, bottom_left]):
            area = plus(top_left, CORNERS_CLOCKWISE[(index + quarter_turns) % 4])
            if bonus:
                self.bonuses[area] = bonus
            else:
                self.lay_face(area, board.landmark, quarter_turns)
                self.landmarks.append({cell for cell in cells_of(area) if self.spaces.get(cell) == "L"})

    def _direction_faced(self, halves):
        """M3: the way in which both halves have the same board beside them."""
        beside = {step: {self.marks.get(plus(half, step), ".") for half in halves} for step in CLOCKWISE}
        (direction,) = [step for step, marks in beside.items() if len(marks) == 1 and min(marks).isdigit()]
        return direction

    def _side(self, halves, direction):
        cells = [cell for half in halves for cell in cells_of(half)]
        return sorted(cell for cell in cells if area_of(plus(cell, direction)) not in halves)

    def lay_face(self, area, face, quarter_turns):
        for offset, mark in turned(face, quarter_turns).items():
            self.spaces[plus(cells_of(area)[0], offset)] = mark

    def open_destination(self):
        self.spaces.update(zip(self.destination, "oLLo", strict=True))

    def tree_at(self, cell):
        """M1: both spaces of the tree that has this one."""
        return [other for other in cells_of(area_of(cell)) if self.spaces.get(other) == self.spaces[cell]]

    def area_named(self, start):
        """R8. Of two equals, it is the first: by slot and then clockwise, or in reading order."""
        if start == "middle":
            slots = sorted({self.marks[area] for area in self.areas})
            areas = [plus(self._marked(slot)[0], corner) for slot in slots for corner in CORNERS_CLOCKWISE]
            return min(areas, key=lambda area: sum(self.steps_to(area).values()))
        ends = {"start": self.faced[self._marked("S")[0]], "destination": self.faced[self._marked("D")[0]]}
        return (ends | {"lioness": self.journey.lioness, "lion": self.journey.lion or self.journey.lioness}).get(
            start, start
        )

    def _steps_to(self, target):
        """L2: how many steps each savanna area is from `target`, which may be half of an end board."""
        steps = {self.faced[target]: 1} if target in self.faced else {target: 0}
        waiting = deque(steps)
        while waiting:
            area = waiting.popleft()
            for beside in (plus(area, step) for step in CLOCKWISE):
                if beside in self.areas and beside not in steps:
                    steps[beside] = steps[area] + 1
                    waiting.append(beside)
        return steps
