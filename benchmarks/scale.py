"""What the runner costs: start-up, overhead above bare play, memory, two cores, large runs, and a cluster's client.

    python benchmarks/scale.py [--size 0.01] [--only start|cores|large|cluster]

It needs two idle cores and about five minutes, on Linux or macOS. Each measurement has a process of its own.
"""

import argparse
import importlib
import json
import os
import pickle
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any

Document = dict[str, Any]
Figures = dict[str, Any]

ROOT = Path(__file__).parents[1]
JOURNEYS = {"game": "tembo", "sweep": {"journey": "1..12"}}
# Neither solo_gain nor lifelines affects three players, so the larger grid is ten times the same work.
GRID = {"journey": "1..10", "support": "0..4", "events": [False, True], "solo_gain": "0..9"}
_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the unit of ru_maxrss


# Measurements, each made in a child process.


def stored_run(document: Document, folder: str, jobs: int = 2, scheduler: str | None = None) -> Figures:
    """From the first task to the last file."""
    import pyarrow as pa

    from tembo_sim.experiment.progress import Monitor
    from tembo_sim.experiment.reading import build_experiment
    from tembo_sim.experiment.running import run_experiment

    class Clock(Monitor):
        chunks = -1

        def notice(self, text: str) -> None:
            pass

        def advance(self, done: int, planned: int) -> None:
            self.chunks += 1
            if self.chunks == 0:
                self.started, self.cpu = time.perf_counter(), time.process_time()

    pa.array([0])  # imports are a fixed cost, which belongs to start-up
    for module in ("pyarrow.parquet", "tembo_sim.experiment.results"):
        importlib.import_module(module)
    clock = Clock()
    results = run_experiment(build_experiment(document), folder, jobs, progress=clock, scheduler=scheduler)
    seconds, cpu = time.perf_counter() - clock.started, time.process_time() - clock.cpu
    sizes = [path.stat().st_size for path in Path(folder).glob("*/*.parquet")]
    counts = {"games": results.games_stored, "cells": len(results.experiment.cells), "chunks": clock.chunks}
    return {"seconds": seconds, "cpu": cpu, "files": len(sizes), "bytes": sum(sizes), **counts}


