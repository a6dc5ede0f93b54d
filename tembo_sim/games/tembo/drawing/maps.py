"""A journey's map: in play, bare, or marked with where things go wrong."""

import math
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Box
from tembo_sim.games.tembo.drawing import new_pieces, pieces
from tembo_sim.games.tembo.drawing.pieces import AREA, CELL, EDGE, Part, Style
from tembo_sim.games.tembo.notation.narration import END_BOARDS
from tembo_sim.games.tembo.rules.grid import coordinates
from tembo_sim.games.tembo.setup.components import Components, Journey
from tembo_sim.games.tembo.setup.journey import area_named, geometry
from tembo_sim.games.tembo.setup.language.lexicon import LIONS
from tembo_sim.games.tembo.setup.move_parts import MoveParts
from tembo_sim.games.tembo.views.view_parts import Area, Place
from tembo_sim.games.tembo.views.views import TemboView

_LEFT, _TOP, _MARGIN = 30, 28, 18  # the first two leave room for the areas' numbers
END_GROUND = "#d3e2c1"
_HEAT, _RING = "#d9541e", "#1d2a3a"


@lru_cache(maxsize=64)
def _letters(journey: Journey) -> dict[Place, str]:
    return {(x, y): mark for y, row in enumerate(journey.map.split()) for x, mark in enumerate(row) if mark != "."}


def _size(journey: Journey) -> tuple[int, int]:
    columns, rows = zip(*_letters(journey), strict=True)
    return max(columns) + 1, max(rows) + 1


def _box(journey: Journey, marks: str) -> tuple[int, int, int, int]:
    """The left, top, width and height of the areas that have these marks."""
    columns, rows = zip(*(place for place, mark in _letters(journey).items() if mark in marks), strict=True)
    return AREA * min(columns), AREA * min(rows), AREA * len(set(columns)), AREA * len(set(rows))


def _slots(journey: Journey) -> list[str]:
    return sorted(mark for mark in set(_letters(journey).values()) if mark.isdigit())


@lru_cache(maxsize=1024)
def _in_area(place: Place, *children: str) -> str:
    return svg.group(*children, x=AREA * place[0], y=AREA * place[1])


@lru_cache(maxsize=1024)
def _on_cell(cell: Place, *children: str) -> str:
    return svg.group(*children, x=CELL * (cell[0] + 0.5), y=CELL * (cell[1] + 0.5))


def _end_board(journey: Journey, marks: str) -> str:
    left, top, width, height = _box(journey, marks)
    return svg.rect(left + 1, top + 1, width - 2, height - 2, END_GROUND, rx=6)


def _end_name(journey: Journey, marks: str, size: int = 13) -> str:
    left, top, width, height = _box(journey, marks)
    caption = svg.text(0, 0, END_BOARDS[marks], size, svg.INK, anchor="middle", bold=True)
    return svg.group(caption, x=left + width / 2, y=top + height / 2, turn=-90 * (height > width))


@lru_cache(maxsize=64)
def _end_boards(journey: Journey) -> str:
    return "".join(_end_board(journey, marks) + _end_name(journey, marks) for marks in END_BOARDS)


@lru_cache(maxsize=64)
def _outlines(journey: Journey) -> str:
    return svg.group(*(svg.rect(*_box(journey, slot), stroke=EDGE, stroke_width=1.3) for slot in _slots(journey)))


@lru_cache(maxsize=64)
def _numbers(journey: Journey, size: int = 12) -> str:
    columns, rows = _size(journey)
    across = (svg.text(AREA * (x + 0.5), -15, x, size, svg.MUTED, anchor="middle") for x in range(columns))
    down = (svg.text(-17, AREA * (y + 0.5), y, size, svg.MUTED, anchor="middle") for y in range(rows))
    return svg.group(*across, *down)


def _framed(journey: Journey, *layers: str) -> Part:
    columns, rows = _size(journey)
    body = svg.group(_numbers(journey), *layers, x=_LEFT, y=_TOP)
    return Part(_LEFT + AREA * columns + _MARGIN, _TOP + AREA * rows + _MARGIN, body)


