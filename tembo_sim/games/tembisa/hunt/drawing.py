"""The treasure hunt as a picture: the track, read like lines of text, with the pawns below their cards."""

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Drawing, status
from tembo_sim.engine.contract.legend import legend, word
from tembo_sim.engine.contract.match import Position
from tembo_sim.games.tembisa import drawing
from tembo_sim.games.tembisa.drawing import (
    CARD_HEIGHT,
    CARD_STEP,
    CARD_WIDTH,
    CARDS_A_ROW,
    MARGIN,
    WIDTH,
    card,
    seat_entries,
    small,
)
from tembo_sim.games.tembisa.hunt.views import HuntView, HuntViews

_TOP, _ROW = 44, 66
_EXPLORED = svg.rect(-3, -4, CARD_STEP, CARD_HEIGHT + 8, "#8fce8a")


def _space(view: HuntView, position: int) -> str:
    if position in (0, view.finish):
        return card("Finish" if position else "Start", position)
    return _EXPLORED * (position in view.explored) + card(view.face_up.get(position), position)


def _pawns(view: HuntView, position: int) -> str:
    seats = [seat for seat, place in enumerate(view.positions) if place == position]
    left = CARD_WIDTH / 2 - 6.5 * (len(seats) - 1)
    return "".join(drawing.pawn(seat, left + 13 * index, CARD_HEIGHT + 4, 9) for index, seat in enumerate(seats))


class HuntDrawing(Drawing):
    def position(self, position: Position) -> str:
        view = HuntViews().view(position, 0)
        corners = {
            place: {"x": MARGIN + CARD_STEP * (place % CARDS_A_ROW), "y": _TOP + _ROW * (place // CARDS_A_ROW)}
            for place in range(view.finish + 1)
        }
        spaces = [svg.group(_space(view, place), **corner) for place, corner in corners.items()]
        pawns = [svg.group(_pawns(view, place), **corners[place]) for place in sorted(set(view.positions))]
        notes = [
            f"on {place}" + (f", to miss {missed}" if missed else "")
            for place, missed in zip(view.positions, view.turns_to_miss, strict=True)
        ]
        bottom = corners[view.finish]["y"] + _ROW + 16
        heading, strip = drawing.heading(position), drawing.seat_strip(position, notes, bottom)
        return svg.picture(WIDTH, bottom + 52, heading, *spaces, *pawns, strip, label=status(position))

    def key(self) -> str:
        track = [
            (
                word("14"),
                "A card's place, by which moves name it, is in its corner. The track reads like lines of text.",
            ),
            (small(card(None)), "face down"),
            (small(card("-3")), "sends a pawn back that far"),
            (small(card("STOP")), "the pawn must wait"),
            (small(card("D1")), "D1 and D2 send a pawn on by one or two dice"),
            (small(_EXPLORED + card("-3")), "explored: a number or STOP does nothing"),
        ]
        seats = [*seat_entries(), (word("to miss"), "the turns that it must still wait")]
        return legend({"The track": track, "Seats": seats})
