"""What an expansion adds (R8): terrain, symbols, predators and pieces."""

from collections.abc import Mapping
from functools import lru_cache

from tembo_sim.engine import svg
from tembo_sim.games.tembo.drawing import pieces
from tembo_sim.games.tembo.drawing.pieces import CELL, EDGE, Style, stroke
from tembo_sim.games.tembo.rules.language import IMPASSABLE
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.lexicon import LIONS, PUBLISHED_SYMBOLS, predator_names, symbol_names

_GROUNDS = ("#9fdcc8", "#f6c3d4", "#f5b777", "#c9d36a", "#b9c2d9", "#d9a98f")
_CLOSED_GROUNDS = ("#1f5a73", "#6b3548", "#6e4a1f", "#47542a", "#434a63", "#3d3833")
_SYMBOLS = (
    "M0-6.5 1.8-2.2 6.4-1.9 2.9 1.1 4 5.6 0 3.1-4 5.6-2.9 1.1-6.4-1.9-1.8-2.2z",  # star
    "M1.8-6.5-4.5 1H-.6L-1.8 6.5 4.5-1H.6z",  # lightning
    "M0-6.5Q4.8-.5 4.5 2A4.5 4.5 0 0 1-4.5 2Q-4.8-.5 0-6.5z",  # drop
    "M2.5-5.5A6 6 0 1 0 5.5 2.8 5.2 5.2 0 0 1 2.5-5.5z",  # moon
    "M-2-6H2V-2H6V2H2V6H-2V2H-6V-2H-2z",  # cross
    "M0 5.5Q-7.5 0-5.5-3.6T0-3Q3.5-7.2 5.5-3.6T0 5.5z",  # heart
    "M0-6.5 5 0 0 6.5-5 0z",  # diamond
    "M-5-6H5L1 0 5 6H-5L-1 0z",  # hourglass
)
_COATS = ("#8d8577", "#b5651d", "#5d6b8a")
_TEAL = "#0a7079"


def _ink_on(ground: str) -> str:
    digits = ground[1:] if len(ground) > 4 else "".join(2 * digit for digit in ground[1:])
    red, green, blue = bytes.fromhex(digits)
    return svg.INK if 0.299 * red + 0.587 * green + 0.114 * blue > 140 else svg.WHITE


@lru_cache(maxsize=256)
def _space(mark: str, ground: str, cost: int, shelters: bool) -> str:
    """One that is impassable fills its cell and is crossed out. Dots count a higher cost, and a roof is shelter."""
    ink = _ink_on(ground)
    letter = svg.text(CELL / 2, CELL / 2 - 1 + 2 * shelters, mark, 12, ink, anchor="middle", bold=True)
    if cost >= IMPASSABLE:
        cross = stroke("M1.5 1.5l4 4M18.5 1.5l-4 4M1.5 18.5l4-4M18.5 18.5l-4-4", ink, 1.4)
        return svg.rect(0, 0, CELL, CELL, ground) + cross + letter
    dots = min(cost, 5) * (cost > 1)
    parts = [svg.rect(1, 1, CELL - 2, CELL - 2, ground, rx=4, stroke=EDGE, stroke_width=0.5), letter]
    parts += [svg.circle(CELL / 2 + 3.2 * (dot - (dots - 1) / 2), 16.4, 1.1, ink) for dot in range(dots)]
    return "".join(parts) + stroke("M4 7 10 3.4 16 7", ink) * shelters


def style_of(components: Components, numbers: Mapping[str, int] | None = None) -> Style:
    """Terrain is drawn at the cost that `numbers` give it, or else at its usual one."""
    spaces = []
    for index, (name, terrain) in enumerate(components.terrains.items()):
        usual = IMPASSABLE if terrain.cost == "impassable" else terrain.cost
        ground = terrain.colour or (_CLOSED_GROUNDS if usual == IMPASSABLE else _GROUNDS)[index]
        cost = usual if numbers is None else numbers[f"{name}_cost"]
        spaces.append((terrain.mark, _space(terrain.mark, ground, cost, terrain.shelters)))
    symbols = zip(symbol_names(components)[len(PUBLISHED_SYMBOLS) :], _SYMBOLS, strict=False)
    ruled = {card.id for card in components.cards if card.rules}
    ruled |= {rule.card for rule in components.house_rules if rule.card is not None}
    return Style(tuple(spaces), tuple((name, svg.path(shape, pieces.NEW)) for name, shape in symbols), frozenset(ruled))


def _initial(name: str, size: float, ink: str) -> str:
    return svg.text(0, 0, name[0].upper(), size, ink, anchor="middle", bold=True)


def predator(components: Components, name: str, standing: bool) -> str:
    """A new one has pointed ears, and its initial."""
    if name in LIONS:
        return pieces.lion(name, standing)
    coat = _COATS[predator_names(components).index(name) - len(LIONS)]
    head = "M-8.5-10.5-3-6.5H3L8.5-10.5V-1Q8.5 3.5 0 10-8.5 3.5-8.5-1z"
    fill, edge = (coat, pieces.DANGER) if standing else ("#ece6d8", coat)
    return svg.path(head, fill, stroke=edge, stroke_width=1.4, stroke_linejoin="round") + _initial(
        name, 10, svg.WHITE if standing else svg.INK
    )


def named_predator(components: Components, name: str, standing: bool) -> str:
    return svg.tooltip(f"the {name}, {'standing' if standing else 'lying down'}") + predator(components, name, standing)


def piece(name: str, with_herd: bool) -> str:
    fill, ink = (_TEAL, svg.WHITE) if with_herd else (svg.WHITE, _TEAL)
    hexagon = svg.path("M0-8 7-4V4L0 8-7 4V-4z", fill, stroke=ink, stroke_width=1.3, stroke_linejoin="round")
    return svg.tooltip(f"the {name}, {'with the herd' if with_herd else 'waiting'}") + hexagon + _initial(name, 9, ink)


def piece_at_cell(components: Components, name: str, with_herd: bool) -> str:
    """Draw a piece in its own corner of a cell, since a piece takes up no space."""
    across, down = ((1, -1), (-1, 1), (1, 1), (-1, -1))[list(components.pieces).index(name)]
    return svg.group(piece(name, with_herd), x=across * CELL / 2, y=down * CELL / 2, scale=0.7)
