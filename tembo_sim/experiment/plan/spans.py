"""How a cell's games are numbered: game `n` is play `n % plays` of deal `n // plays`."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.experiment.plan.model import Cell, Experiment


class Span(NamedTuple):
    """Games `start .. stop - 1` of one cell."""

    cell: int
    start: int
    stop: int

    @property
    def games(self) -> int:
        return self.stop - self.start

    def numbers(self) -> np.ndarray:
        return np.arange(self.start, self.stop)


def rotations(game: Game, cell: Cell) -> int:
    """How many seatings of the cell's line-up are played."""
    mixed = any(spec != cell.policies[0] for spec in cell.policies[1:])
    return len(cell.policies) if mixed and not game.cooperative else 1


def plays_a_deal(experiment: Experiment, cell: Cell) -> int:
    return experiment.plays * rotations(experiment.game, cell)


def seating(game: Game, cell: Cell, play: int) -> tuple[PolicySpec, ...]:
    """The policy in each seat in that play of any deal."""
    shift = play % rotations(game, cell)
    return tuple(cell.policies[(seat - shift) % len(cell.policies)] for seat in range(cell.setup.settings.players))


def gaps(wanted: Span, played: Iterable[Span]) -> list[Span]:
    """What is left of `wanted` once these spans of the same cell are taken out."""
    found, reached = [], wanted.start
    for span in sorted(played):
        found.append(Span(wanted.cell, reached, min(span.start, wanted.stop)))
        reached = max(reached, span.stop)
    found.append(Span(wanted.cell, reached, wanted.stop))
    return [span for span in found if span.games > 0]


def joined(spans: Iterable[Span]) -> list[Span]:
    """The same games in order, with neighbours made one."""
    result: list[Span] = []
    for span in sorted(spans):
        if result and (result[-1].cell, result[-1].stop) == (span.cell, span.start):
            result[-1] = result[-1]._replace(stop=span.stop)
        else:
            result.append(span)
    return result
