"""The treasure hunt as text: each turn is `roll` or, after a STOP, `wait`."""

from collections.abc import Mapping
from typing import Any

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembisa.cards import CARD_NAMES, STOP
from tembo_sim.games.tembisa.hunt.rules import RUN_THROUGH
from tembo_sim.games.tembisa.hunt.state import FINISHED, PLAYING, WAIT
from tembo_sim.games.tembisa.records import RowNotation


def runs_of(position: Position) -> list[int]:
    """For each position from the start, the length of the face-up run that it is in."""
    state = position.state[0]
    return [RUN_THROUGH(state, place) for place in range(position.match.setup.settings.deck_size + 1)]


def _effect_words(after: Any, seat: int, landing: int, explore_run: int) -> str:
    card, ended_on = after["card"][landing], after["position"][seat]
    if card > STOP:
        goal = "the finish" if after["outcome"] == FINISHED else ended_on
        return f"rolls {after['last_bonus']} more and goes on to {goal}"
    if RUN_THROUGH(after, landing) >= explore_run:
        return "stays, since the card is explored"
    if card < STOP:
        return f"goes back to {ended_on or 'the start'}"
    missed = after["turns_to_miss"][seat]
    return f"misses {missed} turn{'s' * (missed > 1)}" if missed else "stays"


class HuntNotation(RowNotation):
    def move_text(self, position: Position, move: Move) -> str:
        return "wait" if move == WAIT else "roll"

    def move_words(self, position: Position, move: Move) -> str:
        before, seat, settings = position.state[0], position.seat, position.match.setup.settings
        if move == WAIT:
            return f"Seat {seat} misses a turn."
        after = next(position.after_each([move])).state[0]
        landing = int(before["position"][seat] + after["last_roll"])
        if landing > settings.deck_size:
            return f"Seat {seat} rolls {after['last_roll']} and reaches the finish."
        meets = "finds" if RUN_THROUGH(before, landing) else "turns"
        return (
            f"Seat {seat} rolls {after['last_roll']} and {meets} a {CARD_NAMES[after['card'][landing]]} on {landing}: "
            f"it {_effect_words(after, seat, landing, settings.explore_run)}."
        )

    def state_summary(self, position: Position) -> dict[str, Any]:
        state = position.state[0]
        positions = state["position"][: position.match.seats].tolist()
        return {"positions": positions, "cards_face_up": sum(run > 0 for run in runs_of(position))}

    def first_position(self, match: Match, deal: Mapping[str, Any]) -> Position:
        position = self.laid_out(match, deal)
        position.state["outcome"] = PLAYING
        return position
