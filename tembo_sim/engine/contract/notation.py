"""A game's moves as text, and whole games as records: one line of JSON that replays without this program."""

from collections.abc import Mapping, Sequence
from typing import Any

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.onlooker import Onlooker, twins
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move

RECORD_FORMAT = 1


def key_text(key: int) -> str:
    """A stream's key as text, since JSON readers round large numbers."""
    return f"{int(key) % 2**64:016x}"


def read_key(deal: Mapping[str, Any], name: str) -> int:
    try:
        return int.from_bytes(int(deal[name], 16).to_bytes(8), signed=True)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError(f"the record's deal needs '{name}': a key of up to 16 hexadecimal digits, in quotes") from None


class Notation:
    """Every method has a default, so a new game replays before it has any notation of its own."""

    def move_text(self, position: Position, move: Move) -> str:
        """The move as a record writes it. Legal moves differ in their text. It may be given a view."""
        return str(move)

    def move_words(self, position: Position, move: Move) -> str:
        """The move, and what came of it, as a sentence for people. It is given the full position."""
        return f"Seat {position.seat} plays {self.move_text(position, move)}."

    def seen_words(self, position: Position, move: Move, seat: int) -> str:
        """The same without anything that this seat may not know. The default says little unless nothing is hidden."""
        (after,) = position.after_each([move])
        if all(each.observe(seat).state.tobytes() == each.state.tobytes() for each in (position, after)):
            return self.move_words(position, move)
        if seat != position.seat and not self._is_seen(position, move, seat):
            return f"Seat {position.seat} makes a secret move."
        return f"Seat {position.seat} plays {self.move_text(position.observe(position.seat), move)}."

    def _is_seen(self, position: Position, move: Move, seat: int) -> bool:
        return Onlooker(seat, position, move).surely_sees_it()

    def opening_words(self, first: Position) -> str:
        """Any sentences on what has happened before the first move. It is given the full position."""
        return ""

    def _why_it_ended(self, last: Position) -> str:
        """A clause, if the meaning of the game's outcome is not the reason."""
        return ""

    def _seen_opening(self, first: Position, seat: int) -> str:
        """The opening words, or nothing if they depend on what this seat cannot see."""
        words = self.opening_words(first)
        return words if words and all(self.opening_words(twin) == words for twin in twins(first, seat)) else ""

    def _who_sees(self) -> list[str]:
        """Sentences on which seats see each part, for a game that declares it."""
        return []

    def normal_text(self, text: str) -> str:
        """One spelling for all the ways to write a move."""
        return " ".join(text.split())

    def state_summary(self, position: Position) -> dict[str, Any]:
        """A few facts about the position, which a record keeps beside each move."""
        return {}

    def deal_summary(self, first: Position) -> dict[str, Any]:
        """All the chance in a game, from its first position. The default is the state's bytes, private to a version."""
        return {"state": first.state.tobytes().hex()}

    def first_position(self, match: Match, deal: Mapping[str, Any]) -> Position:
        """The inverse of `deal_summary`. Raises InputError for a deal that this match could not have."""
        position = match.blank()
        state = bytes.fromhex(deal["state"])
        if len(state) != position.state.nbytes:
            raise InputError("the record's deal was written by another version of this game")
        position.state.view("u1")[:] = list(state)
        return position

    def result_summary(self, last: Position) -> dict[str, Any]:
        row = last.row()
        return {"outcome": row["outcome"], "turns": row["turns"]}

    def record_settings(self, match: Match) -> dict[str, Any]:
        settings = match.setup.settings
        always = settings.model_dump(mode="json", include={*match.game.always_recorded, "players"})
        return always | settings.model_dump(mode="json", exclude_defaults=True)

    def find_move(self, position: Position, text: str) -> Move:
        wanted = self.normal_text(text)
        for move in position.legal_moves():
            if self.normal_text(self.move_text(position, move)) == wanted:
                return move
        raise InputError(f"'{text}' is not a legal move in that position")

    def position_after(self, match: Match, record: Mapping[str, Any], moves: int) -> Position:
        """The position after a record's first `moves` moves."""
        try:
            position = self.first_position(match, record["deal"])
            texts = [str(entry["move"]) for entry in record["moves"]]
        except InputError:
            raise
        except (KeyError, IndexError, TypeError, ValueError) as error:
            raise InputError(f"this is not a whole {match.game.name} record ({error!r})") from error
        if moves > len(texts):
            raise InputError(f"the record has only {len(texts)} moves, not {moves}")
        for number, text in enumerate(texts[:moves], 1):
            try:
                position.apply(self.find_move(position, text))
            except InputError as error:
                raise InputError(f"move {number} of the record: {error}") from error
        return position

    def record(self, match: Match, seed: int, deal: int, moves: Sequence[Move]) -> dict[str, Any]:
        """The record of a game so far. One that was pinned to a position has the moves that led there too."""
        position = match.deal(seed, deal)
        record: dict[str, Any] = {"game": match.game.name, "format": RECORD_FORMAT}
        record["settings"] = self.record_settings(match)
        earlier = [] if match.pin is None else list(match.pin.record["moves"][: match.pin.moves])
        record["deal"] = self.pinned_deal_summary(position) if earlier else self.deal_summary(position)
        record["moves"] = earlier
        for move in moves:
            record["moves"].append(
                {
                    "seat": position.seat,
                    "move": self.move_text(position, move),
                    "legal": len(position.legal_moves()),
                    "state": self.state_summary(position),
                }
            )
            position.apply(move)
        return record | ({"result": self.result_summary(position)} if position.over else {})

    def pinned_deal_summary(self, position: Position) -> dict[str, Any]:
        """The deal that leads through the pin's moves to this position, whose hidden part may have been redrawn.

        The default cannot work backwards, so it says what was redrawn by adding the position itself.
        """
        pin = position.match.pin
        assert pin is not None
        redrawn = {"reshuffled": {"after_move": pin.moves, **self.deal_summary(position)}} if pin.reshuffle else {}
        return {**pin.record["deal"], **redrawn}
