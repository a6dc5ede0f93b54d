"""Means pooled over cells."""

from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.like_cells import distinct_games, like_cells, with_caveat
from tembo_sim.analysis.core.measures import Measure, read_measure
from tembo_sim.analysis.core.paced_games import measured
from tembo_sim.analysis.core.selection import Run, check_names, group_cells, played_cells
from tembo_sim.statistics.clustered import clustered_means, with_intervals
from tembo_sim.statistics.intervals import modelled_share_interval


def group_means(games: pl.LazyFrame, groups: Iterable[Sequence[int]], measures: Sequence[Measure]) -> pl.DataFrame:
    """For groups that share no cell: `group`, `measure`, `share`, `games`, `deals`, `mean`, `low` and `high`."""
    group_of: Mapping[int, int] = {cell: index for index, cells in enumerate(groups) for cell in cells}
    means = clustered_means(games, group_of, {measure.name: measure.value for measure in measures})
    share = means["name"].is_in([measure.name for measure in measures if measure.share])
    means = with_intervals(means, share.to_numpy())
    if modelled := [measure.name for measure in measures if measure.share and measure.modelled]:
        ends = modelled_share_interval(*(means[name].to_numpy() for name in ("mean", "variance", "deals")))
        is_modelled = pl.col("name").is_in(modelled)
        means = means.with_columns(
            pl.when(is_modelled).then(pl.Series(end)).otherwise(name).alias(name)
            for name, end in (("mean", means["mean"].clip(0, 1)), ("low", ends.low), ("high", ends.high))
        )
    return means.with_columns(share=share).rename({"name": "measure"})


def quantiles(value: str, count: str) -> list[pl.Expr]:
    """`p10`, `median` and `p90`, of a table that has the values in order and a count of each."""
    reached = pl.col(count).cum_sum() / pl.col(count).sum()
    shares = {"p10": 0.1, "median": 0.5, "p90": 0.9}
    return [pl.col(value).filter(reached >= share).min().alias(name) for name, share in shares.items()]


def pooled(run: Run, by: Sequence[str] = (), *, measure: str | None = None) -> pl.DataFrame:
    """The mean for each value of the axes `by`, over all the others. Cells weigh the same; errors cluster by deal."""
    by = [by] if isinstance(by, str) else list(dict.fromkeys(by))
    check_names(run.experiment, by)
    run = like_cells(run, by)
    groups = group_cells(run.experiment.game, played_cells(run), by)
    chosen = read_measure(run.experiment, measure)
    means = group_means(distinct_games(measured(run, chosen)), groups.values(), [chosen])
    if means.is_empty():
        raise chosen.never_measured()
    keys = list(groups)
    axes = [pl.Series(name, [keys[group][i] for group in means["group"]], strict=False) for i, name in enumerate(by)]
    return with_caveat(means.select(*axes, "games", "mean", "low", "high", "measure", "share"), run, by)


def _describe_means(table: pl.DataFrame) -> str:
    by = table.columns[: table.columns.index("games")]
    rows = table.sort("mean").rows(named=True)
    what = formatting.capital(formatting.measure_words(rows[0]["measure"], rows[0]["share"]))
    if len(rows) == 1:
        return (
            f"{what} is {formatting.level(rows[0])}"
            + f" over {rows[0]['games']:,} games" * (rows[0]["games"] > 1)
            + "."
        )
    if rows[0]["mean"] == rows[-1]["mean"]:
        return f"{what} is {formatting.amount(rows[0]['mean'], rows[0]['share'])} throughout."
    low, high = (
        f"{formatting.with_name(formatting.naming(by, [row[name] for name in by]))}, at {formatting.level(row)}"
        for row in (rows[0], rows[-1])
    )
    return f"{what} is lowest {low}. It is highest {high}."


def describe_pooled(table: pl.DataFrame) -> str:
    return formatting.sentences(_describe_means(table), formatting.caveat(table))
