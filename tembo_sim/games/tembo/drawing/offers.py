"""A legal move as a person is offered it: a card or the like to pick, a way to use it, and how that would look."""

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Offer
from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembo.drawing import cards, maps, new_pieces, sheets
from tembo_sim.games.tembo.notation.narration import deed
from tembo_sim.games.tembo.setup.move_parts import MoveParts, move_parts
from tembo_sim.games.tembo.views.views import TemboViews

_PICKS = {"matriarch": "Matriarch", "step": "Step", "orient": "Turn a board", "keep": "Keep the boards"}
_WAYS = {"build": "Build", "token place": "Place an elephant"}


def _pick(position: Position, parts: MoveParts) -> tuple[str, str]:
    components = position.match.setup.components
    if parts.ability is not None:
        return parts.ability, ""
    if parts.card is not None:
        card = next(card for card in components.cards if card.id == parts.card)
        picture = sheets.card(card, components.footprints[card.footprint], components)
        return picture.title, picture.svg
    if parts.kind == "matriarch":
        return "Matriarch", svg.picture(cards.CARD_WIDTH, cards.CARD_HEIGHT, cards.matriarch_card(), label="Matriarch")
    return _PICKS.get(parts.kind, parts.kind.split()[0].capitalize()), ""


def _way(parts: MoveParts) -> str:
    if parts.kind == "place":
        return "Place the footprint" if len(parts.cells) > 1 else "Place one space"
    return _WAYS.get(parts.kind, parts.kind.removeprefix("token ").capitalize())


def offer(position: Position, move: Move) -> Offer:
    setup, parts = position.match.setup, move_parts(position, move)
    face = TemboViews().view(next(position.after_each([move])), 0).areas[parts.area].face if parts.area else None
    preview = maps.move_preview(parts, face, position.seat, new_pieces.style_of(setup.components))
    return Offer(*_pick(position, parts), _way(parts), f"Seat {position.seat} {deed(position, move)}", preview)
