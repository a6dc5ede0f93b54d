"""Read a run of any size deal by deal, in pieces of bounded memory."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import polars as pl

MOST_SUMS = 6_000_000
_BATCH_ROWS = 50_000
_DEALS_A_STRIP = 16


def deal_blocks(games: pl.LazyFrame, rows: int = 1_000_000) -> Iterator[pl.DataFrame]:
    """The games in blocks of whole deals and about so many rows."""
    strip = pl.col("deal") // _DEALS_A_STRIP
    sizes = games.group_by(strip).len().collect(engine="streaming").sort("deal")
    block = (pl.col("len").cast(pl.Int64).cum_sum() - 1) // rows
    for _, first, last in sizes.group_by(block, maintain_order=True).agg(a=pl.min("deal"), b=pl.max("deal")).rows():
        wanted = pl.col("deal").is_between(first * _DEALS_A_STRIP, (last + 1) * _DEALS_A_STRIP, closed="left")
        yield games.filter(wanted).collect(engine="streaming")


def by_cell(cells: Sequence[int] | np.ndarray, values: np.ndarray) -> np.ndarray:
    """An array that a cell's number indexes."""
    table = np.zeros(max(cells) + 1, values.dtype)
    table[cells] = values
    return table


def deal_sums(
    games: pl.LazyFrame,
    slots: np.ndarray,
    deals: range,
    terms: Callable[[pl.DataFrame], Iterator[np.ndarray]],
    depth: int,
) -> Iterator[np.ndarray]:
    """Sums by term, slot and deal, for one stretch of the deals after another.

    A cell's games go to the slot `slots[cell]`. `terms` gives, for some games, `depth` numbers for each.
    """
    count = int(slots.max()) + 1
    step = max(1, MOST_SUMS // (depth * count))
    for start in range(deals.start, deals.stop, step):
        width = min(step, deals.stop - start)
        sums = np.zeros((depth, count * width))
        stretch = games if width == len(deals) else games.filter(pl.col("deal").is_between(start, start + width - 1))
        for batch in stretch.collect_batches(chunk_size=_BATCH_ROWS, maintain_order=False):
            places = slots[batch["cell"].to_numpy()] * width + (batch["deal"].to_numpy() - start)
            for total, term in zip(sums, terms(batch), strict=True):
                np.add.at(total, places, term.astype(float, copy=False))
        yield sums.reshape(depth, count, width)
