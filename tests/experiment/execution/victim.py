"""A run that does little but write files, to be killed. A fork server imports it once, so each start is instant."""

import time

import pyarrow.parquet  # noqa: F401

from tembo_sim.experiment.execution import scheduler
from tembo_sim.experiment.execution.progress import Monitor
from tembo_sim.experiment.plan.chunks import ChunkPlayer
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.experiment.storage import writer
from tests.experiment.toys import memory
from tests.processes import PATIENCE_SECONDS

EXPERIMENT = memory(games=2003, keep_moves=100, policy=["random", "recall"], sweep={"go_again": [True, False]})
ChunkPlayer(EXPERIMENT, EXPERIMENT.cells[0]).compile()


class Stall(Monitor):
    """Waits to be killed after a few parts, so that the run cannot finish first, however late the kills come."""

    parts_left = 12

    def advance(self, done, planned):
        if not self.parts_left:
            time.sleep(PATIENCE_SECONDS)
        self.parts_left -= 1


def run_in_small_parts(folder):
    scheduler.MAX_TASK_GAMES, writer.MAX_PART_BYTES = 23, 1
    run_experiment(EXPERIMENT, folder, jobs=2, progress=Stall())
