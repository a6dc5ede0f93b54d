"""What the runner costs: start-up, overhead above bare play, memory, two cores, large runs, and a cluster's client.

    python benchmarks/scale.py [--size 0.01] [--jobs 1] [--only first|start|overhead|cores|large|memory|cluster]

It needs two idle cores and a few minutes, on Linux or macOS. Each measurement has a process of its own.
`--only first` times whichever release the Python that runs it has installed, so it can compare two.

Overhead is all that a run adds to bare play, from its plan to its last file. Start-up (imports, reading the experiment
and loading compiled code) is stated apart. Runs and bare play take turns; a figure is their median ratio and its range.
"Within the run" is its CPU time against that of its own calls to play: a busy machine moves this one least, but it
cannot see play itself being slowed.
"""

import argparse
import json
import os
import pickle
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from itertools import pairwise
from pathlib import Path
from typing import Any
from unittest.mock import patch

from _options import new_parser, scaled

Document = dict[str, Any]
Figures = dict[str, Any]

ROOT = Path(__file__).parents[1]
JOURNEYS = {"game": "tembo", "sweep": {"journey": "1..12"}}
# Neither solo_gain nor lifelines affects three players, so the larger grid is ten times the same work.
GRID = {"journey": "1..10", "support": "0..4", "events": [False, True], "solo_gain": "0..9"}
CELLS = {name: GRID[name] for name in ("journey", "support", "events")}
ROUNDS = 5
_MEGABYTE = 2**20 if sys.platform == "darwin" else 2**10  # in the unit of ru_maxrss


# Measurements, each made in a child process.


@contextmanager
def stopwatch() -> Iterator[Figures]:
    """Wall time, CPU time, and the CPU time inside calls to play."""
    from tembo_sim.engine.lineup import Lineup

    play, calls = Lineup.play, []

    def timed_play(*arguments: Any) -> Any:
        started = time.thread_time()
        played = play(*arguments)
        calls.append(time.thread_time() - started)
        return played

    figures: Figures = {}
    with patch.object(Lineup, "play", timed_play):
        wall, cpu = time.perf_counter(), time.process_time()
        yield figures
        figures.update(seconds=time.perf_counter() - wall, cpu=time.process_time() - cpu, play=sum(calls))


def _run(experiment: Any, folder: Path, jobs: int, scheduler: str | None = None, advance: Any = None) -> Any:
    from tembo_sim.experiment.execution.progress import Monitor
    from tembo_sim.experiment.runner import run_experiment

    monitor: Any = Monitor()
    monitor.notice, monitor.advance = lambda text: None, advance or monitor.advance
    return run_experiment(experiment, folder, jobs, progress=monitor, scheduler=scheduler)


def _started(document: Document, folder: str, scheduler: str | None = None) -> Any:
    """The experiment, once start-up is behind it."""
    from tembo_sim.experiment.reading import build_experiment

    _run(build_experiment(document | {"games": 2, "sweep": {}}), Path(folder, "warm"), 1, scheduler)
    return build_experiment(document)


def _stored(experiment: Any, folder: Path, jobs: int) -> Figures:
    with stopwatch() as figures:
        results = _run(experiment, folder, jobs)
    sizes = [path.stat().st_size for path in folder.glob("*/*.parquet")]
    return figures | {
        "games": results.games_stored,
        "cells": len(experiment.cells),
        "files": len(sizes),
        "bytes": sum(sizes),
    }


