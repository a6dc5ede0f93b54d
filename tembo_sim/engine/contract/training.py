"""How a game refits its learned policy."""

from collections.abc import Sequence
from typing import ClassVar

from tembo_sim.engine.core.settings import Setup


class Trainer:
    policy: ClassVar[str]  # the built-in policy that a bare weights file stands for
    parameter: ClassVar[str] = "weights"  # the file parameter that takes the result
    suffix: ClassVar[str] = ".npz"
    is_optional: ClassVar[bool] = False  # `train` passes over it if the experiment does not play its policy

    def train(self, setups: Sequence[Setup], games: int | None, seed: int, start: bytes = b"") -> bytes:
        """A weights file refitted to these set-ups. `on_training` says who hears of it, and on how many cores."""
        raise NotImplementedError

    def marked(self, weights: bytes, rules: int | str) -> bytes:
        """The file to write, which may say for which version of the rules it was trained."""
        return weights
