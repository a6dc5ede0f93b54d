"""Memory as text: `flip 17` turns the card at position 17."""

from collections.abc import Mapping
from typing import Any

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembisa.cards import CARD_NAMES
from tembo_sim.games.tembisa.memory.rules import LAY_OUT
from tembo_sim.games.tembisa.memory.state import FINISHED, NOWHERE
from tembo_sim.games.tembisa.records import RowNotation


class MemoryNotation(RowNotation):
    def move_text(self, position: Position, move: Move) -> str:
        return f"flip {move}"

    def move_words(self, position: Position, move: Move) -> str:
        before, seat = position.state[0], position.seat
        words = f"Seat {seat} turns card {move}, a {CARD_NAMES[before['card'][move]]}"
        if before["turned"] == NOWHERE:
            return f"{words}."
        after = next(position.after_each([move])).state[0]
        partner = CARD_NAMES[before["card"][before["turned"]]]
        if after["sets"][seat] == before["sets"][seat]:
            return f"{words}, which makes no set with the {partner}."
        points = after["set_points"][seat] - before["set_points"][seat]
        words += f", and takes it with the {partner} for {points}."
        if after["outcome"] == FINISHED:
            bonuses = ", ".join(map(str, after["bonus_points"][: position.match.seats]))
            words += f" No set is left; by seat, the bonus dice add {bonuses}."
        return words

    def seen_words(self, position: Position, move: Move, seat: int) -> str:
        return self.move_words(position, move)

    def state_summary(self, position: Position) -> dict[str, Any]:
        state = position.state[0]
        return {"cards_left": int(state["cards_left"]), "scores": state["score"][: position.match.seats].tolist()}

    def pinned_deal_summary(self, position: Position) -> dict[str, Any]:
        # Cards stay where they were dealt and no die is rolled before the end, so any position shows its own deal.
        return self.deal_summary(position)

    def first_position(self, match: Match, deal: Mapping[str, Any]) -> Position:
        position = self.laid_out(match, deal)
        LAY_OUT(match.tables[0], position.state[0])
        return position
