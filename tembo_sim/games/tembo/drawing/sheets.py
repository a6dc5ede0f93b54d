"""Components by themselves."""

import math

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.games.tembo.drawing import cards, maps, new_pieces, pieces
from tembo_sim.games.tembo.drawing.cards import CARD_HEIGHT, CARD_WIDTH
from tembo_sim.games.tembo.drawing.pieces import AREA, Style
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


def journey(name: str, drawn: Journey, components: Components) -> Picture:
    title = f"Journey {name}"
    return Picture(name, title, maps.bare(drawn, components).picture(title, _MAP_SCALE), "★" * drawn.stars)


def _card(card: Card, shape: str, style: Style) -> str:
    return cards.card(card.id, tuple(card.face.split("/")), tuple(shape.split("/")), tuple(card.symbols), style)


def card(drawn: Card, shape: str, components: Components) -> Picture:
    title, body = f"Card {drawn.id}", _card(drawn, shape, new_pieces.style_of(components))
    picture = svg.picture(CARD_WIDTH + 2, CARD_HEIGHT + 2, svg.group(body, x=1, y=1), label=title)
    return Picture(str(drawn.id), title, picture, f"deck {drawn.deck}")


def decks(components: Components) -> list[Picture]:
    pictures, style = [], new_pieces.style_of(components)
    for deck, title in _DECK_TITLES.items():
        drawn = [
            svg.tooltip(f"card {card.id}: {card.face}, {card.footprint}")
            + _card(card, components.footprints[card.footprint], style)
            for card in components.cards
            if card.deck == deck
        ]
        across, down = CARD_WIDTH + _GAP, CARD_HEIGHT + _GAP
        placed = (
            svg.group(card, x=n % _CARDS_A_ROW * across, y=n // _CARDS_A_ROW * down) for n, card in enumerate(drawn)
        )
        width, height = (
            side + 2 * _PAD - _GAP for side in (_CARDS_A_ROW * across, math.ceil(len(drawn) / _CARDS_A_ROW) * down)
        )
        sheet = svg.picture(width, height, svg.group(*placed, x=_PAD, y=_PAD), label=title)
        pictures += [Picture(deck, title, sheet, f"({len(drawn)})")] if drawn else []
    return pictures


def board(name: str, drawn: Board, components: Components) -> Picture:
    landmark = pieces.face(tuple(drawn.landmark.split("/")), pieces.LILAC, new_pieces.style_of(components))
    areas = [landmark, *map(pieces.unbuilt, drawn.bonuses)]
    placed = (svg.group(area, x=_PAD + AREA * (n % 2), y=_PAD + AREA * (n // 2)) for n, area in enumerate(areas))
    outline, side = svg.rect(_PAD, _PAD, 2 * AREA, 2 * AREA, stroke=pieces.EDGE, stroke_width=1.3), 2 * (AREA + _PAD)
    return Picture(name, name, svg.picture(side, side, *placed, outline, label=f"The {name} board"))
