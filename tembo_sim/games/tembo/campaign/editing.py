"""The campaign's components are Tembo's."""

from collections.abc import Mapping, Sequence

from tembo_sim.games.tembo.editing import TemboEditor
from tembo_sim.games.tembo.setup.components import Components


class CampaignEditor(TemboEditor):
    def choices(self, components: Components) -> Mapping[str, Sequence[str]]:
        """A campaign draws its own journeys, so no setting names one."""
        return {}
