"""A position of Tembo in plain values, for users' policies and for drawing. Places are as in a game record."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembo.move_features import MOVE_FEATURES
from tembo_sim.games.tembo.move_parts import area_place, move_parts
from tembo_sim.games.tembo.position_features import POSITION_FEATURES
from tembo_sim.games.tembo.rules import grid
from tembo_sim.games.tembo.rules.state import BONUS_NAMES, DECK_NAMES, HIDDEN, KNOWN_SAVANNA, MATRIARCH_CARD, TIERS
from tembo_sim.games.tembo.setup.journey import geometry

Place = tuple[int, int]  # x, y of a cell, or column, row of an area

_PHASES = ("reorient", "act", "step", "double", "over")
_TERRAINS = dict(zip(grid.TERRAIN_LETTERS[1:], ("open", "water", "rough", "purple", *grid.COLOURS), strict=True))


@dataclass(frozen=True)
class HandCard:
    """Only a Savanna card has more than `kind` and `deck`. Its face and footprint lie as they are drawn, facing N."""

    kind: str  # savanna, matriarch or hidden
    deck: str
    id: int | None = None
    face: tuple[str, ...] = ()
    footprint: tuple[str, ...] = ()
    symbol: str = "none"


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
    name: str  # lioness or lion
    area: Place
    standing: bool


@dataclass(frozen=True)
class TemboView:
    """`hands`, `rested`, `tired` and `facing` are by seat. The hands and the map are worked out when first read."""

    seat: int
    active_seat: int
    phase: str  # reorient, act, step, double or over
    turns: int
    energy: int
    tokens: int
    rested: tuple[int, ...]
    tired: tuple[int, ...]
    facing: tuple[str, ...]
    matriarch: Place
    elephants: tuple[Elephants, ...]
    lions: tuple[Lion, ...]
    standees: tuple[str, ...]  # the colours that stand
    events: tuple[str, ...]  # the active tiles, the older first
    landmarks_left: int
    cards_left: int
    matriarch_cards_left: int  # those that this seat has not seen
    lion_cards_left: int
    _seen: Position = field(repr=False, compare=False)

    @property
    def settings(self) -> Mapping[str, Any]:
        return self._seen.match.setup.settings.resolved()

    @property
    def destination_open(self) -> bool:
        return self.landmarks_left == 0

    @property
    def herd(self) -> frozenset[Place]:
        """Every covered cell, the Matriarch's too."""
        return frozenset([self.matriarch, *(group.cell for group in self.elephants)])

    @property
    def hand(self) -> tuple[HandCard, ...]:
        return self.hands[self.seat]

    @cached_property
    def hands(self) -> tuple[tuple[HandCard, ...], ...]:
        counts = self._seen.state[0]["hand_count"][: len(self.rested)]
        return tuple(tuple(_card(self._seen, seat, at) for at in range(count)) for seat, count in enumerate(counts))

    @cached_property
    def areas(self) -> Mapping[Place, Area]:
        """The savanna's areas and the Destination's two, by column and row."""
        setup = self._seen.match.setup
        places = geometry(setup.components.journeys[setup.settings.journey]).places
        return {place: _area(self._seen, area) for area, place in places.items() if area < grid.DESTINATION_AREA + 2}

    @cached_property
    def map(self) -> Mapping[Place, str]:
        """Each space's terrain, by cell: open, water, rough, purple, or the colour of its tree."""
        return {
            (3 * column + x, 3 * row + y): _TERRAINS[letter]
            for (column, row), area in self.areas.items()
            for y, letters in enumerate(area.face or ())
            for x, letter in enumerate(letters)
            if letter in _TERRAINS
        }

    def _repr_svg_(self) -> str:
        return self._seen._repr_svg_()


def _card(seen: Position, seat: int, index: int) -> HandCard:
    state, components = seen.state[0], seen.match.setup.components
    held, deck = state["hand"][seat, index], DECK_NAMES[state["hand_back"][seat, index] % KNOWN_SAVANNA]
    if held in (HIDDEN, MATRIARCH_CARD):
        return HandCard("hidden" if held == HIDDEN else "matriarch", deck)
    card = components.cards[held]
    face, footprint = (tuple(picture.split("/")) for picture in (card.face, components.footprints[card.footprint]))
    return HandCard("savanna", deck, card.id, face, footprint, card.symbol)


def _area(seen: Position, area: int) -> Area:
    state, components = seen.state[0], seen.match.setup.components
    face = int(state["face"][area])
    terrain = seen.match.tables[0]["faces"][face]["terrain"][:9].tolist()
    letters = "".join(grid.TERRAIN_LETTERS[kind] for kind in terrain)
    rows = (letters[:3], letters[3:6], letters[6:]) if face else None
    if area >= grid.DESTINATION_AREA:
        return Area("destination", rows)
    slot = area // 4
    board = list(components.boards)[state["board"][slot]]
    if grid.BOARD_FACES <= face < grid.CARD_FACES:
        return Area("landmark", rows, slot + 1, board, visited=bool(state["visited"] >> slot & 1))
    card = components.cards[(face - grid.CARD_FACES) // 4].id if face else None
    return Area("bonus", rows, slot + 1, board, BONUS_NAMES[state["bonus"][area]], card)


class TemboViews(Views):
    move_features = MOVE_FEATURES
    position_features = POSITION_FEATURES

    def view(self, seen: Position, seat: int) -> TemboView:
        tables, state, seats = seen.match.tables[0], seen.state[0], seen.match.seats
        lions = zip(("lioness", "lion"), state["lion_area"][: tables["lions"]], state["lion_stands"], strict=False)
        tiles, revealed = list(seen.match.setup.components.events), int(state["events_revealed"])
        herd = state["herd"][: state["herd_count"]].tolist()
        return TemboView(
            seat=seat,
            active_seat=int(state["seat"]),
            phase=_PHASES[state["phase"]],
            turns=int(state["turns"]),
            energy=int(state["energy"]),
            tokens=int(state["tokens"]),
            rested=tuple(state["rested"][:seats].tolist()),
            tired=tuple(state["tired"][:seats].tolist()),
            facing=tuple(grid.FACINGS[facing] for facing in tables["facing"][:seats].tolist()),
            matriarch=grid.coordinates(state["matriarch"]),
            elephants=tuple(Elephants(grid.coordinates(cell), owner, count) for cell, owner, count in herd),
            lions=tuple(Lion(name, area_place(tables, area), bool(stands)) for name, area, stands in lions),
            standees=tuple(colour for bit, colour in enumerate(grid.COLOURS) if state["standees"] >> bit & 1),
            events=tuple(tiles[tile] for tile in state["event_stack"][max(revealed - 2, 0) : revealed].tolist()),
            landmarks_left=int(tables["slots"]) - int(state["visited"]).bit_count(),
            cards_left=int(tables["tier_end"][TIERS - 1] - state["cards_drawn"]),
            matriarch_cards_left=sum(state["matriarchs_left"].tolist()),
            lion_cards_left=sum(state["lions_left"].tolist()),
            _seen=seen,
        )

    def move_details(self, seen: Position, move: Move) -> Mapping[str, Any]:
        return vars(move_parts(seen, move))
