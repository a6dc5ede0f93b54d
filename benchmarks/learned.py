"""How well `learned` plays, at its defaults, in games whose good play is known.

    python benchmarks/learned.py [--trainings 3] [--size 0.1] [GAME ...]

Each training has a seed of its own, and none was used in choosing the defaults. Against a rival, the bot takes each
seat in turn. A size below 1 trains on that share of 100,000 games. Empty the cache first, or a training takes no time.
"""

import time
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from _options import new_parser, scaled

from tembo_sim.engine.core.training_news import TrainingProgress
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.execution.progress import Monitor
from tembo_sim.experiment.reading import build_experiment

HERE = Path(__file__).parent
OWN = HERE.parent / "experiments" / "own-game"
FIRST_SEED = 20_270_301


class Case(NamedTuple):
    game: str
    deals: int
    column: str = "win_share"
    rival: str | None = None
    training: int | None = None
    has_lookahead: bool = False
    is_shipped: bool = False


CASES = {
    "four-piles": Case(f"{OWN}/four_piles.py:FourPiles", 4000, "left"),
    "pig": Case(f"{HERE}/games/pig.py:Pig", 50_000, rival=f"{HERE}/games/pig.py:optimal"),
    "deck-builder": Case(f"{OWN}/deck_builder.py:DeckBuilder", 1000, rival=f"{OWN}/deck_builder_bots.py:money"),
    "noughts": Case(f"{OWN}/noughts.py:Noughts", 500, rival="ismcts"),
    "kuhn": Case(f"{HERE}/games/kuhn.py:Kuhn", 200_000, "score_0"),
    "island": Case(f"{OWN}/island.py:Island", 2000, "won"),
    "island-long": Case(f"{OWN}/island.py:Island", 2000, "won", training=250_000),
    "island-lookahead": Case(f"{OWN}/island.py:Island", 60, "won", training=250_000, has_lookahead=True),
    "bumuntu": Case("bumuntu", 500, rival="greedy", is_shipped=True),
    "farms": Case("tembisa-farms", 5000, rival="raider", is_shipped=True),
}


class _Stopwatch(Monitor):
    def __init__(self) -> None:
        self.games, self.seconds, self._start = 0, 0.0, None

    def training(self, progress: TrainingProgress) -> None:
        self._start = self._start or time.process_time()
        self.games, self.seconds = progress.games, time.process_time() - self._start


def measure(case: Case, seed: int, size: float, jobs: int | None) -> str:
    training = scaled(100_000, size) if size < 1 and not case.is_shipped else case.training
    policy: Any = {"name": "learned"} | ({"training": training} if training else {})
    if case.has_lookahead:
        policy = {"name": "lookahead", "base": policy} | ({} if size >= 0.1 else {"simulations": 4})
    document = {"game": case.game, "seed": seed, "games": scaled(case.deals, size, 2)}
    document |= {"policy": [policy, case.rival], "settings": {"players": 2}} if case.rival else {"policy": policy}
    watch = _Stopwatch()
    rows = play_experiment(build_experiment(document), jobs=jobs, progress=watch)
    own = pl.when(pl.col("play") == 0).then("win_share_0").otherwise("win_share_1") if case.rival else case.column
    values = rows.select(own).to_series().cast(pl.Float64).drop_nulls().to_numpy()
    error = 1.96 * values.std() / max(1, len(values)) ** 0.5
    return f"{values.mean():.3f} ± {error:.3f} | {watch.games:,} | {watch.seconds:.0f}"


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--trainings", type=int, default=3)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    print("| game | seed | measure | mean | training games | CPU seconds of training |")
    print("|---|--:|---|--:|--:|--:|")
    for seed in range(FIRST_SEED, FIRST_SEED + scaled(options.trainings, options.size)):
        for name in options.games or CASES:
            found = measure(CASES[name], seed, options.size, options.jobs)
            print(f"| {name} | {seed} | {CASES[name].column} | {found} |", flush=True)


if __name__ == "__main__":
    main()
