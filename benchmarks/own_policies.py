"""How fast users' own policies play Tembo, each beside the built-in policy that does most nearly the same work.

    python benchmarks/own_policies.py [--size 0.1]

One core's CPU time, with no runner. The two of a pair are timed in turn. Better policies play longer games, so the
ratio is of moves a second: the median of the rounds, and their range.
"""

import statistics
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from _options import new_parser
from threadpoolctl import threadpool_limits

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.lineup import Lineup
from tembo_sim.experiment.plan.spans import seating
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.policykit import compiled_policy, next_below

EXAMPLES = Path(__file__).parents[1] / "policies"
SETTINGS = {"players": 3, "journey": 5, "support": 2}
ROUNDS, SECONDS_A_LAP = 5, 0.5


@compiled_policy
def any_move(position: Any, moves: Any, me: Any) -> int:
    return next_below(me, len(moves))


def any_move_in_python(view: Any, moves: list[Any]) -> Any:
    return moves[np.random.randint(len(moves))]


PAIRS = [
    ("any move", "compiled", any_move, "random"),
    ("forager.py", "compiled", f"{EXAMPLES}/forager.py:forager", "skilled"),
    ("linear.py", "vectorised", f"{EXAMPLES}/linear.py:Linear", "skilled"),
    ("lion_shy.py", "plain", f"{EXAMPLES}/lion_shy.py:LionShy", "skilled"),
    ("any move", "plain", any_move_in_python, "random"),
]


class Lap(NamedTuple):
    games: int
    moves: int
    seconds: float


class Runner:
    """Plays laps of about `seconds` each, on fresh deals."""

    def __init__(self, policy: Any, seconds: float) -> None:
        experiment = build_experiment({"game": "tembo", "policy": policy, "settings": SETTINGS})
        (cell,) = experiment.cells
        self._lineup = Lineup(Match(experiment.game, cell.setup), seating(experiment.game, cell, 0))
        self._lineup.compile()
        self._next_deal, self._games = 0, 1
        self.lap()  # whatever is loaded on first use
        while (trial := self.lap()).seconds < seconds / 4:
            self._games *= 4
        self._games = max(1, round(trial.games * seconds / trial.seconds))

    def lap(self) -> Lap:
        deals = self._next_deal + np.arange(self._games)
        self._next_deal += self._games
        started = time.process_time()
        played = self._lineup.play(1, deals, np.zeros_like(deals))
        return Lap(len(played.rows), len(played.moves), time.process_time() - started)


def speeds(laps: tuple[Lap, ...]) -> str:
    games, moves, seconds = map(sum, zip(*laps, strict=True))
    return f"{games / seconds:,.0f} | {moves / seconds:,.0f}"


def main() -> None:
    parser = new_parser(__doc__)
    seconds = SECONDS_A_LAP * parser.parse_args().size
    print("| policy | kind | games a second | moves a second | beside | its games | its moves | ratio of moves |")
    print("|---|---|--:|--:|---|--:|--:|--:|")
    for name, kind, policy, builtin in PAIRS:
        own, other = Runner(policy, seconds), Runner(builtin, seconds)
        with threadpool_limits(1):
            rounds = [(own.lap(), other.lap()) for _ in range(ROUNDS)]
        ratios = [(one.moves / one.seconds) / (two.moves / two.seconds) for one, two in rounds]
        ours, theirs = map(speeds, zip(*rounds, strict=True))
        ratio = f"{statistics.median(ratios):.2g} ({min(ratios):.2g} to {max(ratios):.2g})"
        print(f"| {name} | {kind} | {ours} | `{builtin}` | {theirs} | {ratio} |", flush=True)


if __name__ == "__main__":
    main()
