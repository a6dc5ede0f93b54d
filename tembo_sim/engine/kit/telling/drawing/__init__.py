"""Any SimpleGame as a picture, drawn from its parts, and its moves as a person is offered them."""

import inspect
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Box, Drawing, Offer, Picture, Step, status
from tembo_sim.engine.contract.legend import Entry, legend
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.rules import EVERY_SEAT, Move
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.kit.classes.layout import Layout
from tembo_sim.engine.kit.parts.components import Components
from tembo_sim.engine.kit.parts.kinds import Roles
from tembo_sim.engine.kit.telling.drawing import shapes
from tembo_sim.engine.kit.telling.drawing.arrangement import Arrangement, usual_lengths
from tembo_sim.engine.kit.telling.drawing.pointing import pointed_at
from tembo_sim.engine.kit.telling.sentences import arguments_of, deed
from tembo_sim.engine.kit.telling.tabletop import Tabletop, spoken

_SHEET_SCALE = 1.6


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


class SimpleDrawing(Drawing):
    def __init__(self, layout: Layout) -> None:
        self._layout, self._lengths = layout, dict[bytes, Counter[str]]()
        self._boxes = lru_cache(maxsize=2)(self._find_boxes)

    def _seen(self, position: Position) -> Tabletop:
        """A view as it is, and a full position as all the seats together see it."""
        table = Tabletop(self._layout, position)
        is_view = any(share.is_hidden for share in table.shares)
        return table if is_view else Tabletop(self._layout, position.observe(EVERY_SEAT))

    def _drawn(self, position: Position, previous: Position | None = None) -> shapes.Block:
        table, setup = self._seen(position), position.match.tables.tobytes()
        if setup not in self._lengths:
            self._lengths[setup] = usual_lengths(self._layout, position.match)
        return Arrangement(table, table if previous is None else self._seen(previous), self._lengths[setup]).whole()

    def position(self, position: Position) -> str:
        return self.panels(position)[0]

    def panels(self, position: Position, previous: Position | None = None) -> Sequence[str]:
        width, height, body, _ = self._drawn(position, previous)
        return [svg.picture(round(width), round(height), body, label=status(position))]

    def _find_boxes(self, match: Match, state: bytes) -> dict[Move, list[tuple[Box, ...]]]:
        """Those of each argument of each legal move."""
        position = match.blank()
        position.state.view(np.uint8)[:] = np.frombuffer(state, np.uint8)
        boxes = self._drawn(position.observe(position.seat)).spots
        return {
            move: [tuple(sorted({boxes[spot] for spot in spots if spot in boxes})) for spots in arguments]
            for move, arguments in pointed_at(Tabletop(self._layout, position)).items()
        }

    def move_boxes(self, position: Position, move: Move) -> Sequence[Box]:
        arguments = self._boxes(position.match, position.state.tobytes())[move]
        return list(dict.fromkeys(box for boxes in arguments for box in boxes))

    def offer(self, position: Position, move: Move) -> Offer:
        table, boxes = Tabletop(self._layout, position), self._boxes(position.match, position.state.tobytes())[move]
        kind, arguments = arguments_of(table, move)
        steps = [Step(_capital(spoken(kind)), implied=bool(arguments))]
        for place, argument in enumerate(arguments):
            is_implied = bool(boxes[place]) and boxes[place] in boxes[place + 1 :]
            question = f"{steps[0].words}: {argument.preposition} which {argument.noun}?".replace("  ", " ")
            words = argument.words if argument.of else _capital(argument.words)
            steps.append(Step(words, question, () if is_implied else boxes[place], implied=is_implied))
        return Offer(steps, deed(table, move))

    def components(self, match: Match) -> Mapping[str, Sequence[Picture]]:
        """Draw each row of each table that is in the game, and then the start."""
        table = Tabletop(self._layout, match.deal(1, 0))

        def pictures(of: Components) -> Iterator[Picture]:
            faces = shapes.Faces(table, of)
            width, height = (round(side * _SHEET_SCALE) + 4 for side in (faces.width, faces.height))
            for card, (name, cells) in enumerate(table.rows(of).items()):
                if count := cells["count"]:
                    face = svg.group(faces.card(card), x=2, y=2, scale=_SHEET_SCALE)
                    title = name + f" \u00d7{count}" * (count != 1)
                    yield Picture(name, title, svg.picture(width, height, face, label=name))

        tables = {name: of for name, of in self._layout.tables.items() if isinstance(of, Components)}
        return {**{name: list(pictures(of)) for name, of in tables.items()}, **super().components(match)}

    def key(self) -> str:
        return self.key_for(())

    def key_for(self, setups: Sequence[Setup]) -> str:
        """With the rules, which are the docstring of the class, or else of its file."""
        layout, rows = self._layout, self._layout.facts.of(setups[0].components if setups else None).rows
        rules = inspect.cleandoc(layout.kind.__doc__ or layout.methods["moves"].__globals__.get("__doc__") or "")
        roles = [rows[layout.name_of(layout.parts[name].of)] for name in layout.names_of(Roles)]  # type: ignore[arg-type]
        moves = ((name, inspect.getdoc(layout.methods[name])) for name in layout.moves)
        notes = {
            "The rules": [*rules.split("\n\n"), *(f"{_capital(spoken(name))}: {text}" for name, text in moves if text)],
            "Roles": [f"{name}: {row['text']}" for table in roles for name, row in table.items() if row.get("text")],
            "The game ends when": list(layout.kind.outcomes.values()),
        }
        sections = {heading: [("", text) for text in texts if text] for heading, texts in notes.items() if any(texts)}
        return legend(sections | {"Marks": _marks()})


def _marks() -> list[Entry]:
    def card(shape: str) -> str:
        return svg.group(shape, x=-10, y=-13, scale=0.5)

    return [
        (card(shapes.back(40, 52)), "face down"),
        (
            card(shapes.frame(40, 52, svg.WHITE) + shapes.known_mark(40, 52)),
            "face down, but known. On a deck, a strip gives such a card's place from the top.",
        ),
        (card(shapes.frame(40, 52, svg.WHITE, True)), "new or changed"),
        (shapes.disc(0, svg.seat_colour(0)), "a seat, or its piece"),
        (svg.rect(-14, -10, 28, 20, svg.HIGHLIGHT, rx=5), "the seat to move"),
        ("", "Rest the pointer on a card or a place to read all of it."),
    ]
