"""How long an experiment will take, from a few games of a sample of its cells."""

import random
import threading
import time
from collections import defaultdict

import numpy as np

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.play import StopFlag
from tembo_sim.engine.lineup import Lineup
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.spans import plays_a_deal, seating

_SAMPLED_CELLS = 12
_SECONDS_A_CELL = 0.1
_LONGEST_WAIT_SECONDS = 10.0  # for one game; a slower one is counted as this long


def cell_games(experiment: Experiment, cell: Cell) -> int:
    return experiment.games * plays_a_deal(experiment, cell)


def _seconds_a_game(experiment: Experiment, cell: Cell) -> float:
    lineup = Lineup(Match(experiment.game, cell.setup, cell.pin), seating(experiment.game, cell, 0))
    lineup.compile()
    games = 1
    while True:
        stop = StopFlag()
        timer = threading.Timer(_LONGEST_WAIT_SECONDS, stop.set)
        timer.start()
        start = time.perf_counter()
        try:
            played = lineup.play(experiment.seed, np.arange(games), np.zeros(games, int), stop)
        finally:
            timer.cancel()
        seconds = time.perf_counter() - start
        if seconds > _SECONDS_A_CELL / 2 or games >= experiment.games:
            return seconds / max(len(played.rows), 1)
        games = min(games * 4, experiment.games)


def core_seconds(experiment: Experiment) -> float:
    """Seconds of play on one core. Policies differ most in speed, so each is sampled apart."""
    groups: dict[tuple[str, ...], list[Cell]] = defaultdict(list)
    for cell in experiment.cells:
        groups[tuple(spec.label for spec in cell.policies)].append(cell)
    strata = list(groups.values()) if len(groups) <= _SAMPLED_CELLS else [list(experiment.cells)]
    total = 0.0
    for cells in strata:
        sample = random.Random(0).sample(cells, min(len(cells), _SAMPLED_CELLS // len(strata)))
        seconds = sum(_seconds_a_game(experiment, cell) for cell in sample) / len(sample)
        total += seconds * sum(cell_games(experiment, cell) for cell in cells)
    return total
