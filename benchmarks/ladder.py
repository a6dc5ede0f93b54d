"""How strong and how fast each of Tembo's policies is, as Markdown tables.

    python benchmarks/ladder.py [--only PART]... [--size 0.1] [--weights FILE] [--jobs N]

The seed is one that no policy was trained or tuned on. Each journey has deals of its own, so pooled games are
independent, and every policy plays the same ones.
"""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import Any
from zlib import crc32

import joblib
import numpy as np
from _options import new_parser, scaled

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.training_news import on_training
from tembo_sim.engine.lineup import Lineup
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.learning.curriculum import HELD_OUT_CARDS, HELD_OUT_JOURNEYS, with_more_boards
from tembo_sim.games.tembo.map_making.generate import random_journey
from tembo_sim.games.tembo.setup.components import Components, Rule
from tembo_sim.statistics.differences import paired_shares
from tembo_sim.statistics.intervals import wilson

SEED = 314_159
TEMBO = builtin_game("tembo")
RUNGS = ("random", "novice", "skilled", "expert")
ALL, HARDEST = [str(n) for n in range(1, 13)], [str(n) for n in range(9, 13)]
QUICK_GAMES = 500  # a journey, for the policies that do not search
SEARCHED_GAMES = 150  # a journey, for `expert` on the hardest


@dataclass(frozen=True)
class Tally:
    won: np.ndarray
    turns: np.ndarray
    seconds: float  # of one core

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(np.append(self.won, other.won), np.append(self.turns, other.turns), self.seconds + other.seconds)

    def __str__(self) -> str:
        low, high = wilson(int(self.won.sum()), len(self.won))
        return f"{self.won.mean():.1%} ({100 * low:.1f} to {100 * high:.1f})"

    def gain_over(self, other: "Tally") -> str:
        """In points, on the same deals."""
        up, down = (self.won > other.won).sum(), (self.won < other.won).sum()
        gain = paired_shares(np.array([up]), np.array([down]), np.array([len(self.won)]))
        return f"{100 * gain.value[0]:+.1f} ({100 * gain.low[0]:+.1f} to {100 * gain.high[0]:+.1f})"

    @property
    def turns_to_win(self) -> str:
        return f"{self.turns[self.won > 0].mean():.0f}" if self.won.any() else "no wins"

    @property
    def speed(self) -> str:
        rate = len(self.won) / self.seconds
        return f"{rate:,.0f}" if rate >= 20 else f"{rate:.2g}"


class Bench:
    def __init__(self, size: float, weights: Path | None, jobs: int) -> None:
        self.size, self.weights, self.jobs = size, weights and weights.read_bytes(), jobs
        self._known: dict[str, Tally] = {}

    def _spec(self, policy: str, parameters: dict[str, Any], weights: bytes | None) -> PolicySpec:
        if weights is None or policy not in ("skilled", "expert"):
            return PolicySpec(policy, parameters)
        return PolicySpec(policy, parameters | {"weights": f"{crc32(weights):x}.npz"}, {"weights": weights})

    def play(
        self,
        policy: str,
        journeys: Sequence[str],
        expert_games: int,
        parameters: dict[str, Any] | None = None,
        components: Any = None,
        quick_games: int = QUICK_GAMES,
        weights: bytes | None = None,
        **settings: Any,
    ) -> Tally:
        if policy == "expert" and self.size < 0.01:  # one full search of each case would still take a minute
            parameters = {"simulations": 4}
        spec = self._spec(policy, parameters or {}, weights or self.weights)
        games = scaled(expert_games if policy == "expert" else quick_games, self.size)

        def one(journey: str) -> Tally:
            match = Match(TEMBO, TEMBO.setup(components, journey=journey, **settings))
            key = repr((spec, games, match.setup.settings.resolved(), id(components)))
            if key not in self._known:
                lineup = Lineup(match, [spec] * match.seats)
                lineup.compile()
                deals = np.arange(games) + 10**6 * list(match.setup.components.journeys).index(journey)
                started = time.thread_time()
                rows = lineup.play(SEED, deals, np.zeros_like(deals)).rows
                self._known[key] = Tally(rows["won"], rows["turns"], time.thread_time() - started)
            return self._known[key]

        with ThreadPoolExecutor(self.jobs) as threads:
            first, *rest = threads.map(one, journeys)
        return sum(rest, first)


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    print(f"\n{title}\n", *(f"| {' | '.join(map(str, line))} |" for line in lines), sep="\n", flush=True)


