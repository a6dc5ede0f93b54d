"""Colours that stay apart under the common colour blindnesses, and alternate dark and light for grey print."""

from collections.abc import Iterable
from itertools import cycle

from tembo_sim.engine.contract.game import Game

BLUE = "#1667a8"
ORANGE = "#f2b53a"
GREY = "#a9aeb3"
GRID = "#e6e6e1"
_OTHERS = (ORANGE, "#502d5c", "#d4501c", "#86cdee", "#0a7d64", "#c77dad")
MOST_SERIES = 1 + len(_OTHERS)


def series_colours(names: Iterable[object]) -> dict[object, str]:
    return dict(zip(names, cycle((BLUE, *_OTHERS))))


def outcome_colours(game: Game) -> dict[object, str]:
    """One colour for each outcome, whichever of them a chart shows. A win is blue, and a game with no result grey."""
    scored = series_colours(outcome.name for outcome in game.outcomes if outcome.scored)
    return {outcome.name: scored.get(outcome.name, GREY) for outcome in game.outcomes}
