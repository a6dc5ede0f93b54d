"""Tembo's map, cards and house rules, as the workbench shows and changes them."""

from collections.abc import Mapping
from typing import Any

from tembo_sim.engine.contract.direct_editing import DirectEditor
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.editing import TemboEditor
from tembo_sim.games.tembo.editing.direct import cards, house_rules, journey
from tembo_sim.games.tembo.setup.components import Components, journey_name

__all__ = ["TemboDirectEditor"]


class TemboDirectEditor(DirectEditor):
    def forms(self, setup: Setup) -> dict[str, Any]:
        forms = {"cards": cards.form(setup.components), "rules": house_rules.form(setup.components)}
        name = getattr(setup.settings, "journey", None)  # a campaign draws its own
        return forms if name is None else {"map": journey.form(setup.components, name), **forms}

    def after(self, setup: Setup, gesture: Mapping[str, Any]) -> Setup:
        settings, components = setup.settings, setup.components
        if gesture["panel"] != "map":
            section = (cards if gesture["panel"] == "cards" else house_rules).section(components, gesture)
        elif gesture["kind"] == "copy":
            name = journey_name(gesture["name"])
            section = journey.copied(components, settings.journey, name, gesture.get("definition"))
            settings = settings.changed(journey=name)
        else:
            section = journey.section(components, settings.journey, gesture)
        return Setup(settings, TemboEditor().edited(components, section))

    def section_between(self, before: Components, after: Components) -> dict[str, Any]:
        sections = {
            "journeys": journey.between(before, after),
            "cards": cards.between(before, after),
            "house_rules": house_rules.between(before, after),
        }
        return {name: section for name, section in sections.items() if section}