def _bare(experiment: Any, jobs: int) -> Figures:
    """The same games, with the tables made beforehand and the rows thrown away."""
    import numpy as np

    from tembo_sim.engine.contract.match import Match
    from tembo_sim.engine.lineup import Lineup
    from tembo_sim.experiment.plan.spans import seating

    game = experiment.game
    lineups = [Lineup(Match(game, cell.setup), seating(game, cell, 0)) for cell in experiment.cells]
    for lineup in lineups:
        lineup.compile()
    shares = np.array_split(np.arange(experiment.games), min(experiment.games, max(1, 100 // len(lineups))))

    def play(lineup: Lineup, deals: np.ndarray) -> None:
        lineup.play(experiment.seed, deals, np.zeros_like(deals))

    with stopwatch() as figures, ThreadPoolExecutor(jobs) as threads:
        for task in [threads.submit(play, lineup, deals) for lineup in lineups for deals in shares]:
            task.result()
    return figures


def stored_run(document: Document, folder: str, jobs: int) -> Figures:
    return _stored(_started(document, folder), Path(folder, "run"), jobs)


def in_turn(document: Document, folder: str, jobs: int, other_jobs: int | None, rounds: int) -> Figures:
    """Rounds of a run and of bare play or, with `other_jobs`, of a run on those. They take turns to go first."""
    experiment = _started(document, folder)
    figures: Figures = {"runs": [], "others": []}
    for number in range(rounds):
        for side in sorted(figures, reverse=number % 2 == 1):
            workers = jobs if side == "runs" else other_jobs
            out = Path(folder, f"{side}-{number}")
            figures[side].append(_stored(experiment, out, workers) if workers else _bare(experiment, jobs))
    return figures


def steady_cluster(document: Document, folder: str, scheduler: str, seconds: float) -> Figures:
    """The client's cost for a chunk of an endless run, from when chunks reach full size until all are stored."""
    experiment = _started(document, folder, scheduler)
    marks: list[tuple[float, float, int]] = []

    def advance(done: int, planned: int) -> None:
        marks.append((time.perf_counter(), time.process_time(), done))
        if marks[-1][0] - marks[0][0] > seconds and len(marks) > 2:
            raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        _run(experiment, Path(folder, "run"), 1, scheduler, advance)
    sizes = [after[2] - before[2] for before, after in pairwise(marks)]
    first = next(number for number, games in enumerate(sizes) if games > max(sizes) / 2)
    (wall, cpu, done), chunks = marks[first], len(sizes) - first
    each = {"seconds": marks[-1][0] - wall, "cpu": time.process_time() - cpu, "games": marks[-1][2] - done}
    return {name: total / chunks for name, total in each.items()} | {"chunks": chunks}


def first_task(file: str, folder: str) -> Figures:
    """Go through the command line, and leave at the moment when play would begin."""
    from tembo_sim.cli.app import main
    from tembo_sim.experiment.execution.progress import ProgressBar

    def leave(*_: object) -> None:
        print("{}", flush=True)
        os._exit(0)

    ProgressBar.advance = leave
    main(["run", file, "--out", folder])
    raise AssertionError("play never began")


def traffic(document: Document, games: int) -> Figures:
    """The bytes of a task of this many games, and of its answer."""
    from tembo_sim.experiment.execution.remote_tasks import Sender, play_remote_task
    from tembo_sim.experiment.execution.worker import Task
    from tembo_sim.experiment.plan.spans import Span
    from tembo_sim.experiment.reading import build_experiment

    remote = Sender(build_experiment(document)).pack(Task([Span(0, 1000, 1000 + games)], most_seconds=600))
    return {"out": len(pickle.dumps(remote)), "back": len(pickle.dumps(play_remote_task(remote)))}


# The parent, which stays small: a child's peak memory starts from its parent's.


def timed(*arguments: object) -> Figures:
    """Run Python, and give its last line of output, its whole time, its CPU time and its peak memory."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.PIPE, text=True)
    lines = process.stdout.read().splitlines()
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{arguments} failed")
    whole, cpu = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return {"line": lines[-1:], "whole": whole, "all_cpu": cpu, "peak": usage.ru_maxrss / _MEGABYTE}


def measure(function: Callable[..., Figures], *arguments: object) -> Figures:
    figures = timed(__file__, "--child", json.dumps([function.__name__, *arguments], default=os.fspath))
    return figures | json.loads(figures["line"][0])


def say(name: str, figure: str) -> None:
    print(f"{name:<62}{figure}", flush=True)


def spread(ratios: list[float], style: str) -> str:
    return f"{statistics.median(ratios):{style}} ({min(ratios):{style}} to {max(ratios):{style}})"


def seconds_to_stop(file: Path, folder: Path) -> float:
    command = [sys.executable, "-m", "tembo_sim", "run", file, "--out", folder]
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it, and so would its children
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None and not any(folder.glob("games/*")):
            time.sleep(0.1)
        started = time.perf_counter()
        process.send_signal(signal.SIGINT)
    return time.perf_counter() - started


def first(folder: Path, size: float, jobs: int) -> None:
    """A short `run` with an empty cache, report included. At a small size it is of a small game."""
    file, tembo = folder / "first.yaml", {"game": "tembo", "sweep": {"policy": ["family", "skilled"]}}
    document = tembo if size >= 1 else {"game": "tembisa-hunt"}
    file.write_text(json.dumps(document | {"games": 100}))
    with patch.dict(os.environ, TEMBO_SIM_CACHE=str(folder / "empty cache")):
        figures = timed("-P", "-m", "tembo_sim", "run", file, "--out", folder / "first", "--jobs", jobs)
    say(f"the first run of {document['game']}", f"{figures['whole']:.1f} s, and {figures['all_cpu']:.1f} s of CPU time")


def start(folder: Path, size: float, jobs: int) -> None:
    file = folder / "endless.yaml"
    file.write_text(json.dumps(JOURNEYS | {"games": 10**8}))
    repeats = range(scaled(ROUNDS, size))
    measure(first_task, file, folder / "warm")
    helps = [timed("-m", "tembo_sim", "--help")["whole"] for _ in repeats]
    say("--help", f"{statistics.median(helps):.2f} s")
    starts = [measure(first_task, file, folder / "warm")["whole"] for _ in repeats]
    say("from the command to the first game, compiled before", f"{statistics.median(starts):.2f} s")
    say("from Ctrl-C to the end of the process", f"{seconds_to_stop(file, folder / 'stopped'):.2f} s")


def overhead(folder: Path, size: float, jobs: int) -> None:
    for policy, games, sweep in [
        ("skilled", 1000, {"journey": f"1..{2 * jobs}"}),
        ("skilled", 20 * jobs, CELLS),
        ("random", 1000, CELLS | {"solo_gain": f"1..{2 * jobs}"}),
    ]:
        document = {"game": "tembo", "policy": policy, "games": scaled(games, size, 2), "sweep": sweep}
        figures = measure(in_turn, document, folder / f"{policy}-{games}", jobs, None, scaled(ROUNDS, size))
        runs, bare = figures["runs"], figures["others"]
        took = statistics.median(run["seconds"] for run in runs)
        say(f"{policy}, {runs[0]['cells']} cells of {document['games']:,} games", f"{took:.1f} s a run")
        for name, clock in [("CPU time", "cpu"), ("wall time", "seconds")]:
            ratios = [run[clock] / other[clock] - 1 for run, other in zip(runs, bare, strict=True)]
            say(f"  overhead in {name}", spread(ratios, "+.1%"))
        say("  overhead in CPU time, within the run", spread([run["cpu"] / run["play"] - 1 for run in runs], "+.1%"))


def cores(folder: Path, size: float, jobs: int) -> None:
    figures = measure(in_turn, JOURNEYS | {"games": scaled(200, size, 2)}, folder / "cores", jobs, 1, 3)
    one, many = ([run["games"] / run["seconds"] for run in figures[side]] for side in ("others", "runs"))
    say("default policy, games a second on one core", spread(one, ",.0f"))
    say(f"  times that on {jobs}", spread([more / fewer for more, fewer in zip(many, one, strict=True)], ".2f"))


def say_run(name: str, run: Figures) -> None:
    stored = f"{run['files']} files of {run['bytes'] / 2**20:,.0f} MB in all"
    figure = f"{run['seconds']:.1f} s ({run['whole']:.1f} s with start-up), peak {run['peak']:.0f} MB, {stored}"
    say(f"{name}, {run['games']:,} games in {run['cells']:,} cells", figure)
    say("  overhead in CPU time, within the run", f"{run['cpu'] / run['play'] - 1:+.1%}")


def say_reading(folder: Path) -> None:
    for command in ("summary", "report"):
        figures = timed("-m", "tembo_sim", command, folder)
        say(f"  {command} of that", f"{figures['whole']:.1f} s, peak {figures['peak']:.0f} MB")


def large_runs(size: float) -> tuple[Document, Document, Document]:
    """A million games of Tembo, ten million, and ten million of tembisa-hunt."""
    grid = GRID if size >= 1 else {"journey": GRID["journey"]}
    games = 1000 if size >= 1 else scaled(100_000, size, 2)
    tenth = {"game": "tembo", "policy": "random", "games": games, "sweep": grid}
    hunt = {"game": "tembisa-hunt", "games": scaled(5_000_000, size, 2), "sweep": {"players": [2, 4]}}
    return tenth, tenth | {"sweep": grid | {"lifelines": "0..9"}}, hunt


def large(folder: Path, size: float, jobs: int) -> None:
    tenth, tembo, hunt = large_runs(size)
    say_run("tembo random", small := measure(stored_run, tenth, folder / "tenth", jobs))
    say_run("tembo random", whole := measure(stored_run, tembo, folder / "whole", jobs))
    growth = {clock: whole[clock] / small[clock] for clock in ("seconds", "cpu")}
    say("  time for ten times the games and cells", f"{growth['seconds']:.1f} times ({growth['cpu']:.1f} in CPU time)")
    say_reading(folder / "whole" / "run")
    say_run("tembisa-hunt", measure(stored_run, hunt, folder / "hunt", jobs))
    say_reading(folder / "hunt" / "run")


def memory(folder: Path, size: float, jobs: int) -> None:
    """The `run` command as it is typed, which prints a summary and writes the report. Compiling is done beforehand."""
    for document in large_runs(size)[1:]:
        file = folder / f"{document['game']}.yaml"
        for keys in (document | {"games": 2, "sweep": {}}, document):
            file.write_text(json.dumps(keys))
            out = tempfile.mkdtemp(dir=folder)
            figures = timed("-m", "tembo_sim", "run", file, "--out", out, "--jobs", jobs)
        say(f"{document['game']}, `run` with its report", f"peak {figures['peak']:.0f} MB")


def cluster(folder: Path, size: float, jobs: int) -> None:
    """One worker thread on loopback. The client's busy share says how many such threads it could feed."""
    with ExitStack() as nodes:

        def node(*arguments: str) -> str:
            command = [sys.executable, "-m", "tests.experiment.execution.dask_node", *arguments]
            options: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
            process = nodes.enter_context(subprocess.Popen(command, cwd=ROOT, **options))
            nodes.callback(process.kill)
            return process.stdout.readline().strip()

        scheduler = node()
        node(scheduler)
        for policy in ("skilled", "random"):
            document = {"game": "tembo", "policy": policy, "games": 10**9}
            each = measure(steady_cluster, document, folder / policy, scheduler, 15 * size)
            sizes = measure(traffic, document, round(each["games"]))
            name = f"cluster, {policy}, the mean of {each['chunks']} full chunks"
            say(name, f"{each['games']:,.0f} games in {each['seconds']:.2f} s, {1000 * each['cpu']:.1f} ms of client")
            say("  bytes", f"{sizes['out'] / 1000:,.0f} kB out, {sizes['back'] / 1000:,.0f} kB back")
            say("  threads that one client could feed, its polling included", f"{each['seconds'] / each['cpu']:,.0f}")


def main() -> None:
    sections = {section.__name__: section for section in (first, start, overhead, cores, large, memory, cluster)}
    parser = new_parser(__doc__)
    parser.add_argument("--jobs", type=int, default=2, help="the cores to play on")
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
            sections[name](Path(folder), options.size, options.jobs)


if __name__ == "__main__":
    main()
