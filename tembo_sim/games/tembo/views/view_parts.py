"""The things in a view of Tembo: cards, areas and pieces."""

from dataclasses import dataclass

from tembo_sim.engine.contract.match import Position
from tembo_sim.games.tembo.rules import grid
from tembo_sim.games.tembo.rules.state import DECK_NAMES, HIDDEN, LION_CARD, MATRIARCH_CARD, NEW_CARD
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.lexicon import bonus_names

Place = tuple[int, int]  # x, y of a cell, or column, row of an area

_KINDS = {HIDDEN: "hidden", MATRIARCH_CARD: "matriarch", LION_CARD: "lion"}


@dataclass(frozen=True)
class HandCard:
    """Only a Savanna card has an id, a face and a footprint, which lie as they are drawn, facing N."""

    kind: str  # savanna, matriarch or hidden; on the deck, also lion or special
    deck: str
    id: int | None = None
    face: tuple[str, ...] = ()
    footprint: tuple[str, ...] = ()
    symbol: str = "none"
    symbols: tuple[str, ...] = ()
    name: str | None = None  # of a special card


@dataclass(frozen=True)
class Area:
    """`face` has three rows of terrain letters, as they lie; None while the area has no spaces."""

    kind: str  # landmark, bonus or destination
    face: tuple[str, ...] | None
    slot: int | None = None  # counted from 1
    board: str | None = None
    bonus: str | None = None
    card: int | None = None  # the id of the card built here
    visited: bool = False


@dataclass(frozen=True)
class Elephants:
    cell: Place
    seat: int
    count: int


@dataclass(frozen=True)
class Lion:
    name: str  # lioness, lion or another predator's
    area: Place
    standing: bool


@dataclass(frozen=True)
class Piece:
    name: str
    cell: Place
    with_herd: bool


def card_seen(components: Components, index: int, deck: int) -> HandCard:
    if index >= NEW_CARD:
        return HandCard("special", DECK_NAMES[deck], name=list(components.special_cards)[index - NEW_CARD])
    if index in _KINDS:
        return HandCard(_KINDS[index], DECK_NAMES[deck])
    card = components.cards[index]
    face, footprint = (tuple(picture.split("/")) for picture in (card.face, components.footprints[card.footprint]))
    return HandCard("savanna", DECK_NAMES[deck], card.id, face, footprint, card.symbol, tuple(card.symbols))


def area_seen(seen: Position, area: int) -> Area:
    state, components = seen.state[0], seen.match.setup.components
    face = int(state["face"][area])
    terrain = seen.match.tables[0]["faces"][face]["terrain"][:9].tolist()
    marks = grid.TERRAIN_LETTERS + "".join(new.mark for new in components.terrains.values())
    letters = "".join(marks[kind] for kind in terrain)
    rows = (letters[:3], letters[3:6], letters[6:]) if face else None
    if area >= grid.DESTINATION_AREA:
        return Area("destination", rows)
    slot = area // 4
    board = list(components.boards)[state["board"][slot]]
    if grid.BOARD_FACES <= face < grid.CARD_FACES:
        return Area("landmark", rows, slot + 1, board, visited=bool(state["visited"] >> slot & 1))
    card = components.cards[(face - grid.CARD_FACES) // 4].id if face else None
    return Area("bonus", rows, slot + 1, board, bonus_names(components)[state["bonus"][area]], card)
