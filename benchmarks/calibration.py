"""How near `calibrate` comes to tables whose truth is known, as Markdown tables.

    python benchmarks/calibration.py [--size 0.1] [--only TABLE]... [--records REPEATS] [--seed N] [--jobs N]

Each table logs 300 games, and `skilled` is fitted to the log. The table and the fitted bot then play the same fresh
deals under the rules as they are, with four fewer Lion cards, and with three more energy. Where two tables lose
alike, each of the fit's plausible tables plays half of those deals, which gives each effect a range. With `--records`,
the fit is to ten game records instead, and is repeated so many times. A smaller size also takes fewer of the tables.
"""

import json
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from _options import new_parser, scaled

import tembo_sim
from tembo_sim import analysis
from tembo_sim.analysis.core.cell_player import CellPlayer
from tembo_sim.analysis.core.measures import read_measure
from tembo_sim.experiment.reading import build_experiment

POLICIES = Path(__file__).parent.parent / "policies"
LOGGED, FITTED, JUDGED, RECORDS = 300, 10_000, 2000, 10
OUTCOMES = ("won", "starved", "out_of_cards", "caught", "wiped_out")
CHANGES = {
    "as it is": {},
    "fewer lions": {"lion_cards_1": 2, "lion_cards_2": 2, "lion_cards_3": 2},
    "more energy": {"start_energy": {"add": 3}},
}
EASY = {"journey": [1], "players": [3], "support": [5]}
MIDDLING = {"journey": [7], "players": [3], "support": [2]}
HARD = {"journey": [7], "players": [3], "support": [0]}
MIXED = {"journey": [1, 2, 3, 5, 9], "players": [2, 3, 4], "support": [1, 3, 4, 5]}
TABLES: dict[str, tuple[Any, dict[str, list[int]]]] = {
    "novice": ("novice", EASY),
    "novice, 60 set-ups": ("novice", MIXED),
    "mixed team": (["skilled", "novice", "novice"], MIXED | {"players": [3]}),
    "forager": (f"{POLICIES}/forager.py:forager", EASY),
    "linear": (f"{POLICIES}/linear.py:Linear", EASY),
    "lion_shy": (f"{POLICIES}/lion_shy.py:LionShy", HARD),
    "mistakes": ({"name": "skilled", "mistakes": 0.15}, MIXED),
    "family": ("family", MIXED),
    "light eater": (f"{Path(__file__).with_name('_light_eater.py')}:light_eater", MIDDLING),
    "neglects food": ({"name": "skilled", "neglects_food": 0.7}, MIDDLING),
}
LOOK_ALIKES = ("light eater", "neglects food")  # they starve about as often, but more energy helps the second more
SLOW = {"lion_shy": 0.3}  # the share of the deals that it plays


def experiment(policy: Any, sweep: dict[str, list[int]], **keys: Any) -> dict[str, Any]:
    return {"game": "tembo", "policy": policy, "sweep": sweep} | keys


