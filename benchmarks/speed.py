"""How fast the built-in policies play, on one core and with nothing stored.

    python benchmarks/speed.py [--size 0.1] [POLICY]...

Each figure is the median of nine rounds, with their range, because shared machines drift.
"""

import statistics
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from _options import new_parser, scaled

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tembo_sim.games import builtin_game

ROUNDS, SECONDS_A_ROUND = 9, 0.5
JOURNEYS = [{"journey": str(journey), "players": 3} for journey in range(1, 13)]


@dataclass(frozen=True)
class Case:
    game: str
    policy: str
    unit: str
    cells: list[dict[str, Any]] = field(default_factory=lambda: [{}])
    note: str = ""


CASES = [
    Case("tembo", "random", "decisions", JOURNEYS),
    Case("tembo", "novice", "games", JOURNEYS),
    Case("tembo", "skilled", "games", JOURNEYS),
    Case("tembo", "skilled", "games", [cell | {"support": 5} for cell in JOURNEYS], "support 5"),
    Case("tembo", "expert", "games", JOURNEYS[8:], "journeys 9 to 12"),
    Case("bumuntu", "random", "decisions"),
    Case("tembisa-hunt", "random", "games"),
    Case("tembisa-farms", "random", "decisions"),
    Case("tembisa-memory", "random", "decisions"),
]


def play(lineups: list[Lineup], unit: str, deals: np.ndarray) -> tuple[float, float]:
    """Units a second, and the seconds taken."""
    done, started = 0, time.thread_time()
    for lineup in lineups:
        played = lineup.play(1, deals, np.zeros_like(deals))
        done += len(played.moves if unit == "decisions" else played.rows)
    seconds = time.thread_time() - started
    return done / seconds, seconds


def measure(case: Case, size: float) -> str:
    game = builtin_game(case.game)
    matches = [Match(game, game.setup(**settings)) for settings in case.cells]
    lineups = [Lineup(match, [PolicySpec(case.policy)] * match.seats) for match in matches]
    lineups[0].compile()
    games = 1
    while (seconds := play(lineups, case.unit, np.arange(games))[1]) < size * SECONDS_A_ROUND / 6:
        games *= 4
    games = scaled(games, size * SECONDS_A_ROUND / seconds)
    rates = [play(lineups, case.unit, turn * games + np.arange(games))[0] for turn in range(scaled(ROUNDS, size))]
    middle, low, high = (
        f"{rate:,.{0 if rate > 10 else 1}f}" for rate in (statistics.median(rates), min(rates), max(rates))
    )
    policy = f"`{case.policy}`{f', {case.note}' if case.note else ''}"
    return f"| `{case.game}` | {policy} | {middle} {case.unit} | {low} to {high} |"


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("policies", nargs="*")
    options = parser.parse_args()
    print("| game | policy | a second | range |\n|---|---|--:|--:|")
    for case in CASES:
        if not options.policies or case.policy in options.policies:
            print(measure(case, options.size), flush=True)


if __name__ == "__main__":
    main()
