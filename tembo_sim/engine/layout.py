"""Helpers for policies whose parameters hold addresses and whose scratch space has several parts."""

from dataclasses import dataclass
from typing import Any

from tembo_sim.engine.policy import CompiledPolicy

_CACHE_LINE = 64


def whole_lines(size: int) -> int:
    """A size rounded up, so that what follows it starts on a cache line."""
    return -(-size // _CACHE_LINE) * _CACHE_LINE


@dataclass(frozen=True)
class HoldingPolicy(CompiledPolicy):
    held: tuple[Any, ...] = ()  # what the addresses among its parameters point to, kept alive
