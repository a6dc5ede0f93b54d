"""Add a small result folder, in today's format, for each built-in game that has none.

    python -m tests.experiment.storage.make_stored_results

Every later version must open these, so a folder that has been released is never made again.
"""

import json
import shutil
from pathlib import Path

from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.experiment.storage.manifest import FORMAT
from tembo_sim.games import game_names

STORED = Path(__file__).parents[2] / "data" / "stored-results"


def make(name, folder):
    document = {"game": name, "games": 6, "keep_moves": 2, "policy": "random", "sweep": {"players": [2, 3]}}
    results = run_experiment(build_experiment(document, name=name), folder, jobs=1)
    shutil.rmtree(folder / ".work")
    (folder / "summary.json").write_text(json.dumps(results.summary().to_dicts(), indent=1) + "\n")


if __name__ == "__main__":
    for name in game_names():
        folder = STORED / f"format-{FORMAT}" / name
        if not folder.exists():
            make(name, folder)
            print(f"Made {folder}")
