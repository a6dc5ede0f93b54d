"""Tembo's built-in policies, as a campaign seats them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tembo_sim.engine.match import Match, Position
from tembo_sim.engine.pointers import address
from tembo_sim.engine.policy import BuiltinPolicy, CompiledPolicy, choose_entry
from tembo_sim.games.tembo.bots.policies import Expert, Novice, Skilled, weights_in
from tembo_sim.games.tembo.bots.skilled import judge_with
from tembo_sim.games.tembo.bots.weights import weights_record
from tembo_sim.games.tembo.campaign.choosing import CAMPAIGNER, TRIALS, choose_in_campaign
from tembo_sim.games.tembo.campaign.contract import RULES
from tembo_sim.games.tembo.campaign.current import current_game
from tembo_sim.games.tembo.campaign.notation import scenario_name

_CHOOSE = choose_entry(choose_in_campaign, RULES)


class _InCampaign(BuiltinPolicy):
    """Goes before a Tembo policy among the bases."""

    scenario_trials = 0

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        single = super().build(match, parameters, files)
        assert single.parameters is not None
        weights, offset = weights_record(weights_in(files)), -(-single.scratch_size // 64) * 64
        fields = single.choose.address, address(single.parameters), offset, judge_with(weights)[0], self.scenario_trials
        campaigner = np.array([fields], CAMPAIGNER)
        return CompiledPolicy(_CHOOSE, campaigner, scratch_size=offset + TRIALS.itemsize, refers_to=(single, weights))

    def scores(
        self, match: Match, parameters: Any, files: Mapping[str, bytes], view: np.ndarray, moves: np.ndarray
    ) -> Any:
        """A scenario's score is the energy that it gives."""
        position = Position(match, view)
        game = current_game(position)
        if game is None:
            scenarios = match.setup.components.scenarios
            return np.array([scenarios[scenario_name(position, move)].energy for move in moves], np.float64)
        return super().scores(game.match, parameters, files, game.state, moves)


class CampaignNovice(_InCampaign, Novice):
    pass


class CampaignSkilled(_InCampaign, Skilled):
    scenario_trials = 8


class CampaignExpert(_InCampaign, Expert):
    scenario_trials = 200


POLICIES = {"novice": CampaignNovice(), "skilled": CampaignSkilled(), "expert": CampaignExpert()}