def deals_each(games: int, sweep: dict[str, list[int]]) -> int:
    return max(1, games // int(np.prod([len(values) for values in sweep.values()])))


def shares(
    policy: Any, sweep: dict[str, list[int]], size: float, jobs: int | None, changes: int = len(CHANGES)
) -> np.ndarray:
    """Each outcome's share, and then what each change adds to the win rate, in points."""
    found = []
    for change in list(CHANGES.values())[:changes]:
        planned = build_experiment(experiment(policy, sweep, seed=271_828, variants={"rules": change}))
        with CellPlayer(planned, [], jobs, False) as cell_player:
            outcomes = cell_player.play_apart(planned.cells, deals_each(scaled(JUDGED, size), sweep))["outcome"]
        found.append([100 * (outcomes == name).mean() for name in OUTCOMES])
    return np.array([*found[0], *(changed[0] - found[0][0] for changed in found[1:])])


def write_log(policy: Any, sweep: dict[str, list[int]], seed: int, size: float, jobs: int | None, folder: Path) -> Path:
    planned = build_experiment(experiment(policy, sweep, seed=seed))
    logged = [read_measure(planned, name) for name in ("turns", "landmarks")]
    with CellPlayer(planned, logged, jobs, False) as cell_player:
        games = cell_player.play_apart(planned.cells, deals_each(scaled(LOGGED, size, 10), sweep))
    settings = pl.DataFrame([dict(cell.labels) for cell in planned.cells])[games["cell"]]
    settings.hstack(games.select("outcome", "turns", "landmarks")).write_csv(folder / "log.csv")
    return folder / "log.csv"


def write_records(policy: Any, sweep: dict[str, list[int]], seed: int, folder: Path) -> Path:
    rng, lines = np.random.default_rng(seed), []
    for number in range(RECORDS):
        one = {name: [int(rng.choice(values))] for name, values in sweep.items()}
        planned = experiment(policy, one, games=1, seed=1000 * seed + number)
        run = tembo_sim.run(planned, folder / f"run-{seed}-{number}", jobs=1, report=False, progress=False)
        lines.append(json.dumps(run.replay(0, 0).record))
    (folder / "games.jsonl").write_text("\n".join(lines), encoding="utf-8")
    return folder / "games.jsonl"


def fit(log: Path, size: float, jobs: int | None) -> tuple[pl.DataFrame, str, float]:
    started, out = time.process_time(), log.with_name("fitted.yaml")
    table = analysis.calibrate(
        {"game": "tembo", "policy": "skilled", "games": scaled(FITTED, size, 10)}, log, out=out, jobs=jobs
    )
    return table, str(out), time.process_time() - started


def from_log(name: str, seed: int, size: float, jobs: int | None, folder: Path) -> list[str]:
    policy, sweep = TABLES[name]
    table, fitted, seconds = fit(write_log(policy, sweep, seed, size, jobs, folder), size, jobs)
    pairs = zip(shares(policy, sweep, size * SLOW.get(name, 1), jobs), shares(fitted, sweep, size, jobs), strict=True)
    entries = [f"{true:.0f}, {found:.0f}" for true, found in pairs]
    if name in LOOK_ALIKES:
        plausible = build_experiment(experiment(fitted, sweep)).cells[0].policies[0].plausible
        others = np.array([shares({"name": "skilled", **dials}, sweep, size / 2, jobs) for dials in plausible])
        for effect in range(len(OUTCOMES), len(entries)):
            entries[effect] += f" ({others[:, effect].min():.0f} to {others[:, effect].max():.0f})"
    misfits = analysis.calibration_checks(table).filter(verdict="differs")["measure"]
    return [name, *entries, ", ".join(misfits), f"{seconds:.0f}"]


def from_records(name: str, repeats: int, seed: int, size: float, jobs: int | None, folder: Path) -> list[str]:
    """A record's worth: the results that would give the outcomes' shares as closely, over the number of records."""
    policy, sweep = TABLES[name]
    truth, errors = shares(policy, sweep, size, jobs, 1) / 100, []
    for repeat in range(repeats):
        _, fitted, _ = fit(write_records(policy, sweep, seed + repeat, folder), size, jobs)
        errors.append(shares(fitted, sweep, size, jobs, 1) / 100 - truth)
    results = (truth * (1 - truth)).sum() / np.square(errors).sum(1).mean()
    return [name, f"{100 * np.abs(errors).max(1).mean():.0f}", f"{results / RECORDS:.1f}"]


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--only", action="append", choices=list(TABLES))
    parser.add_argument("--records", type=int, metavar="REPEATS")
    parser.add_argument("--seed", type=int, default=2027, help="of the logged games")
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    headers = [*OUTCOMES, *list(CHANGES)[1:], "misfit reported", "CPU seconds"]
    if options.records:
        headers = ["largest error in a share, points", "results that a record is worth"]
    print("| table |", " | ".join(headers), "|\n|---|" + "--:|" * len(headers))
    for name in options.only or list(TABLES)[: scaled(len(TABLES), options.size)]:
        with tempfile.TemporaryDirectory() as folder:
            rest = options.seed, options.size, options.jobs, Path(folder)
            line = from_records(name, options.records, *rest) if options.records else from_log(name, *rest)
        print("|", " | ".join(line), "|", flush=True)


if __name__ == "__main__":
    main()
