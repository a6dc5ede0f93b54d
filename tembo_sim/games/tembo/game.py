"""Tembo, fitted to the Game contract."""

from collections.abc import Mapping, Sequence

import numpy as np

from tembo_sim.engine.contract.base_game import AddedRule, Outcome
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import BuiltinPolicy
from tembo_sim.engine.contract.training import Trainer
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.drawing import TemboDrawing
from tembo_sim.games.tembo.editing import TemboEditor
from tembo_sim.games.tembo.editing.direct import TemboDirectEditor
from tembo_sim.games.tembo.insight import TemboInsight
from tembo_sim.games.tembo.map_maker import TemboMapMaker
from tembo_sim.games.tembo.notation.notation import TemboNotation
from tembo_sim.games.tembo.rules.columns import COLUMNS, STARVED_BY
from tembo_sim.games.tembo.rules.contract import RULES
from tembo_sim.games.tembo.rules.restrictions import RESTRICTIONS
from tembo_sim.games.tembo.setup.added_rules import LOST_BY_RULE, adds_moves, can_lose_by_rule, rule_cautions, rules_on
from tembo_sim.games.tembo.setup.checks import check_setup
from tembo_sim.games.tembo.setup.components import Components, published_components
from tembo_sim.games.tembo.setup.settings import TemboSettings
from tembo_sim.games.tembo.setup.tables import build_tables
from tembo_sim.games.tembo.views.views import TemboViews


class Tembo(Game):
    name = "tembo"
    title = "Tembo"
    cooperative = True
    settings_model = TemboSettings
    components_model = Components
    always_recorded = ("journey", "support")
    logged = ("turns", "landmarks")
    outcomes = (
        Outcome("won", "the herd reached the Destination"),
        Outcome("starved", "the team ran out of energy"),
        Outcome("out_of_cards", "the deck ran out"),
        Outcome("caught", "the lions caught the Matriarch"),
        Outcome("wiped_out", "a player had no elephant left"),
    )
    columns = COLUMNS
    rules = RULES
    restrictions = RESTRICTIONS
    default_policy = "skilled"
    _has_own_learner = True
    ladder = ("random", "novice", "skilled", "expert")
    kinds_of_table = ("first_game", "family", "regulars")
    rollout_policy = "novice"
    notation = TemboNotation()
    drawing = TemboDrawing()
    views = TemboViews()
    insight = TemboInsight()
    editor = TemboEditor()
    direct_editor = TemboDirectEditor()
    map_maker = TemboMapMaker()

    def tables(self, setup: Setup) -> np.ndarray:
        return build_tables(setup)

    def default_components(self) -> Components:
        return published_components()

    def check(self, setup: Setup) -> None:
        check_setup(setup)

    def cautions(self, setup: Setup) -> list[str]:
        return rule_cautions(setup)

    def labels(self, setup: Setup) -> Mapping[str, Sequence[str]]:
        return {**super().labels(setup), "starved_by": STARVED_BY, "board": list(setup.components.boards)}

    def assumptions(self, setup: Setup) -> list[str]:
        return super().assumptions(setup) + setup.settings.assumed_for_five()

    def added_rules(self, setup: Setup) -> Sequence[AddedRule]:
        return rules_on(setup.components, [setup.settings.journey])

    def has_idle_moves(self, setup: Setup) -> bool:
        return adds_moves(setup.components)

    def added_outcomes(self, setup: Setup) -> Sequence[Outcome]:
        return [LOST_BY_RULE] if can_lose_by_rule(setup.components, [setup.settings.journey]) else []

    def own_policies(self) -> Mapping[str, BuiltinPolicy]:
        from tembo_sim.games.tembo.bots.kinds_of_table import KINDS_OF_TABLE
        from tembo_sim.games.tembo.bots.policies import POLICIES

        return POLICIES | KINDS_OF_TABLE

    def earlier_policies(self) -> Mapping[str, Sequence[BuiltinPolicy]]:
        from tembo_sim.games.tembo.bots.kinds_of_table import FIRST_KINDS_OF_TABLE
        from tembo_sim.games.tembo.bots.policies import FIRST_POLICIES

        return {name: [policy] for name, policy in (FIRST_POLICIES | FIRST_KINDS_OF_TABLE).items()}

    @property
    def trainer(self) -> Trainer:
        from tembo_sim.games.tembo.learning.trainer import TemboTrainer

        return TemboTrainer(self)
