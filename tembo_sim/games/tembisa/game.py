"""What the three games share of the Game contract."""

import numpy as np

from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembisa.insight import TembisaInsight

TURN_CAP_OUTCOME = Outcome("turn_cap", "given up at the turn cap", scored=False)


class Tembisa(Game):
    insight = TembisaInsight()

    def tables(self, setup: Setup) -> np.ndarray:
        """A field that is named after an attribute of the settings has its value; any other is zero."""
        dtype = self.rules.tables_dtype
        tables = np.zeros(1, dtype)
        for name in dtype.names or ():
            tables[name] = getattr(setup.settings, name, 0)
        return tables
