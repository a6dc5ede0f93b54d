"""A legal move as a person is offered it: a card or the like, a way to use it, a place, and how that would look."""

from collections.abc import Iterator

from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Offer, Step
from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembo.drawing import cards, maps, new_pieces, sheets
from tembo_sim.games.tembo.notation.consequences import area_words, counted
from tembo_sim.games.tembo.notation.narration import DIRECTIONS, bonus_words, deed, space_words
from tembo_sim.games.tembo.setup.move_parts import MoveParts, move_parts
from tembo_sim.games.tembo.views.views import TemboViews

_PICKS = {
    "step": "Step",
    "orient": "Turn a board",
    "keep": "Keep the boards",
    "lifeline": "Use the lifeline",
    "token": "Spend a token",
}
_WAYS = {
    "build": "Build",
    "discard": "Discard it",
    "decline": "Decline",
    "use": "Use it",
    "token place": "Place an elephant",
    "token energy": "Gain energy",
    "token rest": "Rest elephants",
    "token rotate": "Rotate a card",
}
_DETAILS = {  # by a field of MoveParts: the question, and the answer
    "card": ("Which card?", "Card {}"),
    "seat": ("Which seat?", "Seat {}"),
    "their_card": ("Which of their cards?", "Their card {}"),
    "predator": ("Which predator?", "The {}"),
    "colour": ("Which standee?", "The {} standee"),
}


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
    return _PICKS[parts.kind.split()[0]], ""


def _steps(position: Position, parts: MoveParts) -> Iterator[Step]:
    setup, (name, picture) = position.match.setup, _pick(position, parts)
    boxes = tuple(maps.move_boxes(setup.components.journeys[setup.settings.journey], parts))
    yield Step(name, "What do you play?", picture=picture)
    if parts.kind == "place":
        yield Step("Place the footprint" if len(parts.cells) > 1 else "Place one space", "How?")
    elif parts.kind in _WAYS:
        yield Step(_WAYS[parts.kind], "How?", implied=parts.kind == "build")
    if parts.area is not None and parts.facing is not None:
        yield Step(f"On {area_words(parts.area)}, for {bonus_words(position, parts.area, None)}", "Build where?", boxes)
        yield Step(f"Facing {DIRECTIONS[parts.facing]}", "Which way round?", implied=True)
    elif parts.cells:
        yield Step(f"In {space_words(parts.cells)}", "Where?", boxes)
    elif parts.slot is not None:
        yield Step(f"Board {parts.slot}", "Which board?", boxes)
        yield Step(f"To {counted(parts.turns or 0, 'quarter turn')}", "How far?")
    for field, (question, words) in _DETAILS.items():
        if (value := getattr(parts, field)) is not None and (field != "card" or parts.ability is not None):
            supply = (
                "{rested} rested, {tired} tired".format_map(
                    {key: position.state[0][key][value] for key in ("rested", "tired")}
                )
                if field == "seat"
                else ""
            )
            yield Step(words.format(value) + f" ({supply})" * bool(supply), question, implied=True)


def offer(position: Position, move: Move) -> Offer:
    setup, parts = position.match.setup, move_parts(position, move)
    face = TemboViews().view(next(position.after_each([move])), 0).areas[parts.area].face if parts.area else None
    preview = maps.move_preview(parts, face, position.seat, new_pieces.style_of(setup.components))
    return Offer([*_steps(position, parts)], f"Seat {position.seat} {deed(position, move)}", preview)
