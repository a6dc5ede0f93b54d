"""The questions of a competitive game: are the seats fair, how long is a game, and how close?"""

from dataclasses import replace

import numpy as np
import polars as pl
from scipy import special

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.like_cells import distinct_games, with_caveat
from tembo_sim.analysis.core.measures import Measure, columns_of, read_measure, seat_columns, seat_mean
from tembo_sim.analysis.core.pooling import group_means, quantiles
from tembo_sim.analysis.core.selection import CannotAnswer, Run, played_cells
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import is_users
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading import read_number
from tembo_sim.experiment.results.summary import is_scored
from tembo_sim.statistics.differences import ALPHA, ratio
from tembo_sim.statistics.intervals import Z95

FAIR_WITHIN = 0.02

_TIES = "A bot that takes the first of equal moves may pick on the low seats, so check this with `random` too."
_SEARCH = "That is under `ismcts`, which plays to end ahead, by however little. Better play may move it a long way."


def _with_context(means: pl.DataFrame, experiment: Experiment, numbers: list[int]) -> pl.DataFrame:
    cells = [numbers[group] for group in means["group"]]
    return means.with_columns(
        cell=pl.Series(cells, dtype=pl.Int64),
        context=pl.Series([formatting.labels_words(experiment.cells[cell].labels) for cell in cells], dtype=pl.String),
        players=pl.Series([experiment.cells[cell].setup.settings.players for cell in cells], dtype=pl.Int64),
    )


def seats(run: Run, *, tolerance: float | str = FAIR_WITHIN) -> pl.DataFrame:
    """Each seat's share of the wins in each cell, or its mean score if it plays for one, with a verdict on the cell.

    It is `fair` if every seat's interval lies within `tolerance` of even; otherwise `unfair` if some seat is clearly
    off it, after correction for the number of seats; otherwise `undecided`. For a score, `tolerance` is a share of two
    standard deviations, which is how far an even game's win lies from its loss.
    """
    experiment, numbers = run.experiment, list(played_cells(run))
    tolerance = read_number(tolerance, "the tolerance")
    if not 0 <= tolerance < 1:
        raise InputError(f"the tolerance is a share of the wins, so {tolerance:g} cannot be. Write it as in 2%.")
    if experiment.game.cooperative:
        raise CannotAnswer(f"in {experiment.game.name} the seats win or lose together.")
    score = experiment.seat_score
    stem, games, groups = score.name if score else "win_share", distinct_games(run), [[number] for number in numbers]
    measures = [read_measure(experiment, name) for name in seat_columns(experiment, stem)]
    means = group_means(games, groups, measures)
    if means.is_empty():
        raise measures[0].never_measured()
    table = _with_context(means, experiment, numbers).with_columns(
        seat=pl.col("measure").str.strip_prefix(f"{stem}_").cast(pl.Int64),
        fair_share=pl.col("mean").mean().over("cell"),  # below 1 / players if some games have no winner
    )
    if score:
        # The seats' scores may rise and fall together, so each is set against the mean of its own game.
        edges = group_means(games, groups, [replace(m, value=m.value - seat_mean(experiment, stem)) for m in measures])
        margin = tolerance * 2 * _deviations(games, measures, table["cell"])
    else:
        edges = table.select(pl.col("mean", "low", "high") - pl.col("fair_share"))
        margin = np.full(len(table), tolerance)
    edge, low, high = (edges[name].to_numpy() for name in ("mean", "low", "high"))
    error, players = np.where(edge > 0, edge - low, high - edge) / Z95, table["players"].to_numpy()
    tests = np.where(players > 2, players, 1)  # two seats are one test
    is_clear = (2 * special.ndtr(-ratio(np.abs(edge), error)) * tests < ALPHA) | ((error == 0) & (edge != 0))
    reach = np.maximum(high, -low)
    verdict = (
        pl.when(pl.col("within").all().over("cell"))
        .then(pl.lit("fair"))
        .when(pl.col("off").any().over("cell"))
        .then(pl.lit("unfair"))
        .otherwise(pl.lit("undecided"))
    )
    table = table.with_columns(off=is_clear, within=reach <= margin, reach=reach).select(
        *("cell", "context", "players", "seat", "games", "mean", "low", "high", "fair_share"),
        verdict=verdict,
        measure=pl.lit(stem),
        share="share",
        reach=pl.col("reach").max().over("cell"),
        sign=pl.lit(score.sign if score else 1),
    )
    doubts = _doubts(experiment) if ((low > 0) | (high < 0)).any() else ""
    return with_caveat(table, run, experiment.axes, own=doubts)


def _deviations(games: pl.LazyFrame, measures: list[Measure], cells: pl.Series) -> np.ndarray:
    """The standard deviation of a seat's score, in each of these cells."""
    variance = pl.mean_horizontal(measure.value.var() for measure in measures)
    by_cell = dict(games.group_by("cell").agg(variance.sqrt().fill_null(0)).collect(engine="streaming").rows())
    return np.array([by_cell[cell] for cell in cells])


