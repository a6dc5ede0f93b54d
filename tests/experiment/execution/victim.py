"""A run that does little but write files, to be killed. A fork server imports it once, so each start is instant."""

import pyarrow.parquet  # noqa: F401

from tembo_sim.experiment.execution import scheduler
from tembo_sim.experiment.plan.chunks import CellPlayer
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.experiment.storage import writer
from tests.experiment.toys import memory

EXPERIMENT = memory(games=2003, keep_moves=100, policy=["random", "recall"], sweep={"go_again": [True, False]})
CellPlayer(EXPERIMENT, EXPERIMENT.cells[0]).compile()


def run_in_small_parts(folder):
    scheduler.MAX_TASK_GAMES, writer.MAX_PART_BYTES = 23, 1
    run_experiment(EXPERIMENT, folder, jobs=2)
