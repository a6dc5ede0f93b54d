"""What each of `skilled`'s dials does to its games, and what the dials cost in speed.

    python benchmarks/dials.py [--size 0.1]

It plays three players at support 2 on journeys 1 to 12, on a seed that no dial was chosen on.
"""

import time

import numpy as np
from _options import new_parser, scaled

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tembo_sim.games import builtin_game

SEED, GAMES_A_JOURNEY = 90_210, 200
GAME = builtin_game("tembo")
SPECS = [
    PolicySpec("skilled"),
    *(PolicySpec("skilled", {"imprecision": value}) for value in (0.25, 0.5, 1)),
    *(PolicySpec("skilled", {name: 1}) for name in GAME.policy("skilled").blind_spots),
    *(PolicySpec(name) for name in (*reversed(GAME.kinds_of_table), "novice")),
]


def main() -> None:
    deals = np.arange(scaled(GAMES_A_JOURNEY, new_parser(__doc__).parse_args().size))
    outcomes = np.zeros((len(SPECS), len(GAME.outcomes)))
    seconds, decisions = np.zeros(len(SPECS)), np.zeros(len(SPECS))
    for journey in range(1, 13):  # the policies take turns, because a shared machine drifts
        match = Match(GAME, GAME.setup(journey=str(journey), support=2))
        for row, spec in enumerate(SPECS):
            lineup = Lineup(match, [spec] * match.seats)
            lineup.compile()
            started = time.thread_time()
            played = lineup.play(SEED, deals, np.zeros_like(deals))
            seconds[row] += time.thread_time() - started
            decisions[row] += len(played.moves)
            outcomes[row] += np.bincount(played.rows["outcome"], minlength=len(GAME.outcomes))
    print(f"| policy | {' | '.join(outcome.name for outcome in GAME.outcomes)} | time a decision |")
    print("|---|" + "--:|" * (len(GAME.outcomes) + 1))
    for spec, counts, pace in zip(SPECS, outcomes, seconds / decisions, strict=True):
        shares = " | ".join(f"{share:.0%}" for share in counts / counts.sum())
        print(f"| `{spec.label}` | {shares} | {pace / (seconds[0] / decisions[0]):.2f} |")


if __name__ == "__main__":
    main()