def bare_play(document: Document) -> Figures:
    """The same games on two threads, with the tables made beforehand and the rows thrown away."""
    import numpy as np

    from tembo_sim.engine.lineup import Lineup
    from tembo_sim.engine.match import Match
    from tembo_sim.experiment.reading import build_experiment
    from tembo_sim.experiment.spans import seating

    experiment = build_experiment(document)
    game = experiment.game
    lineups = [Lineup(Match(game, cell.setup), seating(game, cell, 0)) for cell in experiment.cells]
    for lineup in lineups:
        lineup.compile()
    shares = np.array_split(np.arange(experiment.games), min(experiment.games, max(1, 100 // len(lineups))))

    def play(lineup: Lineup, deals: np.ndarray) -> None:
        lineup.play(experiment.seed, deals, np.zeros_like(deals))

    started = time.perf_counter()
    with ThreadPoolExecutor(2) as threads:
        for task in [threads.submit(play, lineup, deals) for lineup in lineups for deals in shares]:
            task.result()
    return {"seconds": time.perf_counter() - started, "games": experiment.games * len(lineups)}


def first_task(file: str, folder: str) -> Figures:
    """Go through the command line, and leave at the moment when play would begin."""
    from tembo_sim.cli.app import main
    from tembo_sim.experiment.progress import ProgressBar

    def leave(*_: object) -> None:
        print("{}", flush=True)
        os._exit(0)

    ProgressBar.advance = leave
    main(["run", file, "--out", folder])
    raise AssertionError("play never began")


def traffic(document: Document, games: int) -> Figures:
    """The bytes of a task of this many games, and of its answer."""
    from tembo_sim.experiment.parcels import Sender, play_parcel
    from tembo_sim.experiment.reading import build_experiment
    from tembo_sim.experiment.spans import Span

    parcel = Sender(build_experiment(document)).parcel([Span(0, 1000, 1000 + games)])
    return {"out": len(pickle.dumps(parcel)), "back": len(pickle.dumps(play_parcel(parcel)))}


# The parent, which stays small: a child's peak memory starts from its parent's.


def timed(*arguments: object) -> Figures:
    """Run Python, and give its last line of output, its whole time and its peak memory."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    lines = process.stdout.read().splitlines()
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{arguments} failed")
    return {"line": lines[-1:], "whole": time.perf_counter() - started, "peak": usage.ru_maxrss / _MEGABYTE}


def measure(function: Callable[..., Figures], *arguments: object) -> Figures:
    figures = timed(__file__, "--child", json.dumps([function.__name__, *arguments], default=os.fspath))
    return figures | json.loads(figures["line"][0])


def say(name: str, figure: str) -> None:
    print(f"{name:<58}{figure}", flush=True)


def rate(figures: Figures) -> float:
    return figures["games"] / figures["seconds"]


def seconds_to_stop(file: Path, folder: Path) -> float:
    command = [sys.executable, "-m", "tembo_sim", "run", file, "--out", folder]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would its children
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(folder.glob("games/*")):
            time.sleep(0.1)
        started = time.perf_counter()
        process.send_signal(signal.SIGINT)
    return time.perf_counter() - started


def start(folder: Path, size: float) -> None:
    file = folder / "endless.yaml"
    file.write_text(json.dumps(JOURNEYS | {"games": 10**8}))
    repeats = range(5 if size >= 1 else 1)
    measure(first_task, file, folder / "warm")
    helps = [timed("-m", "tembo_sim", "--help")["whole"] for _ in repeats]
    say("--help", f"{statistics.median(helps):.2f} s")
    starts = [measure(first_task, file, folder / "warm")["whole"] for _ in repeats]
    say("from the command to the first game, compiled before", f"{statistics.median(starts):.2f} s")
    say("from Ctrl-C to the end of the process", f"{seconds_to_stop(file, folder / 'stopped'):.2f} s")


def cores(folder: Path, size: float) -> None:
    probe = measure(bare_play, JOURNEYS | {"games": max(2, int(200 * size))})
    document = JOURNEYS | {"games": max(2, int(rate(probe) * 8 * size / 12))}
    bare = measure(bare_play, document)
    two, one = (measure(stored_run, document, folder / f"cores-{jobs}", jobs) for jobs in (2, 1))
    say("default policy, one core", f"{rate(one):,.0f} games/s")
    say("default policy, two cores", f"{rate(two):,.0f} games/s, {rate(two) / rate(one):.2f} times one")
    say("default policy, overhead above bare play", f"{rate(bare) / rate(two) - 1:+.1%}")


def say_run(name: str, run: Figures) -> None:
    stored = f"{run['files']} files of {run['bytes'] / 2**20:,.0f} MB in all"
    figure = f"{run['seconds']:.1f} s ({run['whole']:.1f} s with start-up), peak {run['peak']:.0f} MB, {stored}"
    say(f"{name}, {run['games']:,} games in {run['cells']:,} cells", figure)


def say_reading(folder: Path) -> None:
    for command in ("summary", "report"):
        figures = timed("-m", "tembo_sim", command, folder)
        say(f"  {command} of that", f"{figures['whole']:.1f} s, peak {figures['peak']:.0f} MB")


def large(folder: Path, size: float) -> None:
    grid = GRID if size >= 1 else {"journey": GRID["journey"]}
    tenth = {
        "game": "tembo",
        "policy": "random",
        "games": 1000 if size >= 1 else max(2, int(100_000 * size)),
        "sweep": grid,
    }
    bare = measure(bare_play, tenth)
    say_run("tembo random", small := measure(stored_run, tenth, folder / "tenth"))
    say_run(
        "tembo random", whole := measure(stored_run, tenth | {"sweep": grid | {"lifelines": "0..9"}}, folder / "whole")
    )
    say("  time for ten times the games and cells", f"{whole['seconds'] / small['seconds']:.1f} times")
    say("  overhead above bare play", f"{rate(bare) / rate(whole) - 1:+.1%}")
    say_reading(folder / "whole")
    hunt = {"game": "tembisa-hunt", "games": max(2, int(5_000_000 * size)), "sweep": {"players": [2, 4]}}
    say_run("tembisa-hunt", measure(stored_run, hunt, folder / "hunt"))
    say_reading(folder / "hunt")


def cluster(folder: Path, size: float) -> None:
    """One worker thread on loopback. The client's busy share says how many such threads it could feed."""
    with ExitStack() as nodes:

        def node(*arguments: str) -> str:
            command = [sys.executable, "-m", "tests.running.dask_node", *arguments]
            options: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
            process = nodes.enter_context(subprocess.Popen(command, cwd=ROOT, **options))
            nodes.callback(process.kill)
            return process.stdout.readline().strip()

        scheduler = node()
        node(scheduler)
        for name, policy in [("default policy", {}), ("random", {"policy": "random"})]:
            document = {"game": "tembo", "games": max(2, int(1000 * size)), **policy}
            document["games"] = max(2, int(rate(measure(bare_play, document)) * 4 * size))
            measure(stored_run, document | {"games": 2}, folder / f"warm {name}", 1, scheduler)
            run = measure(stored_run, document, folder / name, 1, scheduler)
            games = max(1, run["games"] // run["chunks"])
            sizes = measure(traffic, document, games)
            chunk = f"{games:,} games, {sizes['out'] / 1000:,.0f} kB out, {sizes['back'] / 1000:,.0f} kB back"
            say(f"cluster, {name}, a mean chunk", f"{chunk}, {1000 * run['cpu'] / run['chunks']:.1f} ms of client")
            say("  threads that one client could feed, its polling included", f"{run['seconds'] / run['cpu']:,.0f}")


def main() -> None:
    sections = {section.__name__: section for section in (start, cores, large, cluster)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--size", type=float, default=1.0, help="below 1, a quick trial whose figures mean little")
    parser.add_argument("--only", choices=sections, action="append")
    parser.add_argument("--child", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.child:
        name, *arguments = json.loads(options.child)
        print(json.dumps(globals()[name](*arguments)))
        return
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only or sections:
            sections[name](Path(folder), options.size)


if __name__ == "__main__":
    main()
