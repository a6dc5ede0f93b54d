"""Bumuntu, fitted to the Game contract."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from tembo_sim.engine.contract.game import Game, Outcome
from tembo_sim.engine.contract.policy import BuiltinPolicy
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.bumuntu.columns import COLUMNS
from tembo_sim.games.bumuntu.moves import RESTRICTIONS
from tembo_sim.games.bumuntu.policies import Greedy, Rollout
from tembo_sim.games.bumuntu.rules import RULES
from tembo_sim.games.bumuntu.settings import BumuntuSettings
from tembo_sim.games.bumuntu.tables import make_tables

if TYPE_CHECKING:
    from tembo_sim.engine.contract.drawing import Drawing
    from tembo_sim.engine.contract.insight import Insight
    from tembo_sim.engine.contract.notation import Notation
    from tembo_sim.engine.contract.views import Views


class Bumuntu(Game):
    name = "bumuntu"
    title = "Bumuntu"
    settings_model = BumuntuSettings
    always_recorded = ("animals",)
    outcomes = (
        Outcome("finished", "the last advancement tile was taken"),
        Outcome("turn_cap", "given up at the turn cap", scored=False),
    )
    columns = COLUMNS
    rules = RULES
    restrictions = RESTRICTIONS
    default_policy = "greedy"
    ladder = ("random", "greedy", "rollout")
    running_score = True
    rollout_policy = "greedy"

    def tables(self, setup: Setup) -> np.ndarray:
        return make_tables(setup.settings)

    def own_policies(self) -> Mapping[str, BuiltinPolicy]:
        return {"greedy": Greedy(), "rollout": Rollout()}

    @property
    def notation(self) -> "Notation":
        from tembo_sim.games.bumuntu.notation import BumuntuNotation

        return BumuntuNotation()

    @property
    def drawing(self) -> "Drawing":
        from tembo_sim.games.bumuntu.drawing import BumuntuDrawing

        return BumuntuDrawing()

    @property
    def views(self) -> "Views":
        from tembo_sim.games.bumuntu.views import BumuntuViews

        return BumuntuViews()

    @property
    def insight(self) -> "Insight":
        from tembo_sim.games.bumuntu.insight import BumuntuInsight

        return BumuntuInsight()
