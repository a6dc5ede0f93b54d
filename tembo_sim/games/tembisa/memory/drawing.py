"""Memory as a picture: the cards in rows, with the latest attempt face up."""

from collections.abc import Sequence
from typing import Any

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Box, Drawing, status
from tembo_sim.engine.contract.legend import legend, word
from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembisa import drawing
from tembo_sim.games.tembisa.cards import CARD_NAMES
from tembo_sim.games.tembisa.drawing import (
    CARD_HEIGHT,
    CARD_STEP,
    CARD_WIDTH,
    CARDS_A_ROW,
    MARGIN,
    WIDTH,
    card,
    card_space,
    seat_entries,
    small,
)

_TOP, _ROW = 44, 52


def _box(position: int) -> Box:
    row, column = divmod(position - 1, CARDS_A_ROW)
    return MARGIN + CARD_STEP * column, _TOP + _ROW * row, CARD_WIDTH, CARD_HEIGHT


def _space(state: Any, position: int) -> str:
    name, taken_by = CARD_NAMES[state["card"][position]], int(state["taken_by"][position])
    if position in ([state["turned"]] if state["turned"] else state["last_attempt"]):
        taker = drawing.pawn(taken_by - 1, CARD_WIDTH - 6, 6, 9) if taken_by else ""
        return card(name, position, marked=True) + taker
    if taken_by:
        return card_space(position)
    return card(name, position, faded=True) if state["misses"][position] else card(None, position)


def _seat_note(state: Any, seat: int) -> str:
    dice = "" if state["bonus_points"][seat] else f", bonus dice {state['bonus_dice'][seat]}"
    return f"score {state['score'][seat]}{dice}"


class MemoryDrawing(Drawing):
    def position(self, position: Position) -> str:
        state, size = position.state[0], position.match.setup.settings.deck_size
        boxes = {number: _box(number) for number in range(1, size + 1)}
        spaces = [svg.group(_space(state, number), x=x, y=y) for number, (x, y, _, _) in boxes.items()]
        bottom = _TOP + _ROW * ((size - 1) // CARDS_A_ROW) + CARD_HEIGHT + 26
        strip = drawing.seat_strip(position, [_seat_note(state, seat) for seat in range(position.match.seats)], bottom)
        return svg.picture(WIDTH, bottom + 52, drawing.heading(position), *spaces, strip, label=status(position))

    def move_boxes(self, position: Position, move: Move) -> Sequence[Box]:
        return [_box(move)]

    def key(self) -> str:
        table = [
            (word("14"), "A card's place, by which moves name it, is in its corner."),
            (small(card(None)), "never turned"),
            (small(card("-3", faded=True)), "face down, but has been seen"),
            (small(card("-3", marked=True)), "turned in the latest attempt; a seat's disc on it shows who took it"),
            (small(card_space()), "taken"),
        ]
        cards = [
            (small(card("-3")), "makes a set with the same number"),
            (small(card("STOP")), "makes a set with any card but a STOP"),
            (small(card("D1")), "D1 and D2 make a set with any card, and earn one or two bonus dice"),
        ]
        seats = [*seat_entries(), (word("dice"), "bonus dice are rolled at the end, and added to the score")]
        return legend({"The table": table, "Cards": cards, "Seats": seats})
