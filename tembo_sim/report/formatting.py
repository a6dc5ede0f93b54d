"""Names and numbers as people read them."""

import math
from typing import Literal

from tembo_sim.analysis.core.formatting import abbreviated, capital, naming, spoken, value_words
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.svg import printable

# A share is shown as a percentage, and `points` is a difference between two shares.
Unit = Literal["share", "points", "number"]
_NAMES = {
    "context",
    "variant",
    "policy",
    "series",
    "verdict",
    "group",
    "gauge",
    "axis",
    "status",
}  # columns whose values need no heading


def measure_name(name: str) -> str:
    if name.startswith("win_share_"):
        return f"win share of seat {name.removeprefix('win_share_')}"
    return {"won": "win rate", "win_share": "win share of the first policy", "turns": "mean turns"}.get(
        name, spoken(name)
    )


def setting_name(game: Game, name: str) -> str:
    """A setting's name with its meaning in brackets. The meaning is cut off at any semicolon."""
    field = game.settings_model.model_fields.get(name)
    meaning = (field.description or "").partition(";")[0] if field else ""
    return capital(spoken(name)) + (f" ({meaning})" if meaning else "")


def label(value: object) -> str:
    """A value of an axis or of any other column."""
    return printable(abbreviated(value_words(value)))


def amount(value: float | None, unit: Unit = "number") -> str:
    if value is None or math.isnan(value):
        return ""
    if unit == "share":
        return _percentage(value)
    if unit == "points":
        return f"{100 * value:+.1f}".replace("-", "\N{MINUS SIGN}") if abs(value) >= 0.0005 else "0.0"
    return f"{value:,.{0 if abs(value) >= 1000 or value % 1 == 0 else 1 if abs(value) >= 1 else 2}f}"


def _percentage(share: float) -> str:
    # "Never" and "always" are findings of their own, so nothing is rounded to them.
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    return f"{share:.0%}" if share in (0, 1) else f"{share:.1%}"


def value_name(column: str, value: object) -> str:
    """`journey 5`, but just `expert`: what is not a setting's value explains itself."""
    if column == "outcome":
        return spoken(label(value))
    if column in _NAMES:
        return label(value)
    return label(naming([spoken(column)], [value]))
