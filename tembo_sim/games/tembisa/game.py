"""What the three games share of the Game contract."""

from typing import TYPE_CHECKING

import numpy as np

from tembo_sim.engine.contract.game import Game, Outcome
from tembo_sim.engine.core.settings import Setup

if TYPE_CHECKING:
    from tembo_sim.engine.contract.insight import Insight

TURN_CAP_OUTCOME = Outcome("turn_cap", "given up at the turn cap", scored=False)


class Tembisa(Game):
    def tables(self, setup: Setup) -> np.ndarray:
        """A field that is named after an attribute of the settings has its value; any other is zero."""
        dtype = self.rules.tables_dtype
        tables = np.zeros(1, dtype)
        for name in dtype.names or ():
            tables[name] = getattr(setup.settings, name, 0)
        return tables

    @property
    def insight(self) -> "Insight":
        from tembo_sim.games.tembisa.insight import TembisaInsight

        return TembisaInsight()
