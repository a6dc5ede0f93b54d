"""What takes part in a race, and how it stands against its target and limits."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import polars as pl

from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.tuning.targets import Goal
from tembo_sim.experiment.plan.model import Cell

_PATIENCE = 1.4  # a candidate is looked at often, so it drops out only on an interval this much wider than 95%


@dataclass(frozen=True)
class Check:
    """One mean against the band in which it should lie. `scale` makes misses of different measures comparable."""

    goal: Goal
    kind: str  # "target", "cell" or "limit"
    estimate: dict
    band: tuple[float, float]
    scale: float

    @property
    def miss(self) -> float:
        """How far outside the band, or if negative, inside."""
        return max(self.band[0] - self.estimate["mean"], self.estimate["mean"] - self.band[1]) / self.scale

    @property
    def ruled_out(self) -> bool:
        mean, low, high = (self.estimate[name] for name in ("mean", "low", "high"))
        return mean + _PATIENCE * (high - mean) < self.band[0] or mean - _PATIENCE * (mean - low) > self.band[1]

    @property
    def words(self) -> str:
        """The value of a limited measure in words, with a remark if it is beyond its limit."""
        found = f"{self.estimate['measure']} {formatting.amount(self.estimate['mean'], self.estimate['share'])}"
        return f"{found} (beyond its limit)" if self.miss > 0 else found

    @property
    def settled(self) -> bool:
        low, high = self.estimate["low"], self.estimate["high"]
        return (self.band[0] <= low and high <= self.band[1]) or high - low <= self.scale


@dataclass(eq=False)
class Candidate:
    """A mode, or changes to a map, with the goals' cells so changed, and what it has shown so far."""

    mode: tuple[Any, ...]
    cells: list[Cell]
    deals: int = 0
    games: pl.DataFrame | None = None
    checks: list[Check] = field(default_factory=list)
    estimates: dict[str, dict] = field(default_factory=dict)  # by measure, for the last goal

    @property
    def miss(self) -> float:
        if not any(check.kind == "target" for check in self.checks):
            return math.inf
        return max(check.miss for check in self.checks)

    @property
    def ruled_out(self) -> bool:
        return any(check.ruled_out for check in self.checks)


def nearest_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: candidate.miss)