@lru_cache(maxsize=4096)
def _area(place: Place, area: Area, destination_face: str, style: Style, label: str) -> str:
    if area.kind == "destination":
        # M4: its spaces are only hinted at until every landmark has been visited.
        spaces = pieces.spaces(tuple(destination_face.split("/")))
        return _in_area(place, svg.group(spaces, opacity=None if area.face else 0.25))
    where = f"area {place[0]},{place[1]} on the {area.board} board"
    if area.face is None:
        return _in_area(
            place, svg.tooltip(f"{where}: build here for '{area.bonus}'"), pieces.unbuilt(area.bonus or "", label)
        )
    what = f"card {area.card}" if area.kind == "bonus" else "landmark, visited" if area.visited else "landmark"
    ground = pieces.face(area.face, pieces.SAND if area.kind == "bonus" else pieces.LILAC, style)
    return _in_area(place, svg.tooltip(f"{where}: {what}"), ground)


def _changes(view: TemboView, before: TemboView) -> Iterator[str]:
    for place, area in view.areas.items():
        if area.card is not None and before.areas[place].card is None:
            yield _in_area(place, pieces.marked(AREA))
    for x, y in sorted(view.herd - before.herd):
        yield svg.group(pieces.marked(CELL), x=CELL * x, y=CELL * y)


def _trails(view: TemboView, before: TemboView) -> Iterator[str]:
    by_name = {lion.name: lion for lion in before.lions}
    for lion in view.lions:
        if lion.area != (earlier := by_name.get(lion.name, lion)).area:
            across, down = (AREA * (now - then) for now, then in zip(lion.area, earlier.area, strict=True))
            trail = pieces.lion_trail(0.7 * across, 0.7 * down)
            yield _in_area(earlier.area, svg.group(trail, x=AREA / 2, y=AREA / 2))


def _beside_spaces(components: Components, view: TemboView) -> Iterator[str]:
    """The predators, and the ticks of visited landmarks."""
    for place in dict.fromkeys([*view.areas, *(lion.area for lion in view.lions)]):
        lions, area = [lion for lion in view.lions if lion.area == place], view.areas.get(place)
        marks = [new_pieces.named_predator(components, lion.name, lion.standing) for lion in lions]
        marks += [pieces.tick()] * bool(area and area.visited)
        for mark, (x, y, scale) in zip(marks, pieces.free_spots(area.face if area else None), strict=False):
            yield _in_area(place, svg.group(mark, x=x, y=y, scale=scale))


