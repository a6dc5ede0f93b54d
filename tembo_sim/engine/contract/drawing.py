"""A game's pictures, each a whole SVG element made with `tembo_sim.engine.svg`."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tembo_sim.engine import svg
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.settings import Setup

_WIDTH, _LINE_HEIGHT, _LINE_LENGTH = 420, 20, 50


@dataclass(frozen=True)
class Picture:
    """A drawing with a heading. `name` picks it out among others of its kind, and `note` says how to read it."""

    name: str
    title: str
    svg: str
    note: str = ""


class Drawing:
    """Every method has a default. Most games need only `position`."""

    def position(self, position: Position) -> str:
        """The table as it stands. Keep its size the same all game. The default lists the facts that a record keeps."""
        facts = position.match.game.notation.state_summary(position)
        lines = [line for name, value in facts.items() for line in textwrap.wrap(f"{name}: {value}", _LINE_LENGTH)]
        return svg.picture(
            _WIDTH,
            _LINE_HEIGHT * len(lines) + 48,
            svg.text(14, 24, status(position), 16, bold=True),
            *(svg.text(14, 48 + _LINE_HEIGHT * row, line, 14) for row, line in enumerate(lines)),
            label=status(position),
        )

    def panels(self, position: Position, previous: Position | None = None) -> Sequence[str]:
        """The position for the replay viewer, in parts that sit side by side on a desk and stack on a phone.

        `previous` is the position one move earlier, for a drawing that marks what has changed.
        """
        return [self.position(position)]

    def key(self) -> str | None:
        """What the symbols in a position mean."""
        return None

    def components(self, match: Match) -> Mapping[str, Sequence[Picture]]:
        """What `tembo-sim show` can draw, by subject. The default is the start of the first deal."""
        return {"start": [Picture("start", "The start of a game", self.position(match.deal(1, 0)))]}

    def places(self, setup: Setup, rates: Mapping[str, Mapping[tuple[int, int], float]]) -> str | None:
        """The map, marked with how many times a game each kind of `Insight.places` happens at each x, y."""
        return None


def status(position: Position) -> str:
    """Whose move it is, or how the game ended."""
    if position.over:
        return f"Game over: {position.row()['outcome'].replace('_', ' ')}"
    return f"Seat {position.seat} to move"
