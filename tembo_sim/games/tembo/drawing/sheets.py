"""Components by themselves."""

import math

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.games.tembo.drawing import maps, pieces
from tembo_sim.games.tembo.drawing.pieces import AREA, CARD_HEIGHT, CARD_WIDTH
from tembo_sim.games.tembo.setup.components import Board, Card, Components, Journey

_PAD, _GAP = 12, 6
_CARDS_A_ROW = 6
_DECK_TITLES = {
    "support": "Support cards",
    "starting": "Starting cards",
    "I": "Deck I",
    "II": "Deck II",
    "III": "Deck III",
}
_MAP_SCALE = 0.62


def journey(name: str, drawn: Journey) -> Picture:
    title = f"Journey {name}"
    return Picture(name, title, maps.bare(drawn).picture(title, _MAP_SCALE), "★" * drawn.stars)


def _card(card: Card, components: Components) -> str:
    face, footprint = (tuple(rows.split("/")) for rows in (card.face, components.footprints[card.footprint]))
    return svg.tooltip(f"card {card.id}: {card.face}, {card.footprint}") + pieces.card(
        card.id, face, footprint, card.symbol
    )


def card(drawn: Card, shape: str) -> Picture:
    body = pieces.card(drawn.id, tuple(drawn.face.split("/")), tuple(shape.split("/")), drawn.symbol)
    title = f"Card {drawn.id}"
    picture = svg.picture(CARD_WIDTH + 2, CARD_HEIGHT + 2, svg.group(body, x=1, y=1), label=title)
    return Picture(str(drawn.id), title, picture, f"deck {drawn.deck}")


def decks(components: Components) -> list[Picture]:
    pictures = []
    for deck, title in _DECK_TITLES.items():
        cards = [_card(card, components) for card in components.cards if card.deck == deck]
        across, down = CARD_WIDTH + _GAP, CARD_HEIGHT + _GAP
        placed = (
            svg.group(card, x=n % _CARDS_A_ROW * across, y=n // _CARDS_A_ROW * down) for n, card in enumerate(cards)
        )
        width, height = (
            side + 2 * _PAD - _GAP for side in (_CARDS_A_ROW * across, math.ceil(len(cards) / _CARDS_A_ROW) * down)
        )
        sheet = svg.picture(width, height, svg.group(*placed, x=_PAD, y=_PAD), label=title)
        pictures += [Picture(deck, title, sheet, f"({len(cards)})")] if cards else []
    return pictures


def board(name: str, drawn: Board) -> Picture:
    areas = [pieces.face(tuple(drawn.landmark.split("/")), pieces.LILAC), *map(pieces.unbuilt, drawn.bonuses)]
    placed = (svg.group(area, x=_PAD + AREA * (n % 2), y=_PAD + AREA * (n // 2)) for n, area in enumerate(areas))
    outline, side = svg.rect(_PAD, _PAD, 2 * AREA, 2 * AREA, stroke=pieces.EDGE, stroke_width=1.3), 2 * (AREA + _PAD)
    return Picture(name, name, svg.picture(side, side, *placed, outline, label=f"The {name} board"))
