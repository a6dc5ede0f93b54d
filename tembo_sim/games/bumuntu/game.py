"""Bumuntu, fitted to the Game contract."""

from collections.abc import Mapping

import numpy as np

from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.learned_policy import ShippedLearned
from tembo_sim.engine.contract.policy import BuiltinPolicy
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.bumuntu.columns import COLUMNS
from tembo_sim.games.bumuntu.drawing import BumuntuDrawing
from tembo_sim.games.bumuntu.insight import BumuntuInsight
from tembo_sim.games.bumuntu.moves import RESTRICTIONS
from tembo_sim.games.bumuntu.notation import BumuntuNotation
from tembo_sim.games.bumuntu.policies import Greedy, Rollout
from tembo_sim.games.bumuntu.rules import RULES
from tembo_sim.games.bumuntu.settings import BumuntuSettings
from tembo_sim.games.bumuntu.tables import make_tables
from tembo_sim.games.bumuntu.views import BumuntuViews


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
    notation = BumuntuNotation()
    drawing = BumuntuDrawing()
    views = BumuntuViews()
    insight = BumuntuInsight()

    def tables(self, setup: Setup) -> np.ndarray:
        return make_tables(setup.settings)

    def own_policies(self) -> Mapping[str, BuiltinPolicy]:
        return {"greedy": Greedy(), "rollout": Rollout(), "learned": ShippedLearned(__package__)}
