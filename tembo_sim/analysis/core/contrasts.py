"""The difference between two sides, each of one or more cells: deal by deal where they share deals."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from tembo_sim.analysis.core.like_cells import distinct_games
from tembo_sim.analysis.core.measures import Measure
from tembo_sim.analysis.core.pooling import group_means
from tembo_sim.analysis.core.selection import Run
from tembo_sim.experiment.results.repeats import repeated_cells
from tembo_sim.statistics.by_deal import by_cell, deal_sums
from tembo_sim.statistics.differences import ALPHA, Difference, holm, paired_means, paired_shares, ratio, unpaired

Contrast = Sequence[tuple[int, int]]  # pairs of cells, baseline first, whose differences are averaged

_SUMS = ("deals", "games", "before", "total", "squares", "moved", "up", "down", "differing", "unlike")
_PAIRS_AT_ONCE = 250_000


def _columns(difference: Difference) -> dict[str, np.ndarray]:
    return dict(zip(("difference", "low", "high", "error", "p_value"), difference, strict=True))


def _stretch_sums(sums: np.ndarray, before: np.ndarray, after: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """For each contrast, over the deals of this stretch that all its cells have played: `_SUMS`, then the extras.

    `sums` has, by cell and deal: the games, those with a value, the value, and the extras. A contrast's pairs of cells
    are `before[i]` and `after[i]`, from its index in `starts` to the next.
    """
    plays, counts, totals, *extras = sums
    means = ratio(totals, counts)
    valued = (counts[before] > 0) & (counts[after] > 0)

    def over_pairs(terms: np.ndarray) -> np.ndarray:
        return (
            terms.astype(float, copy=False)
            if len(starts) == len(terms)
            else np.add.reduceat(terms, starts, dtype=float)
        )

    pairs = over_pairs(valued)
    used = (pairs > 0) & (over_pairs((plays[before] == 0) | (plays[after] == 0)) == 0)
    scale = ratio(used, pairs)
    # Rounded, because means of the same numbers in another order differ in the last bit.
    changes = ((means[after] - means[before]) * valued).round(12)
    change = (over_pairs(changes) * scale).round(10)
    terms = [used, over_pairs(plays[after]) * used, over_pairs(means[before] * valued) * scale]
    terms += [change, change**2, np.abs(change), change == 1, change == -1, change != 0]
    terms.append(over_pairs(changes != 0) * used)  # changes in two cells can cancel within a deal
    found = [term.sum(axis=1) for term in terms]
    sizes = np.diff([*starts, len(before)])
    for shares in (ratio(extra, plays) for extra in extras):
        found.append((over_pairs(shares[after] - shares[before]) * used).sum(axis=1) / sizes)
    return np.array(found)


def _contrast_sums(
    games: pl.LazyFrame, contrasts: Sequence[Contrast], measure: Measure, extras: Mapping[str, pl.Expr]
) -> pl.DataFrame:
    cells, pairs = np.unique([pair for contrast in contrasts for pair in contrast], return_inverse=True)
    starts = np.cumsum([0, *map(len, contrasts)])[:-1]
    games = games.filter(pl.col("cell").is_in(cells.tolist())).select("cell", "deal", value=measure.value, **extras)
    first, last = games.select(a=pl.min("deal"), b=pl.max("deal")).collect(engine="streaming").row(0)

    def terms(batch: pl.DataFrame) -> Iterator[np.ndarray]:
        value = batch["value"]
        yield from (np.ones(len(batch)), value.is_not_null().to_numpy(), value.fill_null(0).to_numpy())
        yield from (batch[name].to_numpy() for name in extras)

    total = np.zeros((len(_SUMS) + len(extras), len(contrasts)))
    deals = range(0) if first is None else range(first, last + 1)
    for sums in deal_sums(games, by_cell(cells, np.arange(len(cells))), deals, terms, 3 + len(extras)):
        for part in np.array_split(sums, max(1, len(pairs) * sums.shape[2] // _PAIRS_AT_ONCE), axis=2):
            total += _stretch_sums(part, pairs[:, 0], pairs[:, 1], starts)
    table = pl.DataFrame(dict(zip([*_SUMS, *extras], total, strict=True))).with_row_index("contrast")
    return table.cast(dict.fromkeys(("contrast", "deals", "games"), pl.Int64)).filter(pl.col("deals") > 0)


def _counted_once(sums: pl.DataFrame, contrasts: Sequence[Contrast], repeated: set[int]) -> pl.DataFrame:
    """Where each cell of a contrast repeats one game, all its deals are the same, and one stands for them."""
    alike = [index for index, pairs in enumerate(contrasts) if all(map(repeated.issuperset, pairs))]
    copies = pl.when(pl.col("contrast").is_in(alike)).then("deals").otherwise(1)
    return sums.with_columns(pl.exclude("contrast") / copies).cast(sums.schema)


def paired_contrasts(
    run: Run, contrasts: Sequence[Contrast], measure: Measure, extras: Mapping[str, pl.Expr] | None = None
) -> pl.DataFrame:
    """A row for each contrast whose cells share a deal. `extras` are further values, whose mean shifts come too."""
    extras = extras or {}
    sums = _contrast_sums(run.games, contrasts, measure, extras)
    sums = _counted_once(sums, contrasts, set(repeated_cells(run.games, run.experiment)))
    deals, up, down, differing = (sums[name].to_numpy() for name in ("deals", "up", "down", "differing"))
    all_or_nothing = measure.share & (up + down == differing)
    total, squares, moved = (sums[name].to_numpy() for name in ("total", "squares", "moved"))
    means = paired_means(total, squares, deals, step=ratio(squares, moved) if measure.share else 0)
    difference = Difference(*np.where(all_or_nothing, paired_shares(up, down, deals), means))
    return sums.select(
        "contrast",
        paired=pl.lit(True),
        deals="deals",
        games="games",
        identical=pl.col("unlike") == 0,
        baseline_mean=pl.col("before") / pl.col("deals"),
        candidate_mean=(pl.col("before") + pl.col("total")) / pl.col("deals"),
        **_columns(difference),
        **{name: pl.col(name) / pl.col("deals") for name in extras},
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
    run: Run, contrasts: Sequence[Contrast], measure: Measure, extras: Mapping[str, pl.Expr]
) -> pl.DataFrame:
    """As `paired_contrasts`, for sides that were dealt apart."""
    measures = [measure, *(Measure(name, value, share=True) for name, value in extras.items())]
    before, after = (
        _side_means(
            distinct_games(run), [frozenset(pair[side] for pair in contrast) for contrast in contrasts], measures
        )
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


def effect_frame(effects: pl.DataFrame, measure: Measure) -> pl.DataFrame:
    """Effects that were tested together, strongest first, with Holm's correction. `clear` ones survive it."""
    adjusted = holm(effects["p_value"].to_numpy())
    table = effects.select(
        "kind", "name", "games", "effect", "low", "high", p_adjusted=adjusted, clear=adjusted < ALPHA
    )
    return measure.labelled(table.sort(pl.col("effect").abs(), descending=True, maintain_order=True))


def paired_effects(run: Run, contrasts: Mapping[tuple[str, str], Contrast], measure: Measure) -> pl.DataFrame:
    """The effect table of contrasts that are given by their kind and name."""
    names = pl.DataFrame(list(contrasts), schema=["kind", "name"], orient="row")
    table = paired_contrasts(run, list(contrasts.values()), measure)
    if table.is_empty():
        raise measure.never_measured()
    return effect_frame(names[table["contrast"]].hstack(table.rename({"difference": "effect"})), measure)
