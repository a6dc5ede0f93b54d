"""How well `learned` plays, at its defaults, in games whose good play is known.

    python benchmarks/learned.py [--trainings 3] [--size 0.1] [GAME ...]
    python benchmarks/learned.py --cores [GAME ...]

Each training has a seed of its own, and none was used in choosing the defaults. Against a rival, the bot takes each
seat in turn. A size below 1 trains on that share of 100,000 games. Empty the cache first, or a training takes no time.

`--cores` instead times the same short training on one core and on two. It takes about half a minute once the games are
compiled, and needs a quiet machine.
"""

import time
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl
from _options import new_parser, scaled

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.seated_brain import arena_of
from tembo_sim.engine.core.training_news import TrainingProgress
from tembo_sim.engine.learning.brain import Brain
from tembo_sim.engine.learning.loop import Budget, run_batches
from tembo_sim.engine.learning.training import Recipe, Training
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.execution.progress import Monitor
from tembo_sim.experiment.reading import build_experiment

HERE = Path(__file__).parent
OWN = HERE.parent / "experiments" / "own-game"
FIRST_SEED = 20_270_301
TIMED, TIMED_EFFORT, ROUNDS = ("four-piles", "pig", "deck-builder", "noughts", "island"), 6e7, 2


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


def time_cores(case: Case, size: float) -> str:
    """The best of a few rounds, of which each has both numbers of cores."""
    game = build_experiment({"game": case.game}).game
    match = Match(game, game.setup())

    def seconds(cores: int, effort: float) -> float:
        training, start = Training(Brain(), [arena_of(match)], Recipe(), FIRST_SEED), time.perf_counter()
        list(run_batches(training.batch, Budget(10**9, effort), cores))
        return time.perf_counter() - start

    seconds(1, 1)  # to compile it
    rounds = [(seconds(1, size * TIMED_EFFORT), seconds(2, size * TIMED_EFFORT)) for _ in range(ROUNDS)]
    one, two = map(min, zip(*rounds, strict=True))
    return f"{one:.2f} | {two:.2f} | {one / two:.2f}"


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("games", nargs="*")
    parser.add_argument("--trainings", type=int, default=3)
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--cores", action="store_true", help="time a training on one core and on two")
    options = parser.parse_args()
    if options.cores:
        print("| game | seconds on one core | on two | ratio |\n|---|--:|--:|--:|")
        for name in options.games or TIMED:
            print(f"| {name} | {time_cores(CASES[name], options.size)} |", flush=True)
        return
    print("| game | seed | measure | mean | training games | CPU seconds of training |")
    print("|---|--:|---|--:|--:|--:|")
    for seed in range(FIRST_SEED, FIRST_SEED + scaled(options.trainings, options.size)):
        for name in options.games or CASES:
            found = measure(CASES[name], seed, options.size, options.jobs)
            print(f"| {name} | {seed} | {CASES[name].column} | {found} |", flush=True)


if __name__ == "__main__":
    main()
