"""What the three games share of the Game contract."""

import numpy as np

from tembo_sim.engine.game import Game, Outcome
from tembo_sim.engine.settings import Setup

TURN_CAP_OUTCOME = Outcome("turn_cap", "given up at the turn cap", scored=False)


class Tembisa(Game):
    def tables(self, setup: Setup) -> np.ndarray:
        """Each field of the tables is the attribute of that name in the settings."""
        dtype = self.rules.tables_dtype
        return np.array([tuple(getattr(setup.settings, name) for name in dtype.names or ())], dtype)
