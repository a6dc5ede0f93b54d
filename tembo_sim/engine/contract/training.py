"""How a game refits its learned policy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from tembo_sim.engine.core.settings import Setup


@dataclass(frozen=True)
class TrainingProgress:
    games: int
    win_rate: float  # of recent training games, which explore and so win less than the finished policy


class Trainer:
    policy: ClassVar[str]  # the built-in policy that a bare weights file stands for
    parameter: ClassVar[str] = "weights"  # the file parameter that takes the result
    suffix: ClassVar[str] = ".npz"
    default_games: ClassVar[int]

    def train(
        self,
        setups: Sequence[Setup],
        games: int,
        seed: int,
        jobs: int,
        start: bytes | None = None,
        progress: Callable[[TrainingProgress], None] | None = None,
    ) -> bytes:
        """A weights file refitted to these set-ups, from `start` or the shipped one. `jobs` does not change it."""
        raise NotImplementedError
