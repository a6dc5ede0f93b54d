"""Tembo's options and rule numbers."""

from numbers import Real
from typing import Any, Literal, Self

from pydantic import field_validator, model_validator

from tembo_sim.engine.core.settings import Settings, setting
from tembo_sim.games.tembo.rules.limits import MAX_HAND, MAX_PLAYERS, MAX_SPECIAL_CARDS, PUBLISHED_PLAYERS
from tembo_sim.games.tembo.setup.components import journey_name

Facing = Literal["N", "E", "S", "W"]

_ELEPHANTS = {1: 26, 2: 13, 3: 11, 4: 11, 5: 11}  # S2; a fifth player is assumed to be like a fourth
_START_ENERGY = {1: 9, 2: 9, 3: 7, 4: 6, 5: 6}  # S3


def _gain(default: int, meaning: str, rule: str) -> Any:
    return setting(default, meaning, rule=rule, ge=0, le=12)


def _special_cards(default: int, kind: str, deck: str) -> Any:
    return setting(default, f"{kind} cards in deck {deck}", rule="S5", ge=0, le=MAX_SPECIAL_CARDS)


class SharedSettings(Settings):
    """What a single game and a campaign have in common."""

    players: int = setting(
        3,
        "players at the table; 5 is beyond the published game, and assumed to be like 4",
        rule="S2",
        ge=1,
        le=MAX_PLAYERS,
    )
    facing: tuple[Facing, ...] | None = setting(None, "the way each seat faces; N, E, S, W by default", rule="S2")
    support: int = setting(0, "support cards, and as many tokens", rule="S5", ge=0, le=5)
    support_cards: int | None = setting(None, "support cards; `support` by default", rule="S5", ge=0, le=5)
    support_tokens: int | None = setting(None, "support tokens; `support` by default", rule="S5", ge=0, le=10)
    reorient: bool = setting(False, "the team may pay to turn one board", rule="S4")
    table_talk: bool = setting(True, "every player sees every hand")
    elephants: int | None = setting(None, "elephants a player; 26, 13, 11, 11 by player count", rule="S2", ge=3, le=40)
    rested: int = setting(3, "elephants of each player that start rested", rule="S2", ge=0, le=40)
    start_energy: int | None = setting(None, "energy at the start; 9, 9, 7, 6 by player count", rule="S3", ge=1, le=30)
    max_energy: int = setting(12, "the most energy", rule="S3", ge=1, le=30)
    hand_size: int | None = setting(None, "cards in a hand; 3, or 4 solo", rule="D1", ge=2, le=MAX_HAND)
    matriarch_cost: int = _gain(2, "energy lost to a Matriarch action", "A1")
    double_cost: int = _gain(5, "energy lost to a double", "D3")
    reorient_cost: int = _gain(2, "energy paid to turn a board", "S4")
    lifelines: int = setting(1, "doubles that a solo player may decline", rule="D3", ge=0, le=9)
    water_gain: int = setting(3, "elephants gained from water", rule="P4", ge=0, le=8)
    rough_cost: int = setting(2, "elephants that a rough space takes", rule="P3", ge=1, le=4)
    paw_cost: int = setting(1, "elephants that a rough space takes with a paw card", rule="P3", ge=1, le=4)
    green_energy: int = _gain(2, "energy from a green tree", "P4")
    red_energy: int = _gain(1, "energy from a red tree", "P4")
    brown_energy: int = _gain(1, "energy from a brown tree", "P4")
    blue_energy: int = _gain(1, "energy from a blue tree", "P4")
    all_gain: int = _gain(2, "what every player gains from the `all` bonus", "B1")
    other_gain: int = _gain(4, "what another player gains from the `other` bonus", "B1")
    take_gain: int = _gain(5, "what the builder gains from the `take` bonus", "B1")
    take_loss: int = _gain(2, "what another player loses to the `take` bonus", "B1")
    step_gain: int = _gain(3, "what the builder gains from the `step` bonus", "B1")
    solo_gain: int = _gain(4, "what a solo player gains from any bonus", "B1")
    token_energy: int = _gain(1, "energy that a token buys", "K1")
    token_gain: int = _gain(2, "elephants that a token rests", "K1")
    lion_toll: int = setting(1, "elephants each player loses when a lion meets the Matriarch", rule="L3", ge=0, le=4)
    matriarch_cards_1: int = _special_cards(4, "Matriarch", "I")
    matriarch_cards_2: int = _special_cards(3, "Matriarch", "II")
    matriarch_cards_3: int = _special_cards(2, "Matriarch", "III")
    lion_cards_1: int = _special_cards(3, "Lion", "I")
    lion_cards_2: int = _special_cards(3, "Lion", "II")
    lion_cards_3: int = _special_cards(4, "Lion", "III")
    chase_on_standing: bool = setting(True, "a lion that has just stood up chases (a ruling)", rule="L1")
    caught_on_entry: bool = setting(True, "walking into both lions loses (a ruling)", rule="E1")

    def resolved(self) -> dict[str, Any]:
        derived = {
            "facing": list("NESWN"[: self.players]),
            "support_cards": self.support,
            "support_tokens": self.support,
            "elephants": _ELEPHANTS[self.players],
            "start_energy": _START_ENERGY[self.players],
            "hand_size": 4 if self.players == 1 else 3,
        }
        return {name: derived.get(name) if value is None else value for name, value in super().resolved().items()}

    def assumed_for_five(self) -> list[str]:
        """R8: what a fifth player needs, where the user has not said."""
        values = self.resolved()
        guesses = {
            "facing": "the fifth player faces north",
            "elephants": f"elephants = {values['elephants']} for five players, as for four",
            "start_energy": f"start_energy = {values['start_energy']} for five players, as for four",
        }
        is_beyond = self.players > PUBLISHED_PLAYERS
        return [phrase for name, phrase in guesses.items() if is_beyond and getattr(self, name) is None]

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        values = self.resolved()
        if len(values["facing"]) != self.players:
            raise ValueError(f"facing needs one direction for each of the {self.players} seats")
        if self.rested > values["elephants"]:
            raise ValueError(f"rested ({self.rested}) cannot be more than elephants ({values['elephants']})")
        if values["start_energy"] > self.max_energy:
            raise ValueError(f"start_energy ({values['start_energy']}) cannot be above max_energy ({self.max_energy})")
        special = sum(values[f"{kind}_cards_{deck}"] for kind in ("matriarch", "lion") for deck in (1, 2, 3))
        if special > MAX_SPECIAL_CARDS:
            raise ValueError(f"{special} Matriarch and Lion cards are too many: the most is {MAX_SPECIAL_CARDS}")
        return self


class TemboSettings(SharedSettings):
    journey: str = setting("1", "the map", rule="S1")
    events: bool = setting(False, "play with the Event tiles", rule="V1")
    layout: tuple[tuple[str, int], ...] | None = setting(
        None, "each slot's board and its quarter turns; random by default", rule="S1"
    )

    @field_validator("journey", mode="before")
    @classmethod
    def _spell_journey(cls, typed: Any) -> Any:
        return journey_name(typed) if isinstance(typed, str | Real) and not isinstance(typed, bool) else typed

    @field_validator("layout")
    @classmethod
    def _spell_boards(cls, layout: Any) -> Any:
        return layout and tuple((" ".join(board.lower().split()), turns) for board, turns in layout)
