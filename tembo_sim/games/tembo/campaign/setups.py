"""A campaign's settings, the single games that they stand for, and its tables."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from pydantic import model_validator

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.engine.core.rng import component_id
from tembo_sim.engine.core.settings import Setup, setting
from tembo_sim.engine.jit.memory import aligned_zeros
from tembo_sim.games.tembo.campaign.state import MAX_JOURNEYS, NO_JOURNEY, OFFERED, STARS, TABLES
from tembo_sim.games.tembo.rules.grid import COLOURS
from tembo_sim.games.tembo.setup.added_rules import rules_on
from tembo_sim.games.tembo.setup.checks import check_setup
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.settings import SharedSettings, TemboSettings
from tembo_sim.games.tembo.setup.tables import build_tables


class CampaignSettings(SharedSettings):
    energy_handicap: int = setting(3, "how much less energy a campaign opens with", rule="C1", ge=0, le=29)
    elephant_handicap: int = setting(3, "elephants of each player that it opens without", rule="C1", ge=0, le=39)

    @model_validator(mode="after")
    def _leave_something(self) -> Self:
        values = self.resolved()
        for handicap, whole in (("energy_handicap", "start_energy"), ("elephant_handicap", "elephants")):
            if values[handicap] >= values[whole]:
                raise ValueError(f"{handicap} ({values[handicap]}) must be less than {whole} ({values[whole]})")
        return self


def campaign_journeys(components: Components) -> list[str]:
    return [name for name, journey in components.journeys.items() if 1 <= journey.stars <= STARS]


def single_setup(setup: Setup, journey: str, **changes: object) -> Setup:
    """The set-up of one game. Its tables hold events if any scenario has them; the state says whether they are on."""
    shared = setup.settings.model_dump(exclude_unset=True, include=set(SharedSettings.model_fields))
    events = any(scenario.events for scenario in setup.components.scenarios.values())
    return Setup(
        TemboSettings.model_validate(shared | {"journey": journey, "events": events} | changes), setup.components
    )


def check_campaign(setup: Setup) -> None:
    components, journeys = setup.components, campaign_journeys(setup.components)
    for stars in range(1, STARS + 1):
        if not any(components.journeys[name].stars == stars for name in journeys):
            raise SetupError(f"a campaign needs a journey with stars: {stars}, and there is none")
    if len(journeys) > MAX_JOURNEYS:
        raise SetupError(f"a campaign takes at most {MAX_JOURNEYS} journeys of 1 to {STARS} stars, not {len(journeys)}")
    for name in journeys:
        if len(components.scenarios.keys() - {name}) < OFFERED:
            raise SetupError(f"a campaign needs {OFFERED} scenarios to choose from beside that of journey {name}")
        try:
            check_setup(single_setup(setup, name))
        except SetupError as error:
            keys = tuple(key for key in error.keys if key in CampaignSettings.model_fields)
            raise SetupError(error.problem, keys) from None


def _colour_bits(colours: Iterable[str]) -> int:
    return sum(1 << COLOURS.index(colour) for colour in set(colours))


def campaign_tables(setup: Setup) -> np.ndarray:
    array, journeys, values = aligned_zeros(1, TABLES), campaign_journeys(setup.components), setup.settings.resolved()
    tables, rules = array[0], rules_on(setup.components, journeys)
    tables["rule_count"] = len(rules)
    for index, name in enumerate(journeys):
        tables["journeys"][index : index + 1].view(np.uint8)[:] = build_tables(single_setup(setup, name)).view(np.uint8)
        tables["journey_id"][index] = component_id(name)
        places = [rules.index(rule) for rule in rules_on(setup.components, [name])]
        tables["rule_place"][index, : len(places)] = places
        level = setup.components.journeys[name].stars - 1
        tables["with_stars"][level, tables["with_stars_count"][level]] = index
        tables["with_stars_count"][level] += 1
    for index, (name, scenario) in enumerate(setup.components.scenarios.items()):
        trees = _colour_bits(scenario.removed_trees), _colour_bits(scenario.lying_trees)
        back = journeys.index(name) if name in journeys else NO_JOURNEY
        tables["scenarios"][index] = (scenario.energy, scenario.elephants, *trees, scenario.events, back)
        tables["scenario_id"][index] = component_id(name)
    tables["scenario_count"], tables["players"] = len(setup.components.scenarios), values["players"]
    tables["opening_energy"] = values["start_energy"] - values["energy_handicap"]  # C1
    tables["opening_removed"] = values["elephant_handicap"]
    return array
