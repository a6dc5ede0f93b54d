"""What each of experiments/mechanics/ does to the win rate under `skilled`.

    python benchmarks/mechanics.py [--size 0.1] [--all] [NUMBER]...

Each figure is the gain over the base game on the same deals, under the same bot, with its 95% margin. `--all` is far
slower, and adds the gains after `train` and under `expert`. The weights are refitted to both games together, and
"`train` adds" is what that gains in the changed game. Its last column is the time that `skilled` takes for a game,
against the base game. A smaller size also takes fewer of the mechanics.
"""

import json
import tempfile
import time
import warnings
from functools import cache
from pathlib import Path

import polars as pl
from _options import new_parser, scaled
from ruamel.yaml import YAML

import tembo_sim
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.experiment.training import train_policy

FILES = sorted((Path(__file__).parents[1] / "experiments" / "mechanics").glob("*.yaml"))
SEED, TRAINING_GAMES = 70_707, 30_000
GAMES, EXPERT_GAMES = 500, 100  # on each of four journeys
EXPERT = {"name": "expert", "simulations": 16}


@cache  # most mechanics share their base game
def play(arguments: str) -> tuple[pl.DataFrame, float]:
    started = time.process_time()
    rows = tembo_sim.simulate("tembo", seed=SEED, progress=False, **json.loads(arguments))
    return rows, time.process_time() - started


def play_both(file: Path, policy: object, games: int) -> list[tuple[pl.DataFrame, float]]:
    document = YAML(typ="safe").load(file)
    shared = {"policy": policy, "games": games, "sweep": document["sweep"]} | document.get("settings", {})
    edits = (
        each.get("settings", {}) | {"components": each.get("components")} for each in document["variants"].values()
    )
    return [play(json.dumps(shared | edit)) for edit in edits]


def difference(before: pl.DataFrame, after: pl.DataFrame) -> str:
    differences = after["won"].to_numpy().astype(float) - before["won"].to_numpy()
    return f"{100 * differences.mean():+.1f} ± {196 * differences.std(ddof=1) / len(differences) ** 0.5:.1f}"


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("numbers", nargs="*", type=int)
    parser.add_argument("--all", action="store_true")
    options = parser.parse_args()
    games, expert_games, training_games = (scaled(n, options.size) for n in (GAMES, EXPERT_GAMES, TRAINING_GAMES))
    chosen = [file for file in FILES if int(file.name[:2]) in options.numbers]
    warnings.simplefilter("ignore", UserWarning)  # that the bot was not trained with these rules
    play_both(FILES[0], "skilled", 1)  # so that loading the code is not timed
    print("| mechanic | fired a game | `skilled` |" + " after `train` | `expert` | `train` adds | time |" * options.all)
    print("|---|" + "--:|" * (6 if options.all else 2))
    for file in chosen if options.numbers else FILES[: scaled(len(FILES), options.size)]:
        (base, base_seconds), (rows, seconds) = play_both(file, "skilled", games)
        fired = "".join(f"{rows[name].to_numpy().mean():.1f}" for name in rows.columns if name.startswith("fired_"))
        if not options.all:
            print(f"| {file.stem} | {fired} | {difference(base, rows)} |", flush=True)
            continue
        with tempfile.TemporaryDirectory() as scratch:
            weights = Path(scratch, "weights.npz")
            train_policy(
                read_experiment(file), weights, games=training_games, jobs=None, overwrite=True, progress=False
            )
            (refitted_base, _), (refitted, _) = play_both(file, str(weights), games)
        (searched_base, _), (searched, _) = play_both(file, EXPERT, expert_games)
        pairs = (base, rows), (refitted_base, refitted), (searched_base, searched), (rows, refitted)
        gains = " | ".join(difference(*pair) for pair in pairs)
        print(f"| {file.stem} | {fired} | {gains} | {seconds / base_seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
