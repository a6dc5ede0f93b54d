"""The doubt that a calibration leaves, as the tables that its policy may stand for."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.experiment.plan.model import Cell

_FEWEST_DEALS = 1000


def plausible_lineups(cells: Sequence[Cell]) -> list[list[Cell]]:
    """The cells as each table would play them: those under `plausible`, or else the ends of `mistakes_interval`."""
    fitted = [spec.parameters for cell in cells for spec in cell.policies if spec.parameters.get("mistakes_interval")]
    # Where `mistakes` is what the cells vary, the ends of its interval would make them all alike.
    varied = len({one.get("mistakes") for one in fitted}) > len({tuple(one["mistakes_interval"]) for one in fitted})

    def dials_of(spec: PolicySpec) -> Sequence[Mapping[str, float]]:
        ends = () if varied else spec.parameters.get("mistakes_interval") or ()
        return spec.plausible or [{"mistakes": float(end)} for end in ends]

    def with_dials(spec: PolicySpec, index: int) -> PolicySpec:
        lineups = dials_of(spec)
        return replace(spec, parameters={**spec.parameters, **lineups[index % len(lineups)]}) if lineups else spec

    return [
        [replace(cell, policies=tuple(with_dials(spec, index) for spec in cell.policies)) for cell in cells]
        for index in range(max(len(dials_of(spec)) for cell in cells for spec in cell.policies))
    ]


def deals_a_lineup(deals: int, lineups: int) -> int:
    """The deals for each lineup. Together they play twice the usual number, but each plays at least 1,000."""
    return min(deals, max(_FEWEST_DEALS, math.ceil(2 * deals / max(lineups, 1))))


def best_fit_only(frame: pl.DataFrame, cells: Sequence[Cell], advice: str = "") -> pl.DataFrame:
    """An answer that did not try these cells' plausible tables, with a caveat if they have any."""
    if not (lineups := plausible_lineups(cells)):
        return frame
    caveat = (
        f"This is for the best fit alone, and leaves out its {formatting.counted(len(lineups), 'plausible table')}."
    )
    return frame.with_columns(caveat=pl.lit(formatting.sentences(formatting.caveat(frame), caveat, advice)))
