"""Train the newest shipped weights, starting from those of version 1.

python -m tembo_sim.games.tembo.learning.recipe tembo_sim/games/tembo/data/skilled-2.npz
"""

import argparse
import sys
from pathlib import Path

import numpy as np

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.core.training_news import TrainingProgress, on_training
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.bots.features.position import OFFER_INPUTS
from tembo_sim.games.tembo.bots.network import MOVE_UNITS
from tembo_sim.games.tembo.bots.training_range import WAKING_RULES, experience
from tembo_sim.games.tembo.bots.weights import NEWEST_VERSION, Layers, Weights, read_weights, shipped_weights
from tembo_sim.games.tembo.learning.actor_critic import Schedule, fit
from tembo_sim.games.tembo.learning.curriculum import curriculum

_SHAPING = (0.05, 0.05)
# Each stage's games and schedule. The screen knows nothing at first, so in the first stage every move is scored.
_STAGES = (
    (25_600, Schedule((1e-3, 1e-3), (3e-3, 3e-3), _SHAPING, thorough_share=1)),
    (1_024_000, Schedule((9e-4, 6e-4), (4e-3, 3e-3), _SHAPING, thrift_share=0.06, games_a_batch=256)),
    (2_048_000, Schedule((6e-4, 1e-5), (3e-3, 8e-4), _SHAPING, thrift_share=0.06, games_a_batch=256)),
)
_GAMES_A_LINE = 128_000


def _show(progress: TrainingProgress) -> None:
    if progress.games % _GAMES_A_LINE == 0:
        print(f"{progress.games:,} games of this stage: {progress.win_rate:.1%} won", file=sys.stderr)


def _first_version_widened(seed: int) -> Layers:
    """New units have random biases and outputs. Their rows are 0, so at first they add the same to every move."""
    chance = np.random.default_rng(seed)
    layers = {name: layer.copy() for name, layer in read_weights(shipped_weights(1)).layers.items()}
    layers["position"][OFFER_INPUTS] = 0
    for prefix, first in (("to", MOVE_UNITS // 2), ("to_screen", 0)):
        bias, output = layers[f"{prefix}_bias"][:, first:], layers[f"{prefix}_output"][:, first:]
        bias[:], output[:] = chance.normal(0, 0.05, bias.shape), chance.normal(0, 0.01, output.shape)
        bias[-1], output[-1] = 0.3, chance.choice([-0.25, 0.25], output.shape[1])
    return layers


def train_newest(seed: int) -> Weights:
    game, layers = builtin_game("tembo"), _first_version_widened(seed)
    setups = curriculum(game, seed)
    matches = [Match(game, setup) for setup in setups]
    for stage, (games, schedule) in enumerate(_STAGES):
        fit(layers, NEWEST_VERSION, matches, schedule, games, seed * len(_STAGES) + stage)
    training = experience(setups)
    training["ranges"][WAKING_RULES] = [0, 0]  # it met a few, but refitting to one can still gain over 3 points
    return Weights(layers, training, NEWEST_VERSION)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the newest shipped weights.")
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    with on_training(_show, arguments.jobs):
        arguments.out.write_bytes(train_newest(arguments.seed).to_bytes())


if __name__ == "__main__":
    main()
