"""Bare play on one core: the working tree against the first release, which is taken from git.

    python benchmarks/speed.py [POLICY]...

Each has a process of its own. They take turns, and the median ratio is reported, because shared machines drift.
"""

import io
import multiprocessing
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

ROOT, FIRST_RELEASE = Path(__file__).resolve().parents[1], "a7d9a62"
ROUNDS, SECONDS_A_ROUND = 9, 0.5
JOURNEYS = [{"journey": str(journey), "players": 3} for journey in range(1, 13)]


@dataclass(frozen=True)
class Case:
    game: str
    policy: str
    unit: str
    cells: list[dict[str, Any]] = field(default_factory=lambda: [{}])
    note: str = ""
    parameters: dict[str, Any] = field(default_factory=dict)  # for the working tree only


CASES = [
    Case("tembo", "random", "decisions", JOURNEYS),
    Case("tembo", "novice", "games", JOURNEYS),
    Case("tembo", "skilled", "games", JOURNEYS),
    Case("tembo", "skilled", "games", [cell | {"support": 5} for cell in JOURNEYS], "support 5"),
    Case("tembo", "skilled", "games", JOURNEYS, "version 1", {"version": 1}),
    Case("tembo", "expert", "games", JOURNEYS[8:], "journeys 9 to 12"),
    Case("bumuntu", "random", "decisions"),
    Case("tembisa-hunt", "random", "games"),
    Case("tembisa-farms", "random", "decisions"),
    Case("tembisa-memory", "random", "decisions"),
]


def import_from(folder: str) -> None:
    sys.path.insert(0, folder)


def play(case: Case, parameters: dict[str, Any], first: int, games: int) -> tuple[float, float]:
    """Units a second, and the seconds taken. It runs in a worker, which has chosen where the package comes from."""
    from tembo_sim.engine.lineup import Lineup, Match, PolicySpec  # the one module that has all three in both
    from tembo_sim.games import builtin_game

    game = builtin_game(case.game)
    matches = [Match(game, game.setup(**settings)) for settings in case.cells]
    lineups = [Lineup(match, [PolicySpec(case.policy, parameters)] * match.seats) for match in matches]
    lineups[0].compile()
    deals, done, started = np.arange(first, first + games), 0, time.thread_time()
    for lineup in lineups:
        played = lineup.play(1, deals, np.zeros_like(deals))
        done += len(played.moves if case.unit == "decisions" else played.rows)
    seconds = time.thread_time() - started
    return done / seconds, seconds


def measure(case: Case, now: ProcessPoolExecutor, released: ProcessPoolExecutor) -> str:
    games, sides = 1, ((now, case.parameters), (released, {}))
    while (seconds := released.submit(play, case, {}, 0, games).result()[1]) < SECONDS_A_ROUND / 6:
        games *= 4
    games = max(1, round(games * SECONDS_A_ROUND / seconds))
    pairs = [
        [worker.submit(play, case, parameters, turn * games, games).result()[0] for worker, parameters in sides]
        for turn in range(ROUNDS)
    ]
    rate, ratios = statistics.median(ours for ours, _ in pairs), sorted(ours / theirs for ours, theirs in pairs)
    policy = f"`{case.policy}`{f', {case.note}' if case.note else ''}"
    ratio = f"{statistics.median(ratios):.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    return f"| `{case.game}` | {policy} | {rate:,.{0 if rate > 10 else 1}f} {case.unit} | {ratio} |"


def worker_for(folder: str) -> ProcessPoolExecutor:
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), import_from, (folder,))


def main() -> None:
    archive = subprocess.check_output(["git", "archive", "--format=zip", FIRST_RELEASE, "tembo_sim"], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder, worker_for(str(ROOT)) as now, worker_for(folder) as released:
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        print(f"| game | policy | a second | against {FIRST_RELEASE} |\n|---|---|--:|--:|")
        for case in CASES:
            if case.policy in (sys.argv[1:] or [case.policy]):
                print(measure(case, now, released), flush=True)


if __name__ == "__main__":
    main()
