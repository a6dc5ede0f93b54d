"""The campaign, fitted to the Game contract."""

from collections.abc import Mapping, Sequence

import numpy as np

from tembo_sim.engine.contract.base_game import AddedRule, Outcome
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import BuiltinPolicy
from tembo_sim.engine.contract.training import Trainer
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.campaign.contract import COLUMNS, RULES
from tembo_sim.games.tembo.campaign.drawing import CampaignDrawing
from tembo_sim.games.tembo.campaign.editing import CampaignEditor
from tembo_sim.games.tembo.campaign.insight import CampaignInsight
from tembo_sim.games.tembo.campaign.notation import CampaignNotation
from tembo_sim.games.tembo.campaign.setups import CampaignSettings, campaign_journeys, campaign_tables, check_campaign
from tembo_sim.games.tembo.campaign.views import CampaignViews
from tembo_sim.games.tembo.game import Tembo
from tembo_sim.games.tembo.setup.added_rules import LOST_BY_RULE, adds_moves, can_lose_by_rule, rule_cautions, rules_on
from tembo_sim.games.tembo.setup.components import Components, published_components


def _as_second_loss(loss: Outcome) -> Outcome:
    return Outcome(loss.name, f"{loss.meaning}, in the second game lost")


class TemboCampaign(Game):
    name = "tembo-campaign"
    title = "Tembo campaign"
    rules_version = Tembo.rules_version
    cooperative = True
    settings_model = CampaignSettings
    components_model = Components
    always_recorded = ("support",)
    outcomes = (Outcome("won", "the team won three games"), *map(_as_second_loss, Tembo.outcomes[1:]))
    columns = COLUMNS
    rules = RULES
    restrictions = Tembo.restrictions
    default_policy = Tembo.default_policy
    _has_own_learner = True
    ladder = Tembo.ladder
    kinds_of_table = Tembo.kinds_of_table
    rollout_policy = Tembo.rollout_policy
    insight = CampaignInsight()
    notation = CampaignNotation()
    drawing = CampaignDrawing()
    views = CampaignViews()
    editor = CampaignEditor()
    direct_editor = Tembo.direct_editor

    def tables(self, setup: Setup) -> np.ndarray:
        return campaign_tables(setup)

    def default_components(self) -> Components:
        return published_components()

    def check(self, setup: Setup) -> None:
        check_campaign(setup)

    def cautions(self, setup: Setup) -> list[str]:
        return rule_cautions(setup)

    def labels(self, setup: Setup) -> Mapping[str, Sequence[str]]:
        outcomes, components = super().labels(setup)["outcome"], setup.components
        names = {"journey": campaign_journeys(components), "scenario": list(components.scenarios)}
        return {"outcome": outcomes, "outcome_of": outcomes, **names}

    def added_rules(self, setup: Setup) -> Sequence[AddedRule]:
        return rules_on(setup.components, campaign_journeys(setup.components))

    def has_idle_moves(self, setup: Setup) -> bool:
        return adds_moves(setup.components)

    def added_outcomes(self, setup: Setup) -> Sequence[Outcome]:
        can_lose = can_lose_by_rule(setup.components, campaign_journeys(setup.components))
        return [_as_second_loss(LOST_BY_RULE)] if can_lose else []

    def assumptions(self, setup: Setup) -> list[str]:
        """C4: the shipped scenarios are this project's own."""
        ours = published_components().scenarios
        assumed = [name for name, scenario in setup.components.scenarios.items() if ours.get(name) == scenario]
        which = "the twelve scenarios" if len(assumed) == len(ours) else f"scenarios {', '.join(assumed)}"
        scenarios = [f"{which} (this project's own, not the printed ones)"] * bool(assumed)
        return super().assumptions(setup) + setup.settings.assumed_for_five() + scenarios

    def own_policies(self) -> Mapping[str, BuiltinPolicy]:
        from tembo_sim.games.tembo.campaign.policies import POLICIES

        return POLICIES

    def earlier_policies(self) -> Mapping[str, Sequence[BuiltinPolicy]]:
        from tembo_sim.games.tembo.campaign.policies import FIRST_POLICIES

        return {name: [policy] for name, policy in FIRST_POLICIES.items()}

    @property
    def trainer(self) -> Trainer:
        from tembo_sim.games.tembo.campaign.trainer import CampaignTrainer

        return CampaignTrainer(Tembo())
