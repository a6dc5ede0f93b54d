"""What lies beside the map: energy, tokens, the deck, standees, events and each player's hand and elephants."""

from functools import lru_cache

from tembo_sim.engine import svg
from tembo_sim.games.tembo.drawing import pieces
from tembo_sim.games.tembo.drawing.pieces import CARD_HEIGHT, CARD_WIDTH, Part
from tembo_sim.games.tembo.effect_words import tile_words
from tembo_sim.games.tembo.narration import DIRECTIONS
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.views import HandCard, TemboView

WIDTH, PAD = 364, 14
_LINE, _HEADING = 26, 78  # the height of a line of facts, and the width of its heading
_SEAT_WIDTH = 108
_PHASES = {"reorient": ": turn a board?", "step": ": the step bonus", "double": ": a double"}
ENERGY = "#2b8a3e"


@lru_cache(maxsize=128)
def _energy(energy: int, most: int) -> str:
    step = min(19, (WIDTH - 2 * PAD - _HEADING - 26) / most)
    pips = (svg.rect(26 + step * n, -7, step - 2, 14, ENERGY if n < energy else "#e2dfd3", rx=2) for n in range(most))
    return svg.text(0, 0, max(energy, 0), 15, bold=True) + "".join(pips)


@lru_cache(maxsize=16)
def _standees(standing: tuple[str, ...]) -> str:
    trees = []
    for index, (letter, colour) in enumerate(pieces.TREE_NAMES.items()):
        stands = colour in standing
        tree = svg.group(pieces.tree(letter), x=-10, y=-10)
        tip = svg.tooltip(f"{colour}: {'standing' if stands else 'cannot be eaten now'}")
        trees.append(
            svg.group(tip, tree, x=9 + 28 * index, scale=1.3, turn=90 * (not stands), opacity=None if stands else 0.3)
        )
    return "".join(trees)


def _facts(view: TemboView, components: Components) -> dict[str, str]:
    settings = view.settings
    landmarks = sum(area.kind == "landmark" for area in view.areas.values())
    deck = f"{view.cards_left} cards: {view.matriarch_cards_left} Matriarch, {view.lion_cards_left} Lion"
    facts = {
        "Energy": _energy(view.energy, settings["max_energy"]),
        "Landmarks": svg.text(0, 0, f"{landmarks - view.landmarks_left} of {landmarks} visited"),
        "Deck": svg.text(0, 0, deck),
        "Tokens": svg.text(0, 0, view.tokens),
        "Trees": _standees(view.standees),
    }
    if settings["events"] or view.events:
        older, newer = [tile_words(components, name) for name in view.events] or ("none", "none")
        facts |= {"Events": svg.text(0, 0, older), "and": svg.text(0, 0, newer)}
    return facts


def _card(card: HandCard) -> str:
    if card.id is not None:
        return pieces.card(card.id, card.face, card.footprint, card.symbol)
    return pieces.matriarch_card() if card.kind == "matriarch" else pieces.card_back(card.deck)


@lru_cache(maxsize=64)
def _hand(cards: tuple[HandCard, ...], scale: float) -> str:
    step = (CARD_WIDTH + 4) * scale
    return "".join(svg.group(_card(card), x=_SEAT_WIDTH + step * n, y=5, scale=scale) for n, card in enumerate(cards))


def _seat(view: TemboView, seat: int, card_scale: float, height: float) -> str:
    active = seat == view.active_seat and view.phase != "over"
    return "".join(
        [
            svg.rect(0, 0, WIDTH - 2 * PAD, height, svg.HIGHLIGHT if active else pieces.EMPTY, rx=8),
            svg.group(pieces.elephants(seat), x=19, y=19, scale=1.2),
            svg.text(36, 19, f"Seat {seat}", 14, svg.seat_colour(seat), bold=True),
            svg.text(10, 42, f"{view.rested[seat]} rested", bold=True),
            svg.text(10, 59, f"{view.tired[seat]} tired"),
            svg.text(10, 76, f"faces {DIRECTIONS[view.facing[seat]]}", 12, svg.MUTED),
            _hand(view.hands[seat], card_scale),
        ]
    )


def table(view: TemboView, status: str, components: Components) -> Part:
    settings, seats = view.settings, len(view.rested)
    facts = _facts(view, components)
    parts = [
        svg.text(0, 8, status + _PHASES.get(view.phase, ""), 15, bold=True),
        svg.text(WIDTH - 2 * PAD, 8, f"turn {view.turns}", 13, svg.MUTED, anchor="end"),
    ]
    for line, (heading, content) in enumerate(facts.items(), 1):
        parts.append(
            svg.group(svg.text(-_HEADING, 0, heading, 12, svg.MUTED), content, x=_HEADING, y=10 + _LINE * line)
        )
    card_scale = min(1, (WIDTH - 2 * PAD - _SEAT_WIDTH) / (CARD_WIDTH + 4) / settings["hand_size"])
    top, height = 30 + _LINE * len(facts), max(90, CARD_HEIGHT * card_scale + 10)
    parts += [svg.group(_seat(view, seat, card_scale, height), y=top + (height + 6) * seat) for seat in range(seats)]
    return Part(WIDTH, top + (height + 6) * seats + 2 * PAD - 6, svg.group(*parts, x=PAD, y=PAD))
