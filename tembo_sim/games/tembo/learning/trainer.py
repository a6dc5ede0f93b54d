"""`tembo-sim train`: refit the weights to an experiment's set-ups."""

from collections.abc import Sequence
from typing import ClassVar

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.training import Trainer
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.bots.training_range import experience
from tembo_sim.games.tembo.bots.weights import Weights, read_weights, shipped_weights
from tembo_sim.games.tembo.learning.actor_critic import Schedule, fit

_REFIT = Schedule(rate=(3e-4, 1e-5), entropy_bonus=(1e-3, 3e-4), reward_shaping=(0.1, 0.05))


class TemboTrainer(Trainer):
    policy = "skilled"
    default_games: ClassVar[int] = 100_000
    schedule = _REFIT

    def __init__(self, game: Game) -> None:
        self._game = game  # plain Tembo, even when training for a campaign

    def single_games(self, setups: Sequence[Setup]) -> Sequence[Setup]:
        return setups

    def train(self, setups: Sequence[Setup], games: int | None, seed: int, start: bytes = b"") -> bytes:
        earlier, single = read_weights(start or shipped_weights()), self.single_games(setups)
        layers = {name: layer.copy() for name, layer in earlier.layers.items()}
        matches = [Match(self._game, setup) for setup in single]
        fit(layers, earlier.version, matches, self.schedule, games or self.default_games, seed)
        return Weights(layers, experience([*setups, *single], earlier.training), earlier.version).to_bytes()
