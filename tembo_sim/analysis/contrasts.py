"""The difference between two sides, each of one or more cells: deal by deal where they share deals."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from tembo_sim.analysis.measures import Measure
from tembo_sim.analysis.pooling import group_means
from tembo_sim.statistics.clustered import deal_blocks
from tembo_sim.statistics.differences import ALPHA, Difference, holm, paired_means, paired_shares, unpaired

Contrast = Sequence[tuple[int, int]]  # pairs of cells, baseline first, whose differences are averaged


def _columns(difference: Difference) -> dict[str, np.ndarray]:
    return dict(zip(("difference", "low", "high", "error", "p_value"), difference, strict=True))


def _deal_differences(block: pl.DataFrame, pairs: pl.DataFrame, extras: Sequence[str]) -> pl.DataFrame:
    """Each contrast's mean difference in each deal that all its cells have played."""
    values = ["value", *extras]
    means = block.group_by("cell", "deal").agg(pl.col(values).mean(), plays=pl.len()).lazy()
    sides = pairs.lazy().join(means, left_on="candidate", right_on="cell")
    sides = sides.join(means, left_on=["baseline", "deal"], right_on=["cell", "deal"], suffix="_before")
    counts = pl.col("value").is_not_null() & pl.col("value_before").is_not_null()
    return (
        sides.with_columns(pl.when(counts).then(name).alias(name) for name in ("value", "value_before"))
        .group_by("contrast", "deal")
        .agg(
            *((pl.col(name) - pl.col(f"{name}_before")).mean() for name in values),
            before=pl.mean("value_before"),
            games=pl.sum("plays"),
            whole=pl.len() == pl.first("size"),
        )
        .filter("whole", pl.col("value").is_not_null())
        .collect()
    )


def _sums(differences: pl.DataFrame, extras: Sequence[str]) -> pl.DataFrame:
    value = pl.col("value").round(12)  # means of the same numbers in another order differ in the last bit
    return differences.group_by("contrast").agg(
        pl.col("before", *extras).sum(),
        games=pl.col("games").cast(pl.Int64).sum(),
        deals=pl.len().cast(pl.Int64),
        total=value.sum(),
        squares=(value**2).sum(),
        up=(value == 1).sum().cast(pl.Int64),
        down=(value == -1).sum().cast(pl.Int64),
        differing=(value != 0).sum().cast(pl.Int64),
    )


def paired_contrasts(
    games: pl.LazyFrame, contrasts: Sequence[Contrast], measure: Measure, extras: Mapping[str, pl.Expr] | None = None
) -> pl.DataFrame:
    """A row for each contrast whose cells share a deal. `extras` are further values, whose mean shifts come too."""
    extras = extras or {}
    pairs = pl.DataFrame(
        [(index, *pair, len(contrast)) for index, contrast in enumerate(contrasts) for pair in contrast],
        schema=["contrast", "baseline", "candidate", "size"],
        orient="row",
    )
    values = {name: value.cast(pl.Float32) for name, value in extras.items()}
    games = games.select(pl.col("cell").cast(pl.Int64), "deal", value=measure.value, **values)
    games = games.filter(pl.col("cell").is_in(pl.concat([pairs["baseline"], pairs["candidate"]]).unique().to_list()))
    blocks = [_sums(_deal_differences(block, pairs, [*extras]), [*extras]) for block in deal_blocks(games, 400_000)]
    sums = pl.concat(blocks).group_by("contrast").sum().sort("contrast")
    deals, up, down, differing = (sums[name].to_numpy() for name in ("deals", "up", "down", "differing"))
    all_or_nothing = measure.share & (up + down == differing)
    means = paired_means(sums["total"].to_numpy(), sums["squares"].to_numpy(), deals)
    difference = Difference(*np.where(all_or_nothing, paired_shares(up, down, deals), means))
    return sums.select(
        "contrast",
        paired=pl.lit(True),
        deals="deals",
        games="games",
        identical=pl.col("differing") == 0,
        baseline_mean=pl.col("before") / pl.col("deals"),
        candidate_mean=(pl.col("before") + pl.col("total")) / pl.col("deals"),
        **_columns(difference),
        **{name: pl.col(name).cast(pl.Float64) / pl.col("deals") for name in extras},
    )


def _side_means(games: pl.LazyFrame, sides: Sequence[frozenset[int]], measures: Sequence[Measure]) -> pl.DataFrame:
    """Sides that share no cell, as nearly all do, are taken in one pass."""
    left, tables = list(dict.fromkeys(sides)), []
    while left:
        taken: set[int] = set()
        groups: dict[frozenset[int], int] = {}
        for side in left:
            if taken.isdisjoint(side):
                groups[side] = len(groups)
                taken |= side
        owners = [(contrast, groups[side]) for contrast, side in enumerate(sides) if side in groups]
        means = group_means(games, map(sorted, groups), measures)
        tables.append(pl.DataFrame(owners, schema=["contrast", "group"], orient="row").join(means, "group"))
        left = [side for side in left if side not in groups]
    return pl.concat(tables)


def unpaired_contrasts(
    games: pl.LazyFrame, contrasts: Sequence[Contrast], measure: Measure, extras: Mapping[str, pl.Expr]
) -> pl.DataFrame:
    """As `paired_contrasts`, for sides that were dealt apart."""
    measures = [measure, *(Measure(name, value, share=True) for name, value in extras.items())]
    before, after = (
        _side_means(games, [frozenset(pair[side] for pair in contrast) for contrast in contrasts], measures)
        for side in (0, 1)
    )
    both = after.join(before, ["contrast", "measure"], suffix="_before").sort("contrast")
    main = both.filter(measure=measure.name)
    baseline, candidate = (main.select(f"mean{s}", f"low{s}", f"high{s}").to_numpy().T for s in ("_before", ""))
    table = main.select(
        "contrast",
        paired=pl.lit(False),
        deals=pl.min_horizontal("deals", "deals_before"),
        games="games",
        identical=pl.lit(False),
        baseline_mean="mean_before",
        candidate_mean="mean",
        **_columns(unpaired(baseline, candidate)),
    )
    for name in extras:
        shift = both.filter(measure=name).select("contrast", (pl.col("mean") - pl.col("mean_before")).alias(name))
        table = table.join(shift, "contrast", maintain_order="left")
    return table


def effect_table(effects: pl.DataFrame, measure: Measure) -> pl.DataFrame:
    """Effects that were tested together, strongest first, with Holm's correction. `clear` ones survive it."""
    adjusted = holm(effects["p_value"].to_numpy())
    table = effects.select(
        "kind", "name", "games", "effect", "low", "high", p_adjusted=adjusted, clear=adjusted < ALPHA
    )
    return measure.labelled(table.sort(pl.col("effect").abs(), descending=True, maintain_order=True))


def paired_effects(
    games: pl.LazyFrame, contrasts: Mapping[tuple[str, str], Contrast], measure: Measure
) -> pl.DataFrame:
    """The effect table of contrasts that are given by their kind and name."""
    names = pl.DataFrame(list(contrasts), schema=["kind", "name"], orient="row")
    table = paired_contrasts(games, list(contrasts.values()), measure)
    return effect_table(names[table["contrast"]].hstack(table.rename({"difference": "effect"})), measure)
