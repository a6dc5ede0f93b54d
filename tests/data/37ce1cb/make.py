"""How this folder was made: run here by tembo-sim 0.2.0 (commit 37ce1cb), and never again.

`four-landmarks` has a rule that lowers `landmarks_needed`. `extended` is a run of 0.1.0 to which this release added games.
"""

import json
import shutil
from pathlib import Path

import tembo_sim
from tembo_sim import analysis
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.training import train_policy

RULES = [
    {"when": "landmark", "effect": "rest", "amount": 1},
    {"name": "second wind", "ability": "free", "uses": 1, "effect": "gain_token"},
]
RUNS = {
    "house-rules": {
        "game": "tembo",
        "games": 8,
        "policy": "family",
        "variants": {"base": {}, "house": {"components": {"house_rules": RULES}}},
    },
    "simple-game": {"game": "four_piles.py:FourPiles", "games": 5, "policy": {"name": "lookahead", "simulations": 12}},
    "own-bot": {"game": "four_piles.py:FourPiles", "games": 5, "policy": "bot.py:greedy"},
    "data-file": {"game": "race.py:Race", "games": 8, "policy": "random"},
}

for name, document in RUNS.items():
    folder = Path("runs", name)
    results = tembo_sim.run(document | {"keep_moves": 1}, folder, jobs=1, report=False)
    shutil.rmtree(folder / ".work")
    (folder / "run.json").write_text((folder / "run.json").read_text().replace(f"{Path.cwd()}/", ""))
    (folder / "summary.json").write_text(json.dumps(results.summary().to_dicts(), indent=1) + "\n")
    (folder / "record.jsonl").write_text(json.dumps(results.replay(len(results.experiment.cells) - 1, 0).record) + "\n")
small = {"game": "tembo", "games": 60, "settings": {"players": 2}}
analysis.calibrate(small, "playtests.csv", out="calibrated.yaml", jobs=1)
hard = {"game": "tembo", "settings": {"players": 2, "hand_size": 2, "support": 0}}
train_policy(build_experiment(hard), Path("trained.npz"), games=30000, jobs=1)
