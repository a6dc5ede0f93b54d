"""Means over cells that share their deals. A deal is the unit of chance, so errors are clustered by deal."""

from collections.abc import Iterator, Mapping

import numpy as np
import polars as pl

from tembo_sim.statistics.differences import ratio, t_difference
from tembo_sim.statistics.intervals import wilson

BLOCK_ROWS = 1_000_000
_DEALS_A_STRIP = 16


def deal_blocks(games: pl.LazyFrame, rows: int | None = None) -> Iterator[pl.DataFrame]:
    """The games in blocks of whole deals and about so many rows, so that memory does not grow with the run."""
    strip = pl.col("deal") // _DEALS_A_STRIP
    sizes = games.group_by(strip).len().collect(engine="streaming").sort("deal")
    block = (pl.col("len").cast(pl.Int64).cum_sum() - 1) // (rows or BLOCK_ROWS)
    for _, first, last in sizes.group_by(block, maintain_order=True).agg(a=pl.min("deal"), b=pl.max("deal")).rows():
        wanted = pl.col("deal").is_between(first * _DEALS_A_STRIP, (last + 1) * _DEALS_A_STRIP, closed="left")
        yield games.filter(wanted).collect(engine="streaming")


def clustered_means(games: pl.LazyFrame, groups: Mapping[int, int], values: Mapping[str, pl.Expr]) -> pl.DataFrame:
    """For each group of cells and each value: `group`, `name`, `games`, `deals`, `mean` and its `variance`.

    `groups` gives each cell's group. Cells weigh the same however many games they have. A null leaves its game out,
    which makes the mean a ratio; its variance is the linearised one, with the cells as fixed strata.
    """
    keys = [f"v{index}" for index in range(len(values))]
    games = games.select(
        "cell", "deal", *(value.cast(pl.Float64).alias(key) for key, value in zip(keys, values.values(), strict=True))
    ).filter(pl.col("cell").is_in(list(groups)))
    cells = _cell_terms(games, groups, keys)
    sums = [_squared_influences(block, cells, keys) for block in deal_blocks(games)]
    if not sums:
        return pl.DataFrame(schema=_SCHEMA)
    totals = pl.concat(sums).group_by("group").sum()
    means = cells.group_by("group").agg(pl.col(r"^mean_.*$").first(), pl.col(r"^count_.*$").sum())
    both = means.join(totals, on="group")
    tables = [
        both.select(
            "group", name=pl.lit(name), games=f"count_{key}", deals=f"deals_{key}", mean=f"mean_{key}", variance=key
        )
        for key, name in zip(keys, values, strict=True)
    ]
    return pl.concat(tables).cast(pl.Schema(_SCHEMA)).filter(pl.col("games") > 0).sort("group", maintain_order=True)


_SCHEMA = {
    "group": pl.Int64(),
    "name": pl.String(),
    "games": pl.Int64(),
    "deals": pl.Int64(),
    "mean": pl.Float64(),
    "variance": pl.Float64(),
}


def _cell_terms(games: pl.LazyFrame, groups: Mapping[int, int], keys: list[str]) -> pl.DataFrame:
    """For each cell and value: its group's mean, its own mean residual, and the weight of one of its games."""
    cells = (
        games.group_by("cell")
        .agg(pl.len(), pl.col(keys).sum(), pl.col(keys).count().name.prefix("count_"))
        .collect(engine="streaming")
        .sort("cell")
        .with_columns(group=pl.col("cell").replace_strict(dict(groups), return_dtype=pl.Int64))
    )
    for key in keys:
        total, count, rows = pl.col(key), pl.col(f"count_{key}"), pl.col("len")
        weight = (count / rows).sum().over("group")
        mean = (total / rows).sum().over("group") / weight
        terms = {"mean": mean, "centre": (total - mean * count) / rows, "weight": 1 / (rows * weight)}
        cells = cells.with_columns(term.alias(f"{name}_{key}") for name, term in terms.items())
    return cells


def _squared_influences(block: pl.DataFrame, cells: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    place = cells["cell"].search_sorted(block["cell"])
    columns = {"group": cells["group"].gather(place), "deal": block["deal"]}
    for key in keys:
        mean, centre, weight = (cells[f"{name}_{key}"].gather(place) for name in ("mean", "centre", "weight"))
        columns[key] = ((block[key] - mean).fill_null(0) - centre) * weight
        columns[f"deals_{key}"] = block[key].is_not_null()
    seen = pl.col(r"^deals_.*$")
    by_deal = pl.DataFrame(columns).group_by("group", "deal").agg(pl.col(keys).sum(), seen.any())
    return by_deal.group_by("group").agg((pl.col(keys) ** 2).sum(), seen.sum().cast(pl.Int64))


def with_intervals(means: pl.DataFrame, share: bool | np.ndarray) -> pl.DataFrame:
    """Add `low` and `high` to `clustered_means`: Student's, or for a share Wilson's at its effective sample size."""
    mean, variance, deals, games = (means[name].to_numpy() for name in ("mean", "variance", "deals", "games"))
    student = t_difference(mean, np.sqrt(variance * ratio(deals, deals - 1)), deals - 1)
    rate = np.clip(mean, 0, 1)
    spread = rate * (1 - rate)
    effective = np.where(spread < 1e-12, deals, np.where(variance < 1e-24, games, ratio(spread, variance, 1)))
    low, high = wilson(rate * effective, effective)
    return means.with_columns(low=np.where(share, low, student.low), high=np.where(share, high, student.high))
