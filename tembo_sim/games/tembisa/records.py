"""The parts of a game record that the three games write alike."""

from collections.abc import Iterable, Mapping
from typing import Any

from tembo_sim.engine.errors import InputError
from tembo_sim.engine.match import Match
from tembo_sim.games.tembisa.cards import CARD_NAMES
from tembo_sim.games.tembisa.settings import card_named


def card_names(cards: Iterable[int]) -> list[str]:
    return [CARD_NAMES[card] for card in cards]


def counted_names(copies: Iterable[int]) -> list[str]:
    """The cards of a hand or heap that is kept as a count of each card."""
    return [name for name, count in zip(CARD_NAMES, copies, strict=True) for _ in range(count)]


def key_text(key: int) -> str:
    """A stream's key as text, since JSON readers round large numbers."""
    return f"{int(key) % 2**64:016x}"


def read_key(deal: Mapping[str, Any], name: str) -> int:
    try:
        return int.from_bytes(int(deal[name], 16).to_bytes(8), signed=True)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise InputError(f"the record's deal needs '{name}': a key of up to 16 hexadecimal digits, in quotes") from None


def read_deck(match: Match, deal: Mapping[str, Any]) -> list[int]:
    """A record's shuffled deck, which must be the match's own cards."""
    try:
        cards = [card_named(name) for name in deal["deck"]]
    except (KeyError, TypeError):
        raise InputError("the record's deal needs 'deck': a list of every card, in the order dealt") from None
    except ValueError as error:
        raise InputError(f"in the record's deck, {error}") from None
    for card, copies in enumerate(match.setup.settings.copies):
        if cards.count(card) != copies:
            raise InputError(
                f"the record's deck has {cards.count(card)} of card {CARD_NAMES[card]}, but this game's has {copies}"
            )
    return cards
