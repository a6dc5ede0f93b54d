"""The campaign's components are Tembo's."""

from collections.abc import Mapping, Sequence

from tembo_sim.games.tembo.components import Components
from tembo_sim.games.tembo.editing import TemboEditor


class CampaignEditor(TemboEditor):
    def choices(self, components: Components) -> Mapping[str, Sequence[str]]:
        """It draws its own journeys, so no setting names one."""
        return {}
