"""A journey's drawn map as geometry: where its areas are, and how a lion gets from one to another (M1 to M5, L2)."""

from collections import deque
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from tembo_sim.games.tembo.rules.grid import AREAS, CELLS, DESTINATION_AREA, OFF_MAP, SAVANNA_AREAS, START_AREA, cell_at
from tembo_sim.games.tembo.rules.state import STAYS, UNREACHABLE
from tembo_sim.games.tembo.setup.components import Area, Journey, NamedArea

Place = tuple[int, int]  # column, row

_CLOCKWISE = ((0, -1), (1, 0), (0, 1), (-1, 0))
_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))


@dataclass(frozen=True)
class Geometry:
    places: dict[int, Place]  # by area
    destination_faces: tuple[str, str]
    fields: dict[str, Any]  # the journey's part of TABLES


def _moved(place: Place, step: Place) -> Place:
    return place[0] + step[0], place[1] + step[1]


def _faced_direction(first: Place, second: Place, letters: dict[Place, str]) -> Place:
    """M3: the side on which both halves of an end board touch one board."""
    for step in _CLOCKWISE:
        beside = letters.get(_moved(first, step), ".")
        if beside.isdigit() and letters.get(_moved(second, step)) == beside:
            return step
    raise ValueError("an end board must lie along one edge of one board")


def _side_middle(step: Place) -> Place:
    return 1 + step[0], 1 + step[1]


def _destination_face(half: Place, other_half: Place, step: Place) -> str:
    """M4: of the three cells that touch the board, the middle one is open and the inner one purple."""
    middle = _side_middle(step)
    inner = _moved(middle, (other_half[0] - half[0], other_half[1] - half[1]))
    return "/".join("".join({middle: "o", inner: "L"}.get((x, y), ".") for x in range(3)) for y in range(3))


def _distances(toward: np.ndarray, savanna: range, faced: dict[int, int]) -> np.ndarray:
    distance = np.full((SAVANNA_AREAS, AREAS), UNREACHABLE, np.int8)
    for origin in savanna:
        distance[origin, origin] = 0
        waiting = deque([origin])
        while waiting:
            area = waiting.popleft()
            for neighbour in toward[area]:
                if distance[origin, neighbour] == UNREACHABLE:
                    distance[origin, neighbour] = distance[origin, area] + 1
                    waiting.append(neighbour)
    for end, area in faced.items():
        distance[:, end] = np.minimum(distance[:, area] + 1, UNREACHABLE)
    return distance


@lru_cache(maxsize=256)
def geometry(journey: Journey) -> Geometry:
    letters = {(x, y): letter for y, line in enumerate(journey.map.split()) for x, letter in enumerate(line)}

    def find(letter: str) -> list[Place]:
        return [place for place, found in letters.items() if found == letter]

    slots = len({letter for letter in letters.values() if letter.isdigit()})
    places = {4 * s + c: _moved(find(str(s + 1))[0], step) for s in range(slots) for c, step in enumerate(_CORNERS)}
    savanna = {place: area for area, place in places.items()}
    (start,), (start_twin,), (near_half, far_half) = find("S"), find("s"), find("D")
    ahead = _faced_direction(start, start_twin, letters)
    inward = _faced_direction(near_half, far_half, letters)
    ends = {START_AREA: (start, ahead), DESTINATION_AREA: (near_half, inward), DESTINATION_AREA + 1: (far_half, inward)}
    places |= {area: place for area, (place, _) in ends.items()}

    compass = [_CLOCKWISE[(_CLOCKWISE.index(ahead) + turn) % 4] for turn in range(4)]  # M5
    toward = np.repeat(np.arange(SAVANNA_AREAS, dtype=np.int8)[:, None], STAYS + 1, axis=1)
    for place, area in savanna.items():
        toward[area, :STAYS] = [savanna.get(_moved(place, step), area) for step in compass]
    distance = _distances(toward, range(4 * slots), {area: savanna[_moved(*end)] for area, end in ends.items()})
    nearer = distance[toward[:, :STAYS]] < distance[:, None, :]

    area_cell, site = np.zeros(AREAS, np.int16), np.full(CELLS, OFF_MAP, np.int16)
    for area, (column, row) in places.items():
        area_cell[area] = cell_at(3 * column, 3 * row)
        for spot in range(9):
            site[cell_at(3 * column + spot % 3, 3 * row + spot // 3)] = 16 * area + spot
    fields = {
        "slots": slots,
        "start_cell": cell_at(*_moved((3 * start[0], 3 * start[1]), _side_middle(ahead))),
        "area_cell": area_cell,
        "site": site,
        "area_distance": distance,
        "lion_heading": np.where(nearer.any(axis=1), nearer.argmax(axis=1), STAYS),
        "area_toward": toward,
    }
    faces = _destination_face(near_half, far_half, inward), _destination_face(far_half, near_half, inward)
    return Geometry(places, faces, fields)


def area_named(journey: Journey, start: Area | NamedArea) -> int:
    """R8: the savanna area where a predator or a piece starts."""
    found = geometry(journey)
    count = 4 * found.fields["slots"]
    distance = found.fields["area_distance"][:count].astype(int)
    if start in ("start", "destination"):
        return int(distance[:, START_AREA if start == "start" else DESTINATION_AREA].argmin())
    if start == "middle":
        return int(distance[:, :count].sum(axis=1).argmin())
    place = start if isinstance(start, tuple) else (start == "lion" and journey.lion) or journey.lioness
    return next(area for area in range(count) if found.places[area] == place)
