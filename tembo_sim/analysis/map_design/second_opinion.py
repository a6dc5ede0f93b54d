"""Is a map as hard as it seems, or does it confuse the bot? Another bot plays it, and the game's known maps.

Two bots differ in skill, so their win rates are not compared. The known maps show what the second usually wins where
the first wins so much, by a straight line through their log odds.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit, logit

from tembo_sim.analysis.core.cell_player import CellPlayer
from tembo_sim.analysis.core.measures import Measure
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.map_design.space import Space
from tembo_sim.analysis.questions.ladder import SEARCH_GAMES, deals_for, read_rungs
from tembo_sim.engine.contract.maps import Map
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.settings import Setup
from tembo_sim.experiment.plan.model import Cell
from tembo_sim.statistics.differences import t_difference

AGREES, EASIER, HARDER, CANNOT_TELL = "agrees", "finds it easier", "finds it harder", "cannot tell"

_FIRST_GAMES, _SECOND_GAMES = 400, 2000  # on each map; a weak bot needs many, to win a few
_MOST_KNOWN, _NEAREST_KNOWN, _FEWEST_KNOWN = 20, 8, 4
_FEWEST_EXPECTED = 5  # wins, and losses
_WIDEST = math.log(20)  # a usual range that spans a greater ratio of odds rules out nothing worth knowing

Row = dict[str, Any]


def read_second_policy(space: Space, given: Any) -> PolicySpec:
    playing = space.experiment.cells[0].policies
    if given is None:
        names = space.maker.second_policies
        given = next((name for name in names if all(spec.name != name for spec in playing)), names[0])
    (second,) = read_rungs(space.experiment, [given])
    if all(spec.label == second.label for spec in playing):
        raise InputError(f"{second.label} plays the search, so it cannot check it too. Name another --second-policy.")
    return second


def _known_maps(space: Space) -> list[list[Cell]]:
    setup = space.experiment.cells[0].setup
    published = Setup(setup.settings, space.experiment.game.default_components())
    maps: dict[Map, None] = {drawn: None for each in (published, setup) for drawn in space.maker.known(each).values()}
    return [cells for drawn in list(maps)[:_MOST_KNOWN] if (cells := space.cells(drawn))]


def _rates(cell_player: CellPlayer, measure: Measure, maps: Sequence[list[Cell]], games: int) -> list[Row]:
    cells, size = [cell for one in maps for cell in one], len(maps[0])
    deals = deals_for(cell_player.experiment, maps[0], cells[0].policies[0], SEARCH_GAMES)[: math.ceil(games / size)]
    cell_player.expect(cells, len(deals))
    groups = [range(start, start + size) for start in range(0, len(cells), size)]
    return group_means(cell_player.play(cells, deals).lazy(), groups, [measure]).sort("group").rows(named=True)


def _log_odds(row: Row) -> float:
    """Half a win and half a loss are added, to keep them finite."""
    return float(logit((row["mean"] * row["games"] + 0.5) / (row["games"] + 1)))


def usual_range(known: Sequence[tuple[float, float]], first: float) -> tuple[float, float, float]:
    """Predict the second bot's log odds from the first's, with a 95% interval, by a line through `known`."""
    x, y = np.array(known).T
    x, first = x - x.mean(), first - x.mean()
    spread = x @ x or np.inf
    slope = x @ y / spread
    variance = np.sum((y - y.mean() - slope * x) ** 2) / (len(x) - 2) * (1 + 1 / len(x) + first**2 / spread)
    found = t_difference(y.mean() + slope * first, np.sqrt(variance), np.array(len(x) - 2))
    return float(found.value), float(found.low), float(found.high)


def opinion(known: Sequence[tuple[Row, Row]], first: Row, second: Row) -> Row:
    found = {f"second_{name}": second[name] for name in ("mean", "low", "high")} | {"second_verdict": CANNOT_TELL}
    if len(known) < _FEWEST_KNOWN or len({one["mean"] for one, _ in known}) < 2:
        return found
    usual, low, high = usual_range([(_log_odds(one), _log_odds(other)) for one, other in known], _log_odds(first))
    is_telling = second["games"] * expit(-abs(usual)) >= _FEWEST_EXPECTED and high - low < _WIDEST
    low, high = float(expit(low)), float(expit(high))
    verdict = AGREES if is_telling else CANNOT_TELL
    verdict = EASIER if second["low"] > high else HARDER if second["high"] < low else verdict
    return found | {"usual_low": low, "usual_high": high, "second_verdict": verdict}


def second_opinions(
    space: Space, cell_player: CellPlayer, measure: Measure, policy: PolicySpec, maps: Sequence[tuple[list[Cell], Row]]
) -> list[Row]:
    """A second bot's opinion of each map. A map is given as its cells and the first bot's estimate."""
    known = _known_maps(space)
    middle = np.mean([_log_odds(first) for _, first in maps])
    rated = zip(known, _rates(cell_player, measure, known, _FIRST_GAMES), strict=True)
    nearest = sorted(rated, key=lambda pair: abs(_log_odds(pair[1]) - middle))[:_NEAREST_KNOWN]
    again = [[replace(cell, policies=(policy,)) for cell in cells] for cells, _ in (*nearest, *maps)]
    seconds = _rates(cell_player, measure, again, _SECOND_GAMES)
    pairs = [(first, second) for (_, first), second in zip((*nearest, *maps), seconds, strict=True)]
    return [opinion(pairs[: len(nearest)], *pair) | {"second_policy": policy.label} for pair in pairs[len(nearest) :]]
