import gc
import os
import signal
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from tembo_sim.cli.app import main

pytest_plugins = ["tests.small_runs"]

ROOT = Path(__file__).parents[1]

# With `--dist loadfile`, each worker takes the next file in this order, and then the rest. The first compiles every
# game, while the other worker has tests that need little compiled code. No long file is left to run alone at the end.
FIRST = ("engine/conformance/test_every_game.py", "analysis", "experiment/execution", "test_notebooks.py")

# numba, scipy and pandas leave many objects, which by default Python searches for cycles far too often.
gc.set_threshold(50_000)

# The matrices here are small, and idle BLAS threads spin in every process that is started.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# The same examples on every run, and no limit that a busy machine or a first compile could break.
settings.register_profile(
    "repeatable", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")

# Processes that the tests start, from any folder, use this checkout.
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))

# Under a shell's `&` Ctrl-C is ignored, and the processes that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    first = [(ROOT / "tests" / name).resolve(strict=True) for name in FIRST]
    items.sort(key=lambda item: [not item.path.is_relative_to(path) for path in first])


def pytest_collection_finish():
    gc.freeze()  # what has been imported stays to the end


@pytest.fixture(autouse=True, scope="session")
def _brief_default_training():
    """Otherwise each test that names no policy for a user's game would train for minutes."""
    from tembo_sim.engine.contract import teaching
    from tembo_sim.engine.learning.loop import Budget

    teaching.DEFAULT_BUDGET = Budget(games=5000, effort=1e7)


class Finished(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def command(capsys):
    """Run `tembo-sim` in this process."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Finished(ended.value.code or 0, *capsys.readouterr())

    return run
