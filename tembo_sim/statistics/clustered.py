"""Means over cells that share their deals. A deal is the unit of chance, so errors are clustered by deal."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from tembo_sim.statistics.by_deal import by_cell, deal_sums
from tembo_sim.statistics.differences import ratio, t_difference
from tembo_sim.statistics.intervals import share_interval


def clustered_means(games: pl.LazyFrame, groups: Mapping[int, int], values: Mapping[str, pl.Expr]) -> pl.DataFrame:
    """For each group and value: `group`, `name`, `games`, `deals`, `even_deals`, `mean`, `variance`.

    `groups` gives each cell's group. Cells weigh the same however many games they have. A null leaves its game out,
    which makes the mean a ratio; its variance is the linearised one, with the cells as fixed strata.
    `even_deals` is the number of equally weighted deals that the deals are worth.
    """
    keys = [f"v{index}" for index in range(len(values))]
    games = games.filter(pl.col("cell").is_in(list(groups))).select(
        "cell", "deal", *(value.cast(pl.Float64).alias(key) for key, value in zip(keys, values.values(), strict=True))
    )
    cells = _cell_sums(games, keys)
    numbers, group_of = np.unique(np.array([groups[cell] for cell in cells["cell"]], int), return_inverse=True)
    rows = cells["rows"].to_numpy()
    totals, counts, squares = (
        cells.select(f"{n}_{key}" for key in keys).to_numpy().T for n in ("sum", "count", "square")
    )

    def by_group(terms: np.ndarray) -> np.ndarray:
        return np.array([np.bincount(group_of, term, len(numbers)) for term in terms])

    weights = by_group(counts / rows)
    means = ratio(by_group(totals / rows), weights)
    if len(numbers) == len(cells) and cells["once_a_deal"].all():
        deals = even_deals = by_group(counts)
        variances = ratio(np.maximum(by_group(squares) - deals * means**2, 0), deals**2)
    else:
        mean = means[:, group_of]
        influence = mean, (totals - mean * counts) / rows, ratio(1, rows * weights[:, group_of])
        variances, deals, even_deals = _between_deals(games, cells, group_of, keys, np.array(influence))
    table = {"group": np.repeat(numbers, len(keys)), "name": pl.Series(list(values) * len(numbers), dtype=pl.String)}
    table |= {"games": by_group(counts).T.ravel().astype(np.int64), "deals": deals.T.ravel().astype(np.int64)}
    table |= {"even_deals": even_deals.T.ravel(), "mean": means.T.ravel(), "variance": variances.T.ravel()}
    return pl.DataFrame(table).filter(pl.col("games") > 0)


def _cell_sums(games: pl.LazyFrame, keys: Sequence[str]) -> pl.DataFrame:
    values, deal = pl.col(keys), pl.col("deal").cast(pl.Int64)
    sums = games.group_by("cell").agg(
        values.sum().name.prefix("sum_"),
        values.count().name.prefix("count_"),
        (values * values).sum().name.prefix("square_"),
        rows=pl.len(),
        first=deal.min(),
        last=deal.max(),
        deal_total=deal.sum(),
    )
    first, last, rows = pl.col("first"), pl.col("last"), pl.col("rows").cast(pl.Int64)
    consecutive = (last - first + 1 == rows) & (2 * pl.col("deal_total") == (first + last) * rows)
    return sums.collect(engine="streaming").with_columns(once_a_deal=consecutive).sort("cell")


def _between_deals(
    games: pl.LazyFrame, cells: pl.DataFrame, group_of: np.ndarray, keys: Sequence[str], influence: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By value and group: the sum of the squares of each deal's influence on the mean, the deals, and the even deals.

    `influence` has, by value and cell: the group's mean, the cell's mean residual, and the weight of one game.
    """
    numbers = cells["cell"].to_numpy()
    place_of = by_cell(numbers, np.arange(len(numbers)))

    def terms(batch: pl.DataFrame) -> Iterator[np.ndarray]:
        place = place_of[batch["cell"].to_numpy()]
        for key, mean, centre, weight in zip(keys, *influence, strict=True):
            residual = batch[key].to_numpy() - mean[place]
            counts = ~np.isnan(residual)
            yield (np.where(counts, residual, 0) - centre[place]) * weight[place]
            yield counts * weight[place]

    variances, deals, squared_weights = np.zeros((3, len(keys), group_of.max() + 1))
    span = range(cells["first"].to_numpy().min(), cells["last"].to_numpy().max() + 1)
    for sums in deal_sums(games, by_cell(numbers, group_of), span, terms, 2 * len(keys)):
        variances += np.einsum("vgd,vgd->vg", sums[::2], sums[::2])
        deals += np.count_nonzero(sums[1::2], axis=2)
        squared_weights += np.einsum("vgd,vgd->vg", sums[1::2], sums[1::2])
    return variances, deals, ratio(1, squared_weights).round(6)


def with_intervals(means: pl.DataFrame, share: bool | np.ndarray) -> pl.DataFrame:
    """Add `low` and `high` to `clustered_means`: Student's, or for a share Wilson's at its effective sample size."""
    mean, variance, deals, games = (means[name].to_numpy() for name in ("mean", "variance", "deals", "games"))
    student = t_difference(mean, np.sqrt(variance * ratio(deals, deals - 1)), deals - 1)
    low, high = share_interval(np.clip(mean, 0, 1), variance, means["even_deals"].to_numpy(), games)
    return means.with_columns(low=np.where(share, low, student.low), high=np.where(share, high, student.high))
