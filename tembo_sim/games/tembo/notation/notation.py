"""Tembo's moves and records as text. docs/games/tembo.md defines the format."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.notation import Notation, key_text, read_key
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import Entry
from tembo_sim.games.tembo.notation.narration import draw_in_words, move_in_words, opening_in_words
from tembo_sim.games.tembo.rules.dealing import begin
from tembo_sim.games.tembo.rules.grid import FACINGS, coordinates
from tembo_sim.games.tembo.rules.language import ROLL, WIN
from tembo_sim.games.tembo.rules.state import LION_CARD, MATRIARCH_CARD, NEW_CARD, STARTING, STATE, TABLES, TIERS
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.move_parts import area_place, move_parts, verbs_in_play

_BEGIN = Entry(begin, None, TABLES, STATE)


def _names_by_card(match: Match) -> dict[int, int | str]:
    components = match.setup.components
    names: dict[int, int | str] = {place: card.id for place, card in enumerate(components.cards)}
    names |= {card: f"special {name}" for card, name in enumerate(components.special_cards, NEW_CARD)}
    return names | {MATRIARCH_CARD: "M", LION_CARD: "L"}


def _card_names(match: Match, cards: Any) -> list[int | str]:
    names = _names_by_card(match)
    return [names[card] for card in cards.tolist()]


def _dealt_hands(first: Position) -> list[list[int]]:
    """Rules may have changed the first player's hand already (R7), but no other: it was the rest of the cards dealt."""
    state, cards = first.state[0], first.match.setup.components.cards
    seen = int.from_bytes(state["drawn"].tobytes(), "little")
    dealt = {place for place, card in enumerate(cards) if card.deck == "starting" and seen >> place & 1}
    hands = [
        dealt & set(state["hand"][seat, : state["hand_count"][seat]].tolist()) for seat in range(first.match.seats)
    ]
    hands[state["first_seat"]] |= dealt.difference(*hands)
    return [sorted(cards[place].id for place in hand) for hand in hands]


def _whole_deck(position: Position) -> list[int | str]:
    """A position that was reshuffled has forgotten the cards that were drawn, but its pin has them."""
    match, state = position.match, position.state[0]
    drawn, end = state["cards_drawn"], match.tables[0]["tier_end"][TIERS - 1]
    gone = _card_names(match, state["deck"][:drawn]) if match.pin is None else match.pin.record["deal"]["deck"][:drawn]
    return [*gone, *_card_names(match, state["deck"][drawn:end])]


def _dice(position: Position) -> dict[str, Any]:
    """One key gives every roll, so a game that was reshuffled after a roll needs two."""
    pin, state = position.match.pin, position.state[0]
    if ROLL not in verbs_in_play(position.match):
        return {}
    dice = {"dice": key_text(state["dice"])}
    if pin is not None and pin.reshuffle and state["rolls"]:
        return {"dice": pin.record["deal"]["dice"], "reshuffled": {"after_move": pin.moves, **dice}}
    return dice


