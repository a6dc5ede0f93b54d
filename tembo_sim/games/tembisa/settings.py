"""The settings that the three games share."""

from collections.abc import Mapping
from typing import Any

from pydantic import field_validator

from tembo_sim.engine.core.settings import Settings, setting
from tembo_sim.games.tembisa.cards import CARD_NAMES, MAX_CARDS, MAX_PLAYERS, MAX_VALUE

_DECK = {"-1": 10, "-2": 8, "-3": 6, "-4": 6, "-5": 4, "-6": 2, "STOP": 8, "D1": 6, "D2": 4}


def card_named(written: object) -> int:
    """The card that a person means by `-3`, `3`, `stop` or `d1`."""
    name = str(written).strip().upper().replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-").removesuffix(".0")
    name = f"-{name}" if name.isdigit() else name
    if name not in CARD_NAMES[1:]:
        raise ValueError(f"there is no card '{written}': the cards are -1 to -{MAX_VALUE}, STOP, D1 and D2")
    return CARD_NAMES.index(name)


class TembisaSettings(Settings):
    players: int = setting(4, "players at the table", rule="T1", assumed=True, ge=2, le=MAX_PLAYERS)
    deck: dict[str, int] = setting(
        _DECK, "copies of each card; a card that is not listed is not in the deck", rule="T1", assumed=True
    )
    die_sides: int = setting(6, "sides of the die", rule="T1", assumed=True, ge=1, le=100)
    turn_cap: int = setting(2000, "turns after which a game is given up", rule="T3", assumed=True, ge=1, le=100_000)

    @field_validator("deck", mode="before")
    @classmethod
    def _in_card_order(cls, deck: Any) -> Any:
        if not isinstance(deck, Mapping):
            raise ValueError("the deck gives the copies of each card, such as {-1: 10, -2: 8, STOP: 8, D1: 6, D2: 4}")
        copies: dict[int, Any] = {}
        for written, count in deck.items():
            card = card_named(written)
            if card in copies:
                raise ValueError(f"the deck lists card {CARD_NAMES[card]} twice")
            copies[card] = count
        return {CARD_NAMES[card]: copies[card] for card in sorted(copies)}

    @field_validator("deck")
    @classmethod
    def _within_capacity(cls, deck: dict[str, int]) -> dict[str, int]:
        for name, count in deck.items():
            if count < 0:
                raise ValueError(f"the deck cannot hold {count} copies of {name}")
        if not 1 <= sum(deck.values()) <= MAX_CARDS:
            raise ValueError(f"the deck has {sum(deck.values())} cards, but must have 1 to {MAX_CARDS}")
        return {name: count for name, count in deck.items() if count}

    def __hash__(self) -> int:
        return hash(self.model_dump_json())  # a dict has no hash of its own

    @property
    def deck_size(self) -> int:
        return sum(self.deck.values())

    @property
    def copies(self) -> list[int]:
        """How many there are of each card, by its number."""
        return [self.deck.get(name, 0) for name in CARD_NAMES]
