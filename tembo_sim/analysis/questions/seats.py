"""The questions of a competitive game: are the seats fair, how long is a game, and how close?"""

import numpy as np
import polars as pl
from scipy import special

from tembo_sim.analysis import formatting
from tembo_sim.analysis.like_cells import distinct_games, with_caveat
from tembo_sim.analysis.measures import Measure, columns_of, read_measure, seat_columns
from tembo_sim.analysis.pooling import group_means, quantiles
from tembo_sim.analysis.selection import CannotAnswer, Run, played_cells
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.lineup import is_users
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading import read_number
from tembo_sim.experiment.results.summary import is_scored
from tembo_sim.statistics.differences import ALPHA, ratio
from tembo_sim.statistics.intervals import Z95

FAIR_WITHIN = 0.02

_TIES = "A bot that takes the first of equal moves may pick on the low seats, so check this with `random` too."


def _with_context(means: pl.DataFrame, experiment: Experiment, numbers: list[int]) -> pl.DataFrame:
    cells = [numbers[group] for group in means["group"]]
    return means.with_columns(
        cell=pl.Series(cells, dtype=pl.Int64),
        context=pl.Series([formatting.labels_words(experiment.cells[cell].labels) for cell in cells], dtype=pl.String),
        players=pl.Series([experiment.cells[cell].setup.settings.players for cell in cells], dtype=pl.Int64),
    )


def seats(run: Run, *, tolerance: float | str = FAIR_WITHIN) -> pl.DataFrame:
    """Each seat's share of the wins in each cell, with a verdict on the cell.

    It is `fair` if every seat's interval lies within `tolerance` of an even share; otherwise `unfair` if some seat
    is clearly off it, after correction for the number of seats; otherwise `undecided`.
    """
    experiment, numbers = run.experiment, list(played_cells(run))
    tolerance = read_number(tolerance, "the tolerance")
    if not 0 <= tolerance < 1:
        raise InputError(f"the tolerance is a share of the wins, so {tolerance:g} cannot be. Write it as in 2%.")
    if experiment.game.cooperative:
        raise CannotAnswer(f"in {experiment.game.name} the seats win or lose together.")
    measures = [read_measure(experiment, name) for name in seat_columns(experiment, "win_share")]
    means = group_means(distinct_games(run), [[number] for number in numbers], measures)
    if means.is_empty():
        raise measures[0].never_measured()
    table = _with_context(means, experiment, numbers).with_columns(
        seat=pl.col("measure").str.strip_prefix("win_share_").cast(pl.Int64),
        fair_share=pl.col("mean").mean().over("cell"),  # below 1 / players if some games have no winner
    )
    edge = (table["mean"] - table["fair_share"]).to_numpy()
    error = np.where(edge > 0, table["mean"] - table["low"], table["high"] - table["mean"]) / Z95
    players = table["players"].to_numpy()
    tests = np.where(players > 2, players, 1)  # two seats are one test
    off = pl.lit(pl.Series(2 * special.ndtr(-ratio(np.abs(edge), error)) * tests < ALPHA))
    fair = pl.col("fair_share")
    within = (pl.col("low") >= fair - tolerance) & (pl.col("high") <= fair + tolerance)
    verdict = (
        pl.when(pl.col("within").all().over("cell"))
        .then(pl.lit("fair"))
        .when(pl.col("off").any().over("cell"))
        .then(pl.lit("unfair"))
        .otherwise(pl.lit("undecided"))
    )
    table = table.with_columns(off=off, within=within).select(
        *("cell", "context", "players", "seat", "games", "mean", "low", "high", "fair_share"),
        verdict=verdict,
        measure=pl.lit("win_share"),
        share="share",
    )
    is_uneven = ((table["low"] > table["fair_share"]) | (table["high"] < table["fair_share"])).any()
    has_own_bot = any(is_users(spec.innermost) for spec in experiment.policies)
    return with_caveat(table, run, experiment.axes, own=_TIES if is_uneven and has_own_bot else "")


def _describe_fairness(cell: pl.DataFrame) -> str:
    rows = cell.sort("mean").rows(named=True)
    best = rows[-1]
    opening = (
        formatting.capital(f"{formatting.with_name(best['context'])}, the seats") if best["context"] else "The seats"
    )
    even = formatting.amount(best["fair_share"], True)
    reach = max(max(row["high"] - row["fair_share"], row["fair_share"] - row["low"]) for row in rows)
    if best["verdict"] == "fair":
        return f"{opening} are fair: each is within {formatting.gap_with_unit(reach, True)} of {even}."
    if best["verdict"] == "undecided":
        gap = formatting.gap_with_unit(reach, True)
        return f"{opening} may be fair, but one could be {gap} off {even}: play more games."
    return f"{opening} are unfair: seat {best['seat']} wins {formatting.level(best)}, where {even} would be even."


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
    if scores:
        values["score"] = pl.when(scored).then(pl.max_horizontal(scores))
    if "margin" in columns_of(experiment):
        values["margin"] = pl.when(scored).then("margin")
    elif len(scores) > 1:
        best = pl.max_horizontal(scores)
        tied = pl.sum_horizontal(pl.col(name) == best for name in scores) > 1
        next_best = pl.max_horizontal(pl.when(pl.col(name) < best).then(name) for name in scores)
        values["margin"] = pl.when(scored).then(pl.when(tied).then(0).otherwise(best - next_best))
    return [Measure(name, value.cast(pl.Float64), share=False) for name, value in values.items()]


def _quantiles(games: pl.LazyFrame, measure: Measure) -> pl.DataFrame:
    """From counts of each value, which take little memory however many games there are."""
    counts = games.group_by("cell", value=measure.value).len().drop_nulls().collect(engine="streaming").sort("value")
    return counts.group_by(pl.col("cell").cast(pl.Int64)).agg(*quantiles("value", "len"), measure=pl.lit(measure.name))


def spreads(run: Run) -> pl.DataFrame:
    """Each cell's game length and, where the game has scores, the top score and its margin over the next."""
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
    what = {"turns": "The number of turns", "score": "The top score", "margin": "The winning margin"}[first["measure"]]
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