def _expansion_summary(position: Position) -> dict[str, Any]:
    """R8: only the parts that these components have."""
    match, state = position.match, position.state[0]
    pieces = {
        name: [*coordinates(state["piece_cell"][piece]), bool(state["pieces_led"] >> piece & 1)]
        if state["pieces_in_play"] >> piece & 1
        else None
        for piece, name in enumerate(match.setup.components.pieces)
    }
    counters = {
        name: values[: match.seats] if counter.per_player else values[0]
        for (name, counter), values in zip(
            match.setup.components.counters.items(), state["counters"].tolist(), strict=False
        )
    }
    summary = {"pieces": pieces, "counters": counters, "die": int(state["die"])}
    return {name: value for name, value in summary.items() if value}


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
    index = {name: card for card, name in _names_by_card(position.match).items()}
    _require(all(name in index for name in [*deck, *(name for hand in hands for name in hand)]), "a card is unknown")
    held, stack = [[index[name] for name in hand] for hand in hands], [index[name] for name in deck]
    dealt, ends = tables["cards_dealt"][: position.match.seats].tolist(), tables["tier_end"].tolist()
    sizes = f"each seat is dealt {dealt[0]}" if len(set(dealt)) == 1 else f"the seats are dealt {str(dealt)[1:-1]}"
    _require([len(hand) for hand in held] == dealt, f"{sizes} cards")
    _require(len(stack) == ends[-1], f"the deck has {ends[-1]} cards")
    piles = {tier: stack[start:end] for tier, (start, end) in enumerate(zip([0, *ends], ends, strict=False))}
    for deck_number, pile in (piles | {STARTING: [card for hand in held for card in hand]}).items():
        box = Counter(tables["deck_cards"][deck_number, : tables["deck_card_count"][deck_number]].tolist())
        box[MATRIARCH_CARD], box[LION_CARD] = (tables[name][deck_number] for name in ("matriarch_cards", "lion_cards"))
        box.update(dict(enumerate(tables["new_cards"][deck_number].tolist(), NEW_CARD)))
        _require(Counter(pile) <= box, "a card is repeated, or is outside its own deck")
    state["deck"][: len(stack)] = stack
    for seat, hand in enumerate(held):
        state["hand"][seat, : len(hand)], state["hand_back"][seat, : len(hand)] = hand, STARTING
        state["hand_count"][seat] = len(hand)


class TemboNotation(Notation):
    def move_text(self, position: Position, move: Move) -> str:
        return str(move_parts(position, move))

    def move_words(self, position: Position, move: Move) -> str:
        return move_in_words(position, move)

    def seen_words(self, position: Position, move: Move, seat: int) -> str:
        return f"{move_in_words(position, move)} {draw_in_words(position, move, seat)}".strip()

    def opening_words(self, first: Position) -> str:
        return opening_in_words(first)

    def _why_it_ended(self, last: Position) -> str:
        rules = rulebook_of(last.match.setup.components).in_play(last.match.setup.settings.journey)
        fired = [
            rule for rule, times in zip(rules, last.state["fired"][0], strict=False) if times and WIN in rule.verbs
        ]
        return f"the rule '{fired[0].name}' won it" if fired and last.result(0) > 0 else ""

    def _seen_opening(self, first: Position, seat: int) -> str:
        """The opening words are public: everyone sees the dice that were rolled, although a view lacks their key."""
        return opening_in_words(first)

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
            "lions": [
                [*area_place(tables, area), bool(stands)] if state["lions_in_play"] >> lion & 1 else None
                for lion, (area, stands) in enumerate(lions)
            ],
            **_expansion_summary(position),
        }

    def deal_summary(self, first: Position) -> dict[str, Any]:
        match, tables, state = first.match, first.match.tables[0], first.state[0]
        boards = list(match.setup.components.boards)
        return {
            "boards": [[boards[state["board"][s]], int(state["dealt_turns"][s])] for s in range(tables["slots"])],
            "facing": [FACINGS[facing] for facing in tables["facing"][: match.seats]],
            "first": int(state["first_seat"]),
            "hands": _dealt_hands(first),
            "deck": _whole_deck(first),
            "events": _event_names(first),
            **_dice(first),
        }

    def cards_to_come(self, position: Position) -> list[int | str]:
        state, end = position.state[0], position.match.tables[0]["tier_end"][TIERS - 1]
        return _card_names(position.match, state["deck"][state["cards_drawn"] : end])

    def pinned_deal_summary(self, position: Position) -> dict[str, Any]:
        assert position.match.pin is not None
        deal = position.match.pin.record["deal"]
        return {**deal, "deck": _whole_deck(position), "events": _event_names(position), **_dice(position)}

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
        state["dice"] = read_key(deal, "dice") if ROLL in verbs_in_play(match) else 0
        _BEGIN(match.tables[0], state)
        return position

    def result_summary(self, last: Position) -> dict[str, Any]:
        row = last.row()
        return {name: row[name] for name in ("outcome", "turns", "landmarks")}

    def record_settings(self, match: Match) -> dict[str, Any]:
        settings = match.setup.settings
        return settings.model_dump(include={"journey", "players", "support", "events"}) | super().record_settings(match)