def by_journey(bench: Bench) -> None:
    for support, easier_games, hardest_games in ((0, 25, SEARCHED_GAMES), (5, 25, 25)):
        cells = {
            (name, rung): bench.play(
                rung, journeys, hardest_games if name == "9 to 12" else easier_games, support=support
            )
            for name, journeys in (("1 to 8", ALL[:8]), ("9 to 12", HARDEST))
            for rung in RUNGS
        }
        games = {name: hardest_games if name in HARDEST else easier_games for name in ALL}
        rows = [[name, *(bench.play(rung, [name], games[name], support=support) for rung in RUNGS)] for name in ALL]
        rows += [[f"**{name}**", *(cells[name, rung] for rung in RUNGS)] for name in ("1 to 8", "9 to 12")]
        even = [bench.play(rung, ALL, easier_games, support=support) for rung in RUNGS if support or rung != "expert"]
        rows.append(["**1 to 12**", *even, *[""] * (len(RUNGS) - len(even))])
        rows.append(["games a second", *((cells["1 to 8", rung] + cells["9 to 12", rung]).speed for rung in RUNGS)])
        table(f"Three players, support {support}", ["journey", *RUNGS], rows)


def by_players(bench: Bench) -> None:
    rows, gains, paired = [], [], 5
    for players in (1, 2, 3, 4):
        for events in (False, True):
            tallies = [bench.play(rung, ALL, paired, quick_games=120, players=players, events=events) for rung in RUNGS]
            rows.append([players, "on" if events else "off", *tallies, " / ".join(each.speed for each in tallies)])

        def pooled(rung: str, games: int, players: int = players) -> Tally:
            off, on = (
                bench.play(rung, ALL, games, quick_games=games, players=players, events=e) for e in (False, True)
            )
            return off + on

        steps = zip(RUNGS[1:], RUNGS, (120, 120, paired), strict=False)
        gains.append([players, *(pooled(rung, games).gain_over(pooled(below, games)) for rung, below, games in steps)])
    table("Journeys 1 to 12, support 0", ["players", "events", *RUNGS, "games a second"], rows)
    table("Points gained over the rung below, on the same deals", ["players", *RUNGS[1:]], gains)


def by_budget(bench: Bench) -> None:
    tallies = {"none (`skilled`)": bench.play("skilled", HARDEST, 0)}
    tallies |= {
        str(budget): bench.play("expert", HARDEST, SEARCHED_GAMES, {"simulations": budget}) for budget in (16, 32, 64)
    }
    tallies["default"] = bench.play("expert", HARDEST, SEARCHED_GAMES)
    rows = [[name, tally, tally.speed] for name, tally in tallies.items()]
    table("Journeys 9 to 12, three players, support 0", ["`simulations`", "won", "games a second"], rows)


