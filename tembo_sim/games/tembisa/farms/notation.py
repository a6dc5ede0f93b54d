"""The African farms as text.

`draw`, `take`, `stop`, `build -3`, `lock 4`, `attack P1 5`, `attack P1 5 D1`, `defend nothing`, `defend D2`,
`discard -2`. A farm is named by its height.
"""

from collections.abc import Mapping
from typing import Any

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.notation import Notation, key_text, read_key
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import python_function
from tembo_sim.games.tembisa.cards import CARD_NAMES, STOP
from tembo_sim.games.tembisa.farms import codes
from tembo_sim.games.tembisa.farms.codes import MOVE_KINDS, move_parts
from tembo_sim.games.tembisa.farms.rules import DEAL_HANDS, SCORE
from tembo_sim.games.tembisa.records import card_names, counted_names, read_deck

parts_of = python_function(move_parts)


def scores_of(position: Position) -> list[int]:
    return [SCORE(position.match.tables[0], position.state[0], seat) for seat in range(position.match.seats)]


def _drawn_words(before: Any, after: Any, seat: int, is_seen: bool) -> str:
    names = counted_names(after["hand"][seat] - before["hand"][seat])
    cards = ", ".join(names) if is_seen or not names else "a card" if len(names) == 1 else f"{len(names)} cards"
    reshuffled = " after a reshuffle" * int(after["reshuffles"] - before["reshuffles"])
    return f"draws {cards}{reshuffled}" if cards else ""


def _defence_words(before: Any, after: Any, reply: int) -> str:
    attacker, height = before["mover"], parts_of(before["attack"])[2]
    if reply == STOP:
        return "cancels the attack with a STOP"
    attack, defence, theft = after["last_duel"]
    words = f"defends with {f'a {CARD_NAMES[reply]}' if reply else 'nothing'} and rolls {defence} against {attack}"
    if not theft:
        return f"{words}: the farm holds"
    stolen = card_names(range(max(height - theft, 0) + 1, height + 1))
    wasted = card_names(after["discard_pile"][before["discard_count"] : after["discard_count"]])
    waste = f", and must discard {', '.join(wasted)}" if wasted else ""
    return f"{words}. Seat {attacker} rolls {theft}, steals {', '.join(stolen)}{waste}"


class FarmsNotation(Notation):
    def move_text(self, position: Position, move: Move) -> str:
        kind, owner, height, card = parts_of(move)
        words = [MOVE_KINDS[kind]]
        words += [f"P{owner}"] if kind == codes.ATTACK else []
        words += [str(height)] if height else []
        words += [CARD_NAMES[card]] if card else ["nothing"] if kind == codes.DEFEND else []
        return " ".join(words)

    def normal_text(self, text: str) -> str:
        return super().normal_text(text).lower()

    def move_words(self, position: Position, move: Move) -> str:
        return self.seen_words(position, move, position.seat)

    def seen_words(self, position: Position, move: Move, seat: int) -> str:
        is_seen = seat == position.seat
        kind, owner, height, card = parts_of(move)
        before, after, seat = position.state[0], next(position.after_each([move])).state[0], position.seat
        if kind == codes.DRAW:
            words = _drawn_words(before, after, seat, is_seen)
        elif kind == codes.TAKE:
            words = f"takes the {CARD_NAMES[before['discard_pile'][after['discard_count']]]} from the discard pile"
        elif kind == codes.END_PLAY:
            words = " and ".join(filter(None, ["stops", _drawn_words(before, after, seat, is_seen)]))
        elif kind == codes.BUILD:
            words = "starts a farm with a -1" if card == 1 else f"builds a {CARD_NAMES[card]} on a farm of {card - 1}"
        elif kind == codes.LOCK:
            words = f"locks a farm of {height}"
        elif kind == codes.ATTACK:
            words = f"attacks seat {owner}'s farm of {height}" + (f", adding a {CARD_NAMES[card]}" if card else "")
        elif kind == codes.DISCARD:
            words = f"discards a {CARD_NAMES[card]}"
        else:
            words = _defence_words(before, after, card)
        return f"Seat {seat} {words}."

    def state_summary(self, position: Position) -> dict[str, Any]:
        state = position.state[0]
        piles = {"draw_pile": int(state["draw_count"]), "discard_pile": int(state["discard_count"])}
        return piles | {"scores": scores_of(position)}

    def deal_summary(self, first: Position) -> dict[str, Any]:
        state = first.state[0]
        return {
            "hands": [counted_names(hand) for hand in state["hand"][: first.match.seats]],
            "draw_pile": card_names(state["draw_pile"][: state["draw_count"]][::-1]),
            "dice": key_text(state["dice"]),
            "reshuffles": key_text(state["shuffles"]),
        }

    def first_position(self, match: Match, deal: Mapping[str, Any]) -> Position:
        position, size = match.blank(), match.setup.settings.hand_size
        if [len(hand) for hand in deal["hands"]] != [size] * match.seats:
            raise InputError(f"the record's deal needs 'hands': {match.seats} lists of {size} cards")
        cards = read_deck(match, [card for cards in (*deal["hands"], deal["draw_pile"]) for card in cards])
        position.state["draw_pile"][0, : len(cards)] = cards[::-1]
        position.state["dice"], position.state["shuffles"] = read_key(deal, "dice"), read_key(deal, "reshuffles")
        DEAL_HANDS(match.tables[0], position.state[0])
        return position
