"""Memory's settings."""

from pydantic import field_validator

from tembo_sim.engine.core.settings import setting
from tembo_sim.games.tembisa.settings import TembisaSettings


class MemorySettings(TembisaSettings):
    go_again: bool = setting(True, "whoever takes a set has the next turn too", rule="TM4", assumed=True)

    @field_validator("deck")
    @classmethod
    def _has_a_set(cls, deck: dict[str, int]) -> dict[str, int]:
        only_odd_numbers = all(name.startswith("-") and count == 1 for name, count in deck.items())
        if only_odd_numbers or sum(deck.values()) < 2 or set(deck) == {"STOP"}:
            raise ValueError("no two cards of this deck make a set, so the game would be over before it began")
        return deck
