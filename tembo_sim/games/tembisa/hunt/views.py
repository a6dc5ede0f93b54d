"""What an onlooker is shown of the treasure hunt. No policy is ever asked, but `Batch` can step through a game."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core.features import Feature, MoveFeatures, PositionFeatures
from tembo_sim.engine.core.records import FeatureRow, Tables, View
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembisa.cards import CARD_NAMES, MAX_CARDS, MAX_PLAYERS
from tembo_sim.games.tembisa.hunt.notation import HuntNotation, runs_of
from tembo_sim.games.tembisa.hunt.rules import RULES
from tembo_sim.games.tembisa.hunt.state import WAIT


@dataclass(frozen=True)
class HuntView:
    seat: int
    turns: int
    finish: int
    positions: tuple[int, ...]  # by seat, as is the next
    turns_to_miss: tuple[int, ...]
    face_up: Mapping[int, str]  # the card at each position that has been turned
    explored: frozenset[int]


@kernel
def _describe_move(tables: Tables, view: View, move: Move, row: FeatureRow) -> None:
    row.misses_turn = move == WAIT


@kernel
def _describe_position(tables: Tables, view: View, seat: int, row: FeatureRow) -> None:
    row.turns = view.turns
    for place in range(tables.players):
        row.positions[place] = view.position[(seat + place) % tables.players]
    for position in range(1, tables.deck_size + 1):
        row.cards[position] = view.card[position]


class HuntViews(Views):
    move_features = MoveFeatures(RULES, [Feature("misses_turn", "1 if the seat must wait")], _describe_move)
    position_features = PositionFeatures(
        RULES,
        [
            Feature("turns", "turns played"),
            Feature("positions", "where the pawns are, the seat's own first", (MAX_PLAYERS,)),
            Feature(
                "cards", "by position: 1 to 12 for a number, 13 STOP, 14 D1, 15 D2; 0 if face down", (MAX_CARDS + 1,)
            ),
        ],
        _describe_position,
    )

    def view(self, seen: Position, seat: int) -> HuntView:
        state, settings, runs = seen.state[0], seen.match.setup.settings, runs_of(seen)
        return HuntView(
            seat=seat,
            turns=int(state["turns"]),
            finish=settings.deck_size + 1,
            positions=tuple(state["position"][: settings.players].tolist()),
            turns_to_miss=tuple(state["turns_to_miss"][: settings.players].tolist()),
            face_up={position: CARD_NAMES[state["card"][position]] for position, run in enumerate(runs) if run},
            explored=frozenset(position for position, run in enumerate(runs) if run >= settings.explore_run),
        )

    def move_details(self, seen: Position, move: Move) -> Mapping[str, Any]:
        return {"kind": HuntNotation().move_text(seen, move)}
