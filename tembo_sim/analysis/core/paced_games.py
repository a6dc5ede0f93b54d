"""The measures of pacing, game by game, so that they can be averaged and compared like any other.

A figure such as `comebacks` is a share of only some games, and rests on a calibration to all of them. So each game is
given a *pseudo-value*: the figure, plus that game's influence on it. Their mean is the figure, and their spread gives
its whole error.
"""

from collections.abc import Callable, Collection, Iterable
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from tembo_sim.analysis.core.bot_strength import seated_strengths
from tembo_sim.analysis.core.chance_paths import ChancePaths
from tembo_sim.analysis.core.measures import PACED, Measure
from tembo_sim.analysis.core.selection import CannotAnswer, Run, Sample, planned_cells, whole_run
from tembo_sim.experiment.execution.progress import Monitor
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.results.stored_game import playable
from tembo_sim.experiment.storage.row_schema import KEY

OPEN = (0.1, 0.9)  # the chances between which a game is undecided
BEHIND, AHEAD = 0.25, 0.75
MOST_GAMES = 10_000  # of a cell
UNDERTRAINED = (
    "Treat the figures of pacing as rough: the bot that estimates the chances has not learned the game well, "
    "so games may be decided earlier than they seem. Give it more `training`."
)

_CLEAR_LEAD = 0.05
_FEWEST_DEALS = 100  # to calibrate on. A cell that has fewer plays its next deals too.

Ratios = dict[str, tuple[np.ndarray, np.ndarray]]  # each figure's numerator and denominator, by game


def _swings(paths: ChancePaths, cooperative: bool, seats: int) -> Callable[[np.ndarray], Ratios]:
    """The figures that follow from the chance at each turn."""
    names = ("game", "seat", "result", "has_winner")
    game, seat, result, has_winner = (paths.turns[name].to_numpy() for name in names)
    passed = ((paths.turns["turn"] + 1) / paths.turns["length"]).to_numpy()
    sides, games = 1 if cooperative else seats, len(paths.games)
    side = game * sides + seat % sides

    def by_side(holds: np.ndarray) -> np.ndarray:
        return (np.bincount(side[holds], minlength=games * sides) > 0).reshape(games, sides).sum(axis=1)

    won, lost = result == 1, result == 0
    wins, losses, is_settled = by_side(won), by_side(lost), by_side(has_winner | cooperative) > 0
    behind = BEHIND * min(1, 2 / sides)  # among five seats, an even share is itself under 25%
    # For each row and seat, the row of that seat's latest turn in the same game.
    latest = np.maximum.accumulate(np.where(seat[:, None] == np.arange(sides), np.arange(len(game))[:, None], 0))
    is_known = (game[latest] == game[:, None]) & (seat[latest] == np.arange(sides))

    def lead_changes(chance: np.ndarray) -> np.ndarray:
        standing = np.where(is_known, chance[latest], 1 / sides)
        ordered = np.sort(standing)
        is_led = ordered[:, -1] - ordered[:, -2] >= _CLEAR_LEAD
        # The winner leads at the end.
        in_game, leader = np.r_[game[is_led], game[won]], np.r_[standing.argmax(axis=1)[is_led], seat[won]]
        order = np.argsort(in_game, kind="stable")
        changes = (np.diff(in_game[order]) == 0) & (np.diff(leader[order]) != 0)
        return np.bincount(in_game[order][1:][changes], minlength=games)

    def ratios(chance: np.ndarray) -> Ratios:
        # A game that jumps from 95% to a loss is decided by that jump.
        is_open, decided = np.where(won, chance <= OPEN[1], chance >= OPEN[0]), np.zeros(games)
        np.maximum.at(decided, game[is_open], passed[is_open])
        found = {"decided": (decided * is_settled, is_settled)}
        if cooperative:
            found |= {"decided_wins": (decided * wins, wins), "decided_losses": (decided * losses, losses)}
        found["comebacks"] = by_side(won & (chance < behind)), wins
        found["collapses"] = by_side(lost & (chance > AHEAD)), losses
        return found | ({"lead_changes": (lead_changes(chance), np.ones(games))} if sides > 1 else {})

    return ratios


def _choices(paths: ChancePaths, seats: int) -> Ratios:
    choices = paths.choices()
    turns, real = np.zeros((2, seats, len(paths.games)))
    places = choices["seat"].to_numpy(), choices["game"].to_numpy()
    turns[places], real[places] = choices["turns"], choices["turns"] * choices["matters"]
    by_seat = {f"real_choices_{seat}": (real[seat], turns[seat]) for seat in range(seats)}
    return {"real_choices": (real.sum(axis=0), turns.sum(axis=0)), **by_seat}


