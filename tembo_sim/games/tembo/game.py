"""Tembo, fitted to the Game contract."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tembo_sim.engine.contract.game import Game, Outcome
from tembo_sim.engine.contract.policy import BuiltinPolicy
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.rules.columns import COLUMNS, STARVED_BY
from tembo_sim.games.tembo.rules.contract import RULES
from tembo_sim.games.tembo.rules.restrictions import RESTRICTIONS
from tembo_sim.games.tembo.setup.checks import check_setup
from tembo_sim.games.tembo.setup.components import Components, published_components
from tembo_sim.games.tembo.setup.settings import TemboSettings
from tembo_sim.games.tembo.setup.tables import build_tables

if TYPE_CHECKING:
    from tembo_sim.engine.contract.drawing import Drawing
    from tembo_sim.engine.contract.editing import Editor
    from tembo_sim.engine.contract.insight import Insight
    from tembo_sim.engine.contract.notation import Notation
    from tembo_sim.engine.contract.training import Trainer
    from tembo_sim.engine.contract.views import Views


class Tembo(Game):
    name = "tembo"
    title = "Tembo"
    cooperative = True
    settings_model = TemboSettings
    components_model = Components
    always_recorded = ("journey", "support")
    outcomes = (
        Outcome("won", "the herd reached the Destination"),
        Outcome("starved", "the team ran out of energy"),
        Outcome("out_of_cards", "the deck ran out"),
        Outcome("caught", "both lions reached the Matriarch"),
        Outcome("wiped_out", "a player had no elephant left"),
    )
    columns = COLUMNS
    rules = RULES
    restrictions = RESTRICTIONS
    default_policy = "skilled"
    ladder = ("random", "novice", "skilled", "expert")
    rollout_policy = "novice"

    def tables(self, setup: Setup) -> np.ndarray:
        return build_tables(setup)

    def default_components(self) -> Components:
        return published_components()

    def check(self, setup: Setup) -> None:
        check_setup(setup)

    def labels(self, setup: Setup) -> Mapping[str, Sequence[str]]:
        return {**super().labels(setup), "starved_by": STARVED_BY, "board": list(setup.components.boards)}

    def own_policies(self) -> Mapping[str, BuiltinPolicy]:
        from tembo_sim.games.tembo.bots.policies import POLICIES

        return POLICIES

    @property
    def trainer(self) -> "Trainer":
        from tembo_sim.games.tembo.learning.trainer import TemboTrainer

        return TemboTrainer(self)

    @property
    def notation(self) -> "Notation":
        from tembo_sim.games.tembo.notation import TemboNotation

        return TemboNotation()

    @property
    def drawing(self) -> "Drawing":
        from tembo_sim.games.tembo.drawing import TemboDrawing

        return TemboDrawing()

    @property
    def views(self) -> "Views":
        from tembo_sim.games.tembo.views import TemboViews

        return TemboViews()

    @property
    def insight(self) -> "Insight":
        from tembo_sim.games.tembo.insight import TemboInsight

        return TemboInsight()

    @property
    def editor(self) -> "Editor":
        from tembo_sim.games.tembo.editing import TemboEditor

        return TemboEditor()
