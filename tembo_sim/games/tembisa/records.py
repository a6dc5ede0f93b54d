"""The parts of a game record that the three games write alike."""

from collections.abc import Iterable, Mapping
from typing import Any

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.notation import Notation, key_text, read_key
from tembo_sim.engine.core.errors import InputError
from tembo_sim.games.tembisa.cards import CARD_NAMES
from tembo_sim.games.tembisa.settings import card_named


def card_names(cards: Iterable[int]) -> list[str]:
    return [CARD_NAMES[card] for card in cards]


def counted_names(copies: Iterable[int]) -> list[str]:
    """The cards of a hand or heap that is kept as a count of each card."""
    return [name for name, count in zip(CARD_NAMES, copies, strict=True) for _ in range(count)]


def read_deck(match: Match, names: Iterable[object]) -> list[int]:
    """A record's shuffled deck, which must be the match's own cards."""
    try:
        cards = [card_named(name) for name in names]
    except ValueError as error:
        raise InputError(f"in the record's deck, {error}") from None
    for card, copies in enumerate(match.setup.settings.copies):
        if cards.count(card) != copies:
            raise InputError(
                f"the record's deck has {cards.count(card)} of card {CARD_NAMES[card]}, but this game's has {copies}"
            )
    return cards


class RowNotation(Notation):
    """For the games that lay the deck out on positions 1 to N, in the state's `card`, and keep a key in `dice`."""

    def normal_text(self, text: str) -> str:
        return super().normal_text(text).lower()

    def deal_summary(self, first: Position) -> dict[str, Any]:
        state, size = first.state[0], first.match.setup.settings.deck_size
        return {"deck": card_names(state["card"][1 : size + 1]), "dice": key_text(state["dice"])}

    def laid_out(self, match: Match, deal: Mapping[str, Any]) -> Position:
        """A position that is blank but for a record's cards and dice."""
        position, cards = match.blank(), read_deck(match, deal["deck"])
        position.state["card"][0, 1 : len(cards) + 1] = cards
        position.state["dice"] = read_key(deal, "dice")
        return position
