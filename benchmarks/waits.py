"""How long each command keeps a user waiting, from its start to its end, once the game is compiled and its bot trained.

    python benchmarks/waits.py [--size 0.1] [COMMAND ...]

Each is timed on a small and a large study, of Tembo and of a game of one's own. A smaller size times fewer commands.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from _options import new_parser, scaled

OWN = Path(__file__).parents[1] / "experiments" / "own-game"
SMALL, LARGE = 100, 10_000  # games in each cell
STUDIES = {
    "Tembo": {"game": "tembo", "policy": "family", "sweep": {"journey": [2, 6, 8], "double_cost": [5, 4]}},
    "own": {"game": f"{OWN}/baobab.py:Baobab", "policy": {"name": "learned", "training": 5000}}
    | {"sweep": {"players": [2, 3, 4]}},
}
FOR_BOTH = (
    *("run study.yaml --restart --no-report", "check study.yaml", "summary RUN", "report RUN", "report RUN --full"),
    *("replay RUN", "compare RUN", "pacing RUN", "review RUN", "show study.yaml"),
)
COMMANDS = {"Tembo": (*FOR_BOTH, "losses RUN", "rank RUN", "effects RUN"), "own": (*FOR_BOTH, "seats RUN")}


def seconds_of(command: str, folder: str) -> str:
    arguments = command.replace("RUN", "results/study").split()
    before, started = os.times(), time.perf_counter()
    done = subprocess.run([sys.executable, "-m", "tembo_sim", *arguments], cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command}: {done.stderr}")
    return f"{time.perf_counter() - started:.1f} ({sum(os.times()[2:4]) - sum(before[2:4]):.1f})"


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("commands", nargs="*")
    options = parser.parse_args()
    print(f"| game | command | seconds (CPU seconds), {SMALL} games a cell | {LARGE:,} |\n|---|---|--:|--:|")
    for name, study in STUDIES.items():
        run, *others = COMMANDS[name][: scaled(len(COMMANDS[name]), options.size)]
        with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
            for folder, games in ((small, SMALL), (large, LARGE)):
                Path(folder, "study.yaml").write_text(json.dumps(study | {"games": scaled(games, options.size, 2)}))
            for command in [run, *(each for each in others if each.split()[0] in (options.commands or each))]:
                seconds_of(command, small)  # which may have something to compile
                print(
                    f"| {name} | `{command}` | {seconds_of(command, small)} | {seconds_of(command, large)} |",
                    flush=True,
                )


if __name__ == "__main__":
    main()
