"""How often each bot wins with each expansion of expansions.yaml, and how long `skilled` takes over a game of it.

    python benchmarks/expansions.py [--size 0.1]

All play the same deals, from a seed that nothing was tuned on. The time is CPU time, against the base game's.
"""

import time
from pathlib import Path

import numpy as np
from _options import new_parser, scaled

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tembo_sim.experiment.reading import read_experiment

SEED = 20_270_102
GAMES = {"family": 1000, "skilled": 2000, "expert": 200}
PARAMETERS = {"expert": {"simulations": 16}}


def play(match: Match, policy: str, games: int) -> tuple[float, float, float]:
    """The share of games won, the decisions in a game, and the CPU seconds."""
    lineup = Lineup(match, [PolicySpec(policy, PARAMETERS.get(policy, {}))] * match.seats)
    lineup.play(SEED, np.arange(1), np.zeros(1, int))  # so that loading the code is not timed
    started = time.thread_time()
    rows = lineup.play(SEED, np.arange(games), np.zeros(games, int)).rows
    return rows["won"].mean(), rows["decisions"].mean(), time.thread_time() - started


def main() -> None:
    size = new_parser(__doc__).parse_args().size
    experiment = read_experiment(Path(__file__).with_suffix(".yaml"))
    matches = {cell.labels["variant"]: Match(experiment.game, cell.setup) for cell in experiment.cells}
    print("| expansion | " + " | ".join(f"`{policy}`" for policy in GAMES) + " | decisions | time |")
    print("|---|" + "--:|" * (len(GAMES) + 2))
    for name, match in matches.items():
        found = {policy: play(match, policy, scaled(games, size)) for policy, games in GAMES.items()}
        base_seconds = play(matches["base"], "skilled", scaled(GAMES["skilled"], size))[2]
        wins, (_, decisions, seconds) = " | ".join(f"{each[0]:.0%}" for each in found.values()), found["skilled"]
        print(f"| {name} | {wins} | {decisions:.0f} | {seconds / base_seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
