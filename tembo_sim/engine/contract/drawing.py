"""A game's pictures, each a whole SVG element made with `tembo_sim.engine.svg`."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tembo_sim.engine import svg
from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.core.settings import Setup

Box = tuple[float, float, float, float]  # left, top, width and height

_WIDTH, _LINE_HEIGHT, _LINE_LENGTH = 420, 20, 50


@dataclass(frozen=True)
class Picture:
    """A drawing with a heading. `name` picks it out among others of its kind, and `note` says how to read it."""

    name: str
    title: str
    svg: str
    note: str = ""


@dataclass(frozen=True)
class Step:
    """One choice on the way to a move, such as a card or a place. Moves that share a choice have equal steps.

    A step that is `implied` is not asked if it has no rival, and a click on a later step's boxes may settle it.
    """

    words: str
    question: str = ""
    boxes: tuple[Box, ...] = ()  # on the first panel, where a click makes this choice
    picture: str = ""
    implied: bool = False


@dataclass(frozen=True)
class Offer:
    """A legal move for a person to choose, a step at a time. At least one step is not implied."""

    steps: Sequence[Step]
    words: str
    preview: str = ""  # markup to lay over the first panel


class Drawing:
    """Every method has a default. Most games need only `position`."""

    def position(self, position: Position) -> str:
        """The table as it stands. Keep its size the same all game.

        The default lists the facts that a record keeps or, if there are none, the state's own fields.
        """
        lines = [
            line
            for name, value in self._facts(position).items()
            for line in textwrap.wrap(f"{name}: {value}", _LINE_LENGTH, max_lines=8)
        ]
        return svg.picture(
            _WIDTH,
            _LINE_HEIGHT * len(lines) + 48,
            svg.text(14, 24, status(position), 16, bold=True),
            *(svg.text(14, 48 + _LINE_HEIGHT * row, line, 14) for row, line in enumerate(lines)),
            label=status(position),
        )

    def _facts(self, position: Position) -> dict[str, Any]:
        state, facts = position.state[0], position.match.game.notation.state_summary(position)
        return facts or {name: state[name].tolist() for name in state.dtype.names}

    def panels(self, position: Position, previous: Position | None = None) -> Sequence[str]:
        """The position for the replay viewer, in parts that sit side by side on a desk and stack on a phone.

        `previous` is the position one move earlier, for a drawing that marks what has changed.
        """
        return [self.position(position)]

    def move_mark(self, position: Position, move: Move, better: bool) -> str:
        """Markup to lay over the first panel, which shows where a move is made: the one played, or a `better` one."""
        return move_outline(self.move_boxes(position, move), better)

    def move_boxes(self, position: Position, move: Move) -> Sequence[Box]:
        """The places on the first panel that a move names. In the workbench, a click on them makes it."""
        return ()

    def offer(self, position: Position, move: Move) -> Offer:
        """The position's hidden part is made up, so the words must not say what would come of the move."""
        text = position.match.game.notation.move_text(position, move)
        kind, _, details = text.capitalize().partition(" ")
        whole = Step(text[:1].upper() + text[1:], boxes=tuple(self.move_boxes(position, move)))
        return Offer([Step(kind, implied=True), whole] if details else [whole], whole.words)

    def key(self) -> str | None:
        """What the symbols in a position mean."""
        return None

    def key_for(self, setups: Sequence[Setup]) -> str | None:
        """The key, for a game whose set-ups can add symbols of their own."""
        return self.key()

    def components(self, match: Match) -> Mapping[str, Sequence[Picture]]:
        """What `tembo-sim show` can draw, by subject. The default is the start of the first deal."""
        return {"start": [Picture("start", "The start of a game", self.position(match.deal(1, 0)))]}

    def places(self, setup: Setup, rates: Mapping[str, Mapping[tuple[int, int], float]]) -> str | None:
        """The map, marked with how many times a game each kind of `Insight.places` happens at each x, y."""
        return None


def move_outline(boxes: Sequence[Box], better: bool) -> str:
    """For `move_mark`: a frame around each box, and a label that says which move."""
    if not boxes:
        return ""
    colour, dashes, label = ("#00703c", None, "better") if better else ("#b8400f", "5 3", "played")
    frames = (
        svg.rect(*box, stroke=svg.WHITE, stroke_width=6, rx=3)
        + svg.rect(*box, stroke=colour, stroke_width=3, stroke_dasharray=dashes, rx=3)
        for box in boxes
    )
    left, top, width, height = (min if better else max)(boxes, key=lambda box: box[1])
    tag = svg.rect(-24, -8, 48, 16, colour, rx=4) + svg.text(0, 0, label, 12, svg.WHITE, anchor="middle", bold=True)
    return svg.group(*frames, svg.group(tag, x=left + width / 2, y=top - 11 if better else top + height + 11))


def winners(last: Position) -> str | None:
    """Who won a finished game, if its seats compete and it was scored."""
    game, seats = last.match.game, range(last.match.seats)
    if game.cooperative or not _outcome(last).scored:
        return None
    won = [str(seat) for seat in seats if last.result(seat) > 0]
    if len(won) > 1:
        return f"seats {', '.join(won[:-1])} and {won[-1]} share the win"
    return f"seat {won[0]} wins" if won else None


def ending(last: Position) -> str:
    """Who won a finished game, and why it ended, in a sentence."""
    team = "the team wins" if last.result(0) > 0 else "the team loses"
    who = team if last.match.game.cooperative and _outcome(last).scored else winners(last) or "nobody wins"
    return f"Game over: {last.match.game.notation._why_it_ended(last) or _outcome(last).meaning}. {who.capitalize()}."


def _outcome(last: Position) -> Outcome:
    name = last.row()["outcome"]
    return next(outcome for outcome in last.match.game.outcomes if outcome.name == name)


def status(position: Position) -> str:
    """Whose move it is, or how the game ended."""
    if position.over:
        return f"Game over: {winners(position) or position.row()['outcome'].replace('_', ' ')}"
    return f"Seat {position.seat} to move"
