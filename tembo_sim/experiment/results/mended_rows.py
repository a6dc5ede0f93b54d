"""Rows as today's game writes them, whichever release stored them."""

import polars as pl

from tembo_sim.engine.contract.match import Match
from tembo_sim.experiment.plan.model import Experiment


def mended_columns(experiment: Experiment) -> dict[str, pl.Expr]:
    """Expressions for `with_columns` that correct what an earlier release stored. Correct rows do not change."""
    game, found = experiment.game, dict[str, list[tuple[pl.Expr, list[int]]]]()
    for number in sorted({number for numbers in experiment.added_rules.values() for number in numbers}):
        for name, value in game.insight.mended_columns(Match(game, experiment.cells[number].setup)).items():
            ways = found.setdefault(name, [])
            if (cells := next((cells for known, cells in ways if known.meta.eq(value)), None)) is None:
                ways.append((value, cells := []))
            cells.append(number)
    return {
        name: pl.coalesce(*(pl.when(pl.col("cell").is_in(cells)).then(value) for value, cells in ways), name)
        for name, ways in found.items()
    }
