"""What each of experiments/mechanics/ does to the win rate: under `skilled`, after `train`, and under `expert`.

    python benchmarks/mechanics.py [NUMBER]...

Each figure is the gain over the base game on the same deals, under the same bot. The weights are refitted to both
games. The last column is the time that `skilled` takes for a game, against the base game.
"""

import sys
import tempfile
import time
from pathlib import Path

import polars as pl
from ruamel.yaml import YAML

import tembo_sim
from tembo_sim import analysis
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.experiment.training import train_policy

FILES = sorted((Path(__file__).parents[1] / "experiments" / "mechanics").glob("*.yaml"))
SEED, TRAINING_GAMES = 70_707, 30_000
GAMES, EXPERT_GAMES = 500, 100  # on each of four journeys
EXPERT = {"name": "expert", "simulations": 16}


def gain(file: Path, policy: object, games: int, folder: Path) -> tuple[str, str]:
    """With its interval; and how often a game the mechanic's rules fired."""
    document = YAML(typ="safe").load(file) | {"policy": policy, "games": games, "seed": SEED}
    results = tembo_sim.run(document, folder, restart=True, report=False, progress=False)
    row = analysis.compare(results).row(0, named=True)
    fired = results.games().select(pl.col("^fired_.*$").mean())
    points = [f"{100 * row[name]:+.1f}" for name in ("difference", "low", "high")]
    return "{} ({} to {})".format(*points), "".join(f"{times:.1f}" for times in (fired.row(0) if fired.width else ()))


def slowdown(file: Path) -> float:
    document = YAML(typ="safe").load(file)
    seconds = []
    for variant in document["variants"].values():
        settings = document.get("settings", {}) | variant.get("settings", {})
        started = time.process_time()
        tembo_sim.simulate("tembo", 300, journey=7, components=variant.get("components"), jobs=1, **settings)
        seconds.append(time.process_time() - started)
    return seconds[1] / seconds[0]


def main() -> None:
    print("| mechanic | fired a game | `skilled` | after `train` | `expert` | time |\n|---|--:|--:|--:|--:|--:|")
    for file in FILES:
        if sys.argv[1:] and int(file.name[:2]) not in map(int, sys.argv[1:]):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            weights, folder = Path(scratch, "weights.npz"), Path(scratch, "run")
            train_policy(
                read_experiment(file), weights, games=TRAINING_GAMES, jobs=None, overwrite=True, progress=False
            )
            skilled, fired = gain(file, "skilled", GAMES, folder)
            refitted, expert = gain(file, str(weights), GAMES, folder)[0], gain(file, EXPERT, EXPERT_GAMES, folder)[0]
        print(f"| {file.stem} | {fired} | {skilled} | {refitted} | {expert} | {slowdown(file):.1f} |", flush=True)


if __name__ == "__main__":
    main()
