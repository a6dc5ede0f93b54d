"""Cells that play one game over and over: a pinned deal, under policies with no chance in them."""

import polars as pl

from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.spans import rotations

ONE_GAME_ADVICE = "To get a rate, add `reshuffle: true` to the pin, or give the policy some `mistakes`."


def may_repeat(cell: Cell) -> bool:
    fixed = cell.pin is not None and not cell.pin.reshuffle
    return fixed and not any(spec.parameters.get("mistakes") for spec in cell.policies)


def repeated_cells(games: pl.LazyFrame, experiment: Experiment) -> list[int]:
    """A policy does not say whether it uses chance, so these are the pinned cells whose games all have the same row."""
    seatings = {n: rotations(experiment.game, cell) for n, cell in enumerate(experiment.cells) if may_repeat(cell)}
    if not seatings:
        return []
    results = [name for column in experiment.game.columns for name in column.names]
    seating = pl.col("play") % pl.col("cell").replace_strict(seatings, default=1)
    row = pl.struct(results).hash()
    pinned = games.filter(pl.col("cell").is_in(list(seatings)))
    alike = pinned.group_by("cell", seating).agg(alike=(row.min() == row.max()) & (pl.len() > 1))
    cells = alike.group_by("cell").agg(pl.all("alike")).filter("alike")
    return sorted(cells.collect(engine="streaming")["cell"])


def without_repeats(games: pl.LazyFrame, repeated: list[int]) -> pl.LazyFrame:
    """The games, keeping only the first deal of each repeated cell."""
    if not repeated:
        return games
    is_repeated = pl.col("cell").is_in(repeated)
    firsts = games.filter(is_repeated).group_by("cell").agg(pl.min("deal")).collect(engine="streaming")
    return games.filter(
        ~is_repeated | (pl.col("deal") == pl.col("cell").replace_strict(dict(firsts.rows()), default=0))
    )
