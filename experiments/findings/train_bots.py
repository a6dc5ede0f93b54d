"""Train the weights of `learned` that Bumuntu and the farms ship with, from nothing.

python experiments/findings/train_bots.py FOLDER

It writes a file for each game, which belongs in the game's package as `learned.npz`.
"""

import sys
from pathlib import Path

from tembo_sim.experiment.reading import read_experiment

EXPERIMENTS = Path(__file__).parents[1]
COURSES = {  # the experiments whose set-ups it is trained on, and its training games
    "bumuntu": (["bumuntu.yaml"], 12_000),
    "tembisa-farms": (["tembisa-farms-seats.yaml", "tembisa-farms.yaml"], 30_000),
}
SEED = 7  # of no experiment

for name, (files, games) in COURSES.items():
    experiments = [read_experiment(EXPERIMENTS / file) for file in files]
    setups = [cell.setup for experiment in experiments for cell in experiment.cells]
    weights = experiments[0].game.trainer.train(setups, games, SEED)
    Path(sys.argv[1], f"{name}.npz").write_bytes(weights)
