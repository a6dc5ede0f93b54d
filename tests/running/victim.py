"""A run that does little but write files, to be killed. A fork server imports it once, so each start is instant."""

import pyarrow.parquet  # noqa: F401

from tembo_sim.experiment import schedule, store
from tembo_sim.experiment.chunks import CellPlayer
from tembo_sim.experiment.running import run_experiment
from tests.running.toys import memory

EXPERIMENT = memory(games=2003, keep_moves=100, policy=["random", "recall"], sweep={"go_again": [True, False]})
CellPlayer(EXPERIMENT, EXPERIMENT.cells[0]).compile()


def run_in_small_parts(folder):
    schedule.MAX_TASK_GAMES, store.MAX_PART_BYTES = 23, 1
    run_experiment(EXPERIMENT, folder, jobs=2)
