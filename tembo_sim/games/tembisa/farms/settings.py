"""The African farms' settings."""

from typing import Literal, Self

from pydantic import model_validator

from tembo_sim.engine.core.settings import setting
from tembo_sim.games.tembisa.settings import TembisaSettings


class FarmsSettings(TembisaSettings):
    hand_size: int = setting(6, "cards in a hand between turns", rule="TF1", ge=1, le=20)
    idle_rounds: int = setting(
        10, "rounds with no build, lock or attack that stall the game", rule="TF11", assumed=True, ge=1, le=10_000
    )
    farm_scoring: Literal["total", "best"] = setting(
        "total", "whether all of a player's farms score, or only the best", rule="TF12", assumed=True
    )

    @model_validator(mode="after")
    def _enough_cards(self) -> Self:
        if self.deck_size <= self.players * self.hand_size:
            raise ValueError(
                f"a deck of {self.deck_size} cards is too small: {self.players} hands of {self.hand_size} and a draw "
                f"pile need at least {self.players * self.hand_size + 1}"
            )
        return self

    @property
    def best_farm_only(self) -> bool:
        return self.farm_scoring == "best"
