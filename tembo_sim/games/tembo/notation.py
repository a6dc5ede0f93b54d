"""Tembo's moves and records as text. docs/games/tembo.md defines the format."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.notation import Notation
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.games.tembo.move_parts import area_place, move_parts
from tembo_sim.games.tembo.narration import move_in_words
from tembo_sim.games.tembo.rules.dealing import begin
from tembo_sim.games.tembo.rules.grid import FACINGS
from tembo_sim.games.tembo.rules.state import LION_CARD, MATRIARCH_CARD, STARTING, STATE, TABLES, TIERS

_SPECIAL_LETTERS = {MATRIARCH_CARD: "M", LION_CARD: "L"}
_BEGIN = Entry(begin, None, TABLES, STATE)


def _card_names(match: Match, cards: Any) -> list[int | str]:
    return [_SPECIAL_LETTERS.get(card) or match.setup.components.cards[card].id for card in cards.tolist()]


def _event_names(position: Position) -> list[str]:
    names, state = list(position.match.setup.components.events), position.state[0]
    return [names[tile] for tile in state["event_stack"][: len(names) if state["uses_events"] else 0]]


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise InputError(f"the record's deal does not fit these settings and components: {problem}")


def _read_boards(position: Position, boards: Any) -> None:
    state, names = position.state[0], list(position.match.setup.components.boards)
    slots = position.match.tables[0]["slots"]
    _require(len({name for name, _ in boards}) == len(boards) == slots, f"the journey takes {slots} different boards")
    for slot, (name, turns) in enumerate(boards):
        _require(name in names and turns in range(4), f"there is no board '{name}' with {turns} quarter turns")
        state["board"][slot], state["dealt_turns"][slot] = names.index(name), turns


def _read_cards(position: Position, hands: Any, deck: Any) -> None:
    tables, state = position.match.tables[0], position.state[0]
    index = {card.id: place for place, card in enumerate(position.match.setup.components.cards)}
    index |= {letter: card for card, letter in _SPECIAL_LETTERS.items()}
    _require(all(name in index for name in [*deck, *(name for hand in hands for name in hand)]), "a card is unknown")
    held, stack = [[index[name] for name in hand] for hand in hands], [index[name] for name in deck]
    dealt, ends = int(tables["cards_dealt"][0]), tables["tier_end"].tolist()
    _require([len(hand) for hand in held] == [dealt] * position.match.seats, f"each seat is dealt {dealt} cards")
    _require(len(stack) == ends[-1], f"the deck has {ends[-1]} cards")
    piles = {tier: stack[start:end] for tier, (start, end) in enumerate(zip([0, *ends], ends, strict=False))}
    for deck_number, pile in (piles | {STARTING: [card for hand in held for card in hand]}).items():
        box = Counter(tables["deck_cards"][deck_number, : tables["deck_card_count"][deck_number]].tolist())
        box[MATRIARCH_CARD], box[LION_CARD] = (tables[name][deck_number] for name in ("matriarch_cards", "lion_cards"))
        _require(Counter(pile) <= box, "a card is repeated, or is outside its own deck")
    state["deck"][: len(stack)] = stack
    state["hand"][: len(held), :dealt] = held
    state["hand_back"][: len(held), :dealt] = STARTING
    state["hand_count"][: len(held)] = dealt


class TemboNotation(Notation):
    def move_text(self, position: Position, move: Move) -> str:
        return str(move_parts(position, move))

    def move_words(self, position: Position, move: Move) -> str:
        return move_in_words(position, move)

    def normal_text(self, text: str) -> str:
        words = text.split()
        return " ".join(words[:2] + sorted(words[2:]) if words[:1] == ["place"] else words)

    def state_summary(self, position: Position) -> dict[str, Any]:
        tables, state, seats = position.match.tables[0], position.state[0], position.match.seats
        lions = zip(state["lion_area"][: tables["lions"]], state["lion_stands"], strict=False)
        return {
            "energy": int(state["energy"]),
            "tokens": int(state["tokens"]),
            "deck": int(tables["tier_end"][TIERS - 1] - state["cards_drawn"]),
            "visited": int(state["visited"]).bit_count(),
            "rested": state["rested"][:seats].tolist(),
            "tired": state["tired"][:seats].tolist(),
            "lions": [[*area_place(tables, area), bool(stands)] for area, stands in lions],
        }

    def deal_summary(self, first: Position) -> dict[str, Any]:
        match, tables, state = first.match, first.match.tables[0], first.state[0]
        boards = list(match.setup.components.boards)
        return {
            "boards": [[boards[state["board"][s]], int(state["dealt_turns"][s])] for s in range(tables["slots"])],
            "facing": [FACINGS[facing] for facing in tables["facing"][: match.seats]],
            "first": int(state["first_seat"]),
            "hands": [
                sorted(_card_names(match, hand[: tables["cards_dealt"][0]])) for hand in state["hand"][: match.seats]
            ],
            "deck": self.cards_to_come(first),
            "events": _event_names(first),
        }

    def cards_to_come(self, position: Position) -> list[int | str]:
        state, end = position.state[0], position.match.tables[0]["tier_end"][TIERS - 1]
        return _card_names(position.match, state["deck"][state["cards_drawn"] : end])

    def pinned_deal_summary(self, position: Position) -> dict[str, Any]:
        assert position.match.pin is not None
        deal = position.match.pin.record["deal"]
        deck = [*deal["deck"][: position.state[0]["cards_drawn"]], *self.cards_to_come(position)]
        return {**deal, "deck": deck, "events": _event_names(position)}

    def first_position(self, match: Match, deal: Mapping[str, Any]) -> Position:
        position = match.blank()
        state, settings = position.state[0], match.setup.settings
        _read_boards(position, deal["boards"])
        _read_cards(position, deal["hands"], deal["deck"])
        _require(list(deal["facing"]) == settings.resolved()["facing"], "its seats face other ways; set `facing`")
        _require(deal["first"] in range(match.seats), "the first player has no seat")
        state["first_seat"] = deal["first"]
        if settings.events:
            events = list(match.setup.components.events)
            _require(sorted(deal["events"]) == sorted(events), "it must list each Event tile once")
            state["event_stack"][: len(events)] = [events.index(name) for name in deal["events"]]
        _BEGIN(match.tables[0], state)
        return position

    def result_summary(self, last: Position) -> dict[str, Any]:
        row = last.row()
        return {name: row[name] for name in ("outcome", "turns", "landmarks")}

    def record_settings(self, match: Match) -> dict[str, Any]:
        settings = match.setup.settings
        return settings.model_dump(include={"journey", "players", "support", "events"}) | super().record_settings(match)
