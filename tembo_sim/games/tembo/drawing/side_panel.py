"""What lies beside the map: energy, tokens, the deck, standees, events and each player's hand and elephants."""

import textwrap
from functools import lru_cache

from tembo_sim.engine import svg
from tembo_sim.engine.contract.match import Match
from tembo_sim.games.tembo.drawing import expansion_facts, new_pieces, pieces
from tembo_sim.games.tembo.drawing.cards import CARD_HEIGHT, CARD_WIDTH
from tembo_sim.games.tembo.drawing.expansion_facts import Fact
from tembo_sim.games.tembo.drawing.pieces import Part, Style
from tembo_sim.games.tembo.notation.effect_words import tile_words
from tembo_sim.games.tembo.notation.narration import DIRECTIONS
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.views.view_parts import HandCard
from tembo_sim.games.tembo.views.views import TemboView

WIDTH, PAD = 364, 14
_LINE, _HEADING = 26, 78  # the height of a line of facts, and the width of its heading
_SEAT_WIDTH = 108
_PHASES = {"reorient": ": turn a board?", "step": ": the step bonus", "double": ": a double", "offer": ": an offer"}
_LINE_LETTERS, _EXTRA_LINE = 38, 16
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


def _events(view: TemboView, components: Components) -> list[Fact]:
    """The active events. Each has room for the longest tile's words, so that the picture keeps its size."""
    texts = {name: textwrap.wrap(tile_words(components, name), _LINE_LETTERS) for name in components.events}
    room = _EXTRA_LINE * (max(map(len, texts.values()), default=1) - 1)
    shown = [texts[name] for name in view.events] or [["none"]] * 2
    return [
        (heading, "".join(svg.text(0, _EXTRA_LINE * row, line) for row, line in enumerate(lines)), room)
        for heading, lines in zip(("Events", "and"), shown, strict=True)
    ]


def _facts(view: TemboView, components: Components) -> list[Fact]:
    landmarks, needed = sum(area.kind == "landmark" for area in view.areas.values()), view.numbers["landmarks_needed"]
    visited = f"{landmarks - view.landmarks_left} of {landmarks} visited" + f", {needed} needed" * (needed < landmarks)
    deck = f"{view.cards_left} cards: {view.matriarch_cards_left} Matriarch, {view.lion_cards_left} Lion"
    return [
        ("Energy", _energy(view.energy, max(view.energy, view.numbers["max_energy"])), 0),
        ("Landmarks", svg.text(0, 0, visited), 0),
        ("Deck", svg.text(0, 0, deck), 0),
        ("Tokens", svg.text(0, 0, view.tokens), 0),
        ("Trees", _standees(view.standees), 0),
        *(_events(view, components) if view.settings["events"] or view.events else ()),
    ]


def _card_scale(count: int) -> float:
    return min(1, (WIDTH - 2 * PAD - _SEAT_WIDTH) / (CARD_WIDTH + 4) / count)


@lru_cache(maxsize=64)
def _hand(held: tuple[HandCard, ...], usual: int, style: Style) -> str:
    """Draw a hand. The cards shrink if there are more than usual."""
    scale = _card_scale(max(usual, len(held)))
    step, top = (CARD_WIDTH + 4) * scale, 5 + CARD_HEIGHT * (_card_scale(usual) - scale) / 2
    faces = (expansion_facts.card(card, style) for card in held)
    return "".join(svg.group(face, x=_SEAT_WIDTH + step * n, y=top, scale=scale) for n, face in enumerate(faces))


def _seat(view: TemboView, seat: int, height: float, components: Components, style: Style) -> str:
    roles = ", ".join(name for name, role in components.roles.items() if seat in role.seats)
    active = seat == view.active_seat and view.phase != "over"
    return "".join(
        [
            svg.rect(0, 0, WIDTH - 2 * PAD, height, svg.HIGHLIGHT if active else pieces.EMPTY, rx=8),
            svg.group(pieces.elephants(seat), x=19, y=19, scale=1.2),
            svg.text(36, 19, f"Seat {seat}", 14, svg.seat_colour(seat), bold=True),
            svg.text(10, 42, f"{view.rested[seat]} rested", bold=True),
            svg.text(10, 59, f"{view.tired[seat]} tired"),
            svg.text(10, 76, f"faces {DIRECTIONS[view.facing[seat]]}", 12, svg.MUTED),
            svg.text(10, 93, svg.shortened(roles, 13), 12, pieces.NEW, bold=True) * bool(roles),
            _hand(view.hands[seat], view.settings["hand_size"], style),
        ]
    )


def side_panel(view: TemboView, status: str, match: Match) -> Part:
    components, seats = match.setup.components, len(view.rested)
    style = new_pieces.style_of(components, view.numbers)
    parts = [
        svg.text(0, 8, status + _PHASES.get(view.phase, ""), 15, bold=True),
        svg.text(WIDTH - 2 * PAD, 8, f"turn {view.turns}", 13, svg.MUTED, anchor="end"),
    ]
    top = 10.0 + _LINE
    for heading, content, room in [*_facts(view, components), *expansion_facts.facts(view, match, style)]:
        parts.append(svg.group(svg.text(-_HEADING, 0, heading, 12, svg.MUTED), content, x=_HEADING, y=top))
        top += _LINE + room
    top -= 6
    height = max(106 if components.roles else 90, CARD_HEIGHT * _card_scale(view.settings["hand_size"]) + 10)
    parts += [svg.group(_seat(view, n, height, components, style), y=top + (height + 6) * n) for n in range(seats)]
    return Part(WIDTH, top + (height + 6) * seats + 2 * PAD - 6, svg.group(*parts, x=PAD, y=PAD))
