"""How a game refits its learned policy."""

from collections.abc import Callable, Sequence
from typing import ClassVar

from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.core.training_news import TrainingProgress


class Trainer:
    policy: ClassVar[str]  # the built-in policy that a bare weights file stands for
    parameter: ClassVar[str] = "weights"  # the file parameter that takes the result
    suffix: ClassVar[str] = ".npz"
    default_games: ClassVar[int | None]  # None if the trainer decides as it goes

    def train(
        self,
        setups: Sequence[Setup],
        games: int | None,
        seed: int,
        jobs: int,
        start: bytes | None = None,
        progress: Callable[[TrainingProgress], None] | None = None,
    ) -> bytes:
        """A weights file refitted to these set-ups, from `start` or the shipped one. `jobs` does not change it."""
        raise NotImplementedError
