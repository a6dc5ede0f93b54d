"""The African farms as a picture: the piles, then each seat's hand and farms."""

from collections.abc import Iterator, Sequence

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Drawing, Offer, Step, status
from tembo_sim.engine.contract.legend import legend
from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembisa.cards import CARD_NAMES
from tembo_sim.games.tembisa.drawing import (
    CARD_STEP,
    CARD_WIDTH,
    MARGIN,
    WIDTH,
    card,
    card_space,
    pawn,
    seat_entries,
    small,
)
from tembo_sim.games.tembisa.farms import codes
from tembo_sim.games.tembisa.farms.notation import parts_of
from tembo_sim.games.tembisa.farms.views import FarmsView, FarmsViews

_KINDS = ("Draw from the pile", "Take the top discard", "Stop playing", "Build", "Lock", "Attack", "Defend", "Discard")
_SEATS_TOP, _SEAT_HEIGHT = 102, 118
_FARM_WIDTH, _FARM_HEIGHT = 34, 28
_ROW_LEFT = 66
_WAITING = "#f1eee5"


def _farm(height: int, *, locked: bool = False, attacked: bool = False) -> str:
    edge = {"stroke": "#c8500a", "stroke_width": 4} if attacked else {"stroke": svg.MUTED, "stroke_width": 0.7}
    plot = svg.rect(0, 0, _FARM_WIDTH, _FARM_HEIGHT, "#4a4f55" if locked else "#cfe6b8", rx=3, **edge)
    ink = svg.WHITE if locked else svg.INK
    return svg.group(plot, svg.text(_FARM_WIDTH / 2, _FARM_HEIGHT / 2, height, 16, ink, anchor="middle", bold=True))


def _row(shapes: Sequence[str], step: float, y: float) -> str:
    """Side by side, and smaller if they would not fit."""
    scale = min(1, (WIDTH - MARGIN - _ROW_LEFT) / (step * max(len(shapes), 1)))
    placed = (svg.group(shape, x=step * index) for index, shape in enumerate(shapes))
    return svg.group(*placed, x=_ROW_LEFT, y=y, scale=scale)


def _farms(view: FarmsView, seat: int) -> list[str]:
    player, attack = view.players[seat], view.attack
    target = player.open_farms.index(attack.height) if attack and attack.owner == seat else None
    open_farms = [_farm(height, attacked=index == target) for index, height in enumerate(player.open_farms)]
    return open_farms + [_farm(height, locked=True) for height in player.locked_farms]


def _seat(view: FarmsView, seat: int, deciding: bool) -> Iterator[str]:
    player, attack = view.players[seat], view.attack
    hand = [*map(card, player.known_cards), *[card(None)] * (player.hand_size - len(player.known_cards))]
    note = f"score {player.score}"
    if attack and attack.attacker == seat:
        note += f", attacking with STOP{f' and {attack.added}' if attack.added else ''}"
    yield svg.rect(6, 0, WIDTH - 12, _SEAT_HEIGHT - 4, svg.HIGHLIGHT if deciding else _WAITING, rx=6)
    yield pawn(seat, MARGIN + 10, 15) + svg.text(_ROW_LEFT, 15, note, bold=True)
    yield svg.text(MARGIN, 52, "hand", 12, svg.MUTED) + _row(hand, CARD_STEP, 29)
    yield svg.text(MARGIN, 95, "farms", 12, svg.MUTED) + _row(_farms(view, seat), _FARM_WIDTH + 5, 81)


def _piles(view: FarmsView) -> Iterator[str]:
    piles = (
        (card(None) if view.draw_pile else card_space(), "draw pile", view.draw_pile),
        (card(view.discard_pile[-1]) if view.discard_pile else card_space(), "discard pile", len(view.discard_pile)),
        (card(None, faded=True) if view.used else card_space(), "used", len(view.used)),
    )
    for index, (top, name, size) in enumerate(piles):
        words = svg.text(CARD_WIDTH + 8, 14, name, 12, svg.MUTED), svg.text(CARD_WIDTH + 8, 32, size, 15, bold=True)
        yield svg.group(top, *words, x=MARGIN + 150 * index, y=44)


def _steps(move: Move) -> Iterator[Step]:
    kind, owner, height, card = parts_of(move)
    with_card = f"With a {CARD_NAMES[card]}" if card else "With no card"
    yield Step(_KINDS[kind])
    if kind == codes.ATTACK:
        yield Step(f"Seat {owner}'s farm of {height}", "Attack which farm?")
    if kind == codes.LOCK:
        yield Step(f"The farm of {height}", "Lock which farm?")
    if kind in (codes.ATTACK, codes.DEFEND):
        yield Step(with_card, "With which card?")
    if kind in (codes.BUILD, codes.DISCARD):
        yield Step(f"A {CARD_NAMES[card]}", "Which card?")


class FarmsDrawing(Drawing):
    def position(self, position: Position) -> str:
        view = FarmsViews().view(position, 0)
        heading = status(position) if position.over else f"Seat {position.seat} decides: {view.decision}"
        seats = [
            svg.group(*_seat(view, seat, seat == position.seat), y=_SEATS_TOP + _SEAT_HEIGHT * seat)
            for seat in range(len(view.players))
        ]
        height = _SEATS_TOP + _SEAT_HEIGHT * len(seats) + 2
        return svg.picture(
            WIDTH, height, svg.text(MARGIN, 22, heading, 16, bold=True), *_piles(view), *seats, label=heading
        )

    def offer(self, position: Position, move: Move) -> Offer:
        steps = [*_steps(move)]
        return Offer(
            steps, ", ".join([steps[0].words, *(step.words[0].lower() + step.words[1:] for step in steps[1:])])
        )

    def key(self) -> str:
        cards = [
            (small(card("-3")), "a number: -1 starts a farm, and each next number builds on it"),
            (small(card("STOP")), "locks a farm, attacks one, or stops an attack"),
            (small(card("D1")), "D1 and D2 add one or two dice to an attack or a defence"),
            (small(card(None)), "face down"),
            (small(card(None, faded=True)), "used in attacks, and out of the game"),
            (small(card_space()), "an empty pile"),
        ]
        farms = [
            (_farm(3), "an open farm of the cards -1 to -3"),
            (_farm(3, locked=True), "a locked farm, which can neither grow nor be attacked"),
            (_farm(3, attacked=True), "a farm under attack"),
        ]
        farms = [(svg.group(farm, x=-13, y=-11, scale=0.76), meaning) for farm, meaning in farms]
        seats = [*seat_entries(), (svg.rect(-16, -10, 32, 20, _WAITING, rx=8), "a seat that waits")]
        return legend({"Cards": cards, "Farms": farms, "Seats": seats})
