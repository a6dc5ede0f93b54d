"""Refit the weights to the games that a campaign is made of."""

from collections.abc import Sequence
from dataclasses import replace

from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.campaign.setups import campaign_journeys, single_setup
from tembo_sim.games.tembo.learning.trainer import TemboTrainer


class CampaignTrainer(TemboTrainer):
    schedule = replace(TemboTrainer.schedule, thrift_share=2 / 3)

    def single_games(self, setups: Sequence[Setup]) -> Sequence[Setup]:
        """Each journey as a campaign would open on it, with each of the scenarios in turn."""
        games = []
        for setup in setups:
            values, journeys = setup.settings.resolved(), campaign_journeys(setup.components)
            scenarios = list(setup.components.scenarios.values())
            for index in range(2 * max(len(journeys), len(scenarios))):
                scenario = scenarios[(index + index // len(scenarios)) % len(scenarios)]
                energy = values["start_energy"] - values["energy_handicap"] + scenario.energy
                elephants = max(3, values["elephants"] - max(0, values["elephant_handicap"] - scenario.elephants))
                changes = {f"{colour}_energy": 0 for colour in scenario.removed_trees}
                changes |= {"start_energy": min(energy, values["max_energy"]), "events": scenario.events}
                changes |= {"elephants": elephants, "rested": min(values["rested"], elephants)}
                games.append(single_setup(setup, journeys[index % len(journeys)], **changes))
        return games