def _doubts(experiment: Experiment) -> str:
    """Why an edge may be the bots' and not the game's."""
    score, specs = experiment.seat_score, experiment.policies
    is_astray = score is not None and any(spec.name == "ismcts" for spec in specs)
    return formatting.sentences(
        _TIES if any(is_users(spec.innermost) for spec in specs) else "",
        _SEARCH if is_astray else "",
    )


def best_seats(table: pl.DataFrame) -> pl.DataFrame:
    """The row of each cell's best seat, from the answer of `seats`."""
    return table.sort("cell", pl.col("mean") * pl.col("sign")).unique("cell", keep="last", maintain_order=True)


def _describe_fairness(cell: pl.DataFrame) -> str:
    best = best_seats(cell).row(0, named=True)
    opening = (
        formatting.capital(f"{formatting.with_name(best['context'])}, the seats") if best["context"] else "The seats"
    )
    share, what = best["share"], f"a mean {formatting.spoken(best['measure'])} of"
    even, gap = formatting.amount(best["fair_share"], share), formatting.gap_with_unit(best["reach"], share)
    mark = even if share else f"{what} {even}"
    if best["verdict"] == "fair":
        return f"{opening} are fair: each is within {gap} of {mark}."
    if best["verdict"] == "undecided":
        return f"{opening} may be fair, but one could be {gap} off {mark}: play more games."
    does = "wins" if share else f"has {what}"
    return f"{opening} are unfair: seat {best['seat']} {does} {formatting.level(best)}, where {even} would be even."


def describe_seats(table: pl.DataFrame) -> str:
    """How many cells have each verdict, and the least fair of them."""
    cells = table.partition_by("cell", maintain_order=True)
    verdicts = table.unique("cell")["verdict"].value_counts().sort("verdict").rows()
    widest = max(cells, key=lambda cell: (cell["verdict"][0] == "unfair", np.ptp(cell["mean"].to_numpy())))
    tally = formatting.listed(f"{verdict} in {formatting.counted(count, 'cell')}" for verdict, count in verdicts)
    opening = f"The seats are {tally}." if len(cells) > 1 else ""
    return formatting.sentences(opening, _describe_fairness(widest), formatting.caveat(table))


def _spread_measures(experiment: Experiment) -> list[Measure]:
    values = {"turns": pl.col("turns")}
    scores, scored = seat_columns(experiment, "score"), is_scored(experiment.game)
    sign = -1 if experiment.game.minimise == "score" else 1
    worths = [sign * pl.col(name) for name in scores]
    if scores:
        values["score"] = pl.when(scored).then(sign * pl.max_horizontal(worths))
    if "margin" in columns_of(experiment):
        values["margin"] = pl.when(scored).then("margin")
    elif len(scores) > 1:
        best = pl.max_horizontal(worths)
        tied = pl.sum_horizontal(worth == best for worth in worths) > 1
        next_best = pl.max_horizontal(pl.when(worth < best).then(worth) for worth in worths)
        values["margin"] = pl.when(scored).then(pl.when(tied).then(0).otherwise(best - next_best))
    return [Measure(name, value.cast(pl.Float64), share=False) for name, value in values.items()]


def _quantiles(games: pl.LazyFrame, measure: Measure) -> pl.DataFrame:
    """Each cell's quantiles. They come from a count of each value, so a large run needs little memory."""
    counts = games.group_by("cell", value=measure.value).len().drop_nulls().collect(engine="streaming").sort("value")
    return counts.group_by(pl.col("cell").cast(pl.Int64)).agg(*quantiles("value", "len"), measure=pl.lit(measure.name))


def spreads(run: Run) -> pl.DataFrame:
    """Each cell's game length and, where the game has scores, the best score and its margin over the next."""
    numbers, measures = list(played_cells(run)), _spread_measures(run.experiment)
    means = _with_context(
        group_means(distinct_games(run), [[number] for number in numbers], measures), run.experiment, numbers
    )
    middles = pl.concat(_quantiles(run.games, measure) for measure in measures)
    table = means.join(middles, ["cell", "measure"], maintain_order="left")
    table = table.select("cell", "context", "measure", "games", "mean", "low", "high", "p10", "median", "p90", "share")
    return with_caveat(table, run, run.experiment.axes)


def _describe_spread(part: pl.DataFrame) -> str:
    rows = part.sort("mean").rows(named=True)
    first, last = rows[0], rows[-1]
    what = {"turns": "The number of turns", "score": "The best score", "margin": "The winning margin"}[first["measure"]]
    if len(rows) == 1:
        usual = f"from {first['p10']:g} to {first['p90']:g}"
        return f"{what} averages {formatting.level(first)}. Four games in five lie {usual}."
    if first["mean"] == last["mean"]:
        return f"{what} averages {formatting.amount(first['mean'], False)} throughout."
    low, high = (
        f"{formatting.amount(row['mean'], False)} {formatting.with_name(row['context'])}" for row in (first, last)
    )
    return f"{what} averages from {low} to {high}."


def describe_spreads(table: pl.DataFrame) -> str:
    return formatting.sentences(
        *map(_describe_spread, table.partition_by("measure", maintain_order=True)), formatting.caveat(table)
    )
