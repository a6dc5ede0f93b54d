"""What the campaign tells the analysis. Its cards and rule numbers are Tembo's; its chances and losses are its own."""

from collections.abc import Mapping

import numpy as np

from tembo_sim.engine.contract.insight import CardContrast, Detail, Factor, Insight, Repeatable
from tembo_sim.engine.contract.match import Match, Position, first_states
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.campaign.current import current_game
from tembo_sim.games.tembo.campaign.notation import scenario_name
from tembo_sim.games.tembo.campaign.setups import campaign_journeys
from tembo_sim.games.tembo.campaign.state import CHOOSING, PLAYING, STARS
from tembo_sim.games.tembo.insight import TemboInsight

_SINGLE = TemboInsight()


class CampaignInsight(Insight):
    level = TemboInsight.level
    most_dealt = TemboInsight.most_dealt
    review_rollouts = 40

    def knobs(self, setup: Setup) -> list[str]:
        return _SINGLE.knobs(setup)

    def repeatable(self, setup: Setup) -> Repeatable:
        return _SINGLE.repeatable(setup)

    def card_contrasts(self, setup: Setup) -> list[CardContrast]:
        return _SINGLE.card_contrasts(setup)

    def loss_details(self) -> Mapping[str, Detail]:
        import polars as pl

        wins = pl.col("games_won")
        return {
            "near_miss": Detail("ended in a near miss (on the last journey)", wins == STARS - 1),
            "early_loss": Detail("ended without winning a game", wins == 0),
            "games_missed": Detail("wins short of the campaign", STARS - wins, share=False),
        }

    def dealt(self, match: Match, seed: int, deals: np.ndarray) -> list[Factor]:
        """C1, C2. Only the opening: what is dealt later depends on how the earlier games end."""
        states, components = first_states(match, seed, deals), match.setup.components
        journeys = [
            Factor("journey", f"journey {name} first", states["journey"] == index)
            for index, name in enumerate(campaign_journeys(components))
        ]
        return journeys + [
            Factor("scenario", f"scenario {name} offered first", (states["offered"] == index).any(axis=1))
            for index, name in enumerate(components.scenarios)
        ]

    def turn(self, position: Position, decisions: int) -> int:
        state = position.state[0]
        return int(state["turns"] + (state["game"]["turns"] if state["phase"] == PLAYING else 0))

    def gauges(self, position: Position) -> Mapping[str, float]:
        state = position.state[0]
        energy = state["energy"] if state["phase"] == CHOOSING else state["game"]["energy"]
        return {"energy": max(0, int(energy)), "games won": int(state["wins"])}

    def use(self, position: Position, move: Move) -> tuple[str, str] | None:
        game = current_game(position)
        return (f"scenario {scenario_name(position, move)}", "chosen") if game is None else _SINGLE.use(game, move)
