"""A table that undervalues food, but eats when it is hungry, since `skilled` then scores food very highly."""

from typing import Any

_DISCOUNT = 7.0  # of `skilled`'s score, for each point of energy


def light_eater(view: Any, moves: Any) -> Any:
    return max(moves, key=lambda move: move.score_by("skilled") - _DISCOUNT * move.energy_gained)
