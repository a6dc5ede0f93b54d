"""What users' policies are shown of the African farms. A card is its name, and a farm its height."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembisa.cards import CARD_NAMES
from tembo_sim.games.tembisa.farms import codes
from tembo_sim.games.tembisa.farms.codes import MOVE_KINDS
from tembo_sim.games.tembisa.farms.features import MOVE_FEATURES, POSITION_FEATURES
from tembo_sim.games.tembisa.farms.notation import parts_of, scores_of
from tembo_sim.games.tembisa.farms.state import DECISIONS, DEFENDING
from tembo_sim.games.tembisa.records import card_names, counted_names


@dataclass(frozen=True)
class Farmer:
    hand_size: int
    known_cards: tuple[str, ...]  # the cards that the viewer knows to be in the hand
    open_farms: tuple[int, ...]  # tallest first
    locked_farms: tuple[int, ...]
    score: int


@dataclass(frozen=True)
class Attack:
    attacker: int
    owner: int
    height: int
    added: str | None


@dataclass(frozen=True)
class FarmsView:
    seat: int
    decision: str
    turns: int
    hand: tuple[str, ...]
    players: tuple[Farmer, ...]
    draw_pile: int  # its size
    discard_pile: tuple[str, ...]  # top card last
    used: tuple[str, ...]
    attack: Attack | None  # the one that awaits a defence


def _heights(farms: Any) -> tuple[int, ...]:
    return tuple(height for height in reversed(range(len(farms))) for _ in range(farms[height]))


def _farmer(state: Any, seat: int, score: int) -> Farmer:
    known, farms = counted_names(state["hand"][seat]), (_heights(state[kind][seat]) for kind in ("open", "locked"))
    return Farmer(int(state["hand_count"][seat]), tuple(known), next(farms), next(farms), score)


def _attack(state: Any) -> Attack:
    _, owner, height, card = parts_of(int(state["attack"]))
    return Attack(int(state["mover"]), owner, height, CARD_NAMES[card] if card else None)


class FarmsViews(Views):
    move_features = MOVE_FEATURES
    position_features = POSITION_FEATURES

    def view(self, seen: Position, seat: int) -> FarmsView:
        state = seen.state[0]
        players = tuple(_farmer(state, other, score) for other, score in enumerate(scores_of(seen)))
        return FarmsView(
            seat=seat,
            decision=DECISIONS[state["decision"]],
            turns=int(state["turns"]),
            hand=players[seat].known_cards,
            players=players,
            draw_pile=int(state["draw_count"]),
            discard_pile=tuple(card_names(state["discard_pile"][: state["discard_count"]])),
            used=tuple(counted_names(state["used"])),
            attack=_attack(state) if state["decision"] == DEFENDING else None,
        )

    def move_details(self, seen: Position, move: Move) -> Mapping[str, Any]:
        state, (kind, owner, _, card) = seen.state[0], parts_of(move)
        if kind == codes.TAKE:
            card = state["discard_pile"][state["discard_count"] - 1]
        name = CARD_NAMES[card] if card else None
        return {"kind": MOVE_KINDS[kind], "card": name, "owner": owner if kind == codes.ATTACK else None}