def _figures(ratios: Ratios) -> np.ndarray:
    return np.array([top.sum() / bottom.sum() if bottom.any() else np.nan for top, bottom in ratios.values()])


@dataclass(frozen=True)
class PacedCell:
    """`values` has each game's `deal`, `play` and pseudo-values, and `counts` the games that each figure is about."""

    paths: ChancePaths
    values: pl.DataFrame
    counts: dict[str, int]
    is_rough: bool  # the judge is a `learned` bot that its trials found weak, or still improving


@threadpool_limits.wrap(limits=1)  # the matrices are narrow, and idle threads would spin
def pace_cell(
    experiment: Experiment, cell: Cell, games: pl.DataFrame, with_choices: bool, jobs: int | None, monitor: Monitor
) -> PacedCell:
    """Play a cell's games again, given their rows."""
    first, last = games.select(first=pl.min("deal"), last=pl.max("deal")).row(0)
    paths = ChancePaths(experiment, cell, range(first, max(last + 1, first + _FEWEST_DEALS)), jobs, monitor)
    places = ((games["deal"].cast(pl.Int64) - first) * paths.plays + games["play"]).to_numpy()
    outcomes = experiment.game.labels(cell.setup)["outcome"]
    if [outcomes[paths.games[place].outcome] for place in places] != games["outcome"].to_list():
        raise CannotAnswer(
            "pacing plays the games again, and these now end otherwise than when they were stored. "
            "Give it the experiment file instead."
        )
    seats = cell.setup.settings.players
    swings = _swings(paths, experiment.game.cooperative, seats)
    ratios = swings(paths.fit.chances)
    influence = np.zeros((len(paths.games), len(ratios)))
    found = paths.fit.influence(lambda chances: _figures(swings(chances)))
    influence[: len(found)] = found
    by_fit = dict(zip(ratios, influence.T, strict=True))
    ratios |= _choices(paths, seats) if with_choices else {}
    values = {}
    for (name, (top, bottom)), figure in zip(ratios.items(), _figures(ratios), strict=True):
        if bottom.any():
            shifts = (top - figure * bottom) / bottom.sum() + by_fit.get(name, 0)
            # Any games that were added hand their influence to the cell's own.
            owners = np.resize(places, len(shifts))
            owners[np.isin(range(len(shifts)), places)] = np.sort(places)
            values[PACED + name] = figure + len(places) * np.bincount(owners, shifts)[places]
    counts = {name: int(np.count_nonzero(bottom)) for name, (_, bottom) in ratios.items()}
    is_rough = any(bot.is_weak or bot.is_improving for bot in seated_strengths(experiment, [paths.judge_spec]))
    return PacedCell(paths, games.select(KEY).with_columns(**values), counts, is_rough)


def with_pacing(
    experiment: Experiment, games: pl.DataFrame, columns: Collection[str], jobs: int | None, monitor: Monitor
) -> pl.DataFrame:
    """The games with these columns of pacing. The experiment's cells are those that the games' numbers refer to."""
    if not columns:
        return games
    with_choices = any("real_choices" in column for column in columns)
    cells, parts = games.partition_by("cell", as_dict=True), [pl.DataFrame(schema=dict.fromkeys(columns, pl.Float64))]
    for (number,), rows in cells.items():
        paced = pace_cell(experiment, experiment.cells[number], rows, with_choices, jobs, monitor)
        parts.append(paced.values)
        if paced.is_rough:
            monitor.notice(UNDERTRAINED)
        monitor.advance(sum(map(len, parts)), len(games))
    return games.join(pl.concat(parts, how="diagonal").select(*KEY, *columns), KEY, maintain_order="left")


def paced_columns(measures: Iterable[Measure]) -> list[str]:
    return list(dict.fromkeys(PACED + measure.name for measure in measures if measure.modelled))


def first_games(run: Run, most: int) -> pl.DataFrame:
    """Each cell's first deals: as many as make up `most` games, or so."""
    plays = pl.max("play").over("cell").cast(pl.Int64) + 1
    return run.games.filter(pl.col("deal") < most).filter(pl.col("deal") * plays < most).sort(KEY).collect()


def measured(run: Run, measure: Measure, jobs: int | None = None, monitor: Monitor | None = None) -> Run:
    """The run, with what this measure needs beyond the rows."""
    if not measure.modelled:
        return run
    with closing(monitor or Monitor()) as shown:
        columns = paced_columns([measure])
        games = with_pacing(playable(run.experiment), first_games(run, MOST_GAMES), columns, jobs, shown)
    return Sample(run.experiment, games.lazy(), whole_run(run), tuple(planned_cells(run)))
