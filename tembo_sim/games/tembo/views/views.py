"""A position of Tembo in plain values, for users' policies and for drawing. Places are as in a game record."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembo.rules import grid
from tembo_sim.games.tembo.rules.state import KNOWN_SAVANNA, NO_CARD, OFFERING, TIERS
from tembo_sim.games.tembo.setup.journey import geometry
from tembo_sim.games.tembo.setup.language.lexicon import lexicon_of, predator_names
from tembo_sim.games.tembo.setup.move_parts import ability_rule, area_place, move_parts
from tembo_sim.games.tembo.views.move_features import MOVE_FEATURES
from tembo_sim.games.tembo.views.position_features import POSITION_FEATURES
from tembo_sim.games.tembo.views.view_parts import Area, Elephants, HandCard, Lion, Piece, Place, area_seen, card_seen

_PHASES = ("reorient", "act", "step", "double", "over", "offer")
_TERRAINS = dict(zip(grid.TERRAIN_LETTERS[1:], ("open", "water", "rough", "purple", *grid.COLOURS), strict=True))


@dataclass(frozen=True)
class TemboView:
    """`hands`, `rested`, `tired` and `facing` are by seat. The hands and the map are worked out when first read."""

    seat: int
    active_seat: int
    phase: str  # reorient, act, step, double, offer or over
    turns: int
    energy: int
    tokens: int
    rested: tuple[int, ...]
    tired: tuple[int, ...]
    facing: tuple[str, ...]
    matriarch: Place
    elephants: tuple[Elephants, ...]
    lions: tuple[Lion, ...]  # the predators that are on the map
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
        return bool(self._seen.state[0]["face"][grid.DESTINATION_AREA] != grid.BLANK_FACE)

    @property
    def herd(self) -> frozenset[Place]:
        """Every covered cell, the Matriarch's too."""
        return frozenset([self.matriarch, *(group.cell for group in self.elephants)])

    @property
    def hand(self) -> tuple[HandCard, ...]:
        return self.hands[self.seat]

    @cached_property
    def hands(self) -> tuple[tuple[HandCard, ...], ...]:
        state, components = self._seen.state[0], self._seen.match.setup.components
        return tuple(
            tuple(card_seen(components, cards[at], backs[at] % KNOWN_SAVANNA) for at in range(count))
            for cards, backs, count in zip(
                state["hand"].tolist(),
                state["hand_back"].tolist(),
                state["hand_count"][: len(self.rested)],
                strict=False,
            )
        )

    @cached_property
    def areas(self) -> Mapping[Place, Area]:
        """The savanna's areas and the Destination's two, by column and row."""
        setup = self._seen.match.setup
        places = geometry(setup.components.journeys[setup.settings.journey]).places
        return {
            place: area_seen(self._seen, area) for area, place in places.items() if area < grid.DESTINATION_AREA + 2
        }

    @cached_property
    def map(self) -> Mapping[Place, str]:
        """Each space's terrain, by cell: open, water, rough, purple, the colour of its tree, or a new terrain."""
        names = _TERRAINS | {terrain.mark: name for name, terrain in self._seen.match.setup.components.terrains.items()}
        return {
            (3 * column + x, 3 * row + y): names[letter]
            for (column, row), area in self.areas.items()
            for y, letters in enumerate(area.face or ())
            for x, letter in enumerate(letters)
            if letter in names
        }

    @cached_property
    def numbers(self) -> Mapping[str, int]:
        """R4: those in force for the active seat."""
        terms, numbers = self._seen.state[0]["terms"].tolist(), lexicon_of(self._seen.match.setup.components).numbers
        return {name: terms[number.terms[0]] for name, number in numbers.items()}

    @cached_property
    def pieces(self) -> tuple[Piece, ...]:
        state = self._seen.state[0]
        return tuple(
            Piece(name, grid.coordinates(state["piece_cell"][piece]), bool(state["pieces_led"] >> piece & 1))
            for piece, name in enumerate(self._seen.match.setup.components.pieces)
            if state["pieces_in_play"] >> piece & 1
        )

    @cached_property
    def counters(self) -> Mapping[str, int | tuple[int, ...]]:
        values, counters = self._seen.state[0]["counters"].tolist(), self._seen.match.setup.components.counters
        return {
            name: tuple(values[index][: len(self.rested)]) if counter.per_player else values[index][0]
            for index, (name, counter) in enumerate(counters.items())
        }

    @property
    def die(self) -> int | None:
        return int(self._seen.state[0]["die"]) or None

    @cached_property
    def special_cards_left(self) -> Mapping[str, int]:
        counts = self._seen.state[0]["new_cards_left"].sum(axis=0).tolist()
        return dict(zip(self._seen.match.setup.components.special_cards, counts, strict=False))

    @cached_property
    def next_cards(self) -> tuple[HandCard, ...]:
        """The top of the deck, as far as a rule has shown it."""
        state, match = self._seen.state[0], self._seen.match
        return tuple(
            card_seen(match.setup.components, state["deck"][at], int((match.tables[0]["tier_end"] <= at).sum()))
            for at in range(state["cards_drawn"], state["cards_seen"])
        )

    @property
    def offer(self) -> str | None:
        """R5: the name of the rule that is being answered."""
        state = self._seen.state[0]
        return ability_rule(self._seen.match, state["offered"]).name if state["phase"] == OFFERING else None

    @property
    def drawn_card(self) -> HandCard | None:
        """R7: the active seat's card that waits to be resolved. Only that seat has seen it."""
        state = self._seen.state[0]
        if state["unresolved"] == NO_CARD or self.seat != self.active_seat:
            return None
        return card_seen(
            self._seen.match.setup.components, state["unresolved"], state["unresolved_back"] % KNOWN_SAVANNA
        )

    def _repr_svg_(self) -> str:
        return self._seen._repr_svg_()


class TemboViews(Views):
    move_features = MOVE_FEATURES
    position_features = POSITION_FEATURES

    def view(self, seen: Position, seat: int) -> TemboView:
        tables, state, seats = seen.match.tables[0], seen.state[0], seen.match.seats
        lions = zip(predator_names(seen.match.setup.components), state["lion_area"], state["lion_stands"], strict=False)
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
            lions=tuple(
                Lion(name, area_place(tables, area), bool(stands))
                for lion, (name, area, stands) in enumerate(lions)
                if state["lions_in_play"] >> lion & 1
            ),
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
