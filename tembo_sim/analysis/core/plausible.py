"""The doubt that a calibration leaves, as the tables that its policy may stand for."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.experiment.plan.model import Cell

_FEWEST_DEALS = 1000


def plausible_tables(cells: Sequence[Cell]) -> list[list[Cell]]:
    """The cells as each table would play them: those under `plausible`, or else the ends of `mistakes_interval`."""
    fitted = [spec.parameters for cell in cells for spec in cell.policies if spec.parameters.get("mistakes_interval")]
    # Where `mistakes` is what the cells vary, the ends of its interval would make them all alike.
    varied = len({one.get("mistakes") for one in fitted}) > len({tuple(one["mistakes_interval"]) for one in fitted})

    def tables_of(spec: PolicySpec) -> Sequence[Mapping[str, float]]:
        ends = () if varied else spec.parameters.get("mistakes_interval") or ()
        return spec.plausible or [{"mistakes": float(end)} for end in ends]

    def as_table(spec: PolicySpec, index: int) -> PolicySpec:
        tables = tables_of(spec)
        return replace(spec, parameters={**spec.parameters, **tables[index % len(tables)]}) if tables else spec

    return [
        [replace(cell, policies=tuple(as_table(spec, index) for spec in cell.policies)) for cell in cells]
        for index in range(max(len(tables_of(spec)) for cell in cells for spec in cell.policies))
    ]


def deals_a_table(deals: int, tables: int) -> int:
    """Together they cost twice what one policy does, unless that leaves each too few deals to tell them apart."""
    return min(deals, max(_FEWEST_DEALS, math.ceil(2 * deals / max(tables, 1))))


def best_fit_only(table: pl.DataFrame, cells: Sequence[Cell], advice: str = "") -> pl.DataFrame:
    """An answer that did not try these cells' plausible tables, with a caveat if they have any."""
    if not (tables := plausible_tables(cells)):
        return table
    caveat = f"This is for the best fit alone, and leaves out its {formatting.counted(len(tables), 'plausible table')}."
    return table.with_columns(caveat=pl.lit(formatting.sentences(formatting.caveat(table), caveat, advice)))
