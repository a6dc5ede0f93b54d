"""Train the shipped weights from nothing.

python -m tembo_sim.games.tembo.learning.recipe tembo_sim/games/tembo/data/skilled.npz
"""

import argparse
import sys
from pathlib import Path

import joblib

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.training import TrainingProgress
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.bots.training_range import experience
from tembo_sim.games.tembo.bots.weights import Weights
from tembo_sim.games.tembo.learning.actor_critic import GAMES_A_BATCH, Schedule, fit, fresh_layers
from tembo_sim.games.tembo.learning.curriculum import curriculum

# Each stage's games and schedule. A new network wins nothing, so at first it learns mostly from the way that it covers.
_STAGES = (
    (64_000, Schedule(rate=(2.2e-3, 1.5e-3), entropy_bonus=(4e-4, 2e-3), reward_shaping=(0.4, 0.15))),
    (1_536_000, Schedule(rate=(9e-4, 1e-5), entropy_bonus=(5e-3, 1e-3), reward_shaping=(0.1, 0.05), thrift_share=0.1)),
)
_GAMES_A_LINE = 500 * GAMES_A_BATCH


def _show(progress: TrainingProgress) -> None:
    if progress.games % _GAMES_A_LINE == 0:
        print(f"{progress.games:,} games of this stage: {progress.win_rate:.1%} won", file=sys.stderr)


def train_from_nothing(seed: int, jobs: int) -> Weights:
    game, layers = builtin_game("tembo"), fresh_layers(seed)
    setups = curriculum(game, seed)
    matches = [Match(game, setup) for setup in setups]
    for stage, (games, schedule) in enumerate(_STAGES):
        fit(layers, matches, schedule, games, seed * len(_STAGES) + stage, jobs, _show)
    return Weights(layers, experience(setups), game.default_version("skilled"))


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the shipped weights from nothing.")
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=joblib.cpu_count())
    arguments = parser.parse_args()
    arguments.out.write_bytes(train_from_nothing(arguments.seed, arguments.jobs).to_bytes())


if __name__ == "__main__":
    main()