def _on_space(view: TemboView, cell: Place, figure: str, style: Style) -> str:
    area = view.areas.get((cell[0] // 3, cell[1] // 3))
    letter = area.face[cell[1] % 3][cell[0] % 3] if area and area.face else "."
    return _on_cell(cell, pieces.on_space(figure, letter, style))


def savanna(journey: Journey, components: Components, view: TemboView, before: TemboView | None) -> Part:
    style, labels = new_pieces.style_of(components, view.numbers), pieces.bonus_labels(view.numbers, len(view.rested))
    halves = sorted((place for place, mark in _letters(journey).items() if mark == "D"), key=lambda place: place[::-1])
    faces = dict(zip(halves, geometry(journey).destination_faces, strict=True))
    return _framed(
        journey,
        _end_boards(journey),
        *(
            _area(at, area, faces.get(at, ""), style, labels.get(area.bonus or "", ""))
            for at, area in view.areas.items()
        ),
        _outlines(journey),
        *(_in_area(lion.area, pieces.lion_frame(lion.standing)) for lion in view.lions),
        *(_changes(view, before) if before else ()),
        *(_trails(view, before) if before else ()),
        *(_on_space(view, group.cell, pieces.elephants(group.seat, group.count), style) for group in view.elephants),
        _on_space(view, view.matriarch, pieces.matriarch(), style),
        *_beside_spaces(components, view),
        *(_on_cell(p.cell, new_pieces.piece_at_cell(components, p.name, p.with_herd)) for p in view.pieces),
    )


def move_boxes(journey: Journey, move: MoveParts) -> list[Box]:
    """The cells, area or board that a move names."""
    boxes = [(CELL * x, CELL * y, CELL, CELL) for x, y in move.cells]
    boxes += [(AREA * move.area[0], AREA * move.area[1], AREA, AREA)] if move.area else []
    boxes += [_box(journey, str(move.slot))] if move.slot else []
    return [(_LEFT + left, _TOP + top, width, height) for left, top, width, height in boxes]


def move_preview(move: MoveParts, face: tuple[str, ...] | None, seat: int, style: Style) -> str:
    """What the move puts on the map. A card to be built shows its `face`."""
    figure = pieces.matriarch() if move.kind == "matriarch" else pieces.elephants(seat)
    card = _in_area(move.area, pieces.face(face, pieces.SAND, style)) if move.area and face else ""
    return svg.group(card, *(_on_cell(cell, figure) for cell in move.cells), x=_LEFT, y=_TOP)


def start_places(journey: Journey, components: Components) -> dict[str, Place]:
    """Where the predators and the waiting pieces start."""
    usual: dict[str, Any] = {
        name: new.start or "middle" for name, new in components.predators.items() if name not in LIONS
    }
    usual |= {name: piece.start for name, piece in components.pieces.items()}
    starts = {"lioness": journey.lioness, "lion": journey.lion} | usual | dict(journey.starts)
    places = geometry(journey).places
    return {name: places[area_named(journey, start)] for name, start in starts.items() if start not in (None, "herd")}


def _starters(journey: Journey, components: Components) -> Iterator[tuple[str, Place, str]]:
    """Side by side where several start in one area."""
    places = start_places(journey, components)
    for name, place in places.items():
        names = [other for other in places if places[other] == place]
        waits = name in components.predators and components.predators[name].waits
        mark = (
            new_pieces.piece(name, False)
            if name in components.pieces
            else new_pieces.predator(components, name, not waits)
        )
        x = AREA / 2 + 56 / max(2, len(names)) * (names.index(name) - (len(names) - 1) / 2)
        placed = svg.group(mark, x=x, y=AREA / 2, scale=1.6 if len(names) < 3 else 1.1)
        yield name, place, _in_area(place, svg.tooltip(name), placed)


def slot_badge(slot: str) -> str:
    return svg.circle(0, 0, 15, svg.WHITE, stroke=EDGE) + svg.text(0, 0, slot, 20, anchor="middle", bold=True)


def movable_things(journey: Journey, components: Components) -> Iterator[tuple[str, tuple[int, ...], str]]:
    """The name, box and drawing of each slot, end board and piece, before any board is laid."""
    for slot in _slots(journey):
        box = _box(journey, slot)
        ground = (_in_area(place, pieces.unbuilt("")) for place, mark in _letters(journey).items() if mark == slot)
        badge = svg.group(slot_badge(slot), x=box[0] + AREA, y=box[1] + AREA)
        yield f"board {slot}", box, "".join([*ground, svg.rect(*box, stroke=EDGE, stroke_width=1.3), badge])
    matriarch = _on_cell(coordinates(geometry(journey).fields["start_cell"]), pieces.matriarch())
    for marks, name in END_BOARDS.items():
        yield (
            name,
            _box(journey, marks),
            _end_board(journey, marks) + _end_name(journey, marks) + matriarch * ("S" in marks),
        )
    for name, (x, y), drawing in _starters(journey, components):
        yield name, (AREA * x, AREA * y, AREA, AREA), drawing


def bare(journey: Journey, components: Components) -> Part:
    return _framed(journey, *(drawing for _, _, drawing in movable_things(journey, components)))


def troubles(journey: Journey, rates: Mapping[str, Mapping[Place, float]]) -> str:
    """The first kind shades the areas, and the others are rings, whose area is in proportion."""
    columns, rows = _size(journey)
    layers = [_numbers(journey, 18), *(_end_board(journey, marks) for marks in END_BOARDS)]
    layers += [_in_area(place, pieces.unbuilt("")) for place, mark in _letters(journey).items() if mark.isdigit()]
    key = []
    for index, (kind, found) in enumerate(rates.items()):
        most = max(found.values(), default=0)
        for place, rate in found.items():
            if rate > 0:
                tip = f"{kind}: {rate:.3f} a game"
                layers.append(_in_area(place, svg.tooltip(tip), _mark(index, rate / most)))
        entry = svg.group(_mark(index, 1), y=-12, scale=0.4) + svg.text(32, 0, f"{kind}: up to {most:.2f} a game", 20)
        key.append(svg.group(entry, y=AREA * rows + 32 * index + 26))
    names = (_end_name(journey, marks, 16) for marks in END_BOARDS)
    width, height = max(AREA * columns, 6 * AREA), AREA * rows + 32 * len(rates) + 12
    body = svg.group(*layers, _outlines(journey), *names, *key, x=_LEFT + 4, y=_TOP + 2)
    return svg.picture(width + _LEFT + _MARGIN, height + _TOP + _MARGIN, body, label=f"A map of {' and '.join(rates)}")


def _mark(kind: int, strength: float) -> str:
    if kind == 0:
        return svg.rect(0, 0, AREA, AREA, _HEAT, fill_opacity=0.9 * strength)
    dashes = "6 4" if kind > 1 else None
    radius = 0.4 * AREA * math.sqrt(strength)
    return svg.circle(AREA / 2, AREA / 2, radius, stroke=_RING, stroke_width=4, stroke_dasharray=dashes)
