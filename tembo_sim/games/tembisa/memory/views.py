"""What users' policies are shown of memory: every card that has been turned. Forgetting is up to the policy."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core.features import Feature, MoveFeatures, PositionFeatures
from tembo_sim.engine.core.records import FeatureRow, Tables, View
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembisa.cards import CARD_NAMES, KINDS, MAX_CARDS, MAX_PLAYERS, NO_CARD
from tembo_sim.games.tembisa.memory.policies import twice_worth
from tembo_sim.games.tembisa.memory.rules import RULES, is_set
from tembo_sim.games.tembisa.memory.state import NOWHERE


@dataclass(frozen=True)
class MemoryView:
    seat: int
    turns: int
    turned: int | None  # the position of this attempt's first card, once it is turned
    remaining: tuple[int, ...]  # the positions that still hold a card
    seen: Mapping[int, str]  # the card at each of those that has ever been turned
    showings: Mapping[int, int]  # the failed attempts that showed each of those
    cards_won: tuple[tuple[str, ...], ...]  # by seat, as is the next
    scores: tuple[int, ...]


@kernel
def _describe_move(tables: Tables, view: View, move: Move, row: FeatureRow) -> None:
    card = view.card[move]
    row.seen, row.showings = card != NO_CARD, view.misses[move]
    if card == NO_CARD:
        return
    for index in range(view.cards_left):
        position = view.remaining[index]
        partner = view.card[position]
        may_pair = position != move and (view.turned == NOWHERE or view.turned == position)
        if may_pair and partner != NO_CARD and is_set(card, partner):
            row.makes_set = 1
            row.set_worth = max(row.set_worth, twice_worth(tables, card, partner) / 2)


@kernel
def _describe_position(tables: Tables, view: View, seat: int, row: FeatureRow) -> None:
    row.turns, row.turned, row.cards_left = view.turns, view.turned, view.cards_left
    for place in range(tables.players):
        other = (seat + place) % tables.players
        row.scores[place], row.bonus_dice[place] = view.score[other], view.bonus_dice[other]
    for card in range(KINDS):
        row.copies_left[card] = view.copies_left[card]
    for index in range(view.cards_left):
        row.remaining[view.remaining[index]] = 1
        row.cards[view.remaining[index]] = view.card[view.remaining[index]]


class MemoryViews(Views):
    move_features = MoveFeatures(
        RULES,
        [
            Feature("seen", "1 if the card has been turned before"),
            Feature("showings", "the failed attempts that showed it"),
            Feature("makes_set", "1 if it is seen to make a set with the turned card or, before that, with any other"),
            Feature("set_worth", "the points of the best such set, plus the mean of its bonus dice"),
        ],
        _describe_move,
    )
    position_features = PositionFeatures(
        RULES,
        [
            Feature("turns", "attempts made"),
            Feature("turned", "the position of this attempt's first card; 0 before it is turned"),
            Feature("cards_left", "cards on the table"),
            Feature("scores", "points so far, the seat's own first", (MAX_PLAYERS,)),
            Feature("bonus_dice", "dice to roll at the end, the seat's own first", (MAX_PLAYERS,)),
            Feature("copies_left", "by card (1 to 12 for a number, 13 STOP, 14 D1, 15 D2): copies left", (KINDS,)),
            Feature("remaining", "by position: 1 if it holds a card", (MAX_CARDS + 1,)),
            Feature("cards", "by position: that card, if it has been seen; otherwise 0", (MAX_CARDS + 1,)),
        ],
        _describe_position,
    )

    def view(self, seen: Position, seat: int) -> MemoryView:
        state, seats = seen.state[0], seen.match.seats
        cards, misses, turned = state["card"], state["misses"].tolist(), int(state["turned"])
        remaining = state["remaining"][: state["cards_left"]].tolist()
        shown = [position for position in remaining if misses[position] or position == turned]
        won = (sorted(cards[state["taken_by"] == other + 1]) for other in range(seats))
        return MemoryView(
            seat=seat,
            turns=int(state["turns"]),
            turned=turned or None,
            remaining=tuple(remaining),
            seen={position: CARD_NAMES[cards[position]] for position in shown},
            showings={position: misses[position] for position in shown},
            cards_won=tuple(tuple(CARD_NAMES[card] for card in pile) for pile in won),
            scores=tuple(state["score"][:seats].tolist()),
        )

    def move_details(self, seen: Position, move: Move) -> Mapping[str, Any]:
        card = seen.state[0]["card"][move]
        return {"kind": "flip", "position": move, "card": CARD_NAMES[card] if card else None}
