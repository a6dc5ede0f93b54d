"""Tembo's built-in policies, as a campaign seats them."""

from collections.abc import Callable, Mapping
from typing import Any, cast

import numpy as np

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.policy import BuiltinPolicy, CompiledPolicy, choose_entry
from tembo_sim.engine.contract.scoring_policy import ScoringPolicy, plain_scores
from tembo_sim.engine.jit.memory import address, whole_lines
from tembo_sim.games.tembo.bots.kinds_of_table import kinds_of_table
from tembo_sim.games.tembo.bots.policies import Expert, Novice, Skilled, network_scorer
from tembo_sim.games.tembo.bots.skilled import weigher_with
from tembo_sim.games.tembo.bots.weights import shipped_weights, weights_record
from tembo_sim.games.tembo.campaign.choosing import CAMPAIGNER, ROLLOUTS, choose_in_campaign
from tembo_sim.games.tembo.campaign.contract import RULES
from tembo_sim.games.tembo.campaign.current import current_game
from tembo_sim.games.tembo.campaign.state import STARS

_CHOOSE = choose_entry(choose_in_campaign, RULES)


class _InCampaign(BuiltinPolicy):
    """A mixin that adapts a Tembo policy to the campaign. List it before that policy among the base classes."""

    scenario_rollouts = 0
    weights_in: Callable[[Mapping[str, bytes]], bytes]

    def build(self, match: Match, parameters: Any, files: Mapping[str, bytes]) -> CompiledPolicy:
        single = super().build(match, parameters, files)
        assert single.parameters is not None
        weights, offset = weights_record(self.weights_in(files)), whole_lines(single.scratch_size)
        fields = (
            single.choose.address,
            address(single.parameters),
            offset,
            weigher_with(weights)[0],
            self.scenario_rollouts,
        )
        campaigner = np.array([fields], CAMPAIGNER)
        return CompiledPolicy(
            _CHOOSE, campaigner, single.memory_size, offset + ROLLOUTS.itemsize, refers_to=(single, weights)
        )

    def scores(
        self, match: Match, parameters: Any, files: Mapping[str, bytes], view: np.ndarray, moves: np.ndarray
    ) -> Any:
        """None when a scenario is being chosen, since scenarios get no scores."""
        game = current_game(Position(match, view))
        return None if game is None else self.game_scores(game, parameters, files, moves, view["wins"][0] < STARS - 1)

    def scores_overlooking(
        self, match: Match, parameters: Any, files: Mapping[str, bytes], view: np.ndarray, moves: Any, masks: Any
    ) -> Any:
        """The scores in the game being played, without thrift. Between games, all scenarios score alike."""
        game = current_game(Position(match, view))
        if game is None:
            return np.zeros((len(masks), len(moves)))
        return cast(ScoringPolicy, super()).scores_overlooking(game.match, parameters, files, game.state, moves, masks)

    def game_scores(
        self, game: Position, parameters: Any, files: Mapping[str, bytes], moves: np.ndarray, thrift: bool
    ) -> Any:
        return super().scores(game.match, parameters, files, game.state, moves)


class CampaignNovice(_InCampaign, Novice):
    def weights_in(self, files: Mapping[str, bytes]) -> bytes:
        return shipped_weights()  # never read, since it has no rollouts


class CampaignSkilled(_InCampaign, Skilled):
    scenario_rollouts = 8

    def game_scores(
        self, game: Position, parameters: Any, files: Mapping[str, bytes], moves: np.ndarray, thrift: bool
    ) -> Any:
        scorer = network_scorer(game.match, self.weights_in(files), thrift=thrift)
        return plain_scores(scorer, game.match, game.state, moves)


class CampaignExpert(_InCampaign, Expert):
    scenario_rollouts = 200


POLICIES: dict[str, BuiltinPolicy] = {
    "novice": CampaignNovice(),
    "skilled": CampaignSkilled(),
    "expert": CampaignExpert(),
}
POLICIES |= kinds_of_table(CampaignSkilled)
FIRST_POLICIES: dict[str, BuiltinPolicy] = {"skilled": CampaignSkilled(1), "expert": CampaignExpert(1)}
FIRST_POLICIES |= kinds_of_table(CampaignSkilled, 1)