def on_new_components(bench: Bench) -> None:
    """What `novice` and search make of the same games says how hard they are."""
    published = TEMBO.default_components()
    unseen = [card for card in published.cards if card.id in HELD_OUT_CARDS]
    cards = [
        unseen[card.id % len(unseen)].model_copy(update={"id": card.id, "deck": card.deck}) for card in published.cards
    ]
    expansion = read_experiment(Path(__file__).parents[1] / "experiments/floodplain.yaml").cells[-1].setup.components
    cases = {
        "journeys trained on": ([name for name in ALL if name not in HELD_OUT_JOURNEYS], None),
        f"journeys {', '.join(HELD_OUT_JOURNEYS)}, held out": (HELD_OUT_JOURNEYS, None),
        "those, with a deck of held-out cards only": (
            HELD_OUT_JOURNEYS,
            published.model_copy(update={"cards": tuple(cards)}),
        ),
        "the example expansion's journey, cards and house rules": (
            list(expansion.journeys.keys() - published.journeys),
            expansion,
        ),
    }
    rows = [
        [
            name,
            *(bench.play(rung, journeys, 108 // len(journeys), parameters, components) for rung, parameters in _JUDGES),
        ]
        for name, (journeys, components) in cases.items()
    ]
    table("Three players, support 0", ["components", "novice", "skilled", "expert, 16 simulations"], rows)


@cache  # a tally is known by its components' identity
def generated_maps(boards: int, count: int) -> Components:
    published, chance = TEMBO.default_components(), Random(SEED + boards)
    journeys = {f"map {n}": random_journey(published.journeys["9"], boards, chance) for n in range(count)}
    components = published.model_copy(update={"journeys": journeys})
    return with_more_boards(components, chance) if boards > len(published.boards) else components


def by_boards(bench: Bench) -> None:
    rows = []
    for boards in range(2, 9):
        maps = generated_maps(boards, 12)
        hard, *easy = (
            bench.play(bot, [*maps.journeys], 0, None, maps, 100, support=support)
            for bot, support in (("skilled", 0), ("skilled", 5), ("novice", 5))
        )
        rows.append([boards, hard, *(tally.turns_to_win for tally in easy)])
    header = ["boards", "`skilled` wins", "`skilled`'s turns", "`novice`'s turns"]
    table("Generated maps: wins at support 0, and turns to win at support 5", header, rows)


def after_refitting(bench: Bench) -> None:
    """What `train` gains, at its default length, on maps and rules that the shipped weights never met."""
    published = TEMBO.default_components()
    hunted = published.model_copy(update={"house_rules": (Rule(when="matriarch", effect="wake_lioness"),)})
    maps = generated_maps(6, 4)
    cases = {
        "four generated maps of six boards": ([*maps.journeys], maps, {}),
        "`double_cost: 0`": (HARDEST, None, {"double_cost": 0}),
        "each Matriarch action wakes the lioness": (HARDEST, hunted, {}),
    }
    rows = []
    for name, (journeys, components, settings) in cases.items():
        setups = [TEMBO.setup(components, journey=journey, **settings) for journey in journeys]
        with on_training(lambda _: None, bench.jobs):
            refitted = TEMBO.trainer.train(setups, scaled(TEMBO.trainer.default_games, bench.size), 1, bench.weights)
        before, after = (
            bench.play("skilled", journeys, 0, None, components, 2000, weights, **settings)
            for weights in (None, refitted)
        )
        rows.append([name, before, after, after.gain_over(before)])
    table(
        "`skilled`, three players, support 0, on journeys 9 to 12 unless it says otherwise",
        ["change", "shipped", "refitted", "gain"],
        rows,
    )


def of_weights(bench: Bench) -> None:
    """Close enough to tell one run of the training recipe from another."""
    cases = (("1 to 12", ALL, 0), ("9 to 12", HARDEST, 0), ("1 to 12", ALL, 5))
    rows = [[name, n, bench.play("skilled", journeys, 0, quick_games=2000, support=n)] for name, journeys, n in cases]
    table("`skilled`, three players", ["journeys", "support", "won"], rows)


_JUDGES = (("novice", {}), ("skilled", {}), ("expert", {"simulations": 16}))
PARTS: dict[str, Callable[[Bench], None]] = {
    "journeys": by_journey,
    "budget": by_budget,
    "players": by_players,
    "new": on_new_components,
    "boards": by_boards,
    "refit": after_refitting,
    "weights": of_weights,
}


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--weights", type=Path, help="in place of the shipped ones")
    parser.add_argument("--jobs", type=int, default=joblib.cpu_count())
    arguments = parser.parse_args()
    bench = Bench(arguments.size, arguments.weights, arguments.jobs)
    for name in arguments.only or PARTS:
        PARTS[name](bench)


if __name__ == "__main__":
    main()
