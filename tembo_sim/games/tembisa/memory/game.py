"""Memory, fitted to the Game contract."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from tembo_sim.engine.game import Game, Outcome
from tembo_sim.engine.policy import BuiltinPolicy
from tembo_sim.engine.settings import Setup
from tembo_sim.games.tembisa.memory.columns import COLUMNS
from tembo_sim.games.tembisa.memory.policies import Recall
from tembo_sim.games.tembisa.memory.rules import RULES
from tembo_sim.games.tembisa.memory.settings import MemorySettings
from tembo_sim.games.tembisa.memory.state import TABLES

if TYPE_CHECKING:
    from tembo_sim.engine.notation import Notation


class Memory(Game):
    name = "tembisa-memory"
    title = "Tembisa: memory"
    settings_model = MemorySettings
    outcomes = (
        Outcome("finished", "no set was left"),
        Outcome("turn_cap", "given up at the turn cap", scored=False),
    )
    columns = COLUMNS
    rules = RULES
    default_policy = "recall"
    ladder = ("random", {"name": "recall", "p": 0.5}, {"name": "recall", "p": 1})

    def tables(self, setup: Setup) -> np.ndarray:
        return setup.settings.as_tables(TABLES)

    def own_policies(self) -> Mapping[str, BuiltinPolicy]:
        return {"recall": Recall()}

    @property
    def notation(self) -> "Notation":
        from tembo_sim.games.tembisa.memory.notation import MemoryNotation

        return MemoryNotation()
