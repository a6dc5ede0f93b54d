"""C1 to C3: what links one game of a campaign to the next. The chance (journeys, offers, deals) comes from outside."""

from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.setup.settings import TemboSettings
from tests.games.tembo.model.game import ModelGame


class ModelCampaign:
    def __init__(self, settings, components):
        self.numbers, self.components = settings.model_dump(), components
        energy = settings.resolved()["start_energy"] - self.numbers.pop("energy_handicap")
        self.opening = energy, [self.numbers.pop("elephant_handicap")] * settings.players  # C1
        self.energy, self.removed = self.opening
        self.games = []

    @property
    def wins(self):
        return sum(game.outcome == "won" for game in self.games)

    @property
    def over(self):
        return self.wins == 3 or len(self.games) - self.wins == 2

    def possible_journeys(self):
        """C1, C3"""
        if self.games and self.games[-1].outcome != "won":
            return {self.games[-1].settings.journey}
        return {name for name, journey in self.components.journeys.items() if journey.stars == self.wins + 1}

    def possible_scenarios(self, journey):
        """C2"""
        return self.components.scenarios.keys() - {journey}

    def start(self, journey, scenario_name, deal, rolls):
        assert journey in self.possible_journeys() and scenario_name in self.possible_scenarios(journey)
        scenario = self.components.scenarios[scenario_name]
        settings = TemboSettings(**self.numbers, journey=journey, events=scenario.events)
        return ModelGame(Setup(settings, self.components), deal, rolls, lambda table: self._carry_over(table, scenario))

    def _carry_over(self, table, scenario):
        """C3, then C2"""
        for player, removed in zip(table.players, self.removed, strict=True):
            remaining = table.settings.elephants - removed
            returned = min(scenario.elephants, removed)
            player.rested = min(table.settings.rested, remaining)
            player.tired = remaining - player.rested + returned
            player.removed = removed - returned
        table.energy = self.energy
        table.standees -= set(scenario.removed_trees)
        table.standing = table.standees - set(scenario.lying_trees)
        table.gain_energy(scenario.energy, table.numbers())

    def finish(self, game):
        """C3"""
        assert game.outcome
        self.games.append(game)
        carried = max(1, game.energy), [max(0, player.removed) for player in game.players]
        self.energy, self.removed = carried if game.outcome == "won" else self.opening
